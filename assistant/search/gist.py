"""What a question asks, without the words that only put it."""

import re
from typing import NamedTuple

from assistant.search.languages import Languages
from corpus.folding import fold

# Any question on any game may have these, and no rule needs them in order to answer it.
_FRAMING_WORDS = """
    happen happens mean means work works say says rule rules tell know please
    allow allowed able ok okay legal possible supposed need needs get gets got
    actually exactly ever just really still whats hows
    anybody anyone anything somebody someone something
"""
FRAMING = frozenset(_FRAMING_WORDS.split())

_SEEKS = {
    "an amount": re.compile(
        r"\bhow (?:many|much|often|long|far|big|large|tall|wide|heavy|high|old)\b|\bwhat number of\b"
    ),
    "a person": re.compile(r"^(?:who|whom|whose)\b"),
    "a place": re.compile(r"^where\b"),
    "a time": re.compile(r"^when (?:is|are|do|does|can|may|must|should)\b"),
    "a reason": re.compile(r"^why\b"),
}


class Gist(NamedTuple):
    seeks: str  # the kind of answer, where an English question says
    stems: frozenset[str]


def gist_of(question: str, languages: Languages) -> Gist:
    folded = fold(question)
    seeks = next(((kind, found) for kind, form in _SEEKS.items() if (found := form.search(folded))), None)
    if seeks:
        folded = folded.replace(seeks[1][0], " ")
    words = [word for word in languages.keywords(folded) if word not in FRAMING]
    return Gist(seeks[0] if seeks else "", frozenset(languages.stems(words)))
