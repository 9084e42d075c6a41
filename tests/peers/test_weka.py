"""Weka's AdaBoostM1, LogitBoost and ADTree. REFBOOST_WEKA names its jar."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from refboost import Dataset, Trace, adtree, check
from tests.peers import absent, require
from tests.peers.samples import EXPORTERS, NAMES, SAMPLES, WEIGHTS

pytestmark = pytest.mark.slow

JAR = os.environ.get("REFBOOST_WEKA", "/usr/share/java/weka.jar")
TREES = "-W weka.classifiers.trees.REPTree -- -P -M 0 -L"
CASES = {
    "defaults": ("two", ""),
    "weighted": ("weighted", ""),
    "resampled": ("two", "-Q"),
    "three": ("three", f"{TREES} 3"),
    "weak": ("six", ""),
    "perfect": ("perfect", ""),
    "late": ("late", f"-I 100 {TREES} 2"),
    "xor": ("xor", ""),
    "logit": ("two", "LogitBoost"),
    "logit weighted": ("weighted", "LogitBoost -H 0.5"),
    "logit six": ("six", "LogitBoost -I 20"),
    "logit perfect": ("perfect", "LogitBoost"),
    "logit resampled": ("two", "LogitBoost -Q"),
}


def arff(features, classes, weights=None):
    names = [json.dumps(name, ensure_ascii=False) for name in NAMES[: classes.max() + 1]]
    columns = [f"@attribute x{column} numeric" for column in range(features.shape[1])]
    rows = [",".join([*map(str, x), names[y]]) for x, y in zip(features, classes, strict=True)]
    if weights is not None:
        rows = [f"{row},{{{weight}}}" for row, weight in zip(rows, weights, strict=True)]
    return "\n".join(
        ["@relation r", *columns, f"@attribute y {{{','.join(names)}}}", "@data", *rows]
    )


def test_verdicts(tmp_path):
    require("javac")
    if not os.path.isfile(JAR):
        absent("weka")
    for name, sample in (SAMPLES | {"weighted": (*SAMPLES["two"], WEIGHTS)}).items():
        (tmp_path / f"{name}.arff").write_text(arff(*sample) + "\n", encoding="utf-8")
    sources = EXPORTERS / "WekaTrace.java", Path(__file__).with_name("FitWeka.java")
    subprocess.run(["javac", "-cp", JAR, "-d", tmp_path, *sources], check=True)
    lines = ["\t".join([f"{data}.arff", *options.split()]) for data, options in CASES.values()]
    command = ["java", "-Dfile.encoding=UTF-8", "-cp", f"{JAR}{os.pathsep}.", "FitWeka"]
    printed = subprocess.check_output(command, input="\n".join(lines), text=True, cwd=tmp_path)

    records = map(json.loads, printed.splitlines())
    traces = dict(zip(CASES, map(Trace.from_dict, records), strict=True))
    results = {name: check(each) for name, each in traces.items()}
    others = {name: (each.verdict, each.quantity) for name, each in results.items() if not each}
    assert others == {"weak": ("departs", "stop"), "logit resampled": ("inconclusive", None)}
    assert traces["logit six"].rounds[19].predictions.shape == (120, 6)
    assert traces["three"].labels.tolist() == NAMES[SAMPLES["three"][1]].tolist()
    assert traces["weighted"].initial_weights.tolist() == WEIGHTS.tolist()
    assert len(traces["defaults"].rounds) == 10
    assert 1 < len(traces["late"].rounds) < 100


def test_adtree_conforms_and_ours_grows_the_same_tree(tmp_path):
    require("javac")
    if not os.path.isfile(JAR):
        absent("weka")
    features, classes = SAMPLES["two"]
    gaps = np.where(np.random.default_rng(0).random(features.shape) < 0.1, np.nan, features)
    cases = {
        "plain": (features, classes),
        "weighted": (features, classes, WEIGHTS / 4),
        "missing": (gaps, classes),
        "perfect": SAMPLES["perfect"],
        "xor": SAMPLES["xor"],
    }
    subprocess.run(
        ["javac", "-cp", JAR, "-d", tmp_path, EXPORTERS / "WekaTreeTrace.java"], check=True
    )
    command = ["java", "-cp", f"{JAR}{os.pathsep}.", "WekaTreeTrace", "rows.arff", "-B", "25"]
    for name, case in cases.items():
        (tmp_path / "rows.arff").write_text(arff(*case).replace("nan", "?") + "\n", "utf-8")
        trace = json.loads(subprocess.check_output(command, cwd=tmp_path))
        assert check(trace), name
        scores = adtree.fit(Dataset.from_arrays(*case), 25, like="weka").scores(case[0])
        assert scores == pytest.approx(trace["final_scores"], abs=1e-10), name
