"""Server-sent events from ordinary code."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, StreamingHttpResponse


def event_stream(request: HttpRequest, events: Iterator[tuple[str, str]]) -> StreamingHttpResponse:
    """Each event is its name and its data, and goes out as soon as it is made."""
    chunks = (
        f"event: {name}\n" + "".join(f"data: {line}\n" for line in data.replace("\r", "").split("\n")) + "\n"
        for name, data in events
    )

    async def one_by_one() -> AsyncIterator[str]:  # Under ASGI, Django would read a plain iterator to its end.
        try:
            while chunk := await sync_to_async(next)(chunks, ""):  # type: ignore[call-arg]
                yield str(chunk)
        finally:
            await sync_to_async(chunks.close)()

    return StreamingHttpResponse(
        one_by_one() if isinstance(request, ASGIRequest) else chunks,
        content_type="text/event-stream; charset=utf-8",
        headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
    )
