"""Component-wise gradient boosting. tests/peers/test_mboost.py compares it with the real mboost."""

import json

import numpy as np
import pytest
from attrs import evolve
from pytest import approx  # noqa: PT013

import refboost as rb
from refboost import Dataset, InputError, check, gamboost, glmboost, plots, stopping, trace_of
from refboost.sklearn import AdaBoostClassifier, AdaBoostRegressor
from refboost.values.losses import LOSSES
from tests.conformance.planted import ours

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 3)) * [1, 10, 0.1] + 5
Y = np.abs(X[:, 0] - X[:, 1] / 10 + RANDOM.normal(size=30)).round()
DATA, SIGNS = Dataset.from_arrays(X, Y), Dataset.from_arrays(X, np.where(Y > 4, "yes", "no"))
both = pytest.mark.parametrize("algorithm", [glmboost, gamboost], ids=["glmboost", "gamboost"])


def data_for(loss):
    return SIGNS if LOSSES[loss].has_classes else DATA


def textbook(loss, gradient=None, pick=np.argmin, centre=True, offset=None, real=float):
    """A trace of glmboost with no errors, from a program that shares only the loss with ours."""
    data, loss = data_for(loss), LOSSES[loss]
    y = (2.0 * data.class_indices - 1 if loss.has_classes else Y).astype(real)
    columns = np.vstack([np.ones(30), (X - centre * X.mean(axis=0)).T]).astype(real)
    f, rounds = (
        np.full(30, loss.offset(y, np.ones(30) / 30) if offset is None else offset, real),
        [],
    )
    for _ in range(12):
        u = (gradient or loss.negative_gradient)(y, f)
        fits = (columns @ u / (columns**2).sum(axis=1))[:, None] * columns
        rounds.append({"predictions": fits[pick(((u - fits) ** 2).sum(axis=1))], "alpha": 0.1})
        f = f + real(0.1) * rounds[-1]["predictions"]
    fields = {"loss": loss.name, "labels": data.labels, "features": X, "rounds": rounds}
    return {"algorithm": "glmboost", **fields}


@pytest.mark.parametrize("real", [float, np.float32])
@pytest.mark.parametrize("loss", ["gaussian", "binomial", "adaexp", "poisson"])
def test_an_independent_program_conforms(loss, real):
    assert check(textbook(loss, real=real))


@pytest.mark.parametrize(
    ("loss", "fault"),
    [
        ("gaussian", {"gradient": lambda y, f: 2 * (y - f)}),
        ("binomial", {"gradient": lambda y, f: 2 * y / (1 + np.exp(2 * y * f))}),
        ("gaussian", {"pick": lambda squares: squares.argsort()[1]}),
        ("adaexp", {"centre": False}),
        ("poisson", {"offset": 0.0}),
    ],
)
def test_a_planted_fault_departs(loss, fault):
    result = check(textbook(loss, **fault))
    assert (result.verdict, result.round, result.quantity) == ("departs", 1, "predictions")


def test_weak_evidence_is_inconclusive_and_no_accusation():
    assert check(textbook("gaussian") | {"features": None}).verdict == "inconclusive"
    off_the_kink = textbook("laplace", offset=np.median(Y) + 1e-9)
    assert check(off_the_kink).verdict == "inconclusive"
    for loss in LOSSES:
        trace = textbook(loss)
        rounds = [it | {"predictions": it["predictions"].round(3)} for it in trace["rounds"]]
        assert check(trace | {"rounds": rounds}).verdict != "departs"


@both
@pytest.mark.parametrize("loss", LOSSES)
def test_its_own_fits_are_judged_and_conform(algorithm, loss):
    trace = trace_of(algorithm.fit(data_for(loss), 5, loss=loss), data_for(loss))
    result = check(json.loads(json.dumps(trace.to_dict())))
    assert result
    assert "each round's fit" not in result.not_exercised


def test_probe_takes_a_loss_of_two_classes():
    def program(problem):
        return ours(glmboost.ALGORITHM, problem)

    assert rb.probe(program, "glmboost", cases=1, timeout=60, loss="binomial")


def test_the_coefficients_approach_least_squares_and_give_the_scores():
    model, design = glmboost.fit(DATA, 200, learning_rate=1), np.c_[np.ones(30), X]
    coefficients = list(model.coefficients().values())
    assert coefficients == approx(np.linalg.lstsq(design, Y)[0])
    assert design @ coefficients == approx(model.predict(X))


@both
def test_effects_add_up_and_a_missing_or_new_value_is_taken(algorithm):
    table = {"x": [None, *X[1:, 0]], "kind": list("abc" * 10)}
    model = algorithm.fit(Dataset.from_arrays(table, Y + 3 * (np.arange(30) % 3)), 30)
    effects = [model.partial_effect(name, values) for name, values in table.items()]
    assert np.ptp(model.scores(table) - sum(effects)) < 1e-12
    assert effects[0][0] == 0 < effects[1][2]
    assert np.isfinite(model.predict({"x": [1e308], "kind": ["z"]})).all()


def test_a_spline_has_its_degrees_of_freedom_and_goes_on_straight():
    model = gamboost.fit(DATA, 1, learning_rate=1)
    basis = model.rounds[0].hypothesis.basis
    matrix = basis.matrix(DATA.features)
    smoother = matrix @ basis.inverse(matrix.T @ matrix) @ matrix.T
    assert np.trace(2 * smoother - smoother @ smoother) == approx(4)
    assert stopping.degrees_of_freedom(model, DATA)[1] == approx(np.trace(smoother))
    beyond = basis.high + np.array([-1e-6, 0, 5])
    slopes = np.diff(model.partial_effect(basis.column.index, beyond)) / np.diff(beyond)
    assert slopes[0] == approx(slopes[1], rel=1e-4)


def test_stopping_counts_weights_as_repeats_and_is_seeded():
    weighted = Dataset.from_arrays(X, Y, [1, 2, 0] * 10)
    rows = np.repeat(range(30), [1, 2, 0] * 10)
    one, other = (
        stopping.by_aic(gamboost.fit(it, 9), it)
        for it in (weighted, Dataset.from_arrays(X[rows], Y[rows]))
    )
    assert one.values == approx(other.values)
    model = glmboost.fit(DATA, 5)
    assert stopping.by_resampling(model, DATA, 3) == stopping.by_resampling(model, DATA, 3)
    halves = stopping.by_resampling(model, DATA, [[1] * 15 + [0] * 15])
    assert halves.values[0] == approx(np.mean((Y[15:] - Y[:15].mean()) ** 2))


def test_a_loss_of_ones_own_finds_its_offset_and_is_checked():
    mine = rb.Loss("mine", lambda y, f: (y - f) ** 2 / 2, lambda y, f: y - f)
    run = rb.laws.Run.of(glmboost, DATA, 5, loss=mine)
    assert run.model.predict(X) == approx(glmboost.fit(DATA, 5).predict(X))
    assert rb.laws.targets_are_gradients(run).holds
    assert check(run.model, DATA)


def test_another_regressor_is_boosted_but_its_fits_are_not_judged():
    model = glmboost.fit(DATA, 5, learner=rb.RegressionTreeLearner(1))
    assert "each round's fit" in check(model, DATA).not_exercised
    assert (np.diff(model.mean_losses(DATA)) < 0).all()


@both
def test_an_overflow_stops_with_its_reason(algorithm):
    data = Dataset.from_arrays(X, 1e4 * Y)
    model = algorithm.fit(data, loss="poisson")
    assert model.stop.reason == "overflow"
    assert np.isfinite(model.predict(X)).all()


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: glmboost.fit(DATA, loss="huber"), "loss 'huber' is not a Loss"),
        (lambda: glmboost.fit(DATA, loss="binomial"), "takes two classes"),
        (lambda: glmboost.fit(Dataset.from_arrays(X, -Y), loss="poisson"), "is below 0"),
        (lambda: glmboost.fit(Dataset.from_arrays(X, 0 * Y), loss="poisson"), "cannot start"),
        (lambda: gamboost.fit(Dataset.from_arrays({"t": ["a b"]}, [1], text=["t"])), "'t' is text"),
        (lambda: gamboost.fit(DATA, 1).coefficients(), "only a linear model"),
        (lambda: glmboost.fit(DATA, 1).partial_effect("z", [1]), "column 'z'"),
        (lambda: rb.SplineLearner(degrees_of_freedom=2), "degrees_of_freedom"),
        (lambda: stopping.by_aic(glmboost.fit(DATA, 1, loss="laplace"), DATA), "AIC needs"),
        (lambda: stopping.by_resampling(glmboost.fit(DATA, 1), DATA, [[1] * 30]), "no sample"),
    ],
)
def test_slips_are_refused(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()


def test_the_plots_draw_the_models_numbers():
    model = glmboost.fit(DATA, 20)
    for line in (lines := plots.coefficient_path(model).axes[0].lines):
        assert line.get_ydata() == approx(model.coefficient_path()[line.get_gid()])
    for axes in (panels := plots.partial_effects(model, DATA).axes):
        x, y = axes.lines[0].get_data()
        assert y == approx(model.partial_effect(axes.get_xlabel(), x))
    assert len(lines) == len(panels) > 1


def test_the_scikit_learn_estimators_give_the_same_models():
    common = {"algorithm": "gamboost", "learning_rate": 0.1, "n_estimators": 3}
    counts = AdaBoostRegressor(loss="poisson", **common).fit(X, Y)
    assert counts.predict(X) == approx(gamboost.fit(DATA, 3, loss="poisson").predict(X))
    signs = AdaBoostClassifier(settings={"loss": "binomial"}, **common).fit(X, SIGNS.labels)
    assert signs.predict_proba(X) == approx(
        gamboost.fit(SIGNS, 3, loss="binomial").probabilities(X)
    )


def test_each_round_takes_the_spline_that_leaves_the_least_squares():
    model, scores = gamboost.fit(DATA, 30, learning_rate=0.5), Y.mean()
    bases = {each.hypothesis.basis for each in model.rounds}
    assert len(bases) == 3
    for each in model.rounds:
        left = {}
        for basis in bases:
            matrix = basis.matrix(DATA.features)
            fit = matrix @ basis.inverse(matrix.T @ matrix / 30) @ matrix.T @ (Y - scores) / 30
            left[basis] = ((Y - scores - fit) ** 2).sum()
        assert each.hypothesis.basis == min(left, key=left.get)
        scores = scores + 0.5 * each.hypothesis.outputs(DATA.features)


def test_a_class_that_the_model_never_saw_has_no_loss():
    model = glmboost.fit(SIGNS, 1, loss="binomial")
    with pytest.raises(InputError, match=r"labels, row 1 .* not one of the model's classes"):
        model.mean_losses(Dataset.from_arrays(X[:2], ["yes", "maybe"]))


def test_resampling_refits_with_the_learner_and_keeps_the_last_loss_of_a_short_run():
    data, counts = Dataset.from_arrays([[0], [0], [1], [1], [1]], [0, 0, 4, 4, 7]), [1, 1, 1, 1, 0]
    stump = rb.RegressionTreeLearner(1)
    model = glmboost.fit(DATA, 3, learner=stump)
    halves = [[1] * 15 + [0] * 15]
    refitted = glmboost.fit(Dataset.from_arrays(X[:15], Y[:15]), 3, learner=stump)
    assert stopping.by_resampling(model, DATA, halves, learner=stump).values == approx(
        refitted.mean_losses(Dataset.from_arrays(X[15:], Y[15:]))
    )
    model = glmboost.fit(data, 3, learning_rate=0.5, learner=stump)
    exact = evolve(model, settings=evolve(model.settings, learning_rate=1))
    assert stopping.by_resampling(exact, data, [counts], learner=stump).values == approx(
        [25, 9, 9, 9]
    )


def test_a_sample_that_overflows_has_no_later_loss():
    data = Dataset.from_arrays([[0], [1], [2], [3]], [1, 1, 1e5, 2], [1, 1, 1e-6, 1])
    model = glmboost.fit(data, 2, loss="poisson")
    values = stopping.by_resampling(model, data, [[1, 0, 1e6, 1]]).values
    assert np.isfinite(values).tolist() == [True, False, False]


def test_a_bootstrap_sample_draws_only_rows_that_have_weight():
    padded = Dataset.from_arrays([*X, X[0]], [*Y, Y[0]], [1] * 30 + [0])
    one, other = (stopping.by_resampling(glmboost.fit(it, 2), it, 2) for it in (DATA, padded))
    assert one.values == approx(other.values)
