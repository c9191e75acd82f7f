"""The pieces of the admin's own pages: links, badges, questions before an operation, and bulk runs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar
from urllib.parse import urlencode

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme

from corpus.actions.items import InvalidItem
from corpus.errors import RulesiteError
from corpus.receipts import SENT_TWICE, once
from corpus.waiting import waiting_at_most

PATIENCE = 5  # seconds that a form waits for its turn to be saved

T = TypeVar("T")
Tone = Literal["plain", "good", "warning", "bad", "info"]


@dataclass(frozen=True)
class Link:
    label: str
    url: str  # A link with none is left out.
    icon: str = ""  # the name of a Material Symbol
    note: str = ""


@dataclass(frozen=True)
class Panel:
    """A box beside a form."""

    title: str
    links: Sequence[Link] = ()
    text: str = ""
    picture: str = ""  # its address


def admin_url(target: Model | type[Model], view: str = "", /, **query: object) -> str:
    """Of a row's form or a model's list, or of their `view`. Empty if the admin has no such page."""
    args = [target.pk] if isinstance(target, Model) else []
    name = (
        f"{target._meta.app_label}_{target._meta.model_name}_{view or ('change' if args else 'changelist')}"
    )
    try:
        return with_query(reverse(f"admin:{name}", args=args), **query)
    except NoReverseMatch:
        return ""


def with_query(url: str, **query: object) -> str:
    given = {key: value for key, value in query.items() if value not in (None, "")}
    return f"{url}?{urlencode(given, doseq=True)}" if given else url


def ids_in(values: Iterable[object]) -> list[int]:
    """Those that could be a row's id."""
    return [int(text) for text in map(str, values) if text.isascii() and text.isdecimal() and len(text) < 19]


def pressed(request: HttpRequest, buttons: Iterable[str]) -> str:
    return next((name for name in buttons if name in request.POST), "")


def chosen_rows(request: HttpRequest, button: str, ticks: str) -> dict[int, str]:
    """Stamps by id. A button's value is one row's "id:stamp". One with none stands for the ticked rows."""
    values = [request.POST[button]] if request.POST.get(button) else request.POST.getlist(ticks)
    parts = (value.partition(":") for value in values)
    return {pk: stamp for given, _, stamp in parts for pk in ids_in([given])}


def badge(text: str, tone: Tone = "plain") -> str:
    return format_html('<span class="rs-badge rs-{}">{}</span>', tone, text)


def button(label: str, url: str) -> str:
    return format_html('<a class="rs-button rs-small" href="{}">{}</a>', url, label)


def shorten(text: str, length: int = 90) -> str:
    """Between two words, in a script that has spaces."""
    line = " ".join(text[: length * 3].split())
    end = line.rfind(" ", length // 2, length)
    return line if len(line) <= length else f"{line[: end if end > 0 else length]}…"


def counted(number: int, one: object, several: object = "") -> str:
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"


def page(request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    """`template` is a name under admin/rulesite/, without its ending."""
    request.current_app = admin.site.name
    context = {**admin.site.each_context(request), "title": title, **context}
    return TemplateResponse(request, f"admin/rulesite/{template}.html", context)


def fragment(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    """A part of a page, for htmx."""
    return TemplateResponse(request, f"admin/rulesite/{template}.html", context)


def return_url(request: HttpRequest, default: str) -> str:
    """Where the editor came from, if the page was given that as `next`."""
    wanted = request.POST.get("next") or request.GET.get("next", "")
    on_this_site = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if on_this_site and wanted.isprintable() else default


def show_refusal(form: forms.BaseForm, error: RulesiteError) -> None:
    """Beside the field that it concerns, if the form has that field."""
    problems = error.fields if isinstance(error, InvalidItem) else {"": [str(error)]}
    for name, said in problems.items():
        for message in said:
            form.add_error(name if name in form.fields else None, message)


def act_once(request: HttpRequest, act: Callable[[], HttpResponse], instead: str = "") -> HttpResponse:
    """`instead` is where a repeat goes if `act` shows a secret, which is not kept."""
    lost = " What it made is shown only once. If you missed it, take it back below and make another."
    with waiting_at_most(PATIENCE):
        return once(request, act, lambda: messages.info(request, SENT_TWICE + lost * bool(instead)), instead)


def ask(
    request: HttpRequest,
    title: str,
    form: forms.BaseForm,
    run: Callable[[], str | HttpResponse],
    *,
    back: str,
    button: str,
    shows_secret: bool = False,
    **context: Any,
) -> HttpResponse:
    """A page that asks before an operation. `run` returns what to tell the editor, or a response.

    The template takes `explanation`, `subjects` (a list), `links`, `danger`, `hidden` (pairs) and `refusal`.
    """
    back = return_url(request, back)

    @transaction.atomic
    def act() -> HttpResponse:
        outcome = run()
        if isinstance(outcome, HttpResponse):
            return outcome
        messages.success(request, outcome)
        return HttpResponseRedirect(back)

    if request.method == "POST" and form.is_valid():
        try:
            return act_once(request, act, back if shows_secret else "")
        except RulesiteError as error:
            show_refusal(form, error)
    return page(request, "ask", title, form=form, back=back, button=button, **context)


def run_each(
    request: HttpRequest, items: Iterable[T], operation: Callable[[T], object], done: str, *nouns: object
) -> None:
    """One refusal does not stop the rest. `done` is such as "Published", and `nouns` as for `counted`."""
    succeeded, refusals = 0, Counter[str]()
    try:
        for item in items:
            try:
                operation(item)
            except RulesiteError as error:
                refusals[str(error)] += 1
            else:
                succeeded += 1
    finally:  # An import may take the write lock halfway.
        if succeeded:
            messages.success(request, f"{done} {counted(succeeded, *nouns)}.")
    if refusals.total() > 1:
        messages.warning(request, f"{counted(refusals.total(), *nouns)} stayed as they were.")
    for refusal, _ in refusals.most_common(5):
        messages.error(request, refusal)
