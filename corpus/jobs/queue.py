"""Putting jobs in the table, and telling a worker."""

import logging
import threading
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from corpus.access import require
from corpus.actors import Actor, is_unrestricted
from corpus.errors import Forbidden
from corpus.jobs.registry import HANDLERS
from corpus.models import Game, Job, Role, Schedule

RESEND_AFTER = timedelta(seconds=10)

logger = logging.getLogger(__name__)
wake = {lane: threading.Event() for lane in Job.Lane.values}


def enqueue(name: str, *, game: Game | None = None, lane: Job.Lane | None = None, **arguments: Any) -> Job:
    """Queue a job in the current transaction. `game` is for the admin; the handler gets `arguments`."""
    job = Job.objects.create(name=name, game=game, lane=lane or HANDLERS[name].lane, arguments=arguments)
    transaction.on_commit(partial(_notify, job))
    return job


@transaction.atomic
def enqueue_once(name: str, *, game: Game, **arguments: Any) -> None:
    """`enqueue`, unless the same job is waiting. Then that one is made due."""
    same = {f"arguments__{key}": value for key, value in arguments.items()}
    waiting = Job.objects.filter(name=name, game=game, status=Job.Status.QUEUED, **same)
    # The update locks a waiting job until this transaction ends, so that it cannot start too soon to see it.
    if not waiting.update(due_at=timezone.now()):
        enqueue(name, game=game, **arguments)


@transaction.atomic
def retry_job(job: Job, *, by: Actor) -> None:
    if job.game:
        require(by, Role.EDITOR, job.game)
    elif not is_unrestricted(by):
        raise Forbidden("Only the site's administrator can retry this job.")
    failed = Job.objects.filter(pk=job.pk, status=Job.Status.FAILED)
    failed.update(status=Job.Status.QUEUED, attempts=0, due_at=timezone.now())
    transaction.on_commit(partial(_notify, job))


def sweep() -> None:
    """Queue the periodic jobs that are due, and resend what Redis may have lost."""
    now = timezone.now()
    due = dict(Schedule.objects.values_list("name", "due_at"))
    for name, handler in HANDLERS.items():
        if handler.every and due.get(name, now) <= now:
            with transaction.atomic():
                Schedule.objects.get_or_create(name=name, defaults={"due_at": now})
                if Schedule.objects.filter(name=name, due_at__lte=now).update(due_at=now + handler.every):
                    enqueue(name)
    if settings.REDIS_URL:
        unheard = Job.objects.due().filter(sent_at__lte=now - RESEND_AFTER)
        for job in unheard[:500]:
            if unheard.filter(pk=job.pk).update(sent_at=now) and not _notify(job):
                break


def _notify(job: Job) -> bool:
    if not settings.REDIS_URL:
        wake[job.lane].set()
        return True
    from corpus.jobs.tasks import app, run_job

    try:
        # A connection of its own, because one in Celery's pool stays broken after Redis has been down.
        with app.connection_for_write() as connection:
            run_job.apply_async([job.pk], queue=job.lane, connection=connection)
    except Exception as error:  # The edit is committed, so nothing here may make it look failed.
        logger.warning("Job %s is saved, and will be sent to Redis again: %s", job.pk, error)
        return False
    return True
