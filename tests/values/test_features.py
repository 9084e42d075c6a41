"""How a caller's columns are read: dates, categories, prose, sparse rows and graphs."""

import math
from datetime import date, timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from refboost import Dataset, Graph, adaboost, gboost
from refboost.data.columns import training_features
from refboost.data.features import plain_numbers
from refboost.data.graphs import GraphFeatures, example_graphs
from refboost.data.pairs import ListedPairs, Pairs, Queries
from refboost.data.sparse import SparseFeatures
from refboost.data.text import is_prose
from refboost.data.transfer import SourceRows

EDGE, PATH = Graph("CO", [(0, 1, 1)]), Graph("COC", [(0, 1, 1), (1, 2, 1)])
PHRASES = ["a b", "c d", "e f"]


def test_only_dates_are_times_and_both_dates_and_durations_are_seconds():
    days = [date(1970, 1, 2), None], [timedelta(1), None]
    features = training_features(dict(zip("ab", days, strict=True)))
    assert [column.is_time for column in features.columns] == [True, False]
    assert np.array_equal(features.values, [[86_400] * 2, [math.nan] * 2], equal_nan=True)
    listed = training_features({"a": np.array([0, 1], "datetime64[ns]")}, categorical=["a"])
    assert [type(each) for each in listed.columns[0].categories] == [np.datetime64] * 2


@pytest.mark.parametrize(
    ("table", "options", "kind"),
    [
        (pd.DataFrame({"a": pd.Categorical([1, 2, 3])}), {}, "categories"),
        (pd.DataFrame({"a": pd.Categorical(PHRASES)}), {}, "categories"),
        ({"a": PHRASES}, {}, "vocabulary"),
        ({"a": PHRASES}, {"categorical": ["a"]}, "categories"),
        (np.ones((3, 1)), {"categorical": [0]}, "categories"),
        (sparse.csc_array(np.ones((3, 1))), {"categorical": [0]}, "categories"),
    ],
)
def test_a_declared_kind_overrules_the_values(table, options, kind):
    assert getattr(training_features(table, **options).columns[0], kind) is not None


def test_a_model_of_categories_encodes_an_array_of_floats():
    schema = Dataset.from_arrays([[5.0], [7.0]], [0, 1], categorical=[0]).schema
    codes = schema.encode(np.array([[7.0], [6.0], [math.nan], [5.0]])).values.ravel()
    assert np.array_equal(codes, [1, -1, math.nan, 0], equal_nan=True)


SENTENCES = [f"one two three four {number}" for number in range(101)]


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        (PHRASES, True),
        (PHRASES[:2], False),
        (PHRASES + PHRASES[:2], True),
        (PHRASES * 2, False),
        ([*PHRASES, "g", "h"], True),
        ([*PHRASES, "g", "h", "i"], False),
        (SENTENCES * 3, True),
        (SENTENCES[1:] * 3, False),
        ([each.removeprefix("one ") for each in SENTENCES] * 3, False),
    ],
)
def test_prose_is_mostly_phrases_that_seldom_recur_or_else_many_sentences(values, verdict):
    assert is_prose(values) == verdict


def test_sparse_rows_keep_their_shape_their_columns_and_their_own_memory():
    dense = np.array(
        [[0, 2, 0], [math.nan, 0, 0], [0, 2, 0], [-math.nan, 0, 0], [0, 3, 0], [0] * 3]
    )
    named = training_features(dict(zip("abc", dense.T, strict=True))).columns
    features = SparseFeatures.of(sparse.csr_array(dense), named)
    keys = features.row_keys()
    assert [keys.index(key) for key in keys] == [0, 1, 0, 1, 4, 5]
    assert features.taken(np.array([5, 0])).columns == named
    features.matrix().data[:] = 0
    assert np.array_equal(features.matrix().toarray(), dense, equal_nan=True)
    assert np.array_equal(features.column_values(1), dense[:, 1])
    assert isinstance(training_features(sparse.csr_array(dense)), SparseFeatures)
    assert (
        Dataset.from_features(features, range(6)).schema.encode(features.matrix()).columns == named
    )
    assert not hasattr(features, "colour")


def test_graphs_may_come_from_networkx_or_in_a_series():
    graph = nx.Graph()
    graph.add_nodes_from([("x", {"label": "C"}), ("y", {"label": "O"})])
    graph.add_edge("x", "y", label=1)
    features = training_features(pd.Series([graph, PATH, EDGE]))
    assert features.graphs == (EDGE, PATH, EDGE)
    assert (str(features.columns[0]), features.columns[0].index) == ("graph", 0)
    assert not features.columns[0].is_numeric
    assert features.taken(np.array([1, 1])).graphs == (PATH, PATH)
    first, second, third = features.row_keys()
    assert first == third != second
    assert features.contents() != GraphFeatures.of([PATH, EDGE, EDGE]).contents()
    assert not hasattr(features, "colour")


def test_made_up_targets_and_graphs():
    assert Queries.example(7).queries.tolist() == [0] * 6 + [1]
    assert SourceRows.example(6).is_source.tolist() == [False, False, True] * 2
    ring = [(0, 2, 1), (2, 3, 1), (3, 4, 1), (4, 0, 1)]
    assert example_graphs([[1.5, -1, 6, 0]]) == [
        Graph([0, 1, 2, 2, 2, 1, 1], [(0, 1, 0), *ring, (0, 5, 0), (5, 6, 0)])
    ]


def test_pairs_may_be_a_data_frame_and_each_counts_half_for_each_of_its_rows():
    target = ListedPairs(pd.DataFrame({"upper": [1, 2], "lower": [0, 0]}))
    assert list(target.fields()) == ["pairs"]
    pairs = Pairs.of(Dataset.from_arrays([[0]] * 3, [0] * 3).with_target(target))
    assert pairs.by_row().values == pytest.approx(np.array([[0, 1], [0.5, 0], [0.5, 0]]))


def labelled(**attributes):
    return nx.Graph([(0, 1, attributes)])


def with_nodes(**attributes):
    graph = nx.Graph()
    graph.add_node(0, **attributes)
    return graph


def fitted():
    return adaboost.fit(Dataset.from_arrays([[0, 0], [1, 1]], [0, 1]), 1)


REFUSED = {
    "text among graphs": lambda: training_features([EDGE], text=[0]),
    "categories among graphs": lambda: training_features([EDGE], categorical=[0]),
    "a number among graphs": lambda: training_features([EDGE, 7]),
    "half an edge": lambda: Graph("CO", [(0, 1)]),
    "a directed graph": lambda: Graph.from_networkx(nx.DiGraph()),
    "an edge with no label": lambda: Graph.from_networkx(labelled(bond=1)),
    "a node with no label": lambda: Graph.from_networkx(with_nodes(atom="C")),
    "stumps on graphs": lambda: adaboost.fit(Dataset.from_arrays([EDGE, PATH], [0, 1])),
    "graphs for a table": lambda: fitted().predict([EDGE]),
    "a table for graphs": lambda: gboost.fit(Dataset.from_arrays([EDGE, PATH], [0, 1]), 0).predict(
        [[1]]
    ),
    "a narrow array": lambda: fitted().predict(np.ones((1, 1))),
    "a narrow sparse array": lambda: fitted().predict(sparse.csr_array((1, 1))),
    "no sparse row": lambda: training_features(sparse.csr_array((0, 1))),
    "no sparse column": lambda: training_features(sparse.csr_array((1, 0))),
    "complex and sparse": lambda: training_features(sparse.csr_array([[1j]])),
    "infinite and sparse": lambda: training_features(sparse.csr_array([[1, 0], [0, math.inf]])),
    "a named column that is no list": lambda: training_features({"a": 7}),
    "a category of another type": lambda: Dataset.from_arrays([["a"]], [0]).schema.encode([[1]]),
    "a missing label": lambda: Dataset.from_arrays([[0]], [None]),
    "a weight as text": lambda: Dataset.from_arrays([[0]], [0], ["heavy"]),
    "measurements": lambda: Dataset.from_arrays([[0]] * 999, np.arange(999) / 7).class_indices,
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_place_and_the_cause(name, refuses_as_recorded):
    refuses_as_recorded(REFUSED[name])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, np.ndarray.tolist])
def test_each_column_lies_together_in_memory(form):
    assert training_features(form(np.eye(3))).values.flags.f_contiguous


def test_an_array_of_floats_is_taken_whole():
    assert plain_numbers(np.eye(2)).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("table", [sparse.csr_array(np.eye(2)), [EDGE, PATH]])
def test_an_unknown_attribute_is_named(table):
    with pytest.raises(AttributeError, match="colour"):
        _ = Dataset.from_arrays(table, [0, 1]).features.colour
