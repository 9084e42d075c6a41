"""LPBoost against recorded optima and an independent program, and its certificate."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import OptimizeResult

from refboost import Dataset, InputError, Reason, check, lpboost, plots, probe, vector_files
from refboost.sklearn import AdaBoostClassifier
from tests.zoo.soft_margin import Primal, outputs

RUN = json.loads((Path(__file__).parents[1] / "data/runs/lpboost-a.json").read_text())
FEATURES, SIGNS = np.array(RUN["features"]), 2 * np.array(RUN["labels"]) - 1
DATA = Dataset.from_arrays(FEATURES, SIGNS)
PROBLEM = {"features": FEATURES[:40], "labels": SIGNS[:40].tolist(), "nu": 0.4, "rounds": 12}
FAULTS = [
    "weights-infeasible",
    "weights-never-updated",
    "weights-not-optimal",
    "duality-gap",
    "votes-infeasible",
    "starting-weights-ignored",
]
every_fit = pytest.mark.parametrize("fit", RUN["fits"], ids=lambda fit: str(fit["nu"]))


def trace(program, problem=PROBLEM):
    return problem | {"algorithm": "lpboost", "rounds": program(problem)}


@every_fit
def test_the_recorded_stumps_give_the_recorded_objectives_and_votes(fit):
    rules = [(it["feature"], it["threshold"], it["sign"]) for it in fit["rounds"]]
    said = np.array([outputs(rule, FEATURES) for rule in rules])
    caps = np.full(len(SIGNS), 1 / (fit["nu"] * len(SIGNS)))
    for count in [*range(1, len(said), 7), len(said)]:
        objective = lpboost.solve(said[:count] * SIGNS, caps)[1].objective
        assert objective == pytest.approx(fit["rounds"][count - 1]["objective"], abs=1e-12)
    assert objective == pytest.approx(fit["objective_over_all_stumps"], abs=1e-12)
    rounds = [
        {"predictions": h, "alpha": a} for h, a in zip(said, fit["final_alphas"], strict=True)
    ]
    assert check({"algorithm": "lpboost", "nu": fit["nu"], "labels": SIGNS, "rounds": rounds})


@every_fit
def test_column_generation_reaches_the_optimum_of_the_whole_programme(fit):
    optimum = pytest.approx(fit["objective_over_all_stumps"], abs=1e-12)
    model = lpboost.fit(DATA, 300, nu=fit["nu"])
    assert (model.stop.reason, model.objective) == (Reason.OPTIMAL, optimum)
    assert model.margins(FEATURES, SIGNS) == pytest.approx(SIGNS * model.scores(FEATURES))


def test_a_whole_weight_gives_the_optimum_of_so_many_copies():
    weights = np.arange(30) % 4
    copies = np.repeat(np.arange(30), weights)
    weighted = Dataset.from_arrays(FEATURES[:30], SIGNS[:30], weights=weights)
    repeated = Dataset.from_arrays(FEATURES[copies], SIGNS[copies])
    assert lpboost.fit(weighted).objective == pytest.approx(lpboost.fit(repeated).objective)


def test_an_optimum_of_zero_is_reported_as_no_edge():
    model = lpboost.fit(Dataset.from_arrays([[0]] * 3, [0, 1, 1]), nu=0.1)
    assert (model.stop.reason, model.objective) == (Reason.NO_EDGE, pytest.approx(0))


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("weights", [None, [1, 0, 2, 5] * 10])
def test_other_optimal_solutions_conform(batch, weights):
    run = trace(Primal(batch=batch), PROBLEM | {"initial_weights": weights})
    assert check(run), str(check(run))
    first = lpboost.start(
        Dataset.from_arrays(FEATURES[:40], SIGNS[:40], weights), lpboost.LPSettings(nu=0.4)
    )
    ours = lpboost.with_hypotheses(
        first, *((it["predictions"] + 1) // 2 for it in run["rounds"][:batch])
    )
    assert not np.allclose(ours.weights.values, run["rounds"][batch]["weights"])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_departs_and_is_named(fault, says_as_recorded):
    run = trace(Primal(fault), PROBLEM | {"initial_weights": [1, 2] * 20})
    result = check(run)
    assert (result.verdict, result.cause_id) == ("departs", fault)
    assert result.cause in str(result)
    says_as_recorded(result.cause)


def test_the_page_of_a_departure_gives_its_cause():
    assert "between 0 and its cap" in plots.check_page(trace(Primal("weights-infeasible")))


@pytest.mark.parametrize(
    ("decimals", "verdict"), [(8, "conforms"), (5, "conforms"), (2, "inconclusive")]
)
def test_rounding_is_never_an_accusation(decimals, verdict):
    run = trace(Primal(), PROBLEM | {"nu": 0.37})
    run["rounds"] = [{k: np.round(v, decimals) for k, v in it.items()} for it in run["rounds"]]
    assert check(run).verdict == check(run | {"decimals": decimals}).verdict == verdict


def test_what_a_trace_leaves_out_is_asked_for():
    assert "Declare nu" in check(trace(Primal(), PROBLEM | {"nu": 0.1}) | {"nu": None}).reason
    stuck = trace(Primal("weights-never-updated"))
    stuck["rounds"] = [each | {"weights": None} for each in stuck["rounds"]]
    assert "Record the weights" in check(stuck).reason


@pytest.mark.parametrize(
    ("quantity", "value"), [("error", 0.9), ("weights", [np.nan] * 40), ("alpha", np.inf)]
)
def test_an_altered_number_departs(quantity, value):
    run = trace(Primal())
    run["rounds"][-1][quantity] = value
    result = check(run)
    assert (result.verdict, result.round, result.quantity) == ("departs", 12, quantity)


@pytest.mark.slow
def test_probe_accuses_no_other_solver_and_catches_one_that_stops_early():
    result = probe(Primal(), lpboost, cases=1, timeout=60)
    assert result, str(result)
    hasty = probe(lambda it: Primal()(it.but(rounds=min(2, it.rounds))), lpboost, budget=1e-6)
    assert [each.kind for each in hasty.findings] == ["gives-up"]


@pytest.mark.parametrize("vector", vector_files(lpboost)["lpboost.json"]["vectors"])
def test_another_solver_passes_each_vector_and_its_named_faults_fail(vector):
    due = vector["trace"]["rounds"]
    script = tuple(each["predictions"] for each in due)

    def passes(fault):
        found = Primal(fault, script)(vector["trace"] | {"rounds": len(due)})
        return len(found) == len(due) and all(
            np.allclose(theirs[name], ours[name])
            for theirs, ours in zip(found, due, strict=True)
            for name in ("weights", "alpha", "error")
        )

    assert passes(None)
    assert not any(map(passes, vector["catches"]))


def test_the_estimator_has_the_last_votes():
    fitted = AdaBoostClassifier(algorithm="lpboost", settings={"nu": 0.5}, n_estimators=8)
    fitted.fit(FEATURES, SIGNS)
    assert fitted.estimator_weights_.tolist() == [
        *lpboost.fit(DATA, 8, nu=0.5).solutions[-1].alphas
    ]


@pytest.mark.parametrize(
    "setting",
    [
        {"nu": 0},
        {"nu": 1.5},
        {"nu": "half"},
        {"tolerance": 0},
        {"learning_rate": 0.5},
        {"exact": True},
    ],
)
def test_settings_that_it_cannot_use_are_refused_by_name(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        lpboost.fit(DATA, **setting)


def test_the_flaws_of_weights_and_of_the_stop_are_put_in_words(says_as_recorded):
    stuck = check(trace(Primal("weights-never-updated")))
    said = [
        (it.expected, it.actual) for it in (stuck, check(trace(Primal()) | {"requested_rounds": 2}))
    ]
    says_as_recorded(*said)


@pytest.mark.parametrize(("first", "verdict"), [(1, "conforms"), (3, "departs")])
def test_the_first_weights_may_balance_the_classes(first, verdict):
    run, labels = trace(Primal()), SIGNS[:40]
    balanced = np.where(labels > 0, first / (labels > 0).sum(), 1 / (labels < 0).sum())
    run["rounds"][0] |= {"weights": balanced, "error": None}
    assert check(run).verdict == verdict


def test_a_model_without_rounds_has_no_objective_and_each_stage_has_its_own_votes():
    model = lpboost.fit(DATA, 5)
    assert (model.first(0).objective, model.first(0).solutions) == (None, ())
    assert model.first(2).objective == model.solutions[1].objective
    for count, staged in enumerate(model.staged_sums(FEATURES), start=1):
        assert staged.scores == pytest.approx(model.first(count).sum_of_votes(FEATURES).scores)
        assert (staged.size, staged.voters, len(staged.table)) == (1, count, len(DATA))


def changed(number, **fields):
    run = trace(Primal(), PROBLEM | {"rounds": 4})
    run["rounds"][number - 1] |= fields
    return run


FLAWS = {
    "uneven start": lambda: changed(1, weights=np.arange(40.0) % 3 + 1, error=None),
    "error": lambda: changed(2, error=0.9),
    "old weights": lambda: changed(3, weights=changed(1)["rounds"][1]["weights"]),
    "negative vote": lambda: changed(1, alpha=-0.25),
    "gap": lambda: changed(2, alpha=9),
    "answers": lambda: changed(1) | {"final_predictions": [1] * 40},
    "one hypothesis": lambda: (
        changed(1)
        | {"rounds": [{"predictions": changed(1)["rounds"][0]["predictions"], "alpha": 1}] * 2}
    ),
}


@pytest.mark.parametrize("name", FLAWS)
def test_each_flaw_is_placed_and_put_in_words(name, says_as_recorded):
    result = check(FLAWS[name]())
    assert not result
    says_as_recorded(*str(result).splitlines()[:2], result.cause_id)


def test_a_solver_that_fails_is_quoted(monkeypatch):
    failure = OptimizeResult(status=4, success=False, message="lost its way")
    monkeypatch.setattr("scipy.optimize.linprog", lambda **_: failure)
    with pytest.raises(ArithmeticError, match=r"HiGHS .* lost its way"):
        lpboost.fit(DATA, 1)
