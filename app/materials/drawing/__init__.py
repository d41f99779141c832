"""Pictures drawn by code.

Novel objects are strange tools. `objects` joins one of the body `plans` to `heads` and `fittings` from a
`kit`, keeps the tools whose `silhouette` is unlike the others', and writes them as `svg`. `cartoons` has the
familiar things and the other bundled drawings.
"""

from .objects import draw_exemplars, draw_objects

__all__ = ["draw_exemplars", "draw_objects"]
