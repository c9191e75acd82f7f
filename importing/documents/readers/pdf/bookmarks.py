"""Finds the lines that a PDF's bookmarks lead to."""

import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corpus.folding import name_key
from importing.documents.readers.lines import Line, without_icons
from importing.documents.readers.pdf.tags import text_of

_MOST_BOOKMARKS = 20_000
_LONGEST_HEADING = 3  # lines
_CREDIBLE = 0.5  # the share that must be found in print. The rest name slides, files or anchors.


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int


def read_bookmarks(pdf: pdfium.PdfDocument) -> list[Bookmark]:
    """Those that lead to a page of this file, which in an extract are few."""
    bookmarks = []
    for item in islice(pdf.get_toc(), _MOST_BOOKMARKS):
        target = item.get_dest()
        index = target.get_index() if target else None
        title = " ".join(text_of(raw.FPDFBookmark_GetTitle, item.raw).split())
        if index is not None and len(_key(title)) > 1:
            bookmarks.append(Bookmark(item.level + 1, title, index + 1))
    return bookmarks


def follow_bookmarks(bookmarks: list[Bookmark], lines: list[Line]) -> None:
    """Marks the lines that they lead to, and doubts the pages where one leads to nothing."""
    pages: dict[int | None, list[Line]] = defaultdict(list)
    for line in lines:
        pages[line.page].append(line)
    headings = {page: _headings(pages[page]) for page in {bookmark.page for bookmark in bookmarks}}
    found, lost = [], []
    for bookmark in bookmarks:
        if alike := headings[bookmark.page].get(_key(bookmark.title)):
            found.append((bookmark, alike.pop(0) if len(alike) > 1 else alike[0]))
        else:
            lost.append(bookmark)
    if len(found) < max(2, _CREDIBLE * len(bookmarks)):
        return
    for bookmark, line in found:
        line.bookmark = line.bookmark or bookmark.level
    for bookmark in lost:  # but the first is often the book's title
        near = [line for page in range(bookmark.page - 1, bookmark.page + 2) for line in pages[page]]
        words = set(name_key(" ".join(line.text for line in near)).split())
        if near and bookmark is not bookmarks[0] and not words.issuperset(name_key(bookmark.title).split()):
            (pages[bookmark.page] or near)[0].doubts += (
                f"The bookmark “{bookmark.title[:80]}” leads to page {bookmark.page}, "
                "where no such heading was read.",
            )


def _key(text: str) -> str:
    return re.sub(r"[\W_]", "", name_key(without_icons(text)))


def _headings(lines: list[Line]) -> dict[str, list[Line]]:
    """The lines by each title that might start there, those in the largest type first."""
    keys = [_key(line.text) for line in lines]
    found = defaultdict(list)
    for at, line in sorted(enumerate(lines), key=lambda pair: (-pair[1].size, not pair[1].bold)):
        if keys[at] and not line.table:
            titles = {"".join(keys[at : at + count + 1]) for count in range(_LONGEST_HEADING)}
            if numbered := re.match(r"\d[\d.]* (.+)", line.text):
                titles.add(_key(numbered[1]))
            for title in titles:
                found[title].append(line)
    return found
