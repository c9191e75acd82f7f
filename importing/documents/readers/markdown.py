"""Reads Markdown by way of HTML, which it may itself contain."""

import html
import re
from collections.abc import Sequence

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from importing.documents.readers.html import SOFT_BREAK, read_html
from importing.documents.readers.lines import Document, LeftOut
from importing.documents.readers.surroundings import Surroundings
from importing.limits import MAX_NESTING, check_nesting

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ \t#-]).*\n|\n){0,100}?)(?:---|\.\.\.)\n")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")
# "[Rush]: Attack." would be taken for a link's definition, and vanish.
_NOT_A_LINK = re.compile(r"\[(?=[^\[\]\n]{1,80}\]:(?!\s*(?:<?https?:|mailto:|[#/]|\S*\.[a-z]{2,4}\b)))")
_NEED_NO_END = {"br", "wbr", "hr", "p", "li", "dt", "dd", "tr", "th", "td", "thead", "tbody", "tfoot"}
_ANCHOR = re.compile(r"\s*\{#[\w:.-]+\}$")


def read_markdown(name: str, text: str, around: Surroundings) -> Document:
    front = _FRONT_MATTER.match(text)
    # Authors indent sub-rules without meaning them as code. Past `maxNesting` the parser drops text.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 5}).enable(["table", "strikethrough"])
    parser.disable("code")
    source = _NOT_A_LINK.sub(r"\\[", text[front.end() :] if front else text)
    tokens = parser.parse(source)
    check_nesting(name, max((token.level for token in tokens), default=0))
    _number_items(tokens)
    _keep_extra_cells(tokens, source.split("\n"))
    tags = _Tags(source)
    for token in tokens:
        for part in token.children or [token]:
            if part.type == "softbreak":
                part.type, part.content = "html_inline", f"<br {SOFT_BREAK}>"
            elif part.type in ("html_inline", "html_block"):
                part.content = _TAG.sub(tags.markup_or_text, part.content)
            elif part.type == "text":
                part.content = _ANCHOR.sub("", part.content)
    document = read_html(name, f"<body>{parser.renderer.render(tokens, parser.options, {})}</body>", around)
    if front:
        document.left_out.append(LeftOut("file properties", front[1].strip()))
        if title := re.search(r"^title:(.*)", front[1], re.M):
            document.title = title[1].strip(" \"'")
    return document


class _Tags:
    """Games write <Blocker> and <title>, which a browser would swallow, the latter with all that follows."""

    def __init__(self, source: str) -> None:
        self._ended = {tag[1].lower() for tag in _TAG.finditer(source) if tag[0].startswith("</")}
        self._drawings = 0  # that are open, and whose elements are not HTML's

    def markup_or_text(self, tag: re.Match[str]) -> str:
        """Takes the tags in the order of the file."""
        name = tag[1].lower()
        if name == "svg" and name in self._ended and not tag[0].endswith("/>"):
            self._drawings = max(self._drawings + (-1 if tag[0].startswith("</") else 1), 0)
        is_html = name in html_tags and tag[1] in (name, name.upper())
        is_meant = name in self._ended or name in _NEED_NO_END or "=" in tag[0]
        return tag[0] if self._drawings or (is_html and is_meant) else html.escape(tag[0])


def _keep_extra_cells(tokens: Sequence[Token], source: list[str]) -> None:
    """The parser drops the cells of a row that is longer than its table's head."""
    row, cells = "", list[Token]()
    for token in tokens:
        if token.type == "tr_open" and token.map:
            row, cells = source[token.map[0]].strip(" >\t").removeprefix("|"), []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close" and cells:
            extra = " ".join(re.split(r"(?<!\\)\|", row)[len(cells) :])
            cells[-1].children = [*(cells[-1].children or ()), Token("text", "", 0, content=f" {extra}")]


def _number_items(tokens: Sequence[Token]) -> None:
    """Keeps the numbers as typed, gaps and all, but counts on where every item is typed as "1."."""
    lists: list[list[Token]] = []
    for token in tokens:
        if token.type in ("ordered_list_open", "bullet_list_open"):
            lists.append([])
        elif token.type == "list_item_open" and token.info:
            lists[-1].append(token)
        elif token.type in ("ordered_list_close", "bullet_list_close"):
            items = lists.pop()
            counted = len({item.info for item in items}) == 1 < len(items)
            for n, item in enumerate(items):
                item.attrSet("data-label", f"{int(item.info) + n if counted else item.info}{item.markup}")
