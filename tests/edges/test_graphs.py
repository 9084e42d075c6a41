"""Graphs from TU folders, gSpan files and networkx, and on the command line."""

from pathlib import Path

import networkx as nx
import pytest

from refboost import Dataset, Graph, InputError, read_graphs

PAIR, CHAIN = Graph([0, 1], [(0, 1, 2)]), Graph([0, 0, 1], [(0, 1, 1), (1, 2, 1)])
GSPAN = "t # 0 1\nv 0 0\nv 1 1\ne 0 1 2\nt # 1 -1\nv 0 0\nv 1 0\nv 2 1\ne 0 1 1\ne 2 1 1\n"
PARTS = {
    "A": "1, 2\n2, 1\n3, 4\n4, 3\n4, 5\n5, 4\n",
    "edge_labels": "2\n2\n1\n1\n1\n1\n",
    "graph_indicator": "1\n1\n2\n2\n2\n",
    "node_labels": "0\n1\n0\n0\n1\n",
    "graph_labels": "1\n-1\n",
}
pytestmark = pytest.mark.usefixtures("cli")


def folder(**changed):
    Path("set").mkdir()
    for part, text in (PARTS | changed).items():
        if text is not None:
            Path(f"set/SET_{part}.txt").write_text(text)
    return "set"


def file(text=GSPAN, encoding="utf-8"):
    Path("set.txt").write_bytes(text.encode(encoding))
    return "set.txt"


@pytest.mark.parametrize(
    "make",
    [
        folder,
        file,
        lambda: file(GSPAN + "t # -1\n"),
        lambda: file("# Two graphs\n\n" + GSPAN.replace(" ", "\t"), "utf-8-sig"),
        lambda: file(GSPAN.replace("\n", "\r\n"), "utf-16"),
        lambda: folder(graph_labels="1.0\n-1.000e+00\n\n"),
        lambda: folder(A=PARTS["A"].replace(", ", ";")),
    ],
)
def test_each_form_gives_the_same_graphs(make):
    assert read_graphs(make()).dataset() == Dataset.from_arrays([PAIR, CHAIN], [1, -1])


def test_a_folder_needs_no_labels_until_it_is_trained_on():
    found = read_graphs(folder(edge_labels=None, node_labels=None, graph_labels=None))
    assert (found.graphs[0], found.labels) == (Graph([0, 0], [(0, 1, 0)]), (None, None))
    with pytest.raises(InputError, match=r"graph 0 .* has no class"):
        found.dataset()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: file(""), "holds no graph"),
        (lambda: file("x,y\n1,2\n"), "line 1: a file of graphs starts with t #"),
        (lambda: file("t # 0 * 12\nv 0 0\n"), "line 1: .* is not t # ID CLASS"),
        (lambda: file(GSPAN + "v 2 0\n"), "line 11: node 2 is listed twice"),
        (lambda: file(GSPAN + "v 3 ?\n"), r"line 11: the label '\?' is missing"),
        (lambda: file(GSPAN + "e 0 3 1\n"), "line 11: the edge joins a node that no"),
        (lambda: file(GSPAN + "e 0 2\n"), "line 11: 'e 0 2' is not"),
        (lambda: file(GSPAN + "e 1 1 0\n"), "graph at line 5.* joined to itself"),
        (lambda: folder(graph_indicator=None), "must hold one NAME_graph_indicator.txt"),
        (lambda: folder(A=None), "cannot read .*SET_A.txt"),
        (lambda: folder(A=""), "SET_A.txt: it is empty"),
        (lambda: folder(A="0, 1\n", edge_labels=None), "A.txt: line 1: an edge must join"),
        (lambda: folder(A="2, 3\n", edge_labels=None), "two nodes of one graph"),
        (lambda: folder(node_labels="0\n1\n"), "2 labels for 5 nodes"),
        (lambda: folder(node_labels="0, 1\n"), "line 1: it must hold one whole number"),
        (lambda: folder(graph_indicator="0\n0\n1\n1\n1\n"), "must count from 1"),
        (lambda: folder(edge_labels="2\n0\n1\n1\n1\n1\n"), "graph 1.* has two labels, 2 and 0"),
    ],
)
def test_a_faulty_file_is_refused_by_its_place(make, message):
    with pytest.raises(InputError, match=message):
        read_graphs(make())


def in_networkx(key="label", kind=nx.Graph):
    graph = kind()
    graph.add_nodes_from([("a", {key: 0}), ("b", {key: 1.0})])
    graph.add_edge("b", "a", label=2)
    return graph


def test_networkx_graphs_are_read_by_their_attributes():
    assert Dataset.from_arrays([in_networkx()], [1]).features.graphs == (PAIR,)
    assert Graph.from_networkx(in_networkx("atom"), "atom", None) == Graph([0, 1], [(0, 1, 0)])
    with pytest.raises(InputError, match=r"row 0 .* no attribute 'label', only .'atom'."):
        Dataset.from_arrays([in_networkx("atom")], [1])
    with pytest.raises(InputError, match="directed"):
        Graph.from_networkx(in_networkx(kind=nx.DiGraph))


def test_the_command_fits_tests_and_traces_graphs(cli):
    line = f"fit {folder()} --nu 0.5 --max-nodes 2 --min-support 1 --test {file()} --trace run.json"
    results = cli(*line.split(), "--json").json
    assert (results["algorithm"], results["test_error"]) == ("gboost", 0)
    assert results["objective"] == pytest.approx(1)
    assert cli("check", "run.json").status == 0
    assert "Objective: 1." in cli(*line.split()).out
    assert "is no margin" in cli("fit", "set.txt", "--algorithm", "gboost").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--algorithm lpboost", "holds graphs, which lpboost cannot read"),
        ("--weights w", "--weights is for a table"),
        ("--no-header", "--header is for a table"),
        ("--like weka", "gboost cannot use --like"),
        ("--learner tree", "gboost cannot use --learner tree"),
        ("--resample", "gboost cannot use --resample"),
        ("--search-limit 1", "search_limit of 1 edges"),
    ],
)
def test_the_command_refuses_what_graphs_cannot_use(cli, options, message):
    outcome = cli("fit", folder(), *options.split())
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
