"""Reads the number at the start of a line, in every way that it could be meant."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from corpus.numerals import NUMBER_WORDS, from_letters, from_roman
from corpus.refs.words import APPENDICES, LEVEL_WORD, level_word

PATH = "path"  # the style of numbers that spell out their ancestors: 702.19b, 4b2, 1-2-3
HUNDREDS = "hundreds"  # 100., 101., which head such numbers and sit under chapters 1., 2.
LETTERED = 10_000  # added to a letter that heads a path, so that A1 follows 12a

BULLETS = "•◦▪■●○‣·*–—-"
_PATH = (
    r"(?:(?:[IVX]{2,4}|[A-Z]{1,2})[.-]?)?\d{1,4}"
    r"(?:[.:-]\d{1,4}|\.[ivx]{3,5}\b|\.?[a-z]{1,2}(?![a-z])|\.[A-Z](?=[.)]|\s+[A-Z]|$)|(?<=[a-z])\d{1,3}"
    r"|(?<=\d)[A-Z]\b|\((?:\d{1,2}|[a-zA-Z]|[ivx]{2,5})\)){0,12}\+*"
)
_AFTER = r"(?:\s*[—–:]+\s*|\s+-+\s+|\s+|$|(?<=[.)])(?=[A-Z][a-z]))"
_WORDED = re.compile(
    rf"(?P<word>(?i:{LEVEL_WORD}))\s*(?:(?i:no)\.?\s*|#)?"
    rf"(?P<number>{_PATH}|(?<=\s)(?:[IVXLC]{{1,7}}|[A-Z]|(?i:{'|'.join(NUMBER_WORDS)})))"
    rf"(?P<close>[.)]?)(?:{_AFTER}|-(?=[A-Z][A-Za-z]))"
)
_PLAIN = re.compile(
    rf"(?P<open>[(\[<]?)(?P<number>{_PATH}|[ivxl]{{2,7}}|[IVXL]{{2,7}}|[a-z]{{1,2}}|[A-Z])"
    rf"(?P<close>\.\)|[.)\]>]|:(?=\s)|){_AFTER}"
)
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")


class Reading(NamedTuple):
    style: str  # labels of one list share it: "(a)", "rule I", PATH
    value: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Label:
    text: str  # as printed, without a closing full stop
    number: str  # "IV", "a", "702.19b"
    word: str  # "rule", "section" or ""
    punctuated: bool
    end: int  # where the line's own words start
    readings: tuple[Reading, ...]

    @property
    def is_path(self) -> bool:
        return self.readings[0].style == PATH

    @property
    def is_appendix(self) -> bool:
        return self.word in APPENDICES


def read_label(text: str) -> Label | None:
    start = 2 if text[:1] in BULLETS and text[1:2] == " " else 0
    if (match := _WORDED.match(text, start)) and not start:
        return _worded(match)
    match = _PLAIN.match(text, start)
    if not match or _ORDINAL.fullmatch(match["number"]):
        return None
    opening, number, close = match["open"], match["number"], match["close"]
    if opening and close not in (")", "]", ">") and not number.endswith(")"):
        return None
    printed = f"{opening}{number}{close}" if opening else number
    if not number.isdigit() and not number.isalpha():
        readings = _paths(number)
    elif opening == "<":
        return None  # a keyword, such as <V>
    elif close or (number.isdigit() and not start):
        if not close and re.match(r"\s*[—–-]+\s*[^\W\d]", text[match.end("number") :]):
            close = "-"
        readings = _items(number, f"{opening}{{}}{close}")
    else:
        return None
    return Label(printed, number, "", bool(close), match.end(), readings) if readings else None


def _worded(match: re.Match[str]) -> Label | None:
    word, number = level_word(match["word"]), match["number"]
    words = match.string[match.end() : match.end() + 3]
    if (words[:1].islower() and words not in ("a. ", "a) ")) or match["word"][0].islower():
        return None
    if number.lower() in NUMBER_WORDS:
        readings: tuple[Reading, ...] = (Reading(f"{word} 1", (NUMBER_WORDS[number.lower()],)),)
    elif number.isalpha():
        readings = _items(number, f"{word} {{}}")
    elif word in APPENDICES and re.fullmatch(r"[A-Z]\d+", number):  # the second appendix of part B is B2
        readings = (Reading(f"{word} 1", (int(number[1:]),)),)
    elif re.fullmatch(r"\d+[A-Za-z]?", number):
        readings = (Reading(f"{word} 1", _paths(number)[0].value),)
    else:
        readings = _paths(number)
    printed = match.string[: match.end("number")]
    return Label(printed, number, word, True, match.end(), readings) if readings else None


def _items(number: str, style: str) -> tuple[Reading, ...]:
    if number.isdigit():
        plain = Reading(style.format(1), (int(number),))
        return (Reading(HUNDREDS, plain.value), plain) if len(number) >= 3 else (plain,)
    readings = []
    # "I." after "H." is the ninth letter, not the start of a Roman-numeral part: the sequence decides.
    if len(number) == 1 or number[0] == "a":
        readings.append(Reading(style.format("A" if number.isupper() else "a"), (from_letters(number),)))
    elif number == number[0] * 2 and number.islower():
        readings.append(Reading(style.format("a"), (26 + from_letters(number[0]),)))
    if (roman := from_roman(number)) and number not in "cClL":
        readings.append(Reading(style.format("I" if number.isupper() else "i"), (roman,)))
    return tuple(readings)


def _paths(number: str) -> tuple[Reading, ...]:
    head, *steps = re.findall(r"\d+|[A-Za-z]+|\++", number)
    values = []
    for before, step in zip([head, *steps], steps, strict=False):
        if step.isalpha():
            roman = from_roman(step) if before.isalpha() or len(step) > 2 else None
            values.append(roman or from_letters(step))
        else:
            values += [int(step)] if step.isdigit() else [0, len(step)]
    while values and values[-1] == 0:  # 5.0 and 5.00 head 5.1 and 5.01
        values.pop()
    heads = [int(head)] if head.isdigit() else [LETTERED + from_letters(head), from_roman(head)]
    return tuple(Reading(PATH, (first, *values)) for first in heads if first is not None)
