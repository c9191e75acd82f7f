"""Sending what a generator yields as it comes."""

from collections.abc import AsyncIterator, Generator

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse


def stream(
    request: HttpRequest, chunks: Generator[str, None, None], content_type: str
) -> StreamingHttpResponse:
    # Under ASGI, Django would read a plain generator to its end before it sent anything.
    content = _one_by_one(chunks) if isinstance(request, ASGIRequest) else chunks
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(content, content_type=content_type, headers=headers)


async def _one_by_one(chunks: Generator[str, None, None]) -> AsyncIterator[str]:
    try:
        while chunk := await sync_to_async(lambda: next(chunks, ""))():
            yield chunk
    finally:  # A reader who has left stops the model.
        await sync_to_async(chunks.close)()
