"""What the public pages' templates need beyond Django's own tags."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django import template
from django.conf import settings
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assistant.lookups.card_facts import Fact
from assistant.lookups.changes import Words
from assistant.lookups.errata import Erratum
from assistant.lookups.legality import Legality
from assistant.lookups.rulings import Cite, Ruling
from assistant.lookups.scope import Scope
from corpus.matching import word_diff
from corpus.stats import written
from rulesite.site.text.matches import matched_words
from rulesite.site.wording import WORDS

CONTEXT_CHARS = 200

register = template.Library()


@dataclass(frozen=True)
class CitedRule:
    ref: str
    url: str  # empty if the rule is gone, or was never found
    book: str  # empty where the game has only one
    cited_as: str  # empty unless the number has changed


@register.simple_tag
def site_name() -> str:
    return settings.SITE_NAME


@register.simple_tag(takes_context=True)
def game_url(context: Context, name: str, /, *steps: object, **query: Any) -> str:
    return context["visit"].url(name, *steps, **query)


@register.simple_tag(takes_context=True)
def card_url(context: Context, code: str) -> str:
    return context["visit"].scope.links.card(code)


@register.simple_tag(takes_context=True)
def typeset(context: Context, kind: str, *arguments: Any) -> SafeString:
    """Calls the `Typesetter` method of that name."""
    return getattr(context["visit"].typesetter, kind)(*arguments)


@register.simple_tag(takes_context=True)
def cited_rules(context: Context, ruling: Ruling) -> list[CitedRule]:
    visit = context["visit"]
    urls = iter(link.url for link in ruling.links if link.kind == "rule")
    return [
        CitedRule(
            ref=_name_of(visit.scope, cite) or cite.cited_as,
            url=next(urls, "") if cite.ref else "",
            book=visit.books[cite.book].name if len(visit.books) > 1 and cite.book in visit.books else "",
            cited_as=cite.cited_as
            if cite.ref and visit.typesetter.is_renumbered(cite.cited_as, cite.ref)
            else "",
        )
        for cite in ruling.cites
    ]


def _name_of(scope: Scope, cite: Cite) -> str | None:
    """Its number today, or its title if it is printed with no number."""
    books = [edition.book for edition in scope.rules.editions if edition.book.slug == cite.book]
    rules = scope.rules.find(cite.ref, books) if cite.ref else []
    return next((rule.title for rule in rules if rule.title and not rule.label), cite.ref)


@register.simple_tag(takes_context=True)
def erratum_target(context: Context, erratum: Erratum) -> str:
    """The address of the rule or card that it corrects, if that is in force."""
    scope = context["visit"].scope
    for edition in scope.rules.editions:
        if erratum.ref and edition.book.slug == erratum.book:
            return scope.links.section(edition, erratum.ref)
    return scope.links.card(erratum.card_id) if erratum.card_id else ""


@register.simple_tag(takes_context=True)
def redline(context: Context, old: str | None, new: str | None) -> SafeString:
    """The old wording and the new as one text, word by word."""
    return _redline(context, [(piece.op, piece.text) for piece in word_diff(old or "", new or "")])


@register.simple_tag(takes_context=True)
def redline_of(context: Context, words: Iterable[Words]) -> SafeString:
    return _redline(context, [(one.op, _elided(one.text) if one.op == "same" else one.text) for one in words])


def _redline(context: Context, pieces: list[tuple[str, str]]) -> SafeString:
    line = context["visit"].typesetter.line
    shapes = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}
    return format_html_join("", "{}", ((format_html(shapes[op], line(text)),) for op, text in pieces))


def _elided(unchanged: str) -> str:
    """One new word in a list of hundreds must not be lost among them."""
    if len(unchanged) < 3 * CONTEXT_CHARS:
        return unchanged
    head, tail = unchanged[:CONTEXT_CHARS].rsplit(" ", 1)[0], unchanged[-CONTEXT_CHARS:].split(" ", 1)[-1]
    return f"{head} […] {tail}"


@register.simple_tag(takes_context=True)
def matched(context: Context, text: str | None, query: str) -> SafeString:
    text = text or _("Open")
    visit = context["visit"]
    return visit.typesetter.line(text, matched_words(query, text, visit.languages))


@register.simple_tag(takes_context=True)
def book_name(context: Context, slug: str) -> str:
    return str(context["visit"].books.get(slug, slug))


@register.simple_tag(takes_context=True)
def book_language(context: Context, slug: str | None) -> str:
    """The attributes for an element that holds the book's words. The rest of a page is in the site's."""
    book = context["visit"].books.get(slug)
    return format_html(' lang="{}" dir="auto"', book.language) if book else ""


@register.filter
def limits(entries: Iterable[Legality]) -> list[tuple[str, str]]:
    """The ways in which a card is limited today, in any format: each a status, and the game's words."""
    return sorted({(entry.status, entry.standing) for entry in entries if entry.limits})


@register.filter
def for_people(value: str) -> str:
    return written(value)


@register.filter
def of_kinds(facts: Iterable[Fact], kinds: str) -> list[Fact]:
    return [fact for fact in facts if fact.kind in kinds.split()]


@register.filter
def word(value: str) -> str:
    return str(WORDS.get(value, value))


@register.filter
def edition_name(label: str) -> str:
    """A bare "1.4", or a file's name, would not say what it is."""
    return label if " " in label else _("Edition %(label)s") % {"label": label}


@register.filter
def local(url: str) -> str:
    """For a script to fetch, by whichever of the site's addresses the reader came."""
    return url.removeprefix(settings.PUBLIC_URL)


@register.filter
def anchor(ref: str) -> str:
    return "rule-" + "_".join(ref.split())


@register.filter
def web_address(url: str) -> str:
    """Empty unless it is safe in an `href`. Rows written in bulk have not been through a form."""
    return url if url.lower().startswith(("http://", "https://")) else ""


@register.filter
def any_address(url: str) -> str:
    return url if url.startswith("/") else web_address(url)


@register.filter
def path(headings: str) -> str:
    return headings.replace(" > ", " › ")
