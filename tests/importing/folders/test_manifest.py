"""A table that a game.toml names is read as `ingest` reads it with the same flags."""

import json

import pytest

from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.models import Game, Legality
from rulings.in_force import RulesInForce
from rulings.models import Erratum, Ruling
from tests.making import command

pytestmark = pytest.mark.django_db


def ingest_table(folder, name, content, keys=""):
    (folder / name).write_text(content, "utf-8")
    (folder / "game.toml").write_text(f'name = "Kites"\n[[tables]]\nfile = "{name}"\n{keys}', "utf-8")
    command("ingest", folder)


@pytest.mark.parametrize(
    "content",
    ["question\tanswer\nMay I fly two?\tNo.\n", "Q: May I fly two?\nA: No.\n"],
    ids=["table", "faq"],
)
def test_a_text_file_may_be_a_table_or_an_faq(tmp_path, content):
    ingest_table(tmp_path, "log.txt", content)
    assert Ruling.objects.values_list("question", "answer").get() == ("May I fly two?", "No.")


def test_a_text_file_may_be_a_list_of_banned_names(tmp_path):
    ingest_table(tmp_path, "bans.txt", "Box Kite\nDelta\n", 'kind = "legality"\nformat = "Open"')
    assert sorted(Legality.objects.values_list("card_name", flat=True)) == ["Box Kite", "Delta"]


def test_a_text_file_may_be_errata_in_prose(tmp_path):
    content = "Errata\n\nRule 1.1: Replace “one kite” with “two kites”.\n"
    ingest_table(tmp_path, "errata.txt", content, 'kind = "errata"')
    assert Erratum.objects.get().after == "two kites"


@pytest.mark.parametrize("flags", [["--date-order", "dmy"], ["--no-official"], ["--book", "main"]])
def test_a_flag_that_the_folder_would_ignore_is_refused(tmp_path, flags):
    (tmp_path / "game.toml").write_text('name = "Kites"', "utf-8")
    with pytest.raises(InvalidInput, match=f"Leave out {flags[0]}"):
        command("ingest", tmp_path, *flags)


def test_official_can_be_turned_off(tmp_path):
    ingest_table(tmp_path, "log.csv", "question,answer,source\nTwo?,No.,FAQ v1.2\n", "official = false")
    assert Ruling.objects.get().authority == "community"


FILES = {
    "rules.md": "# 1. Flying\n\nFly one kite at a time.\n\n# 2. Landing\n\nA kite lands at dusk.\n",
    "cards.csv": "name,type,text\nBox Kite,Kite,It carries one flag.\n",
    "faq.md": "# FAQ\n\nLanding — It happens even in a gale.\n\nBox Kite — The flag is its own.\n\n"
    "## Errata\n\nFlying: Replace “one kite” with “two kites”.\n",
    "game.toml": 'name = "Kites"\n[[books]]\nslug = "rules"\n[[books.editions]]\nfile = "rules.md"\n'
    '[[tables]]\nfile = "faq.md"\n[[tables]]\nfile = "cards.csv"\n',
}


def test_an_faq_finds_the_folders_own_rules_and_cards_by_name(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_text(content, "utf-8")

    command("ingest", tmp_path)
    again = json.loads(command("ingest", tmp_path, "--json"))

    cited = {one.question: [*map(str, one.citations.all())] for one in Ruling.objects.all()}
    assert cited == {"Landing": ["2"], "Box Kite": ["Box Kite"]}
    rules = RulesInForce(Game.objects.get(), today())
    assert rules.wording(rules.find("1")[0]).text == "Fly two kites at a time."
    assert [one["changes"] for one in again["imports"]] == [[]]
