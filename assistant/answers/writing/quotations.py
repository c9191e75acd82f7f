"""Finding the quotations in a reply, and finding each in a source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assistant.search.words import UNSPACED
from corpus.folding import fold

_OPENERS = {"“": '”"', "„": "“”", "«": "»", "「": "」", "『": "』", '"': '"”'}
_SINGLE = re.compile(r"(?<![\w'’])['‘](?=[^\s'‘’])((?:[^'’\n]|['’](?=\w))+?)['’](?!\w)")
_BLOCK = re.compile(r"^ *> *(?![\"“])(.+)$", re.M)
_ELLIPSIS = re.compile(r"\[?(?:…|\. ?\. ?\.)\]?")
# Punctuation may differ, but not a sign, a decimal point or a symbol.
_WORD = re.compile(
    rf"[{UNSPACED}]|(?:(?<!\w)[-+−–](?=\d))?(?:[.:](?<!\w.)(?=\d))?[^\W_{UNSPACED}]+"
    r"(?:(?:['’](?=[^\W\d])|[.,:](?<=\d.)(?=\d))[^\W_]+)*|[%$€£=≤≥×+]"
)
_NEGATION = re.compile(r"not|no|never|nor|neither|cannot|without|unless|except|only|\w+n't")


@dataclass(frozen=True)
class Quotation:
    start: int  # with its marks
    end: int
    text: str
    closed: bool = True


def quotations_in(reply: str) -> list[Quotation]:
    found = list(_double(reply))
    for pattern in (_BLOCK, _SINGLE):
        found += [
            Quotation(*match.span(), match[1])
            for match in pattern.finditer(reply)
            if not any(other.start <= match.start() < other.end for other in found)
        ]
    return sorted(found, key=lambda quotation: quotation.start)


def locate(quotation: str, source: str) -> tuple[int, int] | None:
    """Where the source has these very words. An ellipsis may skip others, but none that reverses them."""
    words = list(_WORD.finditer(source))
    have = [fold(word[0]) for word in words]
    parts = [wanted for part in _ELLIPSIS.split(quotation) if (wanted := words_in(part))]
    for first in _occurrences(parts[0], have, 0) if parts else ():
        end = first + len(parts[0])
        for wanted in parts[1:]:
            start = next(_occurrences(wanted, have, end), None)
            if start is None or any(map(_NEGATION.fullmatch, have[end:start])):
                break
            end = start + len(wanted)
        else:
            return words[first].start(), words[end - 1].end()
    return None


def words_in(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def _occurrences(wanted: list[str], have: list[str], start: int) -> Iterator[int]:
    return (
        at
        for at in range(start, len(have))
        if have[at] == wanted[0] and have[at : at + len(wanted)] == wanted
    )


def _double(reply: str) -> Iterator[Quotation]:
    """The outermost ones. A quotation that is never closed runs to the end of its paragraph."""
    closers: list[str] = []
    start = 0
    for at, mark in enumerate(reply):
        if closers and reply.startswith("\n\n", at):
            yield Quotation(start, at, reply[start + 1 : at])
            closers = []
        elif closers and mark in closers[-1] and not _opens(reply, at) and not _is_inches(reply, at):
            closers.pop()
            if not closers:
                yield Quotation(start, at + 1, reply[start + 1 : at])
        elif mark in _OPENERS and (mark != '"' or _opens(reply, at) or not reply[at - 1].isdigit()):
            start = start if closers else at
            closers.append(_OPENERS[mark])
    if closers:
        yield Quotation(start, len(reply), reply[start + 1 :], closed=False)


def _opens(reply: str, at: int) -> bool:
    before, after = reply[at - 1 : at] if at else " ", reply[at + 1 : at + 2]
    return reply[at] == '"' and (before.isspace() or before in "([—") and not after.isspace()


def _is_inches(reply: str, at: int) -> bool:
    """In `"at least 6" high"`, the mark after the 6 closes nothing: the next one does."""
    following = re.match(r'[^"“”\n]*["”]', reply[at + 1 :])
    if not (following and reply[at - 1].isnumeric()):
        return False
    return not _opens(reply, at + following.end())
