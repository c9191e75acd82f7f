"""Reads a folder of chapters as one book."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from corpus.errors import InvalidInput
from corpus.progress import Progress, silent
from importing.documents.readers.formats import read_among
from importing.documents.readers.lines import Document, LeftOut, Line
from importing.documents.readers.surroundings import Surroundings
from importing.limits import MAX_CHAPTERS, check_size

_FRONT_PAGES = ("index", "readme", "summary", "contents", "toc")
_LINK = re.compile(rb"""href\s*=\s*["']?([^"'#?\s>]+)|\]\(([^)#?\s]+)""", re.I)
_OPENING_NUMBER = re.compile(r"(?:(?:rule|law|chapter|article|section|part) )?(\d+)[.:)\s]", re.I)


def read_chapters(
    files: Sequence[tuple[str, bytes]],
    progress: Progress = silent,
    *,
    language: str = "",
    pictures: Sequence[tuple[str, bytes]] = (),
) -> Document:
    """The chapters in the order of their front page's links, their names' numbers or their own numbers.

    `pictures` are the files given with them, named by their paths from the same folder.
    """
    if not files:
        raise InvalidInput("The folder holds no PDF, DOCX, Markdown, HTML or text files.")
    if len(files) > MAX_CHAPTERS:
        raise InvalidInput(f"The folder holds {len(files):,} chapters, and the limit is {MAX_CHAPTERS:,}.")
    around = Surroundings(pictures)
    if len(files) == 1:
        return read_among(around, *files[0], progress, language)
    check_size("The folder", sum(len(data) for _, data in files))
    contents = {name.replace("\\", "/"): data for name, data in files if data.strip()}
    if not contents:
        raise InvalidInput("The folder's files are all empty.")
    chapters = {}
    for name in sorted(contents, key=_natural):
        chapters[name] = read_among(around, name, contents[name], silent, language)
        progress("Reading chapters", len(chapters), len(contents))
    book = Document([], language=language)
    book.warnings = [f"{name} holds no text, and was skipped." for name, data in files if not data.strip()]
    for name in _linked_order(contents) or _numbered_order(chapters):
        _append(book, name, chapters[name])
    return book


def _natural(name: str) -> tuple[bool, list[str | int]]:
    parts = re.split(r"(\d+)", name.casefold().rpartition(".")[0] or name)
    return not _is_front_page(name), [int(part) if n % 2 else part for n, part in enumerate(parts)]


def _is_front_page(name: str) -> bool:
    return PurePosixPath(name).stem.casefold() in _FRONT_PAGES


def _linked_order(contents: dict[str, bytes]) -> list[str]:
    for front in sorted(filter(_is_front_page, contents), key=len):
        targets = (
            unquote((href or link).decode("utf-8", "replace"))
            for href, link in _LINK.findall(contents[front])
        )
        paths = (posixpath.normpath(posixpath.join(posixpath.dirname(front), target)) for target in targets)
        linked = dict.fromkeys(path for path in paths if path in contents)
        if len(linked) * 2 >= len(contents):
            return list(dict.fromkeys([front, *linked, *sorted(contents, key=_natural)]))
    return []


def _numbered_order(chapters: dict[str, Document]) -> list[str]:
    """Names such as "combat.md" and "setup.md" say nothing of the order, but the chapters' numbers do."""
    names = list(chapters)
    if sum(bool(re.search(r"\d", PurePosixPath(name).stem)) for name in names) * 2 > len(names):
        return names
    numbers = {}
    for name, chapter in chapters.items():
        if match := next(
            filter(None, (_OPENING_NUMBER.match(line.text) for line in chapter.lines[:3])), None
        ):
            numbers[name] = int(match[1])
    if len(set(numbers.values())) < max(len(numbers), len(names) / 2):
        return names
    opening = [name for name in names if _is_front_page(name) or re.search("intro|preface", name, re.I)]
    return sorted(names, key=lambda name: numbers.get(name, -1 if name in opening else float("inf")))


def _append(book: Document, name: str, chapter: Document) -> None:
    first = chapter.lines[0]
    first.starts_block = True
    if not (first.heading or first.size or _OPENING_NUMBER.match(first.text)):
        # Without a heading, the chapter would run on from the last rule of the one before.
        if len(first.text) <= 60 and first.text[-1].isalnum() and not first.table:
            first.heading = 1
        else:
            title = re.sub(r"^[\d\W_]+(?=[^\W\d])", "", PurePosixPath(name).stem)
            book.lines.append(Line(re.sub("[-_]+", " ", title).capitalize(), heading=1, starts_block=True))
    for line in chapter.lines:
        line.page = line.page and line.page + book.pages
        line.boxes = tuple(box | {"page": box["page"] + book.pages} for box in line.boxes)
        line.figures = tuple(replace(one, page=one.page and one.page + book.pages) for one in line.figures)
    book.lines += chapter.lines
    book.left_out += [LeftOut(i.reason, i.text, i.page and i.page + book.pages) for i in chapter.left_out]
    book.warnings += [f"{name}: {warning}" for warning in chapter.warnings]
    book.holds += [f"{name}: {hold}" for hold in chapter.holds]
    book.icons |= chapter.icons
    book.blank_pages += [page + book.pages for page in chapter.blank_pages]
    book.unread_pages += [page + book.pages for page in chapter.unread_pages]
    book.wrapped |= chapter.wrapped
    book.pages += chapter.pages
    book.pdfs += chapter.pdfs
    if _is_front_page(name):
        book.title = book.title or chapter.title
