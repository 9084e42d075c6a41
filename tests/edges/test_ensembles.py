"""`fit --algorithm bagging` and `outliers`."""

from pathlib import Path

import pytest

from refboost import Dataset, bagging, outliers


def write(labels):
    rows = "".join(f"{row},{label}\n" for row, label in enumerate(labels))
    Path("data.csv").write_text(f"x,y\n{rows}")
    return Dataset.from_arrays([[row] for row in range(len(labels))], labels)


@pytest.mark.parametrize(
    ("labels", "options", "name"),
    [
        ([row / 4 for row in range(30)], "bagging", "bagging.mean"),
        ([7 * row for row in range(30)] * 3, "bagging", "bagging.mean"),
        ([7 * row for row in range(30)], "bagging --categorical y", "bagging"),
        ([0, 1, 2] * 10, "bagging", "bagging"),
        ([0, 1, 2] * 10, "bagging.mean", "bagging.mean"),
    ],
)
def test_bagging_chooses_as_in_python_and_reports_out_of_bag(cli, labels, options, name):
    data, command = write(labels), f"fit data.csv --rounds 30 --algorithm {options}".split()
    results = cli(*command, "--json", "--trace", "run.json").json
    bag = bagging.fit(data, 30, numeric=name != "bagging").out_of_bag(data)
    assert results["algorithm"] == name
    assert results["out_of_bag"] == {"error": bag.error, "count": bag.count, "out_of": len(data)}
    assert None not in [each["training_error"] for each in results["rounds"]]
    assert f"Out-of-bag error: {bag.error:#.4g} ({bag.count} of {len(data)}" in cli(*command).out
    assert cli("check", "run.json").status == 0


@pytest.mark.parametrize("others", ["b", "bc"])
def test_outliers_gives_rows_for_programs_and_lines_for_people(cli, others):
    data = write(list("aaabaaaaaaaa" + "".join(8 * each for each in others)))
    Path("data.csv").write_text(Path("data.csv").read_text().replace("\n", "\n\n", 1))
    found = outliers(data)
    results = cli("outliers", "data.csv", "--json").json
    assert (results["rows"], results["scores"]) == (found.rows.tolist(), found.scores.tolist())
    top = cli("outliers", "data.csv", "--json", "--top", 1, "--by", "final").json
    assert top["scores"] == [outliers(data, by="final").scores[0]]
    lines = cli("outliers", "data.csv").out.splitlines()
    assert lines[2].split()[:3] == ["6", "3", "b"]
    assert f"Most suspect first: 10 of {len(data)} rows." in lines


def test_outliers_says_when_there_are_none_and_refuses_a_bad_count(cli):
    write(list("aabb"))
    assert cli("outliers", "data.csv", "--json").json["rows"] == []
    assert "No row is more suspect" in cli("outliers", "data.csv").out
    assert cli("outliers", "data.csv", "--top", 0).status == 2
