"""`probe`: hand-picked problems, then a search, then shrinking."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import cycle, islice
from numbers import Real
from typing import Any

from attrs import define, field

from refboost.conformance.compare import USUAL_SCALES
from refboost.conformance.notes import not_exercised
from refboost.conformance.probing.asking import Function, Implementation, trace_from
from refboost.conformance.probing.findings import faults, finding
from refboost.conformance.probing.generating import drawn
from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.result import Finding, ProbeResult
from refboost.conformance.probing.shrinking import shrunk
from refboost.conformance.probing.subjects import subject_named
from refboost.conformance.probing.trials import TOO_SLOW, Trial, attempt, is_large, judged
from refboost.values.errors import InputError, shown, whole_number

_LONGEST_WAIT = 10**6
_CASES_ONCE_DEPARTED = 150
_READABLE_ROWS = 12
_ROUNDS_TO_SHOW_A_SCALE = 5
_WEIGHTS = (3, 1, 2, 1, 5), (0.5, 0.125, 0.25), (1, 2, 0, 1, 3, 1, 1), (1, 1, 1, 1, 1, 1024)
_RATES = 0.5, 0.1, 1.5
_NEVER_EXERCISED = (
    "whether its learner finds the best hypothesis",
    "missing, categorical or extreme features",
    "a single class",
)


def probe(
    function: Callable[[Problem], Any] | Implementation,
    algorithm: str = "adaboost",
    seed: int = 0,
    *,
    cases: int = 400,
    budget: float = 10,
    timeout: float = 5,
    initial_weights: bool = False,
    learning_rate: bool = False,
    replay: Any = None,
) -> ProbeResult:
    """Search for a problem on which an implementation departs, and shrink it.

    `function(problem)` returns its rounds: a list, a dict with "rounds", or a `Trace`. It is set
    `cases` problems, or as many as fit in `budget` seconds, but always the hand-picked ones. Each
    answer may take `timeout` seconds. `initial_weights` and `learning_rate` say that it supports
    those fields. `replay` takes a result, finding or problem, or its dict, and tries only that.

    >>> probe(lambda problem: 1 / 0).findings
    (Finding(crash, on 2 rows),)
    """
    if not isinstance(function, Implementation) and not callable(function):
        raise InputError(f"probe takes a function or a Program, not {shown(function)}")
    seed, cases = whole_number(seed, "seed"), whole_number(cases, "cases", 1)
    saved = None if replay is None else saved_problems(replay)
    algorithm = algorithm if saved is None else saved[0].algorithm
    subject = subject_named(algorithm)
    program = function if isinstance(function, Implementation) else Function(function)
    run = _Run(program, seconds(timeout, "timeout"), seconds(budget, "budget"))

    def prepared(problems: Iterable[Problem]) -> list[Problem]:
        return list(filter(None, map(subject.fair, problems)))

    long_runs = prepared(subject.long_runs(algorithm))
    hard = prepared(subject.hard_problems(algorithm))
    with closing(program):
        if saved is not None:
            return run.result(*run.replayed(saved, long_runs, hard), seed)
        small = [each for each in hard if len(each.labels) <= _READABLE_ROWS]
        # A hang is slow to shrink, so it is best met on a small problem.
        run.set(small + long_runs + [each for each in hard if each not in small])
        run.learn_vote_scale()
        extended = _extended(long_runs * 4 + small, initial_weights, learning_rate)
        run.set(prepared(each for each in extended if each not in long_runs + small))
        searched = _extended(
            drawn(subject.strategy(algorithm), seed), initial_weights, learning_rate
        )
        run.search(filter(None, map(subject.fair, searched)), cases)
        found = [run.finding(group) for group in faults(run.trials)]
        return run.result(run.trials, found, seed)


def assert_conforms(
    function: Callable[[Problem], Any] | Implementation, *arguments: Any, **options: Any
) -> ProbeResult:
    """`probe` for a test suite: raises `AssertionError` with the report if there is a finding."""
    __tracebackhide__ = True
    result = probe(function, *arguments, **options)
    if not result:
        raise AssertionError(str(result))
    return result


def seconds(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) > 0:
        raise InputError(f"{name} must be a number of seconds above 0, not {shown(value)}")
    return min(float(value), _LONGEST_WAIT)


def saved_problems(saved: Any) -> list[Problem]:
    """The problems of a result, a finding or a problem, or of its dict."""
    if isinstance(saved, ProbeResult | Finding):
        saved = saved.to_dict()
    records = saved.get("findings", [saved]) if isinstance(saved, Mapping) else [saved]
    if not isinstance(records, list) or not records:
        raise InputError("there are no findings to replay")
    problems = [
        Problem.from_dict(each.get("problem", each) if isinstance(each, Mapping) else each)
        for each in records
    ]
    for problem in problems:
        trace_from(problem, [])  # A field that is wrong must not be blamed on the answer.
        if subject_named(problem.algorithm).fair(problem) != problem:
            raise InputError(
                "a problem needs two different rows, and the protocol's labels, each with weight"
            )
    return problems


def _extended(problems: Iterable[Problem], weights: bool, rate: bool) -> Iterator[Problem]:
    """The problems with those optional fields that are supported, in turn and together."""
    for number, problem in enumerate(problems):
        turn, variety = divmod(number, 4)
        if weights and variety & 1:
            pattern = cycle(_WEIGHTS[turn % len(_WEIGHTS)])
            problem = problem.but(initial_weights=list(islice(pattern, len(problem.labels))))
        if rate and variety & 2:
            problem = problem.but(learning_rate=_RATES[turn % len(_RATES)])
        yield problem


@define
class _Run:
    """The trials so far, and what they have taught."""

    program: Implementation
    timeout: float
    budget: float
    trials: list[Trial] = field(factory=list)
    any_scale: bool = True
    is_cut_short: bool = False
    began: float = field(factory=time.monotonic)

    def attempt(self, problem: Problem) -> Trial:
        return attempt(self.program, problem, self.timeout, self.any_scale)

    def is_late(self, share: float) -> bool:
        is_late = time.monotonic() - self.began > share * self.budget
        self.is_cut_short |= is_late
        return is_late

    def has_hung(self) -> bool:
        return any(each.kind == "hang" for each in self.trials)

    def set(self, problems: Iterable[Problem]) -> None:
        """Time may cut these short only once the verdict is known."""
        for problem in problems:
            is_mute = any(each.kind and each.trace is None for each in self.trials)
            if self.has_hung() or (is_mute and self.is_late(0.5)):
                return
            if not (is_large(problem) and any(each.words == TOO_SLOW for each in self.trials)):
                self.trials.append(self.attempt(problem))

    def learn_vote_scale(self) -> None:
        """A short run fits any scale. Hold it to the usual ones if the long runs all keep them."""
        scales = {
            each.comparison.vote_scale
            for each in self.trials
            if each.comparison and each.comparison.rounds_on_scale >= _ROUNDS_TO_SHOW_A_SCALE
        }
        if scales and scales <= set(USUAL_SCALES):
            self.any_scale = False
            self.trials = [
                judged(each.problem, each.trace, False) if each.comparison and each.trace else each
                for each in self.trials
            ]

    def search(self, problems: Iterator[Problem], cases: int) -> None:
        has_departed, has_hung = bool(faults(self.trials)), self.has_hung()
        while len(self.trials) < (min(cases, _CASES_ONCE_DEPARTED) if has_departed else cases):
            if has_hung or self.is_late(0.5 if has_departed else 1):
                return
            self.trials.append(trial := self.attempt(next(problems)))
            has_departed |= trial.kind not in (None, "gives-up")
            has_hung = trial.kind == "hang"

    def finding(self, group: list[Trial]) -> Finding:
        smallest = min(group, key=lambda trial: trial.problem.size)
        if smallest.kind != "hang" or len(smallest.problem.labels) > _READABLE_ROWS:
            self.began = time.monotonic()  # Each finding has half the budget for its shrinking.
            smallest = shrunk(smallest, self.attempt, lambda: not self.is_late(0.5))
        return finding(smallest, group, self.any_scale)

    def replayed(
        self, saved: list[Problem], long_runs: list[Problem], hard: list[Problem]
    ) -> tuple[list[Trial], list[Finding]]:
        """The other problems are only evidence: of the vote scale, the cause, and giving up."""
        self.trials = list(map(self.attempt, saved))
        self.set(long_runs)
        if any(each.kind == "gives-up" for each in self.trials[: len(saved)]):
            self.set(hard)
        self.learn_vote_scale()
        asked = self.trials[: len(saved)]
        confirmed = {group[0].symptom for group in faults(self.trials)}
        return asked, [
            finding(each, [it for it in self.trials if it.symptom == each.symptom], self.any_scale)
            for each in asked
            if each.kind is not None and (each.kind != "gives-up" or each.symptom in confirmed)
        ]

    def result(self, trials: list[Trial], found: list[Finding], seed: int) -> ProbeResult:
        notes = list(self.program.notes())
        if self.is_cut_short:
            notes.append("The time budget cut the work short, so another run may differ.")
        if not found:
            notes += _remarks(trials)
        return ProbeResult(
            algorithm=trials[0].problem.algorithm,
            seed=seed,
            cases=len(trials),
            findings=tuple(found),
            notes=tuple(notes),
            not_exercised=() if found else _gaps(trials),
        )


def _remarks(trials: list[Trial]) -> Iterator[str]:
    yield from dict.fromkeys(each.words for each in trials if each.words and each.kind is None)
    if any(each.kind == "gives-up" for each in trials):
        yield "It sometimes stops where a stump had an edge, as a learner that resamples may."
    decimals = [it.trace.decimals for it in trials if it.trace and it.trace.decimals is not None]
    if decimals:
        yield f"It declares {min(decimals)} decimals; a fault smaller than that cannot show."


def _gaps(trials: list[Trial]) -> tuple[str, ...]:
    """What no trial exercised."""
    each = [list(not_exercised(trial.comparison)) for trial in trials if trial.comparison]
    common = [gap for gap in each[0] if all(gap in gaps for gaps in each)] if each else ["a round"]
    return (*common, *_NEVER_EXERCISED)
