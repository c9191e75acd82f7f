"""Claiming a job, keeping its lease, and recording how it ended."""

import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from corpus.errors import RulesiteError
from corpus.jobs.registry import HANDLERS
from corpus.models import Job
from corpus.models.jobs import JobQuerySet

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 5  # that end in an error
MAX_CLAIMS = 20  # including those whose process died, which is seldom the job's fault

_PATH = re.compile(r"""(['"])(?:/|[A-Za-z]:\\).*?\1|(?<![\w:/.])(?:/|[A-Za-z]:\\)\S+""")

logger = logging.getLogger(__name__)


def attempt(job_id: int) -> None:
    """Run the job, unless it is done, not yet due or in another worker's hands."""
    claimed = (
        Job.objects.due()
        .filter(pk=job_id)
        .update(status=Job.Status.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE)
    )
    job = Job.objects.filter(pk=job_id).first() if claimed else None
    if job is None:
        return
    # The count of attempts tells this claim from a later one, should the lease be lost.
    held = Job.objects.filter(pk=job.pk, attempts=job.attempts, status=Job.Status.RUNNING)
    try:
        if job.attempts > MAX_CLAIMS:
            raise RulesiteError("Its process died each time it ran. It may need more memory.")
        with _lease(held):
            HANDLERS[job.name].work(**job.arguments)
    except Exception as error:
        _record_failure(job, held, error)
    except BaseException:
        held.update(status=Job.Status.QUEUED, due_at=timezone.now())
        raise
    else:
        held.delete()


def drain(jobs: JobQuerySet | None = None) -> list[Job]:
    """Run these jobs here and now, and wait for any that a worker holds. Returns those that went wrong."""
    jobs = Job.objects.all() if jobs is None else jobs
    while True:
        if job := jobs.due().first():
            attempt(job.pk)
        elif jobs.filter(status=Job.Status.RUNNING).exists():
            time.sleep(0.1)
        else:
            return list(jobs.exclude(error=""))


def _record_failure(job: Job, held: QuerySet[Job], error: Exception) -> None:
    explained = isinstance(error, RulesiteError)
    cause = str(error) if explained else f"{type(error).__name__}: {error}"
    job.error = cause if explained else _PATH.sub("…", cause)  # Editors and their agents read this.
    logger.warning("Job %s (%s) failed: %s", job.pk, job.name, cause)
    logger.debug("Where it failed:", exc_info=error)
    if not connection.in_atomic_block:
        connection.close()  # The failure may have been the connection's.
    if job.attempts < MAX_ATTEMPTS:
        wait = timedelta(seconds=2**job.attempts)
        held.update(status=Job.Status.QUEUED, error=job.error, due_at=timezone.now() + wait)
    elif held.update(status=Job.Status.FAILED, error=job.error):
        handler = HANDLERS.get(job.name)
        if handler and handler.gave_up:
            handler.gave_up(job)


@contextmanager
def _lease(held: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            with suppress(DatabaseError):
                held.update(due_at=timezone.now() + LEASE)
            connection.close()

    if not connection.in_atomic_block:  # Otherwise no other connection can see the job at all.
        threading.Thread(target=renew, name="job-lease", daemon=True).start()
    try:
        yield
    finally:
        finished.set()
