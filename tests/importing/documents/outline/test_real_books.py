"""Published rulebooks, against the model-labelled facts that come with them."""

import json
import re
from functools import cache

import pytest

from corpus.folding import fold
from importing.documents.outline import build_outline
from importing.documents.outline.nodes import walk
from importing.documents.readers import read_chapters
from tests.importing.documents.outline.importing import index_of, outline_of, sections


@cache
def imported(path):
    if path.is_dir():
        return build_outline(read_chapters([(page.name, page.read_bytes()) for page in path.iterdir()]))
    return outline_of(path.read_bytes(), path.name)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def facts(data, file):
    rows = map(json.loads, (data / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["file"] == file]


def wording(*nodes):
    return fold(" ".join(text for node in nodes for text in (node.title, node.text, *node.examples)))


def numbered(outline, pattern):
    return {ref: node for ref, node in sections(outline).items() if re.match(pattern, ref)}


@pytest.mark.parametrize(
    ("file", "count"),
    [
        slow("nba/2025-26.pdf", 8),
        slow("nba/2023-24.pdf", 2),
        ("mtg/2026-01-16.txt", 8),
        slow("mtg/2026-01-16.pdf", 8),
        slow("mtg/2026-01-16.docx", 8),
        ("riftbound/CR-v1.4.txt", 8),
        ("ultimate/wfdf-2021-2024.pdf", 7),
        ("ultimate/html-2009", 4),
        slow("mlb/2023.pdf", 8),
    ],
)
def test_rules_have_their_own_text_and_page(data, file, count):
    outline = imported(data / file)
    index, rows = index_of(outline), facts(data, file)

    assert len(rows) == count
    for row in rows:
        node = sections(outline)[index.resolve(row["ref"])]
        text = wording(*(below for below, _ in walk([node])))
        assert [part for part in row["has"] if fold(part) not in text] == [], row["ref"]
        assert [part for part in row["lacks"] if fold(part) in text] == [], row["ref"]
        assert node.page == row.get("page"), row["ref"]
    assert [warning for warning in outline.warnings if re.search("number|in no section", warning)] == []
    assert outline.holds == []


@pytest.mark.parametrize(
    ("file", "refs"),
    [
        slow(
            "boardgames/ticket-to-ride.pdf",
            ["claiming-routes", "claiming-routes", "setting-up-the-game", "route-scoring-table"],
        ),
        slow(
            "boardgames/saboteur.pdf",
            ["preparation", "end-of-a-round", "handing-out-the-gold", "playing-an-action-card"],
        ),
        ("srd/playing-the-game.md", ["cover", "opportunity-attacks", "death-saving-throws", "travel-pace"]),
    ],
)
def test_books_without_numbers_keep_each_answer_under_its_heading(data, file, refs):
    outline = imported(data / file)

    for row, ref in zip(facts(data, file), refs, strict=True):
        assert [part for part in row["has"] if fold(part) not in wording(sections(outline)[ref])] == []
    assert outline.scheme == "headings"


@pytest.mark.parametrize(
    ("file", "pattern", "count"),
    [
        slow("mtg/2025-09-19.txt", r"\d{3}\.\d", 3093),
        slow("mtg/2025-11-14.txt", r"\d{3}\.\d", 3109),
        ("mtg/2026-01-16.txt", r"\d{3}\.\d", 3114),
        slow("riftbound/CR-v1.3.txt", r"\d", 2088),
        ("riftbound/CR-v1.4.txt", r"\d", 2381),
        ("ultimate/wfdf-2021-2024.pdf", r"\d+\.\d", 358),
    ],
)
def test_every_number_is_found_and_none_is_invented(data, file, pattern, count):
    assert len(numbered(imported(data / file), pattern)) == count


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["pdf", "docx"])
def test_magic_is_the_same_in_every_format(data, suffix):
    def rules(outline):
        return [(ref, wording(node), len(node.children)) for ref, node in numbered(outline, r"\d").items()]

    text, other = imported(data / "mtg/2026-01-16.txt"), imported(data / f"mtg/2026-01-16.{suffix}")

    assert rules(other) == rules(text)
    assert [entry.name for entry in other.glossary] == [entry.name for entry in text.glossary]


def test_magics_glossary_becomes_terms_that_point_at_rules(data):
    outline = imported(data / "mtg/2026-01-16.txt")
    terms = {entry.name: entry for entry in outline.glossary}

    assert len(terms) == 725
    assert terms["Trample"].defining_ref == "702.19"
    assert terms["Control, Controller"].aliases == ["Control", "Controller"]
    assert [item.target for item in outline.dangling] == ["110.10"]  # the publisher's misprint of 111.10
    assert outline.coverage > 0.99


@pytest.mark.slow
def test_basketball_has_the_sections_that_its_questions_cite(data):
    outline = imported(data / "nba/2025-26.pdf")
    lines = (data / "questions/nba.jsonl").read_text(encoding="utf-8").splitlines()
    cited = {ref for line in lines for ref in json.loads(line)["gold"]}

    assert cited <= set(sections(outline))
    assert len(numbered(outline, r"(R\d+[AB]?-[IVX]+|C-I|C-II-[A-Q])$")) == 122
    assert outline.dangling == []


@pytest.mark.parametrize(
    ("file", "count", "term"),
    [
        ("ultimate/wfdf-2021-2024.pdf", 39, "Best perspective"),
        ("ultimate/html-2009", 41, "Brick"),
        ("srd/rules-glossary.md", 142, "Prone [Condition]"),
        slow("mlb/2023.pdf", 78, "INFIELD FLY"),
    ],
)
def test_definitions_are_terms_and_can_be_cited(data, file, count, term):
    outline = imported(data / file)
    terms = {entry.name: entry for entry in outline.glossary}

    assert len(terms) == count
    assert sections(outline)[terms[term].defining_ref].title == term
