"""Naive Bayes and Fisher's discriminant."""

import pickle
from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

from refboost import Dataset, FisherLearner, InputError, NaiveBayesLearner, m2, mh, samme
from refboost.learners import fisher
from refboost.learners.scoring import RangeScaler, moments
from refboost.values.distribution import FloatDistribution, float_distribution, proportional_to

BAYES, FISHER = NaiveBayesLearner(), FisherLearner()
both = pytest.mark.parametrize("learner", [BAYES, FISHER], ids=["bayes", "fisher"])
RANDOM = np.random.default_rng(0)
Y = np.arange(60) % 3
X = RANDOM.normal(size=(60, 4)) + Y[:, None] * [1, 0, -0.5, 0.2]
W = RANDOM.integers(1, 4, 60)


def learn(learner, table, labels, weights=None, exact=False, **options):
    data = Dataset.from_arrays(table, labels, **options)
    weights = data.weights if weights is None else np.array(weights)
    return learner.prepare(data)(proportional_to(weights, exact=exact), (0, 1))


def test_normals_match_sklearn():
    expected = GaussianNB(var_smoothing=0).fit(X, Y, W).predict_proba(X)
    assert_allclose(learn(BAYES, X, Y, W).probabilities(X), expected)


def test_categories_match_sklearn():
    table = np.indices((3, 4, 5)).reshape(3, -1).T
    labels = X[:, 0] > 1
    expected = CategoricalNB().fit(table, labels, W / W.mean()).predict_proba(table)
    assert_allclose(
        learn(BAYES, table, labels, W, categorical=[0, 1, 2]).probabilities(table), expected
    )


def test_words_match_sklearn():
    texts, labels = ["aa bb aa", "bb cc", "dd", "aa dd dd", ""], [0, 1, 2, 0, 1]
    weights, new = W[:5] / W[:5].mean(), [*texts, "zz aa"]
    words = CountVectorizer(ngram_range=(1, 2)).fit(texts)
    peer = MultinomialNB().fit(words.transform(texts), labels, weights)
    ours = learn(BAYES, {"t": texts}, labels, weights, text=["t"])
    assert_allclose(ours.probabilities({"t": new}), peer.predict_proba(words.transform(new)))


def test_fisher_matches_sklearn_whatever_columns_are_redundant():
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(X.repeat(W, axis=0), Y.repeat(W))
    for table in X, np.c_[X, X[:, 0], np.full(60, 0.1), X[:, 1] - 3 * X[:, 2]]:
        assert_allclose(learn(FISHER, table, Y, W).probabilities(table), peer.predict_proba(X))


@both
@pytest.mark.parametrize("exact", [False, True])
def test_weights_are_repetitions_and_deletions(learner, exact):
    table = np.c_[X, (X[:, 0] > 1).astype(int)].astype(object)
    table[::7, 1] = table[::9, 4] = None
    table[0], weights = [1e300, 0, 0, 0, 7], np.r_[0, W[1:]]
    options = {"categorical": [4]}
    if learner is BAYES:
        table = np.c_[table, ["rare", *(f"w{i % 5} w{i % 3}" for i in range(59))]]
        options["text"] = [5]
    weighted = learn(learner, table, Y, weights * 2.0**-900, exact, **options)
    repeated = learn(learner, table.repeat(weights, axis=0), Y.repeat(weights), **options)
    assert_allclose(weighted.probabilities(table), repeated.probabilities(table), atol=1e-9)
    assert pickle.loads(pickle.dumps(weighted)) == weighted
    assert not weighted.log_priors.flags.writeable


@both
@pytest.mark.parametrize(("scale", "offset"), [(2.0**-1060, 0), (2.0**1015, 0), (1, 2.0**52)])
def test_scale_and_offset_change_nothing(learner, scale, offset):
    table = (X * 64).round()
    moved = table * [scale, 1, scale, 1] + offset
    expected = learn(learner, table, Y).probabilities(table)
    assert_allclose(learn(learner, moved, Y).probabilities(moved), expected, atol=1e-9)


@both
def test_a_column_with_no_spread_within_classes_decides(learner):
    table = np.c_[X, Y == 1]
    hypothesis = learn(learner, table, Y == 1)
    assert (hypothesis.predict(table) == (Y == 1)).all()
    assert hypothesis.predict([[0, 0, 0, 0, 1e308], [0, 0, 0, 0, -1e308]]).tolist() == [True, False]


def test_fisher_finds_a_slanted_perfect_direction_and_takes_wide_tables():
    for table in np.c_[X[:, 1], X[:, 1] + Y / 100], RANDOM.normal(size=(60, 200)):
        assert (learn(FISHER, table, Y).predict(table) == Y).all()


@both
def test_without_evidence_the_priors_decide_and_ties_go_to_the_first(learner):
    table = [[5, None, "a"]] * 4
    assert_allclose(learn(learner, table, [0, 1, 1, 1]).probabilities(table), [[0.25, 0.75]] * 4)
    assert learn(learner, [[5]] * 3, [1, 1, 0], [0.1, 0.2, 0.3]).predict([[5]]).tolist() == [0]
    assert_allclose(learn(learner, X, Y).probabilities([[None] * 4]).sum(), 1)


def test_bayes_leaves_a_missing_value_out():
    holed = np.c_[X[:, :3], np.full(60, np.nan)]
    expected = learn(BAYES, X[:, :3], Y).probabilities(X[:, :3])
    assert_allclose(learn(BAYES, X, Y).probabilities(holed), expected)


@both
def test_classes_with_no_weight_or_next_to_none(learner):
    expected = learn(learner, X[Y > 0], Y[Y > 0]).probabilities(X)
    for log_weight in -np.inf, -5000.0:
        weights = FloatDistribution.from_logs(np.where(Y == 0, log_weight, 0))
        hypothesis = learner.prepare(Dataset.from_arrays(X, Y))(weights, (0, 1))
        assert_allclose(hypothesis.probabilities(X), np.c_[np.zeros(60), expected], atol=1e-12)
    assert (learn(learner, X, Y, Y == 2).predict(X) == 2).all()


@pytest.mark.parametrize("name", ["naive-bayes", "fisher"])
@pytest.mark.parametrize("algorithm", [samme, m2, mh])
def test_boosting_by_name(name, algorithm):
    model = algorithm.fit(Dataset.from_arrays(X, Y), 5, learner=name)
    assert (model.predict(X) == Y).mean() > 0.6


def test_fisher_refuses_text_and_too_many_categories():
    with pytest.raises(InputError, match="column 't' is text"):
        learn(FISHER, {"t": ["a", "b"]}, [0, 1], text=["t"])
    with pytest.raises(InputError, match="9,000 categories"):
        learn(FISHER, {"id": np.arange(9000)}, np.arange(9000) % 2, categorical=["id"])


def test_fisher_gives_the_same_answers_a_few_rows_at_a_time():
    random = np.random.default_rng(0)
    x = np.c_[random.normal(size=(200, 2)), random.integers(6, size=200)]
    x[random.random(x.shape) < 0.1] = np.nan
    data = Dataset.from_arrays(x, random.integers(3, size=200), categorical=[2])

    def probabilities():
        return FisherLearner().prepare(data)(proportional_to(data.weights), (0, 1)).probabilities(x)

    whole = probabilities()
    with patch.object(fisher, "_BLOCK_CELLS", 1):
        assert probabilities() == pytest.approx(whole, abs=1e-12)


def test_fisher_gives_a_missing_or_new_category_the_weighted_mean_of_the_present_ones():
    data = Dataset.from_arrays([["a"], ["b"], ["b"], [None]], [0, 1, 0, 1], [1, 1, 2, 4])
    fisher = FisherLearner().prepare(data)(float_distribution(data.weights), (0, 1))
    assert fisher.centre == pytest.approx([0.25, 0.75])
    table = fisher.design.table(data.schema.encode([["b"], ["z"], [None]]))
    assert np.array_equal(table, [[0, 1], [np.nan] * 2, [np.nan] * 2], equal_nan=True)
    assert repr(fisher) == "Fisher(1 columns, 2 classes)"


def test_moments_leave_missing_entries_out():
    means, variances = moments(np.array([[1.0], [np.nan], [4.0]]), np.array([0.5, 0.25, 0.25]))
    assert (means, variances) == (pytest.approx([2]), pytest.approx([2]))


def test_a_range_is_scaled_from_its_point_that_is_nearest_0():
    features = Dataset.from_arrays([[3, -3, -1], [5, -5, 4]], [0, 1]).features
    scaled = RangeScaler.of(features, np.arange(2)).measure(features)
    assert scaled.tolist() == [[0, 0, -0.25], [1, -1, 1]]


def test_naive_bayes_fills_in_a_variance_that_is_0_or_unknown():
    data = Dataset.from_arrays([[0], [1], [None]], [0, 1, 2])
    normals = NaiveBayesLearner().prepare(data)(float_distribution(data.weights), (0, 1)).factors[0]
    assert normals.variances.ravel() / 0.25 == pytest.approx([1e-9, 1e-9, 1])
