"""What a law is: an id, a statement, the place of its proof, and a function."""

import inspect
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from attrs import frozen

from refboost.laws.outcome import Outcome, all_of, not_applicable
from refboost.laws.run import Run
from refboost.values.errors import InputError, shown

Subject = TypeVar("Subject")


@frozen(slots=False, repr=False)
class Law(Generic[Subject]):
    """A theorem. Call it on its subject, which for most laws is a `Run`."""

    id: str
    statement: str
    proof: str
    """The file and the heading of the proof."""
    algorithms: tuple[str, ...]
    """The names of the algorithms that it speaks of."""
    subject: type[Subject]
    claims: Callable[[Subject], Iterable[Outcome]]

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "__doc__", self.statement)

    @property
    def function(self) -> str:
        """The name to import it by."""
        return f"refboost.laws.{self.claims.__name__}"

    def __call__(self, subject: Subject) -> Outcome:
        if not isinstance(subject, self.subject):
            raise InputError(f"{self.id} takes a {self.subject.__name__}, not {shown(subject)}")
        if isinstance(subject, Run) and subject.algorithm.name not in self.algorithms:
            return not_applicable(f"it is about {', '.join(self.algorithms)}")
        return all_of(self.claims(subject))

    def __repr__(self) -> str:
        return f"Law({self.id})"


def law(
    subject: type[Subject], notes: str, *algorithms: str
) -> Callable[[Callable[[Subject], Iterable[Outcome]]], Law[Subject]]:
    """Make a law of a function that yields its comparisons, with its proof in the file `notes`.

    The function's name gives the id, and its docstring is the statement.
    """

    def define(claims: Callable[[Subject], Iterable[Outcome]]) -> Law[Subject]:
        name = claims.__name__.replace("_", "-")
        statement = " ".join((inspect.getdoc(claims) or "").split())
        return Law(name, statement, f"proofs_notes/{notes}#{name}", algorithms, subject, claims)

    return define
