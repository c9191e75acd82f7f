"""Asking a question. A GET never reaches a language model, so links and crawlers cost nothing."""

import json
import re
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assistant.answers import Answer, AnswerEvent, Event, Turn, ask, ask_stream, model_available
from assistant.answers.asking import MAX_EARLIER_ANSWER, MAX_TURNS
from assistant.lookups.rules import preview
from assistant.questions import rate_answer, shared_answer
from corpus.throttling import visitor
from rulesite.site.game_pages import compressed_page, game_page
from rulesite.site.quoting import quotations
from rulesite.site.views.searching import SEARCHES
from rulesite.site.visits import Visit
from rulesite.streaming import stream

JSON_LINES = "application/x-ndjson"

_ROBOT = re.compile(r"bot\b|crawl|spider|preview|externalhit|whatsapp", re.IGNORECASE)


@game_page
def question(visit: Visit) -> HttpResponseBase:
    request, asked = visit.request, visit.param("q")
    if not asked:
        return redirect(visit.url("game"))
    SEARCHES.spend(who := visitor(request))
    if request.method != "POST":
        return _without_model(visit, asked)
    turns = zip(request.POST.getlist("asked"), request.POST.getlist("said"), strict=False)
    earlier = [Turn(question=before, answer=said) for before, said in turns][-MAX_TURNS:]
    if request.headers.get("Accept") == JSON_LINES:
        events = ask_stream(visit.table, asked, history=earlier, visitor=who)
        return stream(request, _lines(visit, events, earlier), JSON_LINES)
    return _page(visit, ask(visit.table, asked, history=earlier, visitor=who), earlier)


@compressed_page
def shared(visit: Visit, answer: str) -> HttpResponse:
    SEARCHES.spend(who := visitor(visit.request))
    return _page(visit, shared_answer(visit.scope, answer, who), link=visit.url("answer", answer))


@compressed_page
def rating(visit: Visit, answer: str) -> HttpResponse:
    if visit.request.method != "POST":
        return redirect(visit.url("answer", answer))
    SEARCHES.spend(visitor(visit.request))
    helpful, comment = visit.param("helpful") == "yes", visit.param("comment")
    rate_answer(visit.scope, answer, helpful, comment, rater=visit.request.META.get("CSRF_COOKIE", ""))
    return visit.render(
        "parts/rated" if visit.wants_fragment else "rated",
        title=_("Thank you"),
        noindex=True,
        answer_id=answer,
        asks_why=not helpful and "comment" not in visit.request.POST,
    )


def _without_model(visit: Visit, asked: str) -> HttpResponse:
    request = visit.request
    is_reader = request.method == "GET" and not _ROBOT.search(request.headers.get("User-Agent", ""))
    if model_available(visit.game):
        # It is logged when the model has had its turn, so that it counts once.
        answer = ask(visit.table, asked, use_model=False, record=False)
        if answer.stage in ("quote", "cache") and not answer.generated:
            return _page(visit, answer, offers_model=True)
    return _page(visit, ask(visit.table, asked, use_model=False, record=is_reader))


def _page(visit: Visit, answer: Answer, earlier: Sequence[Turn] = (), **context: Any) -> HttpResponse:
    first = answer.citations[0] if answer.citations and answer.status == "answered" else None
    deciding = first.quote[first.highlight.start : first.highlight.end] if first and first.highlight else ""
    return visit.render(
        "ask",
        title=preview(answer.question),
        description=deciding[:300] or preview(answer.lead or (first.quote if first else "")),
        tab="ask",
        noindex=True,
        **_shown(visit, answer, earlier) | context,
    )


def _lines(
    visit: Visit, events: Generator[Event, None, None], earlier: Sequence[Turn]
) -> Generator[str, None, None]:
    with closing(events):
        for event in events:
            if isinstance(event, AnswerEvent):
                html = visit.render("parts/answer", **_shown(visit, event.answer, earlier)).text
                yield json.dumps({"type": event.type, "html": html}) + "\n"
            else:
                yield event.model_dump_json() + "\n"


def _shown(visit: Visit, answer: Answer, earlier: Sequence[Turn]) -> dict[str, Any]:
    left_out = [book for book in visit.optional_books if book not in visit.in_play]
    if answer.id and (earlier or answer.generated):
        link = visit.url("answer", answer.id)
    elif earlier:
        link = ""
    else:
        link = visit.url(
            "ask", q=answer.question, books=left_out and ["", *(one.slug for one in visit.in_play)]
        )
    return {
        "answer": answer,
        "lead": visit.typesetter.lead(answer),
        "quotations": quotations(visit, answer),
        "earlier": earlier,
        "turns": [*earlier, Turn(question=answer.question, answer=answer.text[:MAX_EARLIER_ANSWER])],
        "left_out": left_out,
        "link": link,
    }
