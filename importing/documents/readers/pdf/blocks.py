"""Gathers a page's pieces into blocks: lines that are drawn one after the other, each under the last."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import inf

from importing.documents.readers.pdf.geometry import Box, Piece, around

ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)\]]*$")
_OPENS_ITEM = re.compile(r"\w{1,4}[.)] |[b-z] [A-Z]")
_LINE_STEP = 0.8, 1.6  # ems from one baseline to the next
_HEADING_GAP = 1.5  # ems of clear paper between a heading and its text
_HEADING_SCALE = 1.15


@dataclass(slots=True, eq=False)
class Block:
    lines: list[Piece]
    box: Box

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def place(self) -> Box:
        return self.box.turned(-self.lines[0].angle)


def carries_on(text: str, following: str) -> bool:
    return following[0].islower() and not _OPENS_ITEM.match(following) and not ENDS_SENTENCE.search(text)


def blocks_of(pieces: list[Piece]) -> list[Block]:
    """In the order in which they are drawn."""
    level = sorted(pieces, key=lambda piece: piece.base)
    bases = [piece.base for piece in level]
    blocks: list[Block] = []
    walls = (-inf, inf)  # the nearest text to the left and right of the last block's lines
    for piece in sorted(pieces, key=lambda piece: piece.order):
        reach = 0.75 * piece.size
        beside = level[bisect_left(bases, piece.base - reach) : bisect_right(bases, piece.base + reach)]
        left = max((other.right for other in beside if other.right <= piece.left), default=-inf)
        right = min((other.left for other in beside if other.left >= piece.right), default=inf)
        if blocks and _is_next_line(blocks[-1].lines[-1], piece):
            block = blocks[-1]
            box, narrowed = around((block.box, piece.box)), (max(walls[0], left), min(walls[1], right))
            # A paragraph may flow round a caption, but it does not run on into one of several columns.
            is_clear = narrowed[0] <= box.left and box.right <= narrowed[1]
            if is_clear or _is_mid_sentence(block.lines[-1], piece):
                block.lines.append(piece)
                block.box, walls = box, narrowed if is_clear else (-inf, inf)
                continue
        blocks.append(Block([piece], piece.box))
        walls = left, right
    return blocks


def _is_next_line(line: Piece, after: Piece) -> bool:
    if line.rows or after.rows or after.order != line.last + 1:
        return False
    overlap = min(line.right, after.right) - max(line.left, after.left)
    if overlap < 0.5 * min(line.width, after.width):
        return False
    if abs(line.size - after.size) < 0.3:
        return _LINE_STEP[0] < (after.base - line.base) / line.size < _LINE_STEP[1]
    return heads(line, after)


def heads(heading: Piece, text: Piece) -> bool:
    is_near = 0 < text.top - heading.bottom < _HEADING_GAP * text.size
    return is_near and heading.size > _HEADING_SCALE * text.size and text.width > heading.width


def _is_mid_sentence(line: Piece, after: Piece) -> bool:
    return (
        line.text.count(" ") >= 3 and abs(line.size - after.size) < 0.3 and carries_on(line.text, after.text)
    )
