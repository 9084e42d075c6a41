"""Stable learners, such as Fisher's discriminant, gain little, while trees gain much."""

from refboost import FisherLearner, Resampled, TreeLearner, samme
from tests.experiments.claims import contest, plots
from tests.experiments.claims.problems import PROBLEMS, drawn
from tests.experiments.plan import percent

LEARNERS = {"fisher": FisherLearner(), "tree": TreeLearner()}


def disagreement(train, test, learner, seed):
    """The share of test rows on which the fits to two bootstrap samples differ."""
    resampled = Resampled(LEARNERS[learner])
    fits = (samme.fit(train, 1, learner=resampled, seed=2 * seed + k) for k in (0, 1))
    first, second = (model.predict(test.features) for model in fits)
    return (first != second).mean()


def measure(plan):
    errors = {
        name: {learner: contest.trial(plan, name, learner, 0)[0] for learner in LEARNERS}
        for name in PROBLEMS
    }
    return errors, {
        (name, learner): [disagreement(*drawn(name, seed), learner, seed) for seed in plan.seeds]
        for name in PROBLEMS
        for learner in LEARNERS
    }


def draw(results):
    errors, _ = results
    return plots.error_panels(errors)


def rows(results):
    errors, disagreements = results
    for (name, learner), shares in disagreements.items():
        yield {
            "Problem": f"{name}, {learner}",
            "Disagreement": percent(shares),
            **{method.title(): percent(each) for method, each in errors[name][learner].items()},
        }
