"""A text with links, symbols and highlights laid over it by position. Only this module writes its HTML."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

Range = tuple[int, int]
Tint = Literal["mark", "ins", "strong", "em"]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_BULLET = re.compile(r"[-*•▪●◊◦] +(?=\S)")
_CELL = re.compile(r"(?:\\\||[^|])*\|")
_RULED_LINE = re.compile(r"\|(?: *:?-{3,}:? *\|)+")
_EXAMPLE = re.compile(r"(?:Examples?|EXAMPLES?)(?: \d+)?:")


@dataclass(frozen=True)
class Span:
    """`before` and `after` are HTML to go around `text[start:end]`, or in its place if it is `hidden`."""

    start: int
    end: int
    before: str = ""
    after: str = ""
    hidden: bool = False


class Markup:
    def __init__(self, text: str) -> None:
        self.text = text
        self._spans: list[Span] = []
        self._tints: list[tuple[int, int, Tint]] = []

    def claim(self, *spans: Span) -> bool:
        """All of these, or none if one overlaps an earlier claim or leaves its line or cell."""
        if not all(map(self._is_free, spans)):
            return False
        for span in spans:
            self._spans.insert(self._first_from(span.start), span)
        return True

    def tint(self, ranges: Iterable[Range], tag: Tint = "mark") -> None:
        """A tint may run across links and paragraphs."""
        self._tints += [(start, end, tag) for start, end in ranges]

    def inline(self) -> SafeString:
        return mark_safe(self._render(0, len(self.text)))

    def blocks(self) -> SafeString:
        """As paragraphs, examples, lists and tables."""
        html = []
        for kind, group in groupby(self._lines(), lambda line: line[0]):
            lines = [(start, end) for _kind, start, end in group]
            if kind == "row":
                html.append(self._table(lines))
            elif kind == "item":
                html.append("<ul>" + "".join(f"<li>{self._render(*line)}</li>" for line in lines) + "</ul>")
            elif kind == "line":
                html.append(self._paragraph(lines))
        return mark_safe("".join(html))

    def _lines(self) -> Iterator[tuple[str, int, int]]:
        previous = "blank"
        for found in _LINE.finditer(self.text):
            line = found[0].strip()
            start = found.start() + found[0].index(line)
            if not line and previous == "item":
                continue  # Items with blank lines between them are one list.
            if bullet := _BULLET.match(line):
                previous = "item"
            elif len(line) > 2 and line[0] == line[-1] == "|":
                previous = "row"
            else:
                previous = "line" if line else "blank"
            yield previous, start + (bullet.end() if bullet else 0), start + len(line)

    def _paragraph(self, lines: list[Range]) -> str:
        if example := _EXAMPLE.match(self.text, lines[0][0]):
            self.claim(Span(*example.span(), "<b>", "</b>"))
        body = "<br>".join(self._render(*line) for line in lines)
        return f'<p class="example">{body}</p>' if example else f"<p>{body}</p>"

    def _table(self, lines: list[Range]) -> str:
        rows = [line for line in lines if not _RULED_LINE.fullmatch(self.text, *line)]
        html: list[str] = []
        for start, end in rows:
            cells = [(cell.start(), cell.end() - 1) for cell in _CELL.finditer(self.text, start + 1, end)]
            heads = not html and len(rows) > 1
            tags = ["th" if heads and self.text[slice(*cell)].strip() else "td" for cell in cells]
            html.append(
                "".join(
                    f"<{tag}>{self._render(*cell)}</{tag}>" for tag, cell in zip(tags, cells, strict=True)
                )
            )
        # A wide table scrolls by itself, which the keyboard must be able to do too.
        frame = format_html('<div class="table" tabindex="0" role="group" aria-label="{}">', _("Table"))
        return f"{frame}<table>{''.join(f'<tr>{row}</tr>' for row in html)}</table></div>"

    def _first_from(self, position: int) -> int:
        return bisect_left(self._spans, position, key=lambda span: span.start)

    def _is_free(self, span: Span) -> bool:
        at = self._first_from(span.end)
        overlaps = at > 0 and self._spans[at - 1].end > span.start
        return span.start < span.end and not overlaps and not re.search(r"[\r\n]| \| ", self._of(span))

    def _of(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _render(self, start: int, end: int) -> str:
        html = []
        for span in self._spans[self._first_from(start) : self._first_from(end)]:
            if span.end <= end:
                html.append(self._tinted(start, span.start))
                if not span.hidden:
                    html.append(span.before + self._tinted(span.start, span.end) + span.after)
                elif span.before and span.after:
                    html.append(self._wrap(span.before + span.after, span.start))
                else:  # One end of a pair of tags, which a tint must not cut across.
                    html.append(span.before + span.after)
                start = span.end
        return "".join(html) + self._tinted(start, end)

    def _tinted(self, start: int, end: int) -> str:
        edges = {edge for tint in self._tints for edge in tint[:2] if start < edge < end}
        return "".join(
            self._wrap(escape(self.text[left:right]), left)
            for left, right in pairwise(sorted({start, end} | edges))
        )

    def _wrap(self, html: str, position: int) -> str:
        for tag in sorted({tag for start, end, tag in self._tints if start <= position < end}):
            html = f"<{tag}>{html}</{tag}>"
        return html
