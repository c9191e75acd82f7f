"""The public's feed of changes names nothing that is dated ahead, and misses nothing when its day comes."""

from datetime import timedelta

import pytest
from django.db.models import F

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.jobs import drain, enqueue
from corpus.models import Format, Legality, PatchNote
from rulings.actions.rulings import save_ruling, supersede_ruling
from tests.making import add_card, add_erratum, add_member, add_ruling
from tests.rulesite.api.calling import Api

WEEK = timedelta(days=7)


def told(api, after):
    return {(one["kind"], one["action"], one["item"]) for one in api.results("changes", after=after)}


@pytest.fixture
def standing(book):
    return add_ruling(book)


def test_what_is_dated_ahead_is_named_to_members_at_once_and_to_the_public_on_its_day(
    api, game, book, standing
):
    card, soon = add_card(game, "Scout", "Draw a card."), today() + WEEK
    standard = save_item(Format(game=game, name="Standard", slug="standard"), by=OPERATOR)
    start = game.events.last().pk
    ruling, erratum = add_ruling(book, date=soon), add_erratum(card, "Draw", "Take", str(soon))
    supersede_ruling(standing, ruling, by=OPERATOR)
    save_item(PatchNote(game=game, title="Scout goes", slug="scout-goes", date=soon), by=OPERATOR)
    announced, secret = (
        save_item(
            Legality(game=game, format=standard, card=card, announced_date=day, effective_date=soon + WEEK),
            by=OPERATOR,
        )
        for day in (today(), soon)
    )
    ahead = {"ruling": ruling.pk, "erratum": erratum.pk, "legality": secret.pk, "patchnote": "scout-goes"}
    ended = ("ruling", "changed", str(standing.pk))

    assert told(api, start) == {ended, ("legality", "added", str(announced.pk))}
    member = Api(game, add_member(game, "contributor"))
    assert told(member, start) >= {(kind, "added", str(item)) for kind, item in ahead.items()}

    game.events.update(at=F("at") - WEEK)
    for rows, field in [(game.rulings, "date"), (game.patch_notes, "date"), (game.errata, "effective_date")]:
        rows.filter(**{field: soon}).update(**{field: today()})
    for entry, day in [(announced, today() - WEEK), (secret, today())]:
        game.legality.filter(pk=entry.pk).update(announced_date=day)
    for expected in [{ended, *((kind, "published", str(item)) for kind, item in ahead.items())}, set()]:
        seen = game.events.last().pk
        enqueue("announce_due")
        assert (drain(), told(api, seen)) == ([], expected)


def test_only_members_read_a_patch_note_before_its_day(api, game):
    soon = today() + WEEK
    save_item(PatchNote(game=game, title="Scout goes", slug="scout-goes", date=soon), by=OPERATOR)

    assert api.results("patch-notes", as_of=soon) == []
    api.get("patch-notes/scout-goes", 404, as_of=soon)
    assert api.with_role("contributor").get("patch-notes/scout-goes", as_of=soon)["title"] == "Scout goes"


def test_a_mirror_is_told_to_list_again_when_what_it_holds_is_put_off(api, game, standing):
    seen = game.events.last().pk
    standing.date = today() + WEEK
    save_ruling(standing, by=OPERATOR)

    assert told(api, seen) == {("ruling", "changed", None)}
