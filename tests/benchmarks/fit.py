"""Speed and memory of two-class `fit`, on one thread: `python -m tests.benchmarks.fit`.

Times include building the dataset. Exits with 1 if a target is missed.
"""

import multiprocessing
import resource
import sys
import time

import numpy as np

from refboost import Dataset, adaboost

SIZES = (2_000, 10, 400), (20_000, 50, 200), (200_000, 20, 100)
LEAST_SPEED_UP = 20
MEMORY_SIZE, MEMORY_ROUNDS, MOST_MEMORY = (1_000_000, 20), (5, 50), 4


def problem(rows, columns):
    """Standard normals, labelled by whether the squares of the first ten sum past the median."""
    x = np.random.default_rng(0).standard_normal((rows, columns))
    return x, np.einsum("ij,ij->i", x[:, :10], x[:, :10]) > 9.34


def ours(x, y, rounds):
    return adaboost.fit(Dataset.from_arrays(x, y), rounds).rounds


def seconds(fit, x, y, rounds):
    """Processor time, which other programs on the machine disturb less than the clock's."""
    start = time.process_time()
    if len(fit(x, y, rounds)) != rounds:
        raise RuntimeError("the run stopped early, so its time says nothing")
    return time.process_time() - start


def peak_over_data(rounds):
    """The whole process's peak, the interpreter and the caller's own array included."""
    x, y = problem(*MEMORY_SIZE)
    ours(x, y, rounds)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / x.nbytes


def memory_is_met(rounds):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        peak = pool.apply(peak_over_data, (rounds,))
    print("{:,} x {}".format(*MEMORY_SIZE), f"x {rounds} rounds: peak {peak:.2f} times the data")
    return peak < MOST_MEMORY


def speed_is_met(rows, columns, rounds):
    # Imported here, to keep them out of the process whose memory is measured.
    from sklearn.ensemble import AdaBoostClassifier
    from threadpoolctl import threadpool_limits

    def theirs(x, y, rounds):
        return AdaBoostClassifier(n_estimators=rounds, random_state=0).fit(x, y).estimators_

    with threadpool_limits(1):
        here, there = (seconds(fit, *problem(rows, columns), rounds) for fit in (ours, theirs))
    print(
        f"{rows:,} x {columns} x {rounds} rounds: refboost {here:.3f} s, "
        f"scikit-learn {there:.2f} s, ratio {there / here:.1f}",
        flush=True,
    )
    return there / here >= LEAST_SPEED_UP


if __name__ == "__main__":
    met = [*map(memory_is_met, MEMORY_ROUNDS), *(speed_is_met(*size) for size in SIZES)]
    sys.exit(0 if all(met) else 1)
