import pickle

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from refboost import Dataset, InputError, adaboost, cascade, voting


def line(labels, weights=None):
    return Dataset.from_arrays([[x] for x in range(len(labels))], list(labels), weights)


def stages_of(model, data):
    return model.answering_stages(data.features).tolist()


def test_a_stage_is_trained_on_and_asked_about_only_the_unsure_rows():
    seen = []

    def spy(features, labels, weights):
        seen.append((features[:, 0].tolist(), labels.tolist(), weights.round(9).tolist()))
        return lambda table: seen.append(table[:, 0].tolist()) or ["b"] * len(table)

    model = cascade.fit(line("aabbac", [4, 4, 2, 1, 1, 0]), ["stump", spy])
    assert seen[0] == ([2, 3, 4], ["b", "b", "a"], [0.5, 0.25, 0.25])
    seen.clear()
    assert model.predict([[7], [0], [3]]).tolist() == ["b", "a", "b"]
    assert model.predict([[0]]).tolist() == ["a"]
    assert seen == [[7, 3]]
    assert model.classes.tolist() == ["a", "b"]
    assert model.stages[0].precisions == pytest.approx([1, 0.75])
    assert model.error(line("aabba")) == pytest.approx(0.2)


@pytest.mark.parametrize(("threshold", "count"), [(0, 1), (2 / 3 + 1e-13, 1), (0.667, 2), (1, 2)])
def test_a_confidence_at_the_threshold_is_sure(threshold, count):
    model = cascade.fit(line("aabba"), ["stump"] * 3, threshold)
    assert [stage.threshold for stage in model.stages] == [threshold] * (count - 1) + [0]


def test_each_stage_has_its_own_threshold():
    data = line("aaabbbaab")
    assert stages_of(cascade.fit(data, ["stump"] * 3, [1, 1]), data) == [0] * 3 + [1] * 3 + [2] * 3
    assert stages_of(cascade.fit(data, ["stump"] * 3, [1, 0.6]), data) == [0] * 3 + [1] * 6


def test_a_stage_that_leaves_no_rows_answers_every_new_one():
    data = Dataset.from_arrays([[0], [1], [9], [10]], list("aabb"))
    model = cascade.fit(data, ["fisher", "tree"])
    assert model.answering_stages([[5]]).tolist() == [0]
    assert len(model.stages) == 1


def test_a_stage_that_is_sure_of_nothing_passes_everything_on():
    data = line("abab")
    assert stages_of(cascade.fit(data, [LogisticRegression(), "stump"]), data) == [1] * 4


def test_rows_of_one_class_give_a_constant():
    never = cascade.Using(lambda data: pytest.fail("there is nothing to learn"))
    data = Dataset.from_arrays([[0]] * 9 + [[5], [9], [9], [9], [9]], list("a" * 9 + "b" * 5))
    model = cascade.fit(data, [LogisticRegression(), never, never], 0.9)
    assert stages_of(model, data) == [0] * 9 + [1] + [0] * 4
    assert (len(model.stages), model.error(data)) == (2, 0)


def test_confidence_is_the_probability_of_the_prediction():
    data = line("aaababbb")
    sure = voting.train("fisher", data).probabilities(data.features).max(axis=1) >= 0.8
    assert 0 < sure.sum() < len(data)
    assert stages_of(cascade.fit(data, ["fisher", "stump"], 0.8), data) == (~sure).tolist()


def test_a_whole_model_is_a_stage_and_may_lack_classes():
    data = line("aaaaabcb")
    model = cascade.fit(data, ["stump", cascade.Using(lambda rest: adaboost.fit(rest, 5))])
    assert model.stages[1].member.classes.tolist() == ["b", "c"]
    assert model.error(data) == 0
    assert pickle.loads(pickle.dumps(model)).predict([[6]]).tolist() == ["c"]


def test_text_and_categories_reach_later_stages():
    table = {"body": ["win", "win", "hi", "hi you", "hi you", None], "kind": list("ppqppq")}
    data = Dataset.from_arrays(table, list("aabaab"), text=["body"])
    model = cascade.fit(data, [lambda *_: lambda t: np.where(t[:, 0] == "win", "a", "b"), "stump"])
    assert model.predict(table).tolist() == list("aabaab")
    assert stages_of(model, data) == [0, 0, 1, 1, 1, 1]
    assert model.predict([]).shape == (0,)


def test_every_stage_of_every_seed_has_its_own_seed():
    def states(seed):
        model = cascade.fit(line("abab"), [LogisticRegression()] * 2, seed=seed)
        return [stage.member.model.estimator.random_state for stage in model.stages]

    assert states(0) == states(0)
    assert len({*states(0), *states(1)}) == 4


@pytest.mark.parametrize(
    ("learners", "threshold", "message"),
    [
        ([], 0.9, "empty"),
        ("stump", 0.9, "must be a list"),
        (LogisticRegression(), 0.9, "must be a list"),
        (["stump", "stomp"], 0.9, "stomp"),
        (["stump"] * 2, [0.9, 0.9], "2 stages take 1"),
        *((["stump"] * 2, bad, "from 0 to 1") for bad in (-0.1, 1.1, np.nan, ["0.9"])),
    ],
)
def test_misuse_is_refused(learners, threshold, message):
    with pytest.raises(InputError, match=message):
        cascade.fit(line("ab"), learners, threshold)


def test_one_threshold_serves_every_stage_and_a_weightless_row_reaches_none():
    model = cascade.fit(line("abab"), [LogisticRegression()] * 3, 0.9)
    assert [stage.threshold for stage in model.stages] == [0.9, 0.9, 0]
    model = cascade.fit(line("abab"), [LogisticRegression()] * 3, [0.9, 0.8])
    assert [stage.threshold for stage in model.stages] == [0.9, 0.8, 0]
    sizes = []
    spy = cascade.Using(lambda data: sizes.append(len(data)) or adaboost.fit(data, 1))
    cascade.fit(line("abab", [1, 1, 0, 1]), [spy])
    assert sizes == [3]
