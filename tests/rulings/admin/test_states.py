"""Every list says where each item stands today, and from when."""

from datetime import date

import pytest
from django.utils.formats import date_format

from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Format, Legality, PatchNote, Term
from rulings.actions.rulings import supersede_ruling
from rulings.models import Erratum, Ruling
from tests.editing import desk
from tests.making import add_card, add_erratum, add_ruling, day, lineage, publish
from tests.rulesite.api.calling import Api


@pytest.fixture
def card(game):
    return add_card(game, "Scout", "It flies over one hill at dawn.")


@pytest.fixture
def standard(game):
    return save_item(Format(game=game, name="Standard", slug="standard"), by=OPERATOR)


def add_entry(standard, card, status, start=None, announced=None):
    dates = {"effective_date": day(start), "announced_date": day(announced)}
    return save_item(
        Legality(game=card.game, format=standard, card=card, status=status, **dates), by=OPERATOR
    )


def states(listed):
    return [(row[0], row[-1]) for row in listed.rows]


def test_rulings(book, card, editor):
    first, second, third = (
        add_ruling(book, cards=[card], answer=str(year), date=date(year, 1, 1)) for year in (2020, 2021, 2099)
    )
    supersede_ruling(first, second, by=OPERATOR)
    supersede_ruling(second, third, by=OPERATOR)
    add_ruling(book, answer="Plain")
    add_ruling(book, answer="Gone", status="withdrawn")
    desk(book.game, "contributor", "cora").open("rulings/ruling/add/").save(answer="Mine", status="in_review")

    listed = editor.open("rulings/ruling/")

    assert states(listed) == [
        ("Mine", "Hidden until it is published"),
        ("Gone", "Hidden for all dates"),
        ("Plain", "In force"),
        ("2099", "Upcoming on Jan. 1, 2099, hidden until then"),
        ("2021", "Ending on Jan. 1, 2099"),
        ("2020", "Past since Jan. 1, 2021"),
    ]
    assert listed.rows[0][2] == "In review by cora"
    assert "2021 Ending on Jan. 1, 2099" in editor.edit(card).texts("//aside//li")


def test_errata(card, editor):
    add_erratum(card, "one", "two", "2020-01-01", "2021-01-01")
    add_erratum(card, "dawn", "dusk", "2020-01-01", "2099-01-01")
    add_erratum(card, "hill", "river", is_draft=True)

    assert [state for _, state in states(editor.open("rulings/erratum/"))] == [
        "Hidden as a draft",
        "Ending on Jan. 1, 2099",
        "Past since Jan. 1, 2021",
    ]


def test_bans(standard, card, editor):
    add_entry(standard, card, "banned", "2020-01-01")
    add_entry(standard, card, "legal", "2021-01-01")
    add_entry(standard, card, "restricted", "2098-01-01", announced="2022-01-01")
    add_entry(standard, card, "banned", "2099-01-01")
    add_entry(standard, card, "legal", "2099-06-01", announced="2099-05-01")

    assert [(row[1], row[-1]) for row in editor.open("corpus/legality/").rows] == [
        ("Legal", "Upcoming on June 1, 2099, hidden until May 1, 2099"),
        ("Banned", "Upcoming on Jan. 1, 2099, not announced"),
        ("Restricted", "Upcoming on Jan. 1, 2098"),
        ("Legal", "Ending on Jan. 1, 2098"),
        ("Banned", "Past since Jan. 1, 2021"),
    ]


def test_a_ban_is_hidden_until_the_day_of_its_announcement(game, standard, card, editor):
    add_entry(standard, card, "restricted")
    add_entry(standard, card, "banned", "2099-06-01", announced="2099-05-01")

    def statuses(user):
        return [
            one["status"] for one in Api(game, user).results("legality", as_of="2100-01-01", history=True)
        ]

    assert (statuses(None), statuses(editor.user)) == (["restricted"], ["banned", "restricted"])
    assert Api(game).results("legality", as_of="2100-01-01")[0]["state"] == "in_force"


def test_editions_with_their_terms_and_sections(game, book, editor):
    for label, start in (("old", None), ("new", "2099-01-01")):
        edition = publish(book, label, {"1": "Draw a card."}, start)
        save_item(Term(game=game, edition=edition, name=label), by=OPERATOR)
    expected = [("new", "Upcoming on Jan. 1, 2099"), ("old", "Ending on Jan. 1, 2099")]

    assert [(row[0], row[2]) for row in editor.open("corpus/edition/").rows] == expected
    assert states(editor.open("corpus/term/")) == expected
    assert [row[-1] for row in editor.open("corpus/section/", q="draw").rows] == [
        state for _, state in expected
    ]


@pytest.mark.parametrize(("start", "is_announced"), [("2099-01-01", True), ("2020-01-01", False)])
def test_a_new_ban_is_announced_today_unless_it_is_old_news(
    game, standard, card, editor, start, is_announced
):
    editor.edit(card).follow("Ban or restrict").save(format=standard.pk, effective_date=start)

    [entry] = Api(game).get("cards/Scout")["legality"]
    assert (entry["status"], entry["announced_date"]) == ("banned", str(today()) if is_announced else None)


def test_bulk_revoke_skips_what_is_revoked_already(card, editor):
    errata = [add_erratum(card, "one", "two", revoked="2021-01-01"), add_erratum(card, "dawn", "dusk")]

    done = editor.act(Erratum, "revoke", errata).press("Revoke")

    assert done.messages == ["Revoked 1 erratum. Skipped 1 that had been revoked already."]
    assert [state for _, state in states(done)] == [
        f"Past since {date_format(today())}",
        "Past since Jan. 1, 2021",
    ]


def test_a_draft_erratum_is_not_revoked(card, editor):
    errata = [add_erratum(card, "one", "two"), add_erratum(card, "dawn", "dusk", is_draft=True)]

    refused = editor.act(Erratum, "revoke", errata).press("Revoke")

    assert "is a draft, so there is nothing to revoke" in refused.text
    assert not Erratum.objects.exclude(revoked_date=None).exists()


@pytest.mark.parametrize("in_the_form", [False, True])
def test_a_superseded_ruling_that_is_withdrawn_and_published_again_stays_replaced(book, editor, in_the_form):
    old = add_ruling(book, answer="Old.")
    supersede_ruling(old, add_ruling(book, answer="New."), by=OPERATOR)
    editor.act(Ruling, "withdraw", [old])

    def answers(**query):
        return sorted(one["answer"] for one in Api(book.game).results("rulings", **query))

    done = editor.edit(old).save(status="published") if in_the_form else editor.act(Ruling, "publish", [old])

    assert done.messages[0].startswith("“Old.” is superseded, as it was before.")
    assert (answers(), answers(as_of="2020-01-01")) == (["New."], ["Old."])
    editor.edit(old).save(status="published")
    assert answers() == ["New.", "Old."]


def test_an_erratum_revoked_before_it_starts_is_not_upcoming(game, card, editor):
    erratum = add_erratum(card, "one", "two", "2099-01-01")

    done = editor.act(Erratum, "revoke", [erratum]).press("Revoke")

    assert done.rows[0][-2:] == ["Revoked", "Past without ever being in force"]
    assert Api(game, editor.user).get(f"errata/{erratum.pk}")["state"] == "revoked"


def test_an_erratum_to_a_deprecated_rule_is_not_called_a_misfit(book, editor):
    section = publish(book, "2025", {"1": "Draw a card."}).sections.get()
    add_erratum(lineage(book, "1"), "a card", "two cards")

    editor.edit(section).save(deprecated="on")

    assert editor.open("/games/skirmish/errata/").of_class("caution") == [
        "What this erratum corrects is not among the rules in force."
    ]


def test_view_on_site_opens_what_is_upcoming_as_of_its_day(book, editor):
    note = save_item(
        PatchNote(game=book.game, title="Winter", slug="winter", date=date(2099, 1, 1)), by=OPERATOR
    )

    for item in (add_ruling(book, date="2099-01-01"), note):
        shown = editor.edit(item, "on-site")
        assert (shown.status, shown.url.partition("?")[2]) == (200, "as_of=2099-01-01")


def test_reverting_says_what_it_left_as_it_was(book, editor):
    ruling = add_ruling(book)
    editor.edit(ruling).save(status="withdrawn")

    [message] = editor.edit(ruling, "history").press("Revert to this").messages

    assert message.endswith("It stays unpublished.")


def test_a_reverted_ruling_says_why_it_is_in_review(book, editor):
    publish(book, "2025", {"1": "Draw a card."})
    ruling = add_ruling(book, "1", answer="One.")
    add_erratum(lineage(book, "1"), "a card", "two cards")
    editor.open("review/").follow("Edit").save(answer="Two.")

    editor.edit(ruling, "history").press("Revert to this", nth=-1)

    assert editor.open("review/").texts("//article//h3") == [
        "1 Rules: not checked against the ruling as it now reads"
    ]


def test_a_long_erratum_is_named_by_where_it_differs():
    opening = "At the start of each of your turns, before anything else, draw"

    assert str(Erratum(before=f"{opening} one card.", after=f"{opening} two cards.")) == (
        "“…else, draw one card.” → “…else, draw two cards.”"
    )


def test_a_refusal_to_delete_counts_legality_entries(standard, card):
    add_entry(standard, card, "banned")
    add_entry(standard, card, "legal", "2021-01-01")

    with pytest.raises(Conflict, match="it is cited by 2 legality entries, such as"):
        delete_item(card, by=OPERATOR)


def test_a_refusal_to_delete_a_replacement_says_what_it_replaces_and_its_advice_works(editor, book):
    old, new = add_ruling(book, question="Twice?"), add_ruling(book, question="Thrice?")
    supersede_ruling(old, new, by=OPERATOR)

    assert editor.edit(new, "delete").of_class("rs-bad") == [
        "“Thrice?” cannot be deleted: it replaces “Twice?”. "
        "Withdraw it instead, or first set that ruling’s status back to Published."
    ]
    editor.edit(old).save(status="published")
    assert editor.edit(new, "delete").press("Delete").messages == ["Deleted “Thrice?”."]
