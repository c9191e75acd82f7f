"""Finding a game's glossary terms in its rules."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.core.cache import cache

from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from assistant.search.words import STOP_WORDS
from corpus.folding import fingerprint
from corpus.tree import tree_of

# A term that so many rules use ("player", "card") would underline the whole book and help nobody.
COMMON_SHARE, COMMON_COUNT = 0.025, 12
# A term that the book capitalises so often within a sentence is a name: "a Case" is not "in that case".
NAME_SHARE = 0.1

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_WITHIN_SENTENCE = re.compile(r"\b[a-z]+,? $")
_LONGEST = 5


@dataclass(frozen=True)
class Glossary:
    ids: dict[str, int]  # by name, in lower case
    capitalised: frozenset[int] = frozenset()

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start, end and id of each term, the longest where several start together."""
        words = list(_WORD.finditer(text)) if self.ids else []
        reached = 0
        for at, first in enumerate(words):
            if first.start() < reached or first[0].lower().removesuffix("s") not in self._openings:
                continue
            for last in reversed(words[at : at + _LONGEST]):
                name = text[first.start() : last.end()].lower()
                pk = self.ids.get(name) or self.ids.get(name.removesuffix("s"))
                if pk and (pk not in self.capitalised or first[0][0].isupper()):
                    reached = last.end()
                    yield first.start(), reached, pk
                    break

    @cached_property
    def _openings(self) -> set[str]:
        return {found[0].removesuffix("s") for name in self.ids if (found := _WORD.match(name))}


def glossary_of(scope: Scope) -> Glossary:
    """The terms that are worth a link."""
    key = f"site:glossary:{fingerprint(scope.cache_key)}"
    if (fields := cache.get(key)) is None:
        cache.set(key, fields := _telling_terms(scope), 24 * 3600)
    return Glossary(*fields)


def _telling_terms(scope: Scope) -> tuple[dict[str, int], frozenset[int]]:
    terms = terms_in_force(scope).values_list("pk", "name")
    named = {name.lower().rstrip("†‡* "): pk for pk, name in terms}  # without a footnote's mark
    every = Glossary({name: pk for name, pk in named.items() if len(name) > 2 and name not in STOP_WORDS})
    texts = [rule.text for edition in scope.editions for rule in tree_of(edition).rules]
    uses, as_name = Counter[int](), Counter[int]()
    for text in texts:
        found = list(every.find(text))
        uses.update({pk for _start, _end, pk in found})
        as_name.update({pk for start, _end, pk in found if _is_name(text, start)})
    most = max(COMMON_COUNT, COMMON_SHARE * len(texts))
    ids = {name: pk for name, pk in every.ids.items() if uses[pk] <= most}
    return ids, frozenset(pk for pk, count in as_name.items() if count >= NAME_SHARE * uses[pk])


def _is_name(text: str, start: int) -> bool:
    return text[start].isupper() and bool(_WITHIN_SENTENCE.search(text[max(start - 30, 0) : start]))
