"""Serving a public page again without Django, for as long as its game and the date are as they were.

Each request asks the database for the game's state, so an edit is seen at once by every process.
"""

import asyncio
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from django.db import Error, connection, connections
from django.utils.http import parse_etags
from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rulesite.site.sharing import PERSONAL_COOKIES, STATE_HEADER, current_state

MAX_BYTES = 48 * 2**20
MAX_PAGE_BYTES = 2**20

_STATE = STATE_HEADER.lower().encode()
_OVERHEAD = 2000  # bytes, for a page's address and headers


class _Page(NamedTuple):
    state: str
    headers: list[tuple[bytes, bytes]]
    etag: str
    body: bytes


class PageCache:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._pages: OrderedDict[tuple[object, ...], _Page] = OrderedDict()
        self._size = 0
        self._asker = ThreadPoolExecutor(1, "page-cache")  # Its thread keeps one connection open.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return await asyncio.wrap_future(self.close())
        if scope["type"] != "http" or not scope["path"].startswith("/games/"):
            return await self.app(scope, receive, send)
        asked = Headers(scope=scope)
        cookies = cookie_parser("; ".join(asked.getlist("cookie")))
        is_personal = "authorization" in asked or PERSONAL_COOKIES & cookies.keys()
        is_short = len(scope["path"]) + len(scope["query_string"]) < _OVERHEAD // 2
        is_shared = scope["method"] == "GET" and is_short and not is_personal
        varying = (asked.get(name) for name in ("host", "hx-request", "x-forwarded-proto"))
        key = (
            scope["scheme"],
            scope["path"],
            scope["query_string"],
            "gzip" in asked.get("accept-encoding", ""),
            *varying,
        )
        page = self._pages.get(key) if is_shared else None
        if page and page.state == await asyncio.wrap_future(self._asker.submit(_state, scope["path"])):
            self._keep(key, page)
            return await _serve(page, asked, send)
        return await self.app(scope, receive, self._keeping(key if is_shared else None, send))

    def close(self) -> Future[None]:
        return self._asker.submit(connections.close_all)

    def _keeping(self, key: tuple[object, ...] | None, send: Send) -> Send:
        page: _Page | None = None

        async def keeping(message: Message) -> None:
            nonlocal page
            if message["type"] == "http.response.start":
                given = {name.lower(): value for name, value in message["headers"]}
                message["headers"] = [pair for pair in message["headers"] if pair[0].lower() != _STATE]
                if _STATE in given and message["status"] == 200 and b"set-cookie" not in given:
                    page = _Page(given[_STATE].decode(), message["headers"], given[b"etag"].decode(), b"")
            elif key and page and len(page.body) <= MAX_PAGE_BYTES:
                page = page._replace(body=page.body + message.get("body", b""))
                if not message.get("more_body"):
                    self._keep(key, page)
            await send(message)

        return keeping

    def _keep(self, key: tuple[object, ...], page: _Page) -> None:
        if old := self._pages.pop(key, None):
            self._size -= len(old.body) + _OVERHEAD
        self._pages[key] = page
        self._size += len(page.body) + _OVERHEAD
        while self._size > MAX_BYTES:
            self._size -= len(self._pages.popitem(last=False)[1].body) + _OVERHEAD


def _state(path: str) -> str | None:
    try:
        return current_state(path.split("/")[2])
    except Error:
        connection.close()
        return None


async def _serve(page: _Page, asked: Headers, send: Send) -> None:
    known = {etag.removeprefix("W/") for etag in parse_etags(asked.get("if-none-match", ""))}
    if page.etag.removeprefix("W/") in known:
        headers = [pair for pair in page.headers if not pair[0].lower().startswith(b"content-")]
        await send({"type": "http.response.start", "status": 304, "headers": headers})
        return await send({"type": "http.response.body"})
    await send({"type": "http.response.start", "status": 200, "headers": page.headers})
    return await send({"type": "http.response.body", "body": page.body})
