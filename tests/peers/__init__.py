"""Runs of other implementations, each skipped where its peer is not installed."""

import os
import shutil
from importlib.util import find_spec

import pytest


def require(peer):
    """Skip unless `peer`, a program or a module, is here; fail if REFBOOST_REQUIRE_PEERS lists it.

    The variable is a comma-separated list, such as "Rscript,sklearn".
    """
    if not (shutil.which(peer) or find_spec(peer)):
        absent(peer)


def absent(peer):
    """Skip or fail, as `require` does, for a peer that was looked for in some other way."""
    required = [name.strip() for name in os.environ.get("REFBOOST_REQUIRE_PEERS", "").split(",")]
    if peer in required:
        pytest.fail(f"{peer} is not installed, but REFBOOST_REQUIRE_PEERS lists it")
    pytest.skip(f"{peer} is not installed", allow_module_level=True)
