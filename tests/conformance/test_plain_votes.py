"""Traces of bagging and arc-x4 from programs that share no code with ours."""

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier, BaggingRegressor
from sklearn.tree import DecisionTreeClassifier

from refboost import check

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(50, 3))
TARGETS = FEATURES.sum(axis=1) + RANDOM.normal(size=50)
LABELS = np.digitize(TARGETS, [-1, 1])


def bagged(numeric, members=6, alpha=1, weights=None, in_bag=False):
    labels = TARGETS if numeric else LABELS
    kind = BaggingRegressor if numeric else BaggingClassifier
    model = kind(n_estimators=members, random_state=0).fit(FEATURES, labels)
    rounds = []
    for member, rows in zip(model.estimators_, model.estimators_samples_, strict=True):
        said, counts = member.predict(FEATURES), np.bincount(rows, minlength=50)
        losses = (said - labels) ** 2 if numeric else said != labels
        error = np.average(losses, weights=counts if in_bag else None)
        rounds.append({"predictions": said, "alpha": alpha, "error": np.float32(error)})
        if weights:
            rounds[-1]["weights"] = weights(counts)
    return {
        "algorithm": "bagging.mean" if numeric else "bagging",
        "labels": labels,
        "rounds": rounds,
        "final_predictions": model.predict(FEATURES),
    }


def arced(power=4):
    misses, votes, rounds = np.zeros(50), np.zeros((50, 3)), []
    for seed in range(8):
        chances = (1 + misses**power) / (1 + misses**power).sum()
        rows = np.random.default_rng(seed).choice(50, 50, p=chances)
        tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(FEATURES[rows], LABELS[rows])
        said = tree.predict(FEATURES)
        rounds.append({"predictions": said, "alpha": 1, "weights": chances})
        misses += said != LABELS
        votes[np.arange(50), said] += 1
    last_of_tied = 2 - votes[:, ::-1].argmax(axis=1)
    record = {"labels": LABELS, "rounds": rounds, "final_predictions": last_of_tied}
    return {"algorithm": "arc-x4", **record}


def place(trace):
    result = check(trace)
    return result.round, result.quantity


@pytest.mark.parametrize("numeric", [False, True])
class TestBagging:
    @pytest.mark.parametrize(
        "options",
        [
            {},
            {"alpha": 1 / 6},
            {"members": 2, "alpha": 1 / 2},
            {"weights": np.ones_like},
            {"weights": np.copy},
            {"weights": lambda counts: counts / 50, "in_bag": True},
        ],
    )
    def test_scikit_learn_conforms_however_it_is_exported(self, numeric, options):
        result = check(bagged(numeric, **options))
        assert result, str(result)
        assert "log-odds" not in " ".join(result.notes)
        assert "any draw of rows" in result.not_exercised

    def test_a_model_that_drops_members_departs(self, numeric):
        trace = bagged(numeric)
        trace["final_predictions"] = trace["rounds"][0]["predictions"]
        assert place(trace) == (None, "final_predictions")

    def test_votes_by_log_odds_depart(self, numeric):
        trace = bagged(numeric)
        for each in trace["rounds"]:
            each["alpha"] = abs(np.log((1 - each["error"] % 1) / each["error"]))
        result = check(trace)
        assert (result.quantity, result.law) == ("alpha", "every member has the same vote")

    def test_weights_that_are_no_samples_depart(self, numeric):
        assert place(bagged(numeric, weights=np.sqrt)) == (1, "weights")
        unequal = {"initial_weights": 1 + np.arange(50) % 3}
        assert place(bagged(numeric, weights=np.ones_like) | unequal) == (1, "weights")


def test_a_squared_error_of_one_may_be_rounded():
    rounds = [{"predictions": [1.0, -1.0], "alpha": 1, "error": 1 + 1e-7}]
    assert check({"algorithm": "bagging.mean", "labels": [0, 0], "rounds": rounds})


def test_arc_x4_by_resampling_conforms_and_another_power_departs():
    assert check(arced())
    assert place(arced(power=2)) == (3, "weights")
