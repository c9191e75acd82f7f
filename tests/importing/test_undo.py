"""Undoing shows what it will do, and leaves later work alone."""

from datetime import timedelta

import pytest

from corpus.actions.editions import publish_edition
from corpus.actions.sections import add_alias
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Edition, Import, SourceFile
from importing.undo import ChangedSince, plan_undo
from rulings.models import Citation
from tests.importing.scenes import BOOK, change, ingest, outline, plan, section, undo
from tests.importing.tables.reading_back import cards_of
from tests.making import add_card, add_ruling, scope

LOG = "question,answer,rules\nCan I pick twice?,No.,2.1\nMay I trade?,Yes.,\n"


def test_undoing_a_correction_takes_back_only_the_wording(game):
    ingest("first.md", BOOK, draft=True)
    ingest("fixed.md", BOOK.replace("four", "six"), edition="first", draft=True)
    change(publish_edition(Edition.objects.get(), by=OPERATOR), label="2026")
    change(section("2.1"), text="Pick a fruit.")

    shown = plan_undo(Import.objects.first(), by=OPERATOR)

    assert [(one.outcome, one.item, one.field) for one in shown if one.kind == "section"] == [
        ("updated", "1.2", "text")
    ]
    assert undo() == shown
    assert Edition.objects.values_list("label", "status", "source_name").get() == (
        "2026",
        "published",
        "first.md",
    )
    assert (outline()["1.2"], outline()["2.1"]) == (
        "Each grower takes four seeds from the stack.",
        "Pick a fruit.",
    )


def test_the_edition_in_force_is_not_undone_from_under_its_rulings(game):
    ingest("first.md", BOOK)
    first = Import.objects.get()
    ingest("next.md", BOOK.replace("four", "six"), effective=today() + timedelta(days=30))
    add_ruling(game.books.get(), "2.1", question="Twice?")

    with pytest.raises(Conflict, match=r"first is in force.*cited by 1 ruling, such as “Twice"):
        undo(first, discard_changes=True)
    assert [one.label for one in scope(game).rules.editions] == ["first"]


def test_a_rule_that_a_correction_added_is_not_undone_while_it_is_cited(game):
    ingest("first.md", BOOK)
    ingest("fixed.md", BOOK + "\n2.3. Frost ends the game at once.\n", edition="first")
    add_ruling(game.books.get(), "2.3")

    with pytest.raises(Conflict, match="cited by 1 ruling"):
        undo()


@pytest.mark.parametrize("discard", [False, True])
def test_a_list_and_its_correction_are_undone_in_either_order(game, discard):
    ingest("log.csv", LOG)
    ingest("log.csv", LOG.replace("No.,2.1", "Once.,2.2"))
    second, first = Import.objects.all()

    changes = undo(first, discard_changes=discard)
    left = sorted(game.rulings.values_list("answer", flat=True))
    undo(second)

    assert ({one.outcome for one in changes}, left) == (
        ({"overwritten", "removed"}, []) if discard else ({"kept"}, ["Once.", "Yes."])
    )
    assert [rows.count() for rows in (game.rulings, game.sources, Citation.objects, SourceFile.objects)] == [
        0
    ] * 4


def test_a_book_and_its_corrections_are_undone_in_any_order(game):
    for count in ("four", "five", "six"):
        ingest(f"{count}.md", BOOK.replace("four", count), edition="first")
    six, five, four = Import.objects.all()

    undo(five)
    assert "six seeds" in outline()["1.2"]
    undo(six)
    assert "four seeds" in outline()["1.2"]
    ingest("seven.md", BOOK.replace("four", "seven"), edition="first")
    undo(four)
    undo()
    assert (game.books.count(), SourceFile.objects.count()) == (0, 0)


def test_editors_work_is_kept_or_lost_only_as_they_say(game):
    ingest("log.csv", LOG)
    first, second = game.rulings.order_by("pk")
    change(first, answer="Never.")
    change(second, cards=[add_card(game, "Ladder")], kind="general")

    with pytest.raises(ChangedSince) as refused:
        undo()
    assert [remedy.options for remedy in refused.value.remedies] == [
        {"keep_changes": True},
        {"discard_changes": True},
    ]
    changes = undo(keep_changes=True)

    assert ("conflict", "Can I pick twice?", "answer", "Never.", "No.") in plan(changes)
    assert [(one.answer, one.citations.count()) for one in game.rulings.order_by("pk")] == [
        ("Never.", 1),
        ("Yes.", 1),
    ]


def test_an_alias_is_work_too(game):
    ingest("first.md", BOOK)
    add_alias(section("1.2").lineage, "starting hand", by=OPERATOR)

    with pytest.raises(ChangedSince):
        undo()
    undo(discard_changes=True)
    assert not game.books.exists()


def test_what_was_waiting_for_a_book_or_cards_waits_again(game):
    ingest("log.csv", "question,answer,rules,cards\nTwice?,No.,2.1,Ladder\n")
    before = list(Citation.objects.values())
    ingest("first.md", BOOK)
    ingest("pieces.csv", "name,text\nLadder,Climb.\n")
    assert cards_of(game.rulings.get()) == ["ladder"]

    undo()
    undo()

    assert list(Citation.objects.values()) == before


def test_an_undo_that_is_not_the_one_shown_is_refused(game):
    ingest("log.csv", LOG)

    with pytest.raises(Conflict, match="since you were shown"):
        undo(shown="another plan", discard_changes=True)
    assert game.rulings.count() == 2


def test_an_undo_says_when_it_leaves_no_rules_in_force(game):
    def left_without_rules():
        return [
            one.item for one in plan_undo(Import.objects.first(), by=OPERATOR) if one.kind == "rules in force"
        ]

    ingest("first.md", BOOK, draft=True)
    assert left_without_rules() == []
    ingest("first.md", BOOK)  # This only publishes it.
    assert left_without_rules() == ["Orchard Rules"]
    ingest("next.md", BOOK.replace("four", "six"))
    assert left_without_rules() == []
    ingest("bees.md", "# 1. Hives\n\n1.1. A swarm leaves in May.\n", book="Bees")
    assert left_without_rules() == ["Bees"]
