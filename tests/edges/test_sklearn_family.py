"""The estimators with other algorithms and inputs, and among scikit-learn's own ensembles."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn import ensemble
from sklearn.base import is_regressor
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel

from refboost import (
    ALGORITHMS,
    Dataset,
    InputError,
    Queries,
    RegressionTreeLearner,
    Resampled,
    SourceRows,
    TreeLearner,
    check,
    r2,
)
from refboost.data import sparse
from refboost.sklearn import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    BaggingClassifier,
    BaggingRegressor,
    bagging,
)
from tests.edges.saved_cases import GRAPHS

X, Y = load_iris(return_X_y=True)
MESSAGES = [f"{'win cash' if row % 2 else 'see you'} at {row} today" for row in range(30)]
KINDS = ["ham", "spam"] * 15
classifiers = pytest.mark.parametrize("kind", [AdaBoostClassifier, BaggingClassifier])


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_has_an_estimator(name):
    algorithm = ALGORITHMS[name]
    kind = AdaBoostClassifier if algorithm.task.has_classes else AdaBoostRegressor
    features, labels = (GRAPHS, np.arange(24) % 2) if name == "gboost" else (X[::5], Y[::5] // 2)
    targets = (it.example(len(labels)) for it in algorithm.targets if it in (Queries, SourceRows))
    target = Queries(np.arange(30) % 2) if name == "rankboost" else next(targets, None)
    fitted = kind(algorithm=name, n_estimators=5).fit(features, labels, target=target)
    assert fitted.model_.algorithm == name
    assert np.corrcoef(fitted.predict(features), labels)[0, 1] > 0.7


def test_the_regressor_passes_its_learning_rate_on():
    fitted = AdaBoostRegressor("stump", n_estimators=3, learning_rate=0.5).fit(X, Y)
    assert fitted.model_ == r2.fit(Dataset.from_arrays(X, Y), 3, learner="stump", learning_rate=0.5)


@classifiers
@pytest.mark.parametrize("absent", [[0], [1], [0, 2]])
def test_a_class_of_weight_0_keeps_its_column(kind, absent):
    has_weight = ~np.isin(Y, absent)
    members = [("ours", kind(n_estimators=5, random_state=0)), ("bayes", GaussianNB())]
    with np.errstate(divide="ignore"):
        vote = ensemble.VotingClassifier(members, voting="soft").fit(
            X, Y, sample_weight=1 * has_weight
        )
        assert vote.score(X[has_weight], Y[has_weight]) > 0.9
    fitted = vote.estimators_[0]
    assert fitted.classes_.tolist() == [0, 1, 2]
    assert not fitted.predict_proba(X)[:, absent].any()
    assert (fitted.decision_function(X).argmax(axis=1) == fitted.predict(X)).all()
    assert check(fitted, X, Y, 1 * has_weight).verdict != "departs"


@classifiers
def test_inside_stacking_and_bagging(kind):
    ours = kind(n_estimators=4, random_state=0)
    rare = np.append(Y[:-1], 3)
    bagged = ensemble.BaggingClassifier(ours, 6, random_state=0)
    assert bagged.fit(X, 3 - rare).score(X, 3 - rare) > 0.9
    stacked = ensemble.StackingClassifier([("ours", ours)], LogisticRegression(), cv=2)
    assert stacked.fit(X, Y).score(X, Y) > 0.9


@pytest.mark.parametrize("kind", [AdaBoostRegressor, BaggingRegressor])
def test_a_regressor_inside_voting_stacking_and_bagging(kind):
    ours, rows = kind(n_estimators=3, random_state=0), np.arange(150) * 7 % 150
    for outer in (
        ensemble.VotingRegressor([("ours", ours)]),
        ensemble.StackingRegressor([("ours", ours)], cv=2),
        ensemble.BaggingRegressor(ours, 2, random_state=0),
    ):
        assert outer.fit(X[rows], Y[rows]).score(X, Y) > 0.85


class NeedsEveryNumber(GaussianNB):
    """Like XGBoost's classifier, it takes only the labels 0 to K - 1, with none left out."""

    def fit(self, X, y, sample_weight=None):
        if np.unique(y).tolist() != list(range(len(set(y)))):
            raise ValueError("Invalid classes inferred from unique values of `y`")
        return super().fit(X, y, sample_weight)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("member", [NeedsEveryNumber(), GaussianNB(priors=[0.1, 0.3, 0.3, 0.3])])
@pytest.mark.parametrize("names", [np.arange(4), np.array(list("abcd"))])
def test_bagging_takes_the_members_that_scikit_learn_takes(member, names):
    labels = names[np.append(0, Y[1:] + 1)]
    fitted = BaggingClassifier(member, oob_score=True, random_state=0).fit(X, labels)
    assert any(0 not in rows for rows in fitted.estimators_samples_)
    assert fitted.score(X, labels) > 0.9


@classifiers
@pytest.mark.parametrize(
    "shape",
    [list, np.array, pd.Series, lambda it: pd.DataFrame({"m": it}), lambda it: [[m] for m in it]],
)
def test_raw_text_is_read_as_words(kind, shape):
    assert cross_val_score(kind(n_estimators=3), shape(MESSAGES), KINDS, cv=2).min() == 1


def test_a_column_can_be_declared():
    for options, is_text in ({}, True), ({"categorical": [0]}, False):
        fitted = AdaBoostClassifier(**options).fit([[it] for it in MESSAGES], KINDS)
        assert (fitted.model_.schema.columns[0].vocabulary is not None) == is_text
    fitted = AdaBoostClassifier(text=[0]).fit([[it] for it in KINDS], KINDS)
    assert fitted.predict([["more spam"], ["more ham"]]).tolist() == ["spam", "ham"]
    fitted = AdaBoostClassifier().fit(KINDS, KINDS)
    assert fitted.predict(["more spam", "more ham"]).tolist() == ["spam", "ham"]


@classifiers
@pytest.mark.parametrize("member", [None, MultinomialNB()])
def test_sparse_input_is_never_made_dense(kind, member, monkeypatch):
    monkeypatch.setattr(sparse, "MOST_DENSE_CELLS", 0)
    pipeline = make_pipeline(CountVectorizer(ngram_range=(1, 2)), kind(member, n_estimators=3))
    assert pipeline.fit(MESSAGES, KINDS).score(MESSAGES, KINDS) == 1
    monkeypatch.undo()
    assert check(pipeline, MESSAGES, KINDS).verdict == "conforms"


@pytest.mark.parametrize(
    "kind", [AdaBoostClassifier, AdaBoostRegressor, BaggingClassifier, BaggingRegressor]
)
def test_every_parameter_is_kept(kind):
    given = {name: object() for name in kind().get_params()}
    assert kind(**given).get_params() == given


@pytest.mark.parametrize(
    "kind", [AdaBoostClassifier, AdaBoostRegressor, BaggingClassifier, BaggingRegressor]
)
def test_the_seed_and_the_weights_reach_the_model_and_the_stages(kind):
    learner, weights = (
        Resampled(RegressionTreeLearner(2)) if is_regressor(kind()) else Resampled(TreeLearner(2)),
        np.arange(150) % 4,
    )

    def fitted(seed):
        return kind(learner, n_estimators=3, random_state=seed).fit(X, Y, weights)

    assert fitted(1).model_ == fitted(1).model_ != fitted(2).model_
    one, same, other = (fitted(np.random.RandomState(it)).model_ for it in (1, 1, 2))
    assert one == same != other
    *_, last = fitted(1).staged_score(X, Y, weights)
    assert last == fitted(1).score(X, Y, weights) != fitted(1).score(X, Y)


def test_bagging_grows_full_trees_and_predicts_what_its_kind_does():
    fitted = BaggingClassifier(n_estimators=1, random_state=0).fit(X, Y)
    drawn = fitted.estimators_samples_[0]
    assert fitted.estimator_ == TreeLearner(min_cases=0, confidence=None)
    assert (fitted.estimators_[0].predict(X[drawn]) == Y[drawn]).all()
    assert fitted.estimators_[0].depth > 2
    assert BaggingRegressor("stump", 2).fit(X, Y).model_.algorithm == "bagging.mean"


@pytest.fixture
def on_threads():
    with parallel_config("threading"):
        yield


@pytest.mark.parametrize(("learner", "backend"), [("stump", None), (None, "threads")])
def test_jobs_go_through_joblib(monkeypatch, on_threads, learner, backend):
    asked = []
    monkeypatch.setattr(
        bagging, "Parallel", lambda count, prefer: asked.append((count, prefer)) or Parallel(1)
    )
    models = [
        BaggingClassifier(learner, 2, n_jobs=it, random_state=0).fit(X, Y).model_ for it in (1, 2)
    ]
    assert (models[0], asked) == (models[1], [(2, backend)])


def test_the_out_of_bag_score_of_a_regressor_is_weighted():
    weights = 1 + np.arange(150) % 4
    fitted = BaggingRegressor("stump", 40, oob_score=True, random_state=0).fit(X, Y, weights)
    assert fitted.oob_score_ == pytest.approx(
        r2_score(Y, fitted.oob_prediction_, sample_weight=weights)
    )


def test_a_nested_parameter_changes_a_learner():
    estimator = AdaBoostClassifier(TreeLearner(min_cases=3)).set_params(estimator__max_depth=1)
    assert estimator.estimator == TreeLearner(1, 3)


def test_a_signed_score_is_the_log_odds_and_settings_choose_the_kind():
    settings = {"loss": "binomial"}
    fitted = AdaBoostClassifier(algorithm="glmboost", settings=settings, n_estimators=3).fit(
        X, Y > 0
    )
    first, second = fitted.predict_log_proba(X).T
    assert fitted.decision_function(X) == pytest.approx(second - first)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (
            AdaBoostClassifier(algorithm="adaboost.r2"),
            "algorithm adaboost.r2 does not predict classes",
        ),
        (AdaBoostRegressor(algorithm="samme"), "algorithm samme does not predict numbers"),
        (
            AdaBoostClassifier(algorithm="adaboost"),
            "Only binary classification is supported. adaboost takes two classes, "
            "but y has 3; choose another algorithm",
        ),
        (
            AdaBoostClassifier(n_estimators=0),
            "n_estimators must be a whole number, 1 or more, not 0",
        ),
        (
            AdaBoostClassifier(random_state=-1),
            "random_state must be a whole number, 0 or more, not -1",
        ),
        (
            BaggingClassifier(max_samples=0.0),
            "max_samples must be None, a whole number from 1 to 150, "
            "or a share above 0 and at most 1.0, not 0.0",
        ),
        (BaggingClassifier(n_jobs=0), "n_jobs must be None or a whole number other than 0, not 0"),
        (BaggingClassifier(oob_score=1), "oob_score must be True or False, not 1"),
    ],
)
def test_a_refusal_says_what_is_wrong(estimator, message):
    with pytest.raises(InputError) as caught:
        estimator.fit(X, Y)
    assert str(caught.value) == message


def test_tags_say_what_an_estimator_takes():
    for name, takes_many in ("adaboost", False), ("samme", True), ("unknown", True):
        assert (
            get_tags(AdaBoostClassifier(algorithm=name)).classifier_tags.multi_class is takes_many
        )
    assert not get_tags(AdaBoostClassifier(GaussianNB())).input_tags.allow_nan
    assert len(BaggingClassifier("stump", max_samples=150).fit(X, Y).estimators_samples_[0]) == 150


def test_a_class_with_no_weight_scores_below_every_other():
    fitted = AdaBoostClassifier(n_estimators=3).fit(X, Y, sample_weight=1.0 * (Y != 1))
    scores = fitted.decision_function(X)
    assert scores[:, 1] == pytest.approx(scores[:, [0, 2]].min(axis=1) - 1)


def test_a_cell_that_holds_a_list_is_named():
    cells, fitted = X.astype(object), AdaBoostClassifier(n_estimators=1).fit(X, Y)
    cells[4, 2] = [1]
    for use in fitted.predict, lambda table: fitted.fit(table, Y):
        with pytest.raises(TypeError, match=r"^X, column 2 and row 4 .* a number, not \[1\]$"):
            use(cells)


def test_misuse_says_what_to_do():
    with pytest.raises(
        InputError, match=r"^estimator 'stump' has no .* estimator=TreeLearner\(\)$"
    ):
        AdaBoostClassifier("stump").set_params(estimator__max_depth=2)
    with pytest.raises(InputError, match=r"a RandomState, not 'one'$"):
        AdaBoostClassifier(random_state="one").fit(X, Y)
    with pytest.raises(AttributeError, match=r"use sklearn\.inspection\.permutation_importance"):
        _ = AdaBoostClassifier("naive-bayes").fit(X, Y).feature_importances_
