import pytest
from django.test import Client

from assistant.lookups.links import Links
from corpus.actions.items import save_item
from corpus.actions.tokens import issue_token
from corpus.actors import OPERATOR
from corpus.models import Edition
from tests.making import add_book, add_erratum, add_game, add_member, add_ruling, lineage, publish
from tests.picturing import ICON, add_icon, figure_on, printed_edition
from tests.rulesite.site.pages import crawl, visit
from tests.rulesite.site.scenes import entrances, furnish


@pytest.mark.slow
def test_members_only_game_is_not_found_on_any_page_by_anyone_else(db):
    game = furnish(words="Secret", visibility="members")
    member, stranger = Client(), Client()
    member.force_login(add_member(game, "contributor"))
    stranger.force_login(add_member(add_game("other"), "owner"))

    pages = crawl(member, *entrances(), skip="sitemap")

    assert {response.status_code for response in pages.values()} == {200, 302}
    assert all("private" in response["Cache-Control"] for response in pages.values())
    for client in (Client(), stranger):
        client.cookies["game"] = game.slug
        for url in [*pages, "/suggestions?game=skirmish&q=secret", "/games/skirmish/sitemap.xml"]:
            page = visit(client, url)
            assert (page.status, page.text(".lede")) == (404, "There is no game called “skirmish”."), url
        assert "Secret" not in client.get("/").text
    assert "skirmish" not in member.get("/sitemap.xml").text
    assert visit(Client(), "/games/skirmish/").link("Sign in") == "/admin/login/?next=%2Fgames%2Fskirmish%2F"


def test_unlisted_game_opens_by_its_link_and_is_offered_only_to_those_who_have_it(db, client):
    add_game("quiet-one", visibility="unlisted")

    for url in ("/", "/sitemap.xml", "/games/quiet/"):
        assert "quiet-one" not in client.get(url).text.lower()
    assert client.get("/games/quiet-one/")["X-Robots-Tag"] == "noindex, nofollow"
    assert client.get("/games/quiet-one/sitemap.xml").status_code == 404
    assert visit(client, "/").texts(".tiles b") == ["Quiet-one"]


@pytest.mark.slow
def test_drafts_never_show_even_to_an_owner(db, client):
    game = furnish()
    book = game.books.get(slug="rules")
    publish(book, "Unready", {"1": ("Unready", ""), "1.1": "Unready ships."}, "2025-06-01", draft=True)
    publish(add_book(game, "unready", kind="expansion"), "1", {"9.1": "Unready ships."}, draft=True)
    ruling = add_ruling(book, "1.1", question="Unready ships?", answer="Unready.", status="draft")
    erratum = add_erratum(lineage(book, "1.1"), "Ships", "Unready", is_draft=True)
    game.refresh_from_db()
    game.show_source_pages = True
    save_item(game, by=OPERATOR)
    client.force_login(add_member(game, "owner"))

    for url, response in crawl(client, *entrances()).items():
        assert "unready" not in response.text.lower(), url
    draft = Edition.objects.get(label="Unready")
    for url in [
        f"rules/rules/{draft.slug}/",
        f"rules/rules/{draft.slug}/1.1",
        f"source/rules/{draft.slug}/1.png",
        f"changes/rules/?to={draft.slug}",
        "rules/unready/",
        f"rule/{game.books.get(slug='unready').lineages.get().uid}/",
        f"rulings/{ruling.pk}/",
        f"errata/{erratum.pk}/",
    ]:
        assert client.get(f"/games/skirmish/{url}").status_code == 404, url


def picture_urls(book, **options):
    edition, links = printed_edition(book, last=f"Pay one {ICON}.", **options), Links(book.game)
    section = edition.sections.get(ref="1.1")
    return [
        links.figure(edition, figure_on(section)),
        links.icon(add_icon(book.game).picture),
        links.excerpt(edition, [section.lineage.uid]),
    ]


def test_pictures_of_a_members_only_game_open_to_its_members_and_their_tokens(db, client):
    game = add_game(visibility="members")
    member, stranger = add_member(game, "contributor"), add_member(add_game("other"), "owner")

    for url in picture_urls(add_book(game)):
        replies = [
            client.get(url, headers={"Authorization": f"Bearer {issue_token(user, 'Test', by=user)[1]}"})
            for user in (member, stranger)
        ]
        assert [reply.status_code for reply in [*replies, client.get(url)]] == [200, 404, 404], url
        assert "private" in replies[0]["Cache-Control"]
        assert client.get(url, headers={"If-None-Match": replies[0]["ETag"]}).status_code == 404
        assert client.get(url.replace("/skirmish/", "/other/")).status_code == 404


def test_pictures_of_a_draft_never_show_even_to_an_owner(book, client):
    published = publish(book, "2024", {"1": "Draw a card."})
    client.force_login(add_member(book.game, "owner"))

    for url in picture_urls(book, draft=True):
        assert client.get(url).status_code == 404, url
        assert client.get(url.replace("/2025/", f"/{published.slug}/")).status_code == 404, url
