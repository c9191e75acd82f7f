"""One search, from the query to the passages in their final order."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings

from assistant.search import exact, ordering, precedence, scoring
from assistant.search.editors import editors_question
from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from assistant.search.entries import KINDS
from assistant.search.generality import general_first
from assistant.search.languages import Languages
from assistant.search.matches import Match, Reader
from assistant.search.meaning import score_pairs
from assistant.search.names import names_of
from assistant.search.query import Query, QueryReader
from assistant.search.ranking import Ranking, Wording
from assistant.search.repair import open_index, request_repair
from assistant.search.scoring import Strategy
from assistant.search.state import keywords_only, not_reranked
from corpus.models import Book, Edition
from corpus.tree import Rule
from rulings.in_force import RulesInForce
from rulings.models import Ruling
from rulings.prepared import QuestionInForce

if TYPE_CHECKING:
    from assistant.search.encoders.inference import Embedder

CANDIDATES = 24  # passages that are read back from the database, at the least
RERANKED = 6  # after the comparison of tokens, reranking more gains nothing
# In points, which are standard deviations of the blended scores.
KIND_BIAS = {"card": -1.0, "term": -0.5}  # Most questions are about the rules; a card that is meant is named.
PREFERRED_BOOK = 1.0
DEFERRING_BOOK = -1.0
HIGHER_PRIORITY = 0.3
ABOUT_NAMED_CARD = 1.0
SETTLED = 0.5  # The best passage has a prepared question of this cosine, so the reranker would add nothing.

ABOUT_THE_CARD_ITSELF = 3  # keywords at most, the card included, as in "how much energy does X cost?"


@dataclass(frozen=True)
class Request:
    text: str
    rules: RulesInForce
    editions: Sequence[Edition]  # of the books to search
    k: int
    kinds: Collection[str] = KINDS
    only_book: Book | None = None  # which also leaves out cards, and rulings that cite none of its rules
    prefer_books: Collection[Book] = ()
    chosen_books: Collection[Book] = ()  # the optional ones that the reader has said are in play
    strategy: Strategy = Strategy.RERANKED
    without_rulings: Collection[int] = ()


@dataclass
class Outcome:
    query: Query
    languages: Languages
    model: str  # whose cosines the matches have; empty for none
    matches: list[Match] = field(default_factory=list)
    editors_question: QuestionInForce | None = None  # of the match that is first for it
    notice: str = ""
    degraded: bool = False  # for now only: the same search may soon do better, so don't cache it


class Search:
    def __init__(self, request: Request) -> None:
        self._request, self._game = request, request.rules.game
        self._index, self._names = open_index(self._game), names_of(self._game)
        self._reader = Reader(request.rules, self._names.icons)
        self._languages = self._names.languages
        self._notice, self._degraded = "", False
        self._embedder = self._load_embedder()
        in_force = self._in_force()
        is_word = self._embedder.is_word if self._embedder else None
        self._queries = QueryReader(self._index, in_force, self._names, is_word)
        self._query = self._queries.read(request.text)
        self._ranking = Ranking(self._index, in_force & self._in_scope(), self._languages, *self._wordings())
        self._deferring = precedence.deferring_books(
            self._query.text,
            [edition.book for edition in request.editions],
            [*request.chosen_books, *request.prefer_books],
            self._ranking,
            self._languages,
        )

    def run(self, *, hurried: bool = False) -> Outcome:
        request, reader = self._request, self._reader
        numbered = exact.named_rules(request.text, request.editions, request.rules, reader)
        named = exact.named_items(request.text, self._query, self._names, reader)
        cards = [match.key[1] for match in named if match.kind == "card"]
        mentioned = cards or self._query.cards
        errata, rulings = (
            exact.errata_on(mentioned, request.rules),
            exact.rulings_on(mentioned, request.rules),
        )
        first = [*(numbered or exact.cited_rules(request.text, request.editions, reader)), *named]
        if cards:
            first += reader.named([*errata, *rulings], "card")
        scores = self._scores([pk for _, pk in rulings])
        asked = editors_question(
            [request.text, self._query.corrected], self._names, self._ranking.questions, request.rules
        )
        if asked and not numbered:
            first = [*self._editors_choice(asked.rules[:1], "question", scores), *first]
        first += self._editors_choice(map(request.rules.locate, self._query.aliased), "alias", scores)
        first = ordering.distinct(list(filter(self._allows, first)))
        ranked = ordering.distinct([*first, *self._leaders(scores)])
        if self._needs_reranking(ranked) and not numbered:
            self._degraded |= hurried
            if not hurried:
                self._rerank(ranked)
        rest = sorted(ranked[len(first) :], key=lambda match: -match.score)
        rest = precedence.core_first(ordering.official_first(rest))
        if self._query.cards and len(self._languages.keywords(self._query.general)) > ABOUT_THE_CARD_ITSELF:
            rest = ordering.rule_first(rest)
        cards_own = reader.named([*(("card", card) for card in mentioned), *errata], "")
        matches = ordering.with_room_for(list(filter(self._allows, cards_own)), [*first, *rest], request.k)
        if reader.saw_stale:
            request_repair(self._game)
        return Outcome(
            self._query,
            self._languages,
            self._index.model if self._embedder else "",
            ordering.with_falling_scores(matches),
            asked,
            self._notice,
            self._degraded or reader.saw_stale,
        )

    def _load_embedder(self) -> "Embedder | None":
        if self._request.strategy == Strategy.KEYWORDS:
            return None
        wanted = self._languages.embedding_model
        if self._index.model != wanted and not loading.failure(wanted):
            request_repair(self._game)
        try:
            return loading.embedder(self._index.model or wanted, wait=False)
        except ModelUnavailable as error:
            self._notice, self._degraded = keywords_only(str(error)), settings.SEARCH_MODELS
            return None

    def _in_force(self) -> np.ndarray:
        """Editions count from the day asked about; rulings and errata only as far as the reader may know."""
        index, rules = self._index, self._request.rules
        rows = index.in_force(rules.known_day)
        for edition in rules.editions:
            if edition.effective_date and edition.effective_date > rules.known_day:
                printed = (index.books == edition.book_id) & ~np.isin(index.kinds, ["ruling", "erratum"])
                rows = np.where(printed, index.in_force(edition.effective_date), rows)
        return rows

    def _in_scope(self) -> np.ndarray:
        index, request = self._index, self._request
        included = np.isin(index.books, [0, *(edition.book_id for edition in request.editions)])
        if request.without_rulings:
            included &= (index.kinds != "ruling") | ~np.isin(index.owners, list(request.without_rulings))
        if book := request.only_book:
            citing = (index.kinds == "ruling") & np.isin(index.owners, list(self._names.citing_book(book.pk)))
            included &= (index.books == book.pk) | (index.kinds == "term") | citing
        return included

    def _allows(self, match: Match) -> bool:
        """`_in_scope`, for what was found by name and not through the index."""
        request, item = self._request, match.item
        if match.kind not in request.kinds:
            return False
        if isinstance(item, Ruling):
            citing = not request.only_book or item.pk in self._names.citing_book(request.only_book.pk)
            return citing and item.pk not in request.without_rulings
        if match.kind in ("card", "erratum"):
            return not request.only_book or bool(getattr(item, "lineage_id", None))

        return getattr(item, "edition_id", None) in [None, *(edition.pk for edition in request.editions)]

    def _wordings(self) -> tuple[Wording, Wording]:
        texts = list(dict.fromkeys([self._query.text, self._query.general]))
        embeddings = self._embedder.embed_queries(texts) if self._embedder and self._index.model else None
        found = [
            Wording(self._queries.terms(text), embeddings[place] if embeddings else None)
            for place, text in enumerate(texts)
        ]
        return found[0], found[-1]

    def _scores(self, card_rulings: list[int]) -> np.ndarray:
        request, ranking = self._request, self._ranking
        scores = ranking.scores(request.strategy)
        if self._embedder and ranking.unembedded:
            request_repair(self._game)
            self._degraded = True
            if ranking.unembedded > 0.5:
                self._notice = keywords_only("the rest of the index is still being built")
        scores = ranking.with_loans(scores, self._names.cited_rules, rulings_shown="ruling" in request.kinds)
        scores[ranking.owned("ruling", card_rulings)] += ABOUT_NAMED_CARD
        for kind in KINDS:
            scores[ranking.kinds == kind] += KIND_BIAS.get(kind, 0) if kind in request.kinds else -np.inf
        for edition in request.editions:
            scores[ranking.books == edition.book_id] += self._bias(edition.book)
        return ranking.refined(scores) if request.strategy == Strategy.RERANKED else scores

    def _bias(self, book: Book) -> float:
        if book in self._request.prefer_books:
            return PREFERRED_BOOK
        others = [edition.book.priority for edition in self._request.editions]
        return DEFERRING_BOOK * (book.pk in self._deferring) - HIGHER_PRIORITY * (book.priority < max(others))

    def _editors_choice(self, rules: Iterable[Rule | None], why: str, scores: np.ndarray) -> list[Match]:
        """For each of these rules, the best passage of it or its items."""
        found: list[Match] = []
        for rule in filter(None, rules):
            places = self._ranking.showing([member.lineage_id for member in rule.walk()])
            matches = self._read(places[scoring.best(scores[places], 1)], scores)
            for match in matches or self._reader.rule(rule, "")[:1]:
                match.exact, match.chosen, match.defers = why, rule, False
                found.append(match)
        return found

    def _leaders(self, scores: np.ndarray) -> list[Match]:
        """The best passages. The core books' best is early among them, so that it is reranked."""
        ranking = self._ranking
        places = scoring.best(scores, max(2 * self._request.k + RERANKED, CANDIDATES))
        if self._deferring:
            is_core = (ranking.kinds == "section") & ~np.isin(ranking.books, self._deferring)
            core = scoring.best(np.where(is_core, scores, -np.inf), 1)
            places = np.concatenate([places, np.setdiff1d(core, places)])
        matches = self._read(places, scores)
        if self._request.strategy == Strategy.RERANKED:
            matches = general_first(self._query.general, matches, self._languages)
        return precedence.core_first(matches, within=np.inf)

    def _needs_reranking(self, ranked: list[Match]) -> bool:
        if self._request.strategy != Strategy.RERANKED or not (self._embedder and ranked):
            return False
        nearest = ranked[0].prepared
        is_settled = nearest and nearest.cosine >= SETTLED and not self._query.cards
        return bool(self._languages.reranker_model) and not is_settled

    def _rerank(self, matches: list[Match]) -> None:
        query, chosen = self._query, matches[:RERANKED]
        logits = score_pairs(
            self._languages.reranker_model,
            [
                (query.general if match.kind == "section" else query.text, match.passage.text)
                for match in chosen
            ],
        )
        if not logits:
            self._degraded |= logits is None and not loading.failure(self._languages.reranker_model)
            self._notice = self._notice or not_reranked(self._languages)
            return
        for match, logit in zip(chosen, logits, strict=True):
            match.logit = logit
        for match in matches:
            match.score += min(logits) if match.logit is None else match.logit

    def _read(self, places: np.ndarray, scores: np.ndarray) -> list[Match]:
        found = self._reader.matches([self._index.entries[row] for row in self._ranking.rows[places]])
        for match, place in zip(found, places, strict=True):
            if match:
                cosine = float(self._ranking.cosines[place])
                match.score, match.cosine = float(scores[place]), None if np.isnan(cosine) else cosine
                match.defers = self._ranking.books[place] in self._deferring
                match.prepared = self._ranking.questions.nearest(place)
        return [match for match in found if match]
