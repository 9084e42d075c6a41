"""A solver proof is a test that takes `world`. proofs_notes/README.md says how to add one."""

import sys

import pytest

from refboost import samme
from refboost.values import numbers
from tests.proofs import symbols

STAND_INS = ("exp", "log", "power", "product", "sqrt")


@pytest.fixture
def world(monkeypatch):
    """Fresh premises, with the algorithms' float helpers replaced by their symbolic meanings."""
    for name, module in list(sys.modules.items()):
        if name.startswith("refboost.algorithms."):
            for helper in STAND_INS:
                if getattr(module, helper, None) is getattr(numbers, helper):
                    monkeypatch.setattr(module, helper, getattr(symbols, helper))
    # A Fraction takes only integers, and the number of classes may be a symbol.
    monkeypatch.setattr(samme, "Fraction", lambda above, below: above / below)
    return symbols.World()


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    result = yield
    world = pyfuncitem.funcargs.get("world")
    assert world is None or world.proved, "a solver proof must call world.prove"
    return result
