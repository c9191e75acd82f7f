"""Which rulings are in review. After a change, only those that it may concern are looked at again."""

from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.bulk import in_batches
from corpus.dates import today
from corpus.folding import fingerprint
from corpus.following import Changes, Follower
from corpus.models import Card
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling
from rulings.review import WITH_CITATIONS, Checker, RulingToReview, is_accepted


def doubtful_rulings(rules: RulesInForce) -> frozenset[int]:
    """Pass a later day, or `with_edition` of a draft, to see what is coming."""
    is_present = rules.day == today() and all(edition.is_public for edition in rules.editions)
    return _Doubtful.of(rules.game.pk, rules, key=is_present).ids


def rulings_to_review(rules: RulesInForce) -> list[RulingToReview]:
    """Official ones first, and then the newest."""
    ids = sorted(doubtful_rulings(rules))
    rows = Ruling.objects.defer("imported").prefetch_related(WITH_CITATIONS)
    rulings = [one for batch in in_batches(rows, ids) for one in batch]
    rulings.sort(key=lambda one: (one.authority, one.date or date.min, -one.pk), reverse=True)
    rules.load_card_errata(cited.card for ruling in rulings for cited in ruling.citations.all() if cited.card)
    checker = Checker(rules)
    return [RulingToReview(ruling, doubts) for ruling in rulings if (doubts := checker.doubts(ruling))]


class _Doubtful(Follower):
    ids: frozenset[int] = frozenset()
    _day = date.min
    _editions: object = None

    def update(self, changes: Changes | None, *context: Any) -> None:
        [rules] = context
        editions = [(edition.pk, edition.stamp) for edition in rules.editions]
        if changes is None:
            ids = _failing(rules, Citation.objects.filter(ruling__game=self.game_id))
        else:
            ids = set(self.ids - changes.get("ruling", set()))
            for rulings in self._concerned(rules, changes, editions != self._editions):
                ids.difference_update(rulings.values_list("pk", flat=True) if ids else ())
                ids |= _failing(rules, Citation.objects.filter(ruling__in=rulings))
        self.ids, self._day, self._editions = frozenset(ids), rules.day, editions

    def _concerned(self, rules: RulesInForce, changes: Changes, has_new_text: bool) -> list[QuerySet[Ruling]]:
        def citing(**cited: Any) -> QuerySet[Ruling]:
            return Ruling.objects.filter(pk__in=Citation.objects.filter(**cited).values("ruling"))

        found, is_another_day = list[QuerySet[Ruling]](), rules.day != self._day
        if is_another_day:
            found.append(Ruling.objects.filter(game=self.game_id, date__range=sorted([rules.day, self._day])))
            found.append(citing(card__in=_changing_cards(self.game_id)))
        if is_another_day or "ruling" in changes:
            found.append(Ruling.objects.filter(superseded_by__gt=0, superseded_by__game=self.game_id))
            found.append(Ruling.objects.filter(pk__in=changes.get("ruling", ())))
        if is_another_day or has_new_text or changes.keys() & {"erratum", "symbol"}:
            found.append(citing(lineage__book__game=self.game_id))
        if changes.keys() & {"erratum", "symbol"}:
            # Its history has the cards that it was on before, and a deleted one leaves none.
            if Erratum.objects.filter(pk__in=changes.get("erratum", ())).count() < len(
                changes.get("erratum", ())
            ):
                return [Ruling.objects.filter(game=self.game_id)]
            found.append(citing(card__in=Erratum.objects.filter(game=self.game_id).values("card")))
            found.append(
                citing(card__in=Erratum.history.filter(id__in=changes.get("erratum", ())).values("card_id"))
            )
        return found + [citing(card__in=changes.get("card", ()))] * ("card" in changes)


def _changing_cards(game_id: int) -> QuerySet[Card]:
    """Those whose text in force may not be the one that is stored."""
    corrected = Erratum.objects.filter(game=game_id).values("card")
    return Card.objects.filter(Q(pk__in=corrected) | ~Q(wordings=[]), game=game_id)


def _failing(rules: RulesInForce, citations: QuerySet[Citation]) -> set[int]:
    """`Checker.holds`, without making an object of each row."""
    standing = Ruling.objects.on(rules.day).filter(pk=OuterRef("ruling"))
    citations = citations.filter(Exists(standing)).exclude(kind=Citation.Kind.MENTION).order_by()
    changing = Card.objects.filter(Q(errata__isnull=False) | ~Q(wordings=[]), pk__in=citations.values("card"))
    cards = {card.pk: card for card in changing.defer("imported").order_by()}
    rules.load_card_errata(cards.values())
    checker, failing = Checker(rules), set()
    columns = "ruling", "lineage", "card", "card__text", "accepted", "ruling__question", "ruling__answer"
    for ruling, lineage, card, text, accepted, question, answer in citations.values_list(*columns).iterator():
        if card:
            prints = [checker.card_print(cards[card]) if card in cards else fingerprint(text)]
        else:
            prints = [checker.rule_print(lineage, numbers) for numbers in (True, False)] if lineage else []
        if prints and not is_accepted(prints, accepted, fingerprint(question, answer)):
            failing.add(ruling)
    return failing
