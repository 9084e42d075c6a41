"""Runs the examples of the README, the manual and the proof notes, and follows their links."""

import json
import re
from pathlib import Path

import pytest

from refboost import ALGORITHMS, check

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("proofs_notes/*.md")),
]
RELEASED_PAGES = sorted(ROOT.glob("tests/data/manual-*/*.txt"))
"""The Python examples of each released manual. They must keep running, so never edit them."""


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def pages_with(language):
    chosen = [page for page in PAGES + RELEASED_PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.mark.slow
@pages_with("python")
def test_python_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, f"<{page.name}>", "exec"), names)


@pages_with("json")
def test_json_examples_parse_and_traces_conform(page):
    for record in map(json.loads, blocks(page, "json")):
        assert record.get("format") != "refboost-trace/1" or check(record)


@pytest.mark.parametrize(
    ("page", "header"), [("algorithms", "Name in traces and commands"), ("formats", "`algorithm`")]
)
def test_tables_of_algorithms_list_exactly_the_built_in_ones(page, header):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    _, _, *rows = text[text.index(f"\n| {header} |") + 1 :].split("\n\n")[0].splitlines()
    listed = [name for row in rows for name in re.findall("`(.+?)`", row.split("|")[1])]
    assert sorted(listed) == sorted(ALGORITHMS)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(
        r"```.*?```|\$\$.*?\$\$|\$[^$\n]*\$", "", page.read_text("utf-8"), flags=re.DOTALL
    )
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_the_readme_links_to_every_page(page):
    assert f"(docs/{page.name})" in (ROOT / "README.md").read_text("utf-8")
