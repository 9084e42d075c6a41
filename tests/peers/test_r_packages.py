"""adabag and ada. The cases are fitted in fit_r_packages.R."""

import json
import subprocess
from pathlib import Path

from refboost import check
from refboost.edges.traces import read_trace
from tests.peers.r import rscript
from tests.peers.samples import EXPORTERS, NAMES, SAMPLES, perfect_rounds


def test_verdicts(tmp_path):
    program = rscript("adabag", "ada", "jsonlite")
    samples = {
        name: {"features": features.tolist(), "labels": NAMES[classes].tolist()}
        for name, (features, classes) in SAMPLES.items()
    }
    (tmp_path / "samples.json").write_text(json.dumps(samples))
    script = Path(__file__).with_name("fit_r_packages.R")
    subprocess.run([program, script, EXPORTERS, tmp_path], check=True)

    refusals = {path.stem: path.read_text() for path in tmp_path.glob("*.error")}
    assert refusals.keys() == {"ada-real", "adabag-variable", "adabag-xor"}
    assert "length zero" in refusals["adabag-xor"]  # boosting() itself fails if no tree splits.
    assert "discrete" in refusals["ada-real"]
    assert "coeflearn" in refusals["adabag-variable"]

    traces = {path.stem: read_trace(path) for path in tmp_path.glob("ada*.json")}
    results = {name: check(trace) for name, trace in traces.items()}
    assert len(results) == 16
    assert {name: result.cause_id for name, result in results.items() if not result} == {
        "adabag-defaults": "half-step",
        "adabag-weak": "goes-on-past-chance",
        "ada-levels": "wrong-final-vote",
    }
    for package in "ada", "adabag":
        assert perfect_rounds(traces[f"{package}-perfect"])[0] == 1
        assert perfect_rounds(traces[f"{package}-late"])[0] == 4
    assert traces["ada-defaults"].learning_rate == 0.1
    assert traces["adabag-literal"].algorithm == "samme"
