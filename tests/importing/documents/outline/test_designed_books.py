"""Published books with harder layouts, against the model-labelled facts that come with them."""

import io
import json

import pypdfium2 as pdfium
import pytest

from corpus.folding import fold
from importing.documents.outline.nodes import walk
from importing.documents.readers.lines import ICON
from tests import needs
from tests.importing.documents.outline.importing import index_of, outline_of, sections
from tests.importing.documents.outline.test_real_books import imported, wording

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "file",
    [
        *("fide/laws.pdf", "f1/sporting-2026.pdf", "iihf/rules-extract.pdf", "boardgames/x-wing.pdf"),
        *("boardgames/splendor.pdf", "boardgames/bohnanza-de.pdf", "boardgames/catan.pdf"),
    ],
)
def test_rules_have_their_own_text_and_page(data, file):
    lines = (data / "expected-layouts.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["file"] == file]
    outline = imported(data / file)
    index = index_of(outline)

    assert rows
    for row in rows:
        nodes = [sections(outline)[index.resolve(row["ref"])]] if "ref" in row else outline.roots
        text = wording(*(node for node, _ in walk(nodes)))
        assert [part for part in row["has"] if fold(part) not in text] == [], row
        assert [part for part in row.get("lacks", ()) if fold(part) in text] == [], row
        assert "ref" not in row or nodes[0].page == row["page"], row
    assert outline.holds == []


def test_a_boxed_footer_is_in_no_section_and_articles_are_as_bookmarked(data):
    nodes = sections(imported(data / "f1/sporting-2026.pdf"))

    assert [ref for ref, node in nodes.items() if "11 December 2024" in node.text and node.page > 3] == []
    assert [nodes[f"B{number}"].label for number in range(1, 12)] == [f"ARTICLE B{n}" for n in range(1, 12)]


def test_each_entry_of_a_reference_is_a_section_and_a_term(data):
    outline = imported(data / "boardgames/x-wing.pdf")

    assert len(outline.glossary) == len(sections(outline)["glossary"].children) >= 85
    assert {"HIT", "HULL", "SHIP"} <= {term.name for term in outline.glossary}
    assert all(sections(outline)[term.defining_ref].title == term.name for term in outline.glossary)
    assert [ref for ref in sections(outline) if ref.startswith("page-") or len(ref) == 1] == []


def test_a_board_game_has_its_icons_and_the_pictures_that_its_rules_name(data):
    outline = imported(data / "boardgames/catan.pdf")
    nodes = sections(outline).values()
    [citing] = [node for node in nodes if "see illustration c)" in wording(node)]
    [trade] = [node for node in nodes if "You can also trade without the other players" in node.text]

    assert any("Illustration C" in figure["caption"] for figure in citing.figures)
    assert ICON.search(trade.text.partition("on a harbor")[2][:14])[0] in outline.icons
    assert "1. The island of Catan lies before you." in sections(outline)["page-16"].text
    assert "turn-overview" in [node.ref for node in sections(outline)["game-rules"].children]
    assert [node.ref for node in nodes if len(node.title) == 1 and not node.children] == []


def test_a_diagram_is_a_figure_and_its_labels_are_no_section(data):
    court = sections(imported(data / "nba/2025-26.pdf"))
    rink = sections(imported(data / "iihf/rules-extract.pdf"))

    assert "page-8" not in court
    assert [figure["page"] for node in court.values() for figure in node.figures][:1] == [8]
    assert [figure["page"] for figure in rink["1.1"].figures] == [2]
    assert "|" not in rink["1.1"].text


def test_a_flowcharts_labels_do_not_take_the_rules_numbers(data):
    nodes = sections(imported(data / "arkham/rules-2024.html"))

    assert nodes["ST.3"].text.startswith("The investigator performing the skill test reveals")
    assert "ST.3~2" not in nodes


def test_a_german_scan_is_read_as_german_and_not_named_after_its_program(data):
    needs.tesseract("deu")
    book = pdfium.PdfDocument(data / "boardgames/phase-10-de.pdf")
    for index in reversed([0, 1, 2, 3, *range(6, len(book))]):
        book.del_page(index)
    book.save(file := io.BytesIO())

    outline = outline_of(file.getvalue(), "rules.pdf")

    assert outline.language == "de"
    assert {"ä", "ü"} <= set(" ".join(node.text for node in sections(outline).values()))
    assert "PowerPoint" not in outline.title


def test_captions_and_boxes_do_not_take_over_a_board_games_outline(data):
    catan = sections(imported(data / "boardgames/catan.pdf"))
    knights = sections(imported(data / "boardgames/catan-cities-knights.pdf"))

    assert [node.ref for node in catan["the-turn-in-detail"].children] == ["1", "2", "3", "4"]
    assert len(catan["3(d)"].figures) == 1
    assert "Suggested" not in catan["set-up-phase"].text
    assert "2 & 12 = 3%\n\n3 & 11 = 6%" in catan["odds-for-dice-rolls"].text
    assert [
        len(catan[f"{kind}-frame"].figures) for kind in ("knight-cards-purple", "progress-cards-green")
    ] == [1, 1]
    assert (catan["domestic-trade"].figures, catan["robber"].doubts, catan["page-16"].doubts) == ([], [], [])
    assert "white stars" in catan["starting-map-for-beginners"].text
    assert catan["constructing-the-island-starting-set-up-for-beginners"].text.endswith("and roads.")
    assert len(knights["mining-2"].figures) == 1
    assert knights["starting-map-for-beginners"].children == []
    assert [ref for ref in knights if "produces" in ref] == []


def test_an_icon_is_kept_beside_outlined_letters_and_before_its_paragraph(data):
    nodes = sections(imported(data / "boardgames/x-wing.pdf"))

    assert len(set(ICON.findall(nodes["quick-reference-range-combat-bonus"].text))) == 2
    assert [bool(ICON.match(text)) for text in nodes["list-of-actions"].text.split("\n\n")] == [True] * 5
    assert len(imported(data / "boardgames/splendor.pdf").icons) == 1
