"""From text to the words that are indexed and looked up."""

import re
import threading
from functools import lru_cache

import Stemmer

from corpus.folding import fold

MAX_WORD = 40

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han are written without spaces
_WORD = re.compile(rf"([{UNSPACED}]+)|\d+(?:\.\d+)+[a-z]?|[^\W_{UNSPACED}]+")
_POSSESSIVE = re.compile(r"'s\b")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first 1st third 3rd fourth 4th fifth 5th sixth 6th seventh 7th eighth 8th ninth 9th tenth 10th"
_NUMBERS = {word: str(number) for number, word in enumerate(_UNITS.split())}
_NUMBERS |= {word: str(number * 10) for number, word in enumerate(_TENS.split(), 2)}
_NUMBERS |= dict(zip(_ORDINALS.split()[::2], _ORDINALS.split()[1::2], strict=True))
_COMPOUND_NUMBER = re.compile(rf"\b({'|'.join(_TENS.split())})[- ]({'|'.join(_UNITS.split()[1:10])})\b")
_FUNCTION_WORDS = """
    a about also am an and any are as at be been being but by can cannot cant could did didnt do does doesnt
    dont for from had has have he her him his how i if im in into is isnt it its many may me much must my of
    on or our shall she should so some such than that the their them then there these they this those to us
    was we were what when where whether which who whom whose why will with wont would you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

_stemming = threading.Lock()  # a stemmer keeps state between calls


def words_of(text: str) -> list[str]:
    """Without case, accents and punctuation, and with "twenty-four" as "24"."""
    text = _POSSESSIVE.sub("", fold(text)).replace("'", "")
    text = _COMPOUND_NUMBER.sub(lambda match: _NUMBERS[match[1]][0] + _NUMBERS[match[2]], text)
    found: list[str] = []
    for match in _WORD.finditer(text):
        if run := match[1]:
            found += [run[start : start + 2] for start in range(max(len(run) - 1, 1))]
        else:
            found.append(_NUMBERS.get(match[0], match[0][:MAX_WORD]))
    return found


def stems_of(words: list[str], language: str) -> list[str]:
    """The index holds whole words, so it suits any language."""
    stemmer = _stemmer(language)
    with _stemming:
        return stemmer.stemWords(words) if stemmer else words


@lru_cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer("no" if language in ("nb", "nn") else language)
    except KeyError:
        return None
