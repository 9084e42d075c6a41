import pickle
from itertools import islice

import numpy as np
import pytest
from attrs import evolve
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from refboost import Dataset, InputError, mixture
from refboost.combining.linear import LEAST_VARIANCE, Softmax

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 2))
Y = abs(X[:, 0]) + RANDOM.normal(size=40) / 4
WEIGHTS = RANDOM.integers(0, 4, size=40)
either_kind = pytest.mark.parametrize("numeric", [False, True])


def labels(numeric):
    return Y if numeric else np.digitize(Y, [0.4, 1])


def fitted(data, numeric, experts=2, **options):
    return mixture.fit(data, experts, 8, numeric=numeric, **{"attempts": 1, **options})


def outputs(model, table=X):
    return getattr(model, "probabilities", model.predict)(table)


def test_one_expert_is_least_squares():
    data = Dataset.from_arrays(X, Y, WEIGHTS)
    model = fitted(data, True, experts=1)
    table, roots = np.c_[np.ones(40), X], np.sqrt(WEIGHTS)
    line = table @ np.linalg.lstsq(table * roots[:, None], Y * roots)[0]
    variance = np.average((Y - line) ** 2, weights=WEIGHTS)
    assert model.predict(X) == pytest.approx(line)
    assert model.error(data) == pytest.approx(variance)
    densities = norm.logpdf(Y, line, variance**0.5)
    assert model.log_likelihood(data) == pytest.approx(np.average(densities, weights=WEIGHTS))


def test_one_expert_is_logistic_regression():
    model = fitted(Dataset.from_arrays(X, labels(False), WEIGHTS), False, experts=1)
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(X, labels(False), WEIGHTS)
    assert model.probabilities(X) == pytest.approx(peer.predict_proba(X), abs=1e-5)
    assert model.predict(X).tolist() == peer.predict(X).tolist()


def test_a_softmax_step_is_ten_bounded_newton_steps():
    score = 0.0  # Half the log-odds, with an intercept alone.
    for _ in range(10):
        score += 2 * (0.99 - 1 / (1 + np.exp(-2 * score)))
    model = Softmax(np.zeros((1, 2))).improved(np.ones((2, 1)), np.eye(2), np.array([0.99, 0.01]))
    assert model.coefficients[0] == pytest.approx([score, -score])


@either_kind
def test_the_model_is_the_gated_sum_of_its_experts(numeric):
    data = Dataset.from_arrays(X, labels(numeric))
    model = fitted(data, numeric)
    gate, parts = model.gate_shares(X), [model.expert(k) for k in range(2)]
    assert gate.sum(axis=1) == pytest.approx(1)
    assert pytest.approx(sum(gate[:, k] * outputs(parts[k]).T for k in (0, 1))) == outputs(model).T
    row = Dataset.from_arrays(X[:1], labels(numeric)[:1])
    likelihood = gate[0] @ np.exp([part.log_likelihood(row) for part in parts])
    assert model.log_likelihood(row) == pytest.approx(np.log(likelihood))
    assert pickle.loads(pickle.dumps(model)) == model


@either_kind
def test_weights_delete_and_repeat_rows_in_any_order(numeric):
    y, rows = labels(numeric), np.repeat(np.arange(40), WEIGHTS)[::-1]
    weighted = Dataset.from_arrays([*X, [1e300, 0]], [*y, 10**9], [*WEIGHTS * 1e300, 0])
    repeated = Dataset.from_arrays(X[rows], y[rows])
    assert outputs(fitted(weighted, numeric)) == pytest.approx(outputs(fitted(repeated, numeric)))


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_units_change_nothing(unit):
    model = fitted(Dataset.from_arrays((X + 100) * unit, (Y + 100) * unit), True)
    plain = fitted(Dataset.from_arrays(X, Y), True)
    assert model.predict((X + 100) * unit) / unit == pytest.approx(plain.predict(X) + 100)


@either_kind
def test_singular_tables_and_missing_values(numeric):
    table = [[x, 2 * x, 5, None, kind] for x, kind in [(1, "p"), (2, None), (3, "q")]]
    for y in [0, 1, 0], [0, 0, 0]:
        data = Dataset.from_arrays(table, y)
        model = mixture.fit(data, 5, 20, numeric=numeric, attempts=1)
        assert model.error(data) < 1e-3
        assert np.isfinite(outputs(model, [[None, 1e308, 0, 1, "new"]])).all()
    assert not numeric or {each.variance for each in model.experts} == {LEAST_VARIANCE}


def test_a_missing_value_takes_the_mean():
    model = fitted(Dataset.from_arrays(X, Y), True)
    assert model.predict([[None, 1]]) == pytest.approx(model.predict([[X[:, 0].mean(), 1]]))


@either_kind
def test_an_abandoned_expert_does_no_harm(numeric):
    data = Dataset.from_arrays(X, labels(numeric))
    state = mixture.start(data, 2, numeric)
    gate = Softmax(np.array([[0, -1e6], [0, 0], [0, 0]]))
    model = mixture.step(evolve(state, model=evolve(state.model, gate=gate))).model
    alone = mixture.fit(data, 1, 1, numeric=numeric)
    assert outputs(model) == pytest.approx(outputs(alone))
    assert outputs(model.expert(1)) == pytest.approx(outputs(alone))


def test_fit_takes_the_likeliest_seeded_run():
    data = Dataset.from_arrays(X, Y)
    runs = [mixture.run(data, numeric=True, seed=0, attempt=each) for each in range(4)]
    ends = [list(islice(run, 9))[-1] for run in runs]
    best = max(ends, key=lambda model: model.log_likelihood(data))
    assert fitted(data, True, attempts=4) == best != ends[0]
    assert fitted(data, True, seed=1) != ends[0]


def test_a_tie_goes_to_the_first_class_and_an_unknown_one_is_impossible():
    data = Dataset.from_arrays([[0], [0]], ["b", "a"])
    model = fitted(data, False)
    assert (model.predict([[0]]).tolist(), model.error(data)) == (["a"], 0.5)
    assert model.log_likelihood(Dataset.from_arrays([[0], [0]], ["a", "z"])) == -np.inf


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (X, {}, "Dataset"),
        (Dataset.from_arrays(X, Y), {}, "not classes"),
        (Dataset.from_arrays([[1]], ["a"]), {"numeric": True}, "not a number"),
        (Dataset.from_arrays([["a b"]], [1], text=[0]), {}, "column 0 .* is text"),
        (Dataset.from_arrays([[f"id{i}"] for i in range(2049)], [1] * 2049), {}, "2,048"),
        *(
            (Dataset.from_arrays([[1]], [1]), {name: value}, name)
            for name, value in [
                ("experts", 0),
                ("experts", 1001),
                ("rounds", -1),
                ("attempts", 0),
                ("seed", -1),
            ]
        ),
    ],
)
def test_misuse_is_refused(data, options, message):
    with pytest.raises(InputError, match=message):
        mixture.fit(data, **options)


def test_a_lead_of_rounding_alone_is_a_tie():
    model = fitted(Dataset.from_arrays([[0], [0]], ["a", "b"], [1, 1 + 1e-11]), False, experts=1)
    assert model.predict([[0]]).tolist() == ["a"]


def test_a_line_is_followed_for_a_billion_deviations():
    model = fitted(Dataset.from_arrays([[-1], [1], [0]], [-1, 1, 0], [1, 1, 6]), True, experts=1)
    assert model.predict([[1e8], [1e300]]) == pytest.approx([1e8, 0.5e9])


def test_a_long_fit_makes_every_round_that_it_is_asked_for():
    data = Dataset.from_arrays(X, Y)
    shorter, longer = (mixture.fit(data, 3, it, numeric=True, attempts=1) for it in (130, 140))
    assert outputs(shorter).tolist() != outputs(longer).tolist()
