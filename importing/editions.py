"""Storing an outline as an edition."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from corpus.actions.editions import publish_edition
from corpus.actions.items import record_author, save_item, validate
from corpus.changes import announce
from corpus.comparing import compare
from corpus.dates import today
from corpus.errors import Conflict, InvalidInput
from corpus.matching.lineages import follow_lineages
from corpus.models import Edition, Game, SourceFile
from corpus.pictures import keep_pictures
from corpus.rows import Row, write_rows
from corpus.timeline import predecessor
from corpus.tree import tree_of
from importing.corrections import merge_into
from importing.documents.outline.nodes import Outline
from importing.documents.outline.rows import rows_from
from importing.glossary import store_glossary
from importing.options import Options, Upload
from importing.placing import Place, already_imported, place_edition
from importing.report import EditionReport
from importing.run import ImportRun


def keep_edition(run: ImportRun, source: Upload, options: Options | None = None) -> Edition | None:
    """If these bytes are an edition already, apply only the date and publication that the options ask for."""
    options = options or run.options
    if options.overwrite or not already_imported(run.existing_game(), options, source):
        return None
    with run.writing() as game:
        edition = already_imported(game, options, source)
        if edition:
            outcome = "updated" if _schedule(run, edition, options, is_new=False) else "unchanged"
            stored = EditionReport.model_validate({**edition.report, "book": "", "edition": ""})
            _finish(run, edition, stored.model_copy(update={"outcome": outcome}))
    return edition


def store_edition(
    run: ImportRun, outline: Outline, source: Upload, options: Options | None = None
) -> Edition:
    """Add an edition, or correct the one that `edition` names. `options` stand in for the run's own."""
    options = options or run.options
    if kept := keep_edition(run, source, options):
        return kept
    parsed = rows_from(outline.roots)
    if not parsed:
        raise InvalidInput(f"{source.name} holds no text to import.")
    if not options.edition and (same := already_imported(run.existing_game(), options, source)):
        options = options.model_copy(update={"edition": same.label, "book": same.book.slug})

    def prepare(game: Game | None) -> tuple[Place, list[Row], list[str]]:
        rows = [replace(row) for row in parsed]
        place = place_edition(game, options, source, rows, outline.title)
        notes = merge_into(place.existing, rows, overwrite=options.overwrite) if place.existing else []
        others = [edition for edition in place.editions if edition != place.existing]
        follow_lineages(
            rows, others, place.existing.position[0] if place.existing else options.effective or today()
        )
        return place, rows, notes

    # Matching is slow, so it is done before the transaction, and again only if the game's books have changed.
    run.progress("Matching sections", 0, 0)
    before = _state(run.existing_game())
    place, rows, notes = prepare(run.existing_game())
    run.progress("Saving sections", 0, 0)
    with run.writing() as game:
        if _state(game) != before:
            if kept := keep_edition(run, source, options):
                return kept
            place, rows, notes = prepare(game)
        edition = _edition_row(run, game, place, source, options)
        keep_pictures(game, [*outline.pictures, *outline.icons.values()])
        for code, icon in outline.icons.items():
            game.symbols.get_or_create(code=code, defaults={"picture": icon.digest})
        changed = write_rows(edition, rows, by=run.by, reason=run.reason)
        terms_changed, term_notes = store_glossary(run, edition, outline.glossary)
        rescheduled = _schedule(run, edition, options, is_new=not place.existing)
        if not rescheduled:
            announce(game, [edition], "changed" if place.existing else "added")
        report = _describe(edition, outline, rows, notes + term_notes)
        if place.existing:
            report.outcome = "corrected" if changed or terms_changed or rescheduled else "unchanged"
        _finish(run, edition, report)
        edition.report = report.model_dump(mode="json")
        Edition.objects.filter(pk=edition.pk).update(report=edition.report)
    return edition


def _state(game: Game | None) -> set[tuple[int, str]]:
    return set(Edition.objects.filter(book__game=game).values_list("pk", "stamp")) if game else set()


def _edition_row(run: ImportRun, game: Game, place: Place, source: Upload, options: Options) -> Edition:
    book = place.book
    if book.pk is None:
        book.game = game
        validate(book)
        record_author(book, run.by, run.reason)
        book.save()
        run.journal.created([book])
        announce(game, [book], "added", public=False)
    elif options.book_kind and options.book_kind != book.kind:
        if options.draft and book.is_public:
            raise Conflict(f"{book} is published, so a draft import cannot change its kind.")
        run.journal.changing([book])
        book.kind = options.book_kind
        save_item(book, by=run.by, reason=run.reason)
    edition = place.existing or Edition(book=book, label=place.label)
    if place.existing:
        run.journal.changing([edition])
        run.journal.rewriting(edition)
        edition.version += 1
    edition.source, edition.source_name = SourceFile.objects.keep(source.data), source.name[-300:]
    validate(edition)
    record_author(edition, run.by, run.reason)
    edition.save()
    if not place.existing:
        run.journal.created([edition])
    return edition


def _schedule(run: ImportRun, edition: Edition, options: Options, *, is_new: bool) -> bool:
    """Date and publish it as the options say. False if that changed nothing."""
    publish = not options.draft and not edition.is_public
    if not publish and options.effective in (None, edition.effective_date):
        return False
    if options.draft and edition.is_public:
        raise Conflict(f"{edition} is published, so a draft import cannot change its date.")
    if not is_new:
        run.journal.changing([edition])
    edition.effective_date = options.effective or edition.effective_date
    if publish:
        publish_edition(edition, by=run.by, reason=run.reason)
    else:
        save_item(edition, by=run.by, reason=run.reason)
    return True


def _describe(edition: Edition, outline: Outline, rows: Sequence[Row], notes: list[str]) -> EditionReport:
    earlier = predecessor(edition)
    changes = compare(tree_of(earlier), tree_of(edition)) if earlier else []
    return EditionReport(
        book=edition.book.slug,
        edition=edition.label,
        scheme=outline.scheme,
        sections=len(rows),
        terms=len(outline.glossary),
        needs_proofreading=sum(row.needs_proofreading for row in rows),
        coverage=outline.coverage,
        left_out=outline.left_out,
        dangling=outline.dangling,
        warnings=outline.warnings + notes,
        compared_with=earlier.label if earlier else "",
        changes=dict(Counter(change.change for change in changes)),
    )


def _finish(run: ImportRun, edition: Edition, report: EditionReport) -> None:
    report.book, report.edition = edition.book.slug, edition.label
    report.published, report.effective_date = edition.is_public, edition.effective_date
    run.report.editions.append(report)
    run.edition = edition
