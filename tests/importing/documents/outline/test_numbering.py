from pathlib import Path

import pytest

from corpus.errors import InvalidInput
from corpus.limits import MAX_DEPTH
from importing.documents.readers import sizes
from tests.importing.documents.outline.importing import outline_of, sections, shape, texts
from tests.pdf_making import make_pdf

BOOKS = Path(__file__).with_name("books")
SHAPES = {
    "articles.txt": "introduction basic-rules-of-play {1 {1.1 1.2 {1.2.1}} 2 {2.1 2.2 {2.2.a 2.2.b}}} "
    "competition-rules {3 {3.1}} appendices {Appendix-A {A.1 A.2} Appendix-B {B.1}}",
    "cases.txt": "1.0 2.0 {2.1 {2.1.1 2.1.2} 2.2 {2.2.1}} 10.0 {10.1}",
    "hyphens.txt": "1 {1-1 {1-1-1} 1-2 {1-2-1 {1-2-1-1}}} 2 {2-1}",
    "laws.txt": "L1 {L1-1 L1-2} L2 {L2-1 L2-2 {L2-2-1 L2-2-2} L2-3}",
    "lettered-decimals.txt": "1 {purpose-of-rule 1.1 1.2 {1.2a 1.2b {1.2b(1) 1.2b(2)}}} 2 {2.1}",
    "manual.md": "orchard-run contents setup your-turn {pick your-turn-scoring} game-end {game-end-scoring}",
    "plain-manual.txt": "setup taking-a-turn winning",
    "restarting.md": "setup {setup-1 setup-2} play {play-1 play-2 {play-2-1 play-2-2}}",
    "run-together.md": "4 {4a 4b {4b1 4b2 {4b2a}} 4d} 9 {9a {9a+}} A {A1 {A1a} A2}",
    "running-rules.txt": "S1 {1 {1.1 1.2 {1.2(i) 1.2(ii)}} 2 {2.1}} S2 {3 {3.1} 4 {4.1}}",
    "sections.txt": "I {1 {1(1) 1(2)} 2 {2(1)}} II {3 {3(1) 3(2) {3(2)(a) 3(2)(b)}}}",
    "spelt-out.txt": "R1 {1 {1.1 1.2}} R2 {2 {2.1 2.2 {2.2.1}} 3}",
    "three-words.txt": "R1 {R1-1 {R1-1-1 R1-1-2} R1-2 {R1-2-1 {R1-2-1-1 R1-2-1-2 {R1-2-1-2-a R1-2-1-2-b}}}} "
    "R2 {R2-1 R2-2}",
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_style_of_book_gives_its_tree(name):
    outline = outline_of((BOOKS / name).read_bytes(), name)

    assert shape(outline.roots) == SHAPES[name]
    assert (outline.coverage, outline.warnings, outline.dangling) == (1, [], [])


@pytest.mark.parametrize("name", ["rules.txt", "rules.md"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("4.1", "4.1"),
        ("1.", "1"),
        ("7. 8. 9.", "7 8 9"),
        ("1. 2. 5. 9.", "1 2 5 9"),
        ("4.1 4.2 4.3", "4.1 4.2 4.3"),
        ("100.1. 100.1a 100.2. 300.2.", "100.1 {100.1a} 100.2 300.2"),
        ("1.1 7.4 12.9 40.1", "1.1 7.4 12.9 40.1"),
        ("1. 1.1.1 1.1.2 3.2.1 4.", "1 {1.1.1 1.1.2} 3.2.1 4"),
        ("1.1 1.2 2. 2.1", "1.1 1.2 2 {2.1}"),
        ("1.9 1.10 1.11 2.1", "1.9 1.10 1.11 2.1"),
        ("2.2 2.2z 2.2aa 2.10", "2.2 {2.2z 2.2aa} 2.10"),
        ("001. 002. 050. 050.1.", "001 002 050 {050.1}"),
        ("300.2 300.2.a 300.2.b 300.3", "300.2 {300.2.a 300.2.b} 300.3"),
        ("1.1 (a) (b) (i) (ii) (c)", "1.1 {1.1(a) 1.1(b) {1.1(b)(i) 1.1(b)(ii)} 1.1(c)}"),
        ("1a) 1b) 1b1)", "1a 1b {1b1}"),
        ("4b2", "4b2"),
        ("A. B. C.", "A B C"),
        ("I. II. III. IV. V.", "I II III IV V"),
        ("R1. R2. R3.", "R1 R2 R3"),
        ("T-1 T-2 T-3", "T-1 T-2 T-3"),
        ("1 2 3", "1 2 3"),
        ("1:1 1:2 2:1", "1:1 1:2 2:1"),
        ("G101 G102 R101 I101", "G101 G102 R101 I101"),
        ("<SG1> <SG2> <R1>", "SG1 SG2 R1"),
        ("[5.1] [5.11] [5.12] [5.2] [5.21]", "5.1 {5.11 5.12} 5.2 {5.21}"),
    ],
)
def test_tiny_books_with_gaps_and_missing_levels(rules, expected, gap, name):
    outline = outline_of(gap.join(f"{number} Draw a card." for number in rules.split()), name)

    assert shape(outline.roots) == expected
    assert set(texts(outline).values()) == {"Draw a card."}


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("(i) (j)", "1.1(h) 1.1(i) 1.1(j)}"),
        ("(i)", "1.1(h) 1.1(i)}"),
        ("(i) (ii)", "1.1(h) {1.1(h)(i) 1.1(h)(ii)}}"),
    ],
)
def test_i_is_a_letter_or_a_numeral_by_what_follows(ending, expected):
    labels = ["1.1", *(f"({letter})" for letter in "abcdefgh"), *ending.split()]

    assert shape(outline_of("\n".join(f"{label} Pass." for label in labels)).roots).endswith(expected)


def test_parts_of_a_rule_restart_their_sections():
    book = (
        "RULE NO. 11—SCORING\nSection I—Goals\nA goal counts one.\n"
        "RULE NO. 12—FOULS\nA. Technical\nSection I—Delay\na. (1) Do not delay.\n(2) Do not argue.\n"
        "B. Personal\nSection I—Contact\nDo not push.\n"
    )

    assert shape(outline_of(book).roots) == (
        "R11 {R11-I} R12 {R12A {R12A-I {R12A-I-a {R12A-I-a-1 R12A-I-a-2}}} R12B {R12B-I}}"
    )


def test_a_cross_reference_wrapped_to_the_start_of_a_line_starts_no_rule():
    book = (
        "1.1. A player who cannot draw a card at the start of the turn loses, but see rule\n"
        "1.2. The other players then play on without that player until only one of\n"
        "them is left.\n"
        "1.2. A player may shuffle the discards into a new deck once in every game.\n"
    )

    assert texts(outline_of(book))["1.2"].startswith("A player may shuffle")
    assert "see rule 1.2. The other players" in texts(outline_of(book))["1.1"]


def test_quantities_at_the_start_of_a_paragraph_are_not_numbers():
    book = "1.1 Deal as follows.\n\n2-4 Players take five cards.\n\n1.5 metres part the seats.\n\n1.2 Play."

    assert shape(outline_of(book).roots) == "1.1 1.2"


def test_a_list_of_die_rolls_is_not_a_numbering():
    book = (
        "# Moving\n\nRoll the die.\n\n1-2 Go back.\n\n3-4 Stay.\n\n5-6 Go on.\n\n# Winning\n\nArrive first."
    )

    assert shape(outline_of(book, "rules.md").roots) == "moving winning"


def test_a_misprinted_number_is_still_a_rule_and_is_reported():
    outline = outline_of("4.1 Untap.\n4.2 Draw.\n3.3 Play.\n4.4 Attack.\n4.5 Discard.")

    assert shape(outline.roots) == "4.1 4.2 3.3 4.4 4.5"
    assert outline.warnings == ["The number 3.3 is out of order. Check it for a misprint."]


def test_a_number_printed_twice_keeps_both_rules_and_is_reported():
    outline = outline_of("4.1 Untap.\n4.2 Draw.\n4.2 Play.\n4.3 Attack.\n4.4 Discard.\n4.5 Pass.")

    assert texts(outline) == {
        "4.1": "Untap.", "4.2": "Draw.", "4.2~2": "Play.", "4.3": "Attack.", "4.4": "Discard.", "4.5": "Pass."
    }  # fmt: skip
    assert outline.warnings == ["The number 4.2 is used twice. The second is cited as 4.2~2."]


def test_a_summary_of_changes_and_an_appendix_do_not_take_the_rules_numbers():
    found = texts(outline_of((BOOKS / "two-numberings.txt").read_bytes()))

    assert found["2.1"] == "The pitch is 18 metres long."
    assert found["1.1"] == "A side has seven players."
    assert found["Appendix-A-1.1"] == "A side has five players."


def test_a_caption_inside_a_rule_does_not_end_the_rule():
    page = ["## 6.1 Contact", "", "(a) Do not push.", "", "# PENALTY FOR CONTACT", "", "A free throw.", ""]
    outline = outline_of(make_pdf([[*page, "(b) Do not hold.", "", "## 6.2 Delay", "", "Play on."]]), "a.pdf")

    assert shape(outline.roots) == "6.1 {6.1(a) {penalty-for-contact} 6.1(b)} 6.2"


def test_subheadings_may_stand_between_a_section_and_its_articles():
    page = [
        "# RULE",
        "# 1",
        "",
        "## SECTION 1. General",
        "",
        "## Teams",
        "ARTICLE 1. a. There are two teams.",
        "b. Each has nine.",
        "",
    ]
    page += [
        "## Goals",
        "ARTICLE 2. Each has one.",
        "",
        "## SECTION 2. Field",
        "",
        "## Size",
        "ARTICLE 1. It is flat.",
    ]

    assert shape(outline_of(make_pdf([page]), "a.pdf").roots) == (
        "R1 {R1-1 {teams {R1-1-1 {R1-1-1-a R1-1-1-b}} goals {R1-1-2}} R1-2 {size {R1-2-1}}}"
    )


def test_a_book_of_too_many_sections_is_refused(monkeypatch):
    monkeypatch.setattr(sizes, "MAX_SECTIONS", 2)

    with pytest.raises(InvalidInput, match="about 3 sections, and the limit is 2"):
        outline_of("1.1 Draw.\n1.2 Play.\n1.3 Pass.")


def test_headings_take_the_number_that_their_rules_share():
    outline = outline_of("# Setup\n\n1.1 Shuffle.\n\n# Play\n\n2.1 Draw.\n", "rules.md")

    assert shape(outline.roots) == "1 {1.1} 2 {2.1}"
    assert sections(outline)["2"].title == "Play"


def test_items_past_the_deepest_level_stay_in_their_parents_text():
    outline = outline_of(
        "\n".join(f"1{'.1' * depth} Level {depth} ends." for depth in range(1, MAX_DEPTH + 3))
    )

    assert len(sections(outline)) == MAX_DEPTH
    assert list(texts(outline).values())[-1].endswith(f"Level {MAX_DEPTH + 2} ends.")
