"""`check` and `probe` on separate implementations of R2, RankBoost and TrAdaBoost."""

import numpy as np
import pytest

from refboost import check, probe
from tests.profiles import by_profile
from tests.zoo import beyond_classes as zoo


def table(seed):
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(60, 3))
    return features, features @ [2, 1, -1] + rng.normal(size=60)


def r2(seed, **options):
    return zoo.r2(*table(seed), 15, loss=("linear", "exponential", "square")[seed % 3], **options)


def rankboost(seed, **options):
    features, values = table(seed)
    return zoo.rankboost(features, values // 2, np.arange(60) % 4, 15, **options)


def tradaboost(seed, **options):
    features, values = table(seed)
    is_source = np.arange(60) >= (10 if seed % 2 else 24)
    labels = np.where(is_source, values + (6 if seed % 2 else 2) * features[:, 2], values) > 0
    return zoo.tradaboost(features, labels.astype(int), is_source, 15, **options)


def resampling(seed, **options):
    features, values = table(seed)
    return zoo.resampling(features, (values > 0).astype(int), 10, **options)


def bare(trace):
    rounds = [{key: each[key] for key in ("predictions", "alpha")} for each in trace["rounds"]]
    return trace | {"rounds": rounds}


@pytest.mark.parametrize("real", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("program", "options"),
    [(r2, {}), (r2, {"rate": 0.5}), (rankboost, {}), (tradaboost, {}), (tradaboost, {"stops": 1})],
)
def test_correct_programs_conform(program, options, real):
    traces = [program(seed, real=real, **options) for seed in range(6)]
    traces = [trace for trace in traces if trace["rounds"]]
    assert len(traces) >= 3
    for trace in traces:
        assert (result := check(trace)), str(result)
        # TrAdaBoost's alphas do not depend on the source rows, so they cannot show their update.
        assert (result := check(bare(trace))) or "source rows never faded" in result.reason


@pytest.mark.parametrize("seed", range(3))
def test_float32_targets_far_from_zero_conform(seed):
    features, targets = table(seed)
    result = check(zoo.r2(features, targets + 1e5, 15, np.float32))
    assert result, str(result)
    assert "It rounds the labels to float32." in result.notes
    assert not check(zoo.r2(features, targets + 1e5, 15, np.float32, fault="backwards"))


def test_rounded_alphas_need_not_give_the_final_scores_to_the_last_digit():
    trace = bare(rankboost(0))
    trace["rounds"] = [each | {"alpha": round(each["alpha"], 5)} for each in trace["rounds"]]
    assert (result := check(trace)), str(result)
    assert "It seems to round its alphas to 5 decimals." in result.notes


def test_rounds_with_no_vote_are_among_those_checked():
    assert any(
        each["error"] > 0.51 for seed in range(6) for each in tradaboost(seed)["rounds"][:-2]
    )


FAULTS = [
    (r2, "divides by the range", "wrong-residuals"),
    (r2, "divides by the top target", "wrong-residuals"),
    (r2, "divides by the sum", "wrong-residuals"),
    (r2, "plain mean", "mean-for-median"),
    (r2, "mean by beta", "mean-for-median"),
    (r2, "another loss", "setting-ignored"),
    (r2, "unweighted error", "unweighted-error"),
    (r2, "backwards", "reversed-update"),
    (r2, "mean", "mean-for-median"),
    (r2, "plain median", "wrong-final-vote"),
    (r2, "beta as the vote", "wrong-alpha-formula"),
    (r2, "median by beta", "wrong-final-vote"),
    (rankboost, "across queries", None),
    (rankboost, "not normalised", None),
    (rankboost, "alpha is r", "wrong-alpha-formula"),
    (rankboost, "ties are losses", None),
    (rankboost, "backwards", "reversed-update"),
    (rankboost, "plain vote", "wrong-final-vote"),
    (tradaboost, "counts all rows", "wrong-source-factor"),
    (tradaboost, "boosts the source", "wrong-source-factor"),
    (tradaboost, "keeps the source", "wrong-source-factor"),
    (tradaboost, "error on all rows", "error-not-on-the-target"),
    (tradaboost, "error on the source", "error-not-on-the-target"),
    (tradaboost, "error not divided", "error-not-on-the-target"),
    (tradaboost, "e over 2 - e", "wrong-target-factor"),
    (tradaboost, "fades by 0.77", "wrong-source-factor"),
    (tradaboost, "all rounds vote", "wrong-voting-rounds"),
    (tradaboost, "negative votes", "wrong-target-factor"),
    (resampling, "resamples the sample", "resample-of-a-resample"),
    (resampling, "matches by position", "error-on-the-sample"),
    (resampling, "error on the sample", "error-on-the-sample"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("program", "fault", "cause"), FAULTS)
def test_planted_faults_depart_with_their_cause_and_no_other(
    program, fault, cause, says_as_recorded
):
    traces = [
        program(seed, fault=fault)
        for seed in range(6 if program is tradaboost else by_profile(2, 6))
    ]
    results = [check(trace) for trace in traces if trace["rounds"]]
    causes = {each.cause_id for each in results if each.verdict == "departs"}
    assert cause in causes <= {cause, None}
    says_as_recorded(*results[:1])


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["matches by position", "error on the sample"])
def test_a_fault_of_resampling_is_named_without_the_samples(fault):
    seeds = range(by_profile(3, 6))
    causes = [check(resampling(it, fault=fault, records_samples=False)).cause_id for it in seeds]
    assert set(causes) <= {"error-on-the-sample", None}
    assert causes.count(None) <= 2


def probed(**options):
    def answer(problem):
        asked = {"rate": problem.get("learning_rate", 1), "start": problem.get("initial_weights")}
        table = np.array(problem.features), problem.labels
        return zoo.r2(*table, problem.rounds, loss=problem.loss, **asked, **options)

    return probe(answer, "adaboost.r2", cases=100, initial_weights=True, learning_rate=True)


@pytest.mark.slow
@pytest.mark.parametrize("real", [np.float64, np.float32])
def test_a_correct_r2_passes_the_probe(real):
    assert (result := probed(real=real)), str(result)


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "kind"), [("backwards", "round"), ("mean", "final-vote")])
def test_the_probe_finds_a_fault_in_r2(fault, kind):
    assert kind in [each.kind for each in probed(fault=fault).findings]


def test_an_r2_that_always_refuses_does_not_pass():
    assert not probe(lambda problem: int("x"), "adaboost.r2", cases=1)
