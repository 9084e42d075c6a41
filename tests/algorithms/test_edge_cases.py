"""Every expectation that data/edge-cases.json states."""

import json
import math
from fractions import Fraction
from itertools import islice, permutations
from pathlib import Path

import pytest

from refboost import Dataset, InputError, Reason, Settings, adaboost

FILE = Path(__file__).parents[1] / "data" / "edge-cases.json"
CASES = {case["name"]: case for case in json.loads(FILE.read_text())}
GOLDEN_ERROR = (3 - math.sqrt(5)) / 4
both_arithmetics = pytest.mark.parametrize("exact", [False, True])


def dataset(name):
    return Dataset.from_arrays(*map(CASES[name].get, ("features", "labels", "weights")))


def fitted(name, exact=False):
    return adaboost.fit(dataset(name), CASES[name]["rounds"], exact=exact), CASES[name]["features"]


@both_arithmetics
@pytest.mark.parametrize(
    "name", [name for name in CASES if "errors" in CASES[name] and name != "ids_beyond_2_53"]
)
def test_listed_errors(name, exact):
    listed = [Fraction(error) for error in CASES[name]["errors"]]
    if name == "edge_below_double_resolution" and not exact:
        listed = [0.5]
    stages = islice(adaboost.run(dataset(name), exact=exact), len(listed))
    errors = [(stage.round or stage.stop).error for stage in stages]
    assert errors == (listed if exact else pytest.approx(listed, rel=1e-14, abs=0))


@both_arithmetics
@pytest.mark.parametrize(
    ("name", "threshold"),
    [
        ("perfect_first_round", 2.5),
        ("one_class", None),
        ("timestamps_ten_seconds_apart", 1700000015),
        ("adjacent_doubles", 1.0000000000000002),
        ("zero_weight_row", 5),
        ("missing_feature", 2),
    ],
)
def test_perfect_cases(name, threshold, exact):
    model, rows = fitted(name, exact)
    (only,) = model.rounds
    assert (only.error, only.alpha, only.hypothesis.threshold) == (0, math.inf, threshold)
    assert (model.stop.reason, model.bound, model.error(dataset(name))) == (Reason.PERFECT, 0, 0)
    labels = [0, 0, 1] if name == "zero_weight_row" else CASES[name]["labels"]
    positions = [model.classes.tolist().index(label) for label in labels]
    assert model.predict(rows).tolist() == labels
    assert model.scores(rows).tolist() == [math.inf if it else -math.inf for it in positions]
    assert model.probabilities(rows)[range(len(rows)), positions].tolist() == [1] * len(rows)
    assert model.margins(rows, labels).tolist() == [1] * len(rows)


def test_zero_weight_row():
    without = Dataset.from_arrays([[0], [10]], [0, 1])
    assert fitted("zero_weight_row")[0] == adaboost.fit(without)


@both_arithmetics
def test_xor_four_rows(exact):
    model, rows = fitted("xor_four_rows", exact)
    assert (model.rounds, model.stop.reason, model.bound) == ((), Reason.NO_EDGE, 1)
    assert model.scores(rows).tolist() == model.margins(rows, [0, 1, 1, 0]).tolist() == [0] * 4
    assert model.probabilities(rows).tolist() == [[0.5, 0.5]] * 4


@both_arithmetics
def test_constant_feature_two_to_three(exact):
    model, rows = fitted("constant_feature_two_to_three", exact)
    (only,) = model.rounds
    assert (str(only.hypothesis), model.stop.reason) == ("always 1", Reason.NO_EDGE)
    assert only.alpha == pytest.approx(math.log(1.5) / 2, 1e-14)
    assert model.probabilities(rows)[:, 1] == pytest.approx([3 / 5] * 5, 1e-14)


def test_edge_below_double_resolution():
    model, rows = fitted("edge_below_double_resolution", exact=True)
    (only,) = model.rounds
    assert (str(only.hypothesis), model.stop.reason) == ("always 1", Reason.NO_EDGE)
    assert only.alpha == pytest.approx(2.0**-54, rel=1e-14, abs=0)
    assert model.probabilities(rows).argmax(axis=1).tolist() == [1, 1, 1]


def test_interval_needs_constant():
    model, rows = fitted("interval_needs_constant")
    assert {each.hypothesis.threshold for each in model.rounds} == {None, 1.5, 2.5}
    assert model.rounds[19].error == pytest.approx(GOLDEN_ERROR, 1e-7)
    assert list(model.staged_predict(rows))[2].tolist() == [0, 1, 0]


@pytest.mark.slow
def test_majority_of_three_20000_rounds():
    data = dataset("majority_of_three_20000_rounds")
    stages = list(islice(adaboost.run(data), 20_001))
    model = adaboost.ALGORITHM.collect(stages, data, Settings(), 20_000)
    assert (len(model.rounds), model.stop.reason) == (20_000, Reason.ROUNDS_DONE)
    assert model.rounds[-1].error == pytest.approx(GOLDEN_ERROR, 1e-12)
    assert model.error(data) == 0
    assert stages[1535].weights.log_values[0] > math.log(5e-324)
    assert stages[1550].weights.log_values[0] < math.log(5e-324)
    ends = stages[20_000].weights.log_values[[0, 7]] / math.log(10)
    assert ends == pytest.approx([math.log10(1.9) - 4181] * 2, abs=0.02)


@both_arithmetics
def test_weights_1_to_1e_300(exact):
    rounds = fitted("weights_1_to_1e-300", exact)[0].rounds
    errors = [float(each.error) for each in rounds]
    assert errors == pytest.approx([1e-200, 5e-101, 1 / 4, 1 / 6, 1 / 5], rel=1e-12, abs=0)
    assert [each.hypothesis.threshold for each in rounds[:2]] == [1.5, 3.5]
    assert [each.alpha for each in rounds[:2]] == pytest.approx([230.258509, 115.475828], abs=1e-6)


def test_gini_is_not_minimum_error():
    first = fitted("gini_is_not_minimum_error")[0].rounds[0]
    assert (first.hypothesis.threshold, first.alpha) == (9.5, pytest.approx(math.log(2), 1e-14))


@both_arithmetics
def test_row_order_tie(exact):
    data = dataset("row_order_tie")
    runs = set()
    for order in map(list, islice(permutations(range(7)), 0, None, 53)):
        shuffled = Dataset.from_arrays(data.features.values[order], data.labels[order])
        runs.add(tuple(each.hypothesis for each in adaboost.fit(shuffled, 3, exact=exact).rounds))
    assert len(runs) == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ids_beyond_2_53", r"column 0 .*rows 0 and 1 .*same float64"),
        ("negative_weight", r"weights, row 1 \(counting from 0\): -1 .*not a distribution"),
    ],
)
def test_refused_cases(name, message):
    with pytest.raises(InputError, match=message):
        dataset(name)
