"""Reading index entries back from the database, so that only what is published and in force is ever shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from assistant.search import passages
from assistant.search.entries import card_names
from assistant.search.passages import Passage, Piece
from assistant.search.prepared import Nearest
from assistant.search.stores import Entry
from corpus.models import Term
from corpus.tree import Rule, tree_of
from rulings.card_text import CardInForce
from rulings.in_force import RulesInForce
from rulings.models import Erratum, Ruling

MAX_PASSAGES = 6

Found = tuple[Rule | Ruling | Erratum | CardInForce | Term, list[Passage]]


@dataclass(eq=False)
class Match:
    kind: str
    item: Rule | Ruling | Erratum | CardInForce | Term  # for a section, the rule that heads the passage
    passage: Passage
    score: float = 0.0
    logit: float | None = None  # the reranker's: from about -11 (unrelated) to 11 (answers the query)
    cosine: float | None = None
    prepared: Nearest | None = None
    # Why it is first whatever its score: "ref", "name", "alias", "question" (an editor's), or "card".
    exact: str = ""
    chosen: Rule | None = None  # the rule that the editor gave that alias or question
    defers: bool = False  # It is from an optional book, and the core books decide this question.

    @property
    def authority(self) -> str | None:
        return self.item.authority if isinstance(self.item, Ruling) else None

    @property
    def key(self) -> tuple[str, int, int]:
        """A book gives a hit for each passage, and anything else one hit in all."""
        if isinstance(self.item, Rule):
            return self.kind, self.item.lineage_id, self.passage.digest
        return self.kind, self.item.card.pk if isinstance(self.item, CardInForce) else self.item.pk, 0


class Reader:
    def __init__(self, rules: RulesInForce, icons: Mapping[str, str]) -> None:
        self._rules, self._icons = rules, icons
        self._read: dict[tuple[str, int], Found | None] = {}
        self.saw_stale = False

    def matches(self, entries: Sequence[Entry]) -> list[Match | None]:
        """None for what is no longer in force. Where the wording has changed, the match has the new one."""
        self._load([(entry.kind, entry.owner) for entry in entries])
        found: list[Match | None] = []
        for entry in entries:
            item, current = self._read[entry.kind, entry.owner] or (None, [])
            same = [passage for passage in current if passage.digest == entry.digest]
            self.saw_stale |= not same
            chosen = same or current[entry.part : entry.part + 1]
            found.append(Match(entry.kind, item, chosen[0]) if item and chosen else None)
        return found

    def named(self, items: Sequence[tuple[str, int]], exact: str) -> list[Match]:
        """The first passage of each of these that is in force, whether or not it is indexed yet."""
        self._load(items)
        read = [(kind, self._read[kind, pk]) for kind, pk in items]
        return [Match(kind, found[0], found[1][0], exact=exact) for kind, found in read if found and found[1]]

    def rule(self, rule: Rule, exact: str) -> list[Match]:
        """The first passages of this rule and what is under it."""
        heads = (head for head in rule.walk() if head is rule or passages.heads_passages(head))
        every = (passage for head in heads for passage in passages.rule_passages(head, self._wording))
        found = self._spelled(islice(every, MAX_PASSAGES))
        if found and found[0].rule is not rule:  # It is only a heading.
            found[0] = replace(found[0], pieces=[Piece(rule, ""), *found[0].pieces])
        return [Match("section", rule, passage, exact=exact) for passage in found]

    def _load(self, items: Sequence[tuple[str, int]]) -> None:
        readers: dict[str, Callable[[list[int]], Iterator[tuple[int, Found]]]] = {
            "section": self._sections,
            "ruling": self._rulings,
            "erratum": self._errata,
            "card": self._cards,
            "term": self._terms,
        }
        for kind, read in readers.items():
            if ids := [item[1] for item in set(items) - self._read.keys() if item[0] == kind]:
                found = {pk: (item, self._spelled(parts)) for pk, (item, parts) in read(ids)}
                self._read |= {(kind, pk): found.get(pk) for pk in ids}

    def _spelled(self, found: Iterable[Passage]) -> list[Passage]:
        return [passage.with_icons(self._icons) for passage in found]

    def _wording(self, rule: Rule) -> str:
        return self._rules.wording(rule).text

    def _sections(self, ids: list[int]) -> Iterator[tuple[int, Found]]:
        for edition in self._rules.editions:
            for head in filter(None, map(tree_of(edition).by_lineage.get, ids)):
                found = self._rules.kept(
                    ("passages", head), partial(passages.rule_passages, head, self._wording)
                )
                yield head.lineage_id, (head, found)

    def _rulings(self, ids: list[int]) -> Iterator[tuple[int, Found]]:
        rulings = list(self._in_force(Ruling, ids))
        names = card_names(rulings)
        for ruling in rulings:
            yield ruling.pk, (ruling, passages.ruling_passages(ruling, names.get(ruling.pk, [])))

    def _errata(self, ids: list[int]) -> Iterator[tuple[int, Found]]:
        for erratum in self._in_force(Erratum, ids).select_related("card"):
            if erratum.lineage_id is None or self._rules.locate(erratum.lineage_id):
                yield erratum.pk, (erratum, passages.erratum_passages(erratum))

    def _cards(self, ids: list[int]) -> Iterator[tuple[int, Found]]:
        cards = self._rules.known_cards().filter(pk__in=ids)
        for card in self._rules.cards(list(cards)):
            yield card.card.pk, (card, passages.card_passages(card))

    def _terms(self, ids: list[int]) -> Iterator[tuple[int, Found]]:
        terms = Term.objects.filter(game=self._rules.game).defer("imported")
        in_force = self._rules.kept(
            "terms", lambda: terms.in_force(self._rules.day, self._rules.reader).in_bulk()
        )
        for term in filter(None, map(in_force.get, ids)):
            yield term.pk, (term, passages.term_passages(term))

    def _in_force(self, model: Any, ids: list[int]) -> Any:
        return model.objects.in_force(self._rules.day, self._rules.reader).filter(
            game=self._rules.game, pk__in=ids
        )
