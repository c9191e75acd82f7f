"""Core books decide. An optional book does only if the reader chose it or names it, or they have nothing."""

from collections.abc import Collection, Sequence

import numpy as np

from assistant.search.gist import FRAMING
from assistant.search.languages import Languages
from assistant.search.matches import Match
from assistant.search.ranking import Ranking
from corpus.models import Book

OWN_SUBJECT = 3  # passages of an optional book that have a word which no core book has
OUTCLASSED = 8.0  # points. Core books whose best is this far behind have nothing,
RELEVANT = 0.0  # unless the reranker gives that one this logit.


def deferring_books(
    text: str, books: Sequence[Book], chosen: Collection[Book], ranking: Ranking, languages: Languages
) -> list[int]:
    """The ids of the optional books that have no claim to decide this query."""
    core = [book for book in books if not book.is_optional]
    optional = [book for book in books if book.is_optional and book not in chosen]
    if not (core and optional):
        return []
    keywords = [word for word in languages.keywords(text) if word not in FRAMING]
    asked = set(languages.stems(keywords))
    common = " ".join([core[0].game.name, *(book.name for book in core), *FRAMING])
    having = ranking.counts(keywords) > 0
    new = having[~having[:, np.isin(ranking.books, [book.pk for book in core])].any(axis=1)]

    def is_meant(book: Book) -> bool:
        name = languages.keyword_stems(book.name) - languages.keyword_stems(common)
        is_named = any(one and one <= asked for one in (name, languages.keyword_stems(book.kind)))
        return is_named or bool((new[:, ranking.books == book.pk].sum(axis=1) >= OWN_SUBJECT).any())

    return [book.pk for book in optional if not is_meant(book)]


def core_first(matches: list[Match], *, within: float = OUTCLASSED) -> list[Match]:
    """With the best rule of the core books before the first match that defers to them."""
    deferring = next((match for match in matches if match.defers), None)
    core = next((match for match in matches if match.kind == "section" and not match.defers), None)
    if deferring is None or core is None:
        return matches
    if deferring.score - core.score > within and (core.logit is None or core.logit < RELEVANT):
        return matches
    ordered = [match for match in matches if match is not core]
    ordered.insert(min(matches.index(core), matches.index(deferring)), core)
    return ordered
