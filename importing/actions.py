"""What an editor does with an import once its job has ended."""

from django.db import transaction
from django.db.models import Model

from corpus.access import require
from corpus.actions.items import lock
from corpus.actors import OPERATOR, Actor, account
from corpus.bulk import in_batches
from corpus.errors import Conflict, Forbidden, NotFound
from corpus.jobs import enqueue
from corpus.models import Edition, Import, Role, SourceFile
from importing.editions.reading import stored_files
from importing.journal import Journal
from importing.options import Options
from importing.queueing import queue_import, uploads_of
from importing.report import Report
from importing.run import ImportRun
from rulings.actions.errata import publish_erratum
from rulings.actions.rulings import publish_ruling
from rulings.models import Erratum, Ruling


def is_trial(record: Import) -> bool:
    """Whether it is a dry run that has ended well."""
    return record.status == Import.Status.DONE and bool(record.options.get("dry_run"))


def report_of(record: Import) -> Report:
    """An empty one if it has none yet."""
    return Report.model_validate({"source": "", **record.report})


def saved_nothing(record: Import) -> bool:
    return is_trial(record) or record.status in (Import.Status.FAILED, Import.Status.UNDONE)


@transaction.atomic
def repeat_import(record: Import, options: Options, *, by: Actor) -> None:
    """Run it again on the files that it kept, as this actor and with these options."""
    _begin(record, by)
    if not record.url and not record.uploads.exists():
        raise Conflict(f"{record.name} was not kept. Upload it again.")
    record.game = ImportRun(record.name, options, by=by).existing_game()
    record.options = options.model_dump(mode="json")
    record.created_by, record.by_operator = account(by), by is OPERATOR
    record.status, record.error, record.refusal = Import.Status.QUEUED, "", {}
    record.report, record.changes = {}, []
    record.done = record.total = 0
    record.save()
    enqueue("import", game=record.game, import_id=record.pk)


@transaction.atomic
def discard_import(record: Import, *, by: Actor) -> None:
    """Forget one that saved nothing, and its files."""
    _begin(record, by)
    record.delete()
    SourceFile.objects.delete_unused()


def _begin(record: Import, by: Actor) -> None:
    is_theirs = by is OPERATOR or (record.created_by is not None and record.created_by == account(by))
    if record.game:
        require(by, Role.CONTRIBUTOR if is_theirs else Role.EDITOR, record.game)
        lock(record.game)
    elif not is_theirs:
        raise Forbidden("Only whoever started this import can change it.")
    if not Import.objects.select_for_update().filter(pk=record.pk).exists():
        raise NotFound("This import has been discarded.")
    record.refresh_from_db()
    if not saved_nothing(record):
        raise Conflict(f"{record.created_by or 'Someone else'} has already started this import again.")


def import_again(record: Import, options: Options, *, by: Actor) -> Import:
    """A further import of the files of one that has been saved."""
    if not (files := uploads_of(record)):
        raise Conflict(f"{record.name} was not kept. Upload it again.")
    return queue_import(options, by=by, files=files, name=record.name)


def read_again(edition: Edition, *, by: Actor) -> Import:
    """The plan for reading its stored file as this release does. Editors' work is kept."""
    book = edition.book
    options = Options(game=book.game.slug, book=book.slug, edition=edition.label, kind="rules")
    options = options.but(read_again=True, dry_run=True, draft=not edition.is_public)
    return queue_import(
        options, by=by, files=stored_files(edition), name=edition.source_name.removesuffix(".zip")
    )


def drafts_of(record: Import) -> list[Model]:
    """The rulings and errata that it added and that are still drafts."""
    journal = Journal.read(record.journal)
    unpublished = (Ruling.objects.filter(status=Ruling.Status.DRAFT), Erratum.objects.filter(is_draft=True))
    return [
        item
        for drafts in unpublished
        for batch in in_batches(drafts.select_related("game").order_by("pk"), journal.created(drafts.model))
        for item in batch
    ]


def publish_draft(item: Model, *, by: Actor, reason: str = "") -> None:
    if isinstance(item, Ruling):
        publish_ruling(item, by=by, reason=reason)
    elif isinstance(item, Erratum):
        publish_erratum(item, by=by, reason=reason)
