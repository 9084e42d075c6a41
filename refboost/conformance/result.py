"""What `check` concludes."""

from typing import Any, Literal, TypeAlias

import attrs
from attrs import frozen

from refboost.conformance.fields import as_json

Quantity: TypeAlias = Literal["weights", "error", "alpha", "stop", "final_predictions"]

PER_ROW_QUANTITIES = "weights", "final_predictions"
MOST_ROWS_LISTED = 10


@frozen
class Departure:
    """The first place where a trace differs from its replay.

    For weights and final predictions, the two values are those of the first of `rows`.
    """

    round: int | None
    quantity: Quantity
    expected: object
    actual: object
    rows: tuple[int, ...] = ()
    """Up to ten of the rows involved, counting from 0."""
    row_count: int = 0
    values: tuple[tuple[object, object], ...] = ()
    """For weights and final predictions, the expected and the actual value of each of `rows`."""


@frozen(kw_only=True, repr=False)
class CheckResult:
    """The verdict on a trace. It is true if the trace conforms, and prints as a short report."""

    verdict: Literal["conforms", "departs"]
    algorithm: str
    rounds_checked: int
    round: int | None = None
    """The round of the first departure, counting from 1. Later ones are its consequences."""
    quantity: Quantity | None = None
    expected: object = None
    actual: object = None
    rows: tuple[int, ...] = ()
    row_count: int = 0
    law: str | None = None
    """The rule that the departure breaks, with the id of its law if it has one."""
    cause: str | None = None
    """The likely cause in plain words. It starts with "unknown" unless a replay confirmed it."""
    cause_id: str | None = None
    vote_scale: float | None
    """The trace's alpha as a multiple of the log-odds, usually 0.5 or 1; None if none shows it."""
    learning_rate: float
    """The rate that the run really had."""
    notes: tuple[str, ...] = ()
    not_exercised: tuple[str, ...] = ()
    """What a pass says nothing about. The last note lists it too."""

    def __bool__(self) -> bool:
        return self.verdict == "conforms"

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON values."""
        record = attrs.asdict(self, recurse=False)
        lists = {key: list(record[key]) for key in ("rows", "notes", "not_exercised")}
        return dict(as_json(record | lists))

    def __repr__(self) -> str:
        return f"CheckResult({self.headline})"

    @property
    def headline(self) -> str:
        if self:
            return f"conforms: {counted(self.rounds_checked, 'round')} of {self.algorithm}"
        return f"departs at {place(self.round)}: {self.quantity}"

    def __str__(self) -> str:
        lines = [self.headline]
        if not self:
            of_row = (
                f"row {self.rows[0]} " if self.quantity in PER_ROW_QUANTITIES and self.rows else ""
            )
            actual, expected = _value(self.actual), _value(self.expected)
            lines.append(f"  {self.quantity}: {of_row}is {actual}, should be {expected}")
        if self.rows:
            more = ", ..." if self.row_count > len(self.rows) else ""
            kind = (
                "that differ"
                if self.quantity in PER_ROW_QUANTITIES
                else "that its hypothesis gets wrong"
            )
            listed = ", ".join(map(str, self.rows))
            lines.append(f"  rows {kind} ({self.row_count}, counting from 0): {listed}{more}")
        lines += [f"  {key}: {text}" for key in ("law", "cause") if (text := getattr(self, key))]
        scale = "not shown" if self.vote_scale is None else f"{self.vote_scale:.6g}"
        lines.append(f"  vote scale {scale}, learning rate {self.learning_rate:.6g}")
        return "\n".join(lines + [f"  note: {note}" for note in self.notes])


def _value(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def place(number: int | None) -> str:
    """Where a departure is, given its round."""
    return "the finished model" if number is None else f"round {number}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
