"""Planning errata. None is refused for not fitting its text: it is shown beside it and goes to review."""

from collections import defaultdict
from dataclasses import dataclass, replace

from corpus.dates import today
from corpus.folding import name_key, plain
from corpus.models import Lineage
from corpus.naming import matching_book
from corpus.tree import Rule
from importing.merging import Values, as_json
from importing.tables.planning.batch import Batch, Target, last_imported
from importing.tables.planning.exported import Edits, deleted_since, disown_copies
from importing.tables.planning.pairing import Pairing
from importing.tables.planning.waiting import remembered
from importing.tables.records import ErratumRecord, Place
from rulings.card_text import card_in_force
from rulings.citations import holder_of
from rulings.errata import Fit, correct
from rulings.models import Erratum
from rulings.quoting import Quoter
from rulings.spreadsheets import Cells, exported_uid

_COLUMNS = {
    "field": "field",
    "note": "note",
    "effective_date": "date",
    "revoked_date": "revoked",
    "source_name": "source",
    "source_url": "url",
}
_EXPORTED = {name: [column] for name, column in _COLUMNS.items()} | {
    "before": ["before"],
    "after": ["after"],
    "is_draft": ["status"],
    "aim": ["rule", "book", "card"],
}
_LATER = "The erratum was kept, and applies once that is settled."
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


@dataclass(frozen=True)
class _Row:
    record: ErratumRecord
    aimed: Erratum  # unsaved, with nothing but its rule or card
    remark: str  # why it has neither, or what to check


def plan_errata(target: Target) -> None:
    uids = dict(Lineage.objects.filter(book__game=target.game).values_list("pk", "uid"))
    disown_copies(target.records.errata)
    rows = _rows(target, uids)
    stored = list(Erratum.objects.filter(game=target.game).select_related("card", "book").order_by("pk"))
    pairing = _pair(list(rows), [_known(erratum, uids) for erratum in stored])
    batch, cells = Batch(target, "errata", Erratum, stored), Cells(target.game)
    deleted = deleted_since(target.plan, Erratum, [row.record.key for row in rows.values()])
    patch_notes = dict(target.game.patch_notes.values_list("slug", "pk"))
    places = []
    for position, (known, row) in enumerate(rows.items()):
        record, erratum, values = row.record, row.aimed, _values(target, row.record)
        about = {"list": known.list, "written": known.written, "card": erratum.imported.get("card")}
        if position not in pairing.pairs:
            erratum.key, erratum.patch_note_id = known.key, patch_notes.get(record.patch_note)
            if record.key in deleted:
                target.plan.tell("erratum", erratum.cited_as, "kept", "existence", "deleted", record.after)
                continue
            if not batch.add(erratum, record, values, about | {"aim": known.subject}):
                continue
        else:
            erratum, old = stored[pairing.pairs[position]], pairing.stored[pairing.pairs[position]]
            if not batch.may_change(erratum, record, values):
                continue
            if known.exported_as == old.exported_as:
                edits = Edits(target.plan, record, erratum, cells, _EXPORTED)
                batch.take_edits(erratum, record, values, edits)
                if "aim" in edits.fields and _is_aimed(row.aimed):
                    _aim(batch, erratum, row, known, old, edits.base("aim", known.subject, old.subject))
            else:
                base = erratum.imported.get("aim", "?")
                skip = target.unsaid(record.place, _COLUMNS, values)
                skip |= {"is_draft"} if batch.keeps_status(erratum, record, _was_published) else set()
                skip |= {"effective_date"} if batch.keeps_date(record) else set()
                changed = batch.update(erratum, record, values, about, skip)
                # A number that has not changed goes on meaning the rule that it meant.
                if known.written != old.written or "effective_date" in changed or not _is_aimed(erratum):
                    _aim(batch, erratum, row, known, old, old.subject if base.startswith("?") else base)
                    batch.note(erratum, {"aim": known.subject})
        if row.remark and (_is_aimed(row.aimed) or not _is_aimed(erratum)):
            target.notice(record.place, row.remark)
        if erratum.pk is None or target.plan.is_changed(erratum):
            places.append((erratum, record.place))
    batch.finish("errata")
    _report_misfits(target, stored, places)


def _values(target: Target, record: ErratumRecord) -> Values:
    revoked = record.revoked
    if revoked and record.date and revoked < record.date:
        target.notice(record.place, f"is revoked on {revoked}, before it takes effect, so it never applies.")
        revoked = record.date
    return {
        "field": record.card_field,
        "before": record.before,
        "after": record.after,
        "note": record.note,
        "effective_date": record.date,
        "revoked_date": revoked,
        "source_name": record.source_name,
        "source_url": record.source_url,
        "is_draft": record.is_draft or target.plan.options.draft,
    }


def _aim(batch: Batch[Erratum], erratum: Erratum, row: _Row, new: _Known, old: _Known, base: str) -> None:
    links = {name: getattr(row.aimed, name) for name in _AIM} | {"card_id": row.aimed.card}
    shown = str(erratum.card or erratum.lineage or erratum.cited_as), row.aimed.cited_as
    batch.aim(erratum, links, new.subject, old.subject, base, shown)


def _was_published(erratum: Erratum) -> bool:
    return erratum.is_public or erratum.history.filter(is_draft=False).exists()


def _is_aimed(erratum: Erratum) -> bool:
    return bool(erratum.lineage_id or erratum.card_id)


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
    # Other words from another day are a further erratum.
    pairing.by(
        lambda e: e.before, lambda a, b: corrects(a, b) and (a.date == b.date or not (a.date and b.date))
    )
    pairing.by(
        lambda e: e.after and (e.after, e.date), lambda a, b: corrects(a, b) and pairing.same_list(a, b)
    )
    pairing.by(lambda e: (e.before, e.after, e.date), pairing.same_list, unique=True)
    return pairing


def _rows(target: Target, uids: dict[int, str]) -> dict[_Known, _Row]:
    """An erratum that is listed for each printing of its card is kept once, and so applied once."""
    rows: dict[_Known, _Row] = {}
    seen, quoter = set(), Quoter(target.game)
    for given in target.records.errata:
        for row in _aimed(target, given, quoter):
            record = row.record
            aimed, exported = row.aimed, exported_uid(record.key)
            subject = _subject(aimed, uids)
            written = f"card {aimed.card.code}" if aimed.card else subject
            known = _Known(
                target.list_of(record.place),
                "" if exported else record.key,
                exported,
                f"{aimed.book or ''} {aimed.cited_as}".strip() if record.rule else written,
                subject,
                plain(record.before),
                plain(record.after),
                as_json(record.date) if record.has_own_date or not target.plan.options.effective else None,
                as_json(record.revoked),
            )
            if (change := (replace(known, list="", key="", written=""), record.card_field)) not in seen:
                seen.add(change)
                rows[known] = row
    return rows


def _aimed(target: Target, record: ErratumRecord, quoter: Quoter) -> list[_Row]:
    rows, game = [], target.game
    if record.card:
        found_cards = target.cards.find(record.card)
        for found in found_cards:
            erratum = Erratum(game=game, card=found.card, cited_as=found.cited_as[:300], cites_card=True)
            if found.problem and len(found_cards) == 1:
                erratum.imported = {"card": remembered(record.card)}
            rows.append(_Row(record, erratum, found.problem and f"{found.problem}. {_LATER}"))
    elif record.rule:
        for one in target.rules.find(record.rule, record.date):
            stored = _as_stored(record, one.rule, quoter) if one.rule else record
            erratum = Erratum(
                game=game,
                cited_as=one.cited_as[:300],
                book=one.book,
                before=stored.before,
                after=stored.after,
            )
            erratum.lineage_id = holder_of(erratum, one.rule).lineage_id if one.rule else None
            remark = one.remark and (f"{one.remark}." if one.rule else f"{one.remark}. {_LATER}")
            rows.append(_Row(stored, erratum, remark))
    elif record.unplaced:
        books, named = target.rules.books, target.plan.options.book
        book = matching_book(books, named) if named else next(iter(books), None)
        remark = f"“{record.unplaced[:60]}” could not be placed, so the erratum is kept for an editor."
        remark += "" if book else " Import the rulebook and then this file again, to have it placed."
        rows.append(_Row(record, Erratum(game=game, cited_as=record.unplaced[:300], book=book), remark))
    return rows


def _as_stored(record: ErratumRecord, rule: Rule, quoter: Quoter) -> ErratumRecord:
    before, after = quoter.as_stored(record.before, record.after, rule.printed)
    return replace(record, before=before, after=after)


def _subject(erratum: Erratum, uids: dict[int, str]) -> str:
    if erratum.card:
        return f"card {erratum.card.uid}"
    return f"rule {uids[erratum.lineage_id]}" if erratum.lineage_id else f"? {name_key(erratum.cited_as)}"


def _known(erratum: Erratum, uids: dict[int, str]) -> _Known:
    before, after, date = last_imported(erratum, "before", "after", "effective_date").values()
    return _Known(
        erratum.imported.get("list", ""),
        erratum.key,
        erratum.uid,
        erratum.imported.get("written", ""),
        _subject(erratum, uids),
        plain(before),
        plain(after),
        date,
        as_json(erratum.revoked_date),
    )


def _report_misfits(target: Target, stored: list[Erratum], places: list[tuple[Erratum, Place]]) -> None:
    """Hold each that is new or changed against its text, with the other errata as they are to be."""
    siblings: dict[tuple[int | None, int | None], list[Erratum]] = defaultdict(list)
    for erratum in sorted(
        [*stored, *(one for one, _ in places if one.pk is None)], key=lambda one: one.position
    ):
        siblings[erratum.card_id, erratum.lineage_id] += [erratum] * erratum.is_public
    for erratum, place in places:
        day, others = (
            max(today(), erratum.effective_date or today()),
            siblings[erratum.card_id, erratum.lineage_id],
        )
        if not (_is_aimed(erratum) and erratum.is_public and erratum.applies_on(day)):
            continue
        rule = target.rules.citer.rules_on(day).locate(erratum.lineage_id)
        if erratum.card:
            texts = list(card_in_force(erratum.card, others, day).fields.values())
            target.plan.reworded_cards.add(erratum.card.pk)
        else:
            texts = [correct(rule.printed, others, day)] if rule else []
            target.plan.reworded_rules |= {
                one.lineage_id for one in ([rule, *rule.ancestors] if rule else ())
            }
        fits = [fit for text in texts for other, fit in text.errata if other is erratum]
        if not fits or fits[0] == Fit.CONFLICT:
            target.notice(
                place, f"does not fit the text of {erratum.cited_as}, so it is shown beside it, for review."
            )
