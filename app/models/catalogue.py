"""Finding a learner by its name, or in a researcher's own file."""

import hashlib
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from ..files import read_text
from ..wording import suggestion
from . import learners, reasoners
from .learner import Learner
from .plain_rule import own_code_error

DEFAULT_LEARNER = "attend-and-choose"
"""The best predictor of each choice, which also stands for people in simulations."""
ITEM_PREDICTOR = "guess-weigh-watch"
"""The best predictor of each word's mean accuracy after a trial order."""
PAPER_LEARNERS = ("associative", "incremental", "propose-but-verify")


def learner_names() -> list[str]:
    """The cross-situational learners."""
    return _names_in(learners)


def reasoner_names() -> list[str]:
    """The learners that reason from what people know already."""
    return _names_in(reasoners)


def find_learner(name_or_path: str) -> Learner:
    """The learner of this name, the default one for `default`, or the `LEARNER` of a `.py` file.

    >>> [parameter.name for parameter in find_learner("propose-but-verify").parameters]
    ['recall', 'boost']
    """
    if name_or_path.lower().endswith(".py"):
        return _own_learner(Path(name_or_path))
    name = name_or_path.strip().lower().replace("_", "-")
    if name == "default":
        name = DEFAULT_LEARNER
    for package in (learners, reasoners):
        if name in _names_in(package):
            learner: Learner = import_module(f".{name.replace('-', '_')}", package.__name__).LEARNER
            return learner
    hint = suggestion(name, learner_names() + reasoner_names())
    raise InputError(f"There is no learner '{name_or_path}'. {hint}")


def _names_in(package: ModuleType) -> list[str]:
    modules = pkgutil.iter_modules(package.__path__)
    return sorted(module.name.replace("_", "-") for module in modules if not module.name.startswith("_"))


def _own_learner(path: Path) -> Learner:
    source = read_text(path, most_megabytes=1)
    name = f"daxlab_learner_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    # Numba's cache finds the module again by this name, and an edited file gets a new one.
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except Exception as error:
            del sys.modules[name]
            raise own_code_error(module.__file__, error) from error
    learner = getattr(sys.modules[name], "LEARNER", None)
    if not isinstance(learner, Learner):
        raise InputError(f"{path} must define LEARNER = Learner(...); docs/models.md has an example.")
    return learner
