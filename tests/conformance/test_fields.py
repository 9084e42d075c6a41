"""Reading a trace's fields, and writing a model's."""

import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from refboost import Dataset, InputError, Trace, adaboost, check, r2, samme, samme_r, trace_of
from refboost.conformance import fields, recording
from refboost.conformance.sklearn_traces import _are_equal
from tests.conformance.specimens import ours

ROUND = {"predictions": [1, 1, 1], "alpha": math.log(2) / 2}
MINIMAL = {"algorithm": "adaboost", "labels": [1, -1, 1], "rounds": [ROUND]}
REAL = MINIMAL | {"algorithm": "adaboost.real"}
DATA = Dataset.from_arrays([[1], [2], [3], [4], [5]], [0, 1, 0, 0, 1])
Y = DATA.labels


def with_round(trace=MINIMAL, **given):
    return trace | {"rounds": [ROUND, ROUND | given]}


REFUSED = {
    "no object": [1],
    "no labels": {"algorithm": "adaboost", "rounds": []},
    "a path": "run.json",
    "format": MINIMAL | {"format": 2},
    "algorithm": MINIMAL | {"algorithm": "gbm"},
    "misspelt": {"Algorithms": "adaboost", "labels": [1], "rounds": []},
    "misspelt option": MINIMAL | {"Decimal": 3},
    "labels as text": MINIMAL | {"labels": "abc"},
    "no label": MINIMAL | {"labels": []},
    "sets of sets": MINIMAL | {"labels": [[1], [[1]], 1]},
    "no round": MINIMAL | {"rounds": []},
    "rounds as text": MINIMAL | {"rounds": "abc"},
    "classes as text": MINIMAL | {"classes": "abc"},
    "a missing class": MINIMAL | {"classes": [-1, 1, None]},
    "an undeclared class": MINIMAL | {"classes": [0, 1]},
    "an undeclared sign": REAL | {"classes": [0, 1]},
    "one sign": REAL | {"labels": [1, 1, 1]},
    "a rate as text": MINIMAL | {"learning_rate": "low"},
    "a count as text": MINIMAL | {"requested_rounds": "ten"},
    "half a column": MINIMAL | {"categorical": [0.5]},
    "columns as text": MINIMAL | {"categorical": "x"},
    "features as text": MINIMAL | {"features": "abc"},
    "a row as text": MINIMAL | {"features": [[1], "abc", [2]]},
    "ragged features": MINIMAL | {"features": [[1], [2], [3, 4]]},
    "source": MINIMAL | {"source": 3},
    "a weight as text": MINIMAL | {"initial_weights": [1, "x", 1]},
    "answers as text": MINIMAL | {"final_predictions": ["a", 1, 1]},
    "scores of numbers": ours("adaboost.r2") | {"final_scores": [1] * 30},
    "answers that are no numbers": ours("adaboost.r2") | {"final_predictions": ["a"] * 30},
    "no alpha": with_round(alpha=None),
    "two alphas": with_round(alpha=np.ones(2)),
    "a foreign label": with_round(predictions=[1, 7, 1]),
    "a confidence as text": with_round(REAL, predictions=[1, "x", 1]),
    "an infinite confidence": with_round(REAL, predictions=[1, "Inf", 1]),
    "a short array": with_round(weights=np.ones(2)),
    "a short matrix": with_round(predictions=np.ones((2, 2), int)),
    "ragged lists": with_round(predictions=[[1, 1], [1, 1], 1]),
    "text in a list": with_round(weights=[[1, 1], [1, "x"], [1, 1]]),
    "a sample as text": with_round(sample="abc"),
    "a foreign row": with_round(sample=[0, -1]),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_field_and_what_is_wrong_with_it(name, refuses_as_recorded):
    refuses_as_recorded(check, REFUSED[name])


def pipeline(*steps):
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.pipeline import make_pipeline

    return make_pipeline(*steps, AdaBoostClassifier(n_estimators=2)).fit(DATA.features.values, Y)


@pytest.mark.parametrize(
    "arguments",
    [
        lambda: (MINIMAL, None, None, [1]),
        lambda: (adaboost.fit(DATA, 1), [[1]]),
        lambda: (adaboost.fit(DATA, 1), None, Y),
        lambda: (3, [[1]], [1]),
    ],
    ids=["a trace with data", "no labels", "no features", "no model"],
)
def test_a_model_comes_with_its_data_and_a_trace_without(arguments, refuses_as_recorded):
    refuses_as_recorded(check, *arguments())


def test_a_trace_is_held_to_the_algorithm_that_is_named():
    assert check(MINIMAL | {"algorithm": "mine"}, algorithm="samme").algorithm == "samme"


def test_values_are_written_as_strict_json():
    given = {
        "floats": np.array([np.nan, np.inf, -np.inf, 0.5]),
        "others": [np.int8(1), {"b", "a"}, Fraction(1, 2), None, np.array(["a"]), np.True_],
    }
    assert fields.as_json(given) == {
        "floats": ["NaN", "Infinity", "-Infinity", 0.5],
        "others": [1, ["a", "b"], "1/2", None, ["a"], True],
    }
    kept = fields.as_json({"list": [given["floats"]]}, keeps_arrays=True)
    assert kept["list"][0] is given["floats"]


def test_numbers_are_read_as_exporters_write_them():
    assert [fields.number(it, "x") for it in (np.array([[2]]), ["-Inf"])] == [2, -math.inf]
    read = fields.numbers([1, None, "NA", "inf", Fraction(1, 2)], "x", 5)
    assert np.array_equal(read, [1, np.nan, np.nan, np.inf, 0.5], equal_nan=True)
    assert fields.column(3, "x").tolist() == fields.column(3, "x", 1).tolist() == [3]
    assert fields.outputs(np.arange(6).reshape(3, 2), "x", 3).tolist() == [[0, 1], [2, 3], [4, 5]]
    assert fields.number_rows(np.arange(2), "x", 2).dtype == float


def test_a_trace_keeps_what_it_was_given():
    given = {"format": "refboost-trace/1", **with_round(sample=[2.0, 2.0], error=0.5)}
    given |= {"features": [[1, "a"], [None, "b"], [3, None]], "categorical": [1], "nu": [0.5]}
    trace = Trace.from_dict(given | {"source": None, "decimals": 10**6})
    assert trace.to_dict() == given | {"decimals": 400}
    assert (trace.rounds[1].sample.dtype, trace.options) == (np.intp, (("nu", [0.5]),))
    assert repr((trace, trace.rounds[1])) == (
        f"(Trace(adaboost, rows=3, rounds=2), TraceRound(alpha={ROUND['alpha']}, error=0.5))"
    )
    assert trace != Trace.from_dict(MINIMAL) != MINIMAL
    mixed = Trace.from_dict(MINIMAL | {"features": [[1], ["a"], [2]]})
    assert mixed.features.tolist() == [[1], ["a"], [2]]


def test_our_trace_holds_every_round_and_the_first_weights(monkeypatch):
    model = samme.fit(DATA, 5, learning_rate=0.5)
    for most, count in (19, 3), (1, 2):
        monkeypatch.setattr(recording, "MOST_WEIGHTS_RECORDED", most)
        trace = trace_of(model, DATA)
        assert sum(each.weights is not None for each in trace.rounds) == count
    assert [(it.error, it.alpha) for it in trace.rounds] == [
        (it.error, it.alpha) for it in model.rounds
    ]
    assert (trace.source, trace.learning_rate, trace.fitted_by) == (
        "refboost",
        0.5,
        samme.ALGORITHM,
    )
    assert trace.final_predictions.tolist() == model.predict(DATA.features).tolist()
    assert (trace.classes.tolist(), trace.categorical) == ([0, 1], None)
    assert trace_of(r2.fit(DATA, 1), DATA).classes is None


def test_a_trace_of_arrays_is_that_of_their_dataset():
    given = [[1, "a"], [2, "b"], [3, "a"], [4, "b"]], [0, 1, 1, 2], [1, 2, 3, 0]
    data = Dataset.from_arrays(*given, classes=[0, 1, 5])
    trace = trace_of(SimpleNamespace(best_estimator_=(model := samme.fit(data, 2))), *given)
    assert trace == trace_of(model, data)
    assert (trace.features.tolist(), trace.categorical) == (given[0], (1,))


@pytest.mark.parametrize(("rows", "has_features"), [(10_000, True), (10_001, False)])
def test_a_vast_sparse_table_stays_out_of_a_trace(rows, has_features):
    data = Dataset.from_arrays(sparse.eye(rows, 1000, format="csc"), np.arange(rows) % 2)
    assert (trace_of(samme.fit(data, 0), data).features is not None) == has_features


def test_an_old_scikit_learn_samme_r_is_read_by_its_probabilities():
    model = samme_r.fit(DATA, 2, learning_rate=0.5)
    members = [
        SimpleNamespace(predict_proba=each.hypothesis.predict, tree_=None, class_weight=None)
        for each in model.rounds
    ]
    old = SimpleNamespace(
        algorithm="SAMME.R",
        estimators_=members,
        estimator_weights_=[1.0, 1.0, 0.0],
        estimator_errors_=[*(each.error for each in model.rounds), 1.0],
        classes_=model.classes,
        learning_rate=0.5,
        n_estimators=3,
        predict=model.predict,
    )
    trace = trace_of(old, DATA)
    assert (trace.algorithm, trace.own_confidences, trace.requested_rounds) == ("samme.r", False, 3)
    assert (trace.source, trace.features.shape) == ("scikit-learn SimpleNamespace", (5, 1))
    assert [(it.alpha, it.error) for it in trace.rounds] == [(0.5, it.error) for it in model.rounds]
    assert check(trace)
    members[0].class_weight = "balanced"
    assert trace_of(old, DATA).own_confidences


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_pipelines_rows_may_differ_by_rounding_alone(form):
    def are_equal(*other):
        return _are_equal(form([[1e3, 0]]), form([other]))

    assert [are_equal(1e3, it) for it in (0, 9e-10, 2e-9)] == [True, True, False]
    assert not are_equal(1e3, 0, 0)
    assert not are_equal(1e3 + 2e-6, 0)


def test_a_pipelines_missing_values_are_equal():
    for row in np.array([1, np.nan]), np.array(["a", np.nan], object):
        assert _are_equal(row, row.copy())
        assert not _are_equal(row, row[::-1])


def test_a_pipeline_whose_rows_cannot_be_recovered_says_why(says_as_recorded):
    from sklearn.preprocessing import FunctionTransformer

    noisy = FunctionTransformer(lambda x: x + np.random.default_rng().random(x.shape))
    resampling = FunctionTransformer()
    resampling.fit_resample = None
    refusals = []
    for step in noisy, resampling:
        with pytest.raises(InputError, match="cannot be recovered") as caught:
            check(pipeline(step), DATA)
        refusals.append(caught.value)
    assert check(pipeline(), DATA)
    says_as_recorded(*refusals)
