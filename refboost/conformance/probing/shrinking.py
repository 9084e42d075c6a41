"""Make a failing problem as small as it will go.

Hypothesis can shrink only what it drew itself; this serves the hand-picked problems too.
"""

import json
from collections.abc import Callable, Iterator

from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.subjects import subject_named
from refboost.conformance.probing.trials import Trial

_MOST_ATTEMPTS = 400


def shrunk(trial: Trial, attempt: Callable[[Problem], Trial], in_time: Callable[[], bool]) -> Trial:
    """Take the first simpler problem with the same symptom, until there is none."""
    fair, tried = subject_named(trial.problem.algorithm).fair, {json.dumps(trial.problem)}
    candidates = _simpler(trial.problem)
    while len(tried) < _MOST_ATTEMPTS and in_time() and (candidate := next(candidates, None)):
        problem = fair(candidate)
        if problem is None or (key := json.dumps(problem)) in tried:
            continue
        tried.add(key)
        if (result := attempt(problem)).symptom == trial.symptom:
            trial, candidates = result, _simpler(problem)
    return trial


def _simpler(problem: Problem) -> Iterator[Problem]:
    """Rows go before rounds, since fewer rows may need more rounds to show the same fault."""
    rows, columns, rounds = problem.size
    yield from (
        problem.without(key) for key in ("initial_weights", "learning_rate") if key in problem
    )
    for stride in 16, 4, 2:  # Thinning keeps the shape of a large problem, and both its ends.
        if rows > 4 * stride:
            yield problem.taking([*range(0, rows - 1, stride), rows - 1])
    length = rows // 2
    while length:
        for start in range(0, rows, length):
            yield problem.taking([*range(start), *range(start + length, rows)])
        length //= 2
    for column in range(columns if columns > 1 else 0):
        yield problem.but(features=[row[:column] + row[column + 1 :] for row in problem.features])
    for fewer in sorted({1, 2, 3, rounds // 2, rounds * 3 // 4, rounds - 1}):
        if 0 < fewer < rounds:
            yield problem.but(rounds=fewer)
    values = [sorted(set(column)) for column in zip(*problem.features, strict=True)]
    ranks = [[float(values[c].index(x)) for c, x in enumerate(row)] for row in problem.features]
    yield problem.but(features=ranks)
    yield problem.taking(sorted(range(rows), key=problem.features.__getitem__))
