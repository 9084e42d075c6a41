"""What may fairly be asked of any regressor's learner. The loss is always the linear one."""

from collections.abc import Iterator

from refboost.algorithms import r2
from refboost.conformance.probing import handpicked
from refboost.conformance.probing.classification import Opportunity
from refboost.conformance.probing.problem import Problem
from refboost.conformance.trace import Trace

LEVELS = 9, 2, 4
"""How many different targets a problem may have. They are whole, so float32 holds them."""

_ROWS_THAT_TELL = 30
_SAFE_ERROR = 0.4


def long_runs(algorithm: str) -> Iterator[Problem]:
    """Uneven steps of a slope, so that the largest residual stands out for many rounds."""
    for problem in handpicked.long_runs((24,), algorithm):
        yield problem.but(labels=[label**2 - 50 for label in problem.labels])


def hard_problems(algorithm: str) -> Iterator[Problem]:
    return handpicked.hard_problems(LEVELS, algorithm)


def fair(problem: Problem) -> Problem | None:
    """Some column can be split."""
    if len({row for row, _ in problem.weighted_rows()}) < 2:
        return None
    return problem.but(
        labels=[float(y) for y in problem.labels], loss=problem.get("loss", "linear")
    )


def opportunity(problem: Problem, trace: Trace) -> Opportunity:
    """No learner minimises R2's error, so any run may end early. Only a refusal can be doubted."""
    if trace.rounds or len(problem.labels) < _ROWS_THAT_TELL:
        return Opportunity()
    first = r2.fit(problem.dataset(), 1, learner="stump", loss=problem.loss).rounds
    return Opportunity(float(first[0].error), _SAFE_ERROR) if first else Opportunity()
