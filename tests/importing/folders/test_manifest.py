"""A table that a game.toml names is read as `ingest` reads it with the same flags."""

import pytest

from corpus.errors import InvalidInput
from corpus.models import Legality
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
