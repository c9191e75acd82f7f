"""A form acts once, Enter destroys nothing, and nobody is offered what their role would refuse."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from corpus.actions.authoring import start_edition
from corpus.actions.items import delete_item
from corpus.errors import Forbidden
from corpus.models import ApiToken, Edition, Import, Invitation, Membership, Term
from rulings.models import Erratum, Ruling, Submission
from tests.editing import address, desk
from tests.making import add_book, add_card, add_erratum, add_game, add_ruling, lineage, publish
from tests.picturing import doubt

ADD, INBOX = "rulings/ruling/add/", "rulings/submission/"
TWICE = "It was sent twice, and counted once."


@pytest.fixture
def rule(book):
    publish(book, "2025", {"1": "Draw a card."})
    return lineage(book, "1")


@pytest.fixture
def suggestion(game, rule):
    return Submission.objects.create(game=game, kind="ruling", text="I think so.", lineage=rule)


@pytest.mark.parametrize(("model", "typed"), [(Ruling, {"answer": "Yes."}), (Term, {"name": "Deck"})])
def test_a_form_sent_twice_adds_one_item(game, model, typed):
    editor, url = desk(game), f"{model._meta.app_label}/{model._meta.model_name}/add/"
    form = editor.open(url)

    first, second = form.save(**typed), form.save(**typed)
    cache.clear()
    third = form.save(**typed)

    assert (model.objects.count(), second.url, third.url) == (1, first.url, first.url)
    assert (second.messages, third.messages) == ([*first.messages, TWICE], [TWICE])
    editor.open(url).save(**typed)
    assert model.objects.count() == 2


def test_an_edit_sent_twice_is_no_conflict_with_itself(book):
    ruling = add_ruling(book)
    form = desk(book.game).edit(ruling)

    assert [form.save(answer="No.").errors for _ in range(2)] == [[], []]
    assert ruling.history.count() == 2


def test_a_decision_sent_twice_is_reported_as_it_was_the_first_time(game, book, suggestion):
    editor, ruling, spare = desk(game), add_ruling(book), add_ruling(book)
    editor.edit(ruling).save(answer="No.")
    draft = publish(book, "2026", {"1": "Draw two cards."}, draft=True)
    buttons = {
        "Reject": editor.open(INBOX),
        "Publish": editor.edit(draft, "publish"),
        "Revert to this": editor.edit(ruling, "history"),
        "Delete": editor.edit(spare, "delete"),
    }

    for label, page in buttons.items():
        first, second = page.press(label), page.press(label)
        assert (second.status, second.url, second.messages) == (200, first.url, [*first.messages, TWICE])
    assert ruling.history.count() == 3


def test_a_form_whose_reply_has_no_message_acts_once_too(game, rule):
    editor, edition = desk(game), rule.sections.get().edition
    doubt(edition, "1")
    proofreading = editor.edit(edition, "proofread")

    first, second = proofreading.press("Looks right y"), proofreading.press("Looks right y")

    assert (second.url, second.messages) == (first.url, [TWICE])


def test_a_file_sent_twice_is_one_import_unless_it_has_been_corrected(game):
    form = desk(game).open("corpus/import/add/")

    first, second, corrected = (
        form.press("Import", files=[SimpleUploadedFile("rules.txt", text)])
        for text in (b"1. Draw one.", b"1. Draw one.", b"1. Draw two.")
    )

    assert first.url == second.url != corrected.url
    kept = Import.objects.order_by("pk").values_list("uploads__source__data", flat=True)
    assert list(map(bytes, kept)) == [b"1. Draw one.", b"1. Draw two."]


def test_a_refusal_is_not_repeated_as_done(game, book):
    editor, ruling = desk(game), add_ruling(book)
    editor.edit(ruling).save(answer="No.")
    history = editor.edit(ruling, "history")
    editor.edit(ruling).save(answer="Never.")

    first, second = history.press("Revert to this"), history.press("Revert to this")

    assert first.messages == second.messages
    assert second.messages[0].startswith("Nothing was reverted.")


@pytest.mark.parametrize(
    ("model", "label", "typed"),
    [(ApiToken, "Make the token", {"name": "Bot"}), (Invitation, "Make the link", {})],
)
def test_a_secret_asked_for_twice_is_made_and_shown_once(game, model, label, typed):
    listed = f"/admin/corpus/{model._meta.model_name}/"
    form = desk(game, "owner").open(f"{listed}add/")

    first, second = form.press(label, **typed), form.press(label, **typed)

    assert (model.objects.count(), len(first.of_class("rs-secret")), second.url) == (1, 1, listed)
    assert second.messages[0].startswith(f"{TWICE} What it made is shown only once.")


def at_the_same_moment(press):
    together = Barrier(2)

    def send(_):
        together.wait()
        try:
            return press()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(send, range(2)))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("with_one_cache", [True, False])
def test_two_sendings_at_the_same_moment_add_one_ruling(game, settings, with_one_cache):
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if with_one_cache or "resending" not in name]
    form = desk(game).open(ADD)

    assert at_the_same_moment(lambda: form.save(answer="Yes.").url) == ["/admin/rulings/ruling/"] * 2
    assert game.rulings.count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_rejections_at_the_same_moment_blame_nobody(game, suggestion):
    inbox = desk(game).open(INBOX)

    replies = at_the_same_moment(lambda: inbox.press("Reject").messages)

    assert {message for reply in replies for message in reply} <= {"Rejected 1 submission.", TWICE}
    assert Submission.objects.get().status == "rejected"


def test_a_resend_waits_for_the_reply_that_another_process_is_working_on(game, suggestion, monkeypatch):
    inbox = desk(game).open(INBOX)
    monkeypatch.setattr("rulesite.serving.resending.digest_of_form", lambda request: "same")
    cache.set("at-work:same", True)

    def finish_elsewhere(seconds):
        cache.set("reply:same", (inbox.url, []))
        cache.delete("at-work:same")

    monkeypatch.setattr("rulesite.serving.resending.sleep", finish_elsewhere)

    assert inbox.press("Reject").messages == [TWICE]


def test_enter_presses_nothing_where_the_first_button_would_decide_or_destroy(game, book, rule, suggestion):
    ruling, editor = add_ruling(book, "1"), desk(game)
    add_erratum(rule, "a card", "two cards")
    pages = [editor.open(INBOX), editor.open("review/"), editor.edit(ruling).follow("Withdraw")]

    for page in pages:
        assert "disabled" in page.html.xpath("//*[@id='content']//form[@method='post']//button")[0].attrib


def test_a_suggestion_waits_until_its_ruling_is_saved(game, rule, suggestion):
    editor = desk(game)
    form = editor.open(INBOX).press("Edit first")
    assert (game.rulings.count(), "1 waiting" in editor.open(INBOX).text) == (0, True)

    assert "Nothing is waiting" in form.press("Save and publish").text

    suggestion.refresh_from_db()
    assert (suggestion.became.answer, suggestion.became.citations.get().lineage) == ("I think so.", rule)
    refused = editor.post(f"{INBOX}?p=1", action="reopen", _selected_action=suggestion.pk)
    assert refused.messages == ["It has become the ruling “I think so.”. Edit or withdraw that instead."]
    assert "Reopen" not in editor.edit(suggestion).text


def test_a_rejected_submission_shows_its_rule_and_is_reopened(game, suggestion):
    editor = desk(game, username="edith")
    editor.open(INBOX).press("Reject")
    page = editor.open(INBOX).follow("Show all").follow("I think so.")
    assert page.texts("//article//li") == ["article 1 Draw a card."]
    assert "Rejected by edith" in page.text

    assert page.press("Reopen").messages == ["Reopened 1 submission."]
    assert "1 waiting" in editor.open(INBOX).text


def test_a_contributor_deletes_only_their_own_drafts(game, book, rule):
    author, other = (desk(game, "contributor", name) for name in ("ann", "bob"))
    author.open(ADD).save(answer="Maybe.")
    author.open("rulings/erratum/add/").save(lineage=rule.pk, before="Draw", after="Take")
    drafts = [game.rulings.get(), game.errata.get(), start_edition(book, "next", by=author.user)]

    for draft in drafts:
        assert other.edit(draft).texts("//a[contains(@href, '/delete/')]") == []
        assert other.post(address(draft, "delete")).status == 403
        with pytest.raises(Forbidden, match="someone else’s draft"):
            delete_item(draft, by=other.user)
        author.edit(draft).follow("Delete").press("Delete")

    assert (Ruling.objects.count(), Erratum.objects.count(), Edition.objects.count()) == (0, 0, 1)


@pytest.mark.parametrize("role", ["contributor", "editor"])
def test_every_link_on_a_rules_page_opens_for_whoever_is_offered_it(game, rule, role):
    member = desk(game, role)
    links = member.edit(rule.sections.get()).html.xpath("//*[@id='main']//a[contains(@href, '/add/')]/@href")

    assert {member.open(link).status for link in links} == {200}
    assert any("preparedquestion" in link for link in links) == (role == "editor")


def test_someone_with_two_roles_is_offered_in_each_game_what_they_may_do_there(game, book):
    other, both = add_game("other"), desk(game)
    Membership.objects.create(game=other, user=both.user, role="contributor")
    for home in (book, add_book(other)):
        add_ruling(home)
        add_card(home.game, "Scout")

    def offered(**query):
        form = both.open(ADD, **query)
        return {
            "actions": both.open("rulings/ruling/", **query).texts("//select[@name='action']/option")[1:],
            "publish": ("Save and publish" in form.text, "Published" in form.texts("//option")),
            "games": form.texts("//select[@name='game']/option")[1:],
            "errata": not both.open("rulings/erratum/add/", **query).html.xpath(
                "//*[@name='is_draft'][@disabled]"
            ),
        }

    assert offered(game=game.pk) == {
        "actions": ["Publish", "Withdraw", "Supersede…", "Download as a spreadsheet", "Delete…"],
        "publish": (True, True),
        "games": ["Skirmish"],
        "errata": True,
    }
    assert (
        offered(game=other.pk)
        == offered()
        == {
            "actions": ["Download as a spreadsheet"],
            "publish": (False, False),
            "games": ["Other", "Skirmish"],
            "errata": False,
        }
    )
    adding = "//a[contains(@href, '/card/add/')]"
    assert [bool(both.open("corpus/card/", game=one.pk).texts(adding)) for one in (game, other)] == [
        True,
        False,
    ]
    refused = both.open("rulings/ruling/withdraw/", id=other.rulings.get().pk)
    assert refused.of_class("rs-bad") == [
        "You need the editor role in other to do this. An owner can invite you."
    ]
