"""An algorithm from outside the package gets everything, and misuse of the interface is refused."""

import json
import os
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

import refboost
from refboost import (
    ALGORITHMS,
    Algorithm,
    Classifier,
    Dataset,
    InputError,
    Measures,
    Reason,
    RegressionTreeLearner,
    Settings,
    Stop,
    adaboost,
    check,
    laws,
    r2,
    real,
    samme,
    strategies,
    trace_of,
)
from refboost.conformance.abilities import with_example_target
from refboost.values.numbers import exp
from tests.test_docs import ROOT, blocks

DATA = Dataset.from_arrays([[x] for x in range(10)], [1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=list(ALGORITHMS))


@pytest.fixture
def python(tmp_path):
    """Runs Python in a folder that holds the manual's MadaBoost."""
    source = "\n\n".join(blocks(ROOT / "docs/extending.md", "python"))
    (tmp_path / "madaboost.py").write_text(source, "utf-8")

    def run(*words):
        paths = dict.fromkeys(["PYTHONPATH", "MYPYPATH"], str(ROOT))
        options = {"cwd": tmp_path, "env": os.environ | paths, "text": True}
        return subprocess.run([sys.executable, *words], capture_output=True, **options)

    return run


@pytest.mark.slow
def test_the_manuals_algorithm_runs_as_one_file(python):
    done = python("madaboost.py")
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("violated in round 3")


@pytest.mark.slow
def test_the_manuals_algorithm_works_on_the_command_line(python, tmp_path):
    rows = [f"{x},{y}" for x, y in enumerate(DATA.labels)]
    (tmp_path / "table.csv").write_text("\n".join(["x,y", *rows]))
    (commands,) = blocks(ROOT / "docs/extending.md", "sh")
    # In place of the reader's own program, one that never returns a round.
    (tmp_path / "port.py").write_text("for _ in open(0): print('{\"rounds\": []}', flush=True)")
    for command in commands.replace("./your-port", f"{sys.executable} port.py").splitlines():
        done = python("-m", *command.split())
        assert done.returncode == ("port.py" in command), done.stderr
        assert ("never returns a round" in done.stdout) == ("port.py" in command)
    assert json.loads((tmp_path / "run.json").read_text())["cap"] == 2
    assert (tmp_path / "vectors/madaboost.json").exists()
    unnamed = python("-m", "refboost", "check", "run.json")
    assert (unnamed.returncode, "one of your own" in unnamed.stderr) == (2, True)


@pytest.mark.slow
def test_mypy_accepts_the_manuals_algorithm_and_refuses_slips(python, tmp_path):
    pytest.importorskip("mypy")
    slips = [
        "from refboost import chekc",
        "rb.check(42)",
        "rb.adaboost.fit([[1]])",
        "rb.Algorithm('x', start, problem, step, rb.Classifier.voting(vote), rb.tasks.CONFIDENCES)",
    ]
    heading = ["import refboost as rb", "from refboost.algorithms.adaboost import *"]
    (tmp_path / "slips.py").write_text("\n".join(heading + slips))
    done = python("-m", "mypy", "--strict", "--follow-imports=silent", "madaboost.py", "slips.py")
    places = {line.split(": error")[0] for line in done.stdout.splitlines() if ": error" in line}
    assert places == {f"slips.py:{line}" for line in range(3, 3 + len(slips))}, done.stdout


def test_every_exported_name_loads():
    assert all(getattr(refboost, name) is not None for name in refboost.__all__)
    assert {"gentle", "Algorithm", "check", "strategies"} <= set(dir(refboost))


def fixed_step(state, predictions):
    wrong = predictions != state.labels
    error, alpha = adaboost.weighted_error(state.weights, wrong), state.learning_rate
    if error >= 0.5:
        return Stop(Reason.NO_EDGE, error)
    weights, z = adaboost.normalise(adaboost.reweight(state.weights, wrong, exp(-2 * alpha)))
    return evolve(state, weights=weights, last=Measures(error, alpha, exp(2 * alpha), z, z))


def epsilon(name):
    model = Classifier.voting(adaboost.vote)
    return Algorithm(name, adaboost.start, adaboost.problem, fixed_step, model, log_odds_share=None)


@pytest.mark.parametrize("name", ["adaboost", "epsilon"])
def test_a_trace_and_a_law_follow_the_models_own_algorithm(name):
    run = laws.Run.of(epsilon(name), DATA, 5, learning_rate=0.1)
    trace = trace_of(run.model, DATA)
    assert np.array_equal([it.weights for it in trace.rounds], [it.weights for it in run.stages])
    assert laws.loss_is_product(run).holds
    assert laws.last_hypothesis_no_edge(laws.Run.of(epsilon(name), DATA)).violated
    assert check(trace, algorithm=epsilon(name))
    assert bool(check(run.model, DATA)) == (name == "epsilon")


def test_an_algorithm_is_held_to_the_laws_that_it_declares():
    def step(state, predictions):
        after = adaboost.step(state, predictions)
        return evolve(after, weights=after.weights.times(2))

    mine = evolve(adaboost.ALGORITHM, name="mine", step=step)
    outcomes = laws.evaluate(laws.Run.of(mine, DATA, 1))
    assert list(outcomes) == [law.id for law in laws.declared_by(adaboost)]
    assert outcomes["weights-normalised"].violated
    silent = laws.evaluate(laws.Run.of(evolve(mine, laws=()), DATA, 1))
    assert [(name, it.violated) for name, it in silent.items()] == [("weights-normalised", True)]
    with pytest.raises(InputError, match="mine declares 'row-ordre'"):
        laws.evaluate(laws.Run.of(evolve(mine, laws=("row-ordre",)), DATA, 1))


@every_algorithm
def test_any_law_can_be_put_to_any_algorithm(algorithm):
    run = laws.Run.of(evolve(algorithm, name="mine"), with_example_target(DATA, algorithm), 3)
    outcomes = {law.id: law(run) for law in laws.LAWS if law.subject is laws.Run}
    assert not [law.id for law in laws.declared_by(algorithm) if outcomes[law.id].violated]


@every_algorithm
@settings(max_examples=10)
@given(draw=st.data())
def test_default_runs_are_drawn_obey_their_laws_and_pickle(algorithm, draw):
    run = draw.draw(strategies.runs(algorithm))
    assert not [name for name, outcome in laws.evaluate(run).items() if outcome.violated]
    assert pickle.loads(pickle.dumps(run)) == run


def test_a_law_that_never_applies_is_not_reported_as_unrefuted():
    with pytest.raises(InputError, match="never tested"):
        strategies.counterexample(laws.ranking_bound, strategies.runs(samme), tries=5)


@every_algorithm
def test_a_step_refuses_predictions_of_another_length(algorithm):
    stage = next(
        algorithm.run_with(with_example_target(DATA, algorithm), algorithm.settings_from(1))
    )
    with pytest.raises(InputError, match="predictions has the shape"):
        algorithm.step(stage.before, stage.predictions[:1])


@pytest.mark.parametrize("coding", [(-1, 1), (1, 2), (0.0, 1.0)])
def test_a_step_refuses_labels_in_place_of_positions(coding):
    state, said = adaboost.start(DATA, Settings(exact=True)), np.arange(10) < 3
    assert adaboost.step(state, said * 1).last.error == Fraction(3, 10)
    with pytest.raises(InputError, match="positions in the classes"):
        adaboost.step(state, np.array(coding)[said * 1])


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: r2.ALGORITHM.settings_from(los="square"), "no setting 'los'"),
        (lambda: adaboost.fit(DATA, loss="square"), "no setting 'loss'"),
        (lambda: real.fit(DATA, learner=RegressionTreeLearner(1)), "wrap it in Confidences"),
        (lambda: refboost.gentle.fit(DATA, learner=refboost.StumpLearner()), "needs a regressor"),
        (lambda: refboost.logitboost.fit(DATA, like="r"), "like 'r' is not one of paper, weka"),
    ],
)
def test_slips_are_refused(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse()


@pytest.mark.parametrize(
    ("found", "limit", "holds"),
    [
        (-1.0, 0.5, True),
        (-2.0, -1.0, True),
        (-1.0, -2.0, False),
        (0.5, -1.0, False),
        (0.0, 0.0, True),
    ],
)
def test_comparisons_take_signed_numbers(found, limit, holds):
    assert laws.at_most("x", found, limit, 1e-9).holds == holds
    assert laws.equal("x", found, found).holds


def test_an_intercept_starts_the_scores():
    model = adaboost.fit(DATA, 3)
    shifted = evolve(model, intercept=np.array(10.0))
    assert shifted.scores(DATA.features) == pytest.approx(model.scores(DATA.features) + 10)
