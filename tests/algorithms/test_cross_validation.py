"""Cross-validation, importances, and the model of no rounds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from refboost import (
    Dataset,
    InputError,
    Queries,
    RegressionTreeLearner,
    SourceRows,
    TreeLearner,
    adaboost,
    cross_validate,
    feature_importances,
    logitboost,
    m1,
    r2,
    samme,
    samme_r,
)
from refboost.algorithms.cross_validation import CrossValidation, folds_of
from refboost.learners.stump import StumpLearner
from refboost.models.median import staged_medians, weighted_quantile
from refboost.values.numbers import ROUNDING
from tests.edges.saved_cases import IDS, fitted

X = np.random.default_rng(0).normal(size=(60, 3))
Y = np.digitize(X[:, 0] + X[:, 1] ** 2 / 2, [0, 1])
WEIGHTS = np.arange(60) % 4
DATA = Dataset.from_arrays(X, Y, WEIGHTS)


@pytest.mark.parametrize("algorithm", [samme, r2])
def test_it_equals_fitting_copies_of_the_rows(algorithm):
    found = cross_validate(algorithm, DATA, 4, folds=3, seed=5, learner="stump", learning_rate=0.1)
    folds, total = folds_of(DATA, 3, algorithm is samme, seed=5), 0
    for fold in range(3):
        rest, own = (
            Dataset.from_arrays(X[it], Y[it], WEIGHTS[it]) for it in (folds != fold, folds == fold)
        )
        model = algorithm.fit(rest, 4, learner="stump", learning_rate=0.1)
        errors = np.array([model.first(count).error(own) for count in range(5)])
        assert found.by_fold[fold] == pytest.approx(errors)
        total += errors * own.weights.sum()
    assert found.errors == pytest.approx(total / WEIGHTS.sum())
    assert (found.after(2), found.after(99)) == (found.errors[2], found.errors[4])
    assert found.errors[found.best_round] == found.errors.min()


def test_folds_spread_the_classes_and_follow_the_seed():
    folds = folds_of(DATA, 4, True)
    assert ((folds == -1) == (WEIGHTS == 0)).all()
    for label in range(3):
        assert np.ptp(np.bincount(folds[(label == Y) & (WEIGHTS > 0)], minlength=4)) <= 1
    assert (folds != folds_of(DATA, 4, True, seed=1)).any()


def test_a_query_stays_whole_and_a_source_is_never_held_out():
    data, queries = Dataset.from_arrays(X, Y), np.arange(60) % 6
    folds = folds_of(data.with_target(Queries(queries)), 3, False).reshape(10, 6)
    assert (folds == folds[0]).all()
    assert sorted(folds[0]) == [0, 0, 1, 1, 2, 2]
    folds = folds_of(data.with_target(SourceRows(queries > 2)), 3, True)
    assert ((folds == -1) == (queries > 2)).all()


def test_a_fold_without_a_pair_does_not_count():
    data = Dataset.from_arrays(X, np.where(np.arange(60) < 20, 0, Y))
    found = cross_validate("rankboost", data.with_target(Queries(np.arange(60) // 20)), 2, folds=3)
    assert np.isnan(found.by_fold).all(axis=1).sum() == 1
    assert found.errors == pytest.approx(np.nanmean(found.by_fold, axis=0))


@pytest.mark.parametrize(("folds", "message"), [(1, "2 or more"), (46, "only 45 rows")])
def test_the_folds_must_be_possible(folds, message):
    with pytest.raises(InputError, match=message):
        cross_validate("samme", DATA, folds=folds)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 3)), min_size=1))
def test_the_staged_medians_are_the_medians_so_far(rounds):
    table = np.array(rounds, float)
    outputs, alphas = table[:, :2], table[:, 2] / 10
    for count, medians in enumerate(staged_medians(outputs, alphas), start=1):
        wanted = weighted_quantile(outputs[:count], alphas[:count], 0.5 - ROUNDING)
        assert medians.tolist() == wanted.tolist()


def test_a_trees_importances_are_scikit_learns():
    targets = 1e3 * (X[:, 0] + 2 * (X[:, 1] > 0) + X[:, 2])
    for algorithm, labels, ours, theirs in (
        (r2, targets, RegressionTreeLearner(2), DecisionTreeRegressor(max_depth=2)),
        (
            samme,
            np.digitize(targets, [0, 2e3]),
            TreeLearner(2, 0, None, False),
            DecisionTreeClassifier(criterion="entropy", max_depth=2),
        ),
    ):
        model = algorithm.fit(Dataset.from_arrays(X, labels, WEIGHTS), 1, learner=ours)
        wanted = theirs.fit(X, labels, WEIGHTS).feature_importances_
        assert np.count_nonzero(wanted) > 1
        assert list(feature_importances(model).values()) == pytest.approx(wanted)


def test_a_stump_counts_by_its_vote():
    model = samme.fit(DATA, 9)
    votes = np.bincount(
        [it.hypothesis.feature for it in model.rounds], [it.alpha for it in model.rounds], 3
    )
    assert list(feature_importances(model).values()) == pytest.approx(votes / votes.sum())
    shares = feature_importances(logitboost.fit(DATA, 9))
    assert shares["x[0]"] > 0.6 > shares["x[2]"]


@pytest.mark.parametrize("case", IDS)
def test_every_model_of_stumps_or_trees_has_importances(case):
    model = fitted(case)[0]
    if any(it in case for it in ("bayes", "fisher", "probabilities", "linear", "spline", "graph")):
        with pytest.raises(InputError, match="need stumps or trees"):
            feature_importances(model)
    else:
        assert sum(feature_importances(model).values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("algorithm", "labels"), [(m1, "abcdd"), (adaboost, "abb"), (samme, "abb")]
)
def test_with_no_vote_the_heaviest_class_wins(algorithm, labels):
    model = algorithm.fit(Dataset.from_arrays([[0]] * len(labels), list(labels)), 3).first(0)
    assert model.predict([[0]]).tolist() == [labels[-1]]
    assert model.probabilities([[0]]).argmax() == len(model.classes) - 1
    weighted = Dataset.from_arrays([[0]] * len(labels), list(labels), [9] + [1] * (len(labels) - 1))
    assert algorithm.fit(weighted, 0).predict([[0]]).tolist() == ["a"]


def test_a_failure_names_its_fold_and_queries_are_counted_as_queries():
    with pytest.raises(InputError, match=r"^fold 1 of 3: .*two classes"):
        cross_validate("adaboost", DATA, folds=3)
    with pytest.raises(InputError, match="only 2 queries to hold out"):
        cross_validate("rankboost", DATA.with_target(Queries(np.arange(60) % 2)), folds=3)
    with pytest.raises(InputError, match=r"^folds must be"):
        cross_validate("samme", DATA, folds=2.5)


def test_folds_of_numbers_are_dealt_at_random():
    data = Dataset.from_arrays(X, np.arange(60.0))
    assert (folds_of(data, 2, False) != np.arange(60) % 2).any()


def test_a_confidence_counts_by_its_largest_vote_times_its_edge():
    model, due = samme_r.fit(DATA, 6), np.zeros(3)
    stages = np.diff([np.zeros((60, 3)), *model.staged_scores(X)], axis=0)
    for each, votes in zip(model.rounds, stages, strict=True):
        assert each.alpha * each.largest_output == pytest.approx(abs(votes[WEIGHTS > 0]).max())
        due[each.hypothesis.feature] += abs(votes).max() * abs(1 - 2 * each.error)
    assert list(feature_importances(model).values()) == pytest.approx(due / due.sum())


def test_the_error_after_a_number_of_rounds_is_the_last_one_reached():
    result = CrossValidation(np.zeros((1, 3)), np.array([0.5, 0.25, 0.125]))
    assert [result.after(rounds) for rounds in (0, 2, 9)] == [0.5, 0.125, 0.125]


def test_each_fold_is_fitted_with_the_seed_the_settings_and_only_its_own_classes():
    seen = []

    class Watching:
        def prepare(self, data):
            search = StumpLearner().prepare(data)
            return lambda it, seed: seen.append((seed[0], len(data.classes))) or search(it, seed)

    data = Dataset.from_arrays([[x] for x in range(7)], [0, 0, 0, 1, 1, 1, 2])
    cross_validate("samme", data, 1, folds=3, learner=Watching(), seed=5)
    assert sorted(seen) == [(5, 2), (5, 3), (5, 3)]
    halves = Dataset.from_arrays([[x] for x in range(8)], [0, 1] * 4)
    assert cross_validate("glmboost", halves, 0, folds=4, loss="binomial").errors == [0.5]


def test_a_weightless_target_row_is_never_held_out():
    data = Dataset.from_arrays([[0]] * 4, [0, 1, 0, 1], [1, 1, 0, 1])
    folds = folds_of(data.with_target(SourceRows([0, 0, 0, 1])), 2, has_classes=True)
    assert folds.tolist() == [0, 1, -1, -1]
