"""Writing an edition in Markdown: starting one, starting the next, and the editor with its preview."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.access import may_add_games
from corpus.actions.authoring import (
    ManuscriptConflict,
    mark_of,
    save_manuscript,
    start_book,
    start_edition,
    start_next_edition,
)
from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ask, counted, fragment, page, show_refusal
from corpus.admin.roles import games_of
from corpus.authoring.compiling import Manuscript
from corpus.authoring.decompiling import manuscript_of
from corpus.errors import InvalidInput, RulesiteError
from corpus.matching import Piece, word_diff
from corpus.models import Edition
from corpus.rows import Row
from importing.editions.placing import MAX_LABEL
from rulesite.admin.studio.forms import NEW, DestinationForm
from rulesite.admin.studio.frame import edition_page
from rulesite.site.text.markup import Markup

MAX_LIVE_PREVIEW = 100_000  # characters; a longer book is previewed at the press of a button
_PREVIEWED = 300  # sections


class LabelForm(AskingForm):
    edition = forms.CharField(max_length=MAX_LABEL, help_text="Such as “2026” or “1.4”.")
    effective = forms.DateField(
        label="In force from", required=False, help_text="You can also set this when you publish."
    )


class StartForm(DestinationForm, LabelForm):
    pass


@dataclass(frozen=True)
class Previewed:
    row: Row
    line: int
    depth: int
    html: str


def start_view(request: HttpRequest) -> HttpResponse:
    if not games_of(request) and not may_add_games(request.user):
        raise PermissionDenied
    form = StartForm(request)
    if form.is_valid():
        data, by = form.cleaned_data, request.user
        try:
            with transaction.atomic():
                game = form.settle_game()
                book = None if data["book"] == NEW else form.chosen_book() or game.books.first()
                book = book or start_book(game, data["new_book"] if data["book"] == NEW else "Rules", by=by)
                edition = start_edition(book, data["edition"], by=by, effective=data["effective"])
        except RulesiteError as error:
            show_refusal(form, error)
        else:
            return HttpResponseRedirect(admin_url(edition, "write"))
    book = form.books.get(request.GET.get("book", ""))
    latest = book.editions.published().newest_first().first() if book else None
    return page(request, "studio/start", "Write a book", form=form, latest=latest)


def next_view(request: HttpRequest, current: Edition) -> HttpResponse:
    form = LabelForm(request)

    def start() -> HttpResponse:
        data = form.cleaned_data
        draft = start_next_edition(current, data["edition"], by=request.user, effective=data["effective"])
        messages.success(
            request, f"Copied {current.label}. Edit the draft here, or rule by rule in the outline."
        )
        return HttpResponseRedirect(admin_url(draft, "write"))

    return ask(
        request,
        "Start the next edition",
        form,
        start,
        back=admin_url(current),
        button="Start the draft",
        subjects=[current],
        explanation="It is copied into a draft, with its glossary. Rulings and errata follow their rules.",
    )


def write_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    if request.method == "POST":
        text, opened = request.POST.get("text", "").replace("\r\n", "\n"), request.POST.get("opened", "")
    elif edition.is_public:
        return HttpResponseRedirect(admin_url(edition, "next"))
    else:
        try:
            text = manuscript_of(edition)
        except InvalidInput as problem:
            messages.error(request, f"This edition cannot be put in Markdown, so edit it here. {problem}")
            return HttpResponseRedirect(admin_url(edition, "outline"))
        opened = mark_of(text)
    line = int(typed) if (typed := request.POST.get("line", "")[:7]).isdecimal() else 0
    if request.headers.get("HX-Request"):
        return fragment(request, "studio/parts/preview", **_preview(text, line))
    context: dict[str, Any] = {}
    if request.method == "POST" and "preview" not in request.POST:
        try:
            saved = save_manuscript(edition, text, by=request.user, opened=opened)
        except ManuscriptConflict as conflict:
            opened = mark_of(conflict.current)
            context = {"refusal": conflict, "clashes": _clashes(conflict.current, text)}
        except RulesiteError as error:
            context = {"refusal": error}
        else:
            messages.success(request, f"Saved {counted(saved.sections.count(), 'section')}.")
            return HttpResponseRedirect(admin_url(edition, "write"))
    context |= _preview(text, line)
    is_live = len(text) < MAX_LIVE_PREVIEW
    return edition_page(
        request, edition, "write", "write", text=text, opened=opened, is_live=is_live, **context
    )


def _preview(text: str, line: int) -> dict[str, Any]:
    """Of a long book, the sections around the line that the cursor is on."""
    try:
        manuscript = Manuscript(text)
    except InvalidInput as problem:
        return {"problem": problem}
    blocks = list(manuscript.rows)
    at = max(sum(block.line <= line for block in blocks) - 1, 0)
    start = max(min(at - _PREVIEWED // 2, len(blocks) - _PREVIEWED), 0)
    sections = [
        Previewed(row, block.line, min(block.depth, 6), Markup(row.printed).blocks())
        for block in blocks[start : start + _PREVIEWED]
        for row in [manuscript.rows[block]]
    ]
    return {"sections": sections, "total": len(blocks), "loose_ends": manuscript.dangling()}


def _clashes(theirs: str, yours: str) -> list[list[Piece]]:
    """The stretches in which the two differ."""
    old, new = ([line for line in text.split("\n") if line.strip()] for text in (theirs, yours))
    return [
        word_diff("\n".join(old[old_start:old_end]), "\n".join(new[new_start:new_end]))
        for op, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if op != "equal"
    ]
