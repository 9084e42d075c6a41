"""Seeded problems of an everyday kind, and the traces of programs on them."""

import numpy as np


def everyday_problem(seed, rows=60, rounds=12, algorithm="adaboost", **fields):
    random = np.random.default_rng(seed)
    features = random.normal(size=(rows, 3)).round(2)
    score = features[:, 0] + features[:, 1] * features[:, 2] + 0.3 * random.normal(size=rows)
    labels = (
        np.where(score > 0, 1, -1) if algorithm == "adaboost" else np.digitize(score, [-0.6, 0.6])
    )
    if fields.get("initial_weights"):
        fields["initial_weights"] = random.integers(0, 5, rows).tolist()
    data = {"features": features.tolist(), "labels": labels.tolist()}
    return {"algorithm": algorithm, "rounds": rounds, **data, **fields}


def trace_on(program, problem):
    return problem | program(problem)
