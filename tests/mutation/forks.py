"""Run collected tests in a forked process, which may take on mutants first."""

import os
import resource
import signal
import sys
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache
from multiprocessing import RawValue
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from _pytest.warnings import catch_warnings_for_item

from tests.mutation.mutants import by_function, code_with

LONGEST_TEST = 10
"""A test that needs more seconds than this is not used."""
MOST_BYTES = 2**32
CAUGHT = {1: "killed", -signal.SIGPROF: "timed out"}
"""By exit code. Anything else, such as a crash, is reported with the survivors."""

# Forks inherit these: the tests, their seconds by number, and the package's functions.
ITEMS, SECONDS, FUNCTIONS = [], {}, {}


def passes(item):
    with catch_warnings_for_item(item.config, item.ihook, "runtest", item):  # For its own filters.
        return not any(report.failed for report in runtestprotocol(item, log=False))


def lines_by_context(tracer):
    data, found = tracer.get_data(), defaultdict(set)
    for file in data.measured_files():
        for line, contexts in data.contexts_by_lineno(file).items():
            found[Path(file), line].update(contexts)
    return found


def new_tracer():
    tracer = coverage.Coverage(data_file=None, include=["refboost/*"], config_file=False)
    tracer.start()
    return tracer


def survey(numbers):
    """Run tests with no mutant. Returns their times, the lines that they run, and their imports."""
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it takes too long"))
    tracer, seconds = new_tracer(), {}
    for number in numbers:
        tracer.switch_context(str(number))
        start = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, LONGEST_TEST, 0.5)
        with suppress(pytest.fail.Exception):
            if passes(ITEMS[number]):
                seconds[number] = time.process_time() - start
        signal.setitimer(signal.ITIMER_PROF, 0)
    tracer.stop()
    return seconds, lines_by_context(tracer), list(sys.modules)


def first_failure(mutants, tests):
    """The first test that fails because of `mutants`, and how it fails. None if they all pass."""
    while failure := _forked(mutants, tests):
        test, verdict = failure
        if (seconds := _seconds_in_a_fork(test)) is None:
            tests = tests[tests.index(test) + 1 :]
        elif verdict == "timed out" and seconds > SECONDS[test]:  # The survey's caches were warm.
            SECONDS[test], tests = seconds, tests[tests.index(test) :]
        else:
            return failure
    return None


@cache
def _seconds_in_a_fork(test):
    """None if the test fails merely for being forked, or else its mutants would pass for killed."""
    start = sum(os.times()[2:4])
    return None if _forked([], [test], LONGEST_TEST) else sum(os.times()[2:4]) - start


def _forked(mutants, tests, grace=1):
    if not tests:
        return None
    codes = {name: code_with(each) for name, each in by_function(mutants).items()}
    reached = RawValue("i", tests[0])
    if pid := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        return (reached.value, CAUGHT.get(code, "crashed")) if code else None
    code = 2
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        for name, changed in codes.items():
            for function in FUNCTIONS[name]:
                function.__code__ = changed
        for reached.value in tests:
            # Processor time, so that a busy machine kills no mutant.
            signal.setitimer(signal.ITIMER_PROF, grace + 3 * SECONDS[reached.value])
            if code := int(not passes(ITEMS[reached.value])):
                break
    finally:
        os._exit(code)
