"""What a file is taken to hold, however it is named and saved."""

import gzip
import json

import pytest
from PIL import Image

from corpus.errors import Conflict, InvalidInput, NotFound
from corpus.models import Edition, Game
from corpus.naming import find_game
from importing.limits import MAX_JSON_DEPTH
from importing.tables.options import TableOptions
from importing.tables.reading import read_file
from tests.editing import administrator
from tests.importing.folders.samples import exported, rulekit_files, write_rulekit
from tests.importing.scenes import BOOK, ingest, outline, section, undo
from tests.making import command
from tests.rulesite.admin.studio.scenes import upload

TURKISH = (
    "1.1 Oyuncu sırayla bir kart çeker ve elindeki kartı değiştirir.\n\n"
    "1.2 Sonra sıra diğer oyuncuya geçer.\n"
)


@pytest.mark.parametrize("column", ["flavor", "motto"])
def test_cards_whose_flavour_asks_a_question_are_cards(game, column):
    cards = [
        {
            "code": "7",
            "name": "Hive",
            "type_code": "asset",
            "text": "Gain honey.",
            "cost": 2,
            column: "Who hums?",
        }
    ]

    assert list(ingest("pack.json", cards).counts) == ["cards"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.json", [{"id": "a", "title": "Planting", "text": "Plant one seed."}]),
        ("list.csv", "name,type,cost,text,question\nHive,Asset,2,Gain honey.,Who hums?\n"),
    ],
)
def test_where_the_kind_is_not_clear_it_asks_and_publishes_nothing(db, name, content):
    with pytest.raises(InvalidInput) as refused:
        ingest(name, content)

    assert (refused.value.code, Game.objects.count()) == ("unclear_kind", 0)
    assert {"kind": "cards"} in [remedy.options for remedy in refused.value.remedies]


def test_nested_json_is_a_rulebook(game):
    frost = {"id": "x", "title": "Frost", "text": "Frost kills <b>every</b> bud.\nIt lasts a round."}
    ingest(
        "book.json",
        [
            {"title": "Weather", "text": "Roll the die.", "rules": [frost]},
            {"title": "Sale", "text": "Sell fruit."},
        ],
    )

    assert outline() == {
        "weather": "Roll the die.",
        "frost": "Frost kills every bud.\n\nIt lasts a round.",
        "sale": "Sell fruit.",
    }
    assert section("frost").parent.ref == "weather"


def test_numbered_json_keeps_its_numbers(game):
    rules = [{"number": f"1.{n}", "text": f"Water tree {n} in the morning."} for n in range(1, 12)]

    ingest("book.json", json.dumps({"rules": rules}).replace('"1.10"', "1.10"))

    assert outline()["1.10"] == "Water tree 10 in the morning."


def test_a_gzipped_file_is_its_content(game, tmp_path):
    (tmp_path / "rules.md.gz").write_bytes(gzip.compress(BOOK.encode()))
    (tmp_path / "cards.jsonl.gz").write_bytes(gzip.compress(b'{"name": "Hive", "text": "Hum."}\n'))

    command("ingest", tmp_path, "--game", game.slug)

    assert (Edition.objects.get().label, game.cards.get().name) == ("rules", "Hive")
    with pytest.raises(InvalidInput, match="damaged or incomplete"):
        ingest("cut.md.gz", gzip.compress(BOOK.encode())[:-20])


def test_text_is_read_in_its_own_encoding(game):
    ingest("kurallar.txt", TURKISH.encode("cp1254"))
    page = '<meta charset="iso-8859-2"><p>1.1 Gracz ściąga kartę.</p><p>1.2 Żółw idzie.</p>'
    ingest("zasady.html", page.encode("iso-8859-2"), book="polski")

    assert outline("kurallar")["1.2"] == "Sonra sıra diğer oyuncuya geçer."
    assert outline("zasady")["1.1"] == "Gracz ściąga kartę."


def test_json_is_refused_one_level_past_its_limit(game):
    def nested(depth):
        return (
            '[{"name": "Hive", "text": "Hum.", "tags": ' + "[" * (depth - 2) + "1" + "]" * (depth - 2) + "}]"
        )

    ingest("cards.json", nested(MAX_JSON_DEPTH))
    with pytest.raises(InvalidInput, match="more than 20 levels"):
        ingest("cards.json", nested(MAX_JSON_DEPTH + 1))


@pytest.mark.parametrize(
    ("said", "status"), [(None, "banned"), ("limited", "restricted"), ("Watch list", "banned")]
)
def test_a_rulekit_bans_type_is_free_text(db, tmp_path, said, status):
    files = rulekit_files()
    files["banlist"] = [{key: value for key, value in files["banlist"][0].items() if key != "entry_type"}]
    files["banlist"][0] |= {"entry_type": said} if said else {}

    command("ingest", write_rulekit(tmp_path / "kit", files))

    entry = Game.objects.get().legality.get()
    assert (entry.status, "Watch list" in entry.reason) == (status, said == "Watch list")


def is_known(client, name):
    with pytest.raises(NotFound) as missed:
        find_game("orchar", None)
    pages = [
        client.get(url).content.decode() for url in ("/", "/sitemap.xml", "/api/v1/games", "/games/orchard/")
    ]
    signs = {
        bool(missed.value.suggestions.count(name)),
        *(f"/{name}" in page or f'"{name}"' in page for page in pages[:3]),
    }
    assert len(signs) == 1
    return signs.pop()


@pytest.mark.parametrize("files", [{"first.md": BOOK}, {"first.pdf": "Not found"}], ids=["draft", "failed"])
def test_a_new_game_is_unknown_until_something_in_it_is_published(game, client, files):
    ingest("other.md", BOOK, game="other")
    upload(administrator(), files, game="new", new_game="Orchard")
    assert (is_known(client, "orchard"), client.get("/games/orchard/").status_code) == (False, 404)

    ingest("second.md", BOOK.replace("four", "six"), game="orchard")
    assert is_known(client, "orchard")
    undo()
    assert not is_known(client, "orchard")


def test_a_new_game_takes_the_visibility_asked_for(db):
    ingest("first.md", BOOK, visibility="members", language="de")

    assert Game.objects.values_list("visibility", "books__language").get() == ("members", "de")
    with pytest.raises(Conflict, match="only for a new game"):
        ingest("first.md", BOOK, visibility="public")


@pytest.mark.slow
def test_a_real_games_files_are_not_taken_for_another_kind(game, data):
    packs = [path for path in (data / "arkham").glob("cards*/**/*.json") if b'"name"' in path.read_bytes()]
    assert packs
    for path in sorted(packs):
        records = read_file(path.name, path.read_bytes(), TableOptions())
        assert (path.name, len(records)) == (path.name, len(records.cards))
    command("ingest", data / "arkham" / "rules.json")
    assert (game.cards.count(), Edition.objects.get().sections.count() > 200) == (0, True)


def test_the_pictures_that_a_folders_book_shows_come_with_it_and_go_into_exports(game, tmp_path):
    (folder := tmp_path / "book").mkdir()
    (folder / "first.md").write_text(BOOK + "\n![A ripe tree](ripe%20tree.png)\n", "utf-8")
    for name in ("ripe tree.png", "private.png"):
        Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 20).save(folder / name)

    assert "Not imported (1): private.png" in command("ingest", folder, "--game", game.slug)
    first = exported(tmp_path / "first", game.slug)
    command("ingest", tmp_path / "first", "--game", "copy")

    [figure] = section("2.2").figures
    assert (Edition.objects.first().label, f"pictures/{figure['picture']}.webp" in first) == ("first", True)
    assert Game.objects.get(slug="copy").pictures.get().digest == figure["picture"]


def test_pictures_named_with_a_book_are_its_figures(game, tmp_path):
    (tmp_path / "art").mkdir()
    (book := tmp_path / "first.md").write_text(BOOK + "\n![A ripe tree](art/tree.png)\n", "utf-8")
    pictures = [tmp_path / "art" / name for name in ("tree.png", "private.png")]
    for path in pictures:
        Image.effect_mandelbrot((300, 200), (-2, -1, 1, 1), 20).save(path)

    assert "Not imported (1): private.png" in command("ingest", *pictures, book, "--game", game.slug)

    [figure] = section("2.2").figures
    assert (figure["description"], Edition.objects.first().label) == ("A ripe tree", "first")


def test_a_list_of_cards_that_mostly_say_nothing_is_not_published_as_rulings(game):
    limits = [{"code": "1", "xp": 2}, {"code": "2", "xp": 1}, {"code": "3", "text": "Once a round."}]

    with pytest.raises(InvalidInput, match="cannot tell"):
        ingest("limits.json", [{"name": "Spring", "cards": limits}])
