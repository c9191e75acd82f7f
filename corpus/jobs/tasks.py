"""The Celery app and its one task. Without Redis, threads in the server call the same task."""

import threading

from celery import Celery

from corpus.jobs.running import attempt
from corpus.models import Job

app = Celery("rulesite")
app.config_from_object("django.conf:settings", namespace="CELERY")

_slow_lane = threading.Lock()


@app.task(name="rulesite.run_job", lazy=False)  # Threads would race to bind a lazy task.
def run_job(job_id: int) -> None:
    """A process runs one slow job at a time, so that imports can never take all of its threads."""
    slow = Job.objects.due().filter(lane=Job.Lane.SLOW)
    if not slow.filter(pk=job_id).exists():
        attempt(job_id)
    elif _slow_lane.acquire(blocking=False):  # Otherwise the thread that has the lane takes this job next.
        try:
            while job := slow.first():
                attempt(job.pk)
        finally:
            _slow_lane.release()
