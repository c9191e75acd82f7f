"""Storing an export's books, rules and editions."""

from collections.abc import Sequence

from corpus.actions.items import keep_first_version, record_author
from corpus.changes import announce
from corpus.errors import Conflict
from corpus.models import Book, Edition, Game, Lineage, SourceFile
from corpus.rows import Row, write_rows
from importing.folders.exports import schema
from importing.folders.exports.syncing import edited_here, may_replace
from importing.folders.games import save
from importing.folders.sections import Pointers, store_pointers
from importing.report import EditionReport
from importing.run import ImportRun


def store_books(run: ImportRun, game: Game, export: schema.Export, site: schema.Export) -> None:
    """`site` is what the game would export now."""
    stored = {book.slug: book for book in game.books.all()}
    current = {(book.slug, edition.slug): edition for book in site.books for edition in book.editions}
    for entry in export.books:
        book = stored.get(entry.slug) or Book(game=game)
        values = entry.plain_values()
        values["is_default"] &= not game.books.filter(is_default=True).exclude(slug=entry.slug).exists()
        differs = any(getattr(book, name) != value for name, value in values.items())
        if differs and may_replace(run, book, edited=edited_here(book)):
            save(run, book, values)
        lineages = _store_rules(run, book, entry, export)
        for given in entry.editions:
            now = current.get((entry.slug, given.slug))
            writer = _EditionWriter(run, book, given, export.sections[given.file], lineages)
            writer.store(export.sources.get(given.source), now, site.sections[now.file] if now else [])


def _store_rules(run: ImportRun, book: Book, entry: schema.Book, export: schema.Export) -> dict[str, int]:
    aliases = {
        section.rule: list[str]() for given in entry.editions for section in export.sections[given.file]
    }
    aliases |= {rule.id: rule.aliases for rule in entry.rules}
    stored = {lineage.uid: lineage for lineage in book.lineages.all()}
    for uid, lineage in stored.items():
        differs = aliases.get(uid, lineage.aliases) != lineage.aliases
        if differs and may_replace(run, lineage, edited=edited_here(lineage)):
            save(run, lineage, {"aliases": aliases[uid]})
    added = [
        Lineage(book=book, uid=uid, aliases=words) for uid, words in aliases.items() if uid not in stored
    ]
    run.journal.created(Lineage.objects.bulk_create(added, batch_size=1000))
    return {lineage.uid: lineage.pk for lineage in (*stored.values(), *added)}


class _EditionWriter:
    def __init__(
        self,
        run: ImportRun,
        book: Book,
        entry: schema.Edition,
        sections: Sequence[schema.Section],
        lineages: dict[str, int],
    ) -> None:
        self.run, self.entry, self.sections, self.lineages = run, entry, sections, lineages
        self.edition = book.editions.filter(slug=entry.slug).first() or Edition(book=book)
        if book.editions.filter(label=entry.label).exclude(slug=entry.slug).exists():
            raise Conflict(f"{book} has another edition labelled “{entry.label}”. Relabel that one first.")

    def store(
        self, source: bytes | None, now: schema.Edition | None, sections_now: list[schema.Section]
    ) -> None:
        run, edition = self.run, self.edition
        was_public = edition.is_public
        differs = now is None or now.plain_values() != self.entry.plain_values()
        differs = differs or bool(source and now and now.source != self.entry.source)
        if described := differs and may_replace(run, edition, edited=edited_here(edition)):
            self._describe(source)
        if rewritten := sections_now != self.sections and self._may_rewrite(sections_now):
            self._write_sections(is_new=now is None)
        if described or rewritten:
            action = "changed" if now else "added"
            announce(edition.book.game, [edition], action, public=was_public or edition.is_public)
        report = EditionReport(
            book=edition.book.slug,
            edition=edition.label,
            outcome="added" if now is None else "corrected" if described or rewritten else "unchanged",
            published=edition.is_public,
            effective_date=edition.effective_date,
            sections=len(self.sections),
        )
        run.report.editions.append(report)

    def _describe(self, source: bytes | None) -> None:
        run, edition = self.run, self.edition
        if not (is_new := edition.pk is None):
            run.journal.changing([edition])
            keep_first_version(edition)
            edition.version += 1
        for name, value in self.entry.plain_values().items():
            setattr(edition, name, value)
        edition.source = SourceFile.objects.keep(source) if source else edition.source
        record_author(edition, run.by, run.reason)
        edition.save()
        run.journal.created([edition] if is_new else [])

    def _may_rewrite(self, sections_now: list[schema.Section]) -> bool:
        """Sections depend on each other's refs, so they are taken all together or not at all."""
        wanted = {section.rule: section for section in self.sections}
        if sections_now and wanted and not wanted.keys() & {section.rule for section in sections_now}:
            raise Conflict(f"{self.edition} is not the edition of that name in the export. Delete it first.")
        replaced = {section.ref for section in sections_now if wanted.get(section.rule) != section}
        changed = self.edition.sections.filter(pk__in=self.edition.sections.model.history.values("id"))
        edited = [section for section in changed if section.ref in replaced and edited_here(section)]
        allowed = [may_replace(self.run, section, edited=True) for section in edited]
        if not all(allowed):
            self.run.report.warnings.append(f"So no section of {self.edition} was changed.")
        return all(allowed)

    def _write_sections(self, *, is_new: bool) -> None:
        rows = []
        for section in self.sections:
            content = section.model_dump(exclude={"rule", "parent", "imported"})
            row = Row(parent=section.parent or None, lineage_id=self.lineages[section.rule], **content)
            row.imported = row.fingerprint if section.imported is None else section.imported
            rows.append(row)
        if not is_new:
            self.run.journal.rewriting(self.edition)
        write_rows(self.edition, rows, by=self.run.by, reason=self.run.reason)
        pointers = {section.ref: Pointers(section.see_also, section.keywords) for section in self.sections}
        store_pointers(self.run, self.edition, pointers, is_new=is_new)
