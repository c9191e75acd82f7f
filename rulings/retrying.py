"""Citations that were kept as written are tried again whenever rules or cards arrive."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from corpus.changes import announce
from corpus.models import Card, Edition, Game
from corpus.naming import matching_cards
from corpus.signals import content_changed
from corpus.timeline import periods
from rulings.citations import Citer
from rulings.models import Citation, Ruling


@receiver(content_changed)
def _on_change(game: Game, kind: str, ids: Sequence[int], action: str, **kwargs: Any) -> None:
    if action == "deleted":
        return
    if kind in ("edition", "section"):
        retry_rules(game)
    if kind == "edition" and action == "published":
        for edition in Edition.objects.filter(pk__in=ids):
            _reconsider(game, edition)
    if kind in ("card", "printing"):
        retry_cards(game)


def retry_rules(game: Game) -> None:
    waiting = list(
        Citation.objects.filter(ruling__game=game, lineage=None)
        .exclude(kind=Citation.Kind.CARD)
        .select_related("ruling", "book")
    )
    errata = list(game.errata.filter(lineage=None, card=None, cites_card=False).exclude(cited_as=""))
    if not waiting and not errata:
        return
    citer = Citer(game)
    _repoint(game, citer, waiting)
    aimed = [erratum for erratum in errata if len(citer.aim(erratum, erratum.cited_as, erratum.book)) == 1]
    game.errata.bulk_update(aimed, ["lineage"])
    announce(game, aimed)


def retry_cards(game: Game) -> None:
    waiting = Citation.objects.filter(ruling__game=game, kind=Citation.Kind.CARD, card=None).select_related(
        "ruling"
    )
    citations, errata = list(waiting), list(game.errata.filter(card=None, lineage=None, cites_card=True))
    entries = list(game.legality.filter(card=None))
    names = (
        {row.cited_as for row in citations}
        | {row.cited_as for row in errata}
        | {row.card_name for row in entries}
    )
    cards: dict[str, Card] = {
        name: found[0] for name in names if len(found := matching_cards(game, name)) == 1
    }
    if not cards:
        return
    for erratum in errata:
        erratum.card = cards.get(erratum.cited_as)
    for entry in entries:
        entry.card = cards.get(entry.card_name)
    game.errata.bulk_update(errata, ["card"])
    game.legality.bulk_update(entries, ["card"])
    citer = Citer(game)
    resolved = [citation for citation in citations if citation.cited_as in cards]
    for citation in resolved:
        citation.card = cards[citation.cited_as]
        citer.check(citation, citation.ruling.date)
    Citation.objects.bulk_update(resolved, ["card", "accepted", "checked_wording"], batch_size=100)
    announce(
        game,
        [*_rulings(resolved), *(row for row in errata if row.card), *(row for row in entries if row.card)],
    )


def _reconsider(game: Game, edition: Edition) -> None:
    """An older edition, imported late, is the one that the rulings of its time were citing."""
    timeline = periods(edition.book)
    [term] = [period for period in timeline if period.edition == edition]
    if term is timeline[-1] or term.start == term.end:
        return
    of_its_time = Citation.objects.filter(book=edition.book, pinned=False, ruling__date__lt=term.end)
    if term is not timeline[0]:
        of_its_time = of_its_time.filter(ruling__date__gte=term.start)
    _repoint(game, Citer(game), list(of_its_time.exclude(lineage=None).select_related("ruling", "book")))


def _repoint(game: Game, citer: Citer, citations: Sequence[Citation]) -> None:
    resolved = []
    for citation in citations:
        found = citer.candidates(citation.cited_as, citation.ruling.date, citation.book)
        if len(found) == 1:
            citer.attach(citation, found[0], citation.ruling.date)
            resolved.append(citation)
    Citation.objects.bulk_update(resolved, ["lineage", "book", "accepted", "checked_wording"], batch_size=100)
    announce(game, _rulings(resolved))


def _rulings(citations: Sequence[Citation]) -> list[Ruling]:
    return list({citation.ruling for citation in citations})
