"""Publishers' FAQs and errata: named entries, instructions and numbered situations."""

import pytest

from corpus.dates import today
from importing.documents.readers import read_document
from importing.tables.faq import classify
from importing.tables.instructions import read_instruction
from rulings.in_force import RulesInForce
from rulings.review import errata_to_review
from tests.importing.tables.reading_back import card_text, cards_of, rule_text, rules_of
from tests.making import publish

CHARGING = "Declare a charge. Measure the way. Move the unit.\n\nA failed charge moves 2 hexes."
MIXED = """# Skirmish FAQ and errata

## Errata

**Frost** — Replace “a unit” with “two units”.

**Page 4, Charging**

Replace the second sentence with:

“Measure the shortest way.”

Page 7: Change “three cards” to “four cards”.

Page 90, 2nd column: Add the following to the end of the last paragraph: “Ships never rout.”

## Clarifications

**Ember** — It may hit your own units.

It never hits you.

**Retreat** — You may retreat no units at all.

**timing** — The active player chooses.

Q: Can I pass?

A: Yes — at any time.

**Note:** passing ends your turn.
"""


@pytest.fixture
def printed(book):
    sections = {
        "1": ("Charging", CHARGING),
        "2": ("Retreat", "Discard three cards."),
        "3": ("Rest", "Draw three cards."),
    }
    edition = publish(book, "2025", sections)
    for ref, page in {"1": 4, "2": 5, "3": 7}.items():
        edition.sections.filter(ref=ref).update(page=page)
    edition.touch()
    return book


def waiting(game):
    return [
        (one.erratum.cited_as, one.erratum.after) for one in errata_to_review(RulesInForce(game, today()))
    ]


def test_a_mixed_file_becomes_rulings_and_errata_on_what_they_name(ingest, game, printed, cards):
    for _time in range(2):
        ingest("faq.md", MIXED)

        assert [(r.question, r.answer, cards_of(r), rules_of(r)) for r in game.rulings.order_by("pk")] == [
            ("Ember", "It may hit your own units.\n\nIt never hits you.", ["A-1"], []),
            ("Retreat", "You may retreat no units at all.", [], ["2"]),
            ("timing", "The active player chooses.", [], []),
            ("Can I pass?", "Yes — at any time.\n\nNote: passing ends your turn.", [], []),
        ]
        assert card_text(game, "A-2") == "Freeze two units."
        assert rule_text(game, "1") == CHARGING.replace("the way", "the shortest way")
        assert [rule_text(game, ref) for ref in "23"] == ["Discard three cards.", "Draw four cards."]
    assert game.books.count() == 1


def test_an_instruction_that_cannot_be_placed_is_kept_until_it_can(ingest, game, book):
    errata = "Errata\n\nPage 4, Charging\nReplace the last sentence with:\n“It moves 3 hexes.”\n"
    ingest("errata.txt", errata)
    assert waiting(game) == [("Page 4, Charging", "It moves 3 hexes.")]

    publish(book, "2025", {"1": ("Charging", CHARGING)})
    ingest("errata.txt", errata)
    assert rule_text(game, "1").endswith("Move the unit.\n\nIt moves 3 hexes.")
    assert (game.errata.count(), waiting(game)) == (1, [])


def test_another_files_instruction_for_the_same_page_replaces_nothing(ingest, game):
    ingest("spring.md", "# Errata\n\nPage 4: The map is upside down.\n")
    ingest("autumn.md", "# Errata\n\nPage 4: The die has eight sides.\n")

    assert waiting(game) == [("Page 4", "The map is upside down."), ("Page 4", "The die has eight sides.")]


@pytest.mark.parametrize(
    "heading, entry",
    [
        ("Changes to the Winter Annual", "Page 4, Charging: Replace the first sentence with: “Shout first.”"),
        ("Errata", "Page 40, Charging: Replace the first sentence with: “Shout first.”"),
        ("Errata", "Page 4, 2nd column, Charging: Replace the first sentence with: “Shout first.”"),
        ("Errata", "Page 4, Charging, third bullet: Replace the first sentence with: “Shout first.”"),
        ("Errata", "Rule 1: Replace the brackets in the first sentence with: “Shout first.”"),
    ],
)
def test_words_are_never_changed_on_a_guess(ingest, game, printed, heading, entry):
    ingest("errata.md", f"# Errata\n\n## {heading}\n\n{entry}\n")

    assert rule_text(game, "1") == CHARGING
    assert [after for _where, after in waiting(game)] == ["Shout first."]


@pytest.mark.parametrize(
    "entry",
    [
        "Page 4 – Charging, second paragraph\n\nChange the first sentence to:\n\n"
        "‘A failed charge moves 3 hexes.’",
        "Page 4 – Charging, last sentence\n\nReplace with:\n\n“A failed charge moves 3 hexes.”",
        "- In rule 2, delete the word “three”.\n- On page 4, replace “2” with “3”.",
        "### Charging\n\nOld text: moves 2\n\nNew text: moves 3",
    ],
)
def test_the_ways_to_say_where(ingest, game, printed, entry):
    ingest("errata.md", f"# Errata\n\n{entry}\n")

    assert (rule_text(game, "1"), waiting(game)) == (CHARGING.replace("2", "3"), [])


def test_a_card_may_be_named_with_its_set_or_its_page(ingest, game, cards):
    ingest(
        "faq.md",
        "# Card errata\n\n## Ember (Core 12)\n\nThis card’s ability should read: “Deal 2 damage.”\n\n"
        "# Clarifications\n\n**Page 9 – Frost**\n\nIt is cold.\n",
    )

    assert (card_text(game, "A-1"), cards_of(game.rulings.get())) == ("Deal 2 damage.", ["A-2"])


def test_an_entry_whose_name_is_of_two_things_or_of_none_is_reported(ingest, game, book, cards):
    publish(book, "2025", {"1": ("Rest", "Draw."), "2": ("Rest", "Heal."), "3": ("Flight", "Run.")})
    names = ("Flight", "Rest", "Strike", "Wombat")

    report = ingest("faq.md", "# FAQ\n\n" + "".join(f"**{name}** — It is allowed.\n\n" for name in names))

    assert [line.partition("“")[2] for line in report.lines() if "not attached" in line] == [
        f"{why}, so the ruling is not attached by that name."
        for why in ("Rest” may be 1 or 2", "Strike” may be A-4 or A-5", "Wombat” names no card or rule")
    ]


def test_the_end_of_a_rule_is_before_its_examples_and_the_note_is_whole(ingest, game, printed):
    edition = printed.editions.get()
    edition.sections.filter(ref="2").update(examples=["Example: Ann discards."])
    edition.touch()

    ingest("errata.md", "# Errata\n\nRule 2: Add the following to the end: “Then stop.”\n")

    assert rule_text(game, "2") == "Discard three cards. Then stop.\n\nExample: Ann discards."
    assert game.errata.get().note == "Rule 2: Add the following to the end: “Then stop.”"


def test_a_printing_that_has_the_change_already_is_left_alone(ingest, game, printed):
    ingest(
        "errata.md", "# Errata\n\nRule 1: Add the following to the end: “A failed charge moves 2 hexes.”\n"
    )

    assert (rule_text(game, "1"), game.errata.count(), waiting(game)) == (CHARGING, 1, [])


@pytest.mark.parametrize(
    "said, old, new",
    [
        ("Delete the second sentence.", "Measure the way. ", ""),
        ("Delete “failed”.", "failed ", ""),
        ('"2 hexes" should read "3 hexes".', "2 hexes", "3 hexes"),
        ("It should say “3 hexes” instead of “2 hexes”.", "2 hexes", "3 hexes"),
        ("Old text: Move the unit.\n\nNew text: Move it.", "Move the unit.", "Move it."),
        ("In the second paragraph, change “charge” to “rush”.", "failed charge", "failed rush"),
        ("Replace the first two sentences with: “Go.”", "Declare a charge. Measure the way.", "Go."),
        (
            "Replace the third paragraph (“A failed…”) with:\n\n“Stop.”",
            "A failed charge moves 2 hexes.",
            "Stop.",
        ),
        ("Add the following sentence after the first sentence: “Roll.”", "a charge.", "a charge. Roll."),
        ("Insert “straight” after “Move”.", "Move the", "Move straight the"),
        ("Add the following paragraph at the end: “Rest.”", "hexes.", "hexes.\n\nRest."),
        ("Add to the end: “Rest.”", "hexes.", "hexes. Rest."),
        ("Add to the end of the first paragraph: “Roll.”", "the unit.", "the unit. Roll."),
        ("Insert after “Move”: “straight”", "Move the", "Move straight the"),
    ],
)
def test_instructions_are_followed(said, old, new):
    before, after = read_instruction(said).change(CHARGING, counting=True)

    assert CHARGING.count(before) == 1
    assert CHARGING.replace(before, after).replace("  ", " ") == CHARGING.replace(old, new)


def test_situations_keep_their_numbers_and_cite_their_rules(ingest, game, rules):
    ingest(
        "cases.md",
        "## Rule 1 Setup\n\n### SITUATION 1.1\n\nA player draws six.\n\n### ANSWER\n\nShuffle one back.\n\n"
        "## Rule 2 The turn\n\nCase 2.1: A step is missed. Ruling: Go back. See Rule 2.3.\n",
    )

    assert [(r.number, r.question, r.answer, rules_of(r)) for r in game.rulings.order_by("pk")] == [
        ("Situation 1.1", "A player draws six.", "Shuffle one back.", ["1"]),
        ("Case 2.1", "A step is missed.", "Go back. See Rule 2.3.", ["2.3"]),
    ]


NAMED = "".join(f"**Word {n}** — It means the thing of number {n}.\n\n" for n in range(9))
ASKED = "".join(f"Q: May I take {n}?\n\nA: Only on turn {n} of the game.\n\n" for n in range(9))
PROSE = "Each player takes a turn, and then the next one does so too.\n\n" * 8


@pytest.mark.parametrize(
    "name, text, kind",
    [
        ("faq.md", NAMED, "faq"),
        ("glossary.md", NAMED, "rules"),
        ("notes.md", ASKED, "faq"),
        ("notes.md", PROSE + ASKED, "unclear"),
        ("faq.md", PROSE, "unclear"),
        ("rules-with-errata.md", PROSE, "rules"),
        ("scenarios.md", "# Scenario 1\n\n" + PROSE + "# Scenario 2\n\n" + PROSE, "rules"),
    ],
    ids=lambda value: value[:20],
)
def test_a_document_is_an_faq_a_rulebook_or_unclear(name, text, kind):
    assert classify(name, read_document(name, text.encode())) == kind


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, rulings, errata",
    [("dune-imperium", 45, 3), ("mordheim-review", 23, 63), ("iihf-situations", 27, 0)],
)
def test_real_faqs(ingest, game, data, name, rulings, errata):
    ingest("download.pdf", (data / "faqs" / f"{name}.pdf").read_bytes())

    assert (game.rulings.count(), game.errata.count(), game.books.count()) == (rulings, errata, 0)
    if name == "iihf-situations":
        ruling = game.rulings.get(number="Situation 5.1")
        assert (ruling.topic, rules_of(ruling)) == ("RULE 5 TEAM", ["?5.1"])
