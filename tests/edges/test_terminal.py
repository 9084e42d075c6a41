import io
import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
from fractions import Fraction
from itertools import islice
from pathlib import Path

import attrs
import numpy as np
import pytest

from refboost import Dataset, Reason, Stop, adaboost, m2, outliers, r2, rankboost, trace_of
from refboost.cli import progress
from refboost.conformance.checking import prepare
from refboost.conformance.verdict import judge
from refboost.data.pairs import Queries

ROOT = Path(__file__).parents[2]
POINTS = np.random.default_rng(0).normal(size=(120, 60))
LABELS = (POINTS[:, 0] * POINTS[:, 1] > 0).astype(int)


def read_until(terminal, pattern):
    seen = b""
    while not re.search(pattern, seen):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)
    return seen.decode(errors="replace")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("fit t.csv --rounds 9999999 --trace t.json --report t.html", rb"fitting.*\d/9999999"),
        ("outliers t.csv --rounds 9999999", rb"boosting.*\d/9999999"),
        ("probe --timeout 99 -- sh slow.sh", rb"probing: \d+problem"),
    ],
)
def test_a_terminal_shows_progress_and_ctrl_c_is_clean(arguments, shown, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2,b\n3,a\n")
    (tmp_path / "slow.sh").write_text("while read -r line; do sleep 0.3; echo '[]'; done")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    with subprocess.Popen(
        [sys.executable, "-m", "refboost", *arguments.split()],
        stdout=subprocess.PIPE,
        stderr=theirs,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        # A test run in the background would hand on its own indifference to the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        try:
            for _ in range(2):  # tqdm wipes only a line that it has finished drawing.
                read_until(ours, shown)
            command.send_signal(signal.SIGINT)
            ending = read_until(ours, rb"interrupted\r\n")
            assert (command.wait(60), command.stdout.read()) == (130, b"")
        finally:
            command.kill()
            os.close(ours)
            os.close(theirs)
    assert re.search(r"\r +\rinterrupted\r\n$", ending)
    assert sorted(os.listdir(tmp_path)) == ["slow.sh", "t.csv"]


def test_nothing_draws_unless_standard_error_is_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    with progress.progress("fitting", 2) as watch:
        assert watch is iter


def test_a_check_lets_its_rounds_be_counted():
    data, seen = Dataset.from_arrays(POINTS, LABELS), []
    trace = trace_of(adaboost.fit(data, 3), data)
    judge(
        prepare(trace), watch=lambda rounds: (seen.append(each.number) or each for each in rounds)
    )
    assert seen == [1, 2, 3]


def test_every_commands_help_has_an_example_and_explains_each_option(cli):
    commands = re.findall(r"^    (\w+)", cli("--help").out, re.MULTILINE)
    assert {"fit", "check", "probe", "outliers"} <= set(commands)
    for name in commands:
        text = cli(name, "--help").out
        assert f"Example: refboost {name}" in text
        assert not re.findall(r"^  --\S+(?: \S+)?\n(?!   )", text, re.MULTILINE)


def values_within(value):
    if isinstance(value, tuple):
        for each in value[:3]:
            yield from values_within(each)
    elif attrs.has(type(value)):
        yield value
        for field in attrs.fields(type(value)):
            yield from values_within(getattr(value, field.name))


def test_reprs_are_short():
    data = Dataset.from_arrays(POINTS, LABELS)
    words = {"t": [f"w{n} v{n % 7}" for n in range(120)], "c": [f"c{n % 90}" for n in range(120)]}
    text = Dataset.from_arrays(words, LABELS, text=["t"])
    *_, exact = adaboost.run(Dataset.from_arrays(POINTS[:20, :2], LABELS[:20]), exact=True)
    assert exact.weights[0].denominator > 10**4300  # Too long for Python to print at all.
    values = (
        exact,
        text,
        outliers(data, 2),
        data.with_target(Queries(LABELS)),
        r2.fit(Dataset.from_arrays(POINTS, POINTS[:, 0]), 1),
        *(adaboost.fit(each, 1, learner="naive-bayes") for each in (data, text)),
        *(adaboost.fit(data, 1, learner=name) for name in ("tree", "fisher")),
        *islice(m2.run(Dataset.from_arrays(POINTS, np.arange(120) % 50)), 1),
        *islice(rankboost.run(data), 1),
    )
    lengths = [(len(repr(each)), type(each)) for value in values for each in values_within(value)]
    assert [each for each in lengths if each[0] > 600] == []
    assert "error=Fraction(3, 14)" in repr(Stop(Reason.NO_EDGE, Fraction(3, 14)))
    assert "error=~1" in repr(Stop(Reason.NO_EDGE, Fraction(1, 10**20000)))
