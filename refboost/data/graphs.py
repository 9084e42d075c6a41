"""Labelled graphs, which can stand in place of the rows of a table."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
from attrs import field, frozen

from refboost.data.features import Column, Features
from refboost.data.sparse import is_sparse
from refboost.values import validation
from refboost.values.errors import InputError, row_name, shown
from refboost.values.immutable import Floats, Indices, Mask, Value, sealed

Label: TypeAlias = int | str
Edge: TypeAlias = tuple[int, int, Label]


def _label(value: Any, place: str) -> Label:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral) or (validation.is_number(value) and float(value).is_integer()):
        return int(value)
    raise InputError(f"{place} has the label {shown(value)}, which is not a whole number or text")


def _nodes(labels: Iterable[object]) -> tuple[Label, ...]:
    return tuple(_label(each, f"node {node}") for node, each in enumerate(labels))


def _edges(given: Iterable[Sequence[Any]]) -> tuple[Edge, ...]:
    """Each edge once, from its lower node. An edge may be given in both directions."""
    labels: dict[tuple[int, int], Label] = {}
    for edge in given:
        if len(edge) != 3 or not all(isinstance(end, Integral) for end in edge[:2]):
            raise InputError(f"an edge must be (node, node, label), not {shown(edge)}")
        low, high = sorted(map(int, edge[:2]))
        if low == high:
            raise InputError(f"node {low} is joined to itself, and a graph may have no loop")
        label = _label(edge[2], place := f"the edge between nodes {low} and {high}")
        if labels.setdefault((low, high), label) != label:
            raise InputError(f"{place} has two labels, {labels[low, high]!r} and {label!r}")
    return tuple((*ends, label) for ends, label in sorted(labels.items()))


@frozen
class Graph(Value):
    """An undirected graph: each node's label, and edges of (node, node, label) with nodes from 0.

    >>> triangle = Graph("CCO", [(0, 1, 1), (1, 2, 1), (2, 0, 1)])
    >>> triangle.contains(Graph("COC", [(0, 1, 1), (1, 2, 1)]))
    True
    """

    nodes: tuple[Label, ...] = field(converter=_nodes)
    edges: tuple[Edge, ...] = field(default=(), converter=_edges)

    def __attrs_post_init__(self) -> None:
        for low, high, _ in self.edges:
            if low < 0 or high >= len(self.nodes):
                raise InputError(
                    f"an edge joins nodes {low} and {high}, but there are {len(self.nodes)} "
                    "nodes, which count from 0"
                )

    @classmethod
    def from_networkx(
        cls, graph: Any, node_label: str | None = "label", edge_label: str | None = "label"
    ) -> Self:
        """A copy of a networkx graph, labelled by these attributes. None leaves labels out."""
        if graph.is_directed() or graph.is_multigraph():
            raise InputError("the graph is directed or a multigraph; convert it to a plain Graph")
        nodes, edges = dict(graph.nodes(data=True)), list(graph.edges(data=True))
        position = {name: index for index, name in enumerate(nodes)}
        labels = _attribute([each for *_, each in edges], edge_label, "edge")
        joined = zip(edges, labels, strict=True)
        return cls(
            _attribute(list(nodes.values()), node_label, "node"),
            [(position[one], position[other], label) for (one, other, _), label in joined],
        )

    @cached_property
    def neighbours(self) -> tuple[dict[int, Label], ...]:
        """For each node, the label of the edge to each of its neighbours."""
        found: tuple[dict[int, Label], ...] = tuple({} for _ in self.nodes)
        for low, high, label in self.edges:
            found[low][high] = found[high][low] = label
        return found

    def contains(self, pattern: "Graph") -> bool:
        """Whether the pattern occurs with its labels. Its nodes may have further edges here."""

        def completes(placed: tuple[int, ...]) -> bool:
            if (new := len(placed)) == len(pattern.nodes):
                return True
            joins = {placed[old]: it for old, it in pattern.neighbours[new].items() if old < new}
            places = self.neighbours[next(iter(joins))] if joins else range(len(self.nodes))
            return any(
                self.nodes[node] == pattern.nodes[new]
                and node not in placed
                and joins.items() <= self.neighbours[node].items()
                and completes((*placed, node))
                for node in places
            )

        return completes(())

    def __str__(self) -> str:
        edges = ", ".join(f"{low}-{high}:{label}" for low, high, label in self.edges)
        return f"[{' '.join(map(str, self.nodes))}{' | ' * bool(edges)}{edges}]"


def _attribute(records: list[dict[str, object]], name: str | None, kind: str) -> list[object]:
    """Every node's or edge's label. Without any attributes they all have the label 0."""
    if name is None or not any(records):
        return [0] * len(records)
    if lacking := [each for each in records if name not in each]:
        raise InputError(
            f"one of its {kind}s has no attribute {name!r}, only {shown(list(lacking[0]))}; "
            f"use Graph.from_networkx(graph, {kind}_label=NAME), with None for no labels"
        )
    return [each[name] for each in records]


def _is_graph(value: object) -> bool:
    return isinstance(value, Graph) or hasattr(value, "is_multigraph")


def are_graphs(table: object) -> bool:
    """Whether a caller's features are a list, an array or a series of graphs."""
    if isinstance(table, Features):
        return isinstance(table, GraphFeatures)
    is_series = getattr(table, "ndim", 0) == 1 and not is_sparse(table)
    is_list = isinstance(table, Sequence) or is_series
    return is_list and isinstance(table, Iterable) and _is_graph(next(iter(table), None))


@frozen
class GraphColumn(Column):
    """The one column of a model that reads graphs."""

    @property
    def is_numeric(self) -> bool:
        return False


@frozen(repr=False)
class GraphFeatures(Features):
    """One graph for each row. It has no `values`, so a learner of tables is refused."""

    values: Floats = field(init=False, eq=False)
    graphs: tuple[Graph, ...] = field(kw_only=True)
    occurrences: dict[Graph, Mask] = field(factory=dict, init=False, eq=False)
    """What is known so far of `containing`. A search adds what it has found on its way."""

    @classmethod
    def of(cls, table: Any) -> Self:
        if isinstance(table, cls):
            return table
        if not are_graphs(table) and not (isinstance(table, Sequence) and not table):
            raise InputError(f"features must be a list of graphs, not {shown(table)}")
        graphs = []
        for row, each in enumerate(table):
            try:
                if not _is_graph(each):
                    raise InputError(f"{shown(each)} is not a graph")
                graphs.append(each if isinstance(each, Graph) else Graph.from_networkx(each))
            except InputError as error:
                raise InputError(f"features, {row_name(row)}: {error}") from error
        return cls((GraphColumn(0, "graph"),), graphs=tuple(graphs))

    def containing(self, pattern: Graph) -> Mask:
        """The rows in which the pattern occurs."""
        if pattern not in self.occurrences:
            found = [each.contains(pattern) for each in self.graphs]
            self.occurrences[pattern] = sealed(np.array(found, dtype=bool))
        return self.occurrences[pattern]

    def __getattr__(self, name: str) -> Floats:
        if name != "values":
            raise AttributeError(name)
        raise InputError("the rows are graphs, not a table; use gboost, or a SubgraphLearner")

    def __len__(self) -> int:
        return len(self.graphs)

    def taken(self, rows: Indices) -> Self:
        return self.of([self.graphs[row] for row in rows])

    def row_keys(self) -> list[bytes]:
        return [ascii(each).encode() for each in self.graphs]

    def contents(self) -> bytes:
        return b"".join(self.row_keys())


def example_graphs(table: Iterable[Iterable[float]]) -> list[Graph]:
    """Small graphs that stand for rows of made-up numbers: a hub with a limb for each number."""
    return [_example(tuple(row)) for row in np.nan_to_num(np.array(table, float)).tolist()]


@lru_cache(maxsize=4096)
def _example(row: tuple[float, ...]) -> Graph:
    nodes: list[Label] = [0]
    edges: list[Edge] = []
    for column, value in enumerate(row):
        limb = [0, *range(len(nodes), len(nodes) + int(value // 1 % 4))]
        nodes += [1 + column % 2] * (len(limb) - 1)
        ends = limb[1:] + [0] * (len(limb) == 4)  # The longest limb closes into a ring.
        edges += [(one, other, int(value < 0)) for one, other in zip(limb, ends, strict=False)]
    return Graph(nodes, edges)
