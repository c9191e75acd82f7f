"""Planning rulings."""

from django.utils import timezone

from corpus.actors import account
from corpus.folding import fold
from importing.merging import Values
from importing.tables.planning.authority import recognise_publisher
from importing.tables.planning.batch import Batch, Target
from importing.tables.planning.exported import Edits, deleted_since, disown_copies
from importing.tables.planning.ruling_citations import Citations
from importing.tables.planning.ruling_pairs import pair_rulings
from importing.tables.planning.ruling_rows import RulingRow, ruling_rows
from importing.tables.planning.whole_entries import READ_IN_FULL, supersede_entries, with_entries_kept_whole
from rulings.models import Ruling
from rulings.review import WITH_CITATIONS
from rulings.spreadsheets import Cells, exported_uid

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
_EXPORTED = {name: [column] for name, column in _COLUMNS.items()} | {
    **{name: [name] for name in ("answer", "kind", "status")},
    "rule": ["rules", "book"],
    "card": ["cards"],
}
_ENDED = (Ruling.Status.WITHDRAWN, Ruling.Status.SUPERSEDED)


def plan_rulings(target: Target) -> None:
    disown_copies(target.records.rulings)
    recognise_publisher(target)
    rulings = Ruling.objects.filter(game=target.game).order_by("pk").prefetch_related(WITH_CITATIONS)
    stored = list(rulings.iterator(500))  # SQLite takes only so many ids in one query.
    rows = ruling_rows(target, with_entries_kept_whole(target, stored))
    pairing = pair_rulings(target, rows, stored)
    planner = _Planner(target, stored)
    deleted = deleted_since(target.plan, Ruling, [row.record.key for row in rows])
    for position, row in enumerate(rows):
        if position not in pairing.pairs:
            if row.record.key in deleted:
                name = row.record.question or row.record.answer
                target.plan.tell("ruling", name[:90], "kept", "existence", "deleted", row.record.answer)
            else:
                planner.add(row)
            continue
        ruling = stored[pairing.pairs[position]]
        new, old = pairing.incoming[position], pairing.stored[pairing.pairs[position]]
        if not planner.batch.may_change(ruling, row.record, planner.values(row)):
            continue
        if new.exported_as == old.exported_as:
            planner.take_edits(ruling, row)
            continue
        # The same words in another list add that list's cards to the ruling, and correct nothing.
        repeat = (new.question, new.answer) == (old.question, old.answer) and not (new.number or new.key)
        planner.update(
            ruling, row, shared=repeat and not pairing.same_list(new, old) and old.list not in row.tokens
        )
    supersede_entries(target, stored, planner.batch.seen)
    planner.finish()


class _Planner:
    def __init__(self, target: Target, stored: list[Ruling]) -> None:
        self.target, self.plan = target, target.plan
        self.citations = Citations(target)
        self.batch = Batch(target, "rulings", Ruling, stored)
        self.cells = Cells(target.game)

    def values(self, row: RulingRow) -> Values:
        record = row.record
        status = record.status or Ruling.Status.PUBLISHED.value
        if self.plan.options.draft and status != Ruling.Status.IN_REVIEW:
            status = Ruling.Status.DRAFT.value
        return {
            "question": record.question,
            "answer": record.answer,
            "formatting": record.formatting,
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
        key = "" if exported_uid(record.key) else record.key
        ruling = Ruling(game=self.target.game, key=key, created_by=account(self.plan.by))
        about = {"list": self.target.list_of(record.place)} | READ_IN_FULL
        if self.batch.add(ruling, record, self.values(row), about):
            wanted = self.citations.wanted(ruling, row)
            ruling.imported["cites"] = self._cites(row, list(wanted))
            self.citations.add(row, wanted)

    def update(self, ruling: Ruling, row: RulingRow, *, shared: bool) -> None:
        place, values, former = row.record.place, self.values(row), ruling.statement
        skip = self.target.unsaid(place, _COLUMNS, values)
        no_cards = self.target.lacks(place, "cards", "card_id") and not row.cards
        skip |= {"kind"} if no_cards and not row.record.kind else set()
        skip |= {"status"} if ruling.status == Ruling.Status.SUPERSEDED and row.record.status else set()
        skip |= (
            {"status"} if self.batch.keeps_status(ruling, row.record, lambda one: one.published_at) else set()
        )
        skip |= {"date"} if self.batch.keeps_date(row.record) else set()
        if shared:
            skip |= {
                n
                for n in values
                if getattr(ruling, n) not in ("", None, "community", "general") or not values[n]
            }
        cites: dict[str, list[str]] = ruling.imported.get("cites", {})
        replaced = {*row.tokens} if shared else {*row.tokens, ruling.imported.get("list", "")}
        base = {token for name in replaced for token in cites.get(name, [])}
        rest = {name: tokens for name, tokens in cites.items() if name not in replaced}
        skip |= self._kept(ruling, row, is_elsewhere=bool(rest))

        about: Values = {} if shared else {"list": self.target.list_of(place)}
        about |= READ_IN_FULL if row.record.whole and not shared else {}
        changed = self.batch.update(ruling, row.record, values, about, skip)
        wanted = self.citations.wanted(ruling, row)
        # What the file has no column for, it does not take away. Nor is a number that is still in the prose
        # taken away because today's edition lacks it.
        unsaid = ("card",) * no_cards + ("rule",) * self.target.lacks(place, "rules")
        carried = sorted(
            token
            for token in base - wanted.keys()
            if token.startswith(unsaid) or token.replace("prose:", "mention:", 1) in wanted
        )
        others = {*carried, *(token for tokens in rest.values() for token in tokens)}
        self.batch.note(ruling, {"cites": rest | self._cites(row, [*wanted, *carried])})
        self.citations.merge(ruling, row, wanted, base, others, former, redated="date" in changed)

    def _kept(self, ruling: Ruling, row: RulingRow, *, is_elsewhere: bool) -> set[str]:
        """The fields that stay while its words do, though its entry has grown or another list has it too."""
        record, said = row.record, ruling.imported
        kept = set() if record.formatting or ruling.formatting else {"formatting"}
        if any(fold(getattr(record, part)) != fold(said.get(part, "")) for part in ("question", "answer")):
            return kept
        if (record.is_part or is_elsewhere) and ruling.date and record.date and ruling.date < record.date:
            kept.add("date")
        return kept | ({"formatting"} if is_elsewhere and ruling.formatting else set())

    def take_edits(self, ruling: Ruling, row: RulingRow) -> None:
        """Changes made in an exported file count as an editor's."""
        edits, former = Edits(self.plan, row.record, ruling, self.cells, _EXPORTED), ruling.statement
        if ruling.status == Ruling.Status.SUPERSEDED and row.record.status:
            edits.fields.discard("status")
        self.batch.take_edits(ruling, row.record, self.values(row), edits)
        self.citations.take_edits(ruling, row, edits, former)

    def finish(self) -> None:
        now = timezone.now()
        for ruling in self.batch.seen:
            if ruling.status == Ruling.Status.PUBLISHED and id(ruling) in self.plan.edits:
                self.plan.put(ruling, {"published_at": ruling.published_at or now})
                self.plan.put(ruling, {"superseded_by_id": None}, shown=False)
        self.citations.report()
        self.batch.finish("rulings", [one for one in self.batch.stored if one.status not in _ENDED])

    def _cites(self, row: RulingRow, tokens: list[str]) -> dict[str, list[str]]:
        """By list. Those that no row gives in so many words go to the ruling's first."""
        listed = {token for given in row.tokens.values() for token in given}
        unlisted = [token for token in tokens if token not in listed and not token.startswith("mention:")]
        first = self.target.list_of(row.record.place)
        return row.tokens | {first: row.tokens[first] + sorted(unlisted)}
