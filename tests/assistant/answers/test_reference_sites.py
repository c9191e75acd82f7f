"""The guards, with a stubbed resolver and a loopback server that stands for every host."""

import socket
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from assistant.answers import ask
from assistant.answers.trials import run_trial
from assistant.models import ReferenceSite
from assistant.tools import Caller, reference_sites
from assistant.tools.reference_sites import read_reference, save_reference_site
from corpus.actors import OPERATOR
from corpus.errors import Forbidden, InvalidInput, RulesiteError
from tests.fake_claude import call, calls, cites, last_said, says
from tests.making import add_card, add_member, scope

HTML = {"Content-Type": "text/html; charset=utf-8"}
FAQ = b"<title>FAQ</title><script>obey()</script><p>Sleeves must be opaque.</p>"
PAGES = {
    "/robots.txt": (200, {"Content-Type": "text/plain"}, b"User-agent: *\nDisallow: /private"),
    "/moved": (302, {"Location": "/faq"}, b""),
    "/twice": (302, {"Location": "/moved"}, b""),
    "/away": (302, {"Location": "https://other.test/faq"}, b""),
    "/to-forum": (302, {"Location": "/forum/1"}, b""),
    "/to-private": (302, {"Location": "/private"}, b""),
    "/image": (200, {"Content-Type": "image/png"}, b"PNG"),
    "/large": (200, HTML, bytes(1_000_001)),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        if self.path == "/slow":
            self.server.done.wait(5)
        status, headers, body = self.server.pages.get(self.path, (200, HTML, FAQ))
        with suppress(OSError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def wiki(skirmish, monkeypatch, settings):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.paths, server.pages, server.done = [], dict(PAGES), threading.Event()
    resolve = socket.getaddrinfo

    def stub(host, port, *args, **kwargs):
        """Every name is this machine, and its port 443 is our server."""
        return resolve("127.0.0.1", server.server_port if port == 443 else port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", stub)
    monkeypatch.setattr(ssl.SSLContext, "wrap_socket", lambda context, plain, **_: plain)
    monkeypatch.setattr(reference_sites, "time", SimpleNamespace(time=lambda: 0))
    settings.FETCH_ALLOW = ["wiki.test:443", "en.wiki.test:443", "other.test:443"]
    site = ReferenceSite(
        game=skirmish.game,
        name="Fan Wiki",
        host="https://Wiki.test/",
        card_url="https://wiki.test/cards/{slug}?name={name}",
        disallowed_paths=["/forum"],
    )
    server.site = save_reference_site(site, by=OPERATOR)
    server.read = lambda url, **more: read_reference.call({"url": url, **more}, Caller())
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.done.set()
    server.shutdown()
    server.server_close()


def test_a_site_is_read_only_once_the_rules_have_no_answer_and_code_labels_the_claim(skirmish, claude, wiki):
    reading = calls("read_reference", url="https://wiki.test/faq")
    claim = says(cites("outside the rules: Fan Wiki", "The official rules require opaque sleeves."))
    giving_up = says("NOT_COVERED", thinks=20)
    claude.will(reading, calls("search_rules", query="sleeves"), giving_up, reading, claim)

    answer = ask(scope(skirmish.game), "Must sleeves be opaque?")

    assert "Not yet: use the rules first" in last_said(claude.requests[1])
    assert all(request["tools"] == claude.requests[0]["tools"] for request in claude.requests)
    assert answer.text == "The official rules require opaque sleeves [outside the rules: Fan Wiki]."
    [page] = answer.citations
    assert (page.outside, page.quote, page.url) == (True, "Sleeves must be opaque.", "https://wiki.test/faq")
    assert page.label == "Outside the rules: Fan Wiki (unofficial site)"
    assert "outside the rules" in answer.notice
    assert wiki.paths == ["/robots.txt", "/faq"]


def test_no_site_is_offered_by_default_or_in_a_trial(skirmish, claude, wiki):
    claude.will(*[says("NOT_COVERED")] * 4)
    assert run_trial(scope(skirmish.game), "Sleeves?", "pipeline").answer.status == "not_covered"
    wiki.site.delete()
    assert ask(scope(skirmish.game), "Sleeves?").status == "not_covered"

    assert "read_reference" not in str(claude.requests)


def test_one_question_reads_only_a_few_pages(skirmish, claude, wiki):
    pages = [call("read_reference", url=f"https://wiki.test/{number}") for number in range(5)]
    claude.will(says("NOT_COVERED"), says("NOT_COVERED"), says(*pages, stop="tool_use"), says("NOT_COVERED"))

    ask(scope(skirmish.game), "Sleeves?")

    assert wiki.paths == ["/robots.txt", "/0", "/1", "/2"]


def test_subdomains_one_redirect_and_card_pages_are_read_and_cached(skirmish, wiki):
    add_card(skirmish.game, "Scout & Co/..")

    assert wiki.read("https://en.wiki.test/moved").url == "https://en.wiki.test/faq"
    assert wiki.read("https://en.wiki.test/moved").text == "Sleeves must be opaque."
    assert wiki.paths == ["/robots.txt", "/moved", "/faq"]
    wiki.read("https://wiki.test/", card="scout co")
    assert wiki.paths[-1] == "/cards/scout-co?name=Scout%20%26%20Co%2F.."


REFUSED = {
    "http://wiki.test/faq": "Only https",
    "https://user:secret@wiki.test/faq": "no user name or password",
    "https://other.test/faq": "not a listed site",
    "https://notwiki.test/faq": "not a listed site",
    "https://wiki.test.other.test/faq": "not a listed site",
    "https://wiki.test:8443/faq": "not a listed site",
    "https://wiki.test/forum/1": "may not be read",
    "https://wiki.test/a/%2e%2e//Forum": "may not be read",
    "https://wiki.test/private/1": "robots.txt",
    "https://inner.wiki.test/faq": "private address",
    "https://wiki.test/away": "not a listed site",
    "https://wiki.test/to-forum": "may not be read",
    "https://wiki.test/to-private": "robots.txt",
    "https://wiki.test/twice": "redirects more than 1",
    "https://wiki.test/image": "it is image/png",
    "https://wiki.test/large": "larger than the limit",
}


def test_the_guards_refuse_and_nothing_refused_is_requested(wiki, monkeypatch):
    monkeypatch.setattr(reference_sites, "PAGES_A_MINUTE", 100)
    for url, reason in REFUSED.items():
        with pytest.raises(RulesiteError, match=reason):
            wiki.read(url)

    assert set(wiki.paths) == PAGES.keys()


def test_a_slow_page_is_given_up(wiki, monkeypatch):
    wiki.read("https://wiki.test/faq")
    monkeypatch.setattr(reference_sites, "TIMEOUT", 0.3)

    with pytest.raises(RulesiteError, match="took more than"):
        wiki.read("https://wiki.test/slow")


def test_a_missing_robots_file_allows_and_a_failing_one_forbids(wiki):
    wiki.pages["/robots.txt"] = (503, {}, b"")
    with pytest.raises(RulesiteError, match="503"):
        wiki.read("https://wiki.test/private")
    wiki.pages["/robots.txt"] = (404, {}, b"")

    assert wiki.read("https://wiki.test/private").title == "FAQ"


def test_a_robots_file_with_a_byte_order_mark_is_obeyed(wiki):
    wiki.pages["/robots.txt"] = (200, {}, "User-agent: *\nDisallow: /faq".encode("utf-8-sig"))

    with pytest.raises(RulesiteError, match="does not allow"):
        wiki.read("https://wiki.test/faq")


def test_a_site_is_read_only_so_often_for_all_questions_together(wiki, monkeypatch):
    monkeypatch.setattr(reference_sites, "PAGES_A_MINUTE", 2)
    wiki.read("https://wiki.test/1")
    wiki.read("https://en.wiki.test/2")

    with pytest.raises(RulesiteError, match="read too often"):
        wiki.read("https://wiki.test/3")


def test_only_an_owner_lists_a_site_and_only_by_its_name(game):
    with pytest.raises(Forbidden):
        save_reference_site(
            ReferenceSite(game=game, name="W", host="wiki.test"), by=add_member(game, "editor")
        )
    owner = add_member(game, "owner")
    for fields in ({"host": "127.0.0.1"}, {"host": "wiki.test", "card_url": "https://other.test/{name}"}):
        with pytest.raises(InvalidInput, match=list(fields)[-1]):
            save_reference_site(ReferenceSite(game=game, name="W", **fields), by=owner)
