import subprocess
from pathlib import Path

import pytest

from tests.algorithms.test_published import worked_example
from tests.peers import require


def test_the_worked_example_agrees_with_r():
    require("Rscript")
    script = Path(__file__).with_name("worked_example.R")
    printed = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    theirs = {name: float(value) for name, value in map(str.split, printed.splitlines())}
    assert worked_example(exact=False) == pytest.approx(theirs, rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("listed", "outcome"), [("", pytest.skip), ("Rscript, absent_peer", pytest.fail)]
)
def test_an_absent_peer_skips_unless_it_is_required(monkeypatch, listed, outcome):
    monkeypatch.setenv("REFBOOST_REQUIRE_PEERS", listed)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as raised:
        require("absent_peer")
    assert raised.type is outcome.Exception
