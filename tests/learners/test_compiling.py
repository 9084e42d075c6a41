"""The loops give the same bits compiled or not, and Numba is loaded only for large jobs."""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from attrs import evolve

from refboost import (
    Dataset,
    InputError,
    RegressionTreeLearner,
    StumpLearner,
    TreeLearner,
    m2,
    mh,
    r2,
    samme,
)
from refboost.learners.problems import SignedWeights, WeightedTargets
from refboost.learners.splits import loops
from refboost.values.distribution import float_distribution


def mixed_table(seed, rows=150):
    """Columns of every kind with some cells missing, a signal, and weights of which some are 0."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((4, rows))
    columns = {
        "many": x[0],
        "few": x[1].round(),
        "category": np.char.mod("c%d", 4 * x[2]),
        "text": np.char.add(np.char.mod("w%d ", 2 * x[3]), np.char.mod("u%d", 9 * x[0])),
    }
    columns = {name: np.where(random.random(rows) < 0.1, None, c) for name, c in columns.items()}
    signal = np.sin(2 * x).sum(axis=0) + random.standard_normal(rows)
    return columns, signal, random.integers(0, 3, rows) * random.random(rows)


@pytest.mark.parametrize(
    ("algorithm", "learner"),
    [
        (samme, StumpLearner()),
        (samme, StumpLearner("gini")),
        (samme, TreeLearner()),
        (samme, TreeLearner(4, min_cases=0, confidence=None)),
        (m2, "stump"),
        (mh, "stump"),
        (r2, RegressionTreeLearner(5)),
    ],
)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_compiling_changes_no_bit(algorithm, learner, seed):
    columns, signal, weights = mixed_table(seed)
    labels = signal if algorithm is r2 else np.digitize(signal, [-1, 1])
    data = Dataset.from_arrays(columns, labels, weights, text=["text"])

    def fitted(steps_left):
        with patch.object(loops, "steps_left", steps_left):
            model = algorithm.fit(data, 3, learner=learner)
            return [each.hypothesis for each in model.rounds], model.predict(columns).tolist()

    assert fitted(-math.inf) == fitted(math.inf)


def test_small_jobs_do_not_load_numba():
    script = """
import sys, numpy as np, refboost
x = np.random.default_rng(0).normal(size=(150, 4))
data = refboost.Dataset.from_arrays(x, x.sum(axis=1) > 0)
refboost.check(refboost.trace_of(refboost.adaboost.fit(data, 50), data))
refboost.adaboost.fit(data, 2, learner="tree").predict(x)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.slow
def test_checking_a_model_of_the_breast_cancer_data_does_not_load_numba():
    script = """
import sys, refboost
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier
x, y = load_breast_cancer(return_X_y=True)
refboost.check(AdaBoostClassifier().fit(x, y), x, y)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(("rounds", "is_compiled"), [(5, False), (500, True)])
def test_a_long_fit_is_compiled_from_its_first_round(rounds, is_compiled):
    x = np.random.default_rng(0).normal(size=(500, 10))
    with patch.object(loops, "steps_left", 1_000_000):
        assert len(samme.fit(Dataset.from_arrays(x, x[:, 0] > 0), rounds).rounds) == 1
        assert (loops.steps_left < 0) == is_compiled


_LARGE_JOB = """
import sys, numpy as np, refboost
from refboost.learners.splits import loops, whole_table
x = np.random.default_rng(0).normal(size=(20_000, 10))
model = refboost.adaboost.fit(refboost.Dataset.from_arrays(x, x[:, 3] > 1))
assert model.rounds[0].hypothesis.feature == 3
search = loops._compiled(whole_table._search, "TwoClassError")
print(len(search.stats.cache_hits), search.targetoptions["nogil"])
"""


def test_compiled_code_is_kept_for_the_next_process():
    def job():
        return subprocess.check_output([sys.executable, "-c", _LARGE_JOB], text=True).split()

    job()
    assert job() == ["1", "True"]


def test_threads_grow_the_same_trees():
    columns, signal, weights = mixed_table(0, 3_000)
    data = Dataset.from_arrays(columns, signal, text=["text"])
    search = RegressionTreeLearner(None).prepare(data)
    problems = [float_distribution(np.roll(weights, shift)) for shift in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(search, problems, [(0, 1)] * 8))
    assert together == [search(each, (0, 1)) for each in problems]


def test_what_would_lead_a_loop_astray_is_refused():
    data = Dataset.from_arrays([[0, 0], [0, 1], [0, 2]], [0, 1, 2])
    three, two = float_distribution(np.ones(3)), float_distribution(np.ones(2))
    for learner in StumpLearner(), TreeLearner():
        with pytest.raises(InputError, match="2 weights for 3 rows"):
            learner.prepare(data)(two, (0, 1))
    fit = RegressionTreeLearner().prepare_targets(data)
    for targets in np.ones(2), np.array([0, 1, math.nan]):
        with pytest.raises(InputError, match="one finite target for each of 3 rows"):
            fit(WeightedTargets(three, targets), (0, 1))
    for weights in np.zeros(3), np.array([2, 1, -1.0]), np.full(3, math.inf):
        with pytest.raises(InputError, match="signed weights must be"):
            mh.ALGORITHM.task.learner(None).prepare(data)(SignedWeights(weights, weights), (0, 1))
    tree = fit(WeightedTargets(three, np.arange(3.0)), (0, 1))
    with pytest.raises(InputError, match="fewer columns"):
        tree.outputs(Dataset.from_arrays([[0]], [0]).features)
    with pytest.raises(InputError, match="breadth-first"):
        evolve(tree, columns=tree.columns[::-1]).outputs(data.features)
