"""An experiment server and model fitter for word-learning research.

The functions are loaded on first use, so that `import daxlab` is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import InputError as InputError

_MODULE_OF = {
    "design": "designing",
    "export_study": "exporting",
    "fit": "fitting",
    "load_data": "loading",
    "load_study": "designing",
    "optimize": "planning",
    "power": "sizing",
    "predict": "predicting",
    "recover": "planning",
    "report": "reporting",
    "score": "fitting",
    "simulate": "simulating",
}

if TYPE_CHECKING:
    from .api.designing import design as design
    from .api.designing import load_study as load_study
    from .api.exporting import export_study as export_study
    from .api.fitting import fit as fit
    from .api.fitting import score as score
    from .api.loading import load_data as load_data
    from .api.planning import optimize as optimize
    from .api.planning import recover as recover
    from .api.predicting import predict as predict
    from .api.reporting import report as report
    from .api.simulating import simulate as simulate
    from .api.sizing import power as power
else:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    __all__ = ["InputError", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".api.{_MODULE_OF[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULE_OF})
