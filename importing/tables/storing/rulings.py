"""Storing rulings."""

from django.utils import timezone

from corpus.actors import account
from importing.tables.storing.batch import Batch, Target, Values, list_name
from importing.tables.storing.card_finder import CardFinder
from importing.tables.storing.rule_finder import RuleFinder
from importing.tables.storing.ruling_citations import Citations
from importing.tables.storing.ruling_pairs import pair_rulings
from importing.tables.storing.ruling_rows import RulingRow, ruling_rows
from rulings.models import Ruling
from rulings.review import WITH_CITATIONS
from rulings.spreadsheets import is_export_id

_COLUMNS = {
    "question": "question",
    "topic": "topic",
    "number": "number",
    "authority": "official",
    "source_name": "source",
    "source_url": "url",
    "date": "date",
    "status_note": "status_note",
}


def store_rulings(target: Target, cards: CardFinder) -> None:
    rules = RuleFinder(target.game)
    rows = ruling_rows(target, cards, rules)
    stored = list(Ruling.objects.filter(game=target.game).order_by("pk").prefetch_related(WITH_CITATIONS))
    pairing = pair_rulings(rows, stored)
    writer = _Writer(target, Citations(target, rules.citer, cards.cards.values()))
    for position, row in enumerate(rows):
        target.run.progress("Storing rulings", position, len(rows))
        if position not in pairing.pairs:
            writer.add(row)
            continue
        ruling = stored[pairing.pairs[position]]
        new, old = pairing.incoming[position], pairing.stored[pairing.pairs[position]]
        if not writer.batch.may_change(ruling, row.record.place, writer.values(row)):
            continue
        # The same words in another list add that list's cards to the ruling, and correct nothing.
        repeat = (new.question, new.answer) == (old.question, old.answer) and not (new.number or new.key)
        shared = repeat and not pairing.same_list(new, old) and old.list not in row.tokens
        writer.update(ruling, row, shared=shared, edit=new.exported_as == old.exported_as)
    writer.batch.report_missing(stored, [row.record.place for row in rows])
    writer.save()


class _Writer:
    def __init__(self, target: Target, citations: Citations) -> None:
        self.target = target
        self.citations = citations
        self.batch = Batch(target, Ruling, "rulings")

    def values(self, row: RulingRow) -> Values:
        record = row.record
        status = record.status or Ruling.Status.PUBLISHED.value
        if self.target.run.options.draft and status != Ruling.Status.IN_REVIEW:
            status = Ruling.Status.DRAFT.value
        return {
            "question": record.question,
            "answer": record.answer,
            "topic": record.topic,
            "number": record.number,
            "kind": record.kind or ("card" if row.cards else "general"),
            "authority": "official" if record.official else "community",
            "source_name": record.source_name,
            "source_url": record.source_url,
            "date": record.date,
            "status": status,
            "status_note": record.status_note,
        }

    def add(self, row: RulingRow) -> None:
        record = row.record
        key = "" if is_export_id(record.key) else record.key
        ruling = Ruling(game=self.target.game, key=key, created_by=account(self.target.run.by))
        self.batch.add(ruling, record.place, self.values(row), {"list": list_name(record.place)})
        wanted = self.citations.wanted(ruling, row)
        ruling.imported["cites"] = _cites(row, list(wanted))
        self.citations.added += wanted.values()

    def update(self, ruling: Ruling, row: RulingRow, *, shared: bool, edit: bool) -> None:
        place, values = row.record.place, self.values(row)
        skip = self.target.unsaid(place, _COLUMNS, values)
        no_cards = self.target.lacks(place, "cards", "card_id") and not row.cards
        skip |= {"kind"} if no_cards and not row.record.kind else set()
        skip |= {"status"} if ruling.status == Ruling.Status.SUPERSEDED and row.record.status else set()
        if shared:
            skip |= {
                n
                for n in values
                if getattr(ruling, n) not in ("", None, "community", "general") or not values[n]
            }
        about = {} if shared else {"list": list_name(place)}

        cites: dict[str, list[str]] = ruling.imported.get("cites", {})
        replaced = {*row.tokens} if shared else {*row.tokens, ruling.imported.get("list", "")}
        base = {token for name in replaced for token in cites.get(name, [])}
        # What the file has no column for, it does not take away.
        unsaid = ("card",) * no_cards + ("rule",) * self.target.lacks(place, "rules")
        carried = sorted(token for token in base if token.startswith(unsaid))
        rest = {name: tokens for name, tokens in cites.items() if name not in replaced}
        others = {*carried, *(token for tokens in rest.values() for token in tokens)}

        changed = self.batch.update(ruling, place, values, about, skip, edit)
        wanted = self.citations.wanted(ruling, row)
        self.batch.update(ruling, place, {}, {"cites": rest | _cites(row, [*wanted, *carried])}, edit=edit)
        recited, disputed = self.citations.reconcile(
            ruling, wanted, base, others, redated="date" in changed, edit=edit
        )
        if recited:
            self.batch.touch(ruling)
        if disputed:
            self.batch.report_edit(ruling, place, "citations")

    def save(self) -> None:
        now = timezone.now()
        for ruling in (*self.batch.added, *self.batch.changed.values()):
            if ruling.status == Ruling.Status.PUBLISHED:
                ruling.published_at = ruling.published_at or now
        self.citations.close_history()
        self.batch.save()
        self.citations.save()
        self.batch.announce()


def _cites(row: RulingRow, tokens: list[str]) -> dict[str, list[str]]:
    """By list. Those that no row gives in so many words go to the ruling's first."""
    listed = {token for given in row.tokens.values() for token in given}
    unlisted = [token for token in tokens if token not in listed and not token.startswith("mention:")]
    first = list_name(row.record.place)
    return row.tokens | {first: row.tokens[first] + unlisted}
