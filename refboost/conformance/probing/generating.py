"""Problems drawn by Hypothesis."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

import hypothesis
from hypothesis import configuration
from hypothesis import strategies as st

from refboost.conformance.probing.problem import Problem

_BATCH = 100


@st.composite
def classification_problems(
    draw: st.DrawFn, class_counts: Sequence[int], algorithm: str
) -> Problem:
    """Few distinct values, so that ties and contradictory rows are common."""
    spread = draw(st.sampled_from([3, 1, 7, 20]))
    unit, origin = draw(st.sampled_from([(1, 0), (0.25, -2), (10, 100)]))
    value = st.integers(0, spread).map(lambda steps: origin + unit * steps)
    label = st.integers(0, draw(st.sampled_from(class_counts)) - 1)
    row = st.tuples(st.tuples(*[value] * draw(st.integers(1, 3))), label)
    size = draw(st.sampled_from([*range(3, 13), 16, 24]))
    rows, labels = zip(*(draw(row) for _ in range(size)), strict=True)
    return Problem.of(algorithm, rows, labels, draw(st.sampled_from([5, 1, 2, 3, 8, 12, 25])))


def drawn(strategy: st.SearchStrategy[Problem], seed: int) -> Iterator[Problem]:
    """An endless stream, which depends only on `seed` and on the version of Hypothesis."""
    for batch in count():
        yield from _batch(strategy, f"{seed}/{batch}")


def _batch(strategy: st.SearchStrategy[Problem], seed: str) -> list[Problem]:
    """The program runs outside Hypothesis, which would reseed it and take a flaky one amiss."""
    problems: list[Problem] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_BATCH,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def collect(problem: Problem) -> None:
        problems.append(problem)

    with _passing_home():
        collect()
    return problems


@contextmanager
def _passing_home() -> Iterator[None]:
    """Even with no database, Hypothesis writes caches into the working directory."""
    before = vars(configuration).get("__hypothesis_home_directory")
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(before)
