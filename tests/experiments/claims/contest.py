"""The claim that boosting beats bagging."""

from functools import cache

import numpy as np

from refboost import adaboost, bagging
from tests.experiments.claims import plots
from tests.experiments.claims.problems import NOISES, PROBLEMS, drawn
from tests.experiments.plan import percent
from tests.experiments.table_1996 import alone, ensemble

LEARNERS, ROUNDS = ("tree", "stump"), 50


@cache
def trial(plan, name, learner, noise):
    """Each method's test errors, and the rounds that boosting ran: one of each a seed."""
    methods = {
        "alone": alone(learner),
        "bagged": ensemble(bagging, learner),
        "boosted": ensemble(adaboost, learner),
    }
    errors, lengths = [], []
    for seed in plan.seeds:
        train, test = drawn(name, seed, noise)
        models = {method: fit(train, plan.rounds(ROUNDS), seed) for method, fit in methods.items()}
        errors.append([model.error(test) for model in models.values()])
        lengths.append(len(models["boosted"].rounds))
    return dict(zip(methods, np.transpose(errors), strict=True)), lengths


def measure(plan):
    return {
        (learner, name): {f"{noise:.0%}": trial(plan, name, learner, noise) for noise in NOISES}
        for learner in LEARNERS
        for name in PROBLEMS
    }


def draw(results):
    figure, panels = plots.panels(len(PROBLEMS), rows=len(LEARNERS))
    for axes, ((learner, name), by_noise) in zip(panels.flat, results.items(), strict=True):
        plots.bars(axes, {noise: errors for noise, (errors, _) in by_noise.items()})
        axes.set(title=f"{name}, {learner}s", xlabel="labels flipped", ylabel="test error, %")
    return plots.legend(figure)


def rows(results):
    for (learner, name), by_noise in results.items():
        for noise, (each, lengths) in by_noise.items():
            lead = each["bagged"] - each["boosted"]
            yield {
                "Problem": f"{name}, {learner}s",
                "Flipped": noise,
                "Bagged": percent(each["bagged"]),
                "Boosted": percent(each["boosted"]),
                "Boosting wins, loses": f"{(lead > 0).sum()}, {(lead < 0).sum()}",
                "Boosting's rounds": f"{np.mean(lengths):.0f}",
            }
