"""Bagging under scikit-learn's names."""

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor
from numbers import Integral, Real
from typing import Any

import numpy as np
from attrs import evolve
from joblib import effective_n_jobs
from sklearn.base import is_regressor
from sklearn.metrics import r2_score
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from refboost.algorithms import bagging
from refboost.data.dataset import Dataset
from refboost.learners.resampling import Resampled
from refboost.learners.task import AnyLearner
from refboost.learners.trees.classification import TreeLearner
from refboost.learners.trees.regression import RegressionTreeLearner
from refboost.models.bagged import Bagged, BaggedClassifier, BaggedRegressor
from refboost.sklearn.base import (
    EnsembleClassifier,
    EnsembleEstimator,
    EnsembleRegressor,
    RandomState,
)
from refboost.values.distribution import float_distribution
from refboost.values.errors import InputError, shown
from refboost.values.immutable import Indices


class _Jobs(Executor):
    """Maps through joblib, so that `n_jobs` and the choice of backend mean what they usually do."""

    def __init__(self, count: int, learner: object) -> None:
        # The trees release the GIL, and a new process would have to load their compiled code.
        is_tree = isinstance(learner, TreeLearner | RegressionTreeLearner)
        self.parallel = Parallel(count, prefer="threads" if is_tree else None)

    def map(self, fn: Callable[..., Any], *iterables: Iterable[Any], **_: object) -> Iterator[Any]:
        yield from self.parallel(delayed(fn)(*a) for a in zip(*iterables, strict=True))


class _Bagging(EnsembleEstimator):
    def __init__(
        self,
        estimator: AnyLearner | None = None,
        n_estimators: int = 10,
        *,
        max_samples: int | float | None = None,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = None,
        categorical: Collection[int | str] | None = None,
        text: Collection[int | str] | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.categorical = categorical
        self.text = text

    @abstractmethod
    def _judge_out_of_bag(self, model: Any, data: Dataset) -> None:
        """Set `oob_score_`, from only the rows that some member left out. NaN if too few were."""

    def _run(self, data: Dataset, rounds: int, seed: int) -> Bagged:
        if not isinstance(self.oob_score, bool | np.bool_):
            raise InputError(f"oob_score must be True or False, not {shown(self.oob_score)}")
        numeric, jobs = is_regressor(self), _job_count(self.n_jobs)
        learner: Any = (bagging.AVERAGING if numeric else bagging.VOTING).learner(self.estimator_)
        rows = int(np.count_nonzero(data.weights))
        if (size := _sample_size(self.max_samples, rows)) != rows:
            learner = evolve(learner, learner=Resampled(learner.learner, size))
        model = bagging.fit(
            data,
            rounds,
            learner=learner,
            numeric=numeric,
            seed=seed,
            executor=_Jobs(jobs, self.estimator_) if jobs > 1 else None,
            members_per_task=math.ceil(rounds / jobs),
        )
        self.model_ = model
        if self.oob_score:
            self._judge_out_of_bag(model, data)
        return model

    @property
    def estimators_samples_(self) -> list[Indices]:
        """The rows that each member drew, with repeats, in ascending order."""
        check_is_fitted(self)
        draws = (each.hypothesis.counts for each in self.model_.rounds)
        return [np.arange(len(counts)).repeat(counts.astype(np.intp)) for counts in draws]


class BaggingClassifier(EnsembleClassifier, _Bagging):
    """The unweighted vote of `n_estimators` members, each learned from a bootstrap sample.

    `estimator` is a scikit-learn classifier, a refboost learner or a learner's name; by default a
    full tree. `max_samples` is a sample's size, as a count or a share of the rows. `oob_score`
    asks for the out-of-bag accuracy. `n_jobs` fits in parallel, and never changes the model.
    """

    def _default_learner(self) -> TreeLearner:
        return TreeLearner(min_cases=0, confidence=None)

    def _judge_out_of_bag(self, model: BaggedClassifier, data: Dataset) -> None:
        error, votes = model.out_of_bag(data).error, model.out_of_bag_votes(data)
        self.oob_score_ = math.nan if error is None else 1 - error
        with np.errstate(invalid="ignore"):
            self.oob_decision_function_ = self._for_every_label((votes / votes.sum(axis=0)).T)


class BaggingRegressor(EnsembleRegressor, _Bagging):
    """The mean of `n_estimators` members, each learned from a bootstrap sample.

    The parameters are `BaggingClassifier`'s, with a full regression tree by default. The
    out-of-bag score is R squared.
    """

    def _default_learner(self) -> RegressionTreeLearner:
        return RegressionTreeLearner(max_depth=None)

    def _judge_out_of_bag(self, model: BaggedRegressor, data: Dataset) -> None:
        unseen = model.out_of_bag(data)
        self.oob_prediction_ = np.full(len(data), math.nan)
        self.oob_prediction_[unseen.rows] = unseen.predictions
        self.oob_score_ = math.nan
        if unseen.count > 1:
            weights = float_distribution(data.weights[unseen.rows]).values
            truth = data.numbers[unseen.rows]
            self.oob_score_ = r2_score(truth, unseen.predictions, sample_weight=weights)


def _sample_size(max_samples: object, rows: int) -> int:
    if max_samples is None:
        return rows
    if isinstance(max_samples, Integral):
        if not isinstance(max_samples, bool) and 1 <= int(max_samples) <= rows:
            return int(max_samples)
    elif isinstance(max_samples, Real) and 0 < float(max_samples) <= 1:
        return max(1, int(float(max_samples) * rows))
    raise InputError(
        f"max_samples must be None, a whole number from 1 to {rows}, or a share above 0 and at "
        f"most 1.0, not {shown(max_samples)}"
    )


def _job_count(n_jobs: object) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or int(n_jobs) == 0):
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {shown(n_jobs)}")
    return int(effective_n_jobs(n_jobs))
