"""What holds for every algorithm on tables, with its own learner and with arbitrary hypotheses."""

import copy
import json
import math
import pickle
from fractions import Fraction

import attrs
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from refboost import Classifier, Dataset, InputError, Reason, check, trace_of
from refboost.conformance.strategies import UNIT_WEIGHTS, WHOLE_WEIGHTS, learning_rates
from refboost.data.targets import target_from
from refboost.values.numbers import log
from tests.algorithms.problems import ON_TABLES, Problem, arithmetics, problems, runs
from tests.profiles import by_profile

pytestmark = pytest.mark.parametrize("algorithm", ON_TABLES.values(), ids=list(ON_TABLES))
briefly = settings(max_examples=settings().max_examples * 3 // 8)

PLAIN = UNIT_WEIGHTS, WHOLE_WEIGHTS
"""Weights under which no difference hides below rounding in the first few rounds."""

EXCEPTIONS = {
    ("tradaboost", "repetition"): "the paper's beta for the source counts the source's rows",
    ("adtree", "repetition"): "JBoost's smoothing counts the rows",
    ("lpboost", "repetition"): "the caps' rounding can lead to another of the optimal solutions",
    ("bagging", "order"): "a seed draws positions",
    ("bagging.mean", "order"): "a seed draws positions",
    ("bagging", "repetition"): "a sample has a draw for each row",
    ("bagging.mean", "repetition"): "a sample has a draw for each row",
}


def assert_same_run(one, other, rows):
    assert one.stop.reason == other.stop.reason
    for ours, theirs in zip(one.rounds, other.rounds, strict=True):
        assert getattr(ours.hypothesis, "threshold", 0) == getattr(
            theirs.hypothesis, "threshold", 0
        )
        assert getattr(ours.hypothesis, "feature", 0) == getattr(theirs.hypothesis, "feature", 0)
        assert_same_answers(ours.hypothesis.predict(rows), theirs.hypothesis.predict(rows))
        for name in "error", "alpha", "normaliser", "bound_factor":
            expected = pytest.approx(float(getattr(theirs, name) or 0), rel=1e-11, abs=1e-13)
            assert float(getattr(ours, name) or 0) == expected
    assert_same_answers(one.predict(rows), other.predict(rows))


def assert_same_answers(one, other):
    if one.dtype.kind == "f":
        assert one == pytest.approx(other, rel=1e-11, abs=1e-11)
    else:
        assert one.tolist() == other.tolist()


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from arrays_in(each)
    elif attrs.has(type(value)):
        yield from arrays_in(attrs.astuple(value, recurse=False))


def through_json(run):
    return json.loads(json.dumps(trace_of(run.model, run.data).to_dict(), allow_nan=False))


@briefly
@given(st.data())
def test_weights_stay_a_distribution_and_nothing_is_nan_at_any_rate(algorithm, draw):
    run = draw.draw(runs(algorithm, learning_rates(), rounds=8))
    support = run.stages[0].weights.support
    assert not support[run.data.weights == 0].any()
    for stage in run.stages:
        assert float(stage.weights.values.sum()) == pytest.approx(1, rel=1e-14, abs=0)
        kept = np.isfinite(stage.weights.log_values)
        assert (kept == support if "support-kept" in algorithm.laws else kept <= support).all()
    model = run.model
    numbers = [model.error(run.data), model.bound or 0, *(each.alpha for each in model.rounds)]
    numbers += [
        log(n or 0) for it in model.rounds for n in (it.error, it.normaliser, it.bound_factor)
    ]
    if hasattr(model, "scores"):
        numbers += list(model.scores(run.data.features).flat)
    assert not np.isnan(numbers).any()


@briefly
@given(st.data())
def test_the_error_is_within_any_bound_at_every_round(algorithm, draw):
    run = draw.draw(runs(algorithm, learning_rates(3), rounds=8))
    model, size = run.model, 1
    stages = zip(model.rounds, model.staged_errors(run.data), model.staged_bounds(), strict=True)
    for each, error, bound in stages:
        size += min(abs(each.alpha) * each.largest_output, 1e6)
        assert (bound is None) == (model.first(0).bound is None)
        assert bound is None or error <= bound * (1 + 1e-11 * size) + math.ulp(0)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["order", "scale", "repetition", "deletion"])
@briefly
@given(draw=st.data())
def test_an_equivalent_dataset_gives_the_same_run(algorithm, change, draw):
    if reason := EXCEPTIONS.get((algorithm.name, change)):
        pytest.skip(reason)
    problem, exact = draw.draw(
        st.tuples(problems(algorithm, weights=PLAIN), arithmetics(algorithm))
    )
    weights, rows = problem.sample.weights, range(len(problem.sample.rows))
    if change == "order":
        other = problem.taking(draw.draw(st.permutations(rows)))
    elif change == "scale":
        scale = draw.draw(st.sampled_from([7, Fraction(1, 3), 2.0**-1070, 2.0**1020, 10**400]))
        other = problem.changing(weights=tuple(scale * weight for weight in weights))
    elif change == "repetition":
        other = problem.taking(np.repeat(rows, weights)).changing(weights=(1,) * sum(weights))
    else:
        other = problem.taking(np.flatnonzero(weights))
    assert_same_run(problem.fit(exact=exact), other.fit(exact=exact), problem.sample.rows)


@briefly
@given(st.data())
def test_stages_are_the_first_rounds_and_the_shorter_fits(algorithm, draw):
    run = draw.draw(runs(algorithm, st.just(1.0), rounds=4))
    model, data = run.model, run.data
    stages = zip(model.staged_predict(data.features), model.staged_errors(data), strict=True)
    count = 0
    for count, (said, error) in enumerate(stages, start=1):
        first = model.first(count)
        assert (
            first.rounds
            == algorithm.fit(data, count, learner=run.learner, **attrs.asdict(run.settings)).rounds
        )
        assert said.tolist() == first.predict(data.features).tolist()
        assert error == first.error(data)
    assert count == len(model.rounds)


@briefly
@given(st.data())
def test_a_model_of_no_rounds_is_valid(algorithm, draw):
    problem = draw.draw(problems(algorithm))
    model, rows = problem.fit(0), problem.sample.rows
    assert (model.rounds, model.stop.reason) == ((), Reason.ROUNDS_DONE)
    said = model.predict(rows).tolist()
    assert said == said[:1] * len(rows)
    assert list(model.staged_predict(rows)) == []
    assert 0 <= model.error(problem.dataset()) <= (model.bound or math.inf) * (1 + 1e-12)


@briefly
@given(st.data())
def test_probabilities_scores_and_margins_agree_with_predictions(algorithm, draw):
    run = draw.draw(runs(algorithm, learning_rates(), rounds=8, sets=False))
    model, rows, labels = run.model, run.data.features, run.data.labels
    if not isinstance(model, Classifier):
        pytest.skip("it predicts no class")
    said, probabilities, scores = model.predict(rows), model.probabilities(rows), model.scores(rows)
    assert probabilities.sum(axis=1) == pytest.approx(1, rel=1e-14)
    assert model.classes[probabilities.argmax(axis=1)].tolist() == said.tolist()
    winners = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
    if len(model.classes) == 1 and scores.ndim == 1 and winners.any():
        assert algorithm.log_odds_share is None  # Only a confidence can favour an absent class.
        return
    assert model.classes[winners].tolist() == said.tolist()
    margins = model.margins(rows, labels)
    assert (abs(margins) <= 1).all()
    assert (np.where(said == labels, margins, -margins)[run.data.weights > 0] >= 0).all()


@briefly
@given(st.data(), st.integers(0, 2**32))
def test_values_are_frozen_and_equal_through_copies_and_reruns(algorithm, draw, seed):
    problem, exact = draw.draw(st.tuples(problems(algorithm), arithmetics(algorithm)))
    runs = (problem.run(2, seed=seed, exact=exact) for _ in range(2))
    value, again = ((run.data, run.stages, run.model) for run in runs)
    for same in again, copy.deepcopy(value), pickle.loads(pickle.dumps(value)):
        assert same == value
        assert hash(same) == hash(value)
        assert {each.flags.writeable for each in arrays_in(same)} == {False}
        assert_same_run(same[2], value[2], problem.sample.rows)
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        value[1][0].before.weights = None


@briefly
@given(st.data())
def test_no_input_is_mutated_or_kept(algorithm, draw):
    problem = draw.draw(problems(algorithm, sets=False, categories=False, weights=[WHOLE_WEIGHTS]))
    table = [np.array(each, dtype=float) for each in attrs.astuple(problem.sample)[:3]]
    extras = {name: np.array(each) for name, each in problem.extras.items()}
    before = pickle.dumps([table, extras])
    data = Dataset.from_arrays(*table).with_target(target_from(algorithm.targets, extras))
    kept = copy.deepcopy(data)
    model = algorithm.fit(data, 3, exact=draw.draw(arithmetics(algorithm)))
    model.predict(table[0])
    if isinstance(model, Classifier):
        model.margins(*table[:2])
    assert pickle.dumps([table, extras]) == before
    for each in *table, *extras.values():
        each[...] = 9
    assert (
        data
        == kept
        != Dataset.from_arrays(*table).with_target(target_from(algorithm.targets, extras))
    )


@briefly
@given(st.data())
def test_its_own_trace_conforms_after_strict_json(algorithm, draw):
    run = draw.draw(runs(algorithm, learning_rates(10)))
    assume(run.model.rounds)
    result = check(through_json(run))
    assert result, str(result)
    assert result.rounds_checked == len(run.model.rounds)


def test_its_own_trace_conforms_at_the_least_learning_rate(algorithm):
    if not algorithm.family.has_learning_rate:
        pytest.skip("it has no learning rate")
    run = Problem.plain(algorithm, [0, 0, 1, 1, 0]).run(learning_rate=math.ulp(0))
    assert check(through_json(run))


@pytest.mark.slow
@pytest.mark.parametrize("quantity", ["alpha", "weights"])
def test_an_altered_number_departs_at_its_round(algorithm, quantity):
    if algorithm.family.has_certificate:
        pytest.skip("an altered solution may be optimal too")
    labels = [0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 1, 1]
    problem = Problem.plain(algorithm, labels)
    # No learner can part rows with equal features, so no round is perfect.
    run = problem.taking([*range(12)] * 3 + [0]).changing(labels=(*labels * 3, 1)).run()
    assert len(run.model.rounds) > 1
    for number in by_profile([2], range(1, len(run.model.rounds) + 1)):
        trace = through_json(run)
        values = np.array(trace["rounds"][number - 1][quantity])
        values.flat[values.argmax()] *= 1.05
        trace["rounds"][number - 1][quantity] = values.tolist()
        result = check(trace)
        assert (result.verdict, result.round, result.quantity) == ("departs", number, quantity)


@pytest.mark.parametrize(
    ("fields", "options", "place"),
    [
        ({"labels": (0, 1, None)}, {}, r"labels, row 2 \(counting from 0\)"),
        ({"labels": (0, 1)}, {}, "labels has 2 values for 3 rows"),
        ({"weights": (1, -1, 1)}, {}, r"weights, row 1 \(counting from 0\)"),
        ({"weights": (0, 0, 0)}, {}, "weights are all zero"),
        ({"rows": ((0,), (1, 2), (3,))}, {}, r"row 1 \(counting from 0\)"),
        ({}, {"rounds": -1}, "rounds"),
        ({}, {"seed": 0.5}, "seed"),
        ({}, {"learning_rate": math.nan}, "learning_rate"),
        ({}, {"learner": "oracle"}, "learner 'oracle'"),
    ],
)
def test_bad_input_is_refused_by_its_place(algorithm, fields, options, place):
    with pytest.raises(InputError, match=place):
        Problem.plain(algorithm, [0, 1, 0]).changing(**fields).fit(**options)
