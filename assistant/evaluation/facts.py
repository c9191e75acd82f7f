"""Whether a text says a fact: the same words in the same order, however they are inflected or marked up."""

import html
import re
from collections.abc import Sequence

from assistant.search.words import UNSPACED, stems_of
from corpus.folding import fold

_TAG = re.compile(r"</?(?:[abipu]|br|code|em|li|span|strong|su[bp]|t[dhr])\b[^<>]*>")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*[/#][^()\s]*\)")
_LIST_NUMBER = re.compile(r"^\s*(?:\(\d{1,2}\)|\d{1,2}[.)])\s+(?=\S)", re.MULTILINE)
_FRACTION = re.compile("(?<=\\d)(?=[¼-¾⅐-⅞])")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_RESTATED = re.compile(r"\b([a-z]+) \((\d+)\)")  # "twelve (12) minutes"
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = re.compile(
    rf"""(?:\d+\ )?\d+/\d+                                  # 3 1/2 holds no 3
    | (?:(?<![\w.:])[.:])?\d+(?:[.:]\d+)*{_LETTER}*         # nor 4.9 a 4, nor 2:30 a 30
    | (?<=\d)(?:''|['"%]) | [$€£¥] | (?<![\w])[+-](?=\d)    # units and signs
    | {_LETTER}+(?:'{_LETTER}+)* | [{UNSPACED}]
    | [.!?;](?=\ )                                          # A fact does not run over two sentences.
    """,
    re.VERBOSE,
)


def missing_facts(facts: Sequence[Sequence[str]], texts: Sequence[str], language: str) -> list[list[str]]:
    """Those of which none of the texts has any wording."""
    if not facts:
        return []

    def line(words: list[str]) -> str:
        return f" {' '.join(stems_of(words, language))} "

    readings = [line(words) for text in texts for words in _readings(_LIST_NUMBER.sub("", text))]
    return [
        list(fact)
        for fact in facts
        if not any(line(words_of(wording)) in reading for wording in fact for reading in readings)
    ]


def words_of(text: str) -> list[str]:
    return _words(_unmarked(text))


def _readings(text: str) -> list[list[str]]:
    text = _unmarked(text)
    return [_words(one) for one in {text, _RESTATED.sub(r"\1", text), _RESTATED.sub(r"\2", text)}]


def _unmarked(text: str) -> str:
    text = html.unescape(_TAG.sub(" ", _LINK_TARGET.sub("", text))).replace("*", "").replace("`", "")
    return _THOUSANDS.sub("", fold(_FRACTION.sub(" ", text).replace("″", '"').replace("′", "'"))).replace(
        "⁄", "/"
    )


def _words(text: str) -> list[str]:
    return [word.replace("''", '"').replace(" ", "_") for word in _WORD.findall(text)]
