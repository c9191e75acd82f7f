"""Web addresses, and the light Markdown that rulings and notes are written in.

A full Markdown parser would misread game text: it takes "*/*" for emphasis and "<Repair: 1>" for a tag.
"""

import re

from django.utils.html import format_html

from rulesite.site.text.markup import Markup, Range, Span

_ADDRESS = r"https?://(?:[^\s()<>\"“”|]|\([^\s()<>]*\))+"
_BARE_ADDRESS = re.compile(rf"(?<!\w){_ADDRESS}(?<![.,;:!?'’\]*])")
_LINK = re.compile(rf"\[([^\[\]\n|]{{1,300}})\]\(({_ADDRESS})\)")
_HEADING = re.compile(r"^(#{1,6} +)[^\n|]*[^\s|]", re.MULTILINE)
_EMPHASIS = [
    (re.compile(r"(?<![\w*])(\*\*)(?=[^\s*/])[^*\n|]{1,500}(?<=[^\s/])(\*\*)(?![\w*])"), "strong"),
    (re.compile(r"(?<![\w*/+])(\*)(?=[\w(“\"])[^*\n|]{1,500}(?<=[\w.!?)”\"])(\*)(?![\w*/+])"), "em"),
    (re.compile(r"(?<!\w)(_)(?=[^\s_])[^_\n|]{1,500}(?<=\S)(_)(?!\w)"), "em"),
    (re.compile(r"(`)[^`\n|]{1,200}(`)"), "code"),
]


def link_addresses(markup: Markup) -> None:
    for found in _BARE_ADDRESS.finditer(markup.text):
        markup.claim(Span(*found.span(), _leaving_for(found[0]), "</a>"))


def link_outward(markup: Markup, start: int, end: int, address: str) -> None:
    if re.fullmatch(_ADDRESS, address):
        markup.claim(Span(start, end, _leaving_for(address), "</a>"), *spelt_address(markup, end, address))


def spelt_address(markup: Markup, end: int, address: str) -> list[Span]:
    """Plain text may give a link's address in brackets after its words. This hides it."""
    spelt = f" ({address})"
    return [Span(end, end + len(spelt), hidden=True)] if markup.text.startswith(spelt, end) else []


def read_markdown(markup: Markup) -> None:
    for found in _LINK.finditer(markup.text):
        markup.claim(
            Span(found.start(), found.start(1), hidden=True),
            Span(*found.span(1), _leaving_for(found[2]), "</a>"),
            Span(found.end(1), found.end(), hidden=True),
        )
    link_addresses(markup)
    read_emphasis(markup)


def read_emphasis(markup: Markup) -> None:
    pairs: list[Range] = []
    for pattern, tag in _EMPHASIS:
        for found in pattern.finditer(markup.text):
            first, last = found.start(), found.end() - 1
            if any((start <= first < end) != (start <= last < end) for start, end in pairs):
                continue  # Its tags would cross another pair's.
            pairs.append(found.span())
            opening = Span(*found.span(1), before=f"<{tag}>", hidden=True)
            markup.claim(opening, Span(*found.span(2), after=f"</{tag}>", hidden=True))
    for found in _HEADING.finditer(markup.text):
        markup.claim(
            Span(*found.span(1), hidden=True), Span(found.end(1), found.end(), "<strong>", "</strong>")
        )


def _leaving_for(address: str) -> str:
    return format_html('<a href="{}" rel="nofollow ugc noreferrer">', address)
