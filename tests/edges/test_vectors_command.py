import json
from pathlib import Path

from refboost import check


def test_vectors_are_written_and_never_over_other_content(cli):
    files = cli("vectors", "out", "--json").json["files"]
    assert {"schema.json", "adaboost.json"} < {Path(name).name for name in files}
    assert check(json.loads(Path("out/samme.json").read_text())["vectors"][0]["trace"])
    assert cli("vectors", "out").status == 0

    Path("out/schema.json").write_text("mine")
    refused = cli("vectors", "out")
    assert (refused.status, Path("out/schema.json").read_text()) == (2, "mine")
    assert "schema.json exists and differs" in refused.err
