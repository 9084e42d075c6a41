"""Optional dependencies, and the message that says how to install one."""

from importlib import import_module
from types import ModuleType

from refboost.values.errors import InputError


class MissingExtraError(ImportError, InputError):
    """A feature needs a package that a plain install leaves out."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, which the optional extra named `extra` installs."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {module}, which could not be imported ({error}); "
            f'from a clone of refboost, run: pip install ".[{extra}]"',
            name=error.name,
        ) from error
