"""Planning an export that has passed its checks, exactly as it is: nothing is matched or resolved again."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from corpus.errors import Conflict, InvalidInput, Remedy
from corpus.models import (
    Card,
    Edition,
    Format,
    ImportedItem,
    Legality,
    Lineage,
    PatchNote,
    Printing,
    Source,
    Stat,
    Symbol,
    Term,
    VocabularyEntry,
)
from importing.folders.exports import schema
from importing.folders.exports.dumping import dump_game
from importing.folders.exports.entries import Entries
from importing.folders.exports.planning_books import plan_books
from importing.folders.games import import_game
from importing.folders.patch_notes import link_note
from importing.merging import Values
from importing.plan import Plan, recall
from importing.run import ImportRun
from importing.showing import wording_of
from importing.sources import plan_source
from rulings.models import Citation, Erratum, PreparedQuestion, Ruling

T = TypeVar("T", bound=ImportedItem)
E = TypeVar("E", bound=schema.Entry)

SOURCE = "the game's export"


def import_export(run: ImportRun, export: schema.Export) -> None:
    if run.options.draft:
        raise InvalidInput(
            "An export says which of its items are drafts.",
            code="not_a_draft",
            remedies=[Remedy("Import it as it is", {"draft": False})],
        )
    it = _Planners(run, export)
    import_game(
        run,
        export.game.slug,
        lambda: [it.game_and_books, it.cards, it.patch_notes, it.lists, it.rulings, it.replacements],
        is_its_own=lambda demo: bool(_ids(export) & _ids(dump_game(demo))),
    )


def _ids(export: schema.Export) -> set[str]:
    lists = (export.cards, export.terms, export.patch_notes, export.legality, export.errata, export.rulings)
    rules = {section.rule for sections in export.sections.values() for section in sections}
    return rules | {entry.id for entries in lists for entry in entries}


class _Planners:
    """In the order in which they run. Each needs the ids of what those before it have added."""

    def __init__(self, run: ImportRun, export: schema.Export) -> None:
        self.run, self.export = run, export
        self._replaced: dict[str, str] = {}  # the ids of the rulings whose replacement changes

    def game_and_books(self, plan: Plan) -> None:
        game, export = plan.game, self.export
        self.site = dump_game(game)
        if (ours := _ids(self.site)) and not _ids(export) & ours:
            raise Conflict(
                f"{game.slug} is another game than the one exported: they share no rule, card or ruling.",
                code="another_game",
                remedies=[Remedy("Import it under a new name", needs="game")],
            )
        source = game.sources.filter(key=SOURCE).first()
        self.entries = Entries(
            recall(source.said) if source else {}, set(game.deletions.values_list("name", flat=True))
        )
        apart = {"slug", *schema.Game.LINKS, *["visibility"] * bool(plan.options.visibility)}
        if not ours:  # There is nothing to lose in a game with no content.
            self.entries.last |= {"game": self.site.game.model_dump(mode="json")}
        self.entries.merge(plan, "game", game, export.game, self.site.game, apart=apart)
        kinds: list[tuple[type[VocabularyEntry | Symbol | Stat | Format], str, Sequence[schema.Shape]]] = [
            (VocabularyEntry, "use", export.game.vocabulary),
            (Symbol, "code", export.game.symbols),
            (Stat, "name", export.game.stats),
            (Format, "slug", export.game.formats),
        ]
        for model, by, entries in kinds:
            stored = list(model.objects.filter(game=game).order_by("pk"))
            for entry in entries:
                row = next((row for row in stored if getattr(row, by) == getattr(entry, by)), None)
                stored = [other for other in stored if other is not row]
                values = {name: getattr(row, name) for name in entry.plain_fields() if row}
                now = type(entry)(**values) if row else None
                name = f"{model._meta.model_name} {getattr(entry, by)}"
                self.entries.merge(plan, name, row or model(game=game), entry, now)
        known = set(game.sources.values_list("key", flat=True))
        for listed in {
            one.key: one for one in export.game.sources if one.key not in {SOURCE, *known}
        }.values():
            plan.add(Source(game=game, **listed.plain_values()), shown=False)
        plan.pictures += export.pictures.values()
        plan_books(plan, self.entries, export, self.site)

    def cards(self, plan: Plan) -> None:
        plural, kept = plan.game.piece_name_plural, set(plan.game.pictures.values_list("digest", flat=True))
        plan.pictures += self.export.pictures.values()  # The plan of its books may have written nothing.
        kept |= {picture.digest for picture in plan.pictures}
        for entry in self.export.cards:  # Its file may have been deleted from the folder.
            for name in ("picture", "fetched_picture"):
                if getattr(entry, name) not in kept:
                    setattr(entry, name, "")
        for entry, card, fields in self._merge(
            plan, Card, plural, self.export.cards, self.site.cards, unique="code"
        ):
            if "printings" in fields:
                stored = {one.code: one for one in card.printings.all()} if card.pk else {}
                for given in entry.printings:
                    printing = stored.pop(given.code, None) or plan.add(Printing(card=card), shown=False)
                    plan.put(printing, given.plain_values(), shown=False)
                for printing in stored.values():
                    plan.remove(printing, shown=False)

    def patch_notes(self, plan: Plan) -> None:
        names = _Names(plan)
        notes = self._merge(
            plan, PatchNote, "patch notes", self.export.patch_notes, self.site.patch_notes, unique="slug"
        )
        for entry, note, fields in notes:
            if "rules" in fields or "cards" in fields:
                rules = [names.rules[rule] for rule in entry.rules if rule in names.rules]
                link_note(
                    plan,
                    note,
                    rules,
                    [names.cards[one] for one in entry.cards if one in names.cards],
                    only=True,
                )

    def lists(self, plan: Plan) -> None:
        """An entry whose edition, format or rule an editor has deleted is left out with it."""
        export, site, names = self.export, self.site, _Names(plan)
        self._merge(
            plan,
            Term,
            "terms",
            [
                term
                for term in export.terms
                if not term.edition or (term.book, term.edition) in names.editions
            ],
            site.terms,
            lambda term: {
                "lineage_id": names.rules.get(term.rule),
                "edition_id": names.editions.get((term.book, term.edition)),
            },
        )
        self._merge(
            plan,
            Legality,
            "legality entries",
            [entry for entry in export.legality if entry.format in names.formats],
            site.legality,
            lambda entry: {
                "format_id": names.formats[entry.format],
                "card_id": names.cards.get(entry.card),
                "patch_note_id": names.notes.get(entry.patch_note),
            },
        )
        self._merge(
            plan,
            Erratum,
            "errata",
            export.errata,
            site.errata,
            lambda erratum: names.target(erratum) | {"patch_note_id": names.notes.get(erratum.patch_note)},
        )
        questions = [question for question in export.questions if question.rule in names.rules]
        self._merge(
            plan,
            PreparedQuestion,
            "questions",
            questions,
            site.questions,
            lambda one: {"lineage_id": names.rules[one.rule]},
        )

    def rulings(self, plan: Plan) -> None:
        names, self._replaced = _Names(plan), {}
        for entry, ruling, fields in self._merge(
            plan, Ruling, "rulings", self.export.rulings, self.site.rulings
        ):
            if "superseded_by" in fields and (entry.superseded_by or ruling.pk):
                self._replaced[ruling.uid] = entry.superseded_by
            if "citations" in fields:
                for citation in ruling.citations.all() if ruling.pk else ():
                    plan.remove(citation, shown=False)
                for one in entry.citations:
                    plan.add(Citation(ruling=ruling, **one.plain_values(), **names.target(one)), shown=False)

    def replacements(self, plan: Plan) -> None:
        ids = dict(plan.game.rulings.values_list("uid", "pk")) if self._replaced else {}
        for ruling in plan.game.rulings.in_bulk([ids[uid] for uid in self._replaced]).values():
            plan.put(ruling, {"superseded_by_id": ids.get(self._replaced[ruling.uid])}, shown=False)
            if edit := plan.edits.get(id(ruling)):
                edit.is_version = False  # It is the rest of the version that the ruling has just been given.
        said = {"said_id": plan.remember(self.entries.said)}
        plan_source(plan, SOURCE, self.run.report.source, "export", said, self.run)

    def _merge(
        self,
        plan: Plan,
        model: type[T],
        plural: str,
        entries: Sequence[E],
        current: Sequence[E],
        links: Callable[[E], Values] = lambda entry: {},
        unique: str = "",
    ) -> list[tuple[E, T, Collection[str]]]:
        """An entry's row has its id, or else its value of the field `unique`."""
        stored = {row.uid: row for row in model._default_manager.filter(game=plan.game)}
        holders = {getattr(row, unique): row for row in stored.values()} if unique else {}
        now, ids = {entry.id: entry for entry in current}, {entry.id for entry in entries}
        results = []
        for entry in entries:
            holder = holders.get(getattr(entry, unique, None))
            row = stored.get(entry.id) or (
                holder if holder and holder.uid not in ids else model(game=plan.game)
            )
            if holder and holder is not row:
                raise Conflict(
                    f"“{holder}” has the {unique} that the export gives to another. Change it first."
                )
            stored.pop(row.uid, None)
            name, apart = f"{model._meta.model_name} {entry.id}", ["superseded_on"]
            if result := self.entries.merge(plan, name, row, entry, now.get(row.uid), links, apart):
                results.append((result[0], row, result[1]))
        plan.tally(plural, [row for _, row, _ in results])
        for row in stored.values():
            if f"{model._meta.model_name} {row.uid}" in self.entries.last:
                plan.show(row, "gone", before=wording_of(row))
        if stored:
            plan.notes.append(f"The export lacks {len(stored):,} of the site's {plural}. Those were kept.")
        return results


class _Names:
    """The ids of a game's rows, by what an export calls them."""

    def __init__(self, plan: Plan) -> None:
        game = plan.game
        self.books = dict(game.books.values_list("slug", "pk"))
        self.rules = dict(Lineage.objects.filter(book__game=game).values_list("uid", "pk"))
        self.cards = dict(game.cards.values_list("code", "pk"))
        self.notes = dict(game.patch_notes.values_list("slug", "pk"))
        self.formats = dict(game.formats.values_list("slug", "pk"))
        editions = Edition.objects.filter(book__game=game).values_list("book__slug", "slug", "pk")
        self.editions = {(book, slug): pk for book, slug, pk in editions}

    def target(self, entry: schema.Erratum | schema.Citation) -> Values:
        return {
            "book_id": self.books.get(entry.book),
            "lineage_id": self.rules.get(entry.rule),
            "card_id": self.cards.get(entry.card),
        }
