"""A pytest plugin that collects once, then tries the mutants in forked processes.

`mutmut run` would start pytest and collect again for every mutant, which costs more than the tests.
"""

import gc
import math
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain, groupby
from multiprocessing import get_context

import pytest
from hypothesis import Phase, settings
from tqdm import tqdm

from tests.mutation import forks, hunt
from tests.mutation.forks import ITEMS, SECONDS
from tests.mutation.mutants import by_function, in_groups, live_functions
from tests.mutation.record import Record

EXAMPLES = 10
CAUGHT = {*forks.CAUGHT.values(), "killed earlier"}
AT_IMPORT = "run only on import"


class Trials:
    def __init__(self, mutants, part, options):
        self.mutants, self.part, self.options, self.verdicts = mutants, part, options, {}

    def pytest_sessionstart(self):
        phases = Phase.explicit, Phase.generate
        quick = settings.get_profile("quick")
        settings.register_profile("mutation", quick, max_examples=EXAMPLES, phases=phases)
        settings.load_profile("mutation")
        self.tracer = forks.new_tracer()

    def pytest_runtestloop(self, session):
        if session.testsfailed or not self.mutants:
            pytest.exit("there are no mutants, or the tests cannot be collected", 2)
        for file in {mutant.file for mutant in self.mutants}:
            import_module(".".join(file.with_suffix("").parts).removesuffix(".__init__"))
        self.tracer.stop()
        self.set_compiling()
        ITEMS.extend(session.items)
        self.survey()
        forks.FUNCTIONS.update(live_functions())
        if lost := by_function(self.mutants).keys() - forks.FUNCTIONS.keys():
            pytest.exit(f"{min(lost)} is not among the loaded functions", 2)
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

    def survey(self):
        """Find each test's time, and the tests that reach each mutant."""
        jobs, covering = self.options.jobs, defaultdict(set)
        batches = [range(first, len(ITEMS), jobs) for first in range(jobs)]
        with get_context("fork").Pool(jobs) as pool:
            for seconds, lines, modules in pool.map(forks.survey, batches):
                SECONDS.update(seconds)
                for line, tests in lines.items():
                    covering[line] |= {int(it) for it in tests if it} & seconds.keys()
                for name in modules:  # Or else every fork would import them again.
                    with suppress(Exception):
                        import_module(name)
        hunt.WIDTHS.update(chain.from_iterable(covering.values()))
        imported = forks.lines_by_context(self.tracer)
        for (file, (first, last)), mutants in groupby(self.mutants, lambda it: it[:2]):
            lines = [(file.resolve(), line) for line in range(first, last + 1)]
            tests = set().union(*(covering[line] for line in lines))
            for each in mutants:
                hunt.REACHING[each] = tests
                if not tests:
                    self.verdicts[each] = AT_IMPORT if imported.keys() & lines else "not reached"

    def try_all(self):
        record = Record(self.options.record)
        caught = [each for each in self.mutants if each.digest in record.standing]
        self.verdicts |= dict.fromkeys(caught, "killed earlier")
        untried = (each for each in self.mutants if each not in self.verdicts)
        files = [list(mutants) for _, mutants in groupby(untried, lambda it: it.file)]
        with get_context("fork").Pool(self.options.jobs) as pool:
            results = pool.imap_unordered(partial(hunt.alone, record), files)
            for verdicts in tqdm(results, "alone", len(files)):
                self.verdicts |= verdicts
            waiting = [each for each in self.mutants if each not in self.verdicts]
            while waiting:
                groups, waiting = in_groups(waiting), []
                results = pool.imap_unordered(
                    partial(hunt.together, record, self.options.longest), groups
                )
                for verdicts, quarrelsome in tqdm(results, "in groups", len(groups)):
                    self.verdicts |= verdicts
                    waiting += quarrelsome
        for each in self.mutants:
            verdict = self.verdicts.setdefault(each, "survived")
            if verdict not in {*CAUGHT, AT_IMPORT}:
                print(f"{verdict}{' (wording)' * each.is_wording}: {each.place}\n{each.change}")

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
        terminalreporter.line(f"{len(SECONDS)} of {len(ITEMS)} tests were used")
        terminalreporter.line(
            ", ".join(f"{n} {it}" for it, n in Counter(self.verdicts.values()).items())
        )
