"""What a question asks, without the words that only put it."""

import re
from dataclasses import dataclass, field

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

_MEASURES = "many|much|often|long|far|big|large|tall|wide|heavy|high|old"
_AMOUNT = re.compile(rf"\bhow ({_MEASURES})\b|\bwhat number of\b")
_OTHER_KINDS = {
    "a person": re.compile(r"^(?:who|whom|whose)\b"),
    "a place": re.compile(r"^where\b"),
    "a time": re.compile(r"^when (?:is|are|do|does|can|may|must|should)\b"),
    "a reason": re.compile(r"^why\b"),
}


@dataclass(frozen=True)
class Gist:
    stems: frozenset[str]
    seeks: str = ""  # the kind of answer, where an English question says
    measure: str = ""  # of an amount: "many", "long", "wide", ...
    counted: str = field(default="", compare=False)  # the stem of the first keyword after "how many"

    def measures_otherwise(self, other: "Gist") -> bool:
        """How long a timeout is, is how many seconds it is, but not how many timeouts there are."""
        measures = {self.measure, other.measure}
        is_any_size = measures & {"big", "large"} and measures.isdisjoint({"many", "often"})
        if len(measures) == 1 or "" in measures or is_any_size:
            return False
        return not any(a.counted and a.counted not in b.stems for a, b in ((self, other), (other, self)))


def gist_of(question: str, languages: Languages) -> Gist:
    def stems(text: str) -> list[str]:
        return languages.stems([word for word in languages.keywords(text) if word not in FRAMING])

    text = fold(question)
    if found := _AMOUNT.search(text):
        before, after = stems(text[: found.start()]), stems(text[found.end() :])
        measure = "many" if found[1] in ("much", None) else found[1]
        counted = after[0] if after and measure == "many" else ""
        return Gist(frozenset(before + after), "an amount", measure, counted)
    seeks = next((kind for kind, form in _OTHER_KINDS.items() if form.match(text)), "")
    return Gist(frozenset(stems(text)), seeks)
