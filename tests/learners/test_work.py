"""How much the search does, counted and not timed, and when it turns to the compiler."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest
from scipy import sparse

from refboost import Dataset, RegressionTreeLearner, StumpLearner, TreeLearner
from refboost.learners.splits import columns, compiler, loops
from refboost.learners.splits.error import TwoClassError
from refboost.learners.splits.whole_table import TableSearch
from refboost.values.distribution import float_distribution

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(1000, 2))


def bin_sizes(values, **options):
    data = Dataset.from_arrays(values, np.zeros(values.shape[0]), **options)
    table = columns.sort_columns(data.features, keeps_values=False)[0]
    return np.diff(columns.column_of(table, 0)[1]).tolist()


def test_a_bin_has_about_half_the_root_of_the_rows_and_a_column_under_256_bins():
    sizes = [columns.bin_size(rows) for rows in (10, 10_000, 10**6)]
    assert sizes == [16, 50, 4001]


@pytest.mark.parametrize(
    ("counts", "sizes"),
    [
        ([1] * 40, [16, 16, 8]),
        ([1] * 15 + [3] + [1] * 10, [15, 13]),
        ([1] * 5 + [40] + [1] * 10, [5, 40, 3, 7]),
        ([1] * 5 + [40], [5, 40]),
        ([40, 40], [40, 40]),
    ],
)
def test_no_value_spans_two_bins_and_a_long_one_has_its_own(counts, sizes):
    values = np.append(np.arange(len(counts)).repeat(counts), [math.nan] * 2)
    assert bin_sizes(values[:, None]) == [*sizes, 2]


def test_a_sparse_column_has_an_empty_bin_for_its_zeros_and_text_has_one_bin():
    assert bin_sizes(sparse.csc_array([[0.5], [0], [-1], [2], [0.0]])) == [1, 0, 2, 0]
    words = np.array([[f"a{row} b{row // 2}"] for row in range(20)])
    assert bin_sizes(words, text=[0], ngrams=1) == [40, 0]


def visits(table, labels):
    """How often the search for a stump adds each row to a sum, on average."""
    calls = Counter()

    class Counting(TwoClassError):
        def add(self, statistics, row):
            calls["add"] += 1
            super().add(statistics, row)

    features, units = Dataset.from_arrays(table, labels).features, np.full(len(labels), 2**40)
    criterion = Counting(labels.astype(np.uint8), units.astype(object), 2, 0)
    TableSearch.of(features).best_split(criterion, criterion.units, object)
    return calls["add"] / len(labels)


def test_the_search_looks_inside_few_bins():
    """It sums the rows once, each column once, and the best column once more."""
    labels = X[:, 0] + RANDOM.normal(size=1000) / 4 > 0
    assert 4 < visits(X, labels) < 4.2
    assert visits(X.round(), labels) < 4.01


@pytest.mark.parametrize("fill", [0, 9, -9, math.nan])
def test_the_rows_of_a_columns_commonest_value_are_not_visited(fill):
    table = np.where(np.arange(1000)[:, None] < 300, X, fill)
    assert visits(table, table[:, 0] > 0.5) < 1 + 3 * 0.3 + 0.2


@pytest.mark.parametrize(
    ("left", "calls", "places"),
    [
        (10, [4, 6, 1], "PPC"),
        (1_000_000, [100_000], "P"),
        (999_999, [99_999, 100_000], "PC"),
        (999_999, [100_000, 0], "CC"),
    ],
)
def test_loops_are_compiled_once_the_budget_is_or_soon_will_be_spent(
    left, calls, places, monkeypatch
):
    monkeypatch.setattr(loops, "steps_left", left)
    monkeypatch.setattr(loops, "_compiled", lambda f, variant: lambda it: variant[0].upper())
    assert "".join(loops.run(lambda it: "P", steps, 1j) for steps in calls) == places


@pytest.mark.parametrize(
    ("learner", "steps"),
    [(StumpLearner(), 240), (TreeLearner(2), 800), (RegressionTreeLearner(None), 3360)],
)
def test_a_search_is_charged_for_its_cells_levels_and_statistics(learner, steps, monkeypatch):
    monkeypatch.setattr(loops, "steps_left", 10**6)
    search = learner.prepare(Dataset.from_arrays(X[:120], X[:120, 0] > 0))
    assert loops.steps_left == 10**6 - 240 // 8
    search(float_distribution(np.ones(120)), (0, 1))
    assert 0 <= 10**6 - 240 // 8 - steps - loops.steps_left <= 1


class Doubler(NamedTuple):
    factor: int

    def scaled_for_this_test(self, number):
        return self.factor * number


def test_a_loop_may_call_loops_and_methods_even_if_nothing_can_be_cached(monkeypatch):
    monkeypatch.setattr(loops, "LOOPS", [])
    names = {"loop": loops.loop}
    exec("@loop\ndef one(): return 1\ndef f(it): return it.scaled_for_this_test(3) + one()", names)
    assert loops.loop(Doubler) is Doubler
    assert [names["one"], Doubler.scaled_for_this_test] == loops.LOOPS
    function = loops._compiled(names["f"], "Doubler")
    assert function(Doubler(2)) == 7
    assert (function.targetoptions["nogil"], function.targetoptions["_nrt"]) == (True, False)


def test_cached_code_is_named_after_the_source_of_every_loop(monkeypatch):
    read = []
    monkeypatch.setattr(compiler.Path, "read_bytes", lambda path: read.append(path) or b"x")
    checksum = compiler._checksum.__wrapped__()
    monkeypatch.undo()
    assert checksum != compiler._checksum()
    files = {each.__code__.co_filename for each in loops.LOOPS}
    assert files | {str(read[-1].with_name("fixed_point.py"))} <= set(map(str, read))
    function = compiler.compiled(columns.bin_size, "int", [])
    assert function.py_func.__qualname__ == f"bin_size_int_{compiler._checksum():08x}"
    assert function.stats.cache_path
    assert (function.targetoptions["nogil"], function.targetoptions["_nrt"]) == (True, False)
