"""Hypothesis is seeded and untimed. `--hypothesis-profile=deep` runs 100 times the examples."""

import gc
import os

from hypothesis import HealthCheck, settings

# The arrays are small, and a pool of threads in each worker would only take the others' cores.
for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
    os.environ.setdefault(name, "1")

pytest_plugins = ["tests.messages"]

EXAMPLES = 40

settings.register_profile(
    "quick",
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("deep", settings.get_profile("quick"), max_examples=100 * EXAMPLES)
settings.load_profile("quick")


def pytest_configure(config):
    config.option.maxschedchunk = 15  # pytest-xdist would deal out hundreds of tests at a time.


def pytest_collection_modifyitems(items):
    """One worker compiles the loops for all, while the others run tests that do not need them."""
    first = "test_compiling.py", "coq/", "proofs/", "test_tables.py", "test_fields.py", "values/"

    def turn(item):
        return next((at for at, part in enumerate(first) if part in item.nodeid), len(first))

    items.sort(key=turn)


def pytest_collection_finish():
    gc.freeze()  # Or else each full collection would go through all the libraries' objects again.
