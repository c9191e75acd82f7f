"""Edits that are each right alone leave readers with the truth in any order."""

from datetime import timedelta

import pytest

from assistant.lookups.rulings import get_ruling, list_rulings
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Format, Legality
from rulings.actions.errata import revoke_erratum
from rulings.actions.history import revert_item
from rulings.actions.rulings import confirm_ruling, save_ruling, supersede_ruling, withdraw_ruling
from rulings.models import Ruling
from tests.making import add_card, add_erratum, add_ruling, lineage, publish, scope


def in_days(count):
    return today() + timedelta(days=count)


def answers(game, days=0):
    found = list_rulings(scope(game, as_of=in_days(days), reader=OPERATOR)).results
    return sorted(ruling.answer for ruling in found)


def is_flagged(ruling):
    return get_ruling(scope(ruling.game), ruling.pk).needs_review


def edit(ruling, checked=False, **fields):
    ruling = Ruling.objects.get(pk=ruling.pk)
    for name, value in fields.items():
        setattr(ruling, name, value)
    save_ruling(ruling, by=OPERATOR)
    return confirm_ruling(ruling, by=OPERATOR) if checked else ruling


def revert_to_first(item):
    item.refresh_from_db()
    return revert_item(item, item.history.earliest().history_id, by=OPERATOR)


@pytest.fixture(params=["as stored now", "as the first release stored it"])
def ruling(request, book):
    publish(book, "2025", {"1": "Draw a card."})
    ruling = add_ruling(book, cites="1", answer="One card.")
    if "first release" in request.param:
        citation = ruling.citations.get()
        ruling.citations.update(accepted=[pair.split(":")[0] for pair in citation.accepted])
    return ruling


def test_a_ruling_rewritten_for_an_erratum_is_in_review_once_that_is_revoked(book, ruling):
    erratum = add_erratum(lineage(book, "1"), "a card", "two cards")
    edit(ruling, answer="Two cards.", checked=True)
    assert not is_flagged(ruling)

    revoke_erratum(erratum, by=OPERATOR)
    assert is_flagged(ruling)

    revert_to_first(ruling)
    assert not is_flagged(ruling)


def test_a_ruling_reverted_to_its_answer_before_an_erratum_is_in_review(book, ruling):
    add_erratum(lineage(book, "1"), "a card", "two cards")
    edit(ruling, answer="Two cards.", checked=True)

    assert is_flagged(revert_to_first(ruling))
    assert not is_flagged(confirm_ruling(ruling, by=OPERATOR))


def test_rewording_neither_flags_a_sound_ruling_nor_clears_a_flagged_one(book, ruling):
    assert not is_flagged(edit(ruling, answer="Just one card."))
    add_erratum(lineage(book, "1"), "a card", "two cards")
    assert is_flagged(edit(ruling, answer="Only one card."))


def test_a_superseded_ruling_stands_until_its_replacement_does(book):
    old, new = add_ruling(book, answer="Old."), add_ruling(book, answer="New.", status="draft")
    supersede_ruling(old, new, by=OPERATOR)
    assert answers(book.game) == ["New."]

    new = edit(new, date=in_days(10))
    assert [answers(book.game, days) for days in (0, 9, 10)] == [["Old."], ["Old."], ["New."]]
    assert get_ruling(scope(book.game), old.pk).superseded_by is None

    withdraw_ruling(new, by=OPERATOR)
    assert answers(book.game, 10) == ["Old."]

    old.refresh_from_db()
    supersede_ruling(old, add_ruling(book, answer="Newer."), by=OPERATOR)
    assert answers(book.game) == ["Newer."]


def test_withdrawing_the_middle_of_a_chain_does_not_bring_back_the_first(book):
    first, second, third = (add_ruling(book, answer=str(n), date=in_days(n - 10)) for n in (1, 2, 3))
    supersede_ruling(first, second, by=OPERATOR)
    supersede_ruling(second, third, by=OPERATOR)
    withdraw_ruling(second, by=OPERATOR)

    assert [answers(book.game, days) for days in (-8, -7)] == [["1"], ["3"]]
    assert get_ruling(scope(book.game), first.pk).superseded_by == third.pk
    with pytest.raises(Conflict):
        supersede_ruling(third, first, by=OPERATOR)


def test_reverting_a_ban_brings_back_its_status(game):
    standard = save_item(Format(game=game, name="Standard", slug="standard"), by=OPERATOR)
    ban = save_item(Legality(game=game, format=standard, card=add_card(game, "Scout")), by=OPERATOR)
    ban.status = "legal"
    save_item(ban, by=OPERATOR)

    revert_to_first(ban)

    assert Legality.objects.get().status == "banned"
