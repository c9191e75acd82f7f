"""Attaching what named a card before the card was there.

`rulings.retrying` does so for plain names. A table may also have given a list of names, or a name with an id.
"""

from django.db.models import QuerySet

from corpus.models import Card, Game, Legality
from importing.merging import Values
from importing.tables.planning.batch import Target
from importing.tables.planning.card_finder import CardFinder
from importing.tables.records import CardRef
from rulings.models import Citation, Erratum, Ruling


def remembered(ref: CardRef) -> Values:
    return {"name": ref.name, "key": ref.key, "stats": [list(stat) for stat in ref.stats]}


def is_waiting(game: Game) -> bool:
    return any(rows.exists() for rows in (*_waiting_items(game), _waiting_citations(game)))


def attach_waiting(target: Target) -> None:
    plan, finder, citer = target.plan, target.cards, target.rules.citer
    for items in _waiting_items(target.game):
        for item in items:
            if card := _card_of(item, finder):
                plan.put(item, {"card_id": card})
    rulings: dict[int, Ruling] = {}
    for citation in _waiting_citations(target.game).select_related("ruling"):
        found = finder.find(CardRef(citation.cited_as))
        if not any(one.card for one in found):
            found = finder.find(CardRef(key=citation.cited_as))
        if any(one.card for one in found):
            ruling = rulings.setdefault(citation.ruling_id, citation.ruling)
            citer.rules_on(ruling.date).load_card_errata(finder.cards.values())
            # Under the name that it gave, by which the next import of its file knows it.
            whole = citation.cited_as if len(found) == 1 else ""
            plan.remove(citation, shown=False)
            for one in found:
                plan.add(citer.card(ruling, one.card, whole or one.cited_as), shown=False)
            plan.touch(ruling)
            names = "; ".join(one.cited_as for one in found)
            plan.show(ruling, "updated", "citations", f"{citation.cited_as} (not found)", names)


def _waiting_items(game: Game) -> tuple[QuerySet[Erratum], QuerySet[Legality]]:
    return game.errata.filter(card=None, cites_card=True), game.legality.filter(card=None)


def _waiting_citations(game: Game) -> QuerySet[Citation]:
    return Citation.objects.filter(ruling__game=game, kind=Citation.Kind.CARD, card=None)


def _card_of(item: Erratum | Legality, finder: CardFinder) -> Card | None:
    name = item.cited_as if isinstance(item, Erratum) else item.card_name
    about = item.imported.get("card")
    ref = CardRef(about["name"], about["key"], tuple(map(tuple, about["stats"]))) if about else CardRef(name)
    found = finder.find(ref)
    return found[0].card if len(found) == 1 else None
