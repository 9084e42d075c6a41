"""A trace translated into the specification's terms, ready to replay."""

from typing import Any, Self

import numpy as np
from attrs import evolve, frozen

from refboost.algorithms import algorithm_named
from refboost.algorithms.loop import Algorithm
from refboost.conformance.trace import Trace
from refboost.values import cells as cell
from refboost.values.dataset import Dataset, checked_labels
from refboost.values.errors import InputError, shown
from refboost.values.features import Features
from refboost.values.immutable import Array, Floats, sealed
from refboost.values.rounds import Reason, Stop
from refboost.values.settings import DEFAULTS, Settings


@frozen(eq=False)
class Case:
    """`data` has no columns, since a replay needs none. `predictions` are as `step` takes them."""

    trace: Trace
    algorithm: Algorithm[Any, Any]
    data: Dataset
    predictions: tuple[Array, ...]

    @classmethod
    def of(cls, trace: Trace) -> Self:
        if not trace.rounds:
            raise InputError("the trace has no rounds, so there is nothing to check")
        no_columns = Features(np.empty((len(trace.labels), 0)), ())
        data = Dataset.from_features(no_columns, trace.labels, trace.initial_weights, trace.classes)
        known = _known_labels(trace, data)
        if trace.classes is None and len(data.classes) == 1 and len(known) == 2:
            data = evolve(data, classes=known)
        # A label that is known but is no class gets a position past them all: it is never right.
        as_class = cell.positions(known, data.classes)
        as_class[as_class < 0] = len(data.classes)
        predictions = tuple(
            sealed(as_class[_positions(each.predictions, known, f"round {number}'s predictions")])
            for number, each in enumerate(trace.rounds, start=1)
        )
        return cls(trace, algorithm_named(trace.algorithm), data, predictions)

    @property
    def learning_rate(self) -> float:
        return self.trace.learning_rate or 1.0

    @property
    def half_digit(self) -> float:
        """How far the declared rounding may have moved each number."""
        return 0.0 if self.trace.decimals is None else 0.5 * 10.0**-self.trace.decimals

    def start(self) -> Any:
        return self.algorithm.start(self.data, Settings(self.learning_rate))

    def vote(self, alpha: float, predictions: Array) -> Floats:
        """What a round adds to the finished model's scores."""
        blank = self.algorithm.model("", DEFAULTS, self.data.schema, (), Stop(Reason.ROUNDS_DONE))
        return np.asarray(blank.vote(alpha, predictions, len(self.data.classes)))

    def declaring(self, **fields: Any) -> Self:
        """The case as it would be if the trace had declared `fields`."""
        trace = evolve(self.trace, **fields)
        changes_data = fields.keys() & {"algorithm", "classes", "initial_weights"}
        return self.of(trace) if changes_data else evolve(self, trace=trace)

    def first_rounds(self, count: int) -> Self:
        if count >= len(self.predictions):
            return self
        trace = evolve(self.trace, rounds=self.trace.rounds[:count], final_predictions=None)
        return evolve(self, trace=trace, predictions=self.predictions[:count])


def _known_labels(trace: Trace, data: Dataset) -> Array:
    """What a hypothesis may predict: any row's label, or a declared class."""
    known = cell.distinct(trace.labels, "labels")
    if trace.classes is not None:
        declared = checked_labels(trace.classes, len(trace.classes), "classes")
        undeclared = (cell.positions(trace.labels, declared) < 0) & (data.weights > 0)
        cell.refuse_first(undeclared, trace.labels, "labels", "is not among the declared classes")
        return _union(known, declared)
    if len(known) == 1:  # The rows show one class of two; a hypothesis may still name the other.
        said = [cell.distinct(each.predictions, "predictions") for each in trace.rounds]
        both = _union(known, *said)
        alike = len(set(map(cell.is_number, both))) == 1 and not cell.missing(both).any()
        return both if len(both) == 2 and alike else known
    return known


def _union(*lists: Array) -> Array:
    values = [value for each in lists for value in each.tolist()]
    return cell.distinct(cell.as_cells(values, "classes"), "classes")


def _positions(predictions: Array, known: Array, name: str) -> Array:
    positions = cell.positions(predictions, known)
    if positions.min() < 0:
        complaint = f"is not one of the labels {shown(known.tolist())}"
        cell.refuse_first(positions < 0, predictions, name, complaint)
    return positions
