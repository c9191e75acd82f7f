"""Finds the rule numbers in prose, and tells them from measurements, versions and other books' numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from corpus.refs.lookup import Lookup, steps_of
from corpus.refs.words import LEVEL_WORD, UNIT

_ITEMS = r"(?:\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\))*"
_DIGITS = (
    r"[A-Z]?\d{1,4}"
    r"(?:[.:]\d{1,4}|\.?[a-z]{1,2}(?![a-z])|(?<=[a-z])\d{1,3}|-\d{1,3}(?![.\d]*\.\d)|[A-Z]\b){0,12}"
)
_NUMBER = rf"{_DIGITS}{_ITEMS}"
_LEVEL = (
    rf"(?i:{LEVEL_WORD})[sS§]? ?(?:[Nn][Oo]\. ?)?"
    rf"(?:{_DIGITS}|(?<= )(?:[IVXL]{{1,6}}|[A-Z])\b)(?:-[A-Za-z]\b)?{_ITEMS}"
)
_MENTION = re.compile(
    rf"(?<![\w.$€£#/])(?:(?P<worded>{_LEVEL}(?:(?:,? | ?[-–—] ?){_LEVEL}){{0,4}})|(?P<bare>{_NUMBER}))(?!\w)"
)
_HAS_NUMBER = re.compile(r"\d| [IVXL]+\b|[a-z] [A-Z]\b")
_LISTED = re.compile(r"(?:, [“\"][^”\"]{1,60}[”\"])?(?:,? (?:and|or|and/or|to|through) |[,;] | ?[-–—/&] ?)")
_CUE = re.compile(r"\b(?:see|see also|per|cf\.|refer to|according to|subject to|pursuant to):? $", re.I)
_WEAK_CUE = re.compile(r"(?:\b(?:in|under|unless|if|also|note|apply|breach\w*|violat\w+|case) |[(\[])$", re.I)
_CUE_AFTER = re.compile(r" (?:above|below|(?:still |also |does not )?appl(?:y|ies)|is in effect)\b")
_COUNTED_THING = re.compile(r" (?!and |or |then |is |are )[a-z]")
_NOT_A_RULE = re.compile(
    r"\b(?:version|v|ver\.|edition|release|patch|update|figure|fig\.|table|diagram|page) ?$", re.I
)
_OTHER_BOOK_AFTER = re.compile(
    r",? (?:of|in) (?:the )?(?!(?:Rule|Section|Article|Law|Chapter|Part|Appendix)\b)"
    r"((?:[A-Z][\w:’'™®-]* ?){1,7})"
)
_MEASURE = re.compile(rf"(?: ?(?:[-–x×]|to|and|or|by) ?[\d.]+)?[ -]?(?:{UNIT.pattern})", re.I)
_OTHER_BOOK_BEFORE = re.compile(r"(?:[a-z,]|See) (?:[A-Z][a-z’']+ ){2,}$")
_ACRONYM = re.compile(r"\b(?!SEE|NOTE|AND|OR)[A-Z]{2,5} $")
_SAID_OF_ANY_RULE = ("rule", "section", "§", "chapter", "regulation")
_BOOK_WORD = re.compile(
    r"Rules|Regulations|Agreement|Constitution|Code|Manual|Guide|Handbook|Policy|By-?[Ll]aws|Act\b|Statutes|[A-Z]{3}"
)


@dataclass(frozen=True, slots=True)
class Reference:
    """A rule number within prose: `text[start:end]`, and the ref it means, or None if it dangles."""

    start: int
    end: int
    ref: str | None


def _shape(number: str) -> str:
    """What a book's numbers have in common: "9.9" for 4.1 and 12.10b, "999.9" for 702.19b."""
    match = re.match(r"([A-Z]?)(\d+)([.:-]\d|[a-z])?", number)
    if not match:
        return ""
    second = re.sub("[a-z]", "a", re.sub(r"\d", "9", match[3] or ""))
    return f"{'A' * len(match[1])}{'999' if len(match[2]) > 2 else '9'}{second}"


class Mentions:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def find(self, text: str, within: str | None) -> Iterator[Reference]:
        previous: Reference | None = None
        word = ""
        for match in _MENTION.finditer(text) if _HAS_NUMBER.search(text) else ():
            before, after = (
                text[max(match.start() - 60, 0) : match.start()],
                text[match.end() : match.end() + 90],
            )
            listed = bool(previous and _LISTED.fullmatch(text, previous.end, match.start()))
            other = _OTHER_BOOK_AFTER.match(after)
            if other and _BOOK_WORD.search(other[1]) and other[1].strip() != "Rules":
                previous = None
            elif match["worded"]:
                previous = self._worded(match, before, within)
                word = steps_of(match[0])[0].word if previous else ""
            elif listed and previous and _shape(match[0]) == _shape(_last_number(text, previous)):
                previous = None if UNIT.match(after.lstrip()) else self._listed(match, word, after, within)
            else:
                previous, word = self._bare(match, before, after, within), ""
            if previous:
                yield previous

    @cached_property
    def _shapes(self) -> set[str]:
        return {_shape(ref) for ref in self._lookup.entries} - {""}

    def _worded(self, match: re.Match[str], before: str, within: str | None) -> Reference | None:
        typed, steps = match[0], steps_of(match[0])
        words = [step.word for step in steps if step.word]
        if not words or _OTHER_BOOK_BEFORE.search(before):
            return None
        ours = words[0] in self._lookup.words
        if not ours and words[0] not in _SAID_OF_ANY_RULE and len(steps) == 1:
            return None  # "item 2", "part 1"
        number = re.search(r"[A-Z]?\d.*", typed)
        # The link covers the number alone, unless the words are part of the name.
        start = match.start() + (number.start() if number and not ours and len(words) == 1 else 0)
        if ref := self._resolve(typed, within, before):
            return Reference(start, match.end(), ref)
        ranged = None if ours or "9-9" in self._shapes else re.match(r"(.*\d[a-z]?)-\w+$", typed)
        if ranged and (ref := self._resolve(ranged[1], within)):
            return Reference(start, match.start() + ranged.end(1), ref)
        shape = _shape(number[0]) if number else ""
        is_numbered = bool(self._shapes or self._lookup.words)
        fits = ours or shape in self._shapes or (words[0] == "rule" and is_numbered and shape.endswith(".9"))
        return Reference(start, match.end(), None) if fits and not _ACRONYM.search(before) else None

    def _listed(self, match: re.Match[str], word: str, after: str, within: str | None) -> Reference | None:
        if (
            match[0].isdigit()
            and len(match[0]) < 3
            and re.match(r" (?!and |or |for |above|below)[a-z]", after)
        ):
            return None  # "under rule 4, 2 players…"
        return Reference(*match.span(), self._resolve(f"{word} {match[0]}", within))

    def _bare(self, match: re.Match[str], before: str, after: str, within: str | None) -> Reference | None:
        number, shape = match[0], _shape(match[0])
        if shape == "9" or shape not in self._shapes or _NOT_A_RULE.search(before):
            return None
        if _MEASURE.match(after):
            return None
        ref = self._resolve(number, within)
        if _CUE.search(before):
            return Reference(*match.span(), ref)
        if not ref or shape == "999":
            return None
        distinctive = len(steps_of(number)) > 2 or shape == "999.9" or _CUE_AFTER.match(after)
        likely = shape not in ("9-9", "9:9") and _WEAK_CUE.search(before) and not _COUNTED_THING.match(after)
        return Reference(*match.span(), ref) if distinctive or likely else None

    def _resolve(self, typed: str, within: str | None, before: str = "") -> str | None:
        lookup, steps = self._lookup, steps_of(typed)
        if named := re.search(r"((?:[A-Z]\w+ (?:(?:on|of|the|to) )*){0,3}[A-Z]\w+), $", before):
            words = named[1].split()
            for start in range(len(words)):  # "Comments on the Rules, Section II"
                if len(found := lookup.find(f"{' '.join(words[start:])} {typed}")) == 1:
                    return found[0]
        if steps[0].word in lookup.words:
            for above in lookup.ancestry(within):
                # "Section N" may be the part lettered N, but "Rule 2" is never item 2 of the list at hand.
                near = [
                    ref
                    for ref in lookup.below([above], steps[:1])
                    if lookup.word_of(ref) == steps[0].word or lookup.entries[ref].label.isupper()
                ]
                if near and len(found := lookup.below(near, steps[1:])) == 1:
                    return found[0]
        found = lookup.by_number(typed)
        if len(found) == 1:
            return found[0]
        if not found and typed.endswith(")"):
            # An item that runs on inside its rule's sentence has no section of its own.
            outer = self._resolve(typed[: typed.rindex("(")], within, before)
            return outer if outer and not lookup.has_items_like(outer, steps[-1].token) else None
        return None


def _last_number(text: str, reference: Reference) -> str:
    return text[reference.start : reference.end].rpartition(" ")[2]
