"""What an index should hold: every published wording, with the days between which it is in force."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from itertools import islice, pairwise
from typing import Any

from django.db.models import QuerySet

from assistant.search import passages
from assistant.search.passages import Passage
from assistant.search.stores import Entry
from corpus.models import Game
from corpus.stats import Stats
from corpus.symbols import icon_names
from corpus.timeline import periods
from corpus.tree import Rule, Tree, tree_of
from rulings.card_text import card_in_force
from rulings.errata import correct, turning_days
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, PreparedQuestion, Ruling
from rulings.prepared import Wordings

KINDS = ("section", "ruling", "erratum", "card", "term")
_RULINGS_AT_ONCE = 500

Selection = dict[str, set[int]]  # the owners of each kind. A section brings its prepared questions.


@dataclass
class Wanted:
    icons: Mapping[str, str]
    texts: dict[int, str] = field(default_factory=dict)  # by digest
    entries: set[Entry] = field(default_factory=set)
    _latest: dict[tuple[str, int, int, int], Entry] = field(default_factory=dict)

    def next_owner(self) -> None:
        """No entry so far will carry on, so a large game need not keep them twice."""
        self._latest.clear()

    def add(
        self, kind: str, owner: int, found: Iterable[Passage], start: date, end: date, book: int = 0
    ) -> None:
        """Call in date order: a wording that carries on from one period into the next stays one entry."""
        for part, passage in enumerate(found):
            self.add_part(kind, owner, part, passage, start, end, book)

    def add_part(
        self, kind: str, owner: int, part: int, passage: Passage, start: date, end: date, book: int
    ) -> None:
        passage = passage.with_icons(self.icons)
        rules = tuple(dict.fromkeys(piece.rule.lineage_id for piece in passage.pieces))
        length = len(passage.text.split())
        entry = Entry(
            kind, owner, part, passage.digest, length, book, start.toordinal(), end.toordinal(), rules
        )
        latest = self._latest.get(key := (kind, owner, part, passage.digest))
        if start >= end or (latest and latest.end == entry.end):  # Two writers may give the same question.
            return
        if latest and latest._replace(start=latest.end, end=entry.end) == entry:
            self.entries.remove(latest)
            entry = entry._replace(start=latest.start)
        self.entries.add(entry)
        self._latest[key] = entry
        self.texts[passage.digest] = passage.text


def wanted_in(game: Game, selection: Selection | None = None) -> Wanted:
    """For the selected owners, or for the whole game."""

    def selected(kind: str, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(game=game) if selection is None else rows.filter(game=game, pk__in=selection[kind])

    wanted = Wanted(icon_names(game))
    on_rule: dict[int | None, list[Erratum]] = {}
    on_card: dict[int | None, list[Erratum]] = {}
    for erratum in Erratum.objects.published().filter(game=game):
        on_rule.setdefault(erratum.lineage_id, []).append(erratum)
        on_card.setdefault(erratum.card_id, []).append(erratum)

    terms_of_office = [period for book in game.books.all() for period in periods(book)]
    with_books = selection is None or bool(selection["section"])
    questions = list(game.prepared_questions.defer("imported")) if with_books else []
    wordings_of = cache(lambda edition, day: Wordings(RulesInForce(game, day, editions=[edition])))
    for period in terms_of_office if with_books else ():
        tree, book = tree_of(period.edition), period.edition.book_id
        prepared = _by_head(questions, tree)
        owners = (
            tree.by_lineage.keys() if selection is None else selection["section"] & tree.by_lineage.keys()
        )
        for head in filter(passages.heads_passages, map(tree.by_lineage.__getitem__, owners)):
            shown = [*head.ancestors, *head.walk()]
            errata = [erratum for rule in shown for erratum in on_rule.get(rule.lineage_id, [])]
            for start, end in _spans(errata, period.start, period.end):
                found = passages.rule_passages(head, partial(_wording, on_rule, start))
                wanted.add("section", head.lineage_id, found, start, end, book)
                for question in prepared.get(head, []) if found else ():
                    if (wordings := wordings_of(period.edition, start)).holds(question):
                        asked = passages.question_passage(question.text)
                        for part in _parts_for(question, wordings.passage_of(question), found):
                            wanted.add_part("question", head.lineage_id, part, asked, start, end, book)

    hidden = Stats(game).hidden
    for card in selected("card", game.cards.defer("imported").order_by()).iterator():
        wanted.next_owner()
        errata = on_card.get(card.pk, [])
        for first, last in pairwise([date.min, *card.reworded_on, date.max]):
            for start, end in _spans(errata, first, last):
                current = card_in_force(card, errata, start, hidden=hidden)
                since = max(start, card.released or start)
                wanted.add("card", card.pk, passages.card_passages(current), since, end)

    spans = {
        period.edition.pk: (period.start, period.end, period.edition.book_id) for period in terms_of_office
    }
    for term in selected("term", game.terms.defer("imported")):
        if span := spans.get(term.edition_id) if term.edition_id else (date.min, date.max, 0):
            wanted.add("term", term.pk, passages.term_passages(term), *span)

    for erratum in selected("erratum", Erratum.objects.published().select_related("card", "lineage")):
        released = erratum.card and erratum.card.released
        start = max(erratum.effective_date or date.min, released or date.min)
        end = erratum.revoked_date or date.max
        book = erratum.lineage.book_id if erratum.lineage else 0
        wanted.add("erratum", erratum.pk, passages.erratum_passages(erratum), start, end, book)

    rulings = selected("ruling", Ruling.objects.published().select_related("superseded_by").defer("imported"))
    rows = rulings.iterator()
    while batch := list(islice(rows, _RULINGS_AT_ONCE)):
        wanted.next_owner()
        names = card_names(batch)
        for ruling in batch:
            found = passages.ruling_passages(ruling, names.get(ruling.pk, []))
            wanted.add("ruling", ruling.pk, found, ruling.date or date.min, ruling.ends_on or date.max)
    return wanted


def card_names(rulings: Iterable[Any]) -> dict[int, list[str]]:
    """The cards that each ruling is about."""
    names: dict[int, list[str]] = {}
    for ruling, name in Citation.objects.filter(
        ruling__in=rulings, kind=Citation.Kind.CARD, card__isnull=False
    ).values_list("ruling", "card__name"):
        names.setdefault(ruling, []).append(name)
    return names


def heads_showing(game: Game, changed: Collection[int], parents: Collection[int]) -> set[int]:
    """The owners whose passages may differ now that these rules, or items of these parents, have changed."""
    heads = {*changed, *parents}
    for book in game.books.filter(lineages__in=heads).distinct():
        for period in periods(book):
            find: Callable[[int], Rule | None] = tree_of(period.edition).by_lineage.get
            for rule in filter(None, map(find, [*changed, *parents])):
                # Its title heads everything below it, and its length decides how those above are packed.
                below = rule.walk() if rule.lineage_id in changed else ()
                heads.update(relative.lineage_id for relative in [*rule.ancestors, *below])
    return heads


def _by_head(questions: Iterable[PreparedQuestion], tree: Tree) -> dict[Rule, list[PreparedQuestion]]:
    """A question on a bare heading goes with the first text under it."""
    found: dict[Rule, list[PreparedQuestion]] = {}
    for question in questions:
        if own := tree.by_lineage.get(question.lineage_id):
            first = next(rule for rule in own.walk() if not rule.is_bare)
            found.setdefault(passages.head_of(first), []).append(question)
    return found


def _parts_for(question: PreparedQuestion, rules: Sequence[Rule], found: Sequence[Passage]) -> list[int]:
    """Which of a head's passages show the stretch that the question names, or else the most of its rules."""
    own = [(part, piece) for part, one in enumerate(found) for piece in one.pieces if piece.rule is rules[0]]
    is_cut = len({piece.text for _, piece in own}) > 1
    if is_cut and question.stretch is not None and question.stretch < len(own):
        return [own[question.stretch][0]]
    shown = [{piece.rule for piece in passage.pieces} for passage in found]
    shares = [len(one & {*rules}) / len(one | {*rules}) for one in shown]
    return [part for part, share in enumerate(shares) if share == max(shares)]


def _wording(errata: dict[int | None, list[Erratum]], day: date, rule: Rule) -> str:
    return correct(rule.printed, errata.get(rule.lineage_id, []), day).text


def _spans(errata: list[Erratum], start: date, end: date) -> Iterator[tuple[date, date]]:
    return pairwise([start, *(day for day in turning_days(errata) if start < day < end), end])
