import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import AdaBoostClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, TargetEncoder

from refboost import Dataset, InputError, check, trace_of
from tests.profiles import by_profile


@pytest.mark.slow
def test_a_long_run_conforms_and_one_altered_alpha_departs():
    rounds = by_profile(300, 3000)
    features, labels = load_breast_cancer(return_X_y=True)
    model = AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(features, labels)
    trace = trace_of(model, features, labels).to_dict()
    result = check(trace)
    assert (result.verdict, result.rounds_checked, result.vote_scale) == ("conforms", rounds, 1)

    del trace["features"]
    trace["rounds"][rounds - 51]["alpha"] *= 1.001
    result = check(trace)
    assert (result.verdict, result.round, result.quantity) == ("departs", rounds - 50, "alpha")


@pytest.mark.filterwarnings("error::UserWarning", "ignore:divide by zero:RuntimeWarning:sklearn")
@pytest.mark.parametrize(
    "container", [np.asarray, pd.DataFrame, sparse.csr_array, np.ndarray.tolist]
)
def test_weights_rate_and_text_labels_reach_the_trace(container):
    features, labels = load_iris(return_X_y=True)
    features, labels = container(features), np.array(["x", "y", "z"])[labels]
    weights = np.arange(150) % 4
    model = AdaBoostClassifier(n_estimators=10, learning_rate=0.7).fit(features, labels, weights)
    assert check(model, features, labels, weights)
    assert not check(model, features, labels)


def test_a_pipeline_is_checked_on_what_boosting_saw():
    features, labels = load_iris(return_X_y=True)
    model = make_pipeline(StandardScaler(), AdaBoostClassifier(n_estimators=5))
    assert check(model.fit(features, labels), Dataset.from_arrays(features, labels))


def test_a_pipeline_whose_training_rows_are_lost_is_refused_not_accused():
    random = np.random.default_rng(0)
    features, labels = random.integers(0, 9, (200, 2)), random.integers(0, 2, 200)
    model = make_pipeline(TargetEncoder(), AdaBoostClassifier(n_estimators=5))
    with pytest.raises(InputError, match="cannot be recovered"):
        check(model.fit(features, labels), features, labels)

    class Resampler(StandardScaler):
        fit_resample = None

    model = make_pipeline(Resampler(), AdaBoostClassifier(n_estimators=5))
    with pytest.raises(InputError, match="'resampler' resamples"):
        check(model.fit(features, labels), features, labels)


@pytest.mark.parametrize("load", [load_iris, load_breast_cancer])
@pytest.mark.parametrize(
    ("method", "quantity"),
    [("predict_proba", "final_probabilities"), ("decision_function", "final_scores")],
)
def test_swapped_columns_depart(load, method, quantity):
    features, labels = load(return_X_y=True)
    model = AdaBoostClassifier(n_estimators=5).fit(features, labels)
    right = {it: getattr(model, it)(features) for it in ("predict", "predict_proba", method)}
    right[method] = -right[method] if right[method].ndim == 1 else right[method][:, ::-1]
    for name, answer in right.items():
        setattr(model, name, lambda features, answer=answer: answer)
    result = check(model, features, labels)
    assert (result.quantity, result.cause_id) == (quantity, "wrong-final-scores")


def test_the_padding_after_an_early_stop_is_left_out():
    features, labels = [[1], [2], [3]], [0, 0, 1]
    model = AdaBoostClassifier().fit(features, labels)
    assert len(trace_of(model, features, labels).rounds) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1], [2]], [0, 1]), "not a fitted"),
        ((), "needs its training data"),
    ],
)
def test_a_model_that_cannot_be_traced_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        check(AdaBoostClassifier(), *arguments)
