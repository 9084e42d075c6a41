"""Whatever holds a caller's data, it is read rightly or refused with its place named."""

import math
import re
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from refboost import Dataset, InputError, adaboost, samme

ROWS, LABELS = [[1], [2], [3]], [0, 1, 1]
ROW_1 = "row 1 (counting from 0)"
Colour = Enum("Colour", ["RED", "BLUE"])
frames = pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])


def refused(message):
    return pytest.raises(InputError, match=re.escape(message))


def encoded(cells, **options):
    """One column's floats, with None for a missing value, and its categories."""
    features = Dataset.from_arrays({"x": cells}, [0] * len(cells), **options).features
    floats = [None if math.isnan(each) else each for each in features.values[:, 0]]
    return floats, features.columns[0].categories


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([], "features has no rows"),
        (np.empty((0, 2)), "features has no rows"),
        ([[], [], []], "features has no columns"),
        ({}, "features has no columns"),
        (None, "features must be a table of rows, not None"),
        ("abc", "features must be a table of rows"),
        (np.ones(3), "rows by columns, but its shape is (3,)"),
        ([[1], 2, [3]], f"{ROW_1}: 2 is not a list of values"),
        ([[1], "a", [3]], f"{ROW_1}: 'a' is not a list of values"),
        ([[1], {2}, [3]], f"{ROW_1}: {{2}} is not a list of values"),
        ([[1], [2, 2], [3]], f"{ROW_1}: it has 2 values, row 0 has 1"),
        ({"a": [1, 2, 3], "b": [1]}, "column 'b' has 1 rows, but the first column has 3"),
        ({"a": 1}, "column 'a' must be a list or an array, not 1"),
        ({1: LABELS, "1": LABELS}, "two columns named '1'"),
        ([[0, 1], [0, math.inf], [0, 3]], f"column 1 (counting from 0), {ROW_1}: inf is not a"),
        ({"a": np.array([1, -np.inf, 3])}, f"column 'a', {ROW_1}: -inf is not a finite"),
        ([[1], [10**400], [3]], "is not a finite float64"),
        ([[1], ["?"], [3]], f"{ROW_1}: '?' stands among numbers"),
        ([["?"], ["1.5"], ["-2e3"]], f"{ROW_1}: '1.5' is a number as text"),
        ([["a"], [[1]], ["b"]], f"{ROW_1}: [1] is not a single value"),
        (np.array([[1j], [2j], [3j]]), "row 0 (counting from 0): 1j is not a number"),
        (np.array([[0], [2**53], [2**53 + 1]]), "rows 1 and 2 (counting from 0)"),
        ([[-1], [2**63], [2**63 + 1]], "rows 1 and 2 (counting from 0)"),
        ([[None], [Decimal("0.1")], [0.1]], "are the same float64"),
        (pl.DataFrame({"a": [None, 2**53, 2**53 + 1]}), "are the same float64"),
        (pd.DataFrame({"a": [None, 2**53, 2**53 + 1]}, dtype="Int64"), "are the same float64"),
        ([[pd.Timestamp(10**18 + each)] for each in range(3)], "are the same float64"),
        (type("Sparse", (), {"toarray": None})(), "pass features.toarray()"),
    ],
)
def test_bad_features(features, message):
    with refused(message):
        Dataset.from_arrays(features, LABELS)


@pytest.mark.parametrize(
    ("labels", "weights", "message"),
    [
        ([0, 1], None, "labels has 2 values for 3 rows"),
        ("abc", None, "labels must be a list or an array"),
        ({0, 1, 2}, None, "labels must be a list or an array"),
        (np.array(1), None, "labels must hold one value a row"),
        (np.ones((3, 2)), None, "its shape is (3, 2)"),
        *(([0, it, 1], None, f"labels, {ROW_1}") for it in (None, math.nan, pd.NA, pd.NaT, [1])),
        ([0.0, math.inf, 1.0], None, f"{ROW_1}: inf is not a finite label"),
        ([0, math.inf, 1], None, f"{ROW_1}: inf is not a finite label"),
        (np.ma.array(LABELS, mask=[0, 1, 0]), None, f"{ROW_1}: None is a missing label"),
        (LABELS, [1], "weights has 1 values for 3 rows"),
        (LABELS, [0, 0, 0], "weights are all zero"),
        *(
            (LABELS, [1.0, it, 1.0], f"weights, {ROW_1}")
            for it in (-1e-300, math.nan, math.inf, None, "1", Decimal("Infinity"), Fraction(-1))
        ),
    ],
)
def test_bad_labels_and_weights(labels, weights, message):
    with refused(message):
        Dataset.from_arrays(ROWS, labels, weights)


@pytest.mark.parametrize(
    ("cells", "floats"),
    [
        ([1, None, 2.5], [1, None, 2.5]),
        ([True, False, None], [1, 0, None]),
        ([Decimal("0.5"), Fraction(1, 4), pd.NA], [0.5, 0.25, None]),
        ([2**53, 2**53, 2**70], [2**53, 2**53, 2**70]),
        ([None, None], [None, None]),
        (np.ma.array([1, 2], mask=[0, 1]), [1, None]),
        (np.array([[1], [2]], dtype=np.float16), [1, 2]),
        (pd.Series([1, None], dtype="Int64"), [1, None]),
        (pl.Series([True, None]), [1, None]),
        ([date(1970, 1, 2), None, datetime(1970, 1, 1, 0, 0, 1, 500_000)], [86400, None, 1.5]),
        ([datetime(1970, 1, 1, 3, tzinfo=timezone(timedelta(hours=2)))], [3600]),
        (pd.Series([datetime(1970, 1, 2, tzinfo=UTC), None]), [86400, None]),
        (pd.Series([datetime(1970, 1, 2), None]), [86400, None]),
        (pl.Series([date(1970, 1, 2), None]), [86400, None]),
        ([np.datetime64("1970-01-02"), None], [86400, None]),
        ([timedelta(minutes=1), None], [60, None]),
        ([np.timedelta64(1, "m"), None], [60, None]),
        (pd.Series([timedelta(minutes=1), None]), [60, None]),
    ],
)
def test_numeric_columns(cells, floats):
    assert encoded(cells) == (floats, None)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["b", None, "a"], ([1, None, 0], ("a", "b"))),
        (np.array(["b", "1"]), ([1, 0], ("1", "b"))),
        ([Colour.RED, Colour.BLUE], ([1, 0], (Colour.BLUE, Colour.RED))),
        (pd.Series([7, 5], dtype="category"), ([1, 0], (5, 7))),
        (pd.Series(["b", None], dtype="string"), ([0, None], ("b",))),
        (pl.Series(["7", None, "5"], dtype=pl.Categorical), ([1, None, 0], ("5", "7"))),
        (pl.Series(["7"], dtype=pl.Enum(["7"])), ([0], ("7",))),
    ],
)
def test_categorical_columns(cells, expected):
    assert encoded(cells) == expected


@pytest.mark.parametrize("categorical", [[0], ["x"], "x", np.array([0])])
def test_a_column_can_be_declared_categorical(categorical):
    cells = ["a", 2**53 + 1, 2**53]
    assert encoded(cells, categorical=categorical) == ([2, 1, 0], (2**53, 2**53 + 1, "a"))


@pytest.mark.parametrize("categorical", [["y"], [1], [False]])
def test_declaring_an_absent_column_is_refused(categorical):
    with refused(f"features has no column {categorical[0]!r}"):
        encoded([1], categorical=categorical)


@pytest.mark.parametrize("holder", [list, tuple, iter, pd.Series])
@pytest.mark.parametrize(
    "pair",
    [
        ("no", "yes"),
        (True, False),
        (-1, 1),
        (0.5, 1.5),
        (1, "1"),
        (b"a", b"b"),
        (2**64, 2**64 + 1),
        ((1, 2), (1, 3)),
        (Colour.RED, Colour.BLUE),
        (date(2020, 1, 1), date(2021, 1, 1)),
    ],
)
def test_predictions_are_in_the_callers_labels(pair, holder):
    labels = [pair[0], pair[1], pair[0]]
    model = adaboost.fit(Dataset.from_arrays(ROWS, holder(labels)), 3)
    assert [(type(it), it) for it in model.predict(ROWS).tolist()] == [
        (type(it), it) for it in labels
    ]
    assert (model.margins(ROWS, labels) > 0).all()


def test_classes_are_those_with_weight_or_declared():
    data = Dataset.from_arrays(ROWS, list("czb"), [1, 0, Decimal("0.1")], classes=["a"])
    assert (data.classes.tolist(), data.class_indices.tolist()) == (list("abc"), [2, -1, 1])
    assert data.weights.tolist() == [1, 0, Fraction(1, 10)]
    assert repr(data.features) == "Features(3 rows, 1 columns)"


def test_limits_on_classes():
    def classes(labels):
        return Dataset.from_arrays(np.zeros((len(labels), 1)), labels).class_indices.max() + 1

    assert [classes(np.arange(20) / 2), classes(np.arange(21.0))] == [20, 21]
    for labels in np.arange(21) / 2, [0, *(each + 0.5 for each in range(20))]:
        with refused("21 different measurements"):
            classes(labels)
    assert classes(np.arange(2**14)) == 2**14
    with refused("16,385 rows times 16,385 classes is past the limit"):
        classes(np.arange(2**14 + 1))


def test_rows_read_alike_from_any_container():
    rows = [[1.0, 4.0], [2.0, math.nan], [3.0, 6.0]]
    expected = Dataset.from_arrays(rows, LABELS)
    for same in np.array(rows), np.array(rows, dtype=object), iter(rows), list(np.array(rows)):
        assert Dataset.from_arrays(same, pl.Series(LABELS)) == expected


@frames
def test_columns_are_matched_by_name(frame):
    columns = {"noise": [5, 5, 5], "size": [1, 2, 3]}
    model = adaboost.fit(Dataset.from_arrays(frame(columns), LABELS))
    moved = frame({"size": [1, 2, 3], "extra": ["a", "b", "c"], "noise": [5, 5, 5]})
    assert model.predict(moved).tolist() == LABELS
    assert model.error(Dataset.from_arrays(moved, LABELS)) == 0
    assert model.predict([[5, 1], [5, 3]]).tolist() == [0, 1]
    assert model.predict([]).tolist() == []
    with refused("features lacks column 'size'"):
        model.predict(frame({"noise": [5], "Size": [1]}))
    with refused("features has 1 columns, but the model was fitted with 2"):
        model.predict([[1]])
    with refused(f"column 'size', {ROW_1}: 'big' is not a number"):
        model.predict([[5, 1], [5, "big"]])


@frames
def test_an_unseen_category_answers_no_and_a_missing_one_takes_its_branch(frame):
    model = samme.fit(Dataset.from_arrays(frame({"c": ["b", "c", None]}), ["yes", "no", "gap"]))
    new, labels = frame({"c": ["a", None, "b"]}), ["no", "gap", "yes"]
    assert model.predict(new).tolist() == labels
    assert model.error(Dataset.from_arrays(new, labels)) == 0
    with refused("row 0 (counting from 0): 1 is of another type than the column's categories"):
        model.predict([[1]])


@pytest.mark.parametrize("categorical", [[], [0]])
def test_dates_match_whatever_their_unit(categorical):
    days = np.array([["2020-01-01"], ["2020-01-02"], ["2020-01-03"]], dtype="datetime64[D]")
    model = adaboost.fit(Dataset.from_arrays(days, LABELS, categorical=categorical))
    for same in days.astype("datetime64[ns]"), days.astype("datetime64[s]"), days.tolist():
        assert model.predict(same).tolist() == LABELS


def test_dates_as_labels_match_whatever_their_unit():
    days = np.array(["2020-01-01", "2020-01-02", "2020-01-02"], dtype="datetime64[ns]")
    model = adaboost.fit(Dataset.from_arrays(ROWS, days))
    assert model.margins(ROWS, days.astype("datetime64[D]")).tolist() == [1, 1, 1]


def test_a_big_integer_label_is_not_its_float_neighbour():
    model = adaboost.fit(Dataset.from_arrays(ROWS, [2**53, 2**53 + 1, 2**53 + 1]))
    assert model.margins([[1], [3]], np.array([2**53, 2**53 + 1], np.uint64)).tolist() == [1, 1]
