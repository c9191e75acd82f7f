"""What to highlight in a text: a query's words, or the words that an erratum put there."""

import re
from collections.abc import Iterator

from assistant.search.languages import Languages
from assistant.search.words import words_of
from corpus.matching import word_diff
from rulesite.site.text.markup import Range

_WORD = re.compile(r"\d+(?:\.\d+)+[a-z]?|\w+(?:['’]\w+)?")


def matched_words(query: str, text: str, languages: Languages) -> list[Range]:
    """In any of their forms. Neighbours join into one phrase."""
    wanted = languages.keyword_stems(query)
    found: list[Range] = []
    for word in _WORD.finditer(text) if wanted else ():
        if wanted.intersection(languages.stems(words_of(word[0]))):
            joins = bool(found) and text[found[-1][1] : word.start()] in (" ", "-")
            found.append((found.pop()[0] if joins else word.start(), word.end()))
    return found


def corrected_words(printed: str, text: str) -> Iterator[Range]:
    position = 0
    for piece in word_diff(printed, text):
        if piece.op == "added":
            yield position, position + len(piece.text)
        position += 0 if piece.op == "removed" else len(piece.text)
