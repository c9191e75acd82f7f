"""Reads a web page as a reader sees it: its content, without the site around it."""

import re
from dataclasses import dataclass, replace

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from importing.documents.readers.html_lists import ListCounter, ListStyles
from importing.documents.readers.html_pictures import read_image
from importing.documents.readers.lines import Document, Illustration, LeftOut, Line
from importing.documents.readers.runs import (
    Run,
    add_figures,
    line_of,
    lowered,
    raised,
    table_lines,
    take_captions,
    tidy,
)
from importing.documents.readers.surroundings import Surroundings
from importing.limits import check_nesting

SOFT_BREAK = "data-soft"  # marks a <br> that is only where the author's line ended

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "hr", "center", "address"),
    *(
        "section",
        "article",
        "main",
        "aside",
        "header",
        "footer",
        "figure",
        "figcaption",
        "details",
        "summary",
    ),
    *("table", "caption", "tr", "td", "th", "form", "fieldset", "body"),
}
_NOT_TEXT = {"head", "script", "style", "template", "svg", "iframe", "object", "select", "noscript", "title"}
_BOLD = {"b", "strong", "dt", "summary", "dfn"}
_ITALIC = {"i", "em"}
_SCRIPTS = {"sup": raised, "sub": lowered}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_FURNITURE = re.compile(
    r"nav|navbar|navigation|menu|breadcrumbs?|cookie-\w+|skip-link|mw-editsection|headerlink"
)
_OWN_NUMBER = re.compile(r"[A-Z]?\d+(?:\.\d+)+[a-z]?(?:[.)] |\.? ?[A-Z])|\w*\d\w*\+*\) |\(\w{1,4}\) ")
_NUMBER_ALONE = re.compile(r"\s*(?:[A-Z]?\d+(?:\.\w+)*[.)]|\d+(?:\.\w+)+|\(\w{1,4}\))")
_HOLE = "A picture in mid-sentence was left out, so a word or a symbol is missing."
_WIDEST_SPAN = 50


def read_html(name: str, text: str, around: Surroundings | None = None) -> Document:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser stops at these tags, where a browser reads on.
    text = re.sub(r"</(?:body|html)\s*>", "", text, flags=re.I)
    try:
        root: HtmlElement = document_fromstring(text.encode("utf-8", "replace"), parser)
    except etree.ParserError:
        return Document([])
    styles = ListStyles(style.text or "" for style in root.iter("style"))
    reader = _Reader(name, styles, Document([], title=tidy(root.findtext("head/title") or "")), around)
    for caption in root.xpath("//figure[.//img or .//svg]/figcaption[following-sibling::*]"):
        caption.getparent().append(caption)  # so that its picture is read first
    main = [element for element in root.iter() if "main" in (element.tag, element.get("role"))]
    if len(main) == 1 and tidy(main[0].text_content()):
        reader.around_main = set(main[0].iterancestors())
        reader.main = main[0]
    reader.read(root, _Setting())
    reader.end_line(_Setting())
    reader.document.lines = take_captions(reader.lines)
    return reader.document


@dataclass(frozen=True, slots=True)
class _Setting:
    """What an element passes on to the text inside it."""

    depth: int = 0
    bold: bool = False
    italic: bool = False
    heading: int = 0
    preformatted: bool = False
    counter: ListCounter | None = None
    list_depth: int = 0


class _Reader:
    def __init__(
        self, name: str, styles: ListStyles, document: Document, around: Surroundings | None
    ) -> None:
        self.name, self.styles, self.document = name, styles, document
        self.around = around  # without it, only the words are wanted
        self.lines: list[Line] = []
        self.figures: list[Illustration] = []  # that wait for their line to end
        self._captioned: set[HtmlElement] = set()
        self.main: HtmlElement | None = None
        self.around_main: set[HtmlElement] = set()
        self._runs: list[Run] = []
        self._doubts: tuple[str, ...] = ()  # about the line that is being read
        self._marker = ""  # the number or bullet that the next line starts with
        self._continues = False
        self._preceding = ""  # for a cell, the line before its table

    def read(self, element: HtmlElement, outer: _Setting) -> None:
        check_nesting(self.name, outer.depth)
        tag = element.tag
        if tag == "svg" and self.around and not self._reason_to_skip(element):
            self._add(self._image(element), outer)
        if tag in _NOT_TEXT or (tag == "figcaption" and self._is_caption(element)):
            return
        if self._leaves_out(element):
            return
        if tag in _BLOCKS or tag == "br":
            is_begun = self._has_words() or self._continues
            self.end_line(outer)
            self._continues = is_begun and element.get(SOFT_BREAK) is not None
            self.document.wrapped |= self._continues
        setting = self._setting(element, outer)
        if tag == "table" and _holds_data(element):
            self._read_table(element, setting)
            return
        if tag == "li":
            self._marker = (outer.counter.advance(element) if outer.counter else "") or "•"
        start = len(self._runs)
        self._add(self._image(element) if tag == "img" else element.text or _symbol(element), setting)
        for child in element:
            self.read(child, setting)
            self._add(child.tail, setting)
        if tag in _BLOCKS:
            self.end_line(setting)
            self._marker = "" if tag == "li" else self._marker
        elif tag in _SCRIPTS and (runs := self._runs[start:]):
            self._runs[start:] = [runs[0]._replace(text=_SCRIPTS[tag]("".join(run.text for run in runs)))]
        elif 0 < len(self._runs) <= 3 and _NUMBER_ALONE.fullmatch("".join(run.text for run in self._runs)):
            self._add(" ", setting)  # the style sheet sets a number apart from its text

    def end_line(self, setting: _Setting) -> None:
        line = line_of(self._runs)
        self._runs = []
        if line is None:
            add_figures(self.lines, self.figures)
            return
        line.heading, line.list_depth = setting.heading, setting.list_depth
        line.starts_block = not self._continues
        line.doubts, self._doubts = self._doubts, ()
        if self._marker and not _OWN_NUMBER.match(line.text) and not (self._marker == "•" and line.heading):
            line.text = f"{self._marker} {line.text}"
            line.lead = line.lead and f"{self._marker} {line.lead}"
            line.numbered = self._marker != "•"
        self._marker, self._continues = "", False
        self.lines.append(line)
        add_figures(self.lines, self.figures)

    def _last_line(self) -> str:
        return self.lines[-1].text if self.lines else self._preceding

    def _has_words(self) -> bool:
        return bool(tidy("".join(run.text for run in self._runs)))

    def _image(self, image: HtmlElement) -> str:
        read = read_image(image, self.name, self.around or Surroundings(), self.document, self._last_line())
        if read is None:
            self._doubts = (_HOLE,)
            return ""
        if isinstance(read, str):
            return read
        self.figures.append(read)
        self._captioned.update(image.iterancestors("figure"))
        return ""

    def _is_caption(self, caption: HtmlElement) -> bool:
        """Whether its figure has taken it. That of a picture which is missing stays in the text."""
        return caption.getparent() in self._captioned

    def _add(self, text: str | None, setting: _Setting) -> None:
        if not text:
            return
        first, *others = text.split("\n") if setting.preformatted else [text]
        self._runs.append(Run(first, setting.bold, setting.italic))
        for other in others:
            continues = self._has_words()
            self.end_line(setting)
            self._continues = continues
            self._runs.append(Run(other, setting.bold, setting.italic))

    def _setting(self, element: HtmlElement, outer: _Setting) -> _Setting:
        tag, style = element.tag, element.get("style", "")
        is_list = tag in ("ol", "ul")
        return _Setting(
            depth=outer.depth + 1,
            bold=outer.bold
            or tag in _BOLD
            or bool(style and re.search(r"weight\s*:\s*(bold|[6-9]00)", style)),
            italic=outer.italic or tag in _ITALIC,
            heading=_HEADINGS.get(tag, outer.heading),
            preformatted=outer.preformatted or tag == "pre",
            counter=ListCounter(element, self.styles, outer.counter) if is_list else outer.counter,
            list_depth=outer.list_depth + is_list,
        )

    def _leaves_out(self, element: HtmlElement) -> bool:
        if reason := self._reason_to_skip(element):
            etree.strip_elements(element, *_NOT_TEXT, with_tail=False)
            if text := tidy(" ".join(element.itertext())):
                self.document.left_out.append(LeftOut(reason, text))
        return bool(reason)

    def _reason_to_skip(self, element: HtmlElement) -> str:
        if element is self.main or element in self.around_main:
            return ""
        if element.tag in ("del", "s", "strike") or "line-through" in element.get("style", ""):
            return "struck out"
        if element.getparent() in self.around_main or element.tag == "nav":
            return "navigation"
        if element.tag in ("header", "footer") and element.getparent().tag == "body":
            return "navigation" if element.tag == "footer" or element.find(".//a") is not None else ""
        if not element.attrib or element.tag in ("body", "html"):
            return ""
        names = [*element.get("class", "").split(), element.get("id", ""), element.get("role", "")]
        if any(map(_FURNITURE.fullmatch, names)) and (element.tag == "a" or element.find(".//a") is not None):
            return "navigation"
        # Folded panels are hidden only until they are clicked.
        if re.search("accordion|collaps|panel|tab(?!le)|answer", " ".join(names)):
            return ""
        hidden = element.get("hidden") in ("", "hidden") or _HIDDEN.search(element.get("style", ""))
        return "invisible text" if hidden else ""

    def _read_table(self, table: HtmlElement, setting: _Setting) -> None:
        for caption in table.iter("caption"):
            self.read(caption, setting)
        for path in ("thead | tbody | tfoot", ".//tr"):
            for part in filter(self._leaves_out, table.xpath(path)):
                part.drop_tree()
        rows = []
        spanning: dict[int, tuple[int, str]] = {}  # column: the last row that a cell reaches, and its text
        for number, row in enumerate(table.iter("tr")):
            cells: list[str] = []
            for cell in row.iter("td", "th"):
                while (above := spanning.get(len(cells))) and above[0] >= number:
                    cells.append(above[1])
                for text in [self._text_of(cell, setting)] + [""] * (_span(cell, "colspan") - 1):
                    spanning[len(cells)] = (number + _span(cell, "rowspan") - 1, text)
                    cells.append(text)
            rest = (spanning[column] for column in range(len(cells), len(spanning)))
            rows.append(cells + [text if last >= number else "" for last, text in rest])
        doubts, self._doubts = self._doubts, ()
        self.lines += [
            replace(line, list_depth=setting.list_depth, doubts=doubts) for line in table_lines(rows)
        ]
        add_figures(self.lines, self.figures)

    def _text_of(self, cell: HtmlElement, setting: _Setting) -> str:
        inner = _Reader(self.name, self.styles, self.document, self.around)
        inner._preceding = self._last_line()
        inner.read(cell, setting)
        self.figures += [*(figure for line in inner.lines for figure in line.figures), *inner.figures]
        self._doubts = next((line.doubts for line in inner.lines if line.doubts), self._doubts)
        return " ".join(line.text for line in inner.lines)


def _holds_data(table: HtmlElement) -> bool:
    """Old pages are laid out with tables, and those are read as ordinary text."""
    if next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return False
    if table.xpath(".//text()[normalize-space()][not(ancestor::*[self::td or self::th or self::caption])]"):
        return False
    rows = [row.xpath("td | th") for row in table.iter("tr")]
    paragraphs = (len(cell.xpath(".//p | .//li | .//br")) for row in rows for cell in row)
    return max(map(len, rows), default=0) > 1 and max(paragraphs) <= 10


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", value) else 1


def _symbol(element: HtmlElement) -> str:
    """A game's symbol, where the page's style sheet draws it."""
    icon = len(element) == 0 and re.search(r"(?<!\S)icon-([\w-]+)", element.get("class", ""))
    return f"[{icon[1]}]" if icon else ""
