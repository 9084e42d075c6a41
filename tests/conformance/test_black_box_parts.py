"""The parts of `probe_black_box`, each on its own."""

import zlib
from functools import partial

import numpy as np
import pytest
from attrs import evolve

from refboost import adaboost, assert_conforms, probe_black_box, samme
from refboost.conformance.black_box import imitating, judging, screens
from refboost.conformance.black_box.box import SIGNS, Box, Fit
from refboost.conformance.black_box.estimators import Estimator, _scores
from refboost.conformance.black_box.generating import stored_problems
from refboost.conformance.black_box.grid import CRITERIA, OPEN, TIED
from refboost.conformance.black_box.runs import Run
from refboost.conformance.black_box.scores import recovered_traces
from refboost.conformance.black_box.simulating import (
    right_fits,
    simulated_fits,
    simulated_rounds,
    some_stumps_give,
)
from refboost.conformance.probing.asking import Function, NoAnswer
from refboost.conformance.replay import SPECIFICATION, Variant, reweighting
from tests.conformance.test_problems import summary
from tests.zoo.black_boxes import FAULTY, RIGHT, Boxed
from tests.zoo.textbook import Textbook

ADABOOST = adaboost.ALGORITHM
SMALL, LARGE = stored_problems(ADABOOST, 2)[0], stored_problems(ADABOOST, 2)[-1]
SPLIT = screens.one_split(ADABOOST)[0]


def test_the_screens_are_the_same_problems_on_every_machine(says_as_recorded):
    problems = [*screens.one_split(ADABOOST), *screens.separable(ADABOOST)]
    problems += [screens.majority_of_three(ADABOOST), screens.noisy_and(ADABOOST)]
    problems += stored_problems(samme.ALGORITHM, 3)
    says_as_recorded(summary(each.posed((-1, 1, 2), each.rounds) for each in problems))


def test_a_model_that_is_tied_everywhere_is_no_deep_tree():
    labels = [TIED] * 4, [0, 1, 0, 1], [0, 1, OPEN, OPEN], [0, 1, 1, 0], [0, 1, TIED, 1]
    assert [screens.is_a_stump(SPLIT, np.array(it)) for it in labels] == [1, 1, 1, 0, 0]


def test_a_stump_is_chosen_only_if_its_leaves_are_clear():
    weights = np.full(24, 1 / 24)
    assert SPLIT.best_stump(weights, CRITERIA[0], lead=0.3).tolist() == [0, 0, 1, 1]
    weights[(SPLIT.features[:, 0] == 0) & (SPLIT.labels == 1)] = 4.5 / 24
    assert SPLIT.best_stump(weights, CRITERIA[0], lead=0.03) is not None
    assert SPLIT.best_stump(weights, CRITERIA[0], lead=0.05) is None


class Failing(Function):
    def answer(self, problem, timeout):
        raise self.function


@pytest.mark.parametrize(
    ("mishap", "problem", "cases", "flags"),
    [
        (NoAnswer("crash", "It crashes."), LARGE, 5, (5, False, False)),
        (NoAnswer("hang", "It hangs."), SPLIT, 1, (1, False, False)),
        (NoAnswer("hang", "It hangs."), LARGE, 1, (0, True, False)),
        (NoAnswer("crash", "It is too weak.", may_be_meant=True), SPLIT, 7, (0, False, True)),
        (NoAnswer("crash", "It is too weak."), SPLIT, 5, (5, False, False)),
    ],
)
def test_a_box_is_asked_until_it_hangs_or_has_had_five_mishaps(mishap, problem, cases, flags):
    box = Box(Failing(mishap), 1, SIGNS)
    assert all((box.fit(problem, problem.rounds).labels == OPEN).all() for _ in range(7))
    assert (box.cases, len(box.mishaps), box.is_too_slow, box.has_refused) == (cases, *flags)
    assert not box.has_always_answered


def test_a_malformed_answer_is_put_in_words(says_as_recorded):
    answers = [[1, 1], [1, 7, 8, 1], [[1, 1]] * 4, [[1], [1, 1]], {"labels": [1] * 4}]
    box = Box(Function(lambda problem: answers.pop(0)), 60, SIGNS)
    for _ in range(5):
        box.fit(SPLIT, 1)
    says_as_recorded(*(each.cause for each in box.mishaps))


def by_the_first_column(problem):
    return [2 * row[0] - 1 for row in problem.queries]


def test_a_box_that_goes_by_the_order_of_the_columns_is_not_steady():
    right = {SPLIT: (1, np.array([0, 0, 1, 1]))}
    plain = Function(lambda it: RIGHT["plain"](it.features, it.labels, it.rounds, it.queries))
    assert screens.is_steady(box := Box(plain, 60, SIGNS), right, seed=0)
    assert box.cases == 4
    assert not screens.is_steady(Box(Function(by_the_first_column), 60, SIGNS), right, seed=0)


def test_a_failure_to_fit_must_recur_on_ten_copies_of_the_rows():
    def failures(program):
        return judging.failures_to_fit(Box(Function(program), 60, SIGNS), [SPLIT], "Words.")

    for small in True, False:
        assert not failures(
            lambda it, small=small: [1] * 4 if (len(it.labels) < 240) == small else [-1, -1, 1, 1]
        )
    for answer, actual in ([-1, 0, -1, 1], 0), ([-1, 1, 0, 1], 1):
        (found,) = failures(lambda problem, answer=answer: answer)
        assert (found.kind, found.quantity, found.round) == ("queries", "query_predictions", 1)
        assert (found.rows, found.expected, found.actual) == ((1, 2), -1, actual)
        assert (found.cause, found.problem) == ("Words.", SPLIT.posed(SIGNS, 1))


def simulated(variant, problem=SMALL):
    return list(simulated_rounds(problem, variant, CRITERIA[0], 0))


def run_of(variant, scores=None, problem=SMALL):
    """The run of a box that follows `variant`. `scores` turns its signed totals into its own."""
    rounds = simulated(variant, problem)
    totals = np.cumsum([it.alpha * (2 * stump - 1) for stump, it in rounds], axis=0)
    sizes = np.cumsum([it.alpha for _, it in rounds])
    fits = (
        Fit((total > 0) * 1, scores and scores(total, size))
        for total, size in zip(totals, sizes, strict=True)
    )
    return Run(problem, tuple(fits), right_fits(problem))


TRIPLED = Variant(alpha=lambda it: 3 * it.alpha, log_step=lambda it: it.log_step / 3)


@pytest.mark.parametrize(
    ("scores", "scale"),
    [
        (lambda total, size: total, 6),
        (lambda total, size: total / size, 1),
        (lambda total, size: (1 + total / size) / 2, 1),
        (lambda total, size: 1 / (1 + np.exp(-total / 3)), 1),
    ],
)
def test_recovered_votes_keep_their_scale_unless_the_scores_are_rescaled(scores, scale):
    (trace,) = recovered_traces([run_of(TRIPLED, scores)])
    right = simulated(SPECIFICATION)
    assert [it.alpha / scale for it in trace.rounds] == pytest.approx([m.alpha for _, m in right])
    assert [it.predictions.tolist() for it in trace.rounds] == [
        moment.predictions.tolist() for _, moment in right
    ]
    assert trace.algorithm == "adaboost"


def test_scores_name_a_cause_only_if_two_runs_agree_on_it():
    box, double = Box(Function(print), 1, SIGNS), Variant(log_step=lambda it: it.log_step * 2)
    runs = [
        run_of(double, lambda total, size: total, it) for it in stored_problems(ADABOOST, 2)[:2]
    ]
    alone, both = judging.fault_in_scores(box, runs[:1]), judging.fault_in_scores(box, runs)
    assert (alone.cause_id, alone.law) == (None, None)
    assert alone.cause == "unknown: no known fault gives its scores."
    assert (both.cause_id, both.cause[:25]) == ("double-step", "The update takes a double")
    assert (both.kind, both.round, both.quantity) == ("round", 2, "alpha")
    assert both.expected != both.actual == both.trace.rounds[1].alpha
    assert both.problem == SMALL.posed(SIGNS, SMALL.rounds)
    assert judging.fault_in_scores(box, [run_of(TRIPLED, lambda total, size: total)]) is None


def test_a_simulation_follows_each_part_of_a_variant():
    frozen = reweighting(lambda it: it.prepared.start.weights)
    assert len({moment.error for _, moment in simulated(frozen)}) == 1
    inverted = simulated_fits(SMALL, Variant(stored_alpha=lambda it: -it.alpha), CRITERIA[0])
    assert (next(inverted) == 1 - right_fits(SMALL)[0]).all()
    assert not simulated(Variant(error=lambda it: 1 - 1e-7))
    assert not simulated(Variant(error=lambda it: 1e-7))
    capped = imitating._capped(0.2)
    assert (simulated(capped)[0][1].alpha, capped.detail) == (0.1, "about 0.2 in log-odds")


def test_labels_that_no_stumps_give_are_a_finding_even_with_no_cause():
    right = run_of(SPECIFICATION)
    parity = Fit(SMALL.corners.sum(axis=1) % 2)
    wrong = evolve(right, fits=(right.fits[0], parity, *right.fits[2:]))
    box, nothing = Box(Function(print), 1, SIGNS), imitating.Imitation({}, is_convincing=False)
    assert some_stumps_give(SMALL, right.labels[:2])
    assert judging.unknown_fault(box, [right], nothing) is None
    found = judging.unknown_fault(box, [right, wrong], nothing)
    assert (found.round, found.cause[:47]) == (2, "unknown: right boosting cannot give these label")


def test_every_variant_that_needs_no_trace_is_a_suspect(says_as_recorded):
    suspects = [f"{cause.id} {detail} {at}" for cause, detail, at in imitating._variants(SMALL)]
    says_as_recorded(len(suspects), zlib.crc32("".join(suspects).encode()))


class Model:
    rounds, learning_rate, lr = 1, 1, None

    def __init__(self, stumps=(), depth=None, size=3):
        self.parts, self.size = [], size

    def fit(self, features, labels): ...

    def predict(self, queries): ...

    @property
    def n_rounds(self):
        raise RuntimeError("it is not fitted")


def test_a_model_is_made_afresh_with_its_rounds_and_says_if_it_has_a_rate():
    given = Model()
    made = Estimator.of(given, None).new(7)
    assert (made.rounds, made.parts is given.parts) == (7, False)
    assert Estimator.of(Model, "size").new(7).size == 7
    assert Estimator.of(Model, "depth").new(7).rounds == 1
    assert not list(Estimator.of(given, None).declared_rates())
    given.eta = 0.5
    result = probe_black_box(given, seed=3)
    assert result.doubts == ("It has eta=0.5, and labels are judged at 1. Set it to 1.",)
    assert (result.cases, result.seed, result.not_exercised) == (0, 3, ())


def test_scores_come_from_the_first_method_that_works():
    model = Model()
    assert _scores(model, 3) is None
    model.staged_predict_proba, model.decision_function = range, None
    assert _scores(model, 3) == 2
    model.predict_proba = range
    assert _scores(model, 3) == range(3)


@pytest.mark.parametrize(
    ("box", "options"),
    [
        (7, {}),
        (RIGHT["plain"], {"rounds": "n"}),
        (Model, {"rounds": "length"}),
        (partial(Model, colour=1), {}),
        (Model, {"max_classes": 1}),
        (Model, {"seed": -1}),
        (Model, {"timeout": 0}),
        (Model, {"algorithm": "logitboost"}),
        (Model, {"replay": SPLIT.posed(SIGNS, 1).but(labels=[1] * 24)}),
    ],
    ids=["7", "function", "name", "keyword", "classes", "seed", "timeout", "algorithm", "replay"],
)
def test_a_refusal_says_what_to_pass(box, options, refuses_as_recorded):
    refuses_as_recorded(probe_black_box, box, **options)


@pytest.mark.parametrize(
    ("algorithm", "most", "labels"),
    [("adaboost", 3, {-1, 1}), ("samme", 2, {0, 1}), ("samme", 3, {0, 1, 2})],
)
def test_a_right_box_is_asked_the_same_on_every_machine(algorithm, most, labels, says_as_recorded):
    seen, box = set(), Boxed(Textbook(), algorithm)
    result = probe_black_box(
        lambda *given: seen.update(given[1].tolist()) or box(*given), algorithm, max_classes=most
    )
    assert seen == labels
    says_as_recorded(f"cases: {result.cases}", result)


def test_a_replay_that_passes_asks_only_for_its_own_fits():
    saved = [{"problem": each.posed((0, 1), each.rounds)} for each in (SMALL, SPLIT)]
    box = Boxed(Textbook(), "samme")
    result = probe_black_box(box, replay={"findings": saved})
    assert (result.verdict, result.cases) == ("conforms", SMALL.rounds + 1)


def crashing(problem):
    return 1 / 0


@pytest.mark.parametrize(
    ("function", "arguments", "options", "line"),
    [
        (crashing, ["samme"], {}, "assert_conforms(crashing, replay={'algorithm': 'samme', 'f"),
        (lambda it: 1 / 0, [], {}, "assert_conforms(your_function, replay="),
        (crashing, [evolve(ADABOOST, name="mine")], {}, "(crashing, YOUR_ALGORITHM, replay="),
        (crashing, [], {"algorithm": evolve(ADABOOST, name="mine")}, "YOUR_ALGORITHM"),
        (lambda *it: 1 / 0, [], {"black_box": True}, "your_function, black_box=True, replay="),
        (Model(), [], {"rounds": "size"}, "assert_conforms(your_model, rounds='size', replay="),
    ],
)
def test_the_line_to_paste_repeats_how_it_was_called(function, arguments, options, line):
    with pytest.raises(AssertionError) as caught:
        assert_conforms(function, *arguments, **options)
    *_, advice, last = str(caught.value).splitlines()
    assert (advice, line in last) == ("To repeat a finding, paste its line:", True)
    assert "format" not in last
    assert "queries" not in last


def test_a_box_that_fails_on_separable_rows_has_that_finding_alone():
    (found,) = probe_black_box(FAULTY["no vote at error 0"][0]).findings
    assert found.kind == "perfect-round"
    assert found.cause.startswith("It gets separable rows wrong. At error 0")
