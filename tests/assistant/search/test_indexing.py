import shutil
import subprocess
import sys
import threading

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from assistant.search import indexing
from assistant.search.entries import wanted_in
from assistant.search.state import index_state
from assistant.search.stores import NoIndex, store_of
from corpus.actions.games import delete_game
from corpus.actions.items import save_item
from corpus.actions.sections import add_section, delete_section
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Job, Section
from rulings.models import Ruling
from tests.making import add_ruling, command, publish
from tests.sites import CHECKOUT

embedded_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="the embedded index's files")
postgres_only = pytest.mark.skipif(connection.vendor != "postgresql", reason="PostgreSQL's tables")


def test_an_edit_takes_the_quick_lane_and_an_edition_the_slow(book, rules, edition):
    ruling = add_ruling(book)
    publish(book, "2026", rules | {"6": "New."})
    publish(book, "2027", rules | {"6": "Newer."})

    quick, slow = Job.objects.filter(name__startswith="search.")
    assert (quick.lane, quick.arguments["ruling"], slow.lane) == ("quick", [ruling.pk], "slow")
    assert index_state(book.game).status == "updating"


def test_an_edit_that_is_rolled_back_queues_nothing(book, edition):
    with transaction.atomic():
        add_ruling(book)
        transaction.set_rollback(True)

    assert not Job.objects.exists()


def test_an_unchanged_wording_is_one_entry_for_all_editions(game, book, rules, edition):
    before = index_state(game).passages
    publish(
        book,
        "2026",
        {ref.replace("5", "7"): text for ref, text in rules.items()} | {"3": ("Team", "No limit.")},
    )
    drain()

    assert index_state(game).passages == before + 1


@examples(max_examples=6, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["text", "title", "add", "delete"]), st.integers(0, 99), st.integers(0, 150)
        ),
        max_size=5,
    )
)
def test_any_run_of_edits_leaves_what_a_rebuild_would(game, edition, edits):
    for action, place, size in edits:
        sections = list(Section.objects.filter(edition=edition))
        section = sections[place % len(sections)]
        if action == "add":
            ref = f"9.{Section.objects.latest('pk').pk}"
            add_section(Section(ref=ref, text="more " * (size + 1)), section, under=True, by=OPERATOR)
        elif action == "delete" and section.parent:
            delete_section(section, by=OPERATOR)
        else:
            setattr(section, "title" if action == "title" else "text", ("word " * size).strip())
            save_item(section, by=OPERATOR)
        assert drain(Job.objects.filter(lane="quick")) == []

        assert set(store_of(game.pk).read().entries) == wanted_in(game).entries


@embedded_only
def test_many_edits_are_merged_and_leave_no_litter(game, book, edition, find, settings):
    for number in range(26):
        add_ruling(book, answer=f"Ballista number {number}.")
    drain()

    assert len(list((settings.SEARCH_INDEX_DIR / str(game.pk)).iterdir())) == 3
    assert len(find("ballista", k=50)) == 26


@embedded_only
@pytest.mark.parametrize("damage", ["deleted", "manifest.json", "entries-*", "words-*"])
def test_a_damaged_index_rebuilds_itself(game, book, edition, find, settings, damage):
    folder = settings.SEARCH_INDEX_DIR / str(game.pk)
    if damage == "deleted":
        shutil.rmtree(settings.SEARCH_INDEX_DIR)
    for path in folder.glob(damage):
        content = path.read_bytes()
        path.write_bytes(content[:60] + bytes(len(content) // 2) + content[60 + len(content) // 2 :])
    with pytest.raises(NoIndex):
        store_of(game.pk).verify()

    assert find("forest", stale=True)[0].ref == "2.1"
    add_ruling(book, answer="Swamps count too.")
    assert find("swamps")[0].text == "Swamps count too."
    store_of(game.pk).verify()


@postgres_only
@pytest.mark.parametrize("table", ["search_index", "search_entry", "search_words"])
def test_an_emptied_table_is_filled_again(game, edition, find, table):
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")
    command("reindex")

    assert find("forest")[0].ref == "2.1"


def test_a_search_that_finds_the_index_behind_has_it_repaired(book, edition, find):
    ruling = add_ruling(book, answer="Swamps count.")
    drain()
    Ruling.objects.filter(pk=ruling.pk).update(answer="Marshes count.")

    assert [hit.text for hit in find("swamps")] == ["Marshes count."]
    assert [hit.text for hit in find("marshes")] == ["Marshes count."]


@pytest.mark.django_db(transaction=True)
def test_a_long_rebuild_neither_holds_up_an_edit_nor_undoes_it(game, book, rules, edition, find, monkeypatch):
    publish(book, "2026", rules | {"6": "Dragons burn castles."})
    add_words, paused, resume = indexing._add_words, threading.Event(), threading.Event()

    def slowly(*arguments):
        if threading.current_thread() is rebuild:
            paused.set()
            resume.wait(60)
        add_words(*arguments)

    def run():
        indexing.index_game(game)
        connection.close()

    monkeypatch.setattr(indexing, "_add_words", slowly)
    rebuild = threading.Thread(target=run)
    rebuild.start()
    assert paused.wait(60)
    add_ruling(book, answer="Swamps count.")
    drain(Job.objects.filter(lane="quick"))
    during = find("swamps", stale=True)
    resume.set()
    rebuild.join()

    assert len(during) == len(find("swamps", stale=True)) == len(find("dragons", stale=True)) == 1


def test_a_deleted_game_takes_its_index_along(game, edition, django_capture_on_commit_callbacks):
    store = store_of(game.pk)
    with django_capture_on_commit_callbacks(execute=True):
        delete_game(game, by=OPERATOR)

    assert store.worded() == set()


def test_starting_up_imports_nothing_heavy():
    script = (
        "import sys, tests.settings, django; django.setup(); import assistant.lookups.search;"
        "print(sorted({'numpy', 'whoosh'} & set(sys.modules))); import assistant.search.retrieval;"
        "print(sorted({'ctranslate2', 'tokenizers', 'huggingface_hub'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT, encoding="utf-8")

    assert printed.split() == ["[]", "[]"]
