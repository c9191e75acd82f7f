"""What must hold on every page of the admin, whichever models are registered."""

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application

from assistant.answers import ask
from assistant.models import ReferenceSite
from assistant.models import TestQuestion as Trial
from assistant.proposals.actions import propose, reject_proposal
from assistant.proposals.rules import AliasWish
from corpus.actions.members import invite
from corpus.actions.tokens import issue_token
from corpus.actors import OPERATOR
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import admin_url
from corpus.admin.scoped import ScopedAdmin
from corpus.models import (
    ApiToken,
    Format,
    Game,
    Job,
    Legality,
    PatchNote,
    Printing,
    Symbol,
    Term,
    VocabularyEntry,
)
from rulesite.oauth.models import Connection
from rulings.models import PreparedQuestion, Submission
from tests.editing import Desk, administrator, desk
from tests.making import (
    add_book,
    add_card,
    add_erratum,
    add_game,
    add_member,
    add_ruling,
    lineage,
    publish,
    scope,
)

admin.autodiscover()
ADMINS = {
    model: one
    for model, one in admin.site._registry.items()
    if isinstance(one, ScopedAdmin) and ".studio" not in type(one).__module__
}


def furnish(game, word, n=0):
    """One of everything, with `word` in all its text."""
    book = add_book(game, f"book{n}", name=f"{word} book")
    publish(book, f"{word} 1", {"1": (word, f"{word} moves twice."), "1.1": f"{word} rests."})
    rule = lineage(book, "1")
    rule.aliases = [word]
    rule.save()
    card = add_card(game, f"{word} {n}", f"{word} flies.")
    add_ruling(book, cites="1", cards=[card], question=f"{word}?", answer=word, source_name=word)
    add_erratum(rule, "twice", f"once {word}")
    add_erratum(card, "flies", f"swims {word}")
    played = Format.objects.create(game=game, name=word, slug=f"format{n}")
    Legality.objects.create(game=game, format=played, card=card, reason=word)
    PatchNote.objects.create(game=game, title=word, slug=f"note{n}")
    Printing.objects.create(card=card, code=word)
    Symbol.objects.create(game=game, code=f"{word}{n}", meaning=word)
    Term.objects.create(game=game, name=word, definition=word, lineage=rule)
    VocabularyEntry.objects.create(game=game, use=word, instead_of=[word])
    Submission.objects.create(game=game, kind="ruling", question=word, text=word, card=card, lineage=rule)
    PreparedQuestion.objects.create(game=game, text=f"{word}?", lineage=rule, model_name=word)
    ReferenceSite.objects.create(game=game, name=word, host=f"wiki{n}.example.org")
    Trial.objects.create(game=game, text=f"{word} {n}?")
    Job.objects.create(game=game, name="index", lane="quick", status="failed", error=word)
    proposed = propose(
        scope(game, reader=OPERATOR, book=book.slug), AliasWish(rule="1.1", alias=word, why=word)
    )
    reject_proposal(
        proposed.proposal, by=OPERATOR, note=word
    )  # Each that waits is checked by its own queries.
    invite(game, "editor", note=word, by=OPERATOR)
    member = add_member(game, "editor", f"{game.slug}{n}")
    issue_token(member, word, by=OPERATOR)
    login = {"user": member, "token": member.username, "application": Application.objects.create(name=word)}
    Connection.objects.create(
        access_token=AccessToken.objects.create(expires=timezone.now(), **login), **login
    )
    ask(
        scope(game, reader=OPERATOR),
        f"Who won the {word} lottery of {['spring', 'winter', 'autumn', 'summer'][n]}?",
    )


def list_urls():
    lists = [admin_url(model) for model in ADMINS]
    return ["/admin/", "/admin/review/", *lists, *(f"{url}?o=1" for url in lists)]


def rows_of(game):
    return [
        row
        for model, one in ADMINS.items()
        for row in model._default_manager.filter(
            **{one.game_lookup if model not in (ApiToken, Connection) else "user__memberships__game": game.pk}
        )[:1]
    ]


@pytest.mark.slow
def test_users_text_stays_text_on_every_page(db):
    game = add_game(name="<xss>")
    furnish(game, "<xss>")
    root = administrator()
    pages = [admin_url(row, view) for row in rows_of(game) for view in ("change", "history", "delete")]
    pages += [admin_url(model, "add") for model in ADMINS]

    for url in [*list_urls(), *pages]:
        page = root.open(url)
        assert page.status in (200, 403), url
        assert page.html.xpath("//xss") == [], url
        assert page.html.xpath("//*[starts-with(@src, 'http')] | //link[starts-with(@href, 'http')]") == []
    assert len(rows_of(game)) == len(ADMINS)


@pytest.mark.slow
def test_nothing_of_another_game_shows_or_can_be_changed(game):
    other = add_game("zebra", name="Zebra", visibility="members")
    furnish(other, "Zebra")
    owner = desk(game, "owner")
    urls = [*list_urls(), *(f"{url}?game={other.pk}" for url in list_urls() if "?" not in url)]
    urls += [
        f"{admin_url(model, 'choices')}?game={other.pk}" for model in ADMINS if admin_url(model, "choices")
    ]
    rule, ruling, card = other.books.get().lineages.first(), other.rulings.get(), other.cards.get()
    edition = other.books.get().editions.get()
    urls += [
        f"rulings/ruling/add/?game={other.pk}&rules={rule.pk}&cards={card.pk}",
        f"rulings/ruling/add/?supersedes={ruling.pk}",
        f"rulings/ruling/withdraw/?id={ruling.pk}",
        f"rulings/ruling/preview/?item={ruling.pk}",
        f"rulings/erratum/add/?lineage={rule.pk}",
        f"review/?edition={edition.pk}",
        f"corpus/section/?edition={edition.pk}",
        f"corpus/section/branch/?edition={edition.pk}",
        "autocomplete/?app_label=rulings&model_name=erratum&field_name=card",
    ]
    for url in urls:
        assert "zebra" not in owner.open(url).response.content.decode().lower(), url

    for row in rows_of(other):
        views = [
            "change",
            "history",
            "delete",
            *["revert", "on-site"] * isinstance(ADMINS[type(row)], ItemAdmin),
        ]
        for view in views:
            url = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{view}/"
            for response in (owner.client.get(url), owner.client.post(url, {"confirm": "zebra"})):
                assert response.status_code in (302, 403, 404, 405), url
                assert b"ebra" not in response.content, url
    assert len(rows_of(other)) == len(ADMINS)


@pytest.mark.slow
def test_lists_take_no_more_queries_for_more_rows(game):
    root = administrator()

    def counts():
        found = {}
        for url in list_urls():
            root.client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert root.client.get(url).status_code == 200
            found[url] = len(queries)
        return found

    furnish(game, "Alpha")
    few = counts()
    furnish(game, "Beta", 1)
    furnish(game, "Gamma", 2)

    assert counts() == few


@pytest.mark.parametrize(
    "url", ["", "review/", "corpus/section/", "rulings/ruling/choices/", "corpus/apitoken/add/"]
)
def test_a_visitor_is_sent_to_log_in(db, url):
    assert Desk().open(url).url.startswith("/admin/login/")


@pytest.mark.slow
def test_the_menu_offers_what_the_role_may_open(game):
    def menu(role):
        user = desk(game, role)
        links = user.open("").html.xpath("//*[@id='nav-sidebar-apps']//a/@href")
        assert {user.client.get(link).status_code for link in links} == {200}
        return set(links)

    contributor, editor, owner = map(menu, ["contributor", "editor", "owner"])

    assert editor - contributor == {
        "/admin/review/",
        "/admin/rulings/submission/",
        "/admin/assistant/question/",
        "/admin/assistant/proposal/",
        "/admin/assistant/testquestion/",
        "/admin/corpus/job/",
        "/admin/corpus/source/",
    }
    assert owner - editor == {
        "/admin/corpus/membership/",
        "/admin/corpus/invitation/",
        "/admin/assistant/referencesite/",
    }
    assert admin_url(Game) in contributor
