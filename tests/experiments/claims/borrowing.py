"""The claim that TrAdaBoost beats both the target alone and the two domains pooled."""

import numpy as np

from refboost import Dataset, adaboost, tradaboost
from tests.experiments.claims import plots
from tests.experiments.plan import percent

LEARNERS = "stump", "naive-bayes"


def target_rule(x):
    return x[:, :5].sum(axis=1) > 0


SOURCES = {
    "the same": target_rule,
    "rotated": lambda x: x[:, 2:7].sum(axis=1) > 0,
    "partly flipped": lambda x: target_rule(x) ^ (x[:, 0] > 0.5),
    "unrelated": lambda x: x[:, 5:].sum(axis=1) > 0,
}


def errors(source_rule, learner, seed, rounds):
    x = np.random.default_rng(seed).normal(size=(3_050, 10))
    rules = target_rule, source_rule, target_rule
    parts = zip(np.split(x, [50, 1_050]), rules, strict=True)
    target, source, test = (Dataset.from_arrays(rows, rule(rows)) for rows, rule in parts)
    pooled, balanced = (tradaboost.with_source(target, source, balanced=it) for it in (False, True))
    models = {
        "target alone": adaboost.fit(target, rounds, learner=learner),
        "pooled": adaboost.fit(pooled, rounds, learner=learner),
        "pooled, balanced": adaboost.fit(balanced, rounds, learner=learner),
        "TrAdaBoost": tradaboost.fit(balanced, rounds, learner=learner),
        "corrected": tradaboost.fit(balanced, rounds, learner=learner, drift="corrected"),
    }
    return {name: model.error(test) for name, model in models.items()}


def measure(plan):
    """For each learner, source and method, the test error of each seed."""

    def by_method(rule, learner):
        runs = [errors(rule, learner, seed, plan.rounds(100)) for seed in plan.seeds]
        return {method: [each[method] for each in runs] for method in runs[0]}

    return {it: {name: by_method(rule, it) for name, rule in SOURCES.items()} for it in LEARNERS}


def draw(results):
    return plots.error_panels(results, sharey=True)


def rows(results):
    for learner, by_source in results.items():
        for name, by_method in by_source.items():
            figures = {it[0].upper() + it[1:]: percent(each) for it, each in by_method.items()}
            yield {"Source, learner": f"{name}, {learner}", **figures}
