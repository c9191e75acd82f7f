from datetime import date

import pytest

from assistant.lookups.cards import get_card
from assistant.lookups.changes import rule_history
from assistant.lookups.errata import list_errata
from assistant.lookups.sections import get_section
from corpus.actions.items import InvalidItem
from corpus.actors import OPERATOR
from corpus.dates import today
from rulings.actions.reviewing import erratum_as_shown, keep_as_shown
from rulings.errata import correct
from rulings.in_force import RulesInForce
from rulings.models import Erratum
from rulings.review import errata_to_review
from tests.making import add_card, add_erratum, lineage, publish, scope

HAND = "Each player begins the game with a hand of five cards."


def section(book, as_of=None, **options):
    return get_section(scope(book.game, as_of=as_of), "1.1", **options)


def to_review(game):
    return [item.erratum for item in errata_to_review(RulesInForce(game, today()))]


@pytest.mark.parametrize(
    ("printed", "changes", "text", "fits"),
    [
        ("Draw two.", [("two", "three")], "Draw three.", "applied"),
        ("Draw three.", [("two", "three")], "Draw three.", "absorbed"),
        ("Draw one.", [("two", "three")], "Draw one.", "conflict"),
        ("Rest, then draw two cards.", [("", "…then draw two...")], "Rest, then draw two cards.", "absorbed"),
        ("Rest, then draw a card.", [("", "…then draw two...")], "Rest, then draw a card.", "conflict"),
        ("Draw two, discard two.", [("two", "three")], "Draw two, discard two.", "conflict"),
        ("Draw two, discard three.", [("two", "three")], "Draw two, discard three.", "conflict"),
        ("Swift.", [("Swift.", "Swift. Fade 1.")], "Swift. Fade 1.", "applied"),
        ("Swift. Fade 1.", [("Swift.", "Swift. Fade 1.")], "Swift. Fade 1.", "absorbed"),
        ("Swift. Fade 1.", [("Swift. Fade 1.", "Swift.")], "Swift.", "applied"),
        ("Swift.", [("Swift. Fade 1.", "Swift.")], "Swift.", "absorbed"),
        ("Draw a card face up.", [("face up", "")], "Draw a card.", "applied"),
        ("Pay 13 or 3.5, then 3.", [("3", "4")], "Pay 13 or 3.5, then 4.", "applied"),
        ("Its owner’s\nhand.", [("owner's hand", "owner's deck")], "Its owner's deck.", "applied"),
        ("the king moves", [("the king", "the King")], "the King moves", "applied"),
        ("カードを2枚引く。", [("2枚", "3枚")], "カードを3枚引く。", "applied"),
        ("Pay {T}.", [("{T}", r"\1 (x)*")], r"Pay \1 (x)*.", "applied"),
        ("Draw two.", [("two", "three"), ("three", "four")], "Draw four.", "applied applied"),
        ("Draw three.", [("two", "three"), ("three", "four")], "Draw four.", "absorbed applied"),
        ("Draw four.", [("two", "three"), ("three", "four")], "Draw four.", "absorbed absorbed"),
        ("Draw two.", [("two", "three"), ("three", "two")], "Draw two.", "applied applied"),
        ("Guard 2.", [("Guard", "Guard 1"), ("Guard 1", "Guard 2")], "Guard 2.", "absorbed absorbed"),
        ("Guard.", [("Guard", "Guard twice"), ("twice", "")], "Guard.", "applied applied"),
    ],
)
def test_an_imported_erratum_is_never_applied_twice(printed, changes, text, fits):
    errata = [Erratum(pk=pk, before=before, after=after) for pk, (before, after) in enumerate(changes, 1)]

    corrected = correct(printed, errata, date(2026, 1, 1))

    assert (corrected.text, " ".join(fit for _, fit in corrected.errata)) == (text, fits)


def test_revoked_erratum_holds_only_between_its_dates(book):
    publish(book, "2025", {"1.1": HAND})
    add_erratum(lineage(book, "1.1"), "five", "six", effective="2026-03-01", revoked="2026-06-01")

    days = ["2026-02-28", "2026-03-01", "2026-05-31", "2026-06-01"]
    assert ["six" in section(book, day).text for day in days] == [False, True, True, False]
    assert section(book, "2026-04-01").printed_text == HAND
    [erratum] = rule_history(scope(book.game, as_of="2026-07-01"), "1.1").errata
    assert (str(erratum.date), str(erratum.revoked_date), erratum.state) == (
        "2026-03-01",
        "2026-06-01",
        "revoked",
    )
    assert list_errata(scope(book.game, as_of="2026-07-01")).count == 0


def test_errata_apply_in_date_order_whichever_was_written_first(book):
    publish(book, "2025", {"1.1": HAND})
    add_erratum(lineage(book, "1.1"), "five", "six", effective="2026-01-01")
    add_erratum(lineage(book, "1.1"), "six cards", "seven cards", effective="2026-03-01")
    add_erratum(lineage(book, "1.1"), "hand of six", "secret hand of six", effective="2026-02-01")

    assert (
        section(book, "2026-03-01").text == "Each player begins the game with a secret hand of seven cards."
    )


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ("nine", "six", "not in the text"),
        ("cards", "tiles", "2 times"),
        ("", "six", "words to replace"),
        ("five", "five", "same"),
    ],
)
def test_an_editors_erratum_must_fit(book, before, after, message):
    publish(book, "2025", {"1.1": HAND + " Keep the cards hidden."})

    with pytest.raises(InvalidItem, match=message):
        add_erratum(lineage(book, "1.1"), before, after)
    assert not Erratum.objects.exists()


def test_an_editors_erratum_applies_although_its_new_word_is_elsewhere_in_the_rule(book):
    publish(book, "2025", {"1.1": "Draw two cards, then discard three."})
    add_erratum(lineage(book, "1.1"), "two", "three")

    assert section(book).text == "Draw three cards, then discard three."


def test_an_erratum_on_a_section_finds_the_item_that_has_its_words(book):
    publish(book, "2025", {"1": ("Setting up", ""), "1.1": HAND})
    add_erratum(lineage(book, "1"), "five", "six")

    assert [erratum.ref for erratum in section(book).errata] == ["1.1"]


def test_new_edition_absorbs_an_erratum_or_sends_it_to_review(book):
    publish(book, "2024", {"1.1": HAND})
    erratum = add_erratum(lineage(book, "1.1"), "five", "five or six")
    publish(book, "2025", {"1.1": HAND.replace("five", "five or six")})
    assert (section(book).text.count("or six"), section(book).errata[0].state) == (1, "absorbed")
    assert to_review(book.game) == []

    publish(book, "2026", {"1.1": HAND.replace("five", "nine")})
    assert ("nine" in section(book).text, section(book).errata[0].state) == (True, "conflict")
    assert to_review(book.game) == [erratum]

    keep_as_shown(erratum, erratum_as_shown(erratum, section(book).text), by=OPERATOR)
    assert to_review(book.game) == []


def test_a_later_erratum_does_not_change_a_replaced_edition(book):
    publish(book, "2025", {"1.1": HAND}, effective="2025-01-01")
    publish(book, "2026", {"1.1": HAND}, effective="2026-01-01")
    add_erratum(lineage(book, "1.1"), "five", "six", effective="2026-02-01")

    assert ("six" in section(book).text, section(book, edition="2025").text) == (True, HAND)


def test_a_draft_erratum_changes_nothing(book):
    publish(book, "2025", {"1.1": HAND})
    add_erratum(lineage(book, "1.1"), "five", "six", is_draft=True)

    assert (section(book).text, section(book).errata, list_errata(scope(book.game)).count) == (HAND, [], 0)


def test_a_card_list_that_has_the_correction_reads_as_before_on_earlier_days(game):
    card = add_card(game, "Scout", "Draw two cards.")
    Erratum.objects.create(
        game=game, card=card, before="a card", after="two cards", effective_date="2026-03-01"
    )

    texts = [get_card(scope(game, as_of=day), "Scout").text for day in ("2026-02-28", "2026-03-01")]

    assert texts == ["Draw a card.", "Draw two cards."]


def test_an_erratum_corrects_the_field_that_it_names(game):
    card = add_card(game, "Scout", "Costs 3 less.", stats={"cost": 3, "traits": ["Elf", "Rogue"]})
    add_erratum(card, "3", "4", field="Cost")
    add_erratum(card, "Rogue", "Ranger", field="trait")

    found = get_card(scope(game), "scout")

    assert (found.text, found.stats) == ("Costs 3 less.", {"cost": 4, "traits": ["Elf", "Ranger"]})
