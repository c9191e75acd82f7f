"""A reply's sentences, and the tags that code writes into them: each source once, and by its true name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from assistant.answers.writing.evidence import name_of
from assistant.answers.writing.quotations import quotations_in
from assistant.citations import Citation

_SENTENCE_END = re.compile(
    r"(?:[.!?。！？][\"”’')»]*(?: ?(?:\[[^\[\]\n]*\]|\([^()\n]{1,40}\)))*\.?(?=\s+[^\s\[(a-z])"
    r"|(?<=\S)(?= *\n\s*[^\s\[(]))"
)
_CLOSING = re.compile(r"[.,;:!?]*$")
_BRACKETS = re.compile(r"\[[^\[\]\n]*\]")
# After these, a bracket is a part of the sentence, as in "under [4.1]".
_LEADS_IN = re.compile(r"(?:\A|\n|\(|\b(?:see|per|under|in|by|of|to|from|also|and|rules?)) *\Z", re.I)
_GOES_ON = re.compile(r"(?:['’]s)? +[a-z]")
_IN_PARENTHESES = re.compile(r"\((?:rule )?(\[[^\[\]]+\])\)", re.I)


@dataclass(frozen=True)
class Cited:
    """A citation that the API attached to `text[start:end]` of a reply."""

    start: int
    end: int
    source: str
    cited_text: str


@dataclass
class Mark:
    """Where a reply relies on sources: by the API's citation, in brackets, by number, or by quoting them."""

    start: int
    end: int
    sources: list[Citation]
    how: Literal["attached", "bracket", "named", "quoted"]


@dataclass
class _Slot:
    """A stretch of the text that tags take the place of. It is empty at the end of a claim."""

    start: int
    end: int
    sources: list[Citation]
    is_needed: bool = False  # The sentence would not read without it.


def settled(text: str, attached: Sequence[Cited]) -> int:
    """How much of an unfinished reply is whole sentences, to which nothing more can be added."""
    open_spans = [(one.start, len(text[: one.end].rstrip())) for one in attached]
    open_spans += [(one.start, one.end + (not one.closed)) for one in quotations_in(text)]
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    return max((end for end in ends if not any(start < end < stop for start, stop in open_spans)), default=0)


def sentence_at(text: str, place: int) -> tuple[int, int]:
    ends = [found.end() for found in _SENTENCE_END.finditer(text)]
    start = max((end for end in ends if end <= place), default=0)
    return start, min((end for end in ends if end > place), default=len(text))


def tagged(text: str, marks: Sequence[Mark]) -> str:
    """Sentences in a row that rest on the same sources name each of them once."""
    slots = sorted((_slot(text, mark) for mark in marks if mark.how != "quoted"), key=_span)
    sentences = [
        (span, list(within))
        for span, within in groupby(slots, lambda slot: sentence_at(text, max(slot.end - 1, 0)))
    ]
    for _, alike in groupby(sentences, lambda sentence: _grounds(*sentence)):
        spans, within = zip(*alike, strict=True)
        run = [slot for sentence in within for slot in sentence]
        names = _cards_named(text, spans[0][0], spans[-1][1], run)
        slots += names
        said = {source.tag for slot in [*run, *names] if slot.is_needed for source in slot.sources}
        for slot in run:
            if not slot.is_needed:
                slot.sources = [source for source in slot.sources if source.tag not in said]
                said |= {source.tag for source in slot.sources}
    return _written(text, sorted(slots, key=_span))


def _span(slot: _Slot) -> tuple[int, int]:
    return slot.start, slot.end


def _grounds(sentence: tuple[int, int], slots: Sequence[_Slot]) -> object:
    """Every claim from outside the core rules keeps its label, so that sentence is like no other."""
    sources = [source for slot in slots for source in slot.sources]
    if any(
        one.outside or one.authority == "community" or one.book_kind not in (None, "core") for one in sources
    ):
        return sentence
    return {source.tag for source in sources}


def _slot(text: str, mark: Mark) -> _Slot:
    start, end, before = mark.start, mark.end, text[: mark.start]
    if mark.how == "named":
        source = mark.sources[0]
        # "Rule" stays before the tag, but a book's name is in it.
        spellings = [name_of(source), source.ref or ""]
        said = next((one for one in spellings if one and text[:end].lower().endswith(one.lower())), "")
        return _Slot(end - len(said) if said else start, end, mark.sources, is_needed=True)
    if mark.how == "bracket":
        if before.endswith("(") and text.startswith(")", end):
            return _Slot(start - 1, end + 1, mark.sources)
        opens = before.rstrip().endswith((".", "!", "?", ",", ":")) and _GOES_ON.match(text, end)
        return _Slot(start, end, mark.sources, is_needed=bool(opens or _LEADS_IN.search(before[-12:])))
    end = len(text[:end].rstrip())
    inside = [one.end for one in quotations_in(text) if one.start < end <= one.end]
    end = inside[0] if inside else len(_CLOSING.sub("", text[:end]))
    return _Slot(end, end, mark.sources)


def _cards_named(text: str, start: int, end: int, slots: Sequence[_Slot]) -> list[_Slot]:
    """A card's tag is its name, so it goes where the reply has that name already."""
    taken = [(one.start, one.end) for one in quotations_in(text)] + [_span(slot) for slot in slots]
    taken += [found.span() for found in _BRACKETS.finditer(text)]
    placed = {one.tag for slot in slots if slot.is_needed for one in slot.sources}
    cards = {one.tag: one for slot in slots for one in slot.sources if one.kind == "card"}
    names = []
    for card in sorted(cards.values(), key=lambda one: -len(one.title)):
        for found in re.compile(rf"(?<!\w){re.escape(card.title)}(?!\w)").finditer(text, start, end):
            if not any(left < found.end() and found.start() < right for left, right in taken):
                taken.append(found.span())
                if card.tag not in placed:
                    placed.add(card.tag)
                    names.append(_Slot(*found.span(), [card], is_needed=True))
    return names


def _written(text: str, slots: Sequence[_Slot]) -> str:
    result, done = "", 0
    for slot in slots:
        tags = list(dict.fromkeys(source.tag for source in slot.sources))
        result += text[done : slot.start]
        if slot.is_needed:
            result += " ".join(tags)
        else:
            result = " ".join([result.rstrip(" "), *tags])
        done = max(done, slot.end)
    known = {source.tag for slot in slots for source in slot.sources}
    result = _IN_PARENTHESES.sub(
        lambda found: found[1] if found[1] in known else found[0], result + text[done:]
    )
    return result.replace("**", "").strip()
