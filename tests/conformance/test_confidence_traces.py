"""`check` on M2, Real AdaBoost and MH as written from the papers, with no code of refboost's."""

import numpy as np
import pytest

from refboost import InputError, check

M2, REAL, MH = "adaboost.m2", "adaboost.real", "adaboost.mh"
KINDS = {"m2": M2, "real": REAL, "mh": MH, "sets": MH}


def best_stump(x, up, down, grade):
    """The outputs on each row of the cut with the least cost. `grade` gives a cell's."""
    found = []
    for column in x.T:
        for cut in np.unique(column)[:-1]:
            left = column <= cut
            (a, low), (b, high) = (grade(up[it].sum(0), down[it].sum(0)) for it in (left, ~left))
            found.append((a + b, np.where(left[:, None], low, high)))
    return min(found, key=lambda each: each[0])[1]


def m2_rounds(x, has, rate, number, fault):
    """In the 1997 paper's terms: weights w, their row sums D, and label weights q."""
    w = (~has / number(1) / (~has).sum()).astype(number)
    if fault == "weighs the true label":
        w = np.full(has.shape, 1 / has.size)
    while True:
        d = w.sum(1, keepdims=True)
        h = best_stump(x, has * d, w, lambda up, down: (-abs(up - down).sum(), up > down))
        h = h.astype(number)
        own = h[has][:, None]
        error = (d * (1 - own + (w / d * h).sum(1, keepdims=True))).sum() / 2
        error *= 0.9 if fault == "understates the error" else 1
        beta = (error / (1 - error)) ** rate
        yield {"predictions": h, "alpha": -np.log(beta), "error": error, "weights": w}
        power = {"no half": 1 + own - h, "backwards": (1 - own + h) / 2, "true label only": own}
        w = w * beta ** power.get(fault, (1 + own - h) / 2)
        w = w / w.sum()


def real_rounds(x, has, rate, number, fault):
    y, w = np.where(has, 1, -1).astype(number), np.full(has.shape, 1 / has.size, dtype=number)

    def grade(up, down):
        return np.sqrt(up * down).sum(), np.log((up + 0.5 / w.size) / (down + 0.5 / w.size)) / 2

    while True:
        h = best_stump(x, w * has, w * ~has, grade)
        error = w[y * h < 0].sum() + w[h == 0].sum() / 2
        yield {"predictions": h, "alpha": rate, "error": error, "weights": w}
        step = {"no half": 2 * h, "backwards": -h, "sign only": np.sign(h)}.get(fault, h)
        w = w * np.exp(-rate * y * step)
        w = w / (w.sum(0) * w.shape[1] if fault == "normalises each label" else w.sum())


def trace(kind, seed=0, rounds=12, rate=1.0, number=np.float64, order=1, decimals=None, fault=None):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 5, (40, 2))
    classes = np.array(list("ab" if kind == "real" else "abc"))[::order]
    noisy = x @ rng.normal(size=(2, len(classes))) + rng.normal(size=(40, len(classes)))
    noisy -= noisy.mean(0)

    def answers(scores):
        if kind == "sets":
            return [classes[row > 0].tolist() for row in scores]
        return classes[(scores > 0) * 1 if scores.ndim == 1 else scores.argmax(1)].tolist()

    has = noisy > 0 if kind == "sets" else noisy == noisy.max(1, keepdims=True)
    has = has[:, 1:] if kind == "real" else has
    stream = (m2_rounds if kind == "m2" else real_rounds)(x, has, rate, number, fault)
    made = [{key: np.squeeze(it) for key, it in next(stream).items()} for _ in range(rounds)]
    votes = [each["alpha"] * each["predictions"] for each in made]
    if decimals is not None:
        made = [
            {key: it.astype(float).round(decimals) for key, it in each.items()} for each in made
        ]
    return {
        "algorithm": KINDS[kind],
        "labels": answers(noisy),
        "classes": classes.tolist(),
        "learning_rate": rate,
        "decimals": decimals,
        "rounds": [{key: it.tolist() for key, it in each.items()} for each in made],
        "final_predictions": answers(votes[-1] if fault == "last round votes" else sum(votes)),
    }


every_kind = pytest.mark.parametrize("kind", KINDS)


@every_kind
@pytest.mark.parametrize(
    "dialect",
    [
        {},
        {"number": np.float32},
        {"order": -1},
        {"rate": 0.3},
        {"decimals": 4},
        {"number": np.float32, "rounds": 200},
    ],
    ids=str,
)
def test_correct_code_conforms(kind, dialect):
    for seed in range(3):
        result = check(trace(kind, seed, **dialect))
        assert result, f"seed {seed}: {result}"


@every_kind
def test_coarse_rounding_of_a_long_run_is_never_accused(kind):
    assert all(check(trace(kind, it, 40, decimals=2)).verdict != "departs" for it in range(3))


@pytest.mark.slow
@pytest.mark.parametrize("number", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("kind", "fault", "round", "quantity"),
    [
        ("m2", "weighs the true label", 1, "weights"),
        ("m2", "understates the error", 1, "error"),
        ("m2", "true label only", 2, "weights"),
        ("real", "sign only", 2, "weights"),
        ("mh", "sign only", 2, "weights"),
        ("sets", "normalises each label", 2, "weights"),
        *[(kind, fault, 2, "weights") for kind in KINDS for fault in ("no half", "backwards")],
        *[(kind, "last round votes", None, "final_predictions") for kind in KINDS],
    ],
)
def test_a_planted_fault_departs_where_it_first_shows(kind, fault, round, quantity, number):
    result = check(trace(kind, rounds=5, number=number, fault=fault))
    assert (result.verdict, result.round, result.quantity) == ("departs", round, quantity)


@every_kind
def test_a_wrong_update_shows_in_the_errors_alone(kind):
    record = trace(kind, fault="no half")
    for each in record["rounds"]:
        del each["weights"]
    assert (check(record).round, check(record).quantity) == (2, "error")


@pytest.mark.parametrize("kind", ["real", "mh"])
def test_the_diagnosis_blames_no_rule_of_discrete_adaboost(kind):
    assert check(trace(kind, fault="sign only")).cause_id == "update-by-the-sign"
    result = check(trace(kind, fault="backwards"))
    assert result.cause_id == "reversed-update"
    assert "the scores so far" in result.law


def stump_outputs(rule, rounds=4):
    """Real AdaBoost on fixed splits, with `rule` for a leaf's output given W+ and W-."""
    rng = np.random.default_rng(0)
    y, w, made = rng.choice([-1, 1], 60), np.full(60, 1 / 60), []
    for share in np.linspace(0.7, 0.99, rounds):
        side = np.where(rng.random(60) < share, y, -y) > 0
        h = np.where(side, *(rule(w @ (it & (y > 0)), w @ (it & (y < 0))) for it in (side, ~side)))
        made.append({"predictions": h, "alpha": 1})
        w = w * np.exp(-y * h) / (w @ np.exp(-y * h))
    return {"algorithm": REAL, "labels": y, "rounds": made}


def clipped(up, down):
    share = np.clip(up / (up + down), 0.01, 0.99)
    return np.log(share / (1 - share)) / 2


@pytest.mark.parametrize(
    ("rule", "verdict", "cause"),
    [
        (clipped, "conforms", None),
        (lambda up, down: np.log((up + 0.01) / (down + 0.01)) / 2, "conforms", None),
        (lambda up, down: -clipped(up, down), "departs", "wrong-leaf-output"),
        (lambda up, down: (up - down) / (up + down), "departs", "another-algorithm"),
        (lambda up, down: up - down, "inconclusive", None),
    ],
)
def test_each_leaf_is_held_to_its_weights(rule, verdict, cause, says_as_recorded):
    result = check(stump_outputs(rule))
    assert (result.verdict, result.cause_id) == (verdict, cause)
    says_as_recorded(result)


def test_a_learner_may_declare_its_own_confidences_if_it_records_more():
    record = trace("real", fault=None)
    assert check(record | {"own_confidences": True})
    result = check(stump_outputs(lambda up, down: up - down) | {"own_confidences": True})
    assert result.verdict == "inconclusive"
    assert "Record each round's weights" in result.reason


def test_one_class_does_not_say_which_sign_it_has():
    rounds = [{"predictions": [1.0, 2.0], "alpha": 1, "error": 0}]
    record = {"algorithm": REAL, "labels": [1, 1], "rounds": rounds}
    with pytest.raises(InputError, match="classes"):
        check(record)
    assert check(record | {"classes": [-1, 1]})


def test_a_learner_that_saw_a_sample_is_held_to_the_rows_that_it_drew():
    outputs = [np.log(1 / 3) / 2] * 2 + [np.log(2) / 2] * 3
    rounds = [{"predictions": outputs, "alpha": 1, "sample": [0, 0, 0, 1, 2, 3, 3]}]
    record = {"algorithm": REAL, "labels": [-1, 1, -1, 1, 1], "initial_weights": [1, 2, 3, 4, 5]}
    assert check(record | {"rounds": rounds})
    assert not check(record | {"rounds": [rounds[0] | {"sample": [0, 1, 2, 3, 3]}]})


def test_an_old_trace_of_ours_may_come_from_any_learner():
    odd = stump_outputs(lambda up, down: up - down)
    reasons = [check(odd | {"source": it}).reason for it in ("refboost", "mine")]
    assert ["a leaf outputs" in each for each in reasons] == [False, True]
