"""Looking daily at the addresses that are watched. What changes there waits for an editor."""

from datetime import timedelta
from pathlib import PurePath

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from corpus.access import require
from corpus.actors import OPERATOR, Actor
from corpus.dates import today
from corpus.errors import Conflict, RulesiteError
from corpus.fetch import Fetched, NotModified, fetch
from corpus.jobs import enqueue, handler
from corpus.models import Edition, Import, Job, Role, Source, SourceFile
from importing.editions.placing import MAX_LABEL, free_label
from importing.options import Options, Upload
from importing.queueing import queue_import
from importing.run import ImportRun

CHECK = "sources.check"


def set_watched(source: Source, watched: bool, *, by: Actor, url: str = "") -> None:
    require(by, Role.EDITOR, source.game)
    if watched and not (url or source.url):
        raise Conflict(f"{source} has no address to watch.")
    moved = (
        {"url": url, "seen": {"sha256": source.seen.get("sha256", "")}} if url not in ("", source.url) else {}
    )
    Source.objects.filter(pk=source.pk).update(watched=watched, error="", **moved)
    if watched:
        check_now(source, by=by)


def check_now(source: Source, *, by: Actor) -> None:
    require(by, Role.EDITOR, source.game)
    enqueue(CHECK, game=source.game, source_id=source.pk)


def waiting_news() -> QuerySet[Import]:
    """What watching has found and nobody has dealt with: a plan, the latest draft edition or a refusal."""
    found = Import.objects.filter(noticed_by__isnull=False).defer("journal", "changes")
    done = found.filter(status=Import.Status.DONE)
    later = done.filter(noticed_by=OuterRef("noticed_by"), pk__gt=OuterRef("pk"), edition__isnull=False)
    drafts = done.filter(~Exists(later), edition__status=Edition.Status.DRAFT, edition__published_at=None)
    return done.filter(options__dry_run=True) | drafts | found.filter(status=Import.Status.FAILED)


@handler("sources.check_all", lane=Job.Lane.SLOW, every=timedelta(days=1))
def check_all() -> None:
    for source in Source.objects.filter(watched=True, game__archived=False).select_related("game"):
        enqueue(CHECK, game=source.game, source_id=source.pk)


@handler(CHECK, lane=Job.Lane.SLOW)
def check(source_id: int) -> None:
    from importing.files import seen_in

    row = Source.objects.filter(pk=source_id, watched=True, game__archived=False)
    if (source := row.select_related("game").first()) is None:
        return
    known = source.seen
    try:
        fetched = fetch(source.url, etag=known.get("etag", ""), last_modified=known.get("last_modified", ""))
    except NotModified:
        row.update(checked_at=timezone.now(), error="")
        return
    except RulesiteError as error:
        row.update(checked_at=timezone.now(), error=str(error))
        return
    seen, file = seen_in(fetched), Upload(fetched.name, fetched.data)
    options = _options(source, fetched)
    is_changed = seen["sha256"] != known.get("sha256")
    try:
        is_news = is_changed and _is_news(file, options)
    except RulesiteError as error:  # It may be an error page, so tomorrow's look reads it again.
        row.update(checked_at=timezone.now(), error=str(error))
        return
    with transaction.atomic():
        # The condition makes a job that runs twice queue it once.
        if not row.filter(checked_at=source.checked_at).update(
            checked_at=timezone.now(), error="", seen=seen
        ):
            return
        if is_changed:  # A plan that is still waiting is of a file that has been replaced.
            waiting_news().filter(noticed_by=source, edition=None).delete()
            SourceFile.objects.delete_unused()
        if is_news:
            record = queue_import(options, by=OPERATOR, files=[file])
            Import.objects.filter(pk=record.pk).update(noticed_by=source, url=source.url)


def _options(source: Source, fetched: Fetched) -> Options:
    options = Options(game=source.game.slug, **source.choices)
    if source.kind != "rules":
        return Options(game=source.game.slug, source=source.key, dry_run=True)
    editions = list(Edition.objects.filter(book__game=source.game, book__slug=options.book))
    stem = PurePath(fetched.name).stem[: MAX_LABEL - 20]
    label = stem if free_label(stem, editions) == stem else f"{stem} {today()}"
    return options.but(edition=free_label(label, editions), draft=True)


def _is_news(file: Upload, options: Options) -> bool:
    """A page's bytes may change every day, and its rules never."""
    from importing.files import import_files

    trial = ImportRun(file.name, options.but(dry_run=True), by=OPERATOR)
    import_files(trial, [file])
    for edition in trial.report.editions:
        others = Edition.objects.filter(book__game__slug=options.game, book__slug=edition.book)
        current = [*others.filter(label=edition.compared_with), *others.order_by("-pk")[:1]]
        if edition.content in (one.report.get("content") for one in current):
            return False
        if edition.compared_with and edition.changes.get("added") == edition.sections:
            raise Conflict(
                f"{file.name} has no text in common with “{edition.compared_with}”. Is it an error page?"
            )
    return any(change.outcome != "kept" and change.kind != "edition" for change in trial.report.changes)
