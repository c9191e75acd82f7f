import json
from datetime import timedelta

from django.utils import timezone

from assistant.search import jobs, state
from corpus.models import Job
from tests.making import add_ruling, command


def test_search_prints_each_hit_with_its_source(book, edition, capsys):
    add_ruling(book, "2.1", question="Is a copse a forest?", answer="No.")

    assert command("search", "a", "copse", "or", "forrest").splitlines() == [
        "Showing results for: a copse or forest",
        "",
        "1. Community ruling on 2.1",
        "   Is a copse a forest?",
        "   No.",
        "",
        "2. 2.1 (rules, 2025)",
        "   Battles > Ambush",
        "   A soldier hidden in a forest strikes before the attacker does.",
        "",
    ]
    assert "Searching by keywords only" in capsys.readouterr().err


def test_search_prints_json_and_says_when_nothing_is_found(edition):
    assert [hit["ref"] for hit in json.loads(command("search", "soldier", "-k", 1, "--json"))["results"]] == [
        "2.1"
    ]
    assert command("search", "zeppelin") == "Nothing was found. Try other words.\n"


def test_reindex_reports_each_game(edition):
    assert (
        command("reindex") == command("reindex", "--fresh") == "skirmish: 6 passages, 0 of them embedded.\n"
    )


def test_a_command_shows_progress_while_a_server_has_the_job(game, edition, monkeypatch):
    monkeypatch.setattr(state, "REPORT_SECONDS", 0)
    jobs.queue_game(game)
    jobs.jobs_of(game).update(status=Job.Status.RUNNING, due_at=timezone.now() + timedelta(seconds=15))
    steps = []

    def progress(*step):
        steps.append(step)
        jobs.jobs_of(game).delete()  # The server has finished.

    state.catch_up(game, progress)

    assert steps == [("Indexing keywords", 0, 0)]
