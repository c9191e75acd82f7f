"""Imports that run as jobs: those from the admin, the API and MCP. None of them can name a path."""

import time
from collections.abc import Sequence
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.db import connection, transaction
from django.db.models import QuerySet

from corpus.actors import OPERATOR, Actor, account
from corpus.errors import InvalidInput, RulesiteError
from corpus.jobs import enqueue, handler
from corpus.models import Import, ImportUpload, Job, SourceFile
from corpus.progress import Progress
from importing.limits import check_size
from importing.options import Options, Upload
from importing.refusals import refusal_for
from importing.run import ImportRun

_PROGRESS_SECONDS = 0.5


@transaction.atomic
def queue_import(
    options: Options, *, by: Actor, files: Sequence[Upload] = (), url: str = "", name: str = ""
) -> Import:
    """Several documents are the chapters of one book: queue separate books separately."""
    if bool(files) == bool(url):
        raise InvalidInput("Give either files or an address to import.")
    name = name or (files[0].name if files else PurePosixPath(urlsplit(url).path).name or "a web page")
    game = ImportRun(name, options, by=by).existing_game()
    record = Import.objects.create(
        game=game,
        name=name[:300],
        url=url,
        options=options.model_dump(mode="json"),
        created_by=account(by),
        by_operator=by is OPERATOR,
    )
    for file in files:
        _keep(record, file)
    enqueue("import", game=game, import_id=record.pk)
    return record


def uploads_of(record: Import) -> list[Upload]:
    return [
        Upload(upload.name, bytes(upload.source.data)) for upload in record.uploads.select_related("source")
    ]


@transaction.atomic
def _keep(record: Import, file: Upload) -> None:
    check_size(file.name, len(file.data))
    ImportUpload.objects.create(run=record, name=file.name[-300:], source=SourceFile.objects.keep(file.data))


def _unfinished(import_id: int) -> QuerySet[Import]:
    return Import.objects.filter(pk=import_id, status__in=[Import.Status.QUEUED, Import.Status.RUNNING])


def _fail(import_id: int, error: RulesiteError) -> None:
    refusal = refusal_for(error).model_dump(mode="json", exclude={"message"})
    _unfinished(import_id).update(status=Import.Status.FAILED, error=str(error), refusal=refusal, step="")


@handler(
    "import",
    lane=Job.Lane.SLOW,
    gave_up=lambda job: _fail(job.arguments["import_id"], RulesiteError(job.error)),
)
def run_import(import_id: int) -> None:
    from importing.files import download, import_files

    if not _unfinished(import_id).update(status=Import.Status.RUNNING):
        return
    record = Import.objects.get(pk=import_id)
    options = Options.model_validate(record.options)
    by = OPERATOR if record.by_operator else record.created_by
    run = ImportRun(record.name, options, by=by, progress=_progress_of(record), record=record)
    try:
        if record.url and not record.uploads.exists():
            _keep(record, download(run, record.url))
        import_files(run, uploads_of(record))
    except RulesiteError as error:  # The file's fault, so trying again would not help.
        _fail(import_id, error)


def _progress_of(record: Import) -> Progress:
    last_step, last_time = "", 0.0

    def note(step: str, done: int, total: int) -> None:
        nonlocal last_step, last_time
        if not connection.in_atomic_block and (
            step != last_step or time.monotonic() > last_time + _PROGRESS_SECONDS
        ):
            last_step, last_time = step, time.monotonic()
            Import.objects.filter(pk=record.pk).update(step=step[:200], done=done, total=total)

    return note
