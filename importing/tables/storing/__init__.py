"""Writing records to a game: in bulk, in the import's one transaction, and in place where they are known."""

from dataclasses import replace

from corpus.errors import InvalidInput
from importing.run import ImportRun
from importing.tables.records import Notice, Place, Records
from importing.tables.storing.batch import Target
from importing.tables.storing.card_finder import CardFinder
from importing.tables.storing.cards import store_cards
from importing.tables.storing.errata import store_errata
from importing.tables.storing.legality import store_legality
from importing.tables.storing.rulings import store_rulings
from importing.tables.storing.terms import store_terms
from importing.tables.storing.waiting import attach_waiting


def store(run: ImportRun, records: Records) -> None:
    """Counts and notices go to `run.report`. Store first the books and patch notes that records cite."""
    if run.options.draft:
        records = _drafts_only(run, records)
    with run.writing() as game:
        target = Target(run, game, records)
        run.progress("Storing", 0, len(records))
        batch = store_cards(target) if records.cards else None
        cards = CardFinder(game)
        if batch:
            if batch.added or batch.changed:
                attach_waiting(target, cards)
            batch.announce()
        if records.terms:
            store_terms(target)
        if records.errata:
            store_errata(target, cards)
        if records.legality:
            store_legality(target, cards)
        if records.rulings:
            store_rulings(target, cards)
        ordered = sorted(
            dict.fromkeys(target.notices), key=lambda n: (n.place.file, n.place.sheet, n.place.number)
        )
        run.report.warnings += map(str, ordered)


def _drafts_only(run: ImportRun, records: Records) -> Records:
    kinds = " and ".join(kind for kind in ("cards", "terms", "legality") if getattr(records, kind))
    if not kinds:
        return records
    if not (records.rulings or records.errata or run.report.editions):
        raise InvalidInput(
            f"{run.report.source} holds {kinds}, which cannot be drafts. "
            "Check it with --dry-run, then import it without --draft."
        )
    notice = Notice(Place(run.report.source), f"its {kinds} cannot be drafts, and were left out.")
    return replace(records, cards=[], terms=[], legality=[], notices=[notice, *records.notices])
