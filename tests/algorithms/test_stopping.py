"""AIC and resampling, against their definitions in full matrices."""

import numpy as np
import pytest
from attrs import evolve
from pytest import approx  # noqa: PT013

from refboost import (
    Dataset,
    InputError,
    RegressionTreeLearner,
    adaboost,
    gamboost,
    glmboost,
    stopping,
)
from tests.algorithms.test_glmboost_gamboost import DATA, SIGNS, X, Y, both, data_for

losses = pytest.mark.parametrize("loss", ["gaussian", "binomial"])


def smoother(hypothesis, data):
    matrix = hypothesis.basis.matrix(data.features)
    return matrix @ hypothesis.basis.inverse(matrix.T @ matrix / 30) @ matrix.T / 30


@both
@losses
def test_aic_follows_the_trace_of_the_hat_matrix(algorithm, loss):
    data = data_for(loss)
    model = algorithm.fit(data, 40, loss=loss, learning_rate=0.5)
    hat, scores, traces, due = np.zeros((30, 30)), float(model.intercept), [0], []
    for each in model.rounds:
        scores = scores + 0.5 * each.hypothesis.outputs(data.features)
        chances = 1 / (1 + np.exp(-2 * scores))
        slopes = 4 * chances * (1 - chances) if data is SIGNS else np.ones(30)
        hat += 0.5 * np.diag(slopes) @ smoother(each.hypothesis, data) @ (np.eye(30) - hat)
        traces.append(df := hat.trace())
        if data is SIGNS:
            due.append(-2 * np.log(np.where(Y > 4, chances, 1 - chances)).sum() + 2 * df)
        else:
            due.append(np.log(np.mean((Y - scores) ** 2)) + (1 + df / 30) / (1 - (df + 2) / 30))
    assert stopping.degrees_of_freedom(model, data) == approx(traces)
    choice = stopping.by_aic(model, data)
    assert (choice.values[1:], choice.rounds) == (approx(due), 1 + np.argmin(due))
    assert stopping.by_aic(model.first(0), data).rounds == 0


def test_aic_is_infinite_once_the_rows_are_used_up():
    data = Dataset.from_arrays(X[:7], Y[:7])
    model = gamboost.fit(data, 60, learning_rate=0.5)
    is_used_up = stopping.degrees_of_freedom(model, data) >= 5
    assert is_used_up.any()
    assert (np.isinf(stopping.by_aic(model, data).values) == is_used_up).all()


def test_resampling_is_the_mean_loss_on_the_rows_left_out():
    samples = np.random.default_rng(1).multinomial(30, np.ones(30) / 30, 3)
    columns, curves = np.vstack([np.ones(30), (X - X.mean(axis=0)).T]), []
    for counts in samples:
        scores = [np.full(30, np.average(Y, weights=counts))]
        for _ in range(25):
            left = Y - scores[-1]
            fits = (columns * counts @ left / (columns**2 @ counts))[:, None] * columns
            scores.append(scores[-1] + 0.5 * fits[((left - fits) ** 2 @ counts).argmin()])
        curves.append(((Y - np.array(scores))[:, counts == 0] ** 2).mean(axis=1))
    model, due = glmboost.fit(DATA, 25, learning_rate=0.5), np.mean(curves, axis=0)
    choice = stopping.by_resampling(model, DATA, [[1] * 30, *samples])
    assert (choice.values, choice.rounds) == (approx(due), due.argmin())
    assert stopping.by_resampling(model, DATA, 3, seed=1) == choice
    assert stopping.by_resampling(model, DATA, 1, seed=1).values == approx(curves[0])


def test_a_sample_of_one_class_is_skipped():
    model, half = glmboost.fit(SIGNS, 3, loss="binomial"), np.arange(30) % 2
    with_it, alone = ([1 * (Y > 4), half], [half])
    assert stopping.by_resampling(model, SIGNS, with_it) == stopping.by_resampling(
        model, SIGNS, alone
    )


def weighing(weight):
    data = Dataset.from_arrays(X, Y, [weight] * 30)
    return glmboost.fit(data, 2), data


@pytest.mark.parametrize(
    ("choose", "arguments", "message"),
    [
        (
            stopping.by_aic,
            (adaboost.fit(SIGNS, 1), SIGNS),
            "needs a model of gradient boosting, not Cl",
        ),
        (
            stopping.by_aic,
            (glmboost.fit(DATA, 1), Dataset.from_arrays(X[:, 1:], Y)),
            "^data has other columns",
        ),
        (stopping.by_aic, weighing(1 / 15), "a total of 2 is too few"),
        (stopping.by_aic, weighing(1e305), "they must be at most"),
        (stopping.by_resampling, (*weighing(1), 0), "^samples must be"),
        (stopping.by_resampling, (*weighing(1), [[1, 0]]), "^a sample's counts has 2"),
    ],
)
def test_slips_are_refused(choose, arguments, message):
    with pytest.raises(InputError, match=message):
        choose(*arguments)


def test_aic_needs_more_than_two_rows_beyond_the_first_rounds_freedom():
    def choice(total, rounds):
        data = Dataset.from_arrays([[0], [1]], [0, 1], [total / 2] * 2)
        return stopping.by_aic(glmboost.fit(data, rounds, learning_rate=0.5), data)

    assert np.isfinite(choice(2.6, 2).values).tolist() == [True, True, False]
    assert choice(2e100, 2).rounds == 2
    with pytest.raises(InputError, match="too few"):
        choice(2, 0)


def test_aic_of_a_perfect_fit_is_minus_infinity():
    data = Dataset.from_arrays([[0], [1]], [0, 1], [5, 5])
    assert stopping.by_aic(glmboost.fit(data, learning_rate=1), data).values[1] == -np.inf


def test_a_sample_that_is_fitted_early_keeps_its_last_loss():
    data = Dataset.from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]] * 2, [0, 1, 2, 3, 1, 0, 4, 9])
    model = glmboost.fit(data, 5, learning_rate=0.5)
    model = evolve(model, settings=evolve(model.settings, learning_rate=1))
    values = stopping.by_resampling(model, data, [[1] * 4 + [0] * 4]).values
    assert values[2:] == approx([(1 + 1 + 4 + 36) / 4] * 4)
    assert values[1] != approx(values[2])


def test_resampling_hands_its_seed_to_the_learner():
    class Listening:
        def prepare(self, data):
            search = RegressionTreeLearner().prepare(data)
            return lambda problem, seed: seeds.append(seed) or search(problem, seed)

    seeds = []
    stopping.by_resampling(glmboost.fit(DATA, 2), DATA, 1, seed=7, learner=Listening())
    assert seeds == [(7, 1), (7, 2)]
