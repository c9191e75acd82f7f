"""Sending a generator's lines as they come."""

from collections.abc import AsyncIterator, Generator

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse

JSON_LINES = "application/x-ndjson"


def stream_lines(request: HttpRequest, lines: Generator[str, None, None]) -> StreamingHttpResponse:
    # Under ASGI, Django would read a plain generator to its end before it sent anything.
    content = _one_by_one(lines) if isinstance(request, ASGIRequest) else lines
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(content, content_type=JSON_LINES, headers=headers)


async def _one_by_one(lines: Generator[str, None, None]) -> AsyncIterator[str]:
    try:
        while line := await sync_to_async(lambda: next(lines, ""))():
            yield line
    finally:  # A reader who has left stops the model.
        await sync_to_async(lines.close)()
