"""Holds what a verdict tells its reader to a recorded copy, so that no change goes unnoticed.

After a change that is meant, run the tests with REFBOOST_RECORD=1 and read the difference in git.
"""

import os
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "data/messages"
_INCIDENTAL = re.compile(r"(?<=problem: ).*|(?<=py, line )\d+|\d+(?= cases)")
_NUMBER = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]?\d+)")


def _recorded(path):
    parts = re.split(r"(?m)^## (.*)\n", path.read_text("utf-8") if path.exists() else "")
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.fixture
def says_as_recorded(request):
    """Call it once in a test. Decimals need only be close, since their last digits are rounding."""
    path = FOLDER / f"{request.path.stem.removeprefix('test_')}.txt"
    name = request.node.name.removeprefix("test_")

    def compare(*results, tolerance=0.01):
        text = _INCIDENTAL.sub("...", "".join(f"{each}\n" for each in results))
        if os.environ.get("REFBOOST_RECORD"):
            entries = sorted((_recorded(path) | {name: text}).items())
            path.write_text("".join(f"## {key}\n{said}" for key, said in entries), "utf-8")
        ours, theirs = _NUMBER.split(text), _NUMBER.split(_recorded(path)[name])
        assert ours[::2] == theirs[::2]
        numbers, due = ([*map(float, it[1::2])] for it in (ours, theirs))
        assert numbers == pytest.approx(due, tolerance, 1e-6)

    return compare


@pytest.fixture
def refuses_as_recorded(says_as_recorded):
    """Call it once in a test, with a function and the arguments that it must refuse."""

    from refboost import InputError  # Not sooner: mutation testing watches the package load.

    def call(function, *arguments, **options):
        with pytest.raises(InputError) as refusal:
            function(*arguments, **options)
        says_as_recorded(refusal.value)

    return call
