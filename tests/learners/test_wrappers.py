"""Resampling, and scikit-learn's estimators as learners."""

import pickle
from datetime import date

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import refboost as rb
from refboost.learners.sampling import draw
from refboost.values.distribution import proportional_to

RANDOM = np.random.default_rng(0)
Y = np.arange(60) % 3
X = RANDOM.normal(size=(60, 3)) + Y[:, None]
W = RANDOM.integers(1, 5, 60)
DATA, TARGETS = rb.Dataset.from_arrays(X, Y), rb.Dataset.from_arrays(X, X.sum(axis=1))


def once(learner, weights=W, data=DATA, seed=(0, 1)):
    return learner.prepare(data)(proportional_to(np.array(weights)), seed)


def test_the_draw_follows_the_weights_and_the_seed():
    weights = proportional_to(np.array([1, 0, 3]), exact=True)
    assert_allclose(np.bincount(draw(weights, (0, 1), 10**4)), [2500, 0, 7500], rtol=0.05)
    assert len(draw(weights, (0, 1))) == 2
    first, again, second = (draw(weights, (0, t), 50).tolist() for t in (1, 1, 2))
    assert first == again != second


def test_a_function_gets_repeated_rows_and_no_weights():
    def learn(features, labels):
        rows = draw(proportional_to(W), (0, 1))
        assert (features == X[rows]).all()
        assert (labels == Y[rows]).all()
        return lambda table: [2] * len(table)

    assert (once(rb.Resampled(learn)).predict(X) == 2).all()


def test_resampling_a_weighted_learner_equals_counts_as_weights():
    data = rb.Dataset.from_arrays({"x": X[:, 1], "t": [f"w{y % 2}" for y in Y]}, Y, text=["t"])
    counts = np.bincount(draw(proportional_to(W), (0, 1)), minlength=60)
    for learner in rb.StumpLearner(), rb.NaiveBayesLearner():
        drawn, counted = once(rb.Resampled(learner), W, data), once(learner, counts, data)
        assert (drawn.outputs(data.features) == counted.outputs(data.features)).all()


def test_a_resampled_estimator_is_drawn_for_once():
    hypothesis = once(rb.Resampled(KNeighborsClassifier(1)))
    rows = draw(proportional_to(W), (0, 1))
    assert (hypothesis.predict(X) == KNeighborsClassifier(1).fit(X[rows], Y[rows]).predict(X)).all()


@pytest.mark.parametrize("algorithm", [rb.samme, rb.m2, rb.mh, rb.real])
@pytest.mark.parametrize("learner", [rb.Resampled(rb.StumpLearner()), KNeighborsClassifier(9)])
def test_every_kind_of_classifier_can_resample(algorithm, learner):
    model = algorithm.fit(rb.Dataset.from_arrays(X, Y > 0), 5, learner=learner)
    assert (model.predict(X) == (Y > 0)).mean() > 0.75


def line(features, labels):
    slopes = np.linalg.lstsq(features, labels)[0]
    return lambda table: table @ slopes


def test_regression_by_resampling():
    assert_allclose(rb.r2.fit(TARGETS, 3, learner=rb.Resampled(line)).predict(X), X.sum(axis=1))


def test_traces_of_sklearn_trees_pass_the_check():
    for algorithm, data, tree in (
        (rb.samme, DATA, DecisionTreeClassifier(max_depth=2)),
        (rb.r2, TARGETS, DecisionTreeRegressor(max_depth=3)),
    ):
        model = pickle.loads(pickle.dumps(algorithm.fit(data, 8, learner=tree)))
        assert len(model.rounds) == 8
        assert rb.check(model, data).verdict == "conforms"


def test_a_pipeline_gets_weights_of_mean_one():
    hypothesis = once(rb.EstimatorLearner(make_pipeline(StandardScaler(), LogisticRegression())))
    scaled = StandardScaler().fit_transform(X)
    expected = LogisticRegression().fit(scaled, Y, W / W.mean()).predict_proba(scaled)
    assert_allclose(hypothesis.probabilities(X), expected, atol=1e-8)


def test_nested_seeds_are_set_on_a_copy():
    pipeline = make_pipeline(StandardScaler(), ExtraTreeClassifier(max_depth=2))
    before = pickle.dumps(pipeline)
    learner = rb.EstimatorLearner(pipeline)
    first, again, second = (once(learner, seed=(0, t)).probabilities(X).tolist() for t in (1, 1, 2))
    assert first == again != second
    assert pickle.dumps(pipeline) == before


@pytest.mark.parametrize(
    "names", [["b", "a", "c"], [0.5, 1.5, 2], [1, "a", date(2020, 1, 1)], [2**70, 2**70 + 1, -1]]
)
def test_any_labels(names):
    labels = [names[y] for y in Y]
    model = rb.samme.fit(rb.Dataset.from_arrays(X, labels), learner=DecisionTreeClassifier())
    assert model.predict(X).tolist() == labels


def test_class_weight_keeps_its_meaning():
    tree = DecisionTreeClassifier(min_samples_split=99, class_weight={1: 1, 2: 9, 3: 1})
    data = rb.Dataset.from_arrays(X, Y + 1)
    assert (once(rb.EstimatorLearner(tree), data=data).predict(X) == 2).all()


def test_classes_that_a_round_lacks():
    learner = rb.EstimatorLearner(LogisticRegression())
    assert once(learner, Y == 1).probabilities(X[:1]).tolist() == [[0, 1, 0]]
    assert once(learner, Y > 0).probabilities(X).any(axis=0).tolist() == [False, True, True]


@pytest.mark.parametrize(("encoder", "text"), [(CountVectorizer(), [0]), (OneHotEncoder(), [])])
def test_pipelines_read_text_and_categories(encoder, text):
    table, labels = [["aa"], ["bb"], [None], ["aa"]], [0, 1, 1, 0]
    data = rb.Dataset.from_arrays(table, labels, text=text)
    model = rb.adaboost.fit(data, learner=make_pipeline(encoder, DecisionTreeClassifier()))
    assert model.predict(table).tolist() == labels
    with pytest.raises(rb.InputError, match="encode it in a pipeline"):
        rb.adaboost.fit(data, learner=DecisionTreeClassifier())


def test_the_wrong_kind_of_estimator_is_refused():
    with pytest.raises(rb.InputError, match="needs a regressor"):
        rb.r2.fit(DATA, learner=DecisionTreeClassifier())
