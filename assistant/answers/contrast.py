"""Telling apart English questions that share their keywords, which neither gists nor cosines can."""

import re
from itertools import combinations

from assistant.search.languages import Languages
from assistant.search.words import words_of
from corpus.folding import fold

# "Why can't I …" and "Isn't it …" ask what "Can I …" and "Is it …" do.
_RHETORICAL = re.compile(r"^(?:why )?\w+n'?t\b")
_NEGATION = re.compile(
    r"\b(?:no|not|none|never|without|cannot)\b"
    r"|\b(?:ca|wo|do|does|did|is|are|was|were|has|have|had|could|should)n'?t\b"
)
_SUBJECT = re.compile(
    r"\b(?:can|may|must|should|will|do|does) (?:(?:a|an|the|my|your|our|their|his|her) )?(\w+)"
)
# A passive or a second clause moves words about, and leaves their roles alone.
_FREE_ORDER = re.compile(r"^how (?!do|can)| (?:if|when) |\b(?:be|is|are|gets?) \w+(?:ed|en)\b")
_OPPOSITES = [("before", "after"), ("in", "out"), ("into", "out"), ("on", "off"), ("up", "down")]
_OBLIGATION = re.compile(r"^(?:must|do(?:es)? (?:\w+ ){1,3}(?:have|need) to)\b")
_MANNER = re.compile(r"^how (?:do|does|can)\b")


def ask_otherwise(one: str, other: str, languages: Languages) -> bool:
    """One negates the other, swaps its roles, or has another time, direction or figure."""
    return any(_turns(fold(first), fold(second), languages) for first, second in ((one, other), (other, one)))


def _turns(one: str, other: str, languages: Languages) -> bool:
    ours, theirs = (set(words_of(text)) for text in (one, other))
    only_ours, only_theirs = ours - theirs, theirs - ours
    return (
        _negations(one) != _negations(other)
        or any(word in only_ours and opposite in only_theirs for word, opposite in _OPPOSITES)
        or any(word.isdigit() for word in only_ours - {"1"})  # "One" may be no more than "a".
        or bool(_OBLIGATION.match(one) and _MANNER.match(other))
        or _swaps_roles(one, other, languages)
    )


def _negations(text: str) -> int:
    return len(_NEGATION.findall(_RHETORICAL.sub("", text)))


def _swaps_roles(one: str, other: str, languages: Languages) -> bool:
    """What acts in one is acted on in the other: "Can a guard take a thief?", "Can I take a guard?"."""
    if _FREE_ORDER.search(one) or _FREE_ORDER.search(other):
        return False
    ours, theirs = (languages.stems(languages.keywords(text)) for text in (one, other))
    shared = [stem for stem in dict.fromkeys(ours) if stem in theirs]
    places = [theirs.index(stem) for stem in shared]
    if any(first > middle > last for first, middle, last in combinations(places, 3)):
        return True
    subject, rival = (_SUBJECT.search(" ".join(words_of(text))) for text in (one, other))
    if not (subject and rival):
        return False
    [stem] = languages.stems([subject[1]])
    # It is the subject here, and there it follows a keyword that it precedes here.
    return (
        stem in shared
        and languages.stems([rival[1]]) != [stem]
        and any(place < theirs.index(stem) for place in places[shared.index(stem) + 1 :])
    )
