"""What lands in a section, what becomes a term, and what is left out."""

import pytest

from importing.documents.outline import build_outline, builder
from importing.documents.outline.nodes import DanglingReference, Node
from importing.documents.outline.paragraphs import paragraphs
from importing.documents.readers import read_document
from importing.documents.readers.lines import Document, Line
from tests.importing.documents.outline.importing import outline_of, sections, shape, texts
from tests.pdf_making import make_pdf

BODY = (
    "1. Setup\n\n1.1 Shuffle.\n\n2. Play\n\n2.1 Draw.\n\n3. Scoring\n\n3.1 Count.\n\n4. Ties\n\n4.1 Share.\n"
)
TREE = "1 {1.1} 2 {2.1} 3 {3.1} 4 {4.1}"


def test_examples_stay_with_their_rule():
    rule = sections(outline_of("1.1 Draw.\nExample: Ada draws.\nExample: Bo draws.\nThen pass.\n1.2 Play."))[
        "1.1"
    ]

    assert (rule.text, rule.examples) == (
        "Draw.\n\nThen pass.",
        ["Example: Ada draws.", "Example: Bo draws."],
    )


def test_a_bold_opening_is_the_rules_title():
    rule = sections(outline_of("1.1 Bats are wooden.\n\n1.2 **Cupped Bats.** A dent is allowed.", "a.md"))[
        "1.2"
    ]

    assert (rule.title, rule.text) == ("Cupped Bats", "A dent is allowed.")


def test_tables_are_kept_and_their_numbers_start_no_rule():
    outline = outline_of("1.1 Score:\n\n| Roll | Points |\n|---|---|\n| 1.2 | 5 |\n\nThen pass.\n\n1.2 Win.")

    assert texts(outline) == {"1.1": "Score:\n\n| Roll | Points |\n| 1.2 | 5 |\n\nThen pass.", "1.2": "Win."}


def test_a_dangling_reference_is_reported():
    outline = outline_of("2.2 Draw.\n2.3 Then see rule 9.9, and rule 2.2.")

    assert outline.dangling == [DanglingReference("2.3", "9.9")]


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n1. Setup\n2. Play\n3. Scoring\n4. Ties",
        "1. Setup\n2. Play\n3. Scoring\n4. Ties",
        "Table of Contents\n1. Setup ..... 1\n2. Play ..... 2\n3. Scoring ..... 2\n4. Ties ..... 5",
        "1. Setup 1\n2. Play 2\n3. Scoring 2\n4. Ties 5",
        "CONTENTS\nSetup 1\nPlay 2\nScoring 2\nTies 5",
    ],
)
def test_contents_pages_are_left_out_and_listed(contents):
    outline = outline_of(f"{contents}\n\n{BODY}")

    assert shape(outline.roots) == TREE
    assert [(item.reason, item.text) for item in outline.left_out] == [("contents", contents)]


def test_a_list_of_the_rules_with_no_heading_and_no_pages_is_contents():
    titles = ["1.1 Setup", "1.2 Moving", "1.3 Trading", "2.1 Storms", "2.2 Scoring"]

    outline = outline_of("\n".join(titles) + "".join(f"\n\n{title}\n\nDraw a card." for title in titles))

    assert shape(outline.roots) == "1.1 1.2 1.3 2.1 2.2"


def test_an_index_is_left_out_and_listed():
    index = "Index\nCounting, 3.1\nDrawing, 2.1\nSharing, 4.1\nShuffling, 1.1"

    outline = outline_of(f"{BODY}\n{index}")

    assert (shape(outline.roots), texts(outline)["4.1"]) == (TREE, "Share.")
    assert [(item.reason, item.text) for item in outline.left_out] == [("index", index)]


@pytest.mark.parametrize("heading", ["Contents", "Points"])
def test_a_list_of_things_with_numbers_is_not_a_contents_page(heading):
    outline = outline_of(f"{heading}\n\nRed cubes 5\nBlue cubes 5\nDice 6\nCards 40\n\n{BODY}")

    assert outline.left_out == []
    assert texts(outline)[heading.lower()].endswith("Cards 40")


def test_coverage_is_the_share_of_letters_and_digits_kept():
    outline = outline_of(
        "<body><nav>Home Shop</nav><p>1.1 Draw a hand of 7 cards now.</p><p>1.2 Win.</p>", "a.html"
    )

    assert outline.coverage == pytest.approx(27 / 35)


def test_text_that_a_fault_dropped_would_be_noticed(monkeypatch):
    monkeypatch.setattr(builder, "node_of", lambda draft, joiner: Node("", draft.label.text))

    outline = outline_of("1.1 Draw.\n1.2 Pass.")

    assert outline.coverage == pytest.approx(4 / 12)
    assert outline.warnings == [
        "8 letters and digits of the file are in no section. Compare the outline with the file."
    ]


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("a.txt", "Hand\nThe cards that a player holds.\n\nTrick\nOne card from each player."),
        ("a.txt", "Hand: The cards that a player holds.\nTrick: One card from each player."),
        ("a.txt", "Hand – The cards that a player holds.\n\nTrick – One card from each player."),
        ("a.md", "### Hand\nThe cards that a player holds.\n### Trick\nOne card from each player."),
        ("a.md", "- **Hand.** The cards that a player holds.\n- **Trick.** One card from each player."),
        ("a.md", "**Hand**: The cards that a player holds.\n**Trick**: One card from each player."),
        (
            "a.md",
            "|Term|Meaning|\n|-|-|\n|Hand|The cards that a player holds.|"
            "\n|Trick|One card from each player.|",
        ),
        (
            "a.md",
            "<dl><dt>Hand<dd>The cards that a player holds.<dt>Trick<dd>One card from each player.</dl>",
        ),
    ],
)
def test_a_glossary_becomes_terms_however_it_is_laid_out(name, entries):
    outline = outline_of(f"{BODY}\n{'## ' * name.endswith('.md')}Glossary\n\n{entries}\n", name)

    assert [(entry.name, entry.definition, entry.defining_ref) for entry in outline.glossary] == [
        ("Hand", "The cards that a player holds.", "hand"),
        ("Trick", "One card from each player.", "trick"),
    ]
    assert texts(outline)["4.1"] == "Share."


@pytest.mark.parametrize("count", [1, 2])
def test_a_glossary_that_points_at_rules_is_terms_alone(count):
    entries = ["Draw\nTo take a card. See rule 2.1.", "Victory Point (VP)\nWhat is counted. See rule 3.1."]

    outline = outline_of("\n\n".join([BODY, "Glossary", *entries[:count]]))

    assert shape(outline.roots) == TREE
    assert [(entry.name, entry.aliases, entry.defining_ref) for entry in outline.glossary] == [
        ("Draw", [], "2.1"),
        ("Victory Point (VP)", ["Victory Point", "VP"], "3.1"),
    ][:count]


def test_numbered_definitions_are_terms_too():
    outline = outline_of(
        "1. Definitions\n1.1 Hand: the cards held.\n1.2 A “trick” is one card each.\n2. Play\n2.1 Go."
    )

    assert [(entry.name, entry.defining_ref) for entry in outline.glossary] == [
        ("Hand", "1.1"),
        ("trick", "1.2"),
    ]


def test_a_book_with_no_headings_is_cited_by_page():
    outline = outline_of(make_pdf([["Deal five cards to each player."], ["The highest card wins."]]), "a.pdf")

    assert texts(outline) == {"page-1": "Deal five cards to each player.", "page-2": "The highest card wins."}
    assert outline.scheme == "pages"


def test_bare_prose_is_cut_into_parts_between_paragraphs():
    outline = outline_of("\n\n".join(["Deal five cards to each player, and put the rest in a pile."] * 80))

    assert shape(outline.roots) == "part-1 part-2 part-3"


def test_text_from_a_scan_is_flagged():
    outline = build_outline(Document([Line("1.1 Draw.", 1), Line("1.2 Pass.", 2, ocr=True)]))

    assert [node.needs_proofreading for node in outline.roots] == [False, True]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("can-", "not move, and cannot", "cannot move"),
        ("time-", "out, like any time-out", "time-out,"),
        ("exam-", "ple", "example"),
        ("non-", "contact", "non-contact"),
        ("two-", "or three-point", "two- or three"),
        ("Double-", "Routes", "Double-Routes"),
        ("card-", "player, a card or a player", "card-player"),
    ],
)
def test_line_end_hyphens_are_resolved(end, start, joined):
    text = f"Here is a line that is long enough to reach the margin: {end}\n{start} and so on."

    [paragraph] = paragraphs(read_document("a.txt", text.encode()))

    assert joined in paragraph.text


@pytest.mark.parametrize(
    ("item", "refs"), [("• two sails; and", "setup play"), ("• two sails.", "setup {the-harbour} play")]
)
def test_a_caption_beside_an_unfinished_list_does_not_cut_it_in_two(item, refs):
    def line(text, first, last, **look):
        return Line(text, 1, starts_block=True, short=True, drawn=range(first, last), **{"size": 10, **look})

    lines = [
        line("Setup", 0, 1, size=16),
        line("Each player takes these from the box:", 1, 8),
        line(item, 8, 12),
        line("The Harbour", 40, 42, bold=True),
        line("• one anchor.", 12, 15),
        line("Play", 15, 16, size=16),
        line("Players take turns, and the first boat that is home wins the game.", 16, 29),
    ]

    assert shape(build_outline(Document(lines, wrapped=True)).roots) == refs


@pytest.mark.parametrize(
    ("size", "refs"), [(15, "setup {tiles boats variant turns}"), (17, "setup {tiles boats variant {turns}}")]
)
def test_a_heading_enlarged_a_little_to_fit_does_not_take_in_the_next(size, refs):
    headings = {"Aim": 20, "Setup": 20, "Tiles": 14, "Boats": 14, "Variant": size, "Turns": 14}
    lines = [
        Line(text, 1, starts_block=True, short=True, size=points)
        for heading, large in headings.items()
        for text, points in [(heading, large), ("Each player takes some of these from the box.", 10)]
    ]
    lines += [
        Line("Scoring", 1, starts_block=True, short=True, size=20),
        Line("The first boat that is home wins the game.", 1, starts_block=True, size=10),
    ]

    assert shape(build_outline(Document(lines, wrapped=True)).roots) == f"aim {refs} scoring"
