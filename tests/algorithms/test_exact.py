"""Exact mode, beside the papers and beside float mode."""

import math
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refboost import Reason, Stop, adaboost, m1, samme
from refboost.conformance.strategies import (
    UNIT_WEIGHTS,
    WHOLE_WEIGHTS,
    samples,
    weak_learners,
)
from refboost.values.numbers import log
from tests.algorithms.test_every_algorithm import assert_same_run

pytestmark = pytest.mark.parametrize(
    "algorithm", [adaboost, m1, samme], ids=lambda each: each.ALGORITHM.name
)
learners = st.none() | weak_learners()


def any_sample(draw, algorithm, **options):
    return draw.draw(samples(max_classes=2 if algorithm is adaboost else 4, **options))


def plain_sample(draw, algorithm):
    """Weights under which no difference hides below rounding in the first few rounds."""
    return any_sample(draw, algorithm, weights=(UNIT_WEIGHTS, WHOLE_WEIGHTS))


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
