import os
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from refboost import Program
from refboost.conformance.probing.asking import NoAnswer
from refboost.conformance.probing.problem import Problem

SERVE = sys.executable, "-m", "tests.zoo.serve"
SMALL = Problem.of("adaboost", [[0], [1]], [-1, 1], 1)
LARGE = SMALL.taking([0, 1] * 20_000)  # More than a pipe holds.
ANSWER = """echo '{"rounds": []}'"""


@pytest.fixture(autouse=True)
def _zoo_on_the_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def test_from_a_fault_to_its_fix(cli):
    found = cli("probe", "--cases", 1, "--json", "--save", "out", "--", *SERVE, "half step")
    assert (found.status, found.json["verdict"]) == (1, "departs")
    (finding,) = found.json["findings"]
    assert (finding["round"], finding["cause_id"]) == (2, "half-step")
    again = cli("probe", "--replay", "out", "--", *SERVE, "half step")
    assert again.status == 1
    assert "half step" in again.out
    assert cli("probe", "--replay", "out", "--", *SERVE, "plain").status == 0
    assert cli("probe", "--replay", "out", "--save", "out", "--", *SERVE, "plain").status == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--", "./no-such-program"], "no such file"),
        (["--", "."], "cannot run"),
        (["--algorithm", "boost", "--", "cat"], "adaboost.m1"),
        (["--timeout", "0", "--", "cat"], "timeout"),
        (["--replay", "absent", "--", "cat"], "absent"),
    ],
)
def test_unusable_input(cli, arguments, words):
    outcome = cli("probe", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    "script",
    [
        f"while read line; do {ANSWER}; done",
        f"read line; {ANSWER}",
        f"cat > /dev/null; {ANSWER}",
        """read line; printf '\\n{"rounds": []}'""",
    ],
    ids=["streaming", "one answer", "waits for the end", "no newline"],
)
def test_ways_of_answering(script):
    with closing(Program(["sh", "-c", script])) as program:
        for problem in SMALL, SMALL, LARGE, SMALL:
            assert program.answer(problem, 60) == {"rounds": []}
        assert bool(list(program.notes())) != script.startswith("while")


@pytest.mark.parametrize(
    ("script", "kind", "words"),
    [
        ("echo oops >&2; exit 3", "crash", "exit status 3.*\n.*oops"),
        ("kill -KILL $$", "crash", "signal 9"),
        ("true", "crash", "ends with exit status 0"),
        ("sleep 60", "hang", "within"),
        ("exec >&- 2>&-; sleep 60", "hang", "within"),
        (f"echo loading; {ANSWER}", "noise", "loading"),
        (f'echo "$({ANSWER}; {ANSWER})"', "noise", "one line of JSON"),
        ("cat /dev/zero", "noise", "bytes"),
        ("cat /dev/zero >&2", "noise", "bytes"),
        ("echo '{'", "malformed", "cut short"),
    ],
)
def test_mishaps(script, kind, words):
    seconds = 0.1 if kind == "hang" else 60
    with pytest.raises(NoAnswer, match=words) as caught:
        Program(["sh", "-c", script], startup=seconds).answer(LARGE, seconds)
    assert caught.value.kind == kind


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_no_process_outlives_an_interruption(tmp_path, ending):
    os.mkfifo(pipe := tmp_path / "pids")
    script = f"""
import os, subprocess, time
kin = [subprocess.Popen(["sleep", "60"], start_new_session=new).pid for new in (False, True)]
with open({str(pipe)!r}, "w") as pipe:
    print(os.getpid(), *kin, file=pipe)
time.sleep(60)
"""
    with subprocess.Popen(
        [sys.executable, "-m", "refboost", "probe", "--", sys.executable, "-c", script],
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as prober:
        family = [psutil.Process(int(pid)) for pid in pipe.read_text().split()]
        prober.send_signal(ending)
    assert prober.returncode == 128 + ending
    for each in family:
        with suppress(psutil.TimeoutExpired):
            each.wait(0.2)
        with suppress(psutil.NoSuchProcess):
            assert each.status() == psutil.STATUS_ZOMBIE
