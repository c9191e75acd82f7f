"""An FAQ written for another site: several rulings to an entry, with emphasis and links."""

from datetime import date
from itertools import permutations
from unittest import mock

import pytest

from corpus.actions.games import delete_game
from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Game
from rulings.actions.rulings import save_ruling
from rulings.doubtful import rulings_to_review
from rulings.in_force import RulesInForce
from rulings.models import Citation, Ruling
from tests.importing.scenes import undo
from tests.importing.tables.reading_back import cards_of, counts, rules_of
from tests.making import command

BOOK = """<html><body><h1>Harbour</h1>
<h2 id="s1">1. Setting out</h2><p>Each captain takes six crates from the quay.</p>
<h2 id="s2">2. Your turn</h2><p>Move your boat up to three spaces.</p>
<h2 id="s3">3. Storms</h2><p>A storm sinks every boat on a reef.</p>
</body></html>"""
CARDS = [
    {"code": "001", "name": "Reed Boat", "text": "Sail."},
    {"code": "002", "name": "Tug", "text": "Pull."},
]
ENTRY = (
    "- A ***light*** boat obeys [the order of play](/rules#s2).\n\n"
    "- **Q:** May a [Tug](/card/002) pull it? **A:** Yes. - FAQ, v.1.2, May 2020\n\n"
    "- **Q:** Does it *ever* sink? **A:** See [the weather](/rules#Storms)."
)
FILES = {
    "rules.html": BOOK,
    "cards.json": CARDS,
    "faq.json": [{"code": "001", "text": ENTRY, "updated_at": "2024-01-05T10:00:00.000Z"}],
}
READ = [
    ("", "A light boat obeys the order of play.", "community", ["001"], ["2"]),
    ("May a Tug pull it?", "Yes.", "official", ["001", "002"], []),
    ("Does it ever sink?", "See the weather.", "community", ["001"], ["3"]),
]


def read():
    rulings = Ruling.objects.order_by("pk")
    return [
        (one.question, one.answer, one.authority, sorted(cards_of(one)), rules_of(one)) for one in rulings
    ]


def styles():
    return [
        (one["style"], one["words"]) for ruling in Ruling.objects.order_by("pk") for one in ruling.formatting
    ]


def faq(text, updated="2024-01-05"):
    return [{"code": "001", "text": text, "updated_at": updated}]


@pytest.fixture
def harbour(ingest):
    ingest("rules.html", BOOK)
    ingest("cards.json", CARDS)


@pytest.fixture
def linked(harbour, ingest):
    ingest("faq.json", FILES["faq.json"])


@pytest.fixture
def ingest_unsplit(harbour, ingest):
    """As the first release did."""

    def ingest_unsplit(entries):
        with (
            mock.patch(
                "importing.tables.parsing.rulings._rulings_in", lambda reader, row, whole, *_: [whole]
            ),
            mock.patch("importing.tables.planning.rulings.READ_IN_FULL", {}),
        ):
            ingest("faq.json", entries)

    return ingest_unsplit


@pytest.fixture
def unsplit(ingest_unsplit):
    ingest_unsplit(FILES["faq.json"])
    return Ruling.objects.get()


@pytest.mark.parametrize("order", list(permutations(FILES)), ids=" ".join)
def test_links_become_citations_whichever_file_comes_first(ingest, order):
    for name in order:
        ingest(name, FILES[name])

    assert read() == READ
    assert counts(ingest("faq.json", FILES["faq.json"])) == {"rulings": "3 unchanged"}
    assert read() == READ


def test_emphasis_lies_beside_the_plain_text_and_a_closing_credit_is_the_source(linked):
    assert styles() == [
        ("em", "light"),
        ("strong", "light"),
        ("link", "the order of play"),
        ("link", "Tug"),
        ("em", "ever"),
        ("link", "the weather"),
    ]
    assert Ruling.objects.get(authority="official").source_name == "FAQ, v.1.2, May 2020"


def test_no_official_overrules_a_credit(harbour, ingest):
    ingest("faq.json", FILES["faq.json"], official=False)

    assert {ruling.authority for ruling in Ruling.objects.all()} == {"community"}


@pytest.mark.parametrize(
    ("text", "rulings"),
    [
        ("**Q:** One? **A:** Yes. **Q:** Two? **A:** No.", [("One?", "Yes."), ("Two?", "No.")]),
        (
            "<p><b>Q:</b> One?</p><p><b>A:</b> Yes.</p><p>Q: Two?</p><p>A: No.</p>",
            [("One?", "Yes."), ("Two?", "No.")],
        ),
        ("- **Q:** One? **A** Yes.", [("One?", "Yes.")]),
        ("- It sinks if:\n\n- it leaks;\n- it burns.", [("", "- It sinks if:\n\n- it leaks;\n- it burns.")]),
        (
            "- **Q:** One? **A:** Yes.\n\n- ** Follow-up Q:** Always? **A:** No.",
            [("One?", "Yes.\n\n- Follow-up Q: Always? A: No.")],
        ),
        ("Draw <s>3</s>2 cards.", [("", "Draw 2 cards.")]),
        (f"- <s>{'It once sank. ' * 4}</s> **Q:** Now? **A:** No.", [("Now?", "No.")]),
        (
            "A */* boat has [sail](once a turn) and 2*3*4.",
            [("", "A */* boat has [sail](once a turn) and 2*3*4.")],
        ),
    ],
)
def test_where_an_entry_is_cut(harbour, ingest, text, rulings):
    ingest("faq.json", faq(text))

    assert [row[:2] for row in read()] == rulings


def test_a_section_of_an_faq_is_not_the_rule_of_that_number(rules, ingest):
    answers = [
        "As per the FAQ [V1.0, section 2.1].",
        "See rule 2.2 in the FAQ.",
        "The FAQ is wrong: see 2.3.",
    ]
    ingest("log.json", [{"question": f"Why {n}?", "answer": answer} for n, answer in enumerate(answers)])

    assert [row[4] for row in read()] == [[], [], ["2.3"]]


def test_a_link_to_no_rule_is_reported_and_waits_for_the_edition_that_has_it(harbour, ingest):
    report = ingest("faq.json", faq("Mind [the fog](/rules#Fog)."))
    assert "“/rules#Fog” leads to no rule yet" in report.warnings[0]

    later = BOOK.replace("</body>", "<h2>4. Fog</h2><p>Nobody moves in a fog.</p></body>")
    ingest("rules-2025.html", later, effective=date(2025, 1, 1))

    assert read()[0][4] == ["4"]


def test_an_edition_that_changes_a_linked_rule_sends_that_ruling_alone_to_review(linked, ingest, game):
    ingest("rules-2025.html", BOOK.replace("three", "four"), effective=date(2025, 1, 1))
    ingest("faq.json", FILES["faq.json"])

    assert [one.ruling.answer for one in rulings_to_review(RulesInForce(game, today()))] == [READ[0][1]]


def test_an_entry_that_grows_leaves_its_other_rulings_their_dates_and_can_be_undone(linked, ingest):
    grown = "- **Q:** Is it *new*? **A:** Quite.\n\n" + ENTRY.replace("#Storms", "#s1")

    report = ingest("faq.json", faq(grown, "2025-03-01"))

    assert counts(report) == {"rulings": "1 added, 1 updated, 2 unchanged"}
    assert [one.date.year for one in Ruling.objects.order_by("pk")] == [2024, 2024, 2024, 2025]
    assert read()[2][4] == ["1"]
    undo()
    assert read() == READ
    undo()
    assert (Ruling.objects.count(), Citation.objects.count()) == (0, 0)


def test_links_wait_again_when_the_cards_and_rules_that_they_found_are_undone(ingest):
    ingest("faq.json", FILES["faq.json"])
    before = list(Citation.objects.values())
    ingest("cards.json", CARDS)
    ingest("rules.html", BOOK)

    undo()
    undo()

    assert list(Citation.objects.values()) == before
    ingest("rules.html", BOOK)
    ingest("cards.json", CARDS)
    assert read() == READ


def test_a_citation_that_an_editor_removed_stays_removed(linked, ingest):
    save_ruling(Ruling.objects.order_by("pk")[0], by=OPERATOR, rules=[])

    ingest("faq.json", FILES["faq.json"])

    assert [row[4] for row in read()] == [[], [], ["3"]]


def test_an_export_brings_back_the_links_and_knows_the_file(linked, ingest, game, tmp_path):
    before = styles()
    command("export", tmp_path / "out", "--game", game.slug)
    delete_game(game, by=OPERATOR)

    command("ingest", tmp_path / "out")

    assert (read(), styles(), Game.objects.count()) == (READ, before, 1)
    assert counts(ingest("faq.json", FILES["faq.json"])) == {"rulings": "3 unchanged"}


def test_an_entry_that_was_imported_whole_stays_so_until_it_is_overwritten(unsplit, ingest):
    report = ingest("faq.json", FILES["faq.json"])
    assert counts(report) == {"rulings": "1 unchanged"}
    assert "is as it was first imported" in report.warnings[0]

    ingest("faq.json", FILES["faq.json"], overwrite=True)
    assert (read(), Ruling.objects.order_by("pk")[0]) == (READ, unsplit)

    undo()
    assert [(one.answer, one.formatting) for one in Ruling.objects.all()] == [(unsplit.answer, [])]


def test_an_entry_that_was_imported_whole_is_cut_once_it_changes(unsplit, ingest):
    ingest("faq.json", faq(f"{ENTRY}\n\n- It floats."))

    assert (read()[:3], Ruling.objects.order_by("pk")[0]) == (READ, unsplit)


def test_an_entry_that_was_imported_whole_and_deleted_does_not_return_in_parts(unsplit, ingest):
    delete_item(unsplit, by=OPERATOR)

    ingest("faq.json", FILES["faq.json"])

    assert read() == []


def test_a_whole_entry_whose_parts_other_entries_have_is_superseded(ingest_unsplit, ingest, game):
    entries = [
        *faq("- It sinks."),
        *faq("- It floats."),
        {"code": "002", "text": "- It sinks.\n\n- It floats."},
    ]
    ingest_unsplit(entries)
    before = read()

    ingest("faq.json", entries, overwrite=True)

    assert sorted(game.rulings.on(today()).values_list("answer", flat=True)) == ["It floats.", "It sinks."]
    assert Ruling.objects.get(status="superseded").superseded_by.answer == "It sinks."
    again = ingest("faq.json", entries)
    assert (counts(again), again.warnings) == ({"rulings": "2 unchanged"}, [])
    undo()
    assert (read(), game.rulings.on(today()).count()) == (before, 3)


def notes(*sources):
    return [{"name": "Tug", "source": one, "comment": f"Note {n}."} for n, one in enumerate(sources)]


@pytest.mark.parametrize(
    ("name", "sources", "attribution", "official"),
    [
        ("cardbase-rulings.json", ["hgc", "hgc", "cardbase"], "", ["hgc"]),
        ("cardbase-rulings.json", ["reddit", "reddit", "cardbase"], "", []),
        ("rulings.json", ["hgc", "hgc", "cardbase"], "", []),
        ("rulings.json", ["hgc", "ann", "bob"], "© 2020 Harbour Games Company. Thanks to Ann.", ["hgc"]),
    ],
)
def test_the_publisher_is_known_among_the_sources(
    harbour, ingest, game, name, sources, attribution, official
):
    game.refresh_from_db()
    game.attribution = attribution
    save_item(game, by=OPERATOR)

    report = ingest(name, notes(*sources))

    assert sorted({one.source_name for one in Ruling.objects.filter(authority="official")}) == official
    assert sum("taken as official" in note for note in report.warnings) == len(official)
