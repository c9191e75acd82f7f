"""What must not grow with a game's size, or wait for an import. By counts, and never by time."""

import json
import sqlite3
import threading
from contextlib import contextmanager

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from assistant.answers import ask
from assistant.lookups.search import search
from assistant.lookups.suggestions import suggest
from assistant.models import Question
from assistant.search import stores
from assistant.search.state import catch_up
from corpus.actions.items import lock, save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Legality
from importing.undo import undo_import
from rulings.actions.rulings import withdraw_ruling
from rulings.doubtful import doubtful_rulings
from tests.editing import administrator, desk
from tests.making import add_book, add_card, add_game, add_ruling, command, publish, scope
from tests.rulesite.site.conftest import read  # noqa: F401
from tests.servers import eventually

on_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="SQLite's own limits, plans and index files"
)


@pytest.fixture
def fill(game, book, tmp_path):
    publish(book, "2026", {"1": "Draw a card."})

    def fill(count):
        numbers = range(count)
        cards = [
            {
                "oracle_id": f"c{n}",
                "name": f"Boat {n}",
                "type": "Ship",
                "text": f"Sail {n}.",
                "legalities": {"open": "banned"},
            }
            for n in numbers
        ]
        rulings = [
            {"card_id": f"c{n}", "question": f"May boat {n} sink?", "answer": f"Only on day {n}."}
            for n in numbers
        ]
        for name, rows in (("cards", cards), ("rulings", rulings)):
            (tmp_path / f"{name}.json").write_text(json.dumps(rows))
        command("ingest", tmp_path / "cards.json", tmp_path / "rulings.json", "--game", game.slug)

    return fill


@contextmanager
def rows_read():
    """Of all the queries that it runs, by running each again."""
    counted = []
    with CaptureQueriesContext(connection) as queries:
        yield counted
    with connection.cursor() as cursor:
        for sql in (query["sql"] for query in queries.captured_queries if query["sql"].startswith("SELECT")):
            cursor.execute(sql)
            counted.append(len(cursor.fetchall()))


def reword(game, text):
    card = game.cards.get(code="c1")
    card.text = text
    save_item(card, by=OPERATOR)


def test_after_an_edit_the_admin_and_a_search_read_only_what_it_concerns(game, fill):
    fill(300)
    editor = desk(game)

    def after(text):
        reword(game, text)
        catch_up(game)
        with rows_read() as counts:
            assert editor.open("corpus/format/").texts("//a[contains(@href, 'review')]")
            assert search(scope(game), text).results[0].id == "c1"
        return sum(counts)

    after("Row upstream.")
    assert after("Paddle downriver.") < 100
    assert len(doubtful_rulings(scope(game).rules)) == 1


@on_sqlite
def test_the_entry_that_takes_over_is_found_by_an_index(game, fill):
    fill(30)

    plan = Legality.objects.in_force(today(), None).explain()

    lines = plan.splitlines()
    for_each_row = {line.split()[0] for line in lines if "CORRELATED" in line}
    inner = [line for line in lines if line.split()[1] in for_each_row]
    assert len(inner) == 2
    assert all("card_id=? AND format_id=?" in line for line in inner)


def test_the_versions_of_all_formats_show_the_start_of_a_long_list_and_lead_to_the_rest(fill, read):  # noqa: F811
    fill(23)

    page = read("bans/versions/")

    assert len(page.texts(".news .title")) == 20
    assert len(page.follow("And 3 more that it added").texts(".news .title")) == 23


def test_suggestions_follow_edits_without_reading_every_question_again(game, book, fill):
    def suggested(typed):
        return [one.text for one in suggest(scope(game), typed) if one.kind == "ruling"]

    fill(300)
    assert suggested("sink 299") == ["May boat 299 sink?"]
    ruling = add_ruling(book, cites="1", question="May a raft sink?")

    with rows_read() as counts:
        assert suggested("raft") == ["May a raft sink?"]
    withdraw_ruling(ruling, by=OPERATOR, reason="Wrong.")

    assert (sum(counts) < 50, suggested("raft")) == (True, [])


def test_a_small_game_does_not_evict_a_large_ones_index(game, fill, monkeypatch):
    monkeypatch.setattr(stores.base, "CACHED_ENTRIES", 20)
    fill(30)
    publish(add_book(small := add_game("small")), "2026", {"1": "Pass."})
    catch_up(small)
    held = stores.store_of(game.pk).read()

    stores.store_of(small.pk).read()

    assert stores.store_of(game.pk).read() is held


def test_a_long_sitemap_comes_in_parts_with_every_page(game, fill, client, monkeypatch):
    monkeypatch.setattr("rulesite.site.views.crawling.MAX_ADDRESSES", 25)
    fill(30)

    def addresses(url):
        return [part.partition("<")[0] for part in client.get(url).content.decode().split("<loc>")[1:]]

    parts = [addresses(url) for url in addresses("/sitemap.xml")]

    assert [len(part) for part in parts] == [25, 25, 13]
    assert sum("/cards/" in url for url in {url for part in parts for url in part}) == 30


@on_sqlite
@pytest.mark.slow
def test_no_query_has_more_variables_than_sqlite_allows(game, fill, tmp_path):
    allowed = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 1100)
    try:
        fill(1200)
        fill(1300)
        command("export", tmp_path / "out", "--game", game.slug)
        undo_import(game.imports.latest("pk"), by=OPERATOR)
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, allowed)

    assert len(json.loads((tmp_path / "out/rulings.json").read_text())["items"]) == 1300
    assert game.rulings.count() == 1200


def test_saving_a_card_does_not_look_up_each_name_that_is_waiting(game, tmp_path):
    def queries_to_add(name, waiting):
        rows = "".join(f"Lost {name} {n},Open\n" for n in range(waiting))
        (tmp_path / "bans.csv").write_text(f"card,format\n{rows}{name},Open\n")
        command("ingest", tmp_path / "bans.csv", "--game", game.slug)
        with CaptureQueriesContext(connection) as queries:
            card = add_card(game, name)
        assert card.legality.count() == 1
        return len(queries)

    assert queries_to_add("Boat", 1) == queries_to_add("Net", 30)


@on_sqlite
def test_the_dashboard_asks_no_more_for_more_games(db):
    root = administrator()

    def queries_with(*slugs):
        for slug in slugs:
            publish(add_book(add_game(slug)), "2026", {"1": "Pass."})
        root.open("")
        with CaptureQueriesContext(connection) as queries:
            root.open("")
        return len(queries)

    assert queries_with("a") == queries_with("b", "c", "d")


@contextmanager
def import_being_saved(game):
    """Another connection holds the write lock."""
    held, done = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            lock(game)
            held.set()
            done.wait(120)
        connection.close()

    (thread := threading.Thread(target=hold)).start()
    held.wait()
    try:
        yield
    finally:
        done.set()
        thread.join()


@pytest.mark.django_db(transaction=True)
def test_a_question_is_answered_during_an_import_and_logged_after_it(game, book):
    publish(book, "2026", {"1": "Draw a card."})
    catch_up(game)

    with import_being_saved(game):
        answers = [ask(scope(game), question) for question in ("1", "May I draw?")]

    assert answers[0].citations[0].quote == "Draw a card."
    eventually(lambda: Question.objects.filter(token__in=[one.id for one in answers]).count() == 2)


@pytest.mark.django_db(transaction=True)
def test_an_editor_whose_save_has_to_wait_is_told_and_keeps_the_text(game, book, monkeypatch):
    monkeypatch.setattr("corpus.admin.pages.PATIENCE", 0.1)
    publish(book, "2026", {"1": "Draw a card."})
    form = desk(game).edit(add_ruling(book, cites="1"))

    with import_being_saved(game):
        refused = form.save(answer="Never on a Sunday.")

    assert "An import or another long change is being saved" in refused.errors[0]
    refused.save()
    assert game.rulings.get().answer == "Never on a Sunday."
