"""A write that gives up on the lock says why, and a form keeps what was typed."""

import asyncio

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import InterfaceError, connection, transaction

from assistant.models import Proposal
from assistant.proposals.actions import propose
from assistant.proposals.rules import AliasWish
from corpus.actions.items import lock
from corpus.actors import OPERATOR
from corpus.folding import fingerprint
from corpus.models import Import
from corpus.waiting import Busy, write_aside
from mcp_bridge.visits import in_thread
from rulesite.failures import explained
from tests.editing import Desk
from tests.making import add_card, add_member, publish, scope
from tests.rulesite.api.calling import Api
from tests.rulesite.test_at_scale import import_being_saved, on_sqlite
from tests.servers import eventually

pytestmark = pytest.mark.django_db(transaction=True)

BUSY = str(Busy())


@pytest.fixture(autouse=True)
def edition(book, monkeypatch):
    monkeypatch.setattr("corpus.admin.pages.PATIENCE", 0.1)
    return publish(book, "2026", {"1": "Draw a card."})


def wait_a_moment():
    with connection.cursor() as cursor:
        cursor.execute(
            "PRAGMA busy_timeout = 50" if connection.vendor == "sqlite" else "SET lock_timeout = 50"
        )


@pytest.fixture
def impatient():
    yield wait_a_moment
    connection.close()


def test_a_rejection_keeps_its_note(game, editor):
    propose(scope(game, reader=OPERATOR), AliasWish(rule="1", alias="top deck"))
    note = {f"note-{Proposal.objects.get().pk}": "Nobody says <that>."}
    form = editor.open("assistant/proposal/")

    with import_being_saved(game):
        held = form.press("Reject", nth=0, **note).press("Send again")

    assert (held.status, BUSY in held.text, "Nobody says <that>." in held.text) == (503, True, True)
    assert held.press("Send again").messages == ["Rejected 1 proposal."]
    assert Proposal.objects.get().note == "Nobody says <that>."


def test_a_manuscript_is_kept_line_for_line(game, book, editor):
    draft = publish(book, "2027", {"1": "Draw a card."}, draft=True)
    form = editor.edit(draft, "write")

    with import_being_saved(game):
        held = form.save(text='1. Say "go".\r\n1. Stop.')
    held.press("Send again")

    assert list(draft.sections.order_by("order").values_list("text", flat=True)) == ['Say "go".', "Stop."]


def test_a_held_form_does_not_overwrite_a_change_made_meanwhile(game, edition, editor):
    section = edition.sections.get()
    form = editor.open(f"corpus/edition/{edition.pk}/mend/", section=section.pk)

    with import_being_saved(game):
        held = editor.post(form.url, **dict(form.html.forms[-1].form_values()) | {"title": "My title"})
    editor.edit(section).save(title="Their title")
    refused = held.press("Send again")

    assert (refused.value("title"), edition.sections.get().title) == ("My title", "Their title")


@on_sqlite
def test_a_held_form_asks_for_its_file_again(game, editor):
    form = editor.open("corpus/import/add/", game=game.pk)
    sent = dict(form.html.xpath("//form[.//input[@type='file']]")[0].form_values())
    name = form.html.xpath("//input[@type='file']/@name")[0]

    with import_being_saved(game):
        held = editor.post(form.url, **sent | {name: SimpleUploadedFile("faq.txt", b"Q: Why?\nA: So.")})
    assert "Choose faq.txt again" in held.text
    held.press("Send again", **{name: SimpleUploadedFile("faq.txt", b"Q: Why?\nA: So.")})

    assert Import.objects.filter(name="faq.txt").count() == 1


def test_the_stats_stay_as_typed(game, editor):
    add_card(game, "Scout", stats={"cost": 1})
    form, label = editor.open("corpus/card/stats/", game=game.pk), f"{fingerprint('cost')[:12]}-label"

    with import_being_saved(game):
        refused = form.save(**{label: "Price"})

    assert (refused.messages, refused.value(label)) == ([BUSY], "Price")
    assert refused.save().messages == ["Changed 1 stat."]


@on_sqlite
def test_a_fan_keeps_a_suggestion(game):
    form = Desk().open(f"/games/{game.slug}/contribute")

    with import_being_saved(game):
        refused = form.press("Send to the editors", question="May I?", text="You may.")

    assert (refused.status, refused.of_class("notice"), refused.value("text")) == (503, [BUSY], "You may.")
    refused.press("Send to the editors")
    assert game.submissions.get().text == "You may."


@on_sqlite
def test_a_password_is_not_sent_back(game):
    user = add_member(game, "editor")
    user.set_password("open sesame")
    user.save()
    visitor = Desk()
    visitor.open("login/")

    with import_being_saved(game):
        refused = visitor.post("login/", username=user.username, password="open sesame")

    assert (refused.status, refused.response.text) == (503, BUSY)


def test_a_write_that_was_put_off_and_fails_holds_up_no_other(game):
    written = []

    def fail():
        lock(game)
        raise InterfaceError("The connection is closed.")

    with import_being_saved(game):
        write_aside(fail)
        write_aside(lambda: written.append(True))

    eventually(lambda: written)


def test_the_api_says_that_a_long_change_is_being_saved(game, impatient):
    api = Api(game).with_role("editor")
    api.get("rulings")

    with import_being_saved(game):
        impatient()
        problem = api.post("rulings", 503, answer="Yes.")

    assert (problem["code"], problem["message"]) == ("busy", BUSY)


def test_so_do_mcp_and_the_commands(game, impatient):
    def write():
        impatient()
        with transaction.atomic():
            lock(game)

    with import_being_saved(game):
        with pytest.raises(Busy):
            asyncio.run(in_thread(write))
        with pytest.raises(Busy), explained():
            write()
