"""A pytest plugin that collects once, then tries each mutant in a forked process.

`mutmut run` would start pytest and collect again for every mutant, which costs more than the tests.
"""

import gc
import os
import resource
import signal
from collections import Counter, defaultdict
from itertools import accumulate
from multiprocessing import RawArray

import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, settings
from mutmut.mutation.trampoline import set_mutant_under_test
from mutmut.state import state
from tqdm import tqdm

LEAST_KILLED = 0.95
EXAMPLES = 10
MOST_BYTES = 2**32
# Anything else, such as a crash, is reported with the survivors.
VERDICTS = {0: "survived", 1: "killed", -signal.SIGPROF: "timed out"}
CAUGHT = {"killed", "timed out", "killed earlier"}


class Trials:
    def __init__(self, mutants, jobs, record, budget):
        self.mutants, self.jobs, self.record, self.budget = mutants, jobs, record, budget
        self.seconds = {}
        self.covering = defaultdict(list)
        self.verdicts = {}

    def pytest_sessionstart(self):
        phases = Phase.explicit, Phase.generate
        quick = settings.get_profile("quick")
        settings.register_profile("mutation", quick, max_examples=EXAMPLES, phases=phases)
        settings.load_profile("mutation")

    def pytest_runtestloop(self, session):
        if session.testsfailed or not self.mutants:
            pytest.exit("there are no mutants, or the tests cannot be collected", 2)
        self.survey(session.items)
        gc.freeze()
        # If tests failed merely for being forked, every mutant would pass for killed.
        if os.waitpid(self.fork("", session.items, [0], 0), 0)[1]:
            pytest.exit("the tests fail in a forked process with no mutant", 2)
        self.try_all()
        session.testsfailed = int(self.share() < LEAST_KILLED)
        return True

    def survey(self, items):
        """Run each test with no mutant, noting its time and the functions that it calls."""
        set_mutant_under_test("stats")
        for item in items:
            state()._stats.clear()
            reports = runtestprotocol(item, log=False)
            if any(report.failed for report in reports):
                pytest.exit(f"{item.nodeid} fails with no mutant", 2)
            self.seconds[item] = sum(report.duration for report in reports)
            for function in state()._stats:
                self.covering[function].append(item)
        set_mutant_under_test("")
        for tests in self.covering.values():
            tests.sort(key=self.turns(tests).get)

    def turns(self, tests):
        """When each test would end, were every file to run its own at once, quickest first."""
        spent, ends = Counter(), {}
        for test in sorted(tests, key=self.seconds.get):
            spent[test.path] += self.seconds[test]
            ends[test] = spent[test.path]
        return ends

    def fork(self, name, tests, reached, slot):
        """Start a process that exits with 1 at its first failure, which is at `reached[slot]`."""
        if pid := os.fork():
            return pid
        code = 2
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
            set_mutant_under_test(name)
            for reached[slot], item in enumerate(tests):
                # Processor time, so that a busy machine kills no mutant.
                signal.setitimer(signal.ITIMER_PROF, 2 + 5 * self.seconds[item])
                if any(report.failed for report in runtestprotocol(item, log=False)):
                    code = 1
                    break
            else:
                code = 0
        finally:
            os._exit(code)

    def affordable(self, tests):
        """The tests that would start within the budget. Leaving some out can only lose kills."""
        starts = accumulate(map(self.seconds.get, tests), initial=0)
        return [test for test, start in zip(tests, starts, strict=False) if start < self.budget]

    def try_all(self):
        recorded = self.record and self.record.exists()
        known = set(self.record.read_text().split() if recorded else ())
        reached = RawArray("i", len(self.mutants))
        running = {}

        def finish_one():
            pid, status = os.wait()
            slot, tests = running.pop(pid)
            mutant = self.mutants[slot]
            verdict = VERDICTS.get(os.waitstatus_to_exitcode(status), "crashed")
            self.verdicts[mutant] = verdict
            if verdict == "killed":
                # A test that kills one mutant is likely to kill its neighbours.
                order = self.covering[mutant.function]
                order.insert(0, order.pop(order.index(tests[reached[slot]])))
            else:
                tqdm.write(f"{verdict}: {mutant.name}\n{mutant.change}")
            if verdict in CAUGHT and self.record:
                with self.record.open("a") as file:
                    print(mutant.digest, file=file)

        for slot, mutant in enumerate(tqdm(self.mutants, unit="mutant", disable=None)):
            if mutant.digest in known:
                self.verdicts[mutant] = "killed earlier"
                continue
            if len(running) >= self.jobs:
                finish_one()
            tests = self.affordable(self.covering[mutant.function])
            running[self.fork(mutant.name, tests, reached, slot)] = slot, tests
        while running:
            finish_one()

    def share(self):
        return sum(verdict in CAUGHT for verdict in self.verdicts.values()) / len(self.mutants)

    def pytest_terminal_summary(self, terminalreporter):
        if not self.verdicts:
            return
        for folder in sorted({mutant.folder for mutant in self.mutants}):
            caught = [it in CAUGHT for each, it in self.verdicts.items() if each.folder == folder]
            terminalreporter.line(f"{folder}: {sum(caught)} of {len(caught)} caught")
        counts = ", ".join(f"{n} {it}" for it, n in Counter(self.verdicts.values()).most_common())
        terminalreporter.line(f"{len(self.mutants)} mutants: {counts}; {self.share():.1%} caught")
