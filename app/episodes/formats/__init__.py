"""The response formats. Each module here defines `FORMAT`, and is found without being listed.

Its other half is the module of the same name in `static/player/formats/`. To add one, subclass
`ResponseFormat`; `choose.py` is the simplest. `tests/episodes/test_response_formats.py` then checks it.
"""

import pkgutil
from importlib import import_module
from typing import Any

from ..response_format import ResponseFormat

_found = (import_module(f".{module.name}", __name__).FORMAT for module in pkgutil.iter_modules(__path__))
FORMATS: dict[str, ResponseFormat[Any]] = {each.name: each for each in _found}
