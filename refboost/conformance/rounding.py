"""How far rounding on export may have moved a trace's numbers."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from attrs import frozen

from refboost.conformance.trace import Trace
from refboost.values.immutable import Array

ROUNDED_DECIMALS = range(2, 9)


@frozen
class Rounding:
    """Half a unit of the last decimal place of each kind of number."""

    alpha: float = 0.0
    error: float = 0.0
    weights: float = 0.0
    outputs: float = 0.0
    start: float = 0.0
    """What rounding the declared starting weights may have done to a log-odds."""

    @classmethod
    def declared(cls, decimals: int | None, starting_weights: Array) -> Self:
        half, weights = half_unit(decimals), starting_weights[starting_weights > 0]
        may_be_rounded = half and np.ptp(weights) and (weights % 1).any()
        return cls(half, half, half, half, 2 * half / weights.min() if may_be_rounded else 0.0)


def half_unit(decimals: int | None) -> float:
    return 0.0 if decimals is None else 0.5 * 10.0**-decimals


def last_place(values: Iterable[Array | float | None]) -> int | None:
    """The decimal place at which all the numbers end, if that suggests rounding."""
    arrays = [np.asarray(each, float) for each in values if each is not None]
    with np.errstate(all="ignore"):
        for count in ROUNDED_DECIMALS if arrays else ():
            if all(np.array_equal(each.round(count), each) for each in arrays):
                return count
    return None


def apparent_rounding(
    trace: Trace, outputs: Sequence[Array], has_exact_alphas: bool = False
) -> tuple[Rounding, str] | None:
    """The rounding that a trace shows but does not declare, and a note on it."""
    rounds, alphas = trace.rounds, [each.alpha for each in trace.rounds]
    # A constant vote is short without being rounded, and so are outputs such as 0, 1/2 and 1.
    is_constant = len(alphas) > 3 and len(set(alphas)) == 1
    are_plain = all(np.array_equal(each.round(1), each) for each in outputs)
    places = {
        "alphas": last_place([] if is_constant or has_exact_alphas else alphas),
        "errors": last_place(each.error for each in rounds),
        # An exporter often writes the first weights itself, in full.
        "weights": last_place(each.weights for each in rounds[1:] or rounds),
        "outputs": last_place([] if are_plain else outputs),
    }
    if trace.decimals is not None or not any(places.values()):
        return None
    words = (f"its {name} to {count} decimals" for name, count in places.items() if count)
    return Rounding(*map(half_unit, places.values())), f"It seems to round {' and '.join(words)}."
