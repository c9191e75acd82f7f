"""Refusing a request that is too large before it is read. Django would spool all of it to disk first."""

import json

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from importing.limits import MAX_FILE_BYTES, MEGABYTE

MAX_PUBLIC_BODY = MEGABYTE
MAX_EDITORS_BODY = MAX_FILE_BYTES * 3 // 2  # A file sent as Base64 grows by a third.

_UPLOADS = ("/admin/", "/api/", "/mcp/editor")


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = dict(scope["headers"])
        signed_in = b"authorization" in headers or b"sessionid=" in headers.get(b"cookie", b"")
        limit = MAX_EDITORS_BODY if signed_in and scope["path"].startswith(_UPLOADS) else MAX_PUBLIC_BODY
        if int(headers.get(b"content-length", 0)) > limit:
            return await _refuse(send, limit)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= limit:
                return message
            await _refuse(send, limit)
            return {"type": "http.disconnect"}

        async def unless_refused(message: Message) -> None:
            if size <= limit:
                await send(message)

        await self.app(scope, counted, unless_refused)


async def _refuse(send: Send, limit: int) -> None:
    """In the shape of the API's errors."""
    error: dict[str, object] = {"suggestions": [], "candidates": [], "fields": {}, "remedies": []}
    error |= {"code": "too_large", "message": f"This request is over the limit of {limit // MEGABYTE} MB."}
    await send(
        {"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"application/json")]}
    )
    await send({"type": "http.response.body", "body": json.dumps({"error": error}).encode()})
