"""The theorems of boosting, as functions that judge a run. The proofs are in proofs_notes.

>>> from refboost import Dataset, adaboost, laws
>>> data = Dataset.from_arrays([[1], [2], [3]], ["no", "yes", "no"])
>>> print(laws.last_hypothesis_no_edge(laws.Run.of(adaboost, data, rounds=3)))
holds (3 checks)
"""

# ruff: noqa: F403
from typing import Any

from refboost.laws.bagging import *
from refboost.laws.combining import *
from refboost.laws.confidence import *
from refboost.laws.definition import Law as Law
from refboost.laws.definition import law as law
from refboost.laws.margins import *
from refboost.laws.multiclass import *
from refboost.laws.optimisation import *
from refboost.laws.outcome import Outcome as Outcome
from refboost.laws.outcome import Verdict as Verdict
from refboost.laws.ranking import *
from refboost.laws.regression import *
from refboost.laws.run import Run as Run
from refboost.laws.symmetries import *
from refboost.laws.training_error import *
from refboost.laws.transfer import *
from refboost.laws.weights import *
from refboost.values.errors import InputError, shown

LAWS: tuple[Law[Any], ...] = tuple(each for each in globals().values() if isinstance(each, Law))
"""Every law that a line above imports."""


def evaluate(subject: object) -> dict[str, Outcome]:
    """The outcome of every law about this kind of subject, such as a `Run`, by the law's id."""
    outcomes = {each.id: each(subject) for each in LAWS if isinstance(subject, each.subject)}
    if not outcomes:
        raise InputError(f"no law is about {shown(subject)}; see Run.of and Run.of_model")
    return outcomes
