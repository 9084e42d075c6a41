"""A from-scratch AdaBoost whose every step can be swapped for another, right or wrong."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
from attrs import frozen


def stumps(features, labels, weights, classes, score):
    """(score, column, threshold, low label, high label) of every stump, constants first."""
    by_class = weights[:, None] * (labels[:, None] == classes)
    total = by_class.sum(axis=0)
    heaviest = classes[total.argmax()]
    yield score(total[None])[0], 0, np.inf, heaviest, heaviest
    for column, values in enumerate(features.T):
        cuts = np.unique(values)[:-1]
        low = (values <= cuts[:, None]) @ by_class
        high = (values > cuts[:, None]) @ by_class
        sides = classes[low.argmax(axis=1)], classes[high.argmax(axis=1)]
        for cost, *rest in zip(score(low) + score(high), cuts, *sides, strict=True):
            yield cost, column, *rest


def mistakes(sums):
    return sums.sum(axis=1) - sums.max(axis=1)


def gini(sums):
    totals = sums.sum(axis=1)
    return totals - (sums**2).sum(axis=1) / np.where(totals > 0, totals, 1)


def best_stump(it, score=mistakes, order=iter, weights=None):
    weights = it.weights if weights is None else weights
    found = list(stumps(it.features, it.labels, weights, it.classes, score))
    return min(order(found), key=lambda stump: stump[0])[1:]


def predict(it, stump, compare=np.less_equal):
    column, threshold, low, high = stump
    return np.where(compare(it.features[:, column], threshold), low, high)


def log_odds(it):
    return np.log((1 - it.error) / it.error)


def class_term(it):
    return np.log(len(it.classes) - 1) if it.algorithm == "samme" else 0


def weighted_vote(it, alphas=None):
    alphas = [each["alpha"] for each in it.rounds] if alphas is None else alphas
    totals = np.zeros((len(it.labels), len(it.classes)))
    for alpha, each in zip(alphas, it.rounds, strict=True):
        totals += np.where(np.array(each["predictions"])[:, None] == it.classes, alpha, 0)
    return it.classes[totals.argmax(axis=1)]


def is_too_weak(it):
    if it.algorithm == "adaboost":
        return abs(it.error - 0.5) < 1e-6
    return it.error > (1 - 1 / len(it.classes) if it.algorithm == "samme" else 0.5) - 1e-6


@frozen
class Textbook:
    """Each step is a function of `it`, which holds every variable of the run so far."""

    dtype: type = np.float64
    start: Callable = lambda it: it.initial_weights / it.initial_weights.sum()
    learn: Callable = best_stump
    scored: Callable = lambda it: predict(it, it.stump)
    stored: Callable = lambda it: it.predictions
    error: Callable = lambda it: it.weights[it.wrong].sum() / it.weights.sum()
    gives_up: Callable = is_too_weak
    perfect_vote: Callable | None = lambda it: np.inf
    """The vote of a perfect round, which ends the run; None to treat it like any other."""
    alpha: Callable = lambda it: it.rate * (log_odds(it) + class_term(it))
    vote: Callable = lambda it: it.alpha
    update: Callable = lambda it: it.weights * np.exp(it.alpha * it.wrong)
    normalise: Callable = lambda it: it.updated / it.updated.sum()
    final: Callable = weighted_vote
    export: Callable = lambda trace: trace

    def __call__(self, problem):
        """The trace of a run on `problem`, a dict as the line protocol sends it."""
        labels = np.array(problem["labels"])
        it = SimpleNamespace(
            algorithm=problem["algorithm"],
            features=np.array(problem["features"], dtype=float),
            labels=labels,
            classes=np.array([-1, 1]) if problem["algorithm"] == "adaboost" else np.unique(labels),
            initial_weights=np.array(
                problem.get("initial_weights", [1] * len(labels)), dtype=self.dtype
            ),
            rate=problem.get("learning_rate", 1),
            rounds=[],
            random=np.random.default_rng(0),
        )
        with np.errstate(all="ignore"):
            it.weights = self.start(it)
            for it.number in range(1, problem["rounds"] + 1):
                if not self._round(it):
                    break
            final = {"final_predictions": self.final(it).tolist()} if it.rounds else {}
        return self.export({"rounds": it.rounds, **final})

    def _round(self, it):
        it.stump = self.learn(it)
        it.predictions = self.scored(it)
        it.wrong = it.predictions != it.labels
        it.error = self.error(it)
        is_perfect = it.error == 0 and self.perfect_vote is not None
        if not is_perfect and self.gives_up(it):
            return False
        it.alpha = self.perfect_vote(it) if is_perfect else self.dtype(self.alpha(it))
        it.rounds.append(
            {
                "predictions": self.stored(it).tolist(),
                "alpha": float(it.alpha if is_perfect else self.vote(it)),
                "error": float(it.error),
                "weights": it.weights.tolist(),
            }
        )
        if not is_perfect:
            it.updated = self.update(it)
            it.weights = self.normalise(it).astype(self.dtype)
        return not is_perfect
