"""Lines, splines and the losses that they are fitted to, against their definitions."""

import math

import numpy as np
import pytest
from attrs import evolve
from scipy.interpolate import BSpline

from refboost import Dataset, InputError, Loss, SplineLearner, gamboost, glmboost
from refboost.data.features import Column
from refboost.learners.trees.regression import RegressionTreeLearner
from refboost.models.components import Component, Line, Spline
from refboost.values.losses import LOSSES

approx = pytest.approx
TABLE = {"same": [1] * 6, "x": [0, 1, 2, 3, 4, 6], "kind": list("aabbcc")}


def bases(table, **options):
    data = Dataset.from_arrays(table, range(6))
    return [str(each) for each in SplineLearner(**options).prepare(data).bases]


def test_a_spline_needs_more_values_than_degrees_of_freedom_and_contains_the_constant():
    assert bases({"x": TABLE["x"]}) == ["a spline in x"]
    assert bases({"x": TABLE["x"]}, degrees_of_freedom=6) == ["(intercept)", "x"]
    assert bases(TABLE) == ["(intercept)", "kind=a", "kind=b", "kind=c", "a spline in x"]
    (spline,) = SplineLearner().prepare(Dataset.from_arrays({"x": TABLE["x"]}, range(6))).bases
    assert (spline.low, spline.high) == (0, 6)


def test_a_spline_is_cubic_on_even_knots_and_goes_on_along_its_tangents():
    spline, coefficients = Spline(Column(0), 2.0, 8.0, 2, 3.0), np.array([1.0, 4, 2, 8, 5, 9])
    curve = BSpline(np.arange(-4, 15, 2), coefficients, 3)
    assert spline.at(np.array([2, 3.3, 8]), coefficients) == approx(curve([2, 3.3, 8]))
    assert spline.at(np.array([1, 11, math.nan]), coefficients) == approx(
        [curve(2) - curve(2, nu=1), curve(8) + 3 * curve(8, nu=1), 0]
    )


def test_a_splines_penalty_spares_straight_lines_but_not_parabolas():
    x = np.linspace(0, 1, 12)
    for labels, is_exact in (x, True), (x**2, False):
        model = gamboost.fit(Dataset.from_arrays(x[:, None], labels), 1, learning_rate=1)
        assert np.allclose(model.predict(x[:, None]), labels) == is_exact


def test_a_category_has_a_term_of_its_own():
    model = glmboost.fit(Dataset.from_arrays(TABLE, [0, 0, 3, 3, 0, 0]), 1, learning_rate=1)
    zeros = dict.fromkeys(["(intercept)", "same", "x", "kind=a", "kind=c"], 0)
    assert model.coefficients() == approx(zeros | {"kind=b": 3})
    assert model.partial_effect("kind", ["a", "b"]) == approx([-1, 2])
    assert model.partial_effect("x", [1, 2]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("labels", "offset", "words"),
    [([1, 3], 2, "2 * x - 1"), ([3, 1], 2, "-2 * x + 1"), ([3, 3], 0, "always 3")],
)
def test_a_component_reads_as_its_formula(labels, offset, words):
    model = glmboost.fit(Dataset.from_arrays({"x": [0, 1]}, labels), 1, offset=offset)
    assert repr(model.rounds[0].hypothesis) == words


@pytest.mark.parametrize(
    ("name", "y", "value", "gradient"),
    [
        ("gaussian", 3, 6.25, 2.5),
        ("laplace", 3, 2.5, 1),
        ("binomial", -1, math.log(1 + math.e), -2 / (1 + 1 / math.e) / math.log(2)),
        ("adaexp", -1, math.exp(0.5), -math.exp(0.5)),
        ("poisson", 3, math.exp(0.5) - 1.5 + math.log(6), 3 - math.exp(0.5)),
    ],
)
def test_each_loss_at_a_score_of_a_half(name, y, value, gradient):
    loss, at = LOSSES[name], (np.array([y]), np.array([0.5]))
    assert [*loss.value(*at), *loss.negative_gradient(*at)] == approx([value, gradient])


def test_offsets_have_all_their_digits():
    y, weights = np.array([1.0, 2.0, 6.0, 9.0]), np.full(4, 0.25)
    assert LOSSES["laplace"].best_constant(y, weights) == 4
    mine = Loss("mine", None, lambda y, f: y - np.exp(f))
    assert mine.best_constant(y, weights) == approx(math.log(4.5), rel=1e-14)


def fitted(table=TABLE, algorithm=glmboost, **settings):
    return algorithm.fit(Dataset.from_arrays(table, [0, 1, 2, 3, 4, 9]), 1, **settings)


REFUSED = {
    "a negative count": lambda: glmboost.fit(Dataset.from_arrays([[0]], [-1]), loss="poisson"),
    "an unknown loss": lambda: fitted(loss="huber"),
    "an offset as text": lambda: fitted(offset="low"),
    "a huge offset": lambda: fitted(offset=2e100),
    "the effect of trees": lambda: fitted(learner=RegressionTreeLearner()).partial_effect(0, [1]),
    "the slopes of trees": lambda: fitted(learner=RegressionTreeLearner()).coefficients(),
    "two terms of one name": lambda: fitted(TABLE | {"kind=a": [0] * 6}).coefficients(),
    "an unknown column": lambda: fitted().partial_effect("z", [1]),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name, refuses_as_recorded):
    refuses_as_recorded(REFUSED[name])


def test_a_component_with_a_small_intercept_or_a_spline_reads_as_such():
    line = Line(Column(0, "x"), 0.0, 1.0)
    component = Component(fitted().schema, line, np.array([2.0]))
    assert repr(component) == "2 * x + 0"
    assert repr(evolve(component, basis=evolve(line, centre=-0.25))) == "2 * x + 0.5"
    assert repr(fitted({"x": TABLE["x"]}, gamboost).rounds[0].hypothesis) == "a spline in x"


def test_a_spline_has_the_freedom_asked_for_even_if_the_rows_barely_afford_it():
    data = Dataset.from_arrays({"x": [0, 1, 2, 3, 4]}, range(5))
    (spline,) = SplineLearner(6, 4.5).prepare(data).bases
    matrix = spline.matrix(data.features)
    smoother = matrix @ spline.inverse(matrix.T @ matrix) @ matrix.T
    assert matrix.shape == (5, 10)
    assert 2 * smoother.trace() - (smoother @ smoother).trace() == approx(4.5)


def test_a_line_stays_finite_however_far_it_is_followed():
    model = glmboost.fit(Dataset.from_arrays([[0], [1e-300]], [0, 1]), 1)
    low, high = model.predict([[-1e300], [1e300]])
    assert -math.inf < low < -1e90
    assert 1e90 < high < math.inf


def test_a_row_with_no_weight_may_have_any_label_and_any_loss():
    rows = [[0], [1], [2]]
    counts = Dataset.from_arrays(rows, [1, 3, -1], [1, 1, 0])
    assert glmboost.fit(counts, 0, loss="poisson").predict([[0]]) == approx([2])
    model = glmboost.fit(Dataset.from_arrays(rows, list("abb")), 1, loss="adaexp")
    far = [[0], [1], [-1e9]]
    due = model.mean_losses(Dataset.from_arrays(far[:2], list("ab")))
    for labels in "abb", "abc":
        assert model.mean_losses(Dataset.from_arrays(far, list(labels), [1, 1, 0])) == approx(due)
    assert model.mean_losses(Dataset.from_arrays(far, list("abb")))[1] == math.inf
    with pytest.raises(InputError, match=r" is not one of the model's classes$"):
        model.mean_losses(Dataset.from_arrays(far, list("abc")))


def test_the_effect_of_a_category_does_not_depend_on_those_asked_beside_it():
    data = Dataset.from_arrays({"kind": [1, 1, "a", "a"]}, [0, 0, 2, 2], categorical=["kind"])
    model = glmboost.fit(data, 1, offset=1, learning_rate=1)
    assert model.partial_effect("kind", [1, "a"]) == approx([-1, 1])


def test_tiny_offsets_and_huge_scores_stay_right():
    mine = Loss("mine", None, lambda y, f: y - f - f**3 * 1e40)
    assert mine.best_constant(np.array([2e-20]), np.ones(1)) * 1e20 == approx(1, rel=1e-12)
    model = glmboost.fit(Dataset.from_arrays([[0], [1]], [1, 9]), 1, loss="poisson")
    assert np.isfinite(model.predict([[1e9]])).all()
    assert fitted(offset=1e100).intercept == 1e100
