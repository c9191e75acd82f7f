"""Words in quotation marks that quote nothing: a heading, the reader's term, or the name of a kind."""

import re
from collections.abc import Sequence

from assistant.answers.writing.quotations import locate, words_in
from assistant.citations import Citation
from assistant.search.words import words_of

TERM_WORDS = 4
KIND_WORDS = 7

_ATTRIBUTED = re.compile(
    r"\b(?:says?|said|(?<!game )states?(?!-)|stated|reads?|written|worded|printed|according to)\b", re.I
)
_ATTRIBUTED_AFTER = re.compile(
    r"\b(?:according to|(?:says|states) (?:the|rule)|as (?:written|printed))\b", re.I
)
_KIND = r"(?:abilit(?:y|ies)|(?:effect|trigger|keyword|cost|action)s?)"
_KIND_FOLLOWS = re.compile(rf"[ -](?:(?:triggered|activated|static|passive|replacement) )?{_KIND}\b", re.I)
_IS_A_KIND = re.compile(rf"(?:\S+ ){{1,2}}{_KIND}[.,]?", re.I)
_ARTICLE = re.compile(r"\ban? \Z", re.I)
_CALLED = re.compile(r"\b(?:called|known as) (?:an? |the )?\Z", re.I)


def is_own_words(words: str, before: str, after: str, question: str, sources: Sequence[Citation]) -> bool:
    """`before` and `after` are the rest of its sentence. Nothing attributed passes, nor a figure."""
    said = words_in(words)
    if said in [words_in(part) for one in sources for part in one.title.split(" > ")]:
        return True
    if (
        _ATTRIBUTED.search(before)
        or _ATTRIBUTED_AFTER.search(after)
        or any(word[0].isdigit() for word in words_of(words))
    ):
        return False
    if len(said) <= KIND_WORDS and _KIND_FOLLOWS.match(after):  # a "when you play me" ability
        return True
    if _ARTICLE.search(before) and _IS_A_KIND.fullmatch(words[1:-1]):  # a "triggered ability"
        return True
    is_a_term = len(said) == 1 or _CALLED.search(before)
    known = [question, *(one.quote for one in sources if is_a_term)]
    return len(said) <= TERM_WORDS and any(locate(words, text) for text in known)
