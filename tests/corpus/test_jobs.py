from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from corpus.actors import OPERATOR
from corpus.jobs import drain, enqueue, retry_job
from corpus.jobs.queue import sweep
from corpus.jobs.registry import HANDLERS, Handler
from corpus.jobs.running import MAX_ATTEMPTS, attempt
from corpus.models import Job
from rulesite.health import check_health

pytestmark = pytest.mark.django_db


@pytest.fixture
def ran(monkeypatch):
    ran = []

    def note(word="tick"):
        ran.append(word)
        if word == "fail":
            raise OSError("No space left on device")

    monkeypatch.setitem(HANDLERS, "note", Handler(note, Job.Lane.QUICK, timedelta(hours=1), None))
    return ran


def make_due():
    Job.objects.update(due_at=timezone.now())


def test_a_job_goes_with_the_transaction_that_queued_it(ran):
    with transaction.atomic():
        enqueue("note", word="undone")
        transaction.set_rollback(True)
    job = enqueue("note", word="kept")

    attempt(job.pk)
    attempt(job.pk)

    assert (ran, Job.objects.count()) == (["kept"], 0)


def test_a_dead_workers_job_is_taken_up_when_its_lease_ends(ran):
    job = enqueue("note")
    Job.objects.update(status="running", attempts=1, due_at=timezone.now() + timedelta(minutes=5))
    attempt(job.pk)
    assert ran == []

    make_due()
    attempt(job.pk)

    assert ran == ["tick"]


def test_a_job_that_keeps_failing_stops_with_its_cause_until_it_is_retried(ran):
    enqueue("note", word="fail")
    for _ in range(MAX_ATTEMPTS + 3):
        make_due()
        drain()

    job = Job.objects.get()
    assert (len(ran), job.status, job.error) == (MAX_ATTEMPTS, "failed", "OSError: No space left on device")
    assert (check_health().status, check_health().queue.failed) == ("degraded", 1)

    Job.objects.update(arguments={})
    retry_job(job, by=OPERATOR)
    assert (drain(), check_health().status) == ([], "ok")


@pytest.mark.parametrize(
    ("error", "kept"),
    [
        (OSError(28, "Disk full", "/srv/my site/index"), "OSError: [Errno 28] Disk full: …"),
        (RuntimeError(r"No file in C:\site\models at all"), "RuntimeError: No file in … at all"),
        (ValueError("1/2 of https://a.test/b is in /srv/x"), "ValueError: 1/2 of https://a.test/b is in …"),
    ],
)
def test_only_the_log_has_the_paths_in_a_failure(monkeypatch, caplog, error, kept):
    def fail():
        raise error

    monkeypatch.setitem(HANDLERS, "fail", Handler(fail, Job.Lane.QUICK, None, None))
    enqueue("fail")

    assert [job.error for job in drain()] == [kept]
    assert str(error) in caplog.text


def test_periodic_work_is_queued_once_however_many_sweep(ran):
    for _ in range(3):
        sweep()
        drain()

    assert ran == ["tick"]
