"""The problems that `probe` sets, and how it shrinks them."""

import json
import zlib
from itertools import islice

import pytest

from refboost import ALGORITHMS, InputError, probe
from refboost.conformance.probing.prober import _extended
from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.queries import as_training_rows, with_queries
from refboost.conformance.probing.shrinking import _simpler, shrunk
from refboost.conformance.probing.subjects import Subject
from refboost.conformance.probing.trials import Trial, is_large
from tests.conformance.planted import ours

TINY = Problem.of("adaboost", [[0], [1], [2]], [1, -1, 1], 3)


def subject(name, most=None, **settings):
    return Subject.of(ALGORITHMS[name], settings, most)


def summary(problems):
    problems = list(problems)
    text = json.dumps(problems, sort_keys=True)
    return f"{len(problems)} problems, checksum {zlib.crc32(text.encode())}"


def line(rows, rounds=1):
    return Problem.of("adaboost", ([row] for row in range(rows)), range(rows), rounds)


@pytest.mark.parametrize(
    "name", ["adaboost", "samme", "adaboost.r2", "rankboost", "tradaboost", "gboost"]
)
def test_every_machine_sets_the_same_problems(name, says_as_recorded):
    it = subject(name)
    drawn = list(islice(it.drawn(3), 60))
    extended = _extended(drawn, weights=True, rate=True)
    kinds = it.long_runs(), it.hard_problems(), drawn, it.fair_ones(extended)
    says_as_recorded(*map(summary, kinds))


def test_float32_holds_every_feature_and_midpoint():
    it = subject("samme")
    problems = *it.long_runs(), *it.hard_problems(), *islice(it.drawn(0), 50)
    assert all(x % 0.25 == 0 and abs(x) < 1000 for p in problems for r in p.features for x in r)


def refuses_long_runs(problem):
    assert problem.rounds < 7 or len(problem.labels) < 5 or len(problem.features[0]) < 2
    return ours(ALGORITHMS["adaboost"], problem)


def stops_at_four_rounds(problem):
    return ours(ALGORITHMS["adaboost"], problem.but(rounds=min(4, problem.rounds)))


def cannot_take_a_rate(problem):
    return None if "learning_rate" in problem else ours(ALGORITHMS["adaboost"], problem)


@pytest.mark.parametrize(
    ("program", "options", "size"),
    [
        (refuses_long_runs, {"cases": 200}, (5, 2, 7)),
        (stops_at_four_rounds, {"cases": 1}, (3, 1, 5)),
        (cannot_take_a_rate, {"cases": 90, "learning_rate": True}, (2, 1, 1)),
        (lambda problem: 1 / 0, {"initial_weights": True}, (2, 1, 1)),
    ],
    ids=["crash", "ceiling", "rate", "always"],
)
def test_a_search_takes_the_same_course_on_every_machine(program, options, size, says_as_recorded):
    asked = []
    result = probe(lambda it: asked.append(it) or program(it), seed=2, timeout=60, **options)
    assert [each.problem.size for each in result.findings] == [size]
    says_as_recorded(summary(asked), f"cases: {result.cases}", repr(result), result.notes)


def test_optional_fields_come_in_turn_and_together():
    def fields(weights, rate):
        return [[*it.keys() - TINY.keys()] for it in _extended([TINY] * 3, weights, rate)]

    assert fields(True, False) == [[], ["initial_weights"], []]
    assert fields(False, True) == [[], [], ["learning_rate"]]
    both = list(_extended([TINY] * 8, True, True))[-1]
    assert both == TINY.but(initial_weights=[0.5, 0.125, 0.25], learning_rate=0.1)


def test_a_problem_is_large_from_about_a_hundred_thousand_steps():
    assert [is_large(line(100, rounds)) for rounds in (10, 11)] == [False, True]


def test_simpler_problems_lose_fields_and_then_rows_columns_rounds_and_digits():
    rows = [[5, 0.5], [-1, 7], [2, 0.5], [2, 0], [9, 9]]
    problem = Problem.of("samme", rows, range(5), 20).but(initial_weights=[1] * 5, learning_rate=2)
    found = list(_simpler(problem))
    assert found[:2] == [problem.without("initial_weights"), problem.without("learning_rate")]
    kept = "234", "014", "0123", "1234", "0234", "0134", "0124", "0123"
    assert found[2:10] == [problem.taking(map(int, each)) for each in kept]
    assert [it.features for it in found[10:12]] == [[[row[at]] for row in rows] for at in (1, 0)]
    assert [each.rounds for each in found[12:-2]] == [1, 2, 3, 10, 15, 19]
    assert found[-2].features == [[2, 1], [0, 2], [1, 1], [1, 0], [3, 3]]
    assert found[-1].labels == [1, 3, 2, 0, 4]
    assert [each.size for each in _simpler(line(1, 2))] == [(1, 1, 1), (1, 1, 2), (1, 1, 2)]


@pytest.mark.parametrize(
    ("rows", "strides"),
    [(65, [16, 4, 2]), (64, [4, 2]), (17, [4, 2]), (16, [2]), (9, [2]), (8, [])],
)
def test_a_large_problem_is_thinned_first(rows, strides):
    found = [each.labels for each in islice(_simpler(line(rows)), len(strides) + 1)]
    assert found[:-1] == [[*range(0, rows - 1, each), rows - 1] for each in strides]
    assert found[-1] == [*range(rows // 2, rows)]


@pytest.mark.parametrize(("is_overdue", "in_time", "attempts"), [(0, 1, 400), (1, 1, 4), (0, 0, 0)])
def test_shrinking_gives_up_soonest_where_each_attempt_hangs(is_overdue, in_time, attempts):
    asked, first = [], Trial(line(300).but(queries=[[0]]))

    def attempt(problem):
        asked.append(json.dumps(problem))
        return Trial(problem, is_overdue=is_overdue)

    assert shrunk(first, Problem, attempt, lambda _: False, lambda: in_time) is first
    assert len(asked) == len(set(asked)) == attempts
    assert not any("queries" in each for each in asked)


def test_queries_lie_outside_between_and_on_the_rows():
    rows = [[0, 5], [2, 1], [0, 5], [4, 3]]
    assert with_queries(Problem.of("samme", rows, range(4), 1)).queries == [
        *([-1, 0], [7, 8]),
        *([1, 3], [3, 2]),
        *([4, 3], [2, 1], [0, 5]),
    ]
    assert len(with_queries(line(9)).queries) == 6 + 9
    assert with_queries(TINY.but(queries=[[1], [9]])).queries == [[1], [9], [2], [0]]


def test_queries_are_judged_as_rows_of_no_weight():
    problem = TINY.but(queries=[[9], [2], [1], [0]])
    first = {"predictions": [1, 1, -1], "alpha": 2, "error": 0.1}
    answer = {"rounds": [first], "query_predictions": [0, 1, -1, -1], "decimals": 3}
    assert as_training_rows(problem, answer, [-1, 1]) == (
        problem,
        answer | {"final_predictions": [-1, -1, 1]},
    )
    first["query_predictions"] = [-1, -1, 1, 1]
    longer, said = as_training_rows(problem, answer)
    assert longer.features == TINY.features + problem.queries
    assert (longer.labels, longer.initial_weights) == ([1, -1, 1, 1, 1, 1, 1], [1] * 3 + [0] * 4)
    assert said["rounds"] == [{"predictions": [1, 1, -1, -1, -1, 1, 1], "alpha": 2}]
    weighted = as_training_rows(problem.but(initial_weights=[1, 2, 3]), answer)[0]
    assert weighted.initial_weights == [1, 2, 3, 0, 0, 0, 0]
    with pytest.raises(InputError, match=r"^query_predictions holds 1, which is not a label$"):
        as_training_rows(problem, answer, [-1, 2])
    first["predictions"] = [1]
    with pytest.raises(InputError, match=r"^predictions has 1 values, but labels has 3$"):
        as_training_rows(problem, answer)


@pytest.mark.parametrize(
    "saved",
    [
        3,
        {"findings": []},
        {"findings": 3},
        {"findings": [3]},
        TINY.but(format="refboost-problem/2"),
        *map(TINY.without, ["algorithm", "features", "labels", "rounds"]),
        TINY.but(rounds=0),
        TINY.but(features=[[0], [1], [float("inf")]]),
        TINY.but(features=[[0], [0], [1]], initial_weights=[1, 1, 0]),
        TINY.but(initial_weights=[1, 0, 1]),
        TINY.but(labels=[1, 1, 1]),
        TINY.but(labels=[0, 1, 0]),
        TINY.but(algorithm="tradaboost", labels=[0, 1, 0], is_source=[False] * 3),
    ],
)
def test_a_saved_problem_that_is_unusable_or_unfair_is_refused(saved, refuses_as_recorded):
    refuses_as_recorded(probe, print, replay=saved)


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (3, {}),
        (print, {"seed": -1}),
        (print, {"cases": 0}),
        (print, {"max_classes": 1}),
        (print, {"budget": 0}),
        (print, {"timeout": True}),
        (print, {"timeout": "1"}),
        (print, {"algorithm": "bagging", "learning_rate": True}),
    ],
)
def test_a_bad_option_is_refused_by_name(function, options, refuses_as_recorded):
    refuses_as_recorded(probe, function, **options)


def test_a_problem_states_the_settings_and_keeps_its_own():
    assert subject("adaboost").settings == {}
    assert subject("adaboost", learning_rate=0.5).settings == {"learning_rate": 0.5}
    it = subject("adaboost.r2", loss="square")
    assert [it.completed(each).loss for each in (TINY, TINY.but(loss="linear"))] == [
        "square",
        "linear",
    ]
    assert [subject("samme", most).class_counts for most in (None, 4, 2)] == [
        (3, 2, 5),
        (3, 2, 4),
        (2,),
    ]


def test_what_was_asked_for_is_taken_from_the_problem_alone():
    rounds = [{"predictions": [1, 1, 1], "alpha": 1}]
    claims = {"labels": [1] * 3, "classes": [5], "learning_rate": 2, "initial_weights": [1, 2, 3]}
    answer = TINY | claims | {"rounds": rounds, "query_predictions": [1], "decimals": 3}
    assert subject("adaboost").trace(TINY, answer).to_dict() == TINY | {
        "format": "refboost-trace/1",
        "requested_rounds": 3,
        "decimals": 3,
        "rounds": rounds,
    }
    empty = subject("adaboost").trace(TINY, {"rounds": [], "final_predictions": "none"})
    assert empty.final_predictions is None


def test_a_field_that_a_problem_lacks_is_named():
    with pytest.raises(AttributeError, match="no field 'nu', only format, algorithm, features, l"):
        _ = TINY.nu
