"""An experiment server and model fitter for word-learning research.

A study goes through the packages in this order. Each package's docstring says how its own parts fit.

1. `studies` reads a study file. Each of its blocks is of a kind in `tasks`, with trial orders from `orders`
   and stimuli from `materials`. `editing` changes such a file for the console.
2. `web` serves a *plan*, the trials drawn for one participant, to the player in `static/player`. People come
   from `recruiters`, or are made by `simulation`. `store` keeps their *runs* and each run's events.
3. `export` writes the runs as tables, and `analysis.reading` turns those into `episodes`: what one person
   saw and did. Each way of responding is a module of `episodes.formats`.
4. `models` has the learners, which give each option of a question a probability. `analysis.fitting` makes a
   likelihood of those and maximises it, and `analysis.reporting` writes the report.
5. `planning` does the same with simulated people, before a study is run.

`cli` has the commands, and `api` the same as functions. Those are loaded here on first use, so that
`import daxlab` is instant. To follow `daxlab fit`, start at the docstring of `analysis.fitting`.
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
