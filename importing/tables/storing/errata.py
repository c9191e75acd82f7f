"""Storing errata. None is refused for not fitting its text: it is shown beside it and goes to review."""

from dataclasses import dataclass, replace

from corpus.dates import today
from corpus.folding import name_key, plain
from corpus.models import Card
from importing.tables.records import ErratumRecord, Place
from importing.tables.storing.batch import Batch, Target, as_json, last_imported, list_name
from importing.tables.storing.card_finder import CardFinder
from importing.tables.storing.pairing import Pairing
from importing.tables.storing.rule_finder import RuleFinder
from importing.tables.storing.waiting import remembered
from rulings.citations import holder_of
from rulings.errata import Fit
from rulings.in_force import RulesInForce
from rulings.models import Erratum
from rulings.review import fit_in_force
from rulings.spreadsheets import export_id, is_export_id

_COLUMNS = {
    "field": "field",
    "note": "note",
    "effective_date": "date",
    "revoked_date": "revoked",
    "source_name": "source",
    "source_url": "url",
}
_AIM = ("lineage_id", "card_id", "cited_as", "cites_card", "book_id")


@dataclass(frozen=True)
class _Known:
    list: str
    key: str
    exported_as: str
    written: str  # its rule or card, as the file gave it
    subject: str  # the same, as it was found
    before: str
    after: str
    date: str | None
    revoked: str | None


def store_errata(target: Target, cards: CardFinder) -> None:
    rows = _rows(target, cards)
    stored = list(Erratum.objects.filter(game=target.game).order_by("pk"))
    pairing = _pair(list(rows), [_known(erratum) for erratum in stored])
    batch = Batch(target, Erratum, "errata")
    patch_notes = dict(target.game.patch_notes.values_list("slug", "pk"))
    places = []
    for position, (known, (record, aimed)) in enumerate(rows.items()):
        revoked = record.revoked
        if revoked and record.date and revoked < record.date:
            target.notice(
                record.place, f"is revoked on {revoked}, before it takes effect, so it never applies."
            )
            revoked = record.date
        values = {
            "field": record.card_field,
            "before": record.before,
            "after": record.after,
            "note": record.note,
            "effective_date": record.date,
            "revoked_date": revoked,
            "source_name": record.source_name,
            "source_url": record.source_url,
            "is_draft": record.is_draft or target.run.options.draft,
        }
        about = {"list": known.list, "written": known.written, "card": aimed.imported.get("card")}
        if position not in pairing.pairs:
            aimed.key, aimed.patch_note_id = known.key, patch_notes.get(record.patch_note)
            batch.add(aimed, record.place, values, about)
            places.append((aimed, record.place))
            continue
        erratum, old = stored[pairing.pairs[position]], pairing.stored[pairing.pairs[position]]
        if not batch.may_change(erratum, record.place, values):
            continue
        edit = known.exported_as == old.exported_as
        changed = batch.update(
            erratum, record.place, values, about, target.unsaid(record.place, _COLUMNS, values), edit
        )
        # A number that has not changed goes on meaning the rule that it meant.
        unaimed = not (erratum.lineage_id or erratum.card_id)
        renamed = known.written != old.written or "effective_date" in changed
        gone = not (aimed.lineage_id or aimed.card_id)  # as an export names a rule that has been removed
        if known.subject != old.subject and (unaimed or (renamed and not (edit and gone))):
            for name in _AIM:
                setattr(erratum, name, getattr(aimed, name))
            batch.touch(erratum)
        if erratum.pk in batch.changed:
            places.append((erratum, record.place))
    batch.report_missing(stored, [record.place for record, _ in rows.values()])
    batch.save()
    batch.announce()
    _report_conflicts(target, places)


def _pair(new: list[_Known], old: list[_Known]) -> Pairing[_Known]:
    pairing = Pairing(new, old)

    def same_subject(one: _Known, other: _Known) -> bool:
        issued_again = one.date and other.revoked and other.revoked <= one.date and not one.revoked
        return not issued_again and (one.subject == other.subject or one.written == other.written)

    def corrects(one: _Known, other: _Known) -> bool:
        return same_subject(one, other) and (one.date == other.date or pairing.same_list(one, other))

    pairing.by(lambda e: e.exported_as)
    pairing.by(lambda e: (e.subject, e.before, e.after, e.date))
    pairing.by(lambda e: (e.written, e.before, e.after, e.date))
    pairing.by(lambda e: (e.before, e.after), same_subject)
    pairing.note_reissues()
    pairing.by(lambda e: e.key, lambda one, other: len(one.key) > 8 or corrects(one, other))
    pairing.by(lambda e: e.before, corrects)
    pairing.by(
        lambda e: e.after and (e.after, e.date), lambda a, b: corrects(a, b) and pairing.same_list(a, b)
    )
    pairing.by(lambda e: (e.before, e.after, e.date), pairing.same_list, unique=True)
    return pairing


def _rows(target: Target, cards: CardFinder) -> dict[_Known, tuple[ErratumRecord, Erratum]]:
    """An erratum that is listed for each printing of its card is kept once, and so applied once."""
    rules = RuleFinder(target.game)
    rows: dict[_Known, tuple[ErratumRecord, Erratum]] = {}
    seen = set()
    for record in target.records.errata:
        for aimed in _aimed(target, record, cards, rules):
            exported = is_export_id(record.key)
            known = _Known(
                list_name(record.place),
                "" if exported else record.key,
                record.key if exported else "",
                f"{aimed.book or ''} {aimed.cited_as}".strip() if record.rule else _written_card(aimed),
                _subject(aimed),
                plain(record.before),
                plain(record.after),
                as_json(record.date),
                as_json(record.revoked),
            )
            if (
                change := (replace(known, list="", key="", exported_as="", written=""), record.card_field)
            ) not in seen:
                seen.add(change)
                rows[known] = record, aimed
    return rows


def _aimed(target: Target, record: ErratumRecord, cards: CardFinder, rules: RuleFinder) -> list[Erratum]:
    errata = []
    later = "The erratum was kept, and applies once that is settled."
    if record.card:
        found_cards = cards.find(record.card)
        for found in found_cards:
            errata.append(
                Erratum(game=target.game, card=found.card, cited_as=found.cited_as[:300], cites_card=True)
            )
            if found.problem:
                target.notice(record.place, f"{found.problem}. {later}")
                errata[-1].imported = {"card": remembered(record.card)} if len(found_cards) == 1 else {}
    elif record.rule:
        for one in rules.find(record.rule, record.date):
            erratum = Erratum(
                game=target.game,
                cited_as=one.cited_as[:300],
                book=one.book,
                before=record.before,
                after=record.after,
            )
            erratum.lineage_id = holder_of(erratum, one.rule).lineage_id if one.rule else None
            errata.append(erratum)
            if one.remark:
                target.notice(record.place, f"{one.remark}." if one.rule else f"{one.remark}. {later}")
    return errata


def _written_card(erratum: Erratum) -> str:
    return f"card {erratum.card.code}" if erratum.card else _subject(erratum)


def _subject(erratum: Erratum) -> str:
    if erratum.card_id or erratum.lineage_id:
        return f"card {erratum.card_id}" if erratum.card_id else f"rule {erratum.lineage_id}"
    return f"? {name_key(erratum.cited_as)}"


def _known(erratum: Erratum) -> _Known:
    before, after, date = last_imported(erratum, "before", "after", "effective_date").values()
    return _Known(
        erratum.imported.get("list", ""),
        erratum.key,
        export_id(erratum, erratum.before, erratum.after),
        erratum.imported.get("written", ""),
        _subject(erratum),
        plain(before),
        plain(after),
        date,
        as_json(erratum.revoked_date),
    )


def _report_conflicts(target: Target, places: list[tuple[Erratum, Place]]) -> None:
    views: dict[object, RulesInForce] = {}
    cards: list[Card] = [erratum.card for erratum, _ in places if erratum.card]
    for erratum, place in places:
        day = max(today(), erratum.effective_date or today())
        if day not in views:
            views[day] = RulesInForce(target.game, day)
            views[day].load_card_errata(cards)
        if (erratum.card_id or erratum.lineage_id) and fit_in_force(erratum, views[day])[0] == Fit.CONFLICT:
            target.notice(
                place,
                f"does not fit the text of {erratum.cited_as}, so it is shown beside it, for review.",
            )
