import itertools
import json
import re
import signal
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from refboost import InputError, Trace, assert_conforms, check, probe
from tests.benchmarks.probe import options
from tests.zoo.dialects import DIALECTS
from tests.zoo.faults import FAULTS, planted
from tests.zoo.textbook import log_odds
from tests.zoo.tutorials import CORRECT, FAULTY

PLAIN = DIALECTS["plain"]
quick = partial(probe, cases=1)
TINY = {"algorithm": "adaboost", "features": [[0], [1], [2]], "labels": [1, -1, 1], "rounds": 3}


@pytest.mark.parametrize(
    "name",
    [
        "missing ln(K - 1)",
        "NaN at error 0",
        "majority vote",
        "starting weights ignored",
    ],
)
def test_one_fault_gives_one_small_finding_with_its_cause(name, says_as_recorded):
    fault = FAULTS[name]
    result = quick(fault.program, **options(fault))
    (found,) = result.findings
    assert (result.verdict, found.cause_id) == ("departs", fault.cause)
    assert len(found.problem.labels) <= 12
    assert not check(found.problem.without("format") | fault.program(found.problem))
    says_as_recorded(found)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_faults_of_tutorials(name, says_as_recorded):
    program, cause = FAULTY[name]
    (found,) = quick(program).findings
    assert cause in (found.cause_id, found.kind)
    assert len(found.problem.labels) <= 12
    says_as_recorded(found)


def test_two_faults_give_two_findings():
    both = planted(None, alpha=lambda it: log_odds(it) / 2, perfect_vote=lambda it: float("nan"))
    causes = {each.cause_id for each in quick(both.program).findings}
    assert causes == {"half-step", "nan-at-zero-error"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "algorithm"),
    [
        (DIALECTS["resampling"], "samme"),
        (DIALECTS["three decimals, undeclared"], "adaboost"),
        (DIALECTS["votes that sum to 1"], "adaboost.m1"),
        (CORRECT["midpoints"], "adaboost"),
        (CORRECT["grid of thresholds"], "adaboost"),
        (CORRECT["stumps drawn at random"], "adaboost"),
    ],
)
def test_correct_programs_pass_and_hear_what_was_left_out(program, algorithm):
    result = assert_conforms(program, algorithm, cases=1)
    assert "unequal starting weights" in result.not_exercised
    assert "the weight update" not in result.not_exercised


def test_rounding_that_a_short_run_hides_is_learned_from_the_long_ones():
    problem = TINY | {"labels": [1, 1, -1], "initial_weights": [1, 1024, 1024]}
    result = probe(DIALECTS["three decimals, undeclared"], replay=problem)
    assert result
    assert "rounds to 3 decimals" in str(result)


def test_two_equal_votes_may_be_rounded():
    rows = [[0, 0], [0, 0], [0, 3], [1, 1], [1, 2], [2, 0], [3, 2]]
    fields = {"labels": [-1, -1, -1, 1, -1, 1, -1], "initial_weights": [1, 2, 2, 4, 4, 4, 1]}
    problem = TINY | fields | {"features": rows, "rounds": 2}
    assert check(problem | DIALECTS["three decimals, undeclared"](problem))


def test_scikit_learn_may_refuse_a_problem_with_no_edge():
    pytest.importorskip("sklearn")
    result = probe(
        CORRECT["scikit-learn"],
        replay=TINY | {"features": [[0], [0], [1], [1]], "labels": [1, -1] * 2},
    )
    assert result
    assert "no edge" in str(result)


def test_a_short_run_is_held_to_the_scale_of_the_long_ones():
    def wrong_alone(problem):
        rounds = DIALECTS["predictions and alphas alone"](problem)["rounds"]
        return [rounds[0] | {"alpha": 0.3}] if problem.rounds == 1 and rounds else rounds

    assert not probe(wrong_alone, replay=TINY | {"rounds": 1})
    assert probe(DIALECTS["votes in bits"], replay=TINY | {"rounds": 1})


def test_the_answer_cannot_change_the_question():
    def shrunken(problem):
        problem["learning_rate"] = 0.5
        return problem | PLAIN(problem)

    def relabelled(problem):
        problem.labels[:] = [-label for label in problem.labels]
        return Trace.from_dict(problem.without("format") | PLAIN(problem))

    assert probe(shrunken, replay=TINY).findings[0].cause_id == "half-step"
    assert not probe(relabelled, replay=TINY)


def test_a_seed_fixes_the_problems_and_optional_fields_are_asked_for():
    def problems(seed, **fields):
        seen = []
        probe(lambda it: seen.append(it) or PLAIN(it), seed=seed, cases=70, **fields)
        return seen

    first = problems(1)
    assert len(first) == 70
    assert first == problems(1) != problems(2)
    assert {key for each in first for key in each} == {"format", "queries", *TINY}


def test_a_slow_machine_gets_the_same_cases(monkeypatch):
    monkeypatch.setattr(time, "monotonic", partial(next, itertools.count(step=1000)))
    result = probe(PLAIN, cases=70)
    assert (result.verdict, result.cases) == ("conforms", 70)


def test_a_search_that_is_cut_short_is_inconclusive():
    result = probe(PLAIN, budget=1e-6)
    assert (result.verdict, bool(result), result.findings) == ("inconclusive", False, ())
    with pytest.raises(AssertionError, match="Raise the budget"):
        assert_conforms(PLAIN, budget=1e-6)
    assert probe(FAULTS["half step"].program, budget=1e-6).verdict == "departs"


@pytest.mark.slow
def test_a_large_problem_that_is_skipped_for_time_is_inconclusive():
    def slow(problem):
        return forever(problem) if len(problem.labels) > 1000 else PLAIN(problem)

    result = quick(slow, timeout=1)
    assert result.verdict == "inconclusive"
    assert "Raise the timeout" in result.to_dict()["doubts"][0]


@pytest.mark.slow
@pytest.mark.parametrize("most", [3, 5, 50])
def test_a_ceiling_on_the_rounds_is_named(most):
    (found,) = quick(lambda problem: PLAIN(problem.but(rounds=min(most, problem.rounds)))).findings
    assert f"never runs more than {most} rounds" in found.cause


@pytest.mark.parametrize("algorithm", ["adaboost.r2", "samme", "rankboost"])
def test_refusing_every_problem_is_a_finding(algorithm):
    (found,) = quick(FAULTY["always worse than random"][0], algorithm).findings
    assert "never returns a round" in found.cause


@pytest.mark.slow
@pytest.mark.parametrize("field", ["final_predictions", "query_predictions"])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_model_without_rounds_is_fine_if_it_predicts_rightly(field, sign):
    def program(problem):
        rounds = PLAIN(problem)["rounds"]
        if not rounds or rounds[0]["error"]:
            return rounds
        known = dict(zip(map(tuple, problem.features), problem.labels, strict=True))
        rows = problem.features if field == "final_predictions" else problem.queries
        return {"rounds": [], field: [sign * known.get(tuple(row), 1) for row in rows]}

    assert [each.kind for each in quick(program).findings] == ["empty-model"] * (sign < 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["double step", "ignores the weights", "at most 3 rounds"])
def test_a_failed_assertion_ends_with_a_line_to_paste(name):
    def mine(problem):
        return (FAULTS[name].program if name in FAULTS else FAULTY[name][0])(problem)

    with pytest.raises(AssertionError) as caught:
        assert_conforms(mine, cases=1)
    line = str(caught.value).splitlines()[-1].strip()
    assert len(line) < 250
    with pytest.raises(AssertionError, match="1 finding in 1 case"):
        eval(line, {"assert_conforms": assert_conforms, "mine": mine})
    assert eval(line, {"assert_conforms": assert_conforms, "mine": PLAIN})


def test_a_saved_finding_fails_until_the_fault_is_fixed():
    faulty = FAULTS["double step"].program
    saved = json.loads(json.dumps(quick(faulty).to_dict(), allow_nan=False))
    with pytest.raises(AssertionError, match="double step"):
        assert_conforms(faulty, replay=saved)
    assert probe(PLAIN, replay=saved).cases == 1
    assert probe(PLAIN, replay=saved["findings"][0])


def test_giving_up_on_a_saved_problem_counts_only_if_it_does_so_on_plain_ones():
    wide = TINY | {"features": [[0], [0], [0], [1], [1], [1]], "labels": [1, 1, -1, -1, -1, -1]}

    def unlucky(problem):
        return [] if problem.labels == wide["labels"] else PLAIN(problem)

    assert probe(unlucky, replay=wide)
    assert probe(lambda problem: [], replay=wide).findings[0].kind == "gives-up"


def test_an_accident_is_a_crash_even_where_no_edge_exists():
    xor = TINY | {"features": [[0, 0], [0, 1], [1, 0], [1, 1]], "labels": [-1, 1, 1, -1]}
    found = probe(lambda problem: [PLAIN(problem)["rounds"][0]], replay=xor).findings
    assert "IndexError" in found[0].cause


def test_the_manual_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/probe.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.S)), names)
    assert names["result"].findings[0].cause_id == "double-step"
    names["test_my_adaboost"]()


def forever(problem):
    while True:
        pass


@pytest.mark.parametrize(
    ("function", "kind", "words"),
    [
        (forever, "hang", "0.3 s"),
        (lambda problem: sys.exit(3), "crash", "SystemExit"),
        (lambda problem: problem.weights, "crash", "no field 'weights'"),
        (lambda problem: None, "malformed", "list of rounds"),
        (lambda problem: [{"predictions": [1], "alpha": 1}], "malformed", "has 1 values"),
    ],
)
def test_mishaps_are_findings(function, kind, words):
    handler = signal.getsignal(signal.SIGALRM)
    (found,) = quick(function, timeout=0.05 if kind == "hang" else 60).findings
    assert found.kind == kind
    assert words in found.cause
    assert signal.getsignal(signal.SIGALRM) == handler


def test_another_thread_hears_that_it_has_no_time_limit():
    results = []
    thread = threading.Thread(target=lambda: results.append(probe(PLAIN, replay=TINY)))
    thread.start()
    thread.join()
    assert "no time limit" in results[0].notes[0]


@pytest.mark.parametrize(
    "given",
    [
        {"algorithm": "boost"},
        {"seed": -1},
        {"los": "square"},
        {"max_classes": 1},
        {"algorithm": "bagging", "learning_rate": True},
        {"replay": TINY | {"queries": [1, 2]}},
        {"replay": TINY | {"queries": [[1, 2]]}},
        {"replay": TINY | {"labels": [[1], [1], [1]]}},
        {"timeout": float("nan")},
        {"replay": {"findings": []}},
        {"replay": TINY | {"labels": [0, 1, 0]}},
        {"replay": TINY | {"learning_rate": -1}},
    ],
)
def test_bad_options_are_refused(given):
    with pytest.raises(InputError):
        probe(PLAIN, **given)
