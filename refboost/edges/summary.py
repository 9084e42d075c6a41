"""A fit, round by round: as JSON values and as a table."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from refboost.edges.terminal import figure, table, whole_fraction
from refboost.values.dataset import Dataset
from refboost.values.ensemble import Ensemble

_FIRST_ROUNDS_SHOWN, _LAST_ROUNDS_SHOWN = 20, 5


def summary(model: Ensemble, data: Dataset, test: Dataset | None = None) -> dict[str, Any]:
    errors = list(model.staged_errors(data))
    rounds = []
    for each, error, bound in zip(model.rounds, errors, model.staged_bounds(), strict=True):
        exact = isinstance(each.error, Fraction)
        rounds.append(
            {
                "hypothesis": str(each.hypothesis),
                "error": float(each.error),
                **({"exact_error": whole_fraction(each.error)} if exact else {}),
                "alpha": each.alpha,
                "training_error": error,
                "bound": bound,
            }
        )
    return {
        "algorithm": model.algorithm,
        "rounds": rounds,
        "stop": str(model.stop.reason),
        "training_error": errors[-1] if errors else model.error(data),
        "bound": model.bound,
        "test_error": None if test is None else model.error(test),
    }


def summary_lines(model: Ensemble, results: dict[str, Any]) -> Iterator[str]:
    """`summary` for a person. The middle rounds of a long run are left out."""
    rows: list[tuple[object, ...]] = [
        (number, it["hypothesis"], each.error, each.alpha, it["training_error"], it["bound"])
        for number, (each, it) in enumerate(zip(model.rounds, results["rounds"], strict=True), 1)
    ]
    if (hidden := len(rows) - _FIRST_ROUNDS_SHOWN - _LAST_ROUNDS_SHOWN) > 1:
        gap = "...", f"({hidden} more rounds; --json lists all)", "", "", "", ""
        rows[_FIRST_ROUNDS_SHOWN:-_LAST_ROUNDS_SHOWN] = [gap]
    if rows:
        headers = "round", "hypothesis", "error", "alpha", "training error", "bound"
        yield table(headers, rows, left=1)
        yield ""
    yield f"Rounds of {model.algorithm}: {len(model.rounds)}. It stopped because {model.stop}."
    yield f"Training error: {figure(results['training_error'])} (bound {figure(results['bound'])})"
    if results["test_error"] is not None:
        yield f"Test error: {figure(results['test_error'])}"
