"""Citations that were kept as written are tried again whenever rules or cards arrive."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from corpus.actions.items import lock
from corpus.card_names import matching_cards, name_keys
from corpus.changes import announce
from corpus.folding import name_key
from corpus.jobs import handler
from corpus.models import Card, Edition, Game
from corpus.signals import content_changed
from corpus.timeline import periods
from rulings.citations import CHECKED, Citer
from rulings.formatting import labels_by_address
from rulings.links import Linker, kinds_of
from rulings.models import Citation, Erratum, Ruling

_FEW = 100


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
        retry_cards(game, ids if kind == "card" and len(ids) <= _FEW else None)
    if kind in ("edition", "section", "card", "printing"):
        retry_links(game, Citation.Kind.RULE if kind in ("edition", "section") else Citation.Kind.CARD)


@handler("retry_undated", every=timedelta(hours=1))
def retry_undated() -> None:
    """Their numbers mean today's editions, and an upcoming one starts with no change to tell of it."""
    citations = Citation.objects.filter(ruling__date=None, lineage=None).exclude(kind=Citation.Kind.CARD)
    errata = Erratum.objects.filter(effective_date=None, lineage=None, card=None, cites_card=False)
    waiting = {*citations.values_list("ruling__game", flat=True), *errata.values_list("game", flat=True)}
    for game in Game.objects.filter(pk__in=waiting):
        with transaction.atomic():
            lock(game)
            retry_rules(game)
            retry_links(game, Citation.Kind.RULE)


def retry_rules(game: Game) -> None:
    waiting = list(
        Citation.objects.filter(ruling__game=game, lineage=None, link="")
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


def retry_cards(game: Game, changed: Sequence[int] | None) -> None:
    """With the cards that have `changed`, only the names that may be theirs."""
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
    if names and changed is not None:
        own = game.cards.filter(pk__in=changed).prefetch_related("printings")
        keys = {key for card in own for key in _keys_of(card)}
        names = {name for name in names if any(f"{key} ".startswith(tuple(keys)) for key in name_keys(name))}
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
    Citation.objects.bulk_update(resolved, ["card", *CHECKED], batch_size=100)
    announce(
        game,
        [*_rulings(resolved), *(row for row in errata if row.card), *(row for row in entries if row.card)],
    )


def _keys_of(card: Card) -> list[str]:
    names = [card.name, card.code, *card.aliases, *(printing.code for printing in card.printings.all())]
    return [f"{name_key(name)} " for name in names]


def retry_links(game: Game, kind: str) -> None:
    waiting = Citation.objects.filter(ruling__game=game, lineage=None, card=None).exclude(link="")
    _aim_links(game, [one for one in waiting.select_related("ruling") if kind in kinds_of(one.link)])


def _aim_links(game: Game, citations: Sequence[Citation]) -> None:
    if not citations:
        return
    labels = {one: labels_by_address(one.ruling.formatting).get(one.link, "") for one in citations}
    linker = Linker(Citer(game), {(one.link, label) for one, label in labels.items()})
    cited: dict[int, list[Citation]] = defaultdict(list)
    linking = Citation.objects.filter(ruling__game=game).exclude(link="").values("ruling")
    for one in Citation.objects.filter(ruling__in=linking).only("ruling", "kind", "lineage", "card"):
        cited[one.ruling_id] += [] if one in labels else [one]
    aimed = []
    for citation, label in labels.items():
        if linker.aim(citation, label, cited[citation.ruling_id]):
            aimed.append(citation)
        cited[citation.ruling_id].append(citation)
    Citation.objects.bulk_update(
        aimed, ["kind", "cited_as", "lineage", "book", "card", *CHECKED], batch_size=100
    )
    announce(game, _rulings(aimed))


def _reconsider(game: Game, edition: Edition) -> None:
    """An older edition, imported late, is the one that the rulings of its time were citing."""
    timeline = periods(edition.book)
    [term] = [period for period in timeline if period.edition == edition]
    if term is timeline[-1] or term.start == term.end:
        return
    of_its_time = Citation.objects.filter(book=edition.book, pinned=False, ruling__date__lt=term.end)
    if term is not timeline[0]:
        of_its_time = of_its_time.filter(ruling__date__gte=term.start)
    citations = list(of_its_time.exclude(lineage=None).select_related("ruling", "book"))
    _repoint(game, Citer(game), [one for one in citations if not one.link])
    _aim_links(game, [one for one in citations if one.link])


def _repoint(game: Game, citer: Citer, citations: Sequence[Citation]) -> None:
    resolved = []
    for citation in citations:
        found = citer.candidates(citation.cited_as, citation.ruling.date, citation.book)
        if len(found) == 1:
            citer.attach(citation, found[0], citation.ruling.date)
            resolved.append(citation)
    Citation.objects.bulk_update(resolved, ["lineage", "book", *CHECKED], batch_size=100)
    announce(game, _rulings(resolved))


def _rulings(citations: Sequence[Citation]) -> list[Ruling]:
    return list({citation.ruling for citation in citations})
