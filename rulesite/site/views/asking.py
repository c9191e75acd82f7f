"""Asking a question. A GET never reaches a language model, so links and crawlers cost nothing."""

import json
import re
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings
from django.http import HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assistant.answers import Answer, AnswerEvent, Event, Turn, ask, ask_stream, model_available
from assistant.answers.asking import MAX_EARLIER_ANSWER, MAX_TURNS
from assistant.answers.composing import CLOSEST, MAY_NOT_COVER
from assistant.lookups.rules import preview
from assistant.lookups.scope import Scope
from assistant.models import Rating
from assistant.questions import Given, own_rating, rate_answer, shared_conversation
from corpus.throttling import visitor
from rulesite.site import memory
from rulesite.site.game_pages import compressed_page, game_page
from rulesite.site.quoting import Quotation, quotations
from rulesite.site.views.searching import SEARCHES
from rulesite.site.visits import Visit
from rulesite.streaming import stream

JSON_LINES = "application/x-ndjson"

_ROBOT = re.compile(r"bot\b|crawl|spider|preview|externalhit|whatsapp", re.IGNORECASE)


@dataclass(frozen=True)
class Shown:
    """One answer of a page."""

    given: Given
    lead: SafeString | None
    quotations: list[Quotation]
    is_follow_up: bool
    link: str  # to share
    rating: Rating | None  # this reader's


@game_page
def question(visit: Visit) -> HttpResponseBase:
    request, asked = visit.request, visit.param("q")
    if not asked:
        return redirect(visit.url("game"))
    if memory.is_choosing_books(request):  # What stays in the address bar may be passed on.
        return redirect(visit.url("ask", q=asked, books=_books(visit, visit.table)))
    SEARCHES.spend(who := visitor(request))
    if request.method != "POST":
        return _without_model(visit, asked)
    earlier = _earlier(visit)
    if request.headers.get("Accept") == JSON_LINES:
        events = ask_stream(visit.table, asked, history=earlier, visitor=who)
        return stream(request, _lines(visit, events, earlier), JSON_LINES)
    answer = ask(visit.table, asked, history=earlier, visitor=who)
    if answer.id:
        return HttpResponseRedirect(visit.url("answer", answer.id), status=303)
    return _page(visit, visit.table, [Given(answer)], earlier)


@compressed_page
def shared(visit: Visit, answer: str) -> HttpResponse:
    SEARCHES.spend(visitor(visit.request))
    conversation = shared_conversation(visit.scope, answer)
    visit = replace(visit, scope=replace(visit.scope, day=conversation.scope.day))
    earlier = [Turn(question=question) for question in conversation.before]
    return _page(visit, conversation.scope, conversation.answers, earlier)


@compressed_page
def rating(visit: Visit, answer: str) -> HttpResponse:
    if visit.request.method != "POST":
        return redirect(visit.url("answer", answer))
    SEARCHES.spend(visitor(visit.request))
    helpful, comment = visit.param("helpful") == "yes", visit.param("comment")
    rate_answer(visit.scope, answer, helpful, comment, rater=_browser(visit))
    return visit.render(
        "parts/rated" if visit.wants_fragment else "rated",
        title=_("Thank you"),
        noindex=True,
        answer_id=answer,
        asks_why=not helpful and "comment" not in visit.request.POST,
    )


def _browser(visit: Visit) -> str:
    """Friends at one table share an address, but each has a CSRF cookie of their own."""
    get_token(visit.request)
    return visit.request.META["CSRF_COOKIE"]


def _earlier(visit: Visit) -> list[Turn]:
    sent = visit.request.POST
    turns = zip(sent.getlist("asked"), sent.getlist("said"), strict=False)
    earlier = [Turn(question=asked, answer=said) for asked, said in turns][-MAX_TURNS:]
    if earlier and visit.param("follows"):
        earlier[-1].id = visit.param("follows")
    elif len(earlier) == 1 and settings.QUESTION_LOG:  # It was left unlogged, for a model to answer.
        earlier[0].id = ask(visit.table, earlier[0].question, use_model=False).id
    return earlier


def _without_model(visit: Visit, asked: str) -> HttpResponse:
    request, table = visit.request, visit.table
    is_reader = request.method == "GET" and not _ROBOT.search(request.headers.get("User-Agent", ""))
    if model_available(visit.game):
        # It is logged when the model has had its turn, so that it counts once.
        answer = ask(table, asked, use_model=False, record=False)
        if answer.stage in ("quote", "cache") and not answer.generated:
            return _page(visit, table, [Given(answer)], offers_model=True)
    return _page(visit, table, [Given(ask(table, asked, use_model=False, record=is_reader))])


def _page(
    visit: Visit, table: Scope, answers: Sequence[Given], earlier: Sequence[Turn] = (), **context: Any
) -> HttpResponse:
    answer = answers[-1].answer
    is_alone = len(answers) + len(earlier) == 1
    return visit.render(
        "ask",
        title=preview(answer.question),
        description="" if answers[-1].change == "cited" else _gist(answer),
        tab="ask",
        noindex=True,
        opening=earlier[0].question if earlier else answers[0].answer.question,
        rephrase=answer.question if is_alone and answer.status != "answered" else "",
        earlier=earlier,
        **_thread(visit, table, answers, earlier) | context,
    )


def _gist(answer: Answer) -> str:
    """For a link's preview, which shows no verdict, and so gets a rule's words only if they decide."""
    if answer.status != "answered" or not answer.citations:
        return preview(answer.lead)
    return answer.citations[0].marked_words[:300] or preview(answer.lead or answer.citations[0].quote)


def _lines(
    visit: Visit, events: Generator[Event, None, None], earlier: Sequence[Turn]
) -> Generator[str, None, None]:
    with closing(events):
        for event in events:
            if isinstance(event, AnswerEvent):
                context = _thread(visit, visit.table, [Given(event.answer)], earlier)
                html = visit.render("parts/thread", **context).text
                yield json.dumps({"type": event.type, "html": html}) + "\n"
            else:
                yield event.model_dump_json() + "\n"


def _thread(visit: Visit, table: Scope, answers: Sequence[Given], earlier: Sequence[Turn]) -> dict[str, Any]:
    turns = [
        Turn(question=one.answer.question, answer=one.answer.text[:MAX_EARLIER_ANSWER], id=one.answer.id)
        for one in answers
    ]
    return {
        "thread": [_shown(visit, table, one, bool(place or earlier)) for place, one in enumerate(answers)],
        "turns": [*earlier, *turns][-MAX_TURNS:],
        "books": _books(visit, table),
        "left_out": [book for book in visit.optional_books if not table.includes(book)],
    }


def _shown(visit: Visit, table: Scope, given: Given, is_follow_up: bool) -> Shown:
    answer = given.answer
    if answer.id and (given.at or is_follow_up or answer.generated):
        link = visit.url("answer", answer.id)
    else:
        link = "" if is_follow_up else visit.url("ask", q=answer.question, books=_books(visit, table))
    return Shown(
        given,
        lead=None
        if answer.lead in (CLOSEST, MAY_NOT_COVER)
        else visit.typesetter.lead(answer),  # the verdict
        quotations=quotations(visit, answer),
        is_follow_up=is_follow_up,
        link=link,
        rating=own_rating(answer.id, _browser(visit)) if answer.id and given.at else None,
    )


def _books(visit: Visit, table: Scope) -> list[str]:
    """For a link or a form to ask with the same books, whatever its reader has ticked."""
    return ["", *(book.slug for book in visit.optional_books if table.includes(book))] * bool(
        visit.optional_books
    )
