"""The training error stays under its bound."""

import numpy as np

from refboost import adaboost
from refboost.values.numbers import ROUNDING
from tests.experiments.claims import plots
from tests.experiments.claims.problems import PROBLEMS, drawn
from tests.experiments.plan import percent

CURVES = "training error", "product of Z", "exp(-2 sum of squared edges)"


def curves(train, rounds):
    model = adaboost.fit(train, rounds)
    edges = np.array([0.5 - each.error for each in model.rounds])
    values = model.staged_errors(train), model.staged_bounds(), np.exp(-2 * np.cumsum(edges**2))
    return [plots.held(each, rounds) for each in values]


def measure(plan):
    """For each problem, curves by seeds by rounds."""
    return {
        name: np.stack([curves(drawn(name, s)[0], plan.rounds(1_000)) for s in plan.seeds], axis=1)
        for name in PROBLEMS
    }


def draw(results):
    figure, panels = plots.panels(len(results), sharey=True)
    for axes, (name, measured) in zip(panels, results.items(), strict=True):
        for label, runs in zip(CURVES, measured, strict=True):
            plots.band(axes, 100 * runs, label)
        axes.lines[-1].set_linestyle((0, (3, 3)))  # The two bounds can coincide.
        axes.set_title(name)
    panels[0].set_ylabel("%")
    return plots.legend(figure)


def rows(results):
    for name, (errors, bounds, _) in results.items():
        middle = min(100, errors.shape[1])
        yield {
            "Problem": name,
            "Rounds above the bound": f"{(errors > bounds).sum()} of {errors.size:,}",
            "Rounds in which the error rose": f"{(np.diff(errors) > ROUNDING).sum():,}",
            f"Error, round {middle}": percent(errors[:, middle - 1]),
            f"Bound, round {middle}": percent(bounds[:, middle - 1]),
        }
