"""The one writer: it applies a plan in bulk, keeps history and the journal, and announces what changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db.models import Model, Q

from corpus import models
from corpus.actions.items import refusing_if_cited
from corpus.actions.rows import write_rows
from corpus.actions.versions import add_versions, keep_first_versions
from corpus.bulk import in_batches, insert
from corpus.changes import announce
from corpus.fetching_pictures import follow_addresses, note_as_fetched
from corpus.models import Book, Card, Edition, Game, Item, Lineage, PatchNote, SourceFile, Term
from corpus.models.base import Origin, new_stamp
from corpus.pictures import keep_pictures
from importing.journal import DERIVED, Entry, Journal, content_of, key_of, values_of
from importing.merging import as_json
from importing.plan import Edit, Plan
from importing.sections import rows_for
from rulings.models import Citation, Erratum, PreparedQuestion, Ruling

# Each after those that it points at.
ORDER: list[type[Model]] = [
    *(
        Game,
        models.Source,
        models.VocabularyEntry,
        models.Symbol,
        models.Stat,
        models.Format,
        Book,
        Lineage,
        Edition,
    ),
    *(Card, models.Printing, PatchNote, PatchNote.rules.through, PatchNote.cards.through),
    *(Term, models.Legality, Erratum, Ruling, Citation, PreparedQuestion),
]
_BATCH = 500


@dataclass
class Writer:
    """Use it in a transaction that holds the game's lock, once sure that the plan is of the site as it is."""

    journal: Journal
    reason: str
    origin: Origin

    def apply(self, plan: Plan) -> None:
        self.journal.restated.update(map(key_of, plan.restated))
        if not plan.writes:
            return
        edits: dict[type[Model], list[Edit]] = defaultdict(list)
        for edit in plan.edits.values():
            edits[type(edit.row)].append(edit)
        self._keep_files(plan)
        self._close_histories(edits)
        with self._following(plan.game, edits):
            for model in ORDER:
                self._save(plan, model, [edit for edit in edits[model] if not edit.removes])
            for rewrite in plan.rewrites:
                edition = rewrite.edition
                ids = dict(edition.book.lineages.values_list("uid", "pk"))
                rows = rows_for(rewrite.after, ids)
                write_rows(edition, rows, by=plan.by, reason=self.reason, origin=self.origin)
                before, _ = self.journal.outlines.get(edition.pk, (rewrite.before, None))
                self.journal.outlines[edition.pk] = before, rewrite.after
            for model in reversed(ORDER):
                self._remove(plan.game, model, [edit for edit in edits[model] if edit.removes])
            for model in ORDER:
                _announce(plan.game, [edit for edit in edits[model] if not edit.removes])
        _follow_pictures(plan.game, edits)
        plan.game.stamp = new_stamp()  # Even if no reader would notice, a plan made before this one is stale.
        Game.objects.filter(pk=plan.game.pk).update(stamp=plan.game.stamp)

    def _keep_files(self, plan: Plan) -> None:
        names = ("source_id", "reading_id", "said_id")
        used = {getattr(edit.row, name, "") for edit in plan.edits.values() for name in names}
        for digest in used & plan.files.keys():
            SourceFile.objects.keep(plan.files[digest])
        keep_pictures(plan.game, plan.pictures)

    def _close_histories(self, edits: dict[type[Model], list[Edit]]) -> None:
        """Record how each item began if nothing has yet, and which citations a ruling's versions had."""
        for model, of_model in edits.items():
            ids = [edit.row.pk for edit in of_model if edit.before is not None and edit.is_version]
            keep_first_versions(model, ids)
        citations: list[Any] = [edit.row for edit in edits[Citation] if not edit.before]
        revised = {edit.row.pk for edit in edits[Ruling] if edit.before is not None and not edit.removes}
        recited = revised & {citation.ruling_id for citation in citations}
        for batch in in_batches(Ruling.objects.prefetch_related("citations"), recited):
            for ruling in batch:
                cited = [one for one in ruling.citations.all() if one.kind != Citation.Kind.MENTION]
                rules = [one.lineage_id for one in cited if one.lineage_id]
                cards = [one.card_id for one in cited if one.card_id]
                ruling.history.filter(cited__isnull=True).update(cited={"rules": rules, "cards": cards})

    def _save(self, plan: Plan, model: Any, edits: Sequence[Edit]) -> None:
        added = [edit for edit in edits if edit.before is None]
        changed = [edit for edit in edits if edit.before is not None]
        for edit in edits:
            if isinstance(edit.row, Item):
                edit.row.version += edit.before is not None and edit.is_version
                edit.row.derive()
            if isinstance(edit.row, Edition):
                edit.row.stamp = new_stamp()
        insert(model, [edit.row for edit in added])
        names = {name for edit in changed for name in edit.before or ()} | DERIVED - {"id"}
        if fields := [field.name for field in model._meta.concrete_fields if field.attname in names]:
            model._default_manager.bulk_create(  # An upsert is many times quicker than `bulk_update`.
                [edit.row for edit in changed],
                batch_size=_BATCH,
                update_conflicts=True,
                unique_fields=["id"],
                update_fields=fields,
            )
        for edit in added:
            self.journal.enter(key_of(edit.row), Entry(None, content_of(edit.row)))
        for edit in changed:
            before = {name: as_json(value) for name, value in (edit.before or {}).items()}
            after = {name: as_json(getattr(edit.row, name)) for name in before}
            self.journal.enter(key_of(edit.row), Entry(before, after))
        for sign, group in (("+", added), ("~", changed)) if hasattr(model, "history") else ():
            ids = [edit.row.pk for edit in group if edit.is_version]
            for batch in in_batches(model._default_manager.all(), ids):
                add_versions(batch, sign, self.reason[:100], self.origin, plan.by)

    def _remove(self, game: Game, model: type[Model], edits: Sequence[Edit]) -> None:
        for edit in edits:
            self.journal.enter(key_of(edit.row), Entry(values_of(edit.row), None))
        _announce(game, edits)
        batches = list(in_batches(model._default_manager.all(), [edit.row.pk for edit in edits]))
        for batch in batches if model is Ruling else ():
            batch.update(superseded_by=None)
        for batch in batches:
            with refusing_if_cited(f"What this import added ({model._meta.verbose_name_plural})"):
                batch.delete()

    @contextmanager
    def _following(self, game: Game, edits: dict[type[Model], list[Edit]]) -> Iterator[None]:
        """New rules and cards settle what was waiting for them. That is this import's doing too."""
        loose = Q(lineage=None, card=None)
        citations = loose | Q(pinned=False, card=None) if edits[Edition] else loose
        watched = [
            Citation.objects.filter(citations, ruling__game=game),
            Erratum.objects.filter(loose, game=game),
            models.Legality.objects.filter(game=game, card=None),
        ]
        before = [(rows.model, list(rows)) for rows in (watched if edits[Edition] or edits[Card] else ())]
        yield
        for model, rows in before:
            now = model._default_manager.in_bulk([row.pk for row in rows])
            for row in rows:
                was, is_now = values_of(row), values_of(now.get(row.pk, row))
                if names := [name for name in was if was[name] != is_now[name]]:
                    entry = Entry({name: was[name] for name in names}, {name: is_now[name] for name in names})
                    self.journal.enter(key_of(row), entry)


def _follow_pictures(game: Game, edits: dict[type[Model], list[Edit]]) -> None:
    written = (edit.row for edit in edits[Card] if edit.before is None or "fetched_picture" in edit.before)
    cards = [card for card in written if isinstance(card, Card) and card.shown_picture and not card.picture]
    note_as_fetched(game, cards)
    if edits[models.Printing]:  # An undo may change an address and nothing else of its card.
        follow_addresses(game)


def _announce(game: Game, edits: Sequence[Edit]) -> None:
    news: dict[tuple[str, bool], list[Item]] = defaultdict(list)
    for edit in edits:
        row, is_new = edit.row, edit.before is None
        if not isinstance(row, Item) or not (is_new or edit.removes or edit.is_version):
            continue
        # A printing is news of its card, and a rule or a glossary's term of its edition.
        if isinstance(row, models.Printing | models.Format) or (
            isinstance(row, Lineage | models.Stat) and not edit.before
        ):
            continue
        if isinstance(row, Term) and row.edition_id and (is_new or edit.removes):
            continue
        is_public = not edit.removes and row.is_public and not (is_new and isinstance(row, Book))
        action = "deleted" if edit.removes else "added" if is_new else "changed"
        if isinstance(row, Edition) and not edit.removes and is_public != edit.was_public:
            action = "published" if is_public else "unpublished"
        news[action, is_public or edit.was_public].append(row)
    for (action, public), rows in news.items():
        announce(game, rows, action, public=public)
