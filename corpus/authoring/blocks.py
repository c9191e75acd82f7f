"""Cutting a manuscript into rules: each heading is one, and so is each item of a numbered list.

This goes line by line, as a CommonMark parser would not, so that any indentation nests an item.
"""

import re
from dataclasses import dataclass, field

from corpus.authoring.inline import NAME
from corpus.errors import InvalidInput
from corpus.limits import MAX_DEPTH, MAX_SECTIONS

HEADING = re.compile(r"(#{1,6})(?: +|$)")
ITEM = re.compile(
    r"(\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+|[a-z][.)]|\.[a-z]|\((?:\d{1,3}|[a-z])\))(?: +|$)"
)
_SETTING = rf"#{NAME}|-|(?:ref|from)=(?:\"[^\"]+\"|[^\s{{}}]+)"
SETTINGS = re.compile(rf"(?<!\\)\{{((?:{_SETTING})(?: +(?:{_SETTING}))*)\}}")
_TITLE = re.compile(r"\*\*((?:\\.|[^*\\])+)\*\*")


class ManuscriptError(InvalidInput):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"Line {line + 1}: {problem}")


@dataclass(eq=False)
class Block:
    line: int  # where it starts, from 0
    marker: str  # "##", "1." or "(a)"; empty for the text before the first rule
    parent: "Block | None" = None
    indent: int = 0
    title: str = ""
    body: dict[int, str] = field(default_factory=dict)  # by line
    name: str = ""  # {#name}
    fixed_ref: str = ""  # {ref=R7-IV}
    start: str = ""  # {from=10}
    unnumbered: bool = False  # {-}

    @property
    def is_heading(self) -> bool:
        return self.marker.startswith("#")

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 1


def lines_in(manuscript: str) -> list[str]:
    return re.split(r"\r\n?|\n", manuscript.removeprefix("\ufeff"))


def blocks_in(manuscript: str) -> list[Block]:
    """In the book's order. Any other line belongs to the rule above it, or the one it is indented under."""
    blocks: list[Block] = []
    owner: Block | None = None  # of the line before
    for number, raw in enumerate(lines_in(manuscript)):
        line = raw.strip()
        indent = len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip())
        opening = HEADING.match(line) or ITEM.match(line)
        follows_prose = bool(owner and owner.body.get(number - 1))
        if opening and not (owner and follows_prose and _is_wrapped_prose(opening[1], owner)):
            owner = Block(number, opening[1], indent=indent)
            owner.parent = _parent(owner, blocks[-1] if blocks else None)
            line = line[opening.end() :]
            blocks.append(owner)
        elif line and owner is None:
            owner = Block(number, "", title="Introduction", unnumbered=True)
            blocks.append(owner)
        elif line and indent and not follows_prose and (holder := _item_around(indent, blocks[-1])):
            holder.body.setdefault(number - 1, "")
            owner = holder
        if owner:
            _add_line(owner, number, line)
    if len(blocks) > MAX_SECTIONS:
        raise InvalidInput(f"A book may have {MAX_SECTIONS:,} sections. Split it into parts.")
    _spot_book_title(blocks)
    return blocks


def _is_wrapped_prose(marker: str, last: Block) -> bool:
    """As in Markdown, a list that interrupts a paragraph starts at its beginning."""
    in_a_list = bool(last.marker) and not last.is_heading
    return not marker.startswith("#") and not in_a_list and marker.strip("().") not in ("1", "a")


def _item_around(indent: int, block: Block | None) -> Block | None:
    while block and not block.is_heading and block.indent >= indent:
        block = block.parent
    return block if block and not block.is_heading else None


def _parent(block: Block, last: Block | None) -> Block | None:
    def holds(above: Block) -> bool:
        if above.is_heading:
            return not block.is_heading or len(above.marker) < len(block.marker)
        return bool(above.marker) and not block.is_heading and above.indent + 1 < block.indent

    while last and not holds(last):
        last = last.parent
    if last and last.depth > MAX_DEPTH:
        raise ManuscriptError(block.line, f"rules may be nested {MAX_DEPTH} levels deep, and no more.")
    return last


def _add_line(block: Block, number: int, line: str) -> None:
    for found in SETTINGS.finditer(line):
        for setting in re.findall(_SETTING, found[1]):
            _apply(block, setting, number)
    line = re.sub(rf" *{SETTINGS.pattern}", "", line).strip()
    is_first = number == block.line
    if is_first and block.is_heading:
        block.title = line
    elif is_first and block.marker and (title := _TITLE.fullmatch(line)):
        block.title = title[1]
    else:
        block.body[number] = line


def _apply(block: Block, setting: str, number: int) -> None:
    key, _, value = setting.partition("=")
    if key == "-":
        block.unnumbered = True
    elif key == "ref":
        block.fixed_ref = value.strip('"')
    elif key == "from":
        block.start = value.strip('"')
    elif block.name:
        raise ManuscriptError(number, f"this rule is called #{block.name} already, and may have one name.")
    else:
        block.name = key[1:]


def _spot_book_title(blocks: list[Block]) -> None:
    """A lone top heading over other headings is the book's title, and its chapters count from 1."""
    roots = [block for block in blocks if block.parent is None]
    has_chapters = any(block.is_heading for block in blocks[1:])
    if len(roots) == 1 and roots[0].marker == "#" and has_chapters and not roots[0].start:
        roots[0].unnumbered = True
