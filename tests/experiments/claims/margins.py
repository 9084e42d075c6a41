"""Margins go on growing after the training error reaches 0."""

import numpy as np

from refboost import adaboost
from tests.experiments.claims import plots
from tests.experiments.claims.problems import drawn
from tests.experiments.plan import percent, spread

RUNS = [("breast cancer", "stump", 1_000), ("spheres", "tree", 100)]


def curves(train, test, learner, rounds):
    model = adaboost.fit(train, rounds, learner=learner)
    # One pass over the rounds: asking each prefix of the model for its margins is quadratic.
    alphas = np.array([[each.alpha] for each in model.rounds])
    right = [each.hypothesis.predict(train.features) == train.labels for each in model.rounds]
    margins = np.cumsum(np.where(right, alphas, -alphas), axis=0) / np.cumsum(alphas, axis=0)
    errors = model.staged_errors(train), model.staged_errors(test)
    return [plots.held(each, rounds) for each in (*errors, margins.min(1), margins.mean(1))]


def measure(plan):
    """For each run, curves by seeds by rounds."""
    return {
        f"{name}, {learner}s": np.stack(
            [curves(*drawn(name, seed), learner, plan.rounds(rounds)) for seed in plan.seeds], 1
        )
        for name, learner, rounds in RUNS
    }


def draw(results):
    figure, panels = plots.panels(len(results), rows=2, sharex="col")
    for (top, bottom), name in zip(panels.T, results, strict=True):
        train, test, least, mean = results[name]
        plots.band(top, 100 * train, "training")
        plots.band(top, 100 * test, "test")
        plots.band(bottom, least, "least")
        plots.band(bottom, mean, "mean")
        top.set(title=name, xlabel="", ylabel="error, %")
        bottom.set(ylabel="training margin", ylim=(-0.4, 1))
        bottom.axhline(0, color="grey", linewidth=0.6)
        for axes in top, bottom:
            axes.legend(frameon=False, loc="upper right")
    return figure


def rows(results):
    for name, (train, test, least, mean) in results.items():
        seeds = np.flatnonzero((train == 0).any(axis=1))
        if not len(seeds):
            continue
        first = (train[seeds] == 0).argmax(axis=1)
        for moment, at in [("first without error", first), ("last", train.shape[1] - 1)]:
            yield {
                "Run": name,
                "Seeds": len(seeds),
                "Round": f"{moment}: {spread(at + 1, 0)}",
                "Least margin": spread(least[seeds, at], 2),
                "Mean margin": spread(mean[seeds, at], 2),
                "Test error": percent(test[seeds, at]),
            }
