"""The Celery app and its one task. Without Redis, threads in the server call the same task."""

from celery import Celery

from corpus.jobs.running import attempt

app = Celery("rulesite")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="rulesite.run_job")
def run_job(job_id: int) -> None:
    attempt(job_id)
