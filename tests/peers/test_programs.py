"""The example programs for the line protocol, and the command that copies them out."""

import json
import subprocess

import pytest

from refboost import Dataset, Program, adaboost, assert_conforms, check
from refboost.cli.main import main
from tests.peers import require
from tests.peers.r import rscript
from tests.peers.samples import EXPORTERS, SAMPLES, WEIGHTS

pytestmark = pytest.mark.slow


def problem(sample, **settings):
    features, classes = SAMPLES[sample]
    data = {"features": features.tolist(), "labels": (2 * classes - 1).tolist()}
    return {"algorithm": "adaboost", **data, "rounds": 8, **settings}


@pytest.fixture(
    scope="module", params=["adaboost.R", "adaboost.mjs", "AdaBoost.java", "adaboost.cpp"]
)
def command(request, tmp_path_factory):
    source = EXPORTERS / request.param
    if source.suffix == ".cpp":
        require("c++")
        built = tmp_path_factory.mktemp("built") / "adaboost"
        subprocess.run(["c++", "-std=c++11", "-Wall", "-Werror", "-o", built, source], check=True)
        return [built]
    if source.suffix == ".java":
        require("javac")
        return ["java", source]
    require(program := rscript("jsonlite") if source.suffix == ".R" else "node")
    return [program, source]


def test_the_programs_pass_the_probe(command):
    program = Program(command, startup=60)
    result = assert_conforms(program, cases=1, timeout=60, initial_weights=True, learning_rate=True)
    assert "rows outside the training set" not in result.not_exercised


def test_the_programs_find_the_best_stump(command):
    weighted = problem("two", initial_weights=WEIGHTS.tolist(), learning_rate=0.5)
    problems = [problem("two"), weighted, problem("late"), problem("perfect"), problem("xor")]
    lines = "".join(json.dumps(each) + "\n" for each in problems)
    printed = subprocess.check_output(command, input=lines, text=True)
    answers = list(map(json.loads, printed.splitlines()))
    assert [len(each["rounds"]) for each in answers] == [8, 8, 8, 1, 0]
    for asked, answer in zip(problems[:-1], answers[:-1], strict=True):
        assert check(asked | answer)
        data = Dataset.from_arrays(asked["features"], asked["labels"], asked.get("initial_weights"))
        least = adaboost.fit(data, 1).rounds[0].error
        assert answer["rounds"][0]["error"] == pytest.approx(least)


def test_copying_out_twice_is_harmless_and_an_edited_file_is_kept(tmp_path, capsys):
    folder = tmp_path / "new" / "tools"
    assert main(["exporters", str(folder), "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["files"]) == len(list(folder.iterdir())) >= 10
    for path in folder.iterdir():
        assert path.read_bytes() == (EXPORTERS / path.name).read_bytes()
    assert main(["exporters", str(folder)]) == 0

    (folder / "WekaTrace.java").unlink()
    (folder / "adaboost.R").write_text("mine")
    assert main(["exporters", str(folder)]) == 2
    assert "adaboost.R exists and differs" in capsys.readouterr().err
    assert (folder / "adaboost.R").read_text() == "mine"
    assert not (folder / "WekaTrace.java").exists()
    assert main(["exporters", str(folder / "adaboost.R")]) == 2
