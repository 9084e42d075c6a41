"""Mutation testing in a temporary copy of the project: `python -m tests.mutation`."""

import argparse
import os
import shutil
import sys
from contextlib import chdir
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from mutmut.configuration import config

from tests.mutation.mutants import plant
from tests.mutation.trials import Trials

ROOT = Path(__file__).parents[2]
PYTEST_OPTIONS = ["-q", "--assert=plain", "--tb=line", "-p", "no:hypothesispytest"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only mutants with this in the name")
    parser.add_argument("--record", type=Path, help="a file of kills to skip, and to add to")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=inf, help="of tests for each mutant")
    options = parser.parse_args()
    record = options.record and options.record.resolve()

    with TemporaryDirectory() as copy, chdir(copy):
        for folder in "refboost", "tests":
            shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", ".")
        sys.path.insert(0, copy)
        sys.modules["tests"].__path__ = [str(Path(copy, "tests"))]
        files = filter(config().should_mutate, sorted(Path("refboost").rglob("*.py")))
        mutants = [each for file in files for each in plant(file) if options.pattern in each.name]
        trials = Trials(mutants, options.jobs, record, options.seconds)
        selection = config().pytest_add_cli_args_test_selection
        return pytest.main([*PYTEST_OPTIONS, *selection], plugins=[trials])


if __name__ == "__main__":
    sys.exit(main())
