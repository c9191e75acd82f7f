"""Turns a DOCX file's paragraphs and tables into lines, as they read with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from lxml import etree

from corpus.errors import InvalidInput
from corpus.progress import Progress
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
from importing.documents.readers.symbols import typed_in
from importing.documents.readers.word.drawings import Drawings
from importing.documents.readers.word.equations import M, written
from importing.documents.readers.word.numbering import BULLET, Numbering
from importing.documents.readers.word.package import Package
from importing.documents.readers.word.styles import Element, Format, Styles, W, integer, setting
from importing.limits import check_nesting, check_zip

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_EQUATION = f"{M}oMath"
_REMOVED = (f"{W}del", f"{W}moveFrom")
_TRACKED = (*_REMOVED, f"{W}ins", f"{W}moveTo", f"{W}cellIns", f"{W}cellDel")
_PENDING = "It has a tracked change that is neither accepted nor rejected, and reads as if it were accepted."
_EMPTY_CELL = "A picture in a table is shown as a figure, and its cell is empty. Say there what it shows."
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}noBreakHyphen": "-", f"{W}br": "\n", f"{W}cr": "\n"}
_SCRIPTS: dict[str, Callable[[str], str]] = {"superscript": raised, "subscript": lowered}
_SENTENCE_END = re.compile(r"[.,;][”\")]*$|; (?:and|or)$")
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}


def read_docx(name: str, data: bytes, progress: Progress) -> Document:
    members = check_zip(name, data)
    main = next((member for member in members if re.fullmatch(r"word/document\d*\.xml", member)), None)
    if main is None:
        raise InvalidInput(
            f"{name} is an archive, but not a DOCX file. Unpack it, or save it as DOCX or PDF."
        )
    progress("Reading the text", 0, 0)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Reader(Package(archive, main)).read()
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.XMLSyntaxError) as error:
        if "depth" in str(error):
            check_nesting(name, depth=257)  # the parser's own limit
        raise InvalidInput(f"{name} is damaged. Open it in a word processor and save it again.") from None


@dataclass
class _Content:
    """What the runs of one paragraph come to."""

    has_words: bool
    pieces: list[list[Run]] = field(default_factory=lambda: [[]])  # parted by line breaks
    asides: list[Line] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


class _Reader:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = Styles(package.part("word/styles.xml"))
        self._numbering = Numbering(package.part("word/numbering.xml"))
        self._document = Document([])
        self._drawings = Drawings(package, self._document)
        self._figures: list[Illustration] = []  # that wait for their block to end
        self._outlined: dict[tuple[str, int], list[Line]] = defaultdict(list)  # by style and outline level
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            if (part := package.part(f"word/{kind}.xml")) is not None
            for note in part
        }
        self._pending = sum(map(_is_tracked, self._notes.values()))

    def read(self) -> Document:
        document = self._document
        with self._package.stream(self._package.main) as stream:
            # Each block is dropped once read, as the XML takes many times the memory of its text.
            for _, block in etree.iterparse(stream, tag=(f"{W}p", f"{W}tbl"), resolve_entities=False):
                if next(block.iterancestors(f"{W}p", f"{W}tbl"), None) is None:
                    self._add(block)
                    block.clear()
        self._mark_headings()
        document.lines = take_captions(document.lines)
        for member in self._package.members:
            if re.fullmatch(r"word/(header|footer)\d*\.xml", member):
                self._leave_out("running head", " ".join(self._package.part(member).itertext(f"{W}t")))
        if self._pending:
            places = f"{self._pending:,} place{'s' * (self._pending > 1)}"
            document.holds.append(
                f"The file has tracked changes pending in {places}. "
                "Accept or reject them in Word, and import it again."
            )
        return document

    def _add(self, block: Element) -> None:
        lines, before = self._block(block), self._document.lines
        is_caption = self._styles.name(setting(block, "pPr/pStyle")) == "caption" and not self._figures
        if is_caption and before and before[-1].figures and not before[-1].figures[-1].caption:
            *others, figure = before[-1].figures
            before[-1].figures = (*others, replace(figure, caption=" ".join(line.text for line in lines)))
        else:
            before += lines
        add_figures(before, self._figures)
        if _is_tracked(block):
            self._pending += 1
            for line in lines or before[-1:]:
                line.doubts += (_PENDING,)

    def _mark_headings(self) -> None:
        """Some authors give every level of rule a heading's style, only to have it numbered."""
        for (_, level), lines in self._outlined.items():
            titles = [line for line in lines if len(line.text) <= 120 and not _SENTENCE_END.search(line.text)]
            if len(titles) * 2 >= len(lines):
                for line in titles:
                    line.heading = level

    def _leave_out(self, reason: str, text: str) -> None:
        if text := tidy(text):
            self._document.left_out.append(LeftOut(reason, text))

    def _block(self, block: Element) -> list[Line]:
        return self._paragraph(block) if block.tag == f"{W}p" else self._table(block)

    def _blocks(self, parent: Element) -> list[Line]:
        return [line for block in _nearest(parent, f"{W}p", f"{W}tbl") for line in self._block(block)]

    def _table(self, table: Element) -> list[Line]:
        rows: list[list[list[Line]]] = []
        doubts: list[str] = []
        for row in _nearest(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            cells: list[list[Line]] = []
            for cell in _nearest(row, f"{W}tc"):
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                waiting = len(self._figures)
                lines = self._blocks(cell)
                doubts += [doubt for line in lines for doubt in line.doubts]
                doubts += [_EMPTY_CELL] * (not lines and len(self._figures) > waiting)
                continued = merge is not None and merge.get(f"{W}val") != "restart"
                if continued and not lines and rows and len(cells) < len(rows[-1]):
                    lines = rows[-1][len(cells)]
                cells += [lines] + [[]] * (min(integer(setting(cell, "tcPr/gridSpan"), 1), 63) - 1)
            rows.append(cells)
        everything = [cell for row in rows for cell in row]
        if max(map(len, rows), default=0) < 2 or any(len(cell) > 10 for cell in everything):
            return list({id(line): line for cell in everything for line in cell}.values())  # a frame for text
        lines = table_lines([[" ".join(line.text for line in cell) for cell in row] for row in rows])
        return [replace(line, doubts=tuple(dict.fromkeys(doubts))) for line in lines]

    def _paragraph(self, paragraph: Element) -> list[Line]:
        properties = paragraph.find(f"{W}pPr")
        style = setting(properties, "pStyle")
        form = self._styles.of_paragraph(properties)
        content = _Content(has_words=any((text.text or "").strip() for text in paragraph.iter(f"{W}t")))
        for run in _nearest(paragraph, f"{W}r", _EQUATION):
            self._run(run, form, content)
        lines, asides = [line for piece in content.pieces if (line := line_of(piece))], content.asides
        for line in lines:
            line.doubts = tuple(content.doubts)
        if not lines and any(paragraph.find(f"{W}pPr/{W}rPr/{tag}") is not None for tag in _REMOVED):
            return asides
        label = self._numbering.advance(form.list_id, form.list_level, style)
        if re.fullmatch(r"(toc|index) \d", self._styles.name(style)):
            self._leave_out("contents", " ".join(line.text for line in lines))
            return asides
        if form.heading and len(lines) > 1 and sum(len(line.text) for line in lines) < 120:
            lines[0].text = " ".join(line.text for line in lines)
            del lines[1:]
        if form.heading:
            self._outlined[style, form.heading] += lines
        if lines and label:
            first = lines[0]
            first.text, first.lead = f"{label} {first.text}", first.lead and f"{label} {first.lead}"
            first.numbered = label != BULLET
        if lines and self._styles.name(style) == "title":
            self._document.title = self._document.title or lines[0].text
        return lines + asides

    def _run(self, run: Element, paragraph: Format, content: _Content) -> None:
        form = self._styles.of_run(run.find(f"{W}rPr"), paragraph)
        is_removed = form.struck or next(run.iterancestors(*_REMOVED), None) is not None
        if run.tag == _EQUATION:
            text = written(run)
        else:
            text = "".join(self._text_of(child, form, content, is_removed or form.hidden) for child in run)
        if is_removed:
            self._leave_out("struck out", text)
        elif form.hidden:
            self._leave_out("invisible text", text)
        else:
            text = _SCRIPTS.get(form.script, str)(text)
            if _PRIVATE_USE.search(text):
                content.doubts.append("It has a symbol that exists only in the file's own font.")
            first, *others = (Run(part, form.bold, form.italic, form.size) for part in text.split("\n"))
            content.pieces[-1].append(first)
            content.pieces += [[other] for other in others]

    def _text_of(self, child: Element, form: Format, content: _Content, is_unseen: bool) -> str:
        """What a part of a run adds to its text. Notes, text boxes and figures are set aside."""
        if child.tag in (f"{W}t", f"{W}delText"):
            return typed_in((child.text or "").replace("\n", " "), form.font)
        if child.tag in _CHARACTERS:
            return _CHARACTERS[child.tag]
        if child.tag == f"{W}sym":
            code = re.fullmatch("(?i)[0-9a-cef][0-9a-f]{3}", child.get(f"{W}char", ""))
            return typed_in(chr(int(code[0], 16)), child.get(f"{W}font", "")) if code else ""
        if is_unseen or child.tag == f"{W}rPr" or not isinstance(child.tag, str):
            return ""
        if child.tag in _NOTES:
            note = self._notes.pop((_NOTES[child.tag], child.get(f"{W}id")), None)
            if note is not None and (words := " ".join(line.text for line in self._blocks(note))):
                content.asides.append(Line(f"Note: {words}", starts_block=True))
            return ""
        content.asides += self._blocks(child)
        if not len(child):
            return ""
        in_cell = next(child.iterancestors(f"{W}tc"), None) is not None
        drawn = list(self._drawings.read(child, form.size, content.has_words or in_cell))
        self._figures += [figure for figure in drawn if isinstance(figure, Illustration)]
        return "".join(code for code in drawn if isinstance(code, str))


def _is_tracked(block: Element) -> bool:
    return next(block.iter(*_TRACKED), None) is not None


def _nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """Descendants with these tags, through wrappers such as links and content controls but not each other."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag != _FALLBACK and len(child):
            yield from _nearest(child, *tags)
