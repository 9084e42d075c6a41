"""One file a topic, each with a list `CASES`. The harness finds them by itself."""

from importlib import import_module
from pkgutil import iter_modules

CASES = [
    case
    for module in iter_modules(__path__)
    for case in import_module(f"{__name__}.{module.name}").CASES
]
