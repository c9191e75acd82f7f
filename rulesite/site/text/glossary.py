"""Finding a game's glossary terms in its rules."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.cache import cache

from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from assistant.search.words import STOP_WORDS
from corpus.folding import fingerprint
from corpus.tree import tree_of

# A term that so many rules use ("player", "card") would underline the whole book and help nobody.
COMMON_SHARE, COMMON_COUNT = 0.025, 12

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LONGEST = 5


@dataclass(frozen=True)
class Glossary:
    ids: dict[str, int]  # by name, in lower case

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start, end and id of each term, the longest where several start together."""
        words = list(_WORD.finditer(text)) if self.ids else []
        reached = 0
        for at, first in enumerate(words):
            for last in reversed(words[at : at + _LONGEST] if first.start() >= reached else []):
                name = text[first.start() : last.end()].lower()
                if pk := self.ids.get(name) or self.ids.get(name.removesuffix("s")):
                    reached = last.end()
                    yield first.start(), reached, pk
                    break


def glossary_of(scope: Scope) -> Glossary:
    """The terms that are worth a link."""
    key = f"site:glossary:{fingerprint(scope.cache_key)}"
    if (ids := cache.get(key)) is None:
        cache.set(key, ids := _telling_terms(scope), 24 * 3600)
    return Glossary(ids)


def _telling_terms(scope: Scope) -> dict[str, int]:
    named = {name.lower(): pk for pk, name in terms_in_force(scope).values_list("pk", "name")}
    every = Glossary({name: pk for name, pk in named.items() if len(name) > 2 and name not in STOP_WORDS})
    rules = [rule for edition in scope.editions for rule in tree_of(edition).rules]
    sample = rules[:: len(rules) // 1000 + 1]
    uses = Counter(pk for rule in sample for pk in {found[2] for found in every.find(rule.text)})
    most = max(COMMON_COUNT, COMMON_SHARE * len(sample))
    return {name: pk for name, pk in every.ids.items() if uses[pk] <= most}
