"""Alternating decision trees: the peers' runs, an exhaustive search, the printed tree and check."""

import math
from itertools import islice

import numpy as np
import pytest
from attrs import evolve

from refboost import Dataset, InputError, TreeLearner, adtree, check, plots, trace_of
from refboost.data.features import Column
from refboost.edges.summary import summary, summary_lines
from refboost.learners.splits import NO, YES, Split
from refboost.learners.trees.alternating import Rule
from refboost.learners.trees.alternating_search import Growth, RuleLearner
from refboost.sklearn import AdaBoostClassifier
from tests.algorithms.test_peer_runs import assert_agree, assert_same_split, loaded

WEKA, DATA = loaded("adtree-weka")


def assert_same_run(model, peer):
    assert_agree(model.intercept, peer["root_value"], 1e-12)
    scores = list(model.staged_scores(DATA.features))
    assert_agree(scores, [each["scores"] for each in peer["rounds"]], 1e-11)


def test_it_is_wekas():
    model = adtree.fit(DATA, len(WEKA["rounds"]), like="weka")
    assert_same_run(model, WEKA)
    for ours, theirs in zip(model.rounds, WEKA["rounds"], strict=True):
        assert_same_split(ours.hypothesis.split, theirs["splitter"])
    splitters = {each["splitter"]["id"] for each in WEKA["rounds"]}
    assert str(model).count("yes: ") == len(splitters)
    shares = model.probabilities(DATA.features)[:, 1]
    assert_agree(np.log(shares / (1 - shares)), WEKA["rounds"][-1]["scores"])


@pytest.mark.parametrize(("fit", "loss"), [(0, "exponential"), (1, "logistic")])
def test_it_is_jboosts(fit, loss):
    peer = loaded("adtree-jboost")[0]["fits"][fit]
    assert_same_run(adtree.fit(DATA, len(peer["rounds"]), loss=loss), peer)


def mixed(seed):
    """Numbers and a category, with missing values and uneven weights."""
    random = np.random.default_rng(seed)
    table = random.integers(5, size=(40, 3)).astype(float)
    labels = (table[:, 0] > 1) ^ (table[:, 2] == 3) ^ (random.random(40) < 0.15)
    table[:, 1:][random.random((40, 2)) < 0.2] = math.nan
    return Dataset.from_arrays(table, labels, random.integers(4, size=40), categorical=[2])


@pytest.mark.parametrize("like", ["jboost", "weka"])
@pytest.mark.parametrize("seed", range(3))
def test_no_test_under_any_node_has_a_lower_z(like, seed):
    data, s = mixed(seed), float(like == "weka")
    signs, (a, b, c) = 2 * data.class_indices - 1, data.features.values.T
    tests = [(x <= cut, x > cut) for x in (a, b) for cut in range(4)]
    tests += [(c == it, (c != it) & ~np.isnan(c)) for it in range(5)]
    nodes = [np.ones(len(data), bool)]

    def z(w, *branches):
        products = [
            (w[it & (signs > 0)].sum() + s) * (w[it & (signs < 0)].sum() + s) for it in branches
        ]
        return 2 * np.sqrt(products).sum() + w[~np.any(branches, axis=0)].sum()

    for stage in islice(adtree.run(data, like=like), 6):
        w = data.weights * np.exp(-stage.before.margins)
        options = [
            z(w, node & yes, node & no)
            for node in nodes
            for yes, no in tests
            if w[node & yes].any() and w[node & no].any()
            if not s or len(set(signs[node & (w > 0)])) == 2
        ]
        leaf = stage.round.hypothesis.partition(data.features)[0]
        assert z(w, leaf == 0, leaf == 1) == pytest.approx(min(options), rel=1e-10)
        nodes += [leaf == 0, leaf == 1]


def test_the_tree_gives_the_models_scores():
    def walked(node, reached):
        total = node.worth * reached
        for each in node.splitters:
            branches = each.split.branches(data.features)
            total += walked(each.yes, reached & (branches == 0))
            total += walked(each.no, reached & (branches == 1))
        return total

    data = mixed(0)
    model = adtree.fit(data, 12, learning_rate=0.5)
    assert str(model).count("yes: ") < 12  # Some test was merged.
    assert_agree(walked(model.root(), np.ones(len(data), bool)), model.scores(data.features))


def test_the_tree_is_printed_and_drawn_with_its_names_escaped():
    data = Dataset.from_arrays({"<b>": [0, 1, 2, 3]}, [0, 0, 1, 1])
    model = adtree.fit(data, 1)
    assert "    no: +0.8047" in list(summary_lines(model, summary(model, data)))
    page = plots.fit_page(model, data)
    assert "+0.8047" in page[page.index('class="tree"') :]
    assert "<b>" not in page


def test_the_estimator_takes_it_and_other_learners_are_refused():
    estimator = AdaBoostClassifier(algorithm="adtree", n_estimators=3, settings={"like": "weka"})
    scores = estimator.fit(WEKA["features"], WEKA["labels"]).model_.scores(DATA.features)
    assert_agree(scores, WEKA["rounds"][2]["scores"])
    with pytest.raises(InputError, match="learner must be 'stump'"):
        adtree.fit(DATA, learner=TreeLearner())


@pytest.mark.parametrize("like", ["jboost", "weka"])
@pytest.mark.parametrize("loss", ["exponential", "logistic"])
def test_check_judges_the_nodes_of_a_bare_trace(like, loss):
    data = evolve(DATA, weights=np.full(len(DATA), 0.5))
    trace = trace_of(adtree.fit(data, 6, like=like, loss=loss), data).to_dict()
    assert trace["own_confidences"] is False
    trace["rounds"] = [{"predictions": it["predictions"], "alpha": 1} for it in trace["rounds"]]
    assert check(trace)
    assert not check(trace | {"like": "weka" if like == "jboost" else "jboost"})


def test_check_catches_a_root_that_never_reaches_the_weights():
    def start(data, settings):
        return evolve(adtree.start(data, settings), margins=np.zeros(len(data)))

    data = mixed(0)
    result = check(evolve(adtree.ALGORITHM, start=start).fit(data, 4), data)
    assert (result.verdict, result.round, result.quantity) == ("departs", 2, "weights")


def test_the_root_counts_in_the_scale_of_the_margins():
    rows, labels = [[1], [2], [3], [4], [5], [6]], [1, 0, 1, 1, 1, 1]
    model = adtree.fit(Dataset.from_arrays(rows, labels), 1)
    greatest = abs(model.intercept) + model.rounds[0].largest_output
    signed = (2 * np.array(labels) - 1) * model.scores(rows)
    assert model.margins(rows, labels) == pytest.approx(signed / greatest)


@pytest.mark.parametrize(("like", "multiple"), [("jboost", 2), ("weka", 1)])
def test_probabilities_follow_each_programs_link(like, multiple):
    model = adtree.fit(DATA, 3, like=like)
    due = 1 / (1 + np.exp(-multiple * model.scores(DATA.features)))
    assert model.probabilities(DATA.features)[:, 1] == pytest.approx(due)


def test_with_no_test_to_make_a_round_refits_the_root():
    model = adtree.fit(Dataset.from_arrays([[0]] * 4, [0, 1, 1, 1]), 30)
    assert model.scores([[0]]) == pytest.approx([math.log(3) / 2])


def test_a_rule_reads_as_its_test_and_the_way_to_it():
    first, second, third = (Split(Column(at, name), 0.5) for at, name in enumerate("abc"))
    rule = Rule(DATA.schema, third, np.array([1.0, -2.0, 0.0]), ((first, YES), (second, NO)))
    assert repr(rule) == "Rule(1 if c <= 0.5 else -2, where a <= 0.5 and not b <= 0.5)"
    assert str(evolve(rule, path=())) == "1 if c <= 0.5 else -2"
    assert str(evolve(rule, split=None)) == "always 1"


@pytest.mark.parametrize(("loss", "weight"), [("exponential", 1), ("logistic", 0.5)])
def test_wekas_root_adds_one_to_the_weight_of_each_class(loss, weight):
    model = adtree.fit(Dataset.from_arrays([[0]] * 4, [0, 1, 1, 1]), 0, like="weka", loss=loss)
    assert model.intercept == pytest.approx(math.log((3 * weight + 1) / (weight + 1)) / 2)


@pytest.mark.parametrize("is_like_weka", [False, True])
def test_only_jboost_refits_the_root_when_that_beats_every_test(is_like_weka):
    data = Dataset.from_arrays([[0], [0], [1], [1], [None]], [0, 1, 0, 1, 1])
    positive, negative = np.array([[0, 1, 0, 1, 4], [1, 0, 1, 0, 0]]) / 8
    growth = Growth(positive, negative, smoothing=0.1, rules=(), is_like_weka=is_like_weka)
    assert (RuleLearner().prepare(data)(growth, (0, 1)).split is not None) == is_like_weka


def test_a_missing_document_lacks_every_term():
    data = Dataset.from_arrays({"note": ["a b", "a c", "b c", None]}, [1, 1, 0, 0], text=["note"])
    assert adtree.fit(data, 1).scores(data.features) == pytest.approx(
        np.array([1, 1, -1, -1]) * math.log(5) / 2
    )
