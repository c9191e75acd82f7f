"""A publisher's server of card pictures."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content = self.server.files.get(self.path, 404)
        self.send_response(content if isinstance(content, int) else 200)
        self.end_headers()
        self.wfile.write(b"" if isinstance(content, int) else content)

    def log_message(self, *args):
        pass


@pytest.fixture
def host(settings, monkeypatch):
    """Turns fetching on, for a loopback server and no other. Its `files` hold bytes or a status, by path."""
    from tests.picturing import COLOURS, png

    resolve = socket.getaddrinfo

    def loopback_only(name, *args, **kwargs):
        return resolve(name, *args, **kwargs) if name == "127.0.0.1" else []

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr("corpus.fetching_pictures.PAUSE", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Host) as server:
        server.files, server.asked = {f"/{colour}.png": png(colour) for colour in COLOURS}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        settings.FETCH_ALLOW, settings.FETCH_PICTURES = [f"127.0.0.1:{server.server_port}"], True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
