"""Which tests to try on which mutants. A mutant is caught only by a test that fails on it alone.

Most mutants fail one of their first few tests. The rest would each need minutes of tests, so they
run in groups: a test that passes with a whole group in place is taken to pass with each member. If
one member hides another's change, that can only lower the score.
"""

import math
from bisect import bisect_left
from collections import Counter
from functools import cache
from itertools import accumulate, chain, islice

from tests.mutation.forks import ITEMS, SECONDS, first_failure

SECONDS_ALONE = 0.3

# Forks inherit these: each mutant's tests, and the number of lines that each test runs.
REACHING, WIDTHS = {}, Counter()


def alone(record, mutants):
    """The verdicts on those of a file's mutants that fail one of their likeliest tests."""
    killers, verdicts = [], {}
    for mutant in mutants:
        tests = _likeliest_first(REACHING[mutant], killers)
        starts = accumulate(map(SECONDS.get, tests), initial=0)
        tests = tests[: bisect_left(list(starts), SECONDS_ALONE)]
        if failure := first_failure([mutant], [*record.killers.get(mutant.digest, ()), *tests]):
            killers.append(failure[0])
            record.add(mutant, *failure)
            verdicts[mutant] = failure[1]
    return verdicts


def together(record, longest, group):
    """Run the tests that reach the group, quickest first, and take out the mutants that fail one.

    Returns their verdicts, and the mutants that fail a test only in company.
    """
    group, verdicts, quarrelsome = sorted(group, key=lambda it: len(REACHING[it])), {}, []
    tests = sorted((it for it in _reaching(group) if SECONDS[it] <= longest), key=SECONDS.get)
    cleared = Counter()  # For each test, how many of the first suspects have passed it.
    while failure := first_failure(group, tests):
        test = failure[0]
        suspects = sorted(group, key=lambda it: test not in REACHING[it])
        first = cleared[test] = _first_needed(suspects, test, cleared[test])
        for suspect in suspects[first:]:  # A test that catches one often catches its neighbours.
            if not (failure := first_failure([suspect], [test])):
                break
            record.add(suspect, *failure)
            verdicts[suspect] = failure[1]
            group.remove(suspect)
        if suspects[first] in group:
            group.remove(suspects[first])
            quarrelsome += [suspects[first]] * bool(group)
        tests = list(filter(_reaching(group).__contains__, tests[tests.index(test) :]))
    return verdicts, quarrelsome


def _reaching(group):
    return set().union(*map(REACHING.get, group))


def _first_needed(suspects, test, low):
    """The place of the last in the shortest run of suspects that fails, by bisection from `low`.

    A suspect that many tests reach has passed many already, so it counts for less. One that this
    test did not reach counts for very little, but a cache may have hidden it.
    """
    chances = list(
        accumulate((1 if test in REACHING[it] else 1e-6) / len(REACHING[it]) for it in suspects)
    )
    high = len(suspects) - 1
    while low < high:
        half = ((chances[low - 1] if low else 0) + chances[high]) / 2
        middle = bisect_left(chances, half, low, high - 1)
        low, high = (
            (low, middle) if first_failure(suspects[: middle + 1], [test]) else (middle + 1, high)
        )
    return high


def _likeliest_first(tests, killers):
    """A test comes sooner if it is quick, runs few lines, or caught a neighbour.

    It comes later the more cases of its function reach the mutant, and the more of those have been
    listed.
    """
    killers = dict.fromkeys(test for test in killers[::-1] if test in tests)
    reaching, listed, turns = Counter(map(_function_of, tests)), Counter(), {}
    for test in sorted(tests, key=lambda it: (it not in killers, SECONDS[it])):
        listed[name := _function_of(test)] += 1
        cost = (SECONDS[test] + 0.005) * WIDTHS[test] / (1 + 9 * (test in killers))
        turns[test] = cost * math.sqrt(listed[name]) * reaching[name] / _cases()[name]
    return list(dict.fromkeys(chain(islice(killers, 1), sorted(tests, key=turns.get))))


@cache
def _function_of(test):
    return ITEMS[test].nodeid.partition("[")[0]


@cache
def _cases():
    return Counter(map(_function_of, range(len(ITEMS))))
