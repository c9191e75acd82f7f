import gzip
import hashlib
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpus.errors import Forbidden
from corpus.fetch import FetchError, fetch

RULES = b"1. Draw a card."
PAGES = {
    "/core%20rules.txt": (200, {"Content-Type": "Text/Plain; charset=utf-8"}, RULES),
    "/download": (200, {"Content-Disposition": 'attachment; filename="../../book.md"'}, RULES),
    "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(RULES)),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(500_000))),
    "/damaged": (200, {"Content-Encoding": "gzip"}, gzip.compress(RULES)[:-9]),
    "/large": (200, {}, bytes(2000)),
    "/cut": (200, {"Content-Length": "99"}, RULES),
    "/moved": (302, {"Location": "/core%20rules.txt", "Set-Cookie": "a=b"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/inward": (302, {"Location": "http://inside.test/"}, b""),
}
DRIPS = {"/slow-headers": b"HTTP/1.0 200 OK\r\nX: ", "/slow-body": b"HTTP/1.0 200 OK\r\n\r\n"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        if self.path in DRIPS:
            with suppress(OSError):
                self.wfile.write(DRIPS[self.path])
                for _ in range(400):
                    self.wfile.write(b"a")
                    time.sleep(0.05)
            return
        status, headers, body = PAGES.get(self.path, (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def site(monkeypatch, settings):
    """A loopback server, a stubbed resolver, and sockets that can connect to that server only."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://rules.test:{server.server_port}"
    server.names = {"rules.test": ["127.0.0.1"], "127.0.0.1": ["127.0.0.1"], "inside.test": ["10.0.0.1"]}
    server.requests, server.lookups, server.connections = [], [], []
    connect = socket.socket.connect

    def resolve(host, port, *args, **kwargs):
        server.lookups.append(host)
        if host not in server.names:
            raise socket.gaierror
        return [
            (socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port)) for address in server.names[host]
        ]

    def connect_to_server_only(self, address):
        server.connections.append(address)
        if address != server.server_address:
            raise ConnectionRefusedError("refused by the test")
        connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_to_server_only)
    settings.FETCH_ALLOW = [f"rules.test:{server.server_port}"]
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_redirect_is_followed_without_cookies(site):
    fetched = fetch(f"{site.url}/moved", sha256=hashlib.sha256(RULES).hexdigest().upper())

    assert (fetched.url, fetched.name) == (f"{site.url}/core%20rules.txt", "core rules.txt")
    assert (fetched.content_type, fetched.data) == ("text/plain", RULES)
    assert [request["Cookie"] for request in site.requests] == [None, None]


def test_the_name_is_looked_up_once_and_the_checked_address_is_used(site):
    assert fetch(f"{site.url}/packed").data == RULES
    assert site.lookups.count("rules.test") == 1
    assert site.requests[0]["Host"] == f"rules.test:{site.server_port}"


def test_an_offered_file_name_loses_its_folders(site):
    assert fetch(f"{site.url}/download").name == "book.md"


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.7.7", "100.64.0.1", "0.0.0.0", "224.0.0.9"],
        *[
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "fec0::1",
            "::ffff:10.1.2.3",
            "64:ff9b::a01:203",
            "2002:a01:203::",
        ],
    ],
)
def test_one_private_address_among_public_ones_is_refused_before_connecting(site, address):
    site.names["mixed.test"] = ["93.184.216.34", address]
    with pytest.raises(FetchError, match=r"private address.*mixed\.test:443 to RULESITE_FETCH_ALLOW"):
        fetch("https://mixed.test/rules.pdf")
    assert site.connections == []


def test_a_public_address_needs_no_permission(site):
    site.names["public.test"] = ["93.184.216.34"]
    # Past the guard, the stubbed resolver does not know the address itself, so no socket is opened.
    with pytest.raises(FetchError, match="connection failed"):
        fetch("http://public.test/")
    assert (site.lookups, site.connections) == (["public.test", "93.184.216.34"], [])


def test_permission_is_for_one_port(site):
    with pytest.raises(FetchError, match="private address"):
        fetch("http://rules.test/")


def test_the_callers_check_sees_every_hop_before_it_is_fetched(site):
    def check(url):
        if url.endswith(".txt"):
            raise Forbidden("Not listed.")

    with pytest.raises(Forbidden):
        fetch(f"{site.url}/moved", check=check)
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("path", "options", "cause"),
    [
        ("/missing", {}, "answered 404 Not Found"),
        ("/inward", {}, r"redirected to http://inside.test/\): inside.test is a private address"),
        ("/loop", {"max_redirects": 2}, "redirects more than 2 times"),
        ("/large", {"max_bytes": 1000}, "larger than the limit of 1,000 bytes"),
        ("/bomb", {"max_bytes": 1000}, "larger than the limit of 1,000 bytes"),
        ("/damaged", {}, "compressed content is damaged"),
        ("/cut", {}, "connection failed"),
        ("/moved", {"content_types": ["text/html"]}, "it is text/plain, not text/html"),
        ("/moved", {"sha256": "0" * 64}, f"its SHA-256 is {hashlib.sha256(RULES).hexdigest()}"),
        ("/moved", {"sha256": "abc"}, "64 hexadecimal digits"),
        ("/slow-headers", {"timeout": 0.3}, "more than 0.3 seconds"),
        ("/slow-body", {"timeout": 0.3}, "more than 0.3 seconds"),
    ],
)
def test_a_failed_download_names_its_cause(site, path, options, cause):
    with pytest.raises(FetchError, match=cause):
        fetch(site.url + path, **options)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://rules.test/book.txt", "only http"),
        ("http://ann:secret@rules.test/", "user name or password"),
        ("http://rules.test:port/", "not a valid address"),
        ("http://rules.test:70000/", "not a port number"),
        ("http://unknown.test/", "unknown.test was not found"),
    ],
)
def test_a_bad_address_is_refused_before_connecting(site, url, cause):
    with pytest.raises(FetchError, match=cause) as refusal:
        fetch(url)
    assert "secret" not in str(refusal.value)
    assert site.connections == []
