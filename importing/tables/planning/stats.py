"""How the stats that a card list brings are to be shown. What an editor has set stays."""

from corpus.models import Card
from corpus.stats import found_on, inferred, is_for_readers, usual_place
from importing.tables.planning.batch import Target
from importing.tables.planning.card_groups import card_values
from importing.tables.records import Place


def plan_stats(target: Target) -> None:
    records = target.records.cards
    stored = {stat.name: stat for stat in target.game.stats.all()}
    found = found_on(Card(**card_values(record)) for record in records)
    # A corpus folder's fields were written for readers, but a table may have a column of notes.
    tabled = [
        record for record in records if (record.place.file, record.place.sheet) in target.records.absent
    ]
    target.plan.restated += [stat for name, stat in stored.items() if name in found]
    order, hidden = max((stat.order for stat in stored.values()), default=0), []
    for name in sorted((name for name in found if name not in stored and len(name) <= 300), key=usual_place):
        values, is_box = found[name]
        stat = inferred(name, values, is_box=is_box)
        order += 10
        stat.game, stat.order, stat.hidden = (
            target.game,
            order,
            bool(tabled) and not is_for_readers(name, values),
        )
        target.plan.add(stat, shown=False, history=False)
        hidden += [name] * stat.hidden
    if hidden:
        target.notice(
            Place(tabled[0].place.file),
            f"columns hidden from readers, until an editor shows them under Stats: {', '.join(hidden[:20])}.",
        )
