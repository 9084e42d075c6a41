"""The trees against the oracle, against scikit-learn, and under the symmetries."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from refboost import Dataset, RegressionTreeLearner, StumpLearner, TreeLearner, adaboost
from refboost.learners.problems import WeightedTargets
from refboost.learners.splits.criteria import Entropy
from refboost.values.distribution import proportional_to
from tests.learners import tree_oracle

FULL = TreeLearner(min_cases=0, confidence=None, threshold_cost=False)
KINDS = "few", "many", "category", "text"

seeds = st.integers(0, 2**32)
kinds = st.lists(st.tuples(st.sampled_from(KINDS), st.booleans()), min_size=1, max_size=4)
classifiers = st.builds(
    TreeLearner,
    max_depth=st.sampled_from([None, None, 2]),
    min_cases=st.sampled_from([2, 0, 1, 4]),
    confidence=st.sampled_from([0.25, None, 0.5]),
    threshold_cost=st.booleans(),
    cases=st.sampled_from([100, 30, 2000]),
)
regressors = st.builds(RegressionTreeLearner, st.sampled_from([3, 1, None]))


def sample(seed, kinds):
    """Cells, labels that lean on every column, and whole weights of which some are 0."""
    random = np.random.default_rng(seed)
    rows = random.integers(2, 40)
    codes = random.integers(0, 60, (rows, len(kinds)))
    spellings = {
        "few": lambda code: float(code // 15),
        "many": lambda code: code / 4 - 5,
        "category": lambda code: "abcde"[code // 12],
        "text": lambda code: " ".join(word for i, word in enumerate("uvwxyz") if code >> i & 1),
    }
    cells = np.empty(codes.shape, dtype=object)
    for column, (kind, has_gaps) in enumerate(kinds):
        cells[:, column] = list(map(spellings[kind], codes[:, column]))
        cells[random.random(rows) < 0.2 * has_gaps, column] = None
    labels = ((codes >= 32).sum(axis=1) + (random.random(rows) < 0.25)) % random.integers(2, 5)
    weights = random.integers(0, 4, rows) if random.random() < 0.7 else np.ones(rows, dtype=int)
    weights[0] = 1
    return cells, labels, weights


def dataset(kinds, cells, labels, weights):
    def having(wanted):
        return [column for column, (kind, _) in enumerate(kinds) if kind == wanted]

    options = {"categorical": having("category"), "text": having("text"), "ngrams": 1}
    return Dataset.from_arrays(cells, labels, weights, **options)


def learn(learner, data, weights=None, exact=False):
    weights = data.weights if weights is None else weights
    return learner.prepare(data)(proportional_to(weights, exact=exact), (0, 1))


def nested(tree, node=0):
    """The tree in the oracle's terms."""
    split = tree.split(node)
    if split is None:
        answer = tree.in_labels(tree.answers)[node].item()
        return pytest.approx(answer, rel=1e-13, abs=1e-15)
    column = split.column
    names = column.vocabulary.terms if column.vocabulary else column.categories
    value = split.value if names is None else names[int(split.value)]
    return column.index, value, [nested(tree, tree.child(node, way)) for way in range(3)]


def plain(tree):
    if isinstance(tree, tuple):
        return *tree[:2], list(map(plain, tree[2]))
    return tree.expected


def oracle_rows(kinds, cells, labels, weights, cases=1):
    def read(cell, kind):
        return frozenset((cell or "").split()) if kind[0] == "text" else cell

    unit = Fraction(cases, int(weights.sum()))
    rows = zip(cells, labels.tolist(), weights.tolist(), strict=True)
    return [(list(map(read, row, kinds)), label, w * unit) for row, label, w in rows if w]


@pytest.mark.parametrize("exact", [False, True])
@given(seeds, kinds, classifiers)
def test_classification_tree_is_the_oracles(exact, seed, kinds, learner):
    data = dataset(kinds, *(table := sample(seed, kinds)))
    rows = oracle_rows(kinds, *table, learner.cases)
    depth = learner.max_depth or 99
    expected, _ = tree_oracle.classification_tree(rows, learner, len(data.classes), depth)
    assert nested(learn(learner, data, exact=exact)) == expected


@pytest.mark.parametrize("exact", [False, True])
@given(seeds, kinds, regressors)
def test_regression_tree_is_the_oracles(exact, seed, kinds, learner):
    table = sample(seed, kinds)
    expected = tree_oracle.regression_tree(oracle_rows(kinds, *table), learner.max_depth or 99)
    assert nested(learn(learner, dataset(kinds, *table), exact=exact)) == expected


@given(seeds, kinds, classifiers | regressors)
def test_each_row_gets_the_answer_of_the_leaf_that_its_splits_lead_to(seed, kinds, learner):
    tree = learn(learner, dataset(kinds, *sample(seed, kinds)))
    features = tree.schema.encode(sample(seed + 1, kinds)[0])
    leaves, _ = tree.partition(features)
    for row, output in enumerate(tree.outputs(features)):
        node = 0
        while split := tree.split(node):
            node = tree.child(node, int(split.branches(features)[row]))
        assert output == tree.answers[node]
        assert leaves[row] == sum(tree.split(each) is None for each in range(node))


@given(seeds, kinds, regressors)
def test_one_preparation_serves_targets_that_change(seed, kinds, learner):
    cells, labels, weights = sample(seed, kinds)
    search = learner.prepare_targets(dataset(kinds, cells, labels.astype(str), None))
    for targets in np.random.default_rng(seed).normal(size=(2, len(labels))):
        tree = search(WeightedTargets(proportional_to(weights), targets), (0, 1))
        assert nested(tree) == plain(
            nested(learn(learner, dataset(kinds, cells, targets, weights)))
        )


@given(seeds, kinds, classifiers | regressors)
def test_row_order_changes_no_bit_of_a_tree(seed, kinds, learner):
    cells, labels, weights = sample(seed, kinds)
    random = np.random.default_rng(seed)
    if isinstance(learner, RegressionTreeLearner):
        labels = labels + random.random(len(labels))
    table = cells, labels, weights * random.choice([0.1, 0.7, 1e-30], len(labels))
    order = random.permutation(len(labels))
    shuffled = dataset(kinds, *(each[order] for each in table))
    assert learn(learner, shuffled) == learn(learner, dataset(kinds, *table))


@given(seeds, kinds, st.sampled_from([TreeLearner(), FULL]) | regressors)
def test_weight_is_repetition_at_any_scale(seed, kinds, learner):
    cells, labels, weights = sample(seed, kinds)
    repeated = dataset(kinds, cells.repeat(weights, axis=0), labels.repeat(weights), None)
    expected = plain(nested(learn(learner, repeated)))
    for scale in 1, 1e-300, 3e300:
        assert nested(learn(learner, dataset(kinds, cells, labels, weights * scale))) == expected


@given(seeds, kinds, st.just(FULL) | regressors)
def test_rows_that_a_round_leaves_out_are_deleted(seed, kinds, learner):
    cells, labels, weights = sample(seed, kinds)
    deleted = dataset(kinds, *(each[weights > 0] for each in (cells, labels, weights)))
    left_out = learn(learner, dataset(kinds, cells, labels, None), weights)
    assert nested(left_out) == plain(nested(learn(learner, deleted)))


@pytest.mark.parametrize("columns", [1, 6])
def test_regression_tree_is_scikit_learns(columns):
    random = np.random.default_rng(columns)
    x = random.standard_normal((3000, columns)).astype(np.float32).astype(float)
    x[:, 1::2] = x[:, 1::2].round()
    y, weights = np.sin(x).sum(axis=1) + random.standard_normal(3000), random.random(3000)
    ours = learn(RegressionTreeLearner(5), Dataset.from_arrays(x, y, weights))
    theirs = DecisionTreeRegressor(max_depth=5, random_state=0).fit(x, y, weights)
    assert ours.predict(x) == pytest.approx(theirs.predict(x))


def test_on_one_column_the_tree_is_scikit_learns_entropy_tree():
    random = np.random.default_rng(0)
    x, weights = random.integers(0, 5000, (3000, 1)), random.random(3000)
    y = (x[:, 0] // 700 + random.integers(0, 3, 3000)) % 5
    ours = learn(TreeLearner(7, 0, None, False), Dataset.from_arrays(x, y, weights))
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=7).fit(x, y, weights)
    everywhere = np.arange(5000)[:, None]
    assert ours.predict(everywhere).tolist() == theirs.predict(everywhere).tolist()


def test_the_entropy_is_never_below_its_floor():
    random = np.random.default_rng(0)
    for _ in range(500):
        whole = (2 ** random.uniform(0, 59, 4)).astype(np.int64)
        branch = (whole * random.random(4) ** 3).astype(np.int64)
        entropy = Entropy(np.arange(4), whole, 4, 4, whole / whole.sum())
        assert entropy.floor(branch) <= entropy.loss(branch) + 1e-14 * whole.sum()


def test_of_the_terms_that_only_one_row_has_the_first_is_chosen():
    texts = {"text": ["b z y", "a b c", "b d e"]}
    data = Dataset.from_arrays(texts, [1, 0, 0], text=["text"])
    for learner in StumpLearner(), TreeLearner(min_cases=0, confidence=None):
        assert "text has 'y'" in str(adaboost.fit(data, 1, learner=learner).rounds[0].hypothesis)


@pytest.mark.parametrize("seed", range(40))
def test_everyday_trees_are_the_oracles(seed):
    """Hypothesis favours the simplest tables, on which there is little to choose or to prune."""
    random = np.random.default_rng(seed)
    kinds = [(KINDS[random.integers(4)], random.random() < 0.5) for _ in range(4)]
    options = [2, 0, 1, 4][seed % 4], [0.25, None, 0.05][seed % 3], seed % 5 > 1
    learner = TreeLearner(None, *options, cases=[30, 100, 12, 300, 60, 2000, 45][seed % 7])
    data = dataset(kinds, *(table := sample(seed, kinds)))
    rows = oracle_rows(kinds, *table, learner.cases)
    expected, _ = tree_oracle.classification_tree(rows, learner, len(data.classes), 99)
    assert nested(learn(learner, data)) == expected
