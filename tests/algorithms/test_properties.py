"""What holds for every dataset, with stumps and with arbitrary weak hypotheses."""

import copy
import math
import pickle
from fractions import Fraction
from itertools import islice

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refboost import Dataset, Reason, Stop, adaboost, m1, samme
from refboost.conformance.strategies import (
    UNIT_WEIGHTS,
    WHOLE_WEIGHTS,
    learning_rates,
    samples,
    weak_learners,
)
from refboost.values.numbers import log

pytestmark = pytest.mark.parametrize(
    "algorithm", [adaboost, m1, samme], ids=lambda each: each.ALGORITHM.name
)
learners = st.none() | weak_learners()


def any_sample(draw, algorithm, **options):
    return draw.draw(samples(max_classes=2 if algorithm is adaboost else 4, **options))


def plain_sample(draw, algorithm):
    """Weights under which no difference hides below rounding in the first few rounds."""
    return any_sample(draw, algorithm, weights=(UNIT_WEIGHTS, WHOLE_WEIGHTS))


def assert_same_run(one, other, rows):
    assert one.stop.reason == other.stop.reason
    assert [str(each.hypothesis) for each in one.rounds] == [
        str(each.hypothesis) for each in other.rounds
    ]
    for name in "error", "alpha", "normaliser", "bound_factor":
        ours, theirs = ([float(getattr(each, name)) for each in it.rounds] for it in (one, other))
        assert ours == pytest.approx(theirs, rel=1e-11, abs=1e-13)
    assert one.predict(rows).tolist() == other.predict(rows).tolist()


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from arrays_in(each)
    elif attrs.has(type(value)):
        yield from arrays_in(attrs.astuple(value, recurse=False))


@given(st.data(), learners, learning_rates())
def test_weights_stay_normalised_and_keep_their_support(algorithm, draw, learner, rate):
    data = any_sample(draw, algorithm).dataset()
    for stage in islice(algorithm.run(data, learner=learner, learning_rate=rate), 8):
        assert stage.weights.values.sum() == pytest.approx(1, rel=1e-14, abs=0)
        assert np.isfinite(stage.weights.log_values).tolist() == (data.weights > 0).tolist()


@given(st.data(), learners, learning_rates(3))
def test_training_error_is_within_the_bound_at_every_round(algorithm, draw, learner, rate):
    sample = any_sample(draw, algorithm)
    data, weights = sample.dataset(), np.array([Fraction(each) for each in sample.weights])
    model = algorithm.fit(data, 8, learner=learner, learning_rate=rate)
    log_bound = size = 0
    for each, said in zip(model.rounds, model.staged_predict(sample.rows), strict=True):
        log_bound += log(each.bound_factor)
        size += min(abs(each.alpha), 1e6)
        error = weights[said != data.labels].sum() / weights.sum()
        assert log(error) <= log_bound + 1e-11 * (1 + size)
    assert model.error(data) <= model.bound * (1 + 1e-11 * (1 + size))


@given(st.data(), learners, st.sampled_from([1, 2]))
def test_exact_rounds_follow_the_papers_with_no_float(algorithm, draw, learner, rate):
    sample = any_sample(draw, algorithm)
    data, weights = sample.dataset(), np.array([Fraction(each) for each in sample.weights])
    rivals = len(data.classes) - 1 if algorithm is samme else 1
    options = {"learner": learner, "learning_rate": rate, "exact": True, "bit_budget": 3000}
    for stage in islice(algorithm.run(data, **options), 4):
        weights = weights / weights.sum()
        assert {type(each) for each in stage.weights} == {Fraction}
        assert list(stage.weights) == list(weights)
        wrong = data.classes[stage.predictions] != data.labels
        error = weights[wrong].sum()
        reported = (stage.round or stage.stop).error
        assert (type(reported), reported) == (Fraction, error)
        chance = Fraction(rivals, rivals + 1)
        if error == 0 or (error == 1 and algorithm is adaboost):
            assert stage.stop.reason == Reason.PERFECT
            assert stage.round.alpha == (-math.inf if error else math.inf)
        elif error == chance or (error > chance and algorithm is not adaboost):
            reason = Reason.NO_EDGE if error == chance else Reason.WORSE_THAN_CHANCE
            assert (stage.stop, stage.round) == (Stop(reason, error), None)
        else:
            odds = (rivals * (1 - error) / error) ** rate
            assert (type(stage.round.odds), stage.round.odds) == (Fraction, odds)
            alpha = math.log(odds.numerator) - math.log(odds.denominator)
            scale = 2 if algorithm is adaboost else 1
            assert scale * stage.round.alpha == pytest.approx(alpha, abs=1e-10)
            weights = np.where(wrong, weights * odds, weights)
            factor = log(weights.sum()) - alpha / 2
            assert log(stage.round.bound_factor) == pytest.approx(factor, abs=1e-10)


@given(st.data(), learners)
def test_float_equals_exact(algorithm, draw, learner):
    sample = plain_sample(draw, algorithm)
    runs = (algorithm.fit(sample.dataset(), 4, learner=learner, exact=it) for it in (False, True))
    assert_same_run(*runs, sample.rows)


@pytest.mark.parametrize("change", ["order", "scale", "repetition", "deletion"])
@given(draw=st.data(), exact=st.booleans())
def test_an_equivalent_dataset_gives_the_same_run(algorithm, change, draw, exact):
    sample = plain_sample(draw, algorithm)
    weights, rows = sample.weights, range(len(sample.rows))
    if change == "order":
        other = sample.taking(draw.draw(st.permutations(rows)))
    elif change == "scale":
        scale = draw.draw(st.sampled_from([7, Fraction(1, 3), 2.0**-1070, 2.0**1020, 10**400]))
        other = attrs.evolve(sample, weights=tuple(scale * weight for weight in weights))
    elif change == "repetition":
        other = sample.taking(np.repeat(rows, weights))
        other = attrs.evolve(other, weights=(1,) * len(other.rows))
    else:
        other = sample.taking(np.flatnonzero(weights))
    runs = (algorithm.fit(each.dataset(), 5, exact=exact) for each in (sample, other))
    assert_same_run(*runs, sample.rows)


@given(st.data(), learners, learning_rates())
def test_probabilities_scores_and_margins_agree_with_predictions(algorithm, draw, learner, rate):
    sample = any_sample(draw, algorithm)
    model = algorithm.fit(sample.dataset(), 8, learner=learner, learning_rate=rate)
    said, probabilities = model.predict(sample.rows), model.probabilities(sample.rows)
    assert probabilities.sum(axis=1) == pytest.approx(1, rel=1e-14)
    assert model.classes[probabilities.argmax(axis=1)].tolist() == said.tolist()
    scores = model.scores(sample.rows)
    assert not np.isnan([*scores.flat, model.bound, *(each.alpha for each in model.rounds)]).any()
    winners = (scores > 0).astype(int) if algorithm is adaboost else scores.argmax(axis=1)
    assert model.classes[winners].tolist() == said.tolist()
    margins, right = model.margins(sample.rows, sample.labels), said == sample.labels
    assert (abs(margins) <= 1).all()
    assert (np.where(right, margins, -margins) >= 0).all()


@given(st.data(), learners, st.booleans())
def test_staged_predictions_are_those_of_shorter_fits(algorithm, draw, learner, exact):
    sample = plain_sample(draw, algorithm)
    data, options = sample.dataset(), {"learner": learner, "exact": exact}
    for count, said in enumerate(algorithm.fit(data, 4, **options).staged_predict(sample.rows), 1):
        assert said.tolist() == algorithm.fit(data, count, **options).predict(sample.rows).tolist()


@given(st.data(), st.booleans())
def test_values_stay_frozen_and_equal_through_copies(algorithm, draw, exact):
    data = plain_sample(draw, algorithm).dataset()
    stages = list(islice(algorithm.run(data, exact=exact), 2))
    value = data, stages, algorithm.fit(data, 2, exact=exact)
    for same in value, copy.deepcopy(value), pickle.loads(pickle.dumps(value)):
        assert same == value
        assert hash((same[0], *same[1], same[2])) == hash((data, *stages, value[2]))
        assert {each.flags.writeable for each in arrays_in(same)} == {False}
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        stages[0].before.weights = None


@given(st.data(), st.booleans())
def test_no_input_is_mutated_or_kept(algorithm, draw, exact):
    sample = any_sample(draw, algorithm, categories=False, weights=[WHOLE_WEIGHTS])
    given = [np.array(each, dtype=float) for each in (sample.rows, sample.labels, sample.weights)]
    before = pickle.dumps(given)
    data = Dataset.from_arrays(*given)
    kept = copy.deepcopy(data)
    algorithm.fit(data, 3, exact=exact).margins(*given[:2])
    assert pickle.dumps(given) == before
    for each in given:
        each[...] = 9
    assert data == kept != Dataset.from_arrays(*given)
