"""A watched address is asked daily, and what changes there waits for an editor."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpus.errors import InvalidInput
from corpus.jobs import drain, enqueue
from corpus.models import Edition, Import, Job
from tests.editing import desk
from tests.importing.scenes import BOOK, change, ingest, section
from tests.making import add_ruling, command, scope
from tests.rulesite.admin.studio.scenes import finish, upload

CALLS = "Ask,Says\nCan I pick twice?,No.\nMay I trade?,Yes.\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path, "").encode()
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        status = 404 if not body else 304 if self.headers["If-None-Match"] == etag else 200
        self.server.statuses.append(status)
        self.send_response(status)
        self.send_header("ETag", etag)
        self.end_headers()
        self.wfile.write(body * (status == 200))

    def log_message(self, *args):
        pass


@pytest.fixture
def publisher(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.statuses = {"/rules.md": BOOK, "/calls.csv": CALLS}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        settings.FETCH_ALLOW = [f"127.0.0.1:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def a_day_passes():
    enqueue("sources.check_all")
    assert drain(Job.objects.filter(name__in=["sources.check_all", "sources.check", "import"])) == []


def waiting(editor):
    return [
        task
        for task in editor.open("").texts("//*[@id='main']//li")
        if "address" in task or "checked" in task
    ]


def test_a_new_file_becomes_one_draft_edition_with_the_rulings_affected(game, publisher):
    command("ingest", f"{publisher.url}/rules.md", "--game", game.slug, "--watch")
    add_ruling(game.books.get(), "1.2", question="Four each?")
    editor = desk(game)
    a_day_passes()
    publisher.files["/rules.md"] += "\n\n"
    a_day_passes()
    assert (publisher.statuses, waiting(editor), Import.objects.count()) == ([200, 304, 200], [], 1)

    publisher.files["/rules.md"] = BOOK.replace("four", "six")
    a_day_passes()
    a_day_passes()

    [task] = waiting(editor)
    assert task.endswith(
        "rules.md has changed at its address, and a draft edition is waiting: 1 difference, 1 ruling affected"
    )
    assert (Edition.objects.count(), [one.label for one in scope(game).rules.editions]) == (2, ["rules"])
    page = editor.edit(Import.objects.first())
    assert (page.texts("//*[@id='plan']//ins"), page.texts("//*[@id='affected']//li")) == (
        ["six"],
        ["Four each?"],
    )


def test_only_the_latest_draft_waits(game, publisher):
    command("ingest", f"{publisher.url}/rules.md", "--game", game.slug, "--watch")
    editor = desk(game)
    for count in ("five", "six"):
        publisher.files["/rules.md"] = BOOK.replace("four", count)
        a_day_passes()

    assert (len(waiting(editor)), Edition.objects.count()) == (1, 3)
    change(Edition.objects.latest("pk"), status="published")
    assert waiting(editor) == []


def test_a_changed_table_waits_as_a_plan_that_is_read_as_before(game, publisher):
    editor = desk(game)
    page = upload(editor, source="url", url=f"{publisher.url}/calls.csv", watch="on", kind="rulings")
    finish(
        finish(page.press("Check again", column_question="Ask", column_answer="Says", official="on")).press(
            "Import now"
        )
    )
    a_day_passes()
    for answer in ("Twice.", "Once."):
        publisher.files["/calls.csv"] = CALLS.replace("No.", answer)
        a_day_passes()

    assert (len(waiting(editor)), game.rulings.filter(answer="No.").count()) == (1, 1)
    finish(editor.edit(Import.objects.first()).press("Import now"))
    assert list(game.rulings.order_by("pk").values_list("answer", "authority")) == [
        ("Once.", "official"),
        ("Yes.", "official"),
    ]
    assert waiting(editor) == []


def test_a_failing_address_shows_its_cause_until_it_works(game, publisher, settings):
    command("ingest", f"{publisher.url}/rules.md", "--game", game.slug, "--watch")
    editor = desk(game)
    for content, cause in (("", "404 Not Found"), ("Our site is being painted today.", "no text in common")):
        publisher.files["/rules.md"] = content
        a_day_passes()
        assert cause in waiting(editor)[0]
    publisher.files["/rules.md"] = BOOK
    a_day_passes()
    assert (waiting(editor), Edition.objects.count()) == ([], 1)

    settings.FETCH_ALLOW = []
    a_day_passes()
    assert "is a private address" in waiting(editor)[0]


def test_watching_is_turned_on_and_off_by_editors_alone(game, publisher):
    ingest("calls.csv", CALLS, mapping={"question": "Ask", "answer": "Says"})
    source, editor = game.sources.get(), desk(game)
    assert desk(game, "contributor").edit(source).status in (403, 404)
    with pytest.raises(InvalidInput, match="Only an address"):
        ingest("rules.md", BOOK, watch=True)

    editor.edit(source).press("Save", url=f"{publisher.url}/calls.csv", watched="on")
    a_day_passes()
    editor.edit(source).press("Save", watched=None)
    a_day_passes()

    assert (publisher.statuses, waiting(editor)) == ([200, 304], [])


def test_only_a_change_to_the_file_itself_is_news_and_only_while_it_stands(game, publisher):
    command("ingest", f"{publisher.url}/rules.md", "--game", game.slug, "--watch")
    command("ingest", f"{publisher.url}/calls.csv", "--watch", "--map", "question=Ask,answer=Says")
    change(section("1.1"), text="Stack the seeds.")
    editor, counts = desk(game), []
    later = BOOK.replace("four", "six")
    for book, calls in ((BOOK + "\n", CALLS), (later, CALLS.replace("No.", "Oops.")), (later + "\n", CALLS)):
        publisher.files |= {"/rules.md": book, "/calls.csv": calls}
        a_day_passes()
        counts.append(len(waiting(editor)))

    assert (counts, Edition.objects.count()) == ([0, 2, 1], 2)
