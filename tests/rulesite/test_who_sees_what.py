"""No route or tool gives out a draft or a members-only game, or lets one game's editor change another's.

Every secret holds the word SECRET. A new route, tool, prompt or scope fails the first test until it is here.
"""

import json
import re
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import get_args
from urllib.parse import urlsplit

from django.apps import apps
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone
from mcp import MCPError
from oauth2_provider.models import AccessToken

from assistant.answers import ask
from assistant.catalogue import all_tools
from assistant.models import Proposal
from assistant.preparing.lacking import lacking_questions
from assistant.proposals.actions import propose
from assistant.proposals.rules import SectionWish
from corpus.actions.items import save_item
from corpus.actions.tokens import digest_of, issue_token
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Edition, Format, Game, Import, Legality, PatchNote, Section, SourceFile, Term
from mcp_bridge.access import ADDRESSES
from mcp_bridge.editing import editors_tools
from mcp_bridge.inbox import list_inbox
from mcp_bridge.proposing import propose_changes
from mcp_bridge.resources import TEMPLATES, list_prompts
from mcp_bridge.visits import Visit
from rulings.models import Submission
from tests import making
from tests.agents import agents  # noqa: F401
from tests.logging_in import as_user
from tests.pdf_making import make_pdf
from tests.picturing import add_icon, doubt, figure_on, picture_on

SECRET = "zanzibar"
GAME, API = "/games/{game}", "/api/v1/games/{game}"


@dataclass
class Row:
    how: str  # an HTTP method, "FORM", "tool", "resource" or "prompt"
    what: str
    sends: dict = field(default_factory=dict)
    members: bool = False  # Only the game's members may do it.

    def names(self, *blanks):
        return any(f"{{{blank}}}" in f"{self.what} {self.sends}" for blank in blanks)


def gets(root, paths, **options):
    return [Row("GET", root + path, **options) for path in paths.split()]


def tool(name, members=False, **arguments):
    return Row("tool", name, {"game": "{game}", **arguments}, members)


PROPOSALS = "/admin/assistant/proposal/"
INBOXES = ("questions", "submissions", "sections", "proposals")
BY_ID = ("ruling", "erratum", "term", "uid", "answer", "question", "submission", "section", "proposal")
CHANGES = {
    "errata": {"rule": "{ref}", "before": "ambush", "after": "raid"},
    "legality": {"card": "{card}", "format": "standard", "status": "legal"},
    "aliases": {"rule": "{ref}", "alias": "trap"},
    "citations": {"ruling": "{ruling}", "cards": ["{card}"]},
    "reviews": {"ruling": "{ruling}", "outcome": "withdraw"},
    "questions": {"id": "{question}"},
    "submissions": {"id": "{submission}", "outcome": "accept"},
    "sections": {"id": "{section}"},
    "withdraw": "{proposal}",
}
# Every address with every scope that it takes. None stands for an API token.
READING = [(path, scope) for path in ("/mcp", "/mcp/member") for scope in ("read", "edit", None)]
READING += [("/mcp/editor", "read")]
EDITING = [("/mcp/editor", "edit"), ("/mcp/editor", None)]
SITE_WIDE = [
    *gets("/", "?find=c games/ robots.txt sitemap.xml favicon.ico ask?game={game}&q=ambush"),
    *gets("/api/", "? docs v1/openapi.json v1/games v1/nothing"),
    *gets("/.well-known/oauth-", "authorization-server protected-resource/mcp/editor"),
    *gets("/oauth/", "authorize?{consent} register/{client}"),
    Row("POST", "/oauth/register", {"redirect_uris": ["https://assistant.example/"]}),
    Row("POST", "/oauth/token"),
    Row("POST", "/oauth/revoke"),
    Row("tool", "list_games"),
    Row("prompt", "rules_question", {"question": "ambush"}),
    *(Row("prompt", name, members=True) for name in ("prepare_questions", "release_day", "weekly_inbox")),
]
TABLE = [
    *gets("/", "suggestions?game={game}&q=ambush"),
    *gets(GAME, "/ /qr/ /ask?q=ambush /answers/{answer}/ /search?q=ambush /suggestions?q=ambush"),
    *gets(GAME, "/rules/ /rules/{book}/ /rules/{book}/{edition}/ /rules/{book}/{edition}/{ref}"),
    *gets(GAME, "/rule/{uid}/ /rule/{uid}/history/ /changes/ /changes/{book}/?from=2024&to={edition}"),
    *gets(GAME, "/source/{book}/{edition}/1/ /source/{book}/{edition}/1.png /cards/ /cards/{card} /bans/"),
    *gets(GAME, "/figures/{book}/{edition}/{figure}.webp /icons/{icon}.webp"),
    *gets(GAME, "/excerpts/{book}/{edition}/{uid}.webp /card-pictures/{picture}.webp"),
    *gets(GAME, "/rulings/ /rulings/{ruling}/ /errata/ /errata/{erratum}/ /terms/ /terms/{term}/"),
    *gets(GAME, "/patch-notes/ /patch-notes/spring/ /feed.atom /sitemap.xml"),
    *gets(GAME, "/contribute?ruling={ruling} /contribute?rule={uid}"),
    *gets(GAME, "/answers/{answer}/rating /bans/versions/"),
    *gets(API, "/legality/versions?format=standard"),
    *gets(API, "? /search?q=ambush /sections?depth=9&edition={edition} /sections?parent={ref}"),
    *gets(API, "/sections/{ref} /sections/{ref}?edition={edition} /sections/{ref}/history"),
    *gets(API, "/terms /terms/{term} /rulings /rulings/{ruling} /errata?revoked=true /errata/{erratum}"),
    *gets(GAME, "/cards/?where=type:x&sort=name"),
    *gets(API, "/legality/versions /cards?brief=true&sort=name"),
    *gets(API, "/cards /cards/{card} /legality?history=true /patch-notes /patch-notes/spring /changes"),
    *gets(API, "/books /books/{book} /books/{book}/editions /books/{book}/diff?from=2024&to={edition}"),
    *gets(API, "/search?q=ambush&as_of=2999-01-01 /sections/{ref}?as_of=2999-01-01"),
    Row("POST", API + "/ask", {"question": "ambush"}),
    Row("POST", API + "/ask/stream", {"question": "rulings for Scout"}),
    *gets(API, "/drafts/rulings /drafts/errata /review", members=True),
    *gets(API, "/rulings/{ruling}/stored /errata/{erratum}/stored", members=True),
    Row("GET", "/api/v1/imports/{run}", members=True),
    Row("POST", "/api/v1/imports/{run}/undo", members=True),
    Row("POST", API + "/imports", {"draft": True, "file": "1. Retreat."}, members=True),
    Row("POST", API + "/rulings", {"answer": "No."}, members=True),
    Row("PATCH", API + "/rulings/{ruling}", {"status": "published"}, members=True),
    Row("POST", API + "/rulings/{ruling}/confirm", members=True),
    Row("POST", API + "/rulings/{ruling}/supersede", {"replacement": "{ruling}"}, members=True),
    Row("POST", API + "/errata", {"rule": "{ref}", "before": "ambush", "after": "raid"}, members=True),
    Row("PATCH", API + "/errata/{erratum}", {"draft": False}, members=True),
    Row("PATCH", API + "/books/{book}/editions/{edition}", {"published": True}, members=True),
    tool("search_rules", query="ambush"),
    tool("get_section", section_id="{ref}"),
    tool("get_section", section_id="{ref}", edition="{edition}"),
    tool("list_sections", book="{book}", edition="{edition}"),
    tool("compare_editions", old="2024", new="{edition}"),
    tool("get_cards", names="{card}"),
    tool("get_term", term="Ambush"),
    tool("ask", question="ambush"),
    *map(tool, ["list_rulings", "list_sources", "list_errata", "list_banlist", "list_patch_notes"]),
    tool("ingest_rulebook", members=True, books=[{"text": "1. Retreat."}], wait=0),
    tool("propose_ruling", members=True, answer="No."),
    tool("propose_ruling", members=True, id="{ruling}", answer="No."),
    tool("propose_ruling", members=True, answer="No.", rules=["{ref}"], edition="{edition}"),
    *(tool("propose_changes", members=True, **{name: [change]}) for name, change in CHANGES.items()),
    tool("propose_changes", members=True, reviews=[CHANGES["reviews"]], edition="{edition}"),
    *(tool("list_inbox", members=True, kind=kind) for kind in INBOXES),
    tool("list_review_queue", members=True),
    tool("list_review_queue", members=True, edition="{edition}"),
    *gets(PROPOSALS, "?game={game_id} ?p=1 {proposal}/change/ {proposal}/excerpt/", members=True),
    Row("FORM", PROPOSALS, {"accept": "{proposal}"}, members=True),
    Row("FORM", PROPOSALS + "{proposal}/change/", {"reject": "{proposal}"}, members=True),
    tool("list_unprepared_passages", members=True),
    tool("save_prepared_questions", members=True, passages=[{"id": "{passage}", "questions": ["Why?"]}]),
    Row("tool", "get_imports", {"ids": ["{run}"]}, members=True),
    Row("resource", "rulesite://games/{game}/sections"),
    Row("resource", "rulesite://games/{game}/sections/{ref}"),
    Row("resource", "rulesite://games/{game}/books/{book}/sections/{ref}"),
]
# Any page of the site may take a form.
FORMS = [replace(row, how="FORM") for row in TABLE if row.how == "GET" and row.what.startswith(GAME)]


def furnish(game, word):
    """One published thing of each kind. Returns what the table's blanks stand for."""
    book = making.add_book(game, name=f"Rules {word}")
    making.publish(book, "2024", {"4.1": f"An ambush is slow {word}."}, "2024-01-01")
    making.publish(book, "2025", {"4.1": (f"Ambush {word}", f"An ambush is quick {word}.")}, "2025-01-01")
    whole_page = {"page": 1, "left": 0, "top": 0, "right": 1, "bottom": 1}
    Section.objects.filter(edition__book=book).update(boxes=[whole_page])
    card, rule = making.add_card(game, "Scout", f"Sees an ambush {word}."), making.lineage(book, "4.1")
    standard = save_item(Format(game=game, name=f"Standard {word}", slug="standard"), by=OPERATOR)
    save_item(Legality(game=game, format=standard, card=card, reason=word), by=OPERATOR)
    save_item(PatchNote(game=game, slug="spring", title=f"Spring {word}"), by=OPERATOR)
    doubt(book.editions.get(label="2025"), "4.1")
    inside, section = making.scope(game, reader=OPERATOR), rule.sections.get(edition__label="2025")
    hidden = f"Only editors may read {SECRET}"
    return {
        "game": game.slug,
        "game_id": game.pk,
        "section": section.pk,
        "proposal": propose(inside, SectionWish(id=section.pk, text=hidden, why=hidden)).proposal.pk,
        "submission": Submission.objects.create(game=game, kind="ruling", text=hidden).pk,
        "question": game.questions.get(token=ask(inside, f"Who rules {SECRET}?").id).pk,
        "book": "rules",
        "edition": "2025",
        "ref": "4.1",
        "card": card.code,
        "uid": rule.uid,
        "figure": figure_on(rule.sections.get(edition__label="2025"), caption=word),
        "picture": picture_on(card),
        "icon": add_icon(game).picture,
        "term": save_item(Term(game=game, name="Ambush", definition=f"A trap {word}."), by=OPERATOR).pk,
        "ruling": making.add_ruling(book, "4.1", [card], answer=f"An ambush wins {word}.").pk,
        "erratum": making.add_erratum(rule, "quick", f"swift {word}").pk,
        "passage": lacking_questions(game)[0].id,
        "run": Import.objects.filter(game=game).latest("pk").pk,
        "answer": ask(making.scope(game, reader=OPERATOR), "What does rule 4.1 say?").id,
    }


def add_drafts(game, published):
    """Returns the blanks for a draft edition of a published book, and for a book that is all draft."""
    book, said = game.books.get(), f"An ambush is {SECRET}."
    draft = making.publish(book, "2026", {"4.1": said, "4.2": (SECRET, said)}, "2025-06-01", draft=True)
    making.publish(making.add_book(game, "next", name=SECRET), "2026", {"4.2": said}, draft=True)
    for status in ("withdrawn", "in_review", "draft"):
        ruling = making.add_ruling(book, "4.1", game.cards.all(), question=said, answer=said, status=status)
    making.add_erratum(game.cards.get(), "Sees", SECRET, is_draft=True)
    term = Term(game=game, edition=draft, name=f"Ambush {SECRET}", definition=said)
    drafts = published | {
        "edition": "2026",
        "ruling": ruling.pk,
        "erratum": making.add_erratum(making.lineage(book, "4.1"), "An", SECRET, is_draft=True).pk,
        "term": save_item(term, by=OPERATOR).pk,
    }
    only_in_drafts = {"ref": "4.2", "uid": draft.sections.get(ref="4.2").lineage.uid}
    return [drafts, drafts | only_in_drafts | {"book": "next"}]


class Visitor:
    """The public, or a user with both a login and a token. With `allow`, their agent logs in by OAuth."""

    def __init__(self, connect, user=None, allow=None, path="/mcp/editor"):
        token = {"Authorization": f"Bearer {issue_token(user, 'Test', by=user)[1]}"} if user else {}
        self.browser = Client(headers=token)
        if allow and path == "/mcp":  # It starts no login, but takes a token that is for the whole site.
            self.agent = connect.here(path, token=oauth_token(user, allow))
        elif allow:
            self.agent = connect.by_oauth(as_user(user, allow), path)
        else:
            self.agent = connect.here(path if user else "/mcp", user)
        if user:
            self.browser.force_login(user)

    def attempt(self, row, blanks):
        """Whether it was let through, and all that came back."""
        what, sends = row.what.format(**blanks), json.dumps(row.sends)
        for name, value in blanks.items():
            sends = sends.replace(f'"{{{name}}}"', json.dumps(value))
        sends = json.loads(sends)
        if row.how == "tool":
            result = self.agent.do("call_tool", what, sends)
            assert "cannot take these arguments" not in result.content[0].text, row
            assert "went wrong" not in result.content[0].text, row
            is_refused = result.is_error or '"how":"refused"' in result.content[0].text
            return not is_refused, result.content[0].text
        if what.startswith("/admin/"):
            return self._in_the_admin(row, what, sends)
        if row.how == "resource":
            return self._refusable(lambda: self.agent.read(what))
        if row.how == "prompt":
            return self._refusable(lambda: str(self.agent.do("get_prompt", what, sends)))
        if row.how == "FORM":
            response = self.browser.post(what, sends)
        elif "file" in sends:
            response = self.browser.post(what, sends | {"file": SimpleUploadedFile("a.md", b"1. Retreat.")})
        elif row.how == "GET":
            response = self.browser.get(what, follow=not what.endswith(".ico"))
        else:
            response = self.browser.generic(row.how, what, json.dumps(sends), "application/json")
        expected = (
            200,
            201,
            202,
            302,
            401,
            403,
            404,
            *[405] * (row.how == "FORM"),
            *[400] * what.startswith(("/oauth/token", "/oauth/revoke")),
        )
        assert response.status_code in expected, (what, response.getvalue())
        return response.status_code < 400, f"{response.headers} {response.getvalue()}"

    def _in_the_admin(self, row, url, sends):
        """A list opens to any editor, so what counts is whether it has a proposal."""
        page = self.browser.post(url, sends, follow=True) if row.how == "FORM" else self.browser.get(url)
        assert page.status_code in (200, 302, 403, 404), url
        text = page.content.decode(errors="replace")
        return page["Content-Type"] == "image/webp" or "4.1 of Rules" in text, text

    def _refusable(self, read):
        try:
            return True, read()
        except MCPError as error:
            return False, str(error)


def oauth_token(user, allow):
    secret = f"{user}-{allow}"
    AccessToken.objects.create(
        user=user,
        token_checksum=digest_of(secret),
        token=secret,
        scope=f"read {allow}",
        resource=["http://localhost"],
        expires=timezone.now() + timedelta(hours=1),
    )
    return secret


def routes(patterns, above=""):
    for pattern in patterns:
        route = above + str(pattern.pattern).removeprefix("^" if above else "")
        if not isinstance(pattern, URLResolver):
            view = getattr(pattern.callback, "cls", None)
            methods = [name for name in ("get", "post", "put", "patch", "delete") if hasattr(view, name)]
            methods += ["post"] * (route in ("oauth/register", "oauth/token", "oauth/revoke"))
            yield from ((method.upper(), route) for method in methods or ["get"])
        elif route != "admin/":
            yield from routes(pattern.url_patterns, route)


def over_mcp(rows):
    return [row for row in rows if row.how in ("tool", "resource", "prompt")]


def everything_stored():
    logs = ("ApiToken", "Job")
    models = [model for app in ("corpus", "rulings") for model in apps.get_app_config(app).get_models()]
    models.append(Proposal)
    rows = [row for model in models if model.__name__ not in logs for row in model.objects.order_by("pk")]
    return serializers.serialize("json", rows)


def test_the_table_has_every_route_tool_and_scope(settings):
    listed = {
        (
            row.how,
            row.what if over_mcp([row]) else resolve(urlsplit(re.sub(r"\{\w+\}", "1", row.what)).path).route,
        )
        for row in SITE_WIDE + TABLE
        if not row.what.startswith("/admin/")
    }
    visit, scopes = Visit(editing=True), [*settings.OAUTH2_PROVIDER["SCOPES"], None]
    offered = {("tool", one.name) for one in [*all_tools(), *editors_tools(visit)]}
    offered |= {("prompt", one.name) for one in list_prompts(visit)}
    offered |= {("resource", one.uri_template) for one in TEMPLATES}

    assert {*routes(get_resolver().url_patterns), *offered} - listed == set()
    assert {(path, scope) for path in ADDRESSES for scope in scopes} == {*READING, *EDITING}
    assert get_args(list_inbox.arguments.model_fields["kind"].annotation) == INBOXES
    assert set(propose_changes.arguments.model_fields) == {*CHANGES, "edition", "game", "book", "text_offset"}


def test_outsiders_see_no_secret_and_change_nothing(agents, settings):  # noqa: F811
    settings.RATE_LIMIT = False
    open_game, theirs = making.add_game(), making.add_game("joust")
    club = making.add_game("club", name=f"Club {SECRET}", description=SECRET, visibility="members")
    published, private = furnish(open_game, "here"), furnish(club, SECRET)
    drafts = add_drafts(open_game, published)
    Edition.objects.update(source=SourceFile.objects.keep(make_pdf([["A printed page."]])))
    Game.objects.update(show_source_pages=True)
    drain()
    member = Visitor(agents, making.add_member(club, "contributor"))
    rival = making.add_member(theirs, "owner")
    by_oauth, by_token = (Visitor(agents, rival, allow, path) for path, allow in EDITING)
    outsiders = [Visitor(agents), by_token]
    assistants = [by_oauth, Visitor(agents, rival, "read", "/mcp/member")]
    login = assistants[0].agent.login
    private |= {
        "client": login.client.client_id,
        "consent": urlsplit(login.consent_url).query.replace("localhost", "testserver"),
    }

    # The rows are sound: each gives a member what is asked for. This also fills every cache with secrets.
    for row in TABLE:
        if not row.members and "sitemap" not in row.what:  # Only a public game has one.
            assert member.attempt(row, private)[0], row
    editor = Visitor(agents, making.add_member(club, "editor"))
    for row in TABLE:
        if row.what == "list_inbox" or (row.how == "GET" and row.what.startswith(PROPOSALS)):
            assert editor.attempt(row, private)[0], row
        if row.names("question", "submission") or row.sends.get("kind") in INBOXES[:2] or "admin" in row.what:
            assert not member.attempt(row, private)[0], row  # These take an editor.
    before = everything_stored()

    for outsider in outsiders + assistants:
        for row in SITE_WIDE if outsider in outsiders else over_mcp(SITE_WIDE):
            assert SECRET not in outsider.attempt(row, private)[1].lower(), row
        assert "club" not in f"{outsider.agent.tools()} {outsider.agent.do('list_resources')}"
        for row in TABLE if outsider in outsiders else over_mcp(TABLE):
            # The last is an address under the outsider's own game, with the ids of another's things.
            crossed = [private | {"game": "joust"}] * row.names(*BY_ID)
            must_refuse = row.members or row.names("edition", "ruling", "erratum", "term")
            for blanks in [private, *drafts, *crossed]:
                let_through, text = outsider.attempt(row, blanks)
                assert SECRET not in text.lower(), (row, blanks)
                assert not (let_through and (must_refuse or blanks is private)), (row, blanks)
        for row in FORMS if outsider in outsiders else ():
            let_through, text = outsider.attempt(row, private)
            assert (let_through, SECRET in text.lower()) == (False, False), row
    assert everything_stored() == before


def test_an_owners_assistant_that_may_only_read_sees_no_draft_and_changes_nothing(agents):  # noqa: F811
    club = making.add_game("club", visibility="members")
    published, owner = furnish(club, "here"), making.add_member(club, "owner")
    add_drafts(club, published)
    drain()
    readers = [Visitor(agents, owner, allow, path) for path, allow in READING]
    before = everything_stored()

    for reader in readers:
        assert all(tool.annotations.read_only_hint for tool in reader.agent.tools().values())
        for row in over_mcp(SITE_WIDE + TABLE):
            let_through, text = reader.attempt(row, published)
            assert (let_through, SECRET in text.lower()) == (not row.members, False), row
    assert everything_stored() == before
