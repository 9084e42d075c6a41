"""Stopwatches. Processor time is what other programs on the machine disturb least."""

import time

_ENOUGH_SECONDS, _MOST_REPEATS = 1.0, 7


def timed(job, clock=time.process_time):
    """The least time of as many runs as fit in about a second, and the job's result."""
    times = []
    while len(times) < _MOST_REPEATS and sum(times) < _ENOUGH_SECONDS:
        start = clock()
        result = job()
        times.append(clock() - start)
    return min(times), result


def row(name, here, peers):
    """A line of a table: our seconds, and each peer's time over ours."""
    ratios = " | ".join(f"{peer} {seconds / here:.2f}" for peer, seconds in peers.items())
    return f"| {name} | {here:.3g} s | {ratios} |"


def rounds_of(model):
    for name in "rounds", "estimators_":
        if hasattr(model, name):
            return len(getattr(model, name))
    return model.current_iteration() if hasattr(model, "num_trees") else model.num_boosted_rounds()


def race(name, rounds, ours, peers):
    """Fit on each side. Returns the table's line and the models, ours first."""
    results = {side: timed(job) for side, job in {"refboost": ours, **peers}.items()}
    for side, (_, model) in results.items():
        if rounds_of(model) != rounds:
            raise RuntimeError(f"{name}: {side} stopped early, so its time says nothing")
    (here, *others), models = zip(*results.values(), strict=True)
    return row(f"{name}, {rounds:,} rounds", here, dict(zip(peers, others, strict=True))), models


def prediction_race(name, features, ours, peer):
    here, there = (timed(lambda model=model: model.predict(features))[0] for model in (ours, peer))
    return row(f"predict: {name}", here, {"scikit-learn": there})
