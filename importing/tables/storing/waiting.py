"""Attaching what named a card before the card was there.

`rulings.retrying` does so for plain names. A table may also have given a list of names, or a name with an id.
"""

from corpus.changes import announce
from corpus.models import Card, Legality
from importing.tables.records import CardRef
from importing.tables.storing.batch import Target, Values, save_changes
from importing.tables.storing.card_finder import CardFinder
from rulings.citations import Citer
from rulings.models import Citation, Erratum


def remembered(ref: CardRef) -> Values:
    return {"name": ref.name, "key": ref.key, "stats": [list(stat) for stat in ref.stats]}


def attach_waiting(target: Target, finder: CardFinder) -> None:
    game, journal = target.game, target.run.journal
    errata = [e for e in game.errata.filter(card=None, cites_card=True) if _attach(e, e.cited_as, finder)]
    entries = [entry for entry in game.legality.filter(card=None) if _attach(entry, entry.card_name, finder)]
    for rows in (errata, entries):
        journal.changing(rows)
        save_changes(rows)

    citer = Citer(game)
    replaced, added = [], []
    waiting = Citation.objects.filter(ruling__game=game, kind=Citation.Kind.CARD, card=None)
    for citation in waiting.select_related("ruling"):
        found = finder.find(CardRef(citation.cited_as))
        if not any(one.card for one in found):
            found = finder.find(CardRef(key=citation.cited_as))
        if any(one.card for one in found):
            replaced.append(citation)
            citer.rules_on(citation.ruling.date).load_card_errata(finder.cards.values())
            # Under the name that it gave, by which the next import of its file knows it.
            whole = citation.cited_as if len(found) == 1 else ""
            added += [citer.card(citation.ruling, one.card, whole or one.cited_as) for one in found]
    journal.changing(replaced)
    delete_citations(replaced)
    journal.created(Citation.objects.bulk_create(added, batch_size=500))
    announce(game, [*errata, *entries, *{citation.ruling for citation in added}])


def delete_citations(citations: list[Citation]) -> None:
    for start in range(0, len(citations), 500):
        Citation.objects.filter(pk__in=[citation.pk for citation in citations[start : start + 500]]).delete()


def _attach(item: Erratum | Legality, name: str, finder: CardFinder) -> Card | None:
    about = item.imported.get("card")
    ref = CardRef(about["name"], about["key"], tuple(map(tuple, about["stats"]))) if about else CardRef(name)
    found = finder.find(ref)
    item.card = found[0].card if len(found) == 1 else None
    return item.card
