"""An experiment server and model fitter for word-learning research.

The names below are loaded on first use, so that `import daxlab` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError

if TYPE_CHECKING:
    from .api import (
        design,
        export_study,
        fit,
        load_data,
        load_study,
        optimize,
        power,
        predict,
        recover,
        report,
        simulate,
    )
else:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".api", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "InputError",
    "design",
    "export_study",
    "fit",
    "load_data",
    "load_study",
    "optimize",
    "power",
    "predict",
    "recover",
    "report",
    "simulate",
]
