"""Put a problem to an implementation, and read its answer as a trace."""

import copy
import signal
import threading
import time
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import frozen

from refboost.conformance.probing.problem import Problem
from refboost.conformance.trace import Trace
from refboost.values.errors import InputError, shown

Mishap: TypeAlias = Literal["crash", "hang", "noise", "malformed"]

_ASKED = "algorithm", "labels", "initial_weights", "learning_rate", "loss"
_NOT_THE_ANSWERS_TO_SAY = (*_ASKED, "classes", "features", "categorical", "requested_rounds")
LONGEST_QUOTE = 600


class NoAnswer(Exception):
    """`site` tells one crash from another. A crash that gives a reason `may_be_meant`."""

    def __init__(self, kind: Mishap, words: str, site: str = "", may_be_meant: bool = False):
        super().__init__(words)
        self.kind, self.site, self.may_be_meant = kind, site, may_be_meant


class Implementation(ABC):
    """Something that answers problems."""

    @abstractmethod
    def answer(self, problem: Problem, timeout: float) -> Any:
        """What it says within `timeout` seconds. Raises `NoAnswer` otherwise."""

    @abstractmethod
    def notes(self) -> Iterator[str]:
        """What the user should know about how it was run."""

    @abstractmethod
    def close(self) -> None:
        """Release whatever answering has started."""


class _Overdue(BaseException):
    """Not an `Exception`, so that the function's own handlers let it through."""


@frozen
class Function(Implementation):
    function: Callable[[Problem], Any]

    def answer(self, problem: Problem, timeout: float) -> Any:
        try:
            # Dividing by an error of 0 warns, and a test suite may turn warnings into errors.
            with warnings.catch_warnings(action="ignore"), _time_limit(timeout):
                answer = self.function(copy.deepcopy(problem))
                return list(answer) if isinstance(answer, Iterator) else answer
        except _Overdue:
            raise NoAnswer("hang", f"It hangs: no answer came within {timeout:g} s.") from None
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            site = f"{type(error).__name__} at {Path(frame.filename).name}, line {frame.lineno}"
            words = f"It crashes with {site}: {str(error)[:LONGEST_QUOTE]}"
            raise NoAnswer("crash", words, site, may_be_meant=True) from None

    def notes(self) -> Iterator[str]:
        if not _can_interrupt():
            yield "Answers had no time limit: that needs the main thread of a POSIX system."

    def close(self) -> None:
        """A function holds nothing."""


def _can_interrupt() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    if not _can_interrupt():
        yield
        return

    def interrupt(*_: object) -> None:
        raise _Overdue

    began, handler = time.monotonic(), signal.signal(signal.SIGALRM, interrupt)
    # It repeats, in case a bare `except` swallows it.
    pending, interval = signal.setitimer(signal.ITIMER_REAL, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if pending:  # The caller's own alarm, such as a test runner's, goes on.
            left = max(pending - (time.monotonic() - began), 1e-3)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


def trace_from(problem: Problem, answer: Any) -> Trace:
    """The run that `answer` reports. What was asked for is taken from the problem alone."""
    if isinstance(answer, Trace):
        answer = answer.to_dict()
    elif isinstance(answer, list | tuple | np.ndarray):
        answer = {"rounds": list(answer)}
    if not isinstance(answer, Mapping):
        raise InputError(f'it must be a list of rounds or hold "rounds", but is {shown(answer)}')
    said = {key: value for key, value in answer.items() if key not in _NOT_THE_ANSWERS_TO_SAY}
    if said.get("format") == problem.format:  # It wrote its rounds into the problem.
        del said["format"]
    if isinstance(said.get("rounds"), list) and not said["rounds"]:
        said.pop("final_predictions", None)
    asked = {key: problem[key] for key in _ASKED if key in problem}
    return Trace.from_dict(said | asked | {"features": np.array(problem.features)})
