"""The published strategies reach the corners that they claim."""

from itertools import combinations, groupby, product

import numpy as np
import pytest
from attrs import astuple
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from refboost import ALGORITHMS, Dataset, Reason, Settings, adaboost, laws
from refboost.conformance.abilities import Abilities
from refboost.conformance.strategies import (
    Lookup,
    Sample,
    ScriptedLearner,
    contested_samples,
    counterexample,
    datasets,
    learnable_samples,
    learning_rates,
    run_settings,
    runs,
    samples,
    weak_learners,
)
from refboost.laws import Run

# The draws depend on which modules are loaded, so a rare corner needs room to spare.
SEARCH = settings(max_examples=9000, phases=[Phase.generate], derandomize=True, database=None)


def pairs(sample):
    weighted = zip(sample.rows, sample.labels, sample.weights, strict=True)
    return combinations([(row, label) for row, label, weight in weighted if weight], 2)


SAMPLES = {
    "tied values": lambda s: any(a[0] == b[0] and a != b for (a, _), (b, _) in pairs(s)),
    "duplicates": lambda s: any(a == b for a, b in pairs(s)),
    "contradictions": lambda s: any(a[0] == b[0] and a[1] != b[1] for a, b in pairs(s)),
    "zero weights": lambda s: 0 in s.weights,
    "extreme weights": lambda s: (
        max(s.weights) >= 1e300 and any(0 < w <= 1e-300 for w in s.weights)
    ),
    "missing values": lambda s: any(None in row for row in s.rows),
    "categories": lambda s: s.categorical,
    "one class": lambda s: len(set(s.labels)) == 1 < len(s.labels),
}


def any_round(test):
    return lambda run: any(map(test, run.model.rounds))


RUNS = {
    "exact": lambda run: run.settings.exact and len(run.model.rounds) > 2,
    "float": lambda run: not run.settings.exact and len(run.model.rounds) > 2,
    "another rate": lambda run: run.settings.learning_rate != 1,
    "error 0": lambda run: run.model.stop.reason is Reason.PERFECT,
    "error 1/2": lambda run: run.model.stop.reason is Reason.NO_EDGE,
    "negative alpha": any_round(lambda each: -np.inf < each.alpha < 0),
    "error below 1e-300": any_round(lambda each: 0 < each.error < 1e-300),
    "arbitrary hypotheses": any_round(lambda each: isinstance(each.hypothesis, Lookup)),
}


@pytest.mark.parametrize("corner", SAMPLES)
def test_samples_reach(corner):
    assert SAMPLES[corner](find(samples(), SAMPLES[corner], settings=SEARCH))


@pytest.mark.parametrize("corner", RUNS)
def test_runs_reach(corner):
    assert RUNS[corner](find(runs(adaboost), RUNS[corner], settings=SEARCH))


def test_runs_reach_tied_votes():
    """They are rare, except at rate 2, where a repeated hypothesis cancels its own vote."""

    def has_tie(run):
        return len(run.model.rounds) > 1 and 0 in run.model.scores(run.data.features)

    at_rate_two = runs(adaboost, settings=st.just(Settings(2.0)))
    assert has_tie(find(at_rate_two, has_tie, settings=SEARCH))


def test_an_arbitrary_hypothesis_cannot_tell_zero_from_minus_zero():
    data = Dataset.from_arrays([[0.0], [-0.0], [1.0]], [0, 1, 1])
    stage = next(adaboost.run(data, learner=ScriptedLearner(((0, 0, 0),))))
    assert stage.predictions.tolist() == [1, 1, 1]


@given(contested_samples(max_classes=3))
def test_no_hypothesis_is_perfect_on_a_contested_sample(sample):
    assert len(sample.rows) == len(sample.labels) == len(sample.weights) <= 12
    assert (len(set(sample.rows[-3:])), sample.weights[-3:]) == (1, (1, 1, 1))
    assert sample.labels[-3:] in [(0, 1, 1), (1, 0, 0)]


@given(learnable_samples())
def test_a_learnable_sample_is_an_interval_amid_the_other_class(sample):
    labels, sizes = zip(*((it, len([*run])) for it, run in groupby(sample.labels)), strict=True)
    assert labels in [(0, 1, 0), (1, 0, 1)]
    assert {*sizes, *sample.weights} <= {1, 2, 3}
    assert [row[0] for row in sample.rows] == [*range(sum(sizes))]


@given(samples(max_classes=1, max_rows=2, max_columns=1, missing=False, categories=False))
def test_a_sample_keeps_to_its_limits(sample):
    assert (len(sample.rows) <= 2, {*sample.labels}, any(sample.weights)) == (True, {0}, True)
    assert all(isinstance(cell, float) for (cell,) in sample.rows)


@given(weak_learners(max_rows=3, max_rounds=2), run_settings(st.sampled_from([0.5, 3])))
def test_scripts_and_settings_keep_to_their_limits(learner, chosen):
    assert np.shape(learner.shifts) in [(1, 3), (2, 3)]
    assert (chosen.exact, chosen.bit_budget) == (False, 2048)


def test_abilities_are_found_by_starting():
    found = [Abilities.of(ALGORITHMS[it]) for it in ("adaboost", "logitboost", "arc-x4")]
    assert list(map(astuple, found)) == [(0, 1, 1), (1, 0, 1), (1, 1, 0)]
    assert not Abilities.of(ALGORITHMS["glmboost"], loss="binomial").many_classes


@given(st.sampled_from(["lpboost", "tradaboost", "adaboost.r2", "gboost"]).flatmap(runs))
def test_a_run_keeps_to_what_its_algorithm_accepts(run):
    assert not run.settings.exact
    assert getattr(run.settings, "requested_rounds", 6) == 6


def drawn(strategy, count=200):
    """The values in a fixed number of examples."""
    found = []

    @settings(max_examples=count, phases=[Phase.generate], derandomize=True, database=None)
    @given(strategy)
    def collect(value):
        found.append(value)

    collect()
    return found


def test_a_sample_declares_its_categories():
    assert Sample(((1.0,), (2.0,)), (0, 1), (1, 1), (0,)).dataset().schema.columns[0].categories


def test_tiny_samples_reach_one_row_and_are_never_weightless():
    found = drawn(samples(max_rows=2, max_columns=1, weights=[st.just(0), st.just(3)]), 40)
    assert {each.weights for each in found} == {(1,), (1, 0), (3,), (3, 3)}
    for each in found:
        assert not any(
            isinstance(cell, float if each.categorical else str) for (cell,) in each.rows
        )


def test_datasets_and_contested_samples_have_as_many_classes_as_asked():
    assert {len(each.classes) for each in drawn(datasets(max_classes=1), 3)} == {1}
    for each in drawn(contested_samples(max_classes=1), 5):
        assert set(each.labels[:-3]) == {0}
        assert each.rows[-1] in each.rows[:-3]


def test_a_script_shifts_each_rows_class_and_repeats():
    data = Dataset.from_arrays([[0], [1], [2]], [0, 1, 2])
    search = ScriptedLearner(((0,), (1,), (2, 0))).prepare(data)
    said = [search(None, (0, it)).predict([[0], [1], [2], [9]]).tolist() for it in (1, 2, 3, 4)]
    assert said == [[0, 1, 2, 0], [1, 2, 0, 0], [2, 1, 1, 0], [0, 1, 2, 0]]


def test_scripts_have_each_shift_and_length():
    found = {each.shifts for each in drawn(weak_learners(max_rows=1, max_rounds=2))}
    assert found == {it for size in (1, 2) for it in product([(0,), (1,), (2,)], repeat=size)}


@pytest.mark.parametrize(("greatest", "usual"), [(0.7, {0.1, 0.5}), (11, {0.1, 0.5, 1, 2, 10})])
def test_learning_rates_are_the_usual_ones_the_greatest_and_others(greatest, usual):
    found = set(drawn(learning_rates(greatest)))
    assert found > {*usual, greatest}
    assert (0 < min(found) < 0.1, max(found)) == (True, greatest)


def test_only_rates_of_one_and_two_are_ever_exact():
    found = drawn(run_settings(st.sampled_from([1, 2, 3])))
    assert {(it.learning_rate, it.exact, it.bit_budget) for it in found} == {
        (rate, exact and rate < 3, 2048) for rate in (1, 2, 3) for exact in (False, True)
    }


def test_learnable_samples_have_either_class_outside_and_each_size_and_weight():
    found = drawn(learnable_samples(), 30)
    assert {each.labels[0] for each in found} == {0, 1}
    assert {weight for each in found for weight in each.weights} == {1, 2, 3}
    assert min(len(each.labels) for each in found) == 3
    assert {row[1] for each in found for row in each.rows} == {0, 1, 2, 3}


CONTESTED = Dataset.from_arrays([[0], [0], [1], [2], [3]], [0, 1, 1, 0, 1])


def test_a_run_has_the_data_learner_settings_and_rounds_that_it_is_given():
    learner, chosen = ScriptedLearner(((0, 0, 0, 0, 1), (0, 0, 1, 0, 0))), Settings(0.5)
    given = {"data": CONTESTED, "learners": learner, "settings": chosen}
    (run,) = drawn(runs(adaboost, rounds=2, **{key: st.just(it) for key, it in given.items()}))
    assert (run.data, run.settings, len(run.model.rounds)) == (CONTESTED, chosen, 2)
    assert isinstance(run.model.rounds[0].hypothesis, Lookup)


@pytest.mark.parametrize(
    ("name", "has_rates", "is_scripted"), [("adaboost", 1, 1), ("arc-x4", 0, 1), ("adtree", 1, 0)]
)
def test_runs_vary_what_their_algorithm_lets_them(name, has_rates, is_scripted):
    found = drawn(runs(name, data=st.just(CONTESTED), rounds=1), 60)
    kinds = {type(each.hypothesis) for run in found for each in run.model.rounds}
    assert (Lookup in kinds) == is_scripted
    assert any(run.settings.learning_rate != 1 for run in found) == has_rates


def test_a_counterexample_is_sought_as_often_as_asked_and_alike_each_time():
    def tried():
        seen = []

        @laws.law(Run)
        def never_broken(run):
            seen.append(run.settings.learning_rate)
            yield laws.at_most("zero", 0, 1)

        subjects = runs(adaboost, data=st.just(CONTESTED), rounds=1, settings=rates)
        assert counterexample(never_broken, subjects, tries=7) is None
        return seen

    rates = st.floats(0.1, 1).map(Settings)
    assert len(first := tried()) == 7
    assert tried() == first
