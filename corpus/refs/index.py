"""One edition's refs, for resolving, suggesting and linking."""

from collections.abc import Iterable
from functools import cached_property

from rapidfuzz import fuzz, process

from corpus.folding import name_key
from corpus.refs.lookup import Lookup, RefEntry, steps_of
from corpus.refs.mentions import Mentions, Reference


class RefIndex:
    def __init__(self, entries: Iterable[RefEntry]) -> None:
        """`entries` are in the book's order."""
        self._lookup = Lookup(entries)
        self._mentions = Mentions(self._lookup)

    def resolve(self, typed: str) -> str | None:
        """The one ref that `typed` names. Never a guess."""
        found = self.meanings(typed)
        return found[0] if len(found) == 1 else None

    def meanings(self, typed: str) -> list[str]:
        """Every ref that `typed` could name."""
        return self._lookup.find(typed)

    def suggest(self, typed: str, limit: int = 5) -> list[str]:
        """Refs near one that does not exist: those it could mean, its nearest relatives, then look-alikes."""
        typed = typed[:300]
        found = [*self._lookup.find(typed), *self._relatives(typed)]
        if len(found) < limit:
            numeric = any(map(str.isdigit, typed))
            query = " ".join(step.token for step in steps_of(typed)) if numeric else name_key(typed)
            choices, scorer = (self._numbers, fuzz.ratio) if numeric else (self._names, fuzz.WRatio)
            alike = process.extract(
                query, choices, scorer=scorer, limit=limit, score_cutoff=55 if numeric else 75
            )
            found += [ref for _, _, ref in alike]
        return list(dict.fromkeys(found))[:limit]

    def references(self, text: str, within: str | None = None) -> list[Reference]:
        """The rule numbers in `text`. Relative ones ("Section II above") start from the section `within`."""
        return list(self._mentions.find(text, within))

    def _relatives(self, typed: str) -> list[str]:
        """The deepest part of `typed` that exists, and its children on either side of the missing one."""
        steps = steps_of(typed)[:16]
        for size in range(len(steps) - 1, 0, -1):
            if found := self._lookup.by_number(" ".join(f"{word} {token}" for word, token in steps[:size])):
                children = [ref for ref, entry in self._lookup.entries.items() if entry.parent == found[0]]
                wanted = (len(steps[size].token), steps[size].token)
                earlier = [ref for ref in children if (len(last := _last_token(ref)), last) <= wanted]
                return [found[0], *earlier[:-3:-1], *[ref for ref in children if ref not in earlier][:2]]
        return []

    @cached_property
    def _numbers(self) -> dict[str, str]:
        return {ref: " ".join(step.token for step in steps_of(ref)) for ref in self._lookup.entries}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {ref: name_key(entry.title or ref) for ref, entry in self._lookup.entries.items()}


def _last_token(ref: str) -> str:
    return steps[-1].token if (steps := steps_of(ref)) else ""
