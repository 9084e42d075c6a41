"""Time `refboost check` on a large trace against the scikit-learn fit that made it.

python -m tests.benchmarks.check
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from attrs import evolve
from sklearn.ensemble import AdaBoostClassifier

from refboost import trace_of, write_trace

ROWS, COLUMNS, ROUNDS = 10_000, 20, 500


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def main():
    features = np.random.default_rng(0).normal(size=(ROWS, COLUMNS))
    labels = np.where((features[:, :10] ** 2).sum(axis=1) > 9.34, 1, -1)
    model = AdaBoostClassifier(n_estimators=ROUNDS)
    fitting = seconds(model.fit, features, labels)
    print(f"scikit-learn's fit: {fitting:.1f} s")

    trace = trace_of(model, features, labels)
    weights, weighted = np.full(ROWS, 1 / ROWS), []
    for each in trace.rounds:
        weighted.append(evolve(each, weights=weights))
        weights = weights * np.exp(each.alpha * (each.predictions != labels))
        weights /= weights.sum()
    forms = {
        "without features": evolve(trace, features=None),
        "with features": trace,
        "with features and every round's weights": evolve(trace, rounds=tuple(weighted)),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.json")
        for name, form in forms.items():
            write_trace(form, path)
            command = sys.executable, "-m", "refboost", "check", path
            checking = min(
                seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(3)
            )
            size = path.stat().st_size / 1e6
            print(f"{name}, {size:.0f} MB: {checking:.2f} s, {checking / fitting:.3f} of the fit")


if __name__ == "__main__":
    main()
