"""The ways to hand over a black box, and what comes of one that misbehaves."""

import json
import sys
import time
from functools import partial

import numpy as np
import psutil
import pytest

from refboost import InputError, Program, assert_conforms, probe_black_box
from refboost.cli.main import main
from tests.zoo.black_boxes import FAULTY, RIGHT, Boxed
from tests.zoo.textbook import Textbook

PLAIN = RIGHT["plain"]


class Model:
    box = PLAIN

    def learn(self, features, labels, rounds):
        assert not hasattr(self, "answer"), "every fit needs a new model"
        self.answer = partial(self.box, features, labels, rounds)

    def predict(self, queries):
        return np.c_[self.answer(queries)]


class InConstructor(Model):
    def __init__(self, n_clf, box=PLAIN):
        self.n_clf, self.box, self.estimators = n_clf, box, [None] * n_clf

    def fit(self, features, labels):
        self.learn(features, labels, len(self.estimators))


class InFit(Model):
    def fit(self, features, labels, M=100):
        self.learn(features, labels, M)


class Unusual(Model):
    length = 50

    def fit(self, features, labels):
        self.learn(features, labels, self.length)


@pytest.mark.parametrize("box", [InConstructor, InConstructor(7), InFit, InFit()])
def test_the_rounds_are_found_by_their_usual_names(box):
    assert probe_black_box(box)


def test_an_unusual_name_must_be_given():
    with pytest.raises(InputError, match="name it"):
        probe_black_box(Unusual)
    with pytest.raises(InputError, match="cannot find 'size'"):
        probe_black_box(Unusual, rounds="size")
    assert probe_black_box(model := Unusual(), rounds="length")
    assert vars(model) == {}


@pytest.mark.parametrize("box", [None, "boost.R", lambda problem: [], partial(InConstructor, z=1)])
def test_what_is_no_black_box_is_refused(box):
    with pytest.raises(InputError):
        probe_black_box(box)


@pytest.mark.parametrize(
    ("method", "shown"),
    [
        ("decision_function", lambda totals: (totals[:, 1] - totals[:, 0]) / totals[0].sum()),
        ("staged_decision_function", lambda totals: iter([0 * totals, totals])),
        ("predict_proba", lambda totals: np.exp(totals) / np.exp(totals).sum(axis=1)[:, None]),
        ("predict_proba", lambda totals: totals[:, 1] / totals[0].sum()),
    ],
)
def test_rounds_are_recovered_from_any_kind_of_score(method, shown):
    class Scoring(InFit):
        box = Boxed(FAULTY["log10"][0].program, has_scores=True)

        def predict(self, queries):
            self.said = self.answer(queries)
            return self.said["query_predictions"]

    setattr(Scoring, method, lambda self, queries: shown(self.said["query_scores"]))
    assert probe_black_box(Scoring).findings[0].cause_id == "wrong-logarithm"


def test_scores_that_are_no_votes_are_set_aside():
    class Squashing(InFit):
        def decision_function(self, queries):
            return np.tanh(queries.sum(axis=1) ** 2)

    result = probe_black_box(Squashing)
    assert result
    assert "only its labels" in result.notes[0]


@pytest.mark.parametrize("fault", ["half step", "no vote at error 0"])
def test_a_failed_assertion_prints_a_line_to_paste(fault):
    with pytest.raises(AssertionError) as failure:
        assert_conforms(InConstructor(1, FAULTY[fault][0]))
    line = str(failure.value).splitlines()[-1].strip()
    assert len(line) < 600
    with pytest.raises(AssertionError, match="departs"):
        eval(line, {"assert_conforms": assert_conforms, "your_model": FAULTY[fault][0]})
    assert eval(line, {"assert_conforms": assert_conforms, "your_model": PLAIN}).cases <= 6


def test_a_problem_of_the_other_probe_cannot_be_replayed():
    problem = {"algorithm": "adaboost", "features": [[0], [2]], "labels": [1, -1], "rounds": 1}
    with pytest.raises(InputError, match="columns of 0 and 1"):
        probe_black_box(PLAIN, replay=problem)


def test_a_crash_at_error_0_is_explained():
    box = Boxed(Textbook(perfect_vote=lambda it: 1 / float(it.error)))
    (finding,) = probe_black_box(box).findings
    assert finding.kind == "crash"
    assert "ZeroDivisionError" in finding.cause
    assert "At error 0" in finding.cause


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (None, "must be a list"),
        (["yes"] * 4, "must be a list"),
        ([0.3] * 4, "0.3 is not one of"),
        ({"rounds": []}, 'no "query_predictions"'),
    ],
)
def test_a_malformed_answer(answer, words):
    (finding,) = probe_black_box(lambda *problem: answer).findings
    assert finding.kind == "malformed"
    assert words in finding.cause


def test_a_slow_fit_of_a_large_problem_is_no_hang():
    def box(features, labels, rounds, queries):
        time.sleep(60 * (features.shape[1] == 8 and rounds == 12))
        return PLAIN(features, labels, rounds, queries)

    assert "Raise the timeout" in probe_black_box(box, timeout=1).doubts[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "statement"),
    [
        ("crash", "sys.exit(3)"),
        ("hang", "time.sleep(60)"),
        ("noise", "print('fitting...', flush=True)"),
        ("malformed", "print('{\"query_predictions\": [1]}', flush=True)"),
    ],
)
def test_a_misbehaving_program_gives_a_finding_and_leaves_no_process(kind, statement):
    source = f"import sys, time\nfor line in sys.stdin: {statement}"
    before = psutil.Process().children(recursive=True)
    program = Program([sys.executable, "-S", "-c", source], startup=1)
    assert [each.kind for each in probe_black_box(program, timeout=1).findings] == [kind]
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_the_command(tmp_path, capsys):
    def run(name, *options):
        program = sys.executable, "-m", "tests.zoo.boxed", name
        return main(["probe", "--black-box", *options, "--", *program])

    saved = str(tmp_path / "findings.json")
    assert run("half step", "--json", "--save", saved) == 1
    assert json.loads(capsys.readouterr().out)["findings"][0]["cause_id"] == "half-step"
    assert run("plain", "--replay", saved) == 0
    assert run("plain", "--cases", "9") == 2
    assert "--cases does not apply" in capsys.readouterr().err
