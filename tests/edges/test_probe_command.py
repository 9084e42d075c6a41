import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from refboost import Program
from refboost.conformance.probing.asking import NoAnswer
from refboost.conformance.probing.problem import Problem

pytestmark = pytest.mark.slow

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


def test_your_own_algorithm_and_its_settings(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    code = "import attrs, refboost\nMINE = attrs.evolve(refboost.r2.ALGORITHM, name='mine')"
    Path("own_r2.py").write_text(code)
    options = "--algorithm", "own_r2:MINE", "--loss", "square", "--cases", 1, "--json"
    outcome = cli("probe", *options, "--", "sh", "-c", f"while read line; do {ANSWER}; done")
    problem = outcome.json["findings"][0]["problem"]
    assert (outcome.status, problem["algorithm"], problem["loss"]) == (1, "mine", "square")


def test_an_inconclusive_probe_exits_with_2(cli):
    outcome = cli("probe", "--budget", 1e-6, "--json", "--", *SERVE, "plain")
    assert (outcome.status, outcome.json["verdict"]) == (2, "inconclusive")


@pytest.fixture(params=["posix", "like windows"])
def _system(request, monkeypatch):
    """The second takes away what Windows lacks. It cannot show how Windows itself behaves."""
    if request.param == "like windows":
        for name in "os.killpg", "os.set_blocking", "selectors.DefaultSelector", "select.select":
            monkeypatch.delattr(name)
        for name in "SIGHUP", "SIGQUIT", "SIGALRM", "setitimer":
            monkeypatch.delattr(signal, name)


@pytest.mark.usefixtures("_system")
@pytest.mark.parametrize(
    ("reply", "kind", "words"),
    [
        ("exit 3", "crash", "exit status 3"),
        ("wait", "hang", "no whole line"),
        ("echo loading; wait", "noise", "loading"),
        ("""echo '{"rounds": [{"predictions": [1], "alpha": 1}]}'; wait""", "malformed", "1 val"),
    ],
)
def test_a_mishap_is_a_finding_and_leaves_nothing_behind(cli, tmp_path, reply, kind, words):
    Path("saved").write_text(json.dumps(SMALL))
    # Without process groups, a helper whose parent has already gone is out of reach.
    helper = "sleep 60 &" if hasattr(os, "killpg") or kind != "crash" else ""
    script = f"{helper} echo $$ $! >> pids; read line; {reply}"
    times = "--timeout", 0.5, "--startup", 0.5
    outcome = cli("probe", "--json", "--replay", "saved", *times, "--", "sh", "-c", script)
    (found,) = outcome.json["findings"]
    assert (outcome.status, found["kind"]) == (1, kind)
    assert words in found["cause"]
    for pid in (tmp_path / "pids").read_text().split():
        assert is_gone(int(pid))


@pytest.mark.usefixtures("_system")
def test_a_right_program_passes_with_either_line_ending(cli):
    assert cli("probe", "--cases", 1, "--", *SERVE, "plain").status == 0
    with closing(Program(["sh", "-c", """read line; printf '{"rounds": []}\\r\\n'"""])) as program:
        assert program.answer(SMALL, 60) == {"rounds": []}


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        for _ in range(100):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.05)
        else:
            return False
    return True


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


def test_an_interruption_while_the_program_starts_ends_it_too(monkeypatch):
    started, start = [], subprocess.Popen

    def interrupted_start(*arguments, **options):
        started.append(start(*arguments, **options))
        signal.raise_signal(signal.SIGUSR1)
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted_start)
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Program(["sleep", "60"]).answer(LARGE, 60)
    finally:
        assert signal.signal(signal.SIGUSR1, before) is signal.default_int_handler
    assert started[0].returncode == -signal.SIGKILL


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
        family = [int(pid) for pid in pipe.read_text().split()]
        prober.send_signal(ending)
    assert prober.returncode == 128 + ending
    assert all(map(is_gone, family))
