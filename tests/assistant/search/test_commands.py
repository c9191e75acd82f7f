import json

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
