"""Trees beside scikit-learn's, on one thread: `python -m tests.benchmarks.trees [LETTER_CSV]`.

LETTER_CSV is the UCI letter data, with a header and the class last. Times include building the
dataset. Exits with 1 if a target is missed.
"""

import sys
import time

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from refboost import Dataset, TreeLearner, r2, samme
from refboost.values.distribution import float_distribution
from tests.benchmarks.fit import problem

FULL = TreeLearner(min_cases=0, confidence=None, threshold_cost=False)
REPEATS = 3


def timed(job):
    """The least processor time of a few runs, and the result."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = job()
        times.append(time.process_time() - start)
    return min(times), result


def compare(name, target, ours, theirs):
    (here, our_result), (there, their_result) = timed(ours), timed(theirs)
    print(
        f"{name}: refboost {here:.3f} s, scikit-learn {there:.3f} s, ratio {there / here:.2f}",
        flush=True,
    )
    return there / here >= target, our_result, their_result


def ensembles(name, target, x, rounds, ours, theirs):
    met, model, peer = compare(f"{name}, fit", target, ours, theirs)
    if not len(model.rounds) == len(peer.estimators_) == rounds:
        raise RuntimeError("a run stopped early, so its time says nothing")
    compare(f"{name}, predict", 0, lambda: model.predict(x), lambda: peer.predict(x))
    return met


def regression(rows, columns, rounds=20):
    x, _ = problem(rows, columns)
    y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] / 4 + x[:, 3] / 2
    return ensembles(
        f"R2, {rows:,} x {columns}",
        2,
        x,
        rounds,
        lambda: r2.fit(Dataset.from_arrays(x, y), rounds),
        lambda: AdaBoostRegressor(n_estimators=rounds, random_state=0).fit(x, y),
    )


def boosted(name, x, y, rounds=5):
    peer = DecisionTreeClassifier(criterion="entropy", min_weight_fraction_leaf=2 / len(x))
    return ensembles(
        f"boosted, {name}",
        1,
        x,
        rounds,
        lambda: samme.fit(Dataset.from_arrays(x, y), rounds, learner=TreeLearner()),
        lambda: AdaBoostClassifier(peer, n_estimators=rounds, random_state=0).fit(x, y),
    )


def bagged(name, x, y, trees=5):
    """Both sides grow full trees on the same bootstrap counts."""
    draws = np.random.default_rng(0).multinomial(len(x), np.full(len(x), 1 / len(x)), trees)

    def ours():
        search = FULL.prepare(Dataset.from_arrays(x, y))
        return [search(float_distribution(counts), (0, 1)) for counts in draws]

    def theirs():
        options = {"criterion": "entropy", "random_state": 0}
        return [DecisionTreeClassifier(**options).fit(x, y, counts) for counts in draws]

    return compare(f"bagged, {name}, fit", 1, ours, theirs)[0]


if __name__ == "__main__":
    tables = {"10,000 x 10": problem(10_000, 10)}
    for path in sys.argv[1:]:
        cells = np.loadtxt(path, dtype=str, delimiter=",", skiprows=1, max_rows=16_000)
        tables["letter"] = cells[:, :-1].astype(float), cells[:, -1]
    with threadpool_limits(1):
        met = [regression(2_000, 10), regression(20_000, 20)]
        met += [job(name, *table) for name, table in tables.items() for job in (boosted, bagged)]
    sys.exit(0 if all(met) else 1)
