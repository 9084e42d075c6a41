"""Given scikit-learn's own trees as the learner, the specification retraces its AdaBoost."""

import pytest

from refboost import Dataset, adaboost, m1, samme
from tests.peers import require


@pytest.mark.parametrize("rate", [1.0, 0.5])
@pytest.mark.parametrize(
    ("algorithm", "classes", "scale"), [(adaboost, 2, 2), (m1, 2, 1), (samme, 2, 1), (samme, 4, 1)]
)
def test_same_errors_votes_and_predictions(algorithm, classes, scale, rate):
    require("sklearn")
    from sklearn.datasets import make_classification
    from sklearn.ensemble import AdaBoostClassifier

    x, y = make_classification(200, 6, n_informative=4, n_classes=classes, random_state=0)
    theirs = AdaBoostClassifier(n_estimators=20, learning_rate=rate, random_state=0)
    trees = iter(theirs.fit(x[:150], y[:150]).estimators_)
    data = Dataset.from_arrays(x[:150], y[:150])
    ours = algorithm.fit(data, 20, learner=lambda *_: next(trees), learning_rate=rate)
    assert [each.error for each in ours.rounds] == pytest.approx(theirs.estimator_errors_, 1e-12)
    alphas = [scale * each.alpha for each in ours.rounds]
    assert alphas == pytest.approx(theirs.estimator_weights_, 1e-11)
    assert [each.tolist() for each in ours.staged_predict(x)] == [
        each.tolist() for each in theirs.staged_predict(x)
    ]


def test_a_tree_refitted_in_place_gives_the_same_run():
    require("sklearn")
    from sklearn.datasets import make_classification
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    x, y = make_classification(200, 6, n_informative=4, random_state=1)
    tree = DecisionTreeClassifier(max_depth=1, random_state=0)
    theirs = AdaBoostClassifier(tree, n_estimators=15, random_state=0).fit(x, y)
    ours = samme.fit(Dataset.from_arrays(x, y), 15, learner=tree.fit)
    assert [each.error for each in ours.rounds] == pytest.approx(theirs.estimator_errors_, 1e-12)
    assert ours.predict(x).tolist() == theirs.predict(x).tolist()
