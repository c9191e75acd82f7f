from datetime import timedelta

from django.utils import timezone

from corpus.jobs import drain
from corpus.models import Job
from tests.editing import Desk, administrator, desk
from tests.making import add_game, add_member, add_ruling, publish


def test_the_dashboard_lists_what_needs_doing(game, book):
    publish(book, "2025", {"1": "Draw one card in your turn.", "2": "Sail three spaces in your turn."})
    add_ruling(book, cites="1")
    add_ruling(book, cites="2")
    add_ruling(book, status="in_review")
    add_ruling(book, status="draft")
    second = {"1": "Draw two cards in your turn.", "2": "Sail three spaces in your turn."}
    publish(book, "2026", second)
    publish(book, "2099", second | {"2": "Sail four spaces in your turn."}, "2099-01-01")

    def tasks(role):
        return desk(game, role).open("").texts("//*[@class='rs-links']//span[not(@aria-hidden)]")

    assert tasks("editor") == [
        "1 ruling needs review",
        "Rules, 2099 takes effect on Jan. 1, 2099",
        "2 to review",
        "1 ruling is ready to publish",
        "1 ruling is still a draft",
    ]
    assert tasks("contributor") == ["Rules, 2099 takes effect on Jan. 1, 2099", "1 ruling is still a draft"]


def test_the_dashboard_shows_the_queues_lag_and_the_index(game, book):
    publish(book, "2025", {"1": "Draw."})
    editor = desk(game)
    Job.objects.update(lane="quick", created_at=timezone.now() - timedelta(minutes=5))

    def states(page):
        return page.texts("//*[@id='health']//*[contains(@class, 'rs-badge')]")

    assert states(editor.open("")) == ["Working", "Behind", "Missing"]
    drain()
    assert states(editor.open("")) == ["Working", "Idle", "Ready"]
    assert states(editor.open("").press("Reindex")) == ["Working", "Busy", "Updating"]


def test_a_failed_job_shows_its_cause_and_is_tried_again(game):
    failed = {"lane": "slow", "status": "failed", "attempts": 5}
    job = Job.objects.create(name="index_game", game=game, error="No space left on device", **failed)
    Job.objects.create(name="index_game", game=add_game("other"), error="Not theirs", **failed)
    Job.objects.create(name="expire_questions", error="The site’s own", **failed)
    page = desk(game).open("")

    assert page.texts("//*[@id='jobs']//*[@class='rs-text']") == ["No space left on device"]
    assert len(administrator().open("").texts("//*[@id='jobs']//li")) == 3
    page.press("Try again")
    job.refresh_from_db()
    assert (job.status, job.attempts) == ("queued", 0)


def test_wrong_passwords_are_throttled_without_locking_out_another_address(game, monkeypatch):
    monkeypatch.setattr("corpus.throttling.time", type("Stopped", (), {"time": lambda: 3600 * 500_000}))
    add_member(game, "editor", "edith")

    def log_in(password, address="192.0.2.1"):
        data = {"username": "edith", "password": password}
        return Desk().client.post("/admin/login/", data, REMOTE_ADDR=address)

    assert [log_in("wrong").status_code for _ in range(6)] == [200] * 5 + [429]
    refused = log_in("password")
    assert (refused.status_code, refused["Retry-After"]) == (429, "300")
    assert "Too many wrong passwords. Try again in 300 seconds." in refused.content.decode()
    assert log_in("password", "192.0.2.2").status_code == 302
