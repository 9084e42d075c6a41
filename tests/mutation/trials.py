"""A pytest plugin that collects once, then tries each mutant in a forked process.

`mutmut run` would start pytest and collect again for every mutant, which costs more than the tests.
"""

import gc
import math
import os
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import accumulate, chain, islice
from multiprocessing import RawArray, get_context
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, settings
from tqdm import tqdm

from tests.mutation.mutants import live_functions

EXAMPLES = 10
LONGEST_TEST = 10
"""A test that needs more seconds than this is not used."""
MOST_BYTES = 2**32
# Anything else, such as a crash, is reported with the survivors.
VERDICTS = {0: "survived", 1: "killed", -signal.SIGPROF: "timed out"}
CAUGHT = {"killed", "timed out", "killed earlier"}
AT_IMPORT = "run only on import"

ITEMS = []


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


@cache
def function_of(test):
    return ITEMS[test].nodeid.partition("[")[0]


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


class Trials:
    def __init__(self, mutants, part, options):
        self.mutants, self.part, self.options = mutants, part, options
        self.seconds, self.covering, self.verdicts = {}, defaultdict(set), {}
        self.kills, self.sound = defaultdict(list), {}

    def pytest_sessionstart(self):
        phases = Phase.explicit, Phase.generate
        quick = settings.get_profile("quick")
        settings.register_profile("mutation", quick, max_examples=EXAMPLES, phases=phases)
        settings.load_profile("mutation")
        self.tracer = new_tracer()

    def pytest_runtestloop(self, session):
        if session.testsfailed or not self.mutants:
            pytest.exit("there are no mutants, or the tests cannot be collected", 2)
        for file in {mutant.file for mutant in self.mutants}:
            import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
        self.tracer.stop()
        self.imported = lines_by_context(self.tracer)
        self.set_compiling()
        ITEMS.extend(session.items)
        self.cases = Counter(map(function_of, range(len(ITEMS))))
        batches = [
            range(first, len(ITEMS), self.options.jobs) for first in range(self.options.jobs)
        ]
        with get_context("fork").Pool(self.options.jobs) as pool:
            for seconds, lines, modules in pool.map(survey, batches):
                self.seconds |= seconds
                for line, tests in lines.items():
                    self.covering[line] |= {int(it) for it in tests if it} & seconds.keys()
                for name in modules:  # Or else every fork would import them again.
                    with suppress(Exception):
                        import_module(name)
        self.widths = Counter(chain.from_iterable(self.covering.values()))
        self.functions = live_functions()
        for each in self.mutants:
            if not self.functions[each.file.resolve(), each.function]:
                pytest.exit(f"{each.place} is not among the loaded functions", 2)
        gc.freeze()
        self.try_all()
        session.testsfailed = int(self.share(self.scored()) < self.part.least_caught)
        return True

    def set_compiling(self):
        from refboost import ALGORITHMS, Dataset, InputError
        from refboost.learners.splits import loops

        loops.steps_left = -1 if self.part.is_compiled else math.inf
        for algorithm in ALGORITHMS.values():  # Load the compiled loops once, for every fork.
            for labels in [0, 1, 0, 1], [0, 1, 2, 1]:
                with suppress(InputError):
                    algorithm.fit(Dataset.from_arrays([[1], [2], [3], [4]], labels), 2)

    def lines_of(self, mutant):
        return [
            (mutant.file.resolve(), line) for line in range(mutant.lines[0], mutant.lines[1] + 1)
        ]

    def tests_for(self, mutant):
        """The likeliest to catch it for their cost come first.

        A test comes sooner if it is quick, runs few lines, or caught a neighbour. It comes later
        the more cases of its function reach the mutant, and the more of those have been listed.
        """
        tests = set().union(*(self.covering[line] for line in self.lines_of(mutant)))
        killers = dict.fromkeys(test for test in self.kills[mutant.file][::-1] if test in tests)
        reaching, listed, turns = Counter(map(function_of, tests)), Counter(), {}
        for test in sorted(tests, key=lambda it: (it not in killers, self.seconds[it])):
            listed[name := function_of(test)] += 1
            cost = (self.seconds[test] + 0.005) * self.widths[test] / (1 + 9 * (test in killers))
            turns[test] = cost * math.sqrt(listed[name]) * reaching[name] / self.cases[name]
        ordered = list(dict.fromkeys([*islice(killers, 1), *sorted(tests, key=turns.get)]))
        starts = accumulate(map(self.seconds.get, ordered), initial=0)
        return [
            it for it, start in zip(ordered, starts, strict=False) if start < self.options.seconds
        ]

    def fork(self, mutant, tests, reached, slot):
        """Start a process that exits with 1 at its first failure, which is at `reached[slot]`."""
        if pid := os.fork():
            return pid
        code = 2
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
            for function in (
                self.functions[mutant.file.resolve(), mutant.function] if mutant else ()
            ):
                function.__code__ = mutant.code()
            for reached[slot] in tests:
                # Processor time, so that a busy machine kills no mutant.
                signal.setitimer(signal.ITIMER_PROF, 1 + 3 * self.seconds[reached[slot]])
                if not passes(ITEMS[reached[slot]]):
                    code = 1
                    break
            else:
                code = 0
        finally:
            os._exit(code)

    def is_sound(self, test):
        """If a test failed merely for being forked, its mutants would pass for killed."""
        if test not in self.sound:
            self.sound[test] = not os.waitpid(self.fork(None, [test], [0], 0), 0)[1]
        return self.sound[test]

    def try_all(self):
        record = self.options.record
        known = set(record.read_text().split() if record and record.exists() else ())
        reached, running = RawArray("i", len(self.mutants)), {}

        def start(slot):
            tests = [it for it in self.tests_for(self.mutants[slot]) if self.sound.get(it, True)]
            running[self.fork(self.mutants[slot], tests, reached, slot)] = slot, bool(tests)

        def finish_one():
            pid, status = os.wait()
            slot, is_reached = running.pop(pid)
            mutant, verdict = (
                self.mutants[slot],
                VERDICTS.get(os.waitstatus_to_exitcode(status), "crashed"),
            )
            if verdict in CAUGHT and not self.is_sound(reached[slot]):
                return start(slot)
            if not is_reached:
                is_imported = any(line in self.imported for line in self.lines_of(mutant))
                verdict = AT_IMPORT if is_imported else "not reached"
            self.verdicts[mutant] = verdict
            if verdict in CAUGHT:
                self.kills[mutant.file].append(reached[slot])
                if record:
                    with record.open("a") as file:
                        print(mutant.digest, file=file)
            elif verdict != AT_IMPORT:
                tqdm.write(
                    f"{verdict}{' (wording)' * mutant.is_wording}: {mutant.place}\n{mutant.change}"
                )
                sys.stdout.flush()
            return None

        for slot, mutant in enumerate(tqdm(self.mutants, unit="mutant", disable=None)):
            if mutant.digest in known:
                self.verdicts[mutant] = "killed earlier"
                continue
            while len(running) >= self.options.jobs:
                finish_one()
            start(slot)
        while running:
            finish_one()

    def scored(self):
        return [mutant for mutant, verdict in self.verdicts.items() if verdict != AT_IMPORT]

    def share(self, mutants):
        return sum(self.verdicts[each] in CAUGHT for each in mutants) / max(len(mutants), 1)

    def pytest_terminal_summary(self, terminalreporter):
        groups = defaultdict(list)
        for each in self.scored():
            for name in str(each.file.parent), "wording" if each.is_wording else "logic", "total":
                groups[name].append(each)
        for name, mutants in sorted(groups.items()):
            terminalreporter.line(f"{name}: {self.share(mutants):.1%} of {len(mutants)} caught")
        terminalreporter.line(f"{len(self.seconds)} of {len(ITEMS)} tests were used")
        terminalreporter.line(
            ", ".join(f"{n} {it}" for it, n in Counter(self.verdicts.values()).items())
        )
