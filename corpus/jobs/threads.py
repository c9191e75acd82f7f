"""The threads that keep the queue moving inside a long-lived process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from corpus.jobs.queue import sweep, wake
from corpus.jobs.tasks import run_job
from corpus.models import Job

POLL_SECONDS = 0.5  # for jobs that another process queued
SWEEP_SECONDS = 3

logger = logging.getLogger(__name__)


@contextmanager
def background_work() -> Iterator[None]:
    """Sweep, and without Redis also run the jobs. What is cut short on exit is taken up after its lease."""
    stop = threading.Event()
    loops: dict[str, tuple[Callable[[], object], threading.Event, float]] = {
        "sweep": (sweep, stop, SWEEP_SECONDS)
    }
    if not settings.REDIS_URL:
        loops |= {lane: (partial(_run_due, lane, stop), wake[lane], POLL_SECONDS) for lane in Job.Lane.values}
    for name, loop in loops.items():
        threading.Thread(target=_repeat, args=(stop, *loop), name=f"jobs-{name}", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def _run_due(lane: str, stop: threading.Event) -> None:
    wake[lane].clear()
    while not stop.is_set() and (job := Job.objects.due().filter(lane=lane).first()):
        run_job(job.pk)


def _repeat(
    stop: threading.Event, step: Callable[[], object], alarm: threading.Event, seconds: float
) -> None:
    while not stop.is_set():
        try:
            step()
        except DatabaseError as error:
            logger.warning("The job queue cannot use the database: %s", error)
            connection.close()
            stop.wait(SWEEP_SECONDS)
        except Exception:
            logger.exception("The job queue failed, and will go on.")
        alarm.wait(seconds)
    connection.close()
