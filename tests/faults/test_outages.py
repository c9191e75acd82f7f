"""Services that go away, a disk that fills and an index that is damaged."""

import shutil
import sys

import pytest

from tests.faults.newsroom import API, Newsroom
from tests.servers import eventually

pytestmark = pytest.mark.slow


def test_with_redis_the_worker_indexes_and_the_server_does_not(make_site, redis_server):
    site = make_site(REDIS_URL=redis_server.url)
    newsroom = Newsroom(site)
    site.start()
    ruling = newsroom.publish()["id"]
    assert not newsroom.finds(ruling, newsroom.standing[ruling])
    assert (site.health()["queue"]["runner"], site.health()["queue"]["waiting"] > 0) == ("celery", True)

    site.start_worker()

    newsroom.check_caught_up()


def test_redis_stops_during_edits_and_comes_back_empty(shared_site, redis_server):
    shared_site.env["RULESITE_RATE_LIMIT"] = "on"  # The limits are counted in Redis.
    newsroom = Newsroom(shared_site)
    shared_site.start()
    shared_site.start_worker()
    assert newsroom.publish()

    redis_server.stop()
    assert all(newsroom.publish() for _ in range(4))
    newsroom.withdraw()
    newsroom.upload()
    newsroom.check_at_once()
    assert shared_site.http.post(API + "ask", json={"question": "1.1"}).json()["status"] == "answered"
    assert (shared_site.health()["status"], shared_site.health()["queue"]["reachable"]) == ("degraded", False)
    redis_server.start()

    newsroom.check_caught_up()
    assert (len(newsroom.imports), shared_site.health()["status"]) == (1, "ok")


def test_postgresql_restarts(shared_site, postgres_server):
    newsroom = Newsroom(shared_site)
    shared_site.start()
    shared_site.start_worker()

    with newsroom.editing():
        eventually(lambda: newsroom.withdrawn)
        newsroom.upload()
        postgres_server.stop()
        try:
            assert shared_site.http.get("/healthz").status_code == 503
            assert shared_site.http.get(API + "rulings").json()["error"]["code"] == "unavailable"
            assert shared_site.http.get("/games/skirmish/").status_code == 503
            assert "The database at DATABASE_URL failed" in shared_site.refusal("show", "1.1")
        finally:
            postgres_server.start()

    assert newsroom.publish()
    newsroom.check_caught_up()


def test_two_machines_share_everything_but_a_disk(shared_site, make_site):
    shared = {name: shared_site.env[name] for name in ("DATABASE_URL", "REDIS_URL")}
    second, worker = make_site(**shared, RULESITE_RATE_LIMIT="on"), make_site(**shared)
    shared_site.env["RULESITE_RATE_LIMIT"] = "on"
    newsroom = Newsroom(shared_site)
    shared_site.start()
    second.start()
    worker.start_worker()

    newsroom.publish()
    newsroom.upload()
    newsroom.site = second

    newsroom.check_caught_up()
    assert newsroom.printing() == "2"
    assert not any((site.data / "index").exists() for site in (shared_site, second, worker))
    eventually(lambda: shared_site.http.post(API + "ask", json={}).status_code == 429, 300)
    eventually(
        lambda: {site.http.post(API + "ask", json={}).status_code for site in (shared_site, second)} == {429}
    )


@pytest.mark.parametrize("damage", ["deleted", "emptied", "overwritten"])
def test_the_index_is_damaged_under_a_running_server(real_site, damage):
    newsroom = Newsroom(real_site)
    server = real_site.start()
    for _ in range(4):
        newsroom.publish()
    newsroom.withdraw()
    newsroom.check_caught_up()

    real_site.settle()  # Searching may have queued a repair, which would move files from under `spoil`.

    def spoil():
        if damage == "deleted":
            shutil.rmtree(real_site.data / "index")
        for path in (real_site.data / "index").rglob("*.*"):
            if path.is_file():
                path.write_bytes(b"" if damage == "emptied" else b"\xa5" * path.stat().st_size)

    spoil()
    newsroom.publish()
    newsroom.check_caught_up()

    server.kill()
    server.wait()
    spoil()
    real_site.start()
    newsroom.check_caught_up()


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
def test_writes_fail_as_on_a_full_disk(real_site):
    import resource

    def fill(pid, size):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    newsroom = Newsroom(real_site)
    server = real_site.start()
    newsroom.publish()
    real_site.settle()

    fill(server.pid, 0)
    assert newsroom.publish() is None
    fill(server.pid, resource.RLIM_INFINITY)
    newsroom.check_at_once()

    failed = real_site.attempt("ingest", newsroom.next_edition(), preexec_fn=lambda: fill(0, 40_000))
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    assert "The database in" in failed.stderr
    assert newsroom.printing() == "1"

    assert newsroom.publish()
    newsroom.check_caught_up()


def test_ingest_runs_while_the_server_is_indexing(real_site):
    newsroom = Newsroom(real_site)
    real_site.start()

    with newsroom.editing():
        for _ in range(3):
            newsroom.upload()
            real_site.run("ingest", newsroom.next_edition())

    newsroom.check_caught_up()
    assert len(newsroom.read("books/rules/editions")) == 7


def test_a_backup_made_during_edits_is_whole(real_site, make_site):
    newsroom = Newsroom(real_site)
    real_site.start()
    for _ in range(3):
        newsroom.publish()
    earlier = len(newsroom.standing)

    with newsroom.editing():
        newsroom.upload()
        real_site.run("backup", "site.zip")

    newsroom.site = copy = make_site()
    copy.run("restore", real_site.folder / "site.zip")
    copy.start()
    newsroom.standing, newsroom.withdrawn = {}, {}
    newsroom.check_caught_up()
    unmatched = "Ruling.objects.filter(citations=None).count(), Ruling.objects.count()"
    without, count = map(int, copy.python(f"from rulings.models import Ruling; print({unmatched})").split())
    assert (without, count >= earlier) == (0, True)
