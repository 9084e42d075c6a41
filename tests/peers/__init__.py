"""Runs of other implementations, each skipped where its peer is not installed."""

import os
import shutil
from importlib.util import find_spec

import pytest


def require(peer):
    """Skip unless `peer`, a program or a module, is here; fail if REFBOOST_REQUIRE_PEERS lists it.

    The variable is a comma-separated list, such as "Rscript,sklearn".
    """
    if shutil.which(peer) or find_spec(peer):
        return
    required = [name.strip() for name in os.environ.get("REFBOOST_REQUIRE_PEERS", "").split(",")]
    if peer in required:
        pytest.fail(f"{peer} is not installed, but REFBOOST_REQUIRE_PEERS lists it")
    pytest.skip(f"{peer} is not installed", allow_module_level=True)
