from collections.abc import Generator, Iterator
from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiResponse
from pydantic import BaseModel, Field

from assistant import answers
from assistant.lookups import search
from assistant.lookups.icons import with_icons_named
from assistant.rate_limits import QUESTIONS, SEARCHES
from corpus.throttling import visitor
from rulesite.api.errors import Error, problem_of
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import BookQuery, Day, Query
from rulesite.streaming import stream

_EVENT = {
    "type": "object",
    "properties": {
        "event": {"enum": ["step", "text", "answer", "error"]},
        "data": {
            "type": "string",
            "contentMediaType": "application/json",
            "description": "Its field of the event's name has a Step, the text, an Answer or a Problem.",
        },
    },
    "required": ["event", "data"],
}


class SearchQuery(BookQuery):
    q: str = Field(max_length=search.MAX_QUERY, description="A question, some words, a ref or a name.")
    k: int = Field(6, ge=1, le=search.MAX_K, description="How many hits.")
    kind: list[search.Kind] = Field([], description="Only these kinds.")
    prefer: list[str] = Field([], description="Books to rank first, in this order.")


class Question(BaseModel):
    question: str = Field(description=f"At most {answers.MAX_QUESTION:,} characters.")
    books: list[str] | None = Field(None, description="The optional books in play. By default, all of them.")
    book: str | None = Field(None, description="This book alone.")
    as_of: Day = None
    history: list[answers.Turn] = Field([], description="Earlier questions and answers, for a follow-up.")


class Search(Endpoint):
    @operation("search", limit=SEARCHES)
    def get(self, query: SearchQuery) -> search.SearchResults:
        """Search rules, errata, rulings, cards and terms together"""
        return search.search(self.scope(query), query.q, query.k, query.kind, query.prefer)


class _Asking(Endpoint):
    def arguments(self, query: Query, body: Question) -> dict[str, Any]:
        scope = self.scope(body.model_copy(update={"as_of": body.as_of or query.as_of}))
        who = visitor(self.request._request)
        return {"scope": scope, "question": body.question, "history": body.history, "visitor": who}


class Ask(_Asking):
    @operation("ask", limit=QUESTIONS)
    def post(self, query: Query, body: Question) -> answers.Answer:
        """An answer that cites the text in force, or says that the rules do not cover it"""
        return answers.ask(**self.arguments(query, body))


class AskStream(_Asking):
    @operation(
        "ask_stream",
        limit=QUESTIONS,
        responses={(200, "text/event-stream"): OpenApiResponse(_EVENT, "Each event.")},
    )
    def post(self, query: Query, body: Question) -> StreamingHttpResponse:
        """The same answer, as server-sent events

        `step` events come as the work goes on, `text` events as soon as their words are verified, and last an
        `answer` or an `error` event. The data of each is JSON.
        """
        arguments = self.arguments(query, body)
        asking = answers.ask_stream(**arguments)
        events = (with_icons_named(event, lambda: arguments["scope"].game) for event in asking)
        return stream(self.request._request, _server_sent(events), "text/event-stream; charset=utf-8")


def _server_sent(events: Iterator[answers.Event]) -> Generator[str, None, None]:
    try:
        for event in events:
            yield f"event: {event.type}\ndata: {event.model_dump_json()}\n\n"
    except Exception as error:  # The status has gone out, so only an event can tell the caller.
        yield f"event: error\ndata: {Error(error=problem_of(error)[1]).model_dump_json()}\n\n"
