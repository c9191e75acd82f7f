"""Turns a DOCX file's paragraphs and tables into lines, as they read with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from corpus.errors import InvalidInput
from corpus.progress import Progress, silent
from importing.documents.readers.lines import Document, LeftOut, Line
from importing.documents.readers.runs import Run, line_of, table_lines, tidy
from importing.documents.readers.word.numbering import BULLET, Numbering
from importing.documents.readers.word.styles import Element, Format, Styles, W, integer, setting
from importing.limits import check_nesting, check_zip

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}noBreakHyphen": "-", f"{W}br": "\n", f"{W}cr": "\n"}
_SENTENCE_END = re.compile(r"[.,;][”\")]*$|; (?:and|or)$")
_NOTES = {f"{W}footnoteReference": "footnotes", f"{W}endnoteReference": "endnotes"}


def read_docx(name: str, data: bytes, progress: Progress = silent) -> Document:
    members = check_zip(name, data)
    main = next((member for member in members if re.fullmatch(r"word/document\d*\.xml", member)), None)
    if main is None:
        raise InvalidInput(
            f"{name} is an archive, but not a DOCX file. Unpack it, or save it as DOCX or PDF."
        )
    progress("Reading the text", 0, 0)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Reader(name, archive).read(main)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, etree.XMLSyntaxError) as error:
        if "depth" in str(error):
            check_nesting(name, depth=257)  # the parser's own limit
        raise InvalidInput(f"{name} is damaged. Open it in a word processor and save it again.") from None


class _Reader:
    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        self._name, self._archive = name, archive
        self._styles = Styles(self._part("word/styles.xml"))
        self._numbering = Numbering(self._part("word/numbering.xml"))
        self._document = Document([])
        self._outlined: dict[tuple[str, int], list[Line]] = defaultdict(list)  # by style and outline level
        self._notes = {
            (kind, note.get(f"{W}id")): note
            for kind in _NOTES.values()
            if (part := self._part(f"word/{kind}.xml")) is not None
            for note in part
        }

    def read(self, main: str) -> Document:
        with self._archive.open(main) as stream:
            # Each block is dropped once read, as the XML takes many times the memory of its text.
            for _, block in etree.iterparse(stream, tag=(f"{W}p", f"{W}tbl"), resolve_entities=False):
                if next(block.iterancestors(f"{W}p", f"{W}tbl"), None) is None:
                    self._document.lines += self._block(block)
                    block.clear()
        self._mark_headings()
        for member in self._archive.namelist():
            if re.fullmatch(r"word/(header|footer)\d*\.xml", member):
                self._leave_out("running head", " ".join(self._part(member).itertext(f"{W}t")))
        return self._document

    def _mark_headings(self) -> None:
        """Some authors give every level of rule a heading's style, only to have it numbered."""
        for (_, level), lines in self._outlined.items():
            titles = [line for line in lines if len(line.text) <= 120 and not _SENTENCE_END.search(line.text)]
            if len(titles) * 2 >= len(lines):
                for line in titles:
                    line.heading = level

    def _part(self, member: str) -> Element:
        if member not in self._archive.namelist():
            return None
        return etree.fromstring(self._archive.read(member), etree.XMLParser(resolve_entities=False))

    def _leave_out(self, reason: str, text: str) -> None:
        if text := tidy(text):
            self._document.left_out.append(LeftOut(reason, text))

    def _block(self, block: Element) -> list[Line]:
        return self._paragraph(block) if block.tag == f"{W}p" else self._table(block)

    def _blocks(self, parent: Element) -> list[Line]:
        return [line for block in _nearest(parent, f"{W}p", f"{W}tbl") for line in self._block(block)]

    def _table(self, table: Element) -> list[Line]:
        rows: list[list[list[Line]]] = []
        for row in _nearest(table, f"{W}tr"):
            cells: list[list[Line]] = []
            for cell in _nearest(row, f"{W}tc"):
                merge = cell.find(f"{W}tcPr/{W}vMerge")
                lines = self._blocks(cell)
                continued = merge is not None and merge.get(f"{W}val") != "restart"
                if continued and not lines and rows and len(cells) < len(rows[-1]):
                    lines = rows[-1][len(cells)]
                cells += [lines] + [[]] * (min(integer(setting(cell, "tcPr/gridSpan"), 1), 63) - 1)
            rows.append(cells)
        everything = [cell for row in rows for cell in row]
        if max(map(len, rows), default=0) < 2 or any(len(cell) > 10 for cell in everything):
            return list({id(line): line for cell in everything for line in cell}.values())  # a frame for text
        return table_lines([[" ".join(line.text for line in cell) for cell in row] for row in rows])

    def _paragraph(self, paragraph: Element) -> list[Line]:
        properties = paragraph.find(f"{W}pPr")
        style = setting(properties, "pStyle")
        form = self._styles.of_paragraph(properties)
        pieces: list[list[Run]] = [[]]
        asides: list[Line] = []
        for run in _nearest(paragraph, f"{W}r", _MATH_TEXT):
            self._run(run, form, pieces, asides)
        lines = [line for piece in pieces if (line := line_of(piece))]
        if not lines and paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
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

    def _run(self, run: Element, paragraph: Format, pieces: list[list[Run]], asides: list[Line]) -> None:
        form = self._styles.of_run(run.find(f"{W}rPr"), paragraph)
        text = run.text or "" if run.tag == _MATH_TEXT else ""
        for child in run:
            if child.tag in (f"{W}t", f"{W}delText"):
                text += (child.text or "").replace("\n", " ")
            elif child.tag in _CHARACTERS:
                text += _CHARACTERS[child.tag]
            elif child.tag == f"{W}sym" and re.fullmatch(
                "[0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3}", code := child.get(f"{W}char", "")
            ):
                text += chr(int(code, 16))
            elif child.tag in _NOTES:
                note = self._notes.pop((_NOTES[child.tag], child.get(f"{W}id")), None)
                if note is not None and (words := " ".join(line.text for line in self._blocks(note))):
                    asides.append(Line(f"Note: {words}", starts_block=True))
            elif child.tag != f"{W}rPr":
                asides += self._blocks(child)  # a text box
        if run.getparent().tag in (f"{W}del", f"{W}moveFrom") or form.struck:
            self._leave_out("struck out", text)
        elif form.hidden:
            self._leave_out("invisible text", text)
        else:
            first, *others = (Run(part, form.bold, form.italic, form.size) for part in text.split("\n"))
            pieces[-1].append(first)
            pieces += [[other] for other in others]


def _nearest(parent: Element, *tags: str) -> Iterator[Element]:
    """Descendants with these tags, through wrappers such as links and content controls but not each other."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag != _FALLBACK and len(child):
            yield from _nearest(child, *tags)
