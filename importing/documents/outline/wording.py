"""Divides a section's lines into its title, its text and its examples."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from corpus.printed import Box
from importing.documents.outline.drafts import Draft
from importing.documents.outline.labels import HUNDREDS
from importing.documents.outline.nodes import Node
from importing.documents.outline.paragraphs import Joiner
from importing.documents.outline.prose import (
    EXAMPLE,
    could_be_title,
    ends_sentence,
    is_bulleted,
    is_title_case,
)
from importing.documents.readers.lines import Line

_WIDEST_GAP = 0.04  # of the page's height, between lines in one box
_AFTER_RUN_IN = re.compile(r"(?:\. | ?[—–] ?| - )(?=\S)")
_RUN_IN_DASHED = re.compile(r"([A-Z][A-Za-z’' /-]{2,40}) [–-] [A-Z]")
_RUN_IN_CAPITALS = re.compile(r"([A-Z][A-Z0-9 ,'’/&()-]{3,70})[.:] (?=[A-Z(“\"])")


def node_of(draft: Draft, joiner: Joiner) -> Node:
    """The draft's own content, as yet without a ref or children."""
    title, blocks = _title_and_blocks(draft, joiner)
    node = Node("", draft.label.text if draft.label else "", title, page=draft.lines[0].page)
    node.needs_proofreading = any(line.ocr for line in draft.lines)
    node.boxes = _gathered(box for line in draft.lines for box in line.boxes)
    text: list[Line] = []
    in_example = False
    for block in blocks:
        # An example that is the whole of a rule is its text.
        if (text or title) and not block.table and EXAMPLE.match(f"{block.text}:"):
            node.examples.append(block.text)
            in_example = True
        elif in_example and not block.table and _carries_on(node.examples[-1], block):
            node.examples[-1] += f"\n\n{block.text}"
        else:
            text.append(block)
            in_example = False
    node.text = as_text(text)
    return node


def _gathered(boxes: Iterable[Box]) -> list[Box]:
    """One box for each stretch of lines down a column."""
    gathered: list[Box] = []
    for box in boxes:
        if gathered and _is_next(gathered[-1], box):
            last = gathered[-1]
            last["left"], last["top"] = min(last["left"], box["left"]), min(last["top"], box["top"])
            last["right"], last["bottom"] = (
                max(last["right"], box["right"]),
                max(last["bottom"], box["bottom"]),
            )
        else:
            gathered.append(box.copy())
    for box in gathered:
        for edge in ("left", "top", "right", "bottom"):
            box[edge] = round(box[edge], 4)
    return gathered


def _is_next(above: Box, box: Box) -> bool:
    in_column = box["left"] < above["right"] and above["left"] < box["right"]
    is_below = above["top"] <= box["bottom"] and box["top"] < above["bottom"] + _WIDEST_GAP
    return box["page"] == above["page"] and in_column and is_below


def as_text(blocks: Sequence[Line]) -> str:
    parts = []
    for n, block in enumerate(blocks):
        same_table = n and block.table and blocks[n - 1].table and not block.starts_block
        parts += ["\n" if same_table else "\n\n", block.text]
    return "".join(parts[1:])


def _carries_on(example: str, block: Line) -> bool:
    introduces = example.endswith(":") or bool(EXAMPLE.fullmatch(f"{example}:"))
    return introduces or (is_bulleted(block.text) and ":\n\n" in example)


def _title_and_blocks(draft: Draft, joiner: Joiner) -> tuple[str, list[Line]]:
    first, *others = draft.lines
    if draft.is_heading:
        return first.text.removesuffix(":"), joiner.join(others)
    if not draft.label:
        return draft.name, joiner.join(draft.lines)
    end = draft.label.end
    words = first.text[end:]
    lines = [replace(first, text=words, lead=first.lead[end:]), *others] if words else others
    if words and draft.titled and _stands_as_title(draft, words, joiner):
        return words, joiner.join(others)
    blocks = joiner.join(lines)
    if not blocks or blocks[0].table:
        return "", blocks
    opening = blocks[0].text
    has_more = not re.match(r"[a-z\d]", blocks[1].text) if len(blocks) > 1 else bool(draft.children)
    if could_be_title(opening, 80) and not ends_sentence(opening) and has_more and opening.count(" ") < 8:
        return opening, blocks[1:]
    is_named = blocks[0].bold or opening.isupper() or bool(draft.label.word and is_title_case(opening))
    if is_named and has_more and could_be_title(opening.removesuffix(".")):
        return opening.removesuffix("."), blocks[1:]
    capitals = _RUN_IN_CAPITALS.match(opening) if draft.label.word else None
    dashed = _RUN_IN_DASHED.match(opening)
    lead = (
        capitals[0]
        if capitals
        else blocks[0].lead or (dashed[1] if dashed and is_title_case(dashed[1]) else "")
    )
    title = lead.rstrip(" .:—–-")
    gap = _AFTER_RUN_IN.match(opening, len(title))
    if gap and opening.startswith(lead) and could_be_title(title, 70) and not opening[gap.end()].islower():
        return title, [replace(blocks[0], text=opening[gap.end() :]), *blocks[1:]]
    return "", blocks


def _stands_as_title(draft: Draft, words: str, joiner: Joiner) -> bool:
    first, *others = draft.lines
    if others:
        return bool(first.heading) or not (others[0].text[0].islower() and joiner.continues(first, others[0]))
    # With nothing under it, "4.1 Untap" is all that the rule says.
    names_a_level = draft.rank or draft.style == HUNDREDS or (draft.label and draft.label.word)
    return bool(draft.children or (names_a_level and not words.endswith(".")))
