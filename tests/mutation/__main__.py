"""Mutation testing: `python -m tests.mutation PART`. docs/testing.md has the results."""

import argparse
import math
import os
import random
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.mutation.mutants import mutants_of
from tests.mutation.trials import Trials

PYTEST_OPTIONS = ["-q", "--assert=plain", "--tb=no", "-p", "no:hypothesispytest", "-p", "no:xdist"]


class Part(NamedTuple):
    sources: str
    tests: str
    least_caught: float
    is_compiled: bool = True
    """Compiled loops are quicker, but a mutant of one would never run."""


PARTS = {
    "specification": Part(
        "values data models learners algorithms combining",
        "tests/values tests/learners tests/algorithms tests/laws refboost "
        "tests/edges/test_saved.py tests/edges/test_sklearn_family.py tests/edges/test_graphs.py "
        "tests/edges/test_fit.py tests/edges/test_predict.py tests/edges/test_misread.py",
        0.95,
        is_compiled=False,
    ),
    "conformance": Part(
        "conformance",
        "tests/conformance tests/algorithms tests/laws/test_strategies.py "
        "tests/test_open_interface.py tests/test_docs.py tests/edges/test_cli.py "
        "tests/edges/test_probe_command.py tests/edges/test_sklearn.py",
        0.90,
    ),
    "estimators": Part(
        "sklearn", "tests/edges/test_sklearn.py tests/edges/test_sklearn_family.py", 0.90
    ),
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    add = parser.add_argument
    add("part", choices=PARTS)
    add("--only", default="", metavar="TEXT", help="only the mutants with this in their place")
    add("--sample", type=int, metavar="N", help="only so many mutants, drawn at random")
    add("--seed", type=int, default=0, help="of the sample")
    add("--tests", nargs="+", metavar="PATH", help="the tests to run in place of the part's own")
    add("--record", type=Path, default=os.devnull, help="a file of catches, to resume from")
    add("--longest", type=float, default=math.inf, metavar="S", help="of the tests for a group")
    add("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    part = PARTS[options.part]
    folders = (Path("refboost", name) for name in part.sources.split())
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    mutants = [each for each in mutants_of(files) if options.only in each.place]
    if options.sample is not None:
        mutants = sorted(random.Random(options.seed).sample(mutants, options.sample))
    tests = options.tests or part.tests.split()
    return pytest.main([*PYTEST_OPTIONS, *tests], plugins=[Trials(mutants, part, options)])


if __name__ == "__main__":
    sys.exit(main())
