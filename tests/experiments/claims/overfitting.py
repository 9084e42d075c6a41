"""The claim that AdaBoost does not overfit, however long it runs."""

import numpy as np

from refboost import adaboost
from tests.experiments.claims import plots
from tests.experiments.claims.problems import NOISES, PROBLEMS, drawn
from tests.experiments.plan import percent


def held_out_errors(train, test, rounds):
    return plots.held(adaboost.fit(train, rounds).staged_errors(test), rounds)


def measure(plan):
    """For each problem and level of noise, seeds by rounds."""
    rounds = plan.rounds(1_000)
    return {
        name: {
            noise: np.array([held_out_errors(*drawn(name, s, noise), rounds) for s in plan.seeds])
            for noise in NOISES
        }
        for name in PROBLEMS
    }


def draw(results):
    figure, panels = plots.panels(len(results))
    for axes, (name, by_noise) in zip(panels, results.items(), strict=True):
        for noise, runs in by_noise.items():
            plots.band(axes, 100 * runs, f"{noise:.0%} flipped")
        axes.set(title=name, ylim=(0, None))
    panels[0].set_ylabel("test error, %")
    return plots.legend(figure)


def rows(results):
    for name, by_noise in results.items():
        for noise, runs in by_noise.items():
            best = runs.mean(axis=0).argmin()
            yield {
                "Problem": name,
                "Flipped": f"{noise:.0%}",
                "Best round": best + 1,
                "Error then": percent(runs[:, best]),
                "Error at the end": percent(runs[:, -1]),
                "Seeds worse at the end": (runs[:, -1] > runs[:, best]).sum(),
            }
