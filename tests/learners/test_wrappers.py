"""Resampling, and scikit-learn's estimators as learners."""

import pickle
from datetime import date

import numpy as np
import pytest
from attrs import evolve
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import refboost as rb
from refboost.learners.function import FunctionLearner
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


@pytest.mark.parametrize("make", [list, np.array])
def test_a_resampled_learner_gets_the_size_the_seed_and_the_arithmetic(make):
    class Watching:
        def prepare(self, data):
            return lambda weights, seed: (len(data), weights.is_exact, seed)

    weights = proportional_to(W, exact=make is list)
    assert rb.Resampled(Watching(), 1).prepare(DATA)(weights, (3, 4)) == (1, make is list, (3, 4))


def test_a_resampled_estimator_gets_the_size():
    assert once(rb.Resampled(KNeighborsClassifier(1), 30)).estimator.n_samples_fit_ == 30


def test_an_estimator_that_takes_no_weights_gets_the_rounds_draw_unless_they_are_equal():
    learner = rb.EstimatorLearner(KNeighborsClassifier(1))
    assert once(learner).estimator._y.tolist() == Y[draw(proportional_to(W), (0, 1))].tolist()
    assert once(learner, [2] * 60).estimator._y.tolist() == Y.tolist()


class Plain:
    """An estimator with nothing but `fit` and `predict`. It keeps what it was given."""

    def __init__(self, answer=0, needs=()):
        self.answer, self.needs = answer, needs

    def fit(self, features, labels, sample_weight=None):
        if not set(self.needs) <= set(labels):
            raise ValueError("a class is missing")
        self.given = features, labels, sample_weight

    def predict(self, features):
        return self.answer if isinstance(self.answer, str) else [self.answer] * len(features)


def test_a_regressor_gets_only_the_rows_that_have_weight():
    hypothesis = once(rb.EstimatorLearner(Plain(), numeric=True), [0, 1, 3] + [0] * 57, TARGETS)
    assert_allclose(hypothesis.estimator.given[2], [0.5, 1.5])
    assert hypothesis.predict(X).dtype == float


def test_a_classifier_that_needs_every_class_gets_every_row():
    hypothesis = once(rb.EstimatorLearner(Plain(needs=[2])), [1, 3] + [0] * 58)
    assert_allclose(hypothesis.estimator.given[2], [0.5, 1.5] + [0] * 58)


def test_an_estimator_gets_the_callers_words_and_empty_text_for_none():
    data = rb.Dataset.from_arrays([["a b", 1], [None, 2]], ["x", "y"], text=[0])
    features, labels, _ = once(rb.EstimatorLearner(Plain()), [1, 1], data).estimator.given
    assert (features.tolist(), labels.tolist()) == ([["a b", 1], ["", 2]], ["x", "y"])
    alone = rb.Dataset.from_arrays([["a b"], [None]], [0, 1], text=[0])
    assert once(rb.EstimatorLearner(Plain()), [1, 1], alone).estimator.given[0].tolist() == [
        "a b",
        "",
    ]


def test_a_pipeline_hands_the_weights_to_its_last_step():
    pipeline = make_pipeline(StandardScaler(), StandardScaler(), DecisionTreeClassifier())
    weights = once(rb.EstimatorLearner(pipeline)).estimator[-1].tree_.weighted_n_node_samples
    assert weights[1] % 1


def test_a_function_may_return_an_object_that_predicts():
    hypothesis = rb.samme.fit(DATA, 1, learner=lambda *given: GaussianNB().fit(*given)).rounds[0]
    assert str(hypothesis.hypothesis) == "predict"


def test_importances_come_from_an_estimators_own_or_else_from_a_trees_splits():
    model = rb.samme.fit(DATA, 1, learner=DecisionTreeClassifier(max_depth=2))
    due = model.rounds[0].hypothesis.estimator.feature_importances_
    assert_allclose(list(rb.feature_importances(model).values()), due)
    model = rb.samme.fit(DATA, 1, learner="tree")
    tree = evolve(model.rounds[0].hypothesis, gains=np.zeros(0))
    bare = evolve(model, rounds=(evolve(model.rounds[0], hypothesis=tree),))
    counts = np.bincount(tree.columns[tree.columns >= 0], minlength=3)
    assert_allclose(list(rb.feature_importances(bare).values()), counts / counts.sum())


PAIR = rb.Dataset.from_arrays(X, Y > 0)
WORDS = rb.Dataset.from_arrays({"t": ["a b", "c"], "c": ["p", "q"]}, [0, 1], text=["t"])
GRAPHS = rb.Dataset.from_arrays([rb.Graph("CO", [(0, 1, 1)]), rb.Graph("C")] * 2, [0, 1] * 2)


def fitting(algorithm, learner, data=DATA, **settings):
    return lambda: algorithm.fit(data, 1, learner=learner, **settings)


def answering(said):
    return lambda *given: lambda table: said


REFUSED = {
    "no learner": fitting(rb.samme, 3),
    "a class of estimator": fitting(rb.samme, DecisionTreeClassifier),
    "a regressor for classes": fitting(rb.samme, rb.EstimatorLearner(DecisionTreeRegressor())),
    "a regressor for confidences": fitting(rb.real, DecisionTreeRegressor(), PAIR),
    "a classifier for numbers": fitting(rb.r2, rb.StumpLearner()),
    "an old classifier for numbers": fitting(rb.r2, type("Old", (), {"_estimator_type": "c"})()),
    "a tree for ranking": fitting(rb.rankboost, rb.TreeLearner()),
    "a tree for rules": fitting(rb.adtree, rb.TreeLearner(), PAIR),
    "a tree for subgraphs": fitting(rb.gboost, rb.TreeLearner(), GRAPHS),
    "subgraphs of a table": fitting(rb.gboost, None, PAIR),
    "a long search": fitting(
        rb.gboost, None, evolve(GRAPHS, labels=np.array([0, 1, 0, 0])), search_limit=1
    ),
    "weightless graphs": fitting(
        rb.gboost, None, evolve(GRAPHS, weights=np.array([1, 1, 0, 0])), min_support=3
    ),
    "confidences for M2": fitting(rb.m2, rb.Confidences("stump")),
    "confidences inside": fitting(rb.samme, rb.Confidences("stump")),
    "confidences of a tree": fitting(rb.real, rb.Confidences(rb.TreeLearner()), PAIR),
    "probabilities inside": fitting(rb.samme, rb.Probabilities("stump")),
    "an estimator that fails": fitting(rb.samme, Plain(needs=[7])),
    "an estimator that fails on words": fitting(rb.samme, Plain(needs=[7]), WORDS),
    "a pipeline that fails on words": fitting(rb.samme, make_pipeline(Plain(needs=[7])), WORDS),
    "an estimator's foreign class": fitting(rb.samme, Plain(7)),
    "an estimator's text": fitting(rb.samme, Plain("abc")),
    "a function's foreign class": fitting(rb.samme, answering([7] * 60)),
    "a function's text": fitting(rb.samme, answering("abc")),
    "a function's words for numbers": fitting(rb.r2, answering(["a"] * 60)),
    "a function's few numbers": fitting(rb.r2, answering([1])),
    "Fisher on text": fitting(rb.samme, "fisher", WORDS),
    "importances of no model": lambda: rb.feature_importances(3),
    "importances of Fisher": lambda: rb.feature_importances(fitting(rb.samme, "fisher")()),
    "no size": lambda: rb.Resampled("stump", 0),
    "half a knot": lambda: rb.SplineLearner(0.5),
    "many knots": lambda: rb.SplineLearner(1001),
    "too much freedom": lambda: rb.SplineLearner(1, 5),
    "no depth": lambda: rb.TreeLearner(-1),
    "no case": lambda: rb.TreeLearner(cases=0),
    "many cases": lambda: rb.TreeLearner(min_cases=2**53 + 1),
    "much confidence": lambda: rb.TreeLearner(confidence=0.6),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_learner_and_what_is_needed(name, refuses_as_recorded):
    refuses_as_recorded(REFUSED[name])


def test_the_ends_of_each_range_are_accepted():
    assert rb.SplineLearner(1000, 2.5).knots == 1000
    assert rb.SplineLearner(1, 4.5).knots == 1
    assert rb.TreeLearner(min_cases=2**53, confidence=0.5, cases=1).confidence == 0.5
    assert rb.StumpLearner("gini").criterion == "gini"


def test_an_estimator_is_cloned_so_that_it_forgets_an_earlier_fit():
    def fresh():
        return BaggingClassifier(n_estimators=2, warm_start=True)

    used, new = (once(rb.EstimatorLearner(it)) for it in (fresh().fit(X, Y[::-1]), fresh()))
    assert used.probabilities(X).tolist() == new.probabilities(X).tolist()


def test_every_round_gives_its_estimator_another_seed():
    search = rb.EstimatorLearner(ExtraTreeClassifier(max_depth=1)).prepare(DATA)
    seeds = {search(proportional_to(W), (0, t)).estimator.random_state for t in range(30)}
    assert len(seeds) == 30


@pytest.mark.parametrize("wrapper", [rb.Confidences, rb.Probabilities])
def test_sparse_rows_stay_sparse_for_an_estimators_own_numbers(wrapper, monkeypatch):
    monkeypatch.setattr("refboost.data.sparse.MOST_DENSE_CELLS", 0)
    data = rb.Dataset.from_arrays(sparse.csr_array(X), Y > 0)
    model = rb.real.fit(data, 1, learner=wrapper(LogisticRegression()))
    assert model.error(data) < 0.3
    assert model.rounds[0].hypothesis.predict(sparse.csr_array(X)).shape == (60,)


def test_a_hypothesis_that_is_an_object_reads_as_that_object():
    class Always:
        def __call__(self, table):
            return [0] * len(table)

        def __str__(self):
            return "always the first"

    assert str(once(FunctionLearner(lambda *given: Always()))) == "always the first"


def test_an_estimators_round_with_one_class_makes_no_column_important():
    data = rb.Dataset.from_arrays(X, Y == 0, Y == 0)
    model = rb.adaboost.fit(data, 1, learner=DecisionTreeClassifier())
    assert set(rb.feature_importances(model).values()) == {0}


@pytest.mark.parametrize(
    ("algorithm", "shape", "kind"),
    [(rb.samme, (0,), "i"), (rb.r2, (0,), "f"), (rb.m2, (0, 3), "f")],
)
def test_a_task_knows_the_shape_and_the_type_of_its_outputs(algorithm, shape, kind):
    empty = algorithm.ALGORITHM.task.no_outputs(3)
    assert (empty.shape, empty.dtype.kind) == (shape, kind)
