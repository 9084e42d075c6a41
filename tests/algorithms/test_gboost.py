"""gboost against a recorded run of the original, and gSpan against brute force."""

import json
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest

from refboost import (
    Dataset,
    Graph,
    InputError,
    Reason,
    SubgraphLearner,
    adaboost,
    check,
    gboost,
    lpboost,
    plots,
)
from refboost.learners.gspan import PatternTree
from refboost.values.distribution import proportional_to

RUN = json.loads((Path(__file__).parents[1] / "data/runs/gboost-a.json").read_text())
GRAPHS, LABELS = [Graph(**each) for each in RUN["graphs"]], np.array(RUN["labels"])
DATA = Dataset.from_arrays(GRAPHS, LABELS)
TABLE = Dataset.from_arrays([[0], [1]], [0, 1])


def clique(size):
    return Graph([0] * size, [(*ends, 0) for ends in combinations(range(size), 2)])


def test_the_search_finds_the_recorded_patterns_and_gains():
    learner = SubgraphLearner(RUN["max_nodes"], RUN["min_support"])
    assert len(list(learner.tree(DATA).walk())) == RUN["number_of_patterns"]
    search = learner.prepare(DATA)
    for each in RUN["rounds"]:
        weights = proportional_to(np.array(each["weights"]))
        gain = weights.values @ (LABELS * search(weights, (0, 1)).predict(GRAPHS))
        assert gain == pytest.approx(each["best_gain"], abs=1e-10)
        assert sum(it.contains(Graph(**each["pattern"])) for it in GRAPHS) == each["support"]


def test_the_recorded_run_conforms_and_has_our_objectives():
    rounds, state = [], gboost.start(DATA, gboost.GraphSettings(nu=RUN["nu"]))
    for each, alpha in zip(RUN["rounds"], RUN["final_alphas"], strict=True):
        said = each["sign"] * (2 * DATA.features.containing(Graph(**each["pattern"])) - 1)
        rounds.append({"predictions": said, "alpha": alpha, "weights": each["weights"]})
        state = lpboost.with_hypotheses(state, (said + 1) // 2)
        assert state.objective == pytest.approx(each["objective"], abs=1e-10)
    trace = {"algorithm": "gboost", "nu": RUN["nu"], "labels": LABELS, "rounds": rounds}
    assert check(trace)
    assert check(trace | {"nu": 0.5}).cause_id == "weights-infeasible"


def test_a_fit_reaches_the_recorded_optimum():
    model = gboost.fit(DATA, nu=RUN["nu"], max_nodes=RUN["max_nodes"])
    assert model.stop.reason == Reason.OPTIMAL
    assert model.objective == pytest.approx(RUN["objective_over_all_patterns"], abs=1e-12)
    # A new list is matched graph by graph, where the training rows use what the search found.
    assert model.scores(GRAPHS).tolist() == model.scores(DATA.features).tolist()
    assert model.predict([]).size == 0
    assert "Fit of gboost" in plots.fit_page(model.first(2), DATA)


def canonical(graph, nodes, edges):
    return min(
        (
            tuple(graph.nodes[node] for node in order),
            tuple(sorted((*sorted(map(order.index, (a, b))), label) for a, b, label in edges)),
        )
        for order in permutations(nodes)
    )


def is_connected(nodes, edges):
    reached = {nodes[0]}
    for _ in nodes:
        reached |= {end for *ends, _ in edges if reached & {*ends} for end in ends}
    return len(reached) == len(nodes)


def every_pattern(graph, max_nodes):
    for size in range(1, max_nodes + 1):
        for nodes in combinations(range(len(graph.nodes)), size):
            among = [each for each in graph.edges if {*each[:2]} <= {*nodes}]
            subsets = (it for count in range(len(among) + 1) for it in combinations(among, count))
            yield from (canonical(graph, nodes, it) for it in subsets if is_connected(nodes, it))


@pytest.mark.parametrize(("seed", "labels", "min_support"), [(0, 1, 1), (1, 2, 1), (2, 2, 2)])
def test_gspan_visits_each_frequent_pattern_once(seed, labels, min_support):
    draw = np.random.default_rng(seed).integers
    graphs = [
        Graph(
            draw(labels, size=5),
            [(*it, draw(labels)) for it in combinations(range(5), 2) if draw(3)],
        )
        for _ in range(4)
    ]
    supports = Counter(each for graph in graphs for each in {*every_pattern(graph, 5)})
    tree = PatternTree(graphs, 5, min_support)
    found = [(tree.graph_of(each), len(each.rows)) for each in tree.walk()]
    named = [(canonical(it, range(len(it.nodes)), it.edges), count) for it, count in found]
    assert sorted(named) == sorted(each for each in supports.items() if each[1] >= min_support)
    assert all(sum(graph.contains(it) for graph in graphs) == count for it, count in found)


def test_a_clique_holds_every_connected_graph_of_its_size():
    sizes = Counter(len(each.labels) for each in PatternTree([clique(5)], 5, 1).walk())
    assert sizes == {1: 1, 2: 1, 3: 2, 4: 6, 5: 21}


def test_pruning_saves_a_search_that_would_be_refused():
    marked = Graph([1] + [0] * 11, clique(12).edges)
    options = {"max_nodes": 12, "search_limit": 10**5}
    easy = Dataset.from_arrays([clique(12), marked] * 2, [0, 1] * 2)
    assert gboost.fit(easy, **options).objective == pytest.approx(1)
    with pytest.raises(InputError, match=r"search_limit of 100,000 .* lower max_nodes"):
        gboost.fit(Dataset.from_arrays([clique(12)] * 2, [0, 1]), **options)


def test_a_starting_weight_repeats_or_deletes_a_graph():
    weights = [2, 0, 1] * 10
    rows = np.repeat(range(30), weights)
    weighted = Dataset.from_arrays(GRAPHS[:30], LABELS[:30], weights)
    repeated = Dataset.from_arrays([GRAPHS[row] for row in rows], LABELS[rows])
    one, other = (gboost.fit(it, max_nodes=2, min_support=1, nu=0.7) for it in (weighted, repeated))
    assert one.objective == pytest.approx(other.objective)
    assert one.objective > 0.01


def test_another_algorithm_can_boost_subgraph_stumps():
    model = adaboost.fit(DATA, 20, learner=SubgraphLearner(max_nodes=4))
    assert model.error(DATA) < model.first(1).error(DATA)
    assert check(model, DATA)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: gboost.fit(TABLE), "the rows are a table; use lpboost"),
        (lambda: lpboost.fit(DATA), "the rows are graphs, not a table; use gboost"),
        (lambda: adaboost.fit(DATA, learner="tree"), "the rows are graphs"),
        (lambda: adaboost.fit(DATA, learner="naive-bayes"), "the rows are graphs"),
        (lambda: adaboost.fit(TABLE).predict(GRAPHS), "was fitted to a table"),
        (lambda: gboost.fit(DATA, 1).predict([[0]]), "must be a list of graphs"),
        (lambda: gboost.fit(DATA, learner=SubgraphLearner()), "has its own learner"),
        (lambda: gboost.fit(DATA, max_nodes=0), "max_nodes must be a whole number"),
        (lambda: gboost.fit(DATA, min_support=61), "min_support is 61, but there are 60"),
        (lambda: gboost.fit(Dataset.from_arrays(GRAPHS[:3], [0, 1, 2])), "two classes, not 3"),
        (lambda: gboost.fit(Dataset.from_arrays([Graph("a"), Graph("b")], [0, 1])), "no node"),
        (lambda: Dataset.from_arrays([GRAPHS[0], None], [0, 1]), "row 1 .* is not a graph"),
        (lambda: Graph([0, None]), "node 1 has the label None"),
        (lambda: Graph([0, 0], [(0, 1, np.nan)]), "nodes 0 and 1 has the label nan"),
        (lambda: Graph([0, 0], [(0, 1)]), r"must be \(node, node, label\)"),
        (lambda: Graph([0, 0], [(0, 2, 0)]), "there are 2 nodes"),
    ],
)
def test_misuse_is_refused_by_name(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()


def dots(*label_lists):
    return [Graph(labels, []) for labels in label_lists]


def test_a_graph_with_no_weight_lends_a_pattern_no_support():
    data = Dataset.from_arrays(dots("ab", "ab", "a", "a"), [1, 1, 0, 0], [1, 0, 1, 1])
    assert len(SubgraphLearner().tree(data).roots) == 1


def test_the_first_of_equally_good_patterns_wins():
    data = Dataset.from_arrays(dots("ab", "ab", "c", "c"), [1, 1, 0, 0])
    stump = SubgraphLearner().prepare(data)(proportional_to(data.weights), (0, 1))
    assert stump.predict(dots("a", "b", "")).tolist() == [1, 0, 0]


@pytest.mark.parametrize(("positive", "negative"), [(0.5, 0.1), (0.1, 0.3), (0.0, 0.2)])
def test_the_bound_is_the_gain_of_keeping_one_classs_graphs(positive, negative):
    total = 0.6 - 0.4
    gains = (abs(2 * (p - n) - total) for p in (0, positive) for n in (0, negative))
    assert SubgraphLearner.bound(positive, negative, total) == pytest.approx(max(gains))


def test_the_search_limit_is_for_all_the_patterns_together():
    graphs = [Graph([label, label], [(0, 1, 0)]) for label in range(200)]
    assert len(list(PatternTree(graphs[:1], 2, 1, 1000).walk(lambda _: True))) == 2
    with pytest.raises(InputError, match="search_limit"):
        list(PatternTree(graphs, 2, 1, 1000).walk(lambda _: True))
