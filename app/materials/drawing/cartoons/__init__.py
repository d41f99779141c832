"""The bundled cartoons: familiar things, a taxonomy, speakers, plain shapes and moving ones.

`pen` has the strokes, the other modules a function for each thing, and `sets` sorts those into folders.
"""

from .sets import draw_cartoons

__all__ = ["draw_cartoons"]
