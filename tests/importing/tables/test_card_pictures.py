"""Cards' pictures that come as files."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.actions.card_pictures import hide_picture, use_listed_picture
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.models import Game, Import
from importing.undo import ChangedSince
from tests.editing import desk
from tests.importing.scenes import BOOK, plan, undo, zipped
from tests.making import command
from tests.picturing import picture_on, png, shown
from tests.rulesite.admin.studio.scenes import finish

LIST = (
    "id,name,text,image\nB-1,Skiff,Sails.,art/skiff.png\nB-2,Barge,Drifts.,art/barge.png\nB-3,Raft,Floats.,\n"
)
FILES = {"cards.csv": LIST.encode(), "art/skiff.png": png("red"), "art/barge.png": png("blue")}
PICTURED = {"B-1": "red", "B-2": "blue", "B-3": None}


def written(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_the_list_with_its_images_beside_it(data, game):
    printed = command("ingest", data.parent / "faults" / "cards-with-images.csv", "--game", game.slug)

    assert {card.name: bool(card.shown_picture) for card in game.cards.all()} == {
        "Flat Boat": True,
        "Tall Boat": False,
    }
    assert "Pictures: 1 added" in printed


@pytest.mark.parametrize("given", ["set/cards.csv", "set", "set.zip", "kit", "set/cards.csv art.zip"])
def test_however_they_come_once_twice_and_undone(game, tmp_path, given):
    written(tmp_path / "set", FILES if "art.zip" not in given else {"cards.csv": FILES["cards.csv"]})
    written(tmp_path / "kit", FILES | {"game.toml": b'name = "Skirmish"\n[[tables]]\nfile = "cards.csv"\n'})
    (tmp_path / "set.zip").write_bytes(zipped({f"set/{name}": data for name, data in FILES.items()}))
    (tmp_path / "art.zip").write_bytes(zipped({name: FILES[name] for name in FILES if "art/" in name}))
    arguments = ["ingest", *(tmp_path / name for name in given.split()), "--game", game.slug]

    assert "Pictures: 2 added" in command(*arguments, "--dry-run")
    assert (shown(game), game.pictures.count()) == ({}, 0)
    assert "Pictures: 2 added" in command(*arguments)
    assert shown(game) == PICTURED
    assert "Pictures: 2 unchanged" in command(*arguments)
    assert Import.objects.count() == 1
    undo()
    assert shown(game) == {}
    command(*arguments)
    assert (shown(game), game.pictures.count()) == (PICTURED, 2)


@pytest.mark.parametrize("as_zip", [False, True])
def test_an_upload_shows_its_plan_and_then_brings_them(game, as_zip):
    files = {"set.zip": zipped(FILES)} if as_zip else FILES
    sent = [SimpleUploadedFile(name, data) for name, data in files.items()]

    page = finish(desk(game).open("corpus/import/add/").press("Import", files=sent))
    assert ("skiff.png" in page.text, shown(game)) == (True, {})
    finish(page.press("Import now"))

    assert shown(game) == PICTURED


def test_a_missing_or_broken_picture_is_reported_and_can_come_later(game, ingest):
    report = ingest({"cards.csv": LIST, "art/skiff.png": png("red")[:60], "logo.png": png()})

    assert shown(game) == dict.fromkeys(PICTURED)
    assert report.warnings == [
        "Skiff did not get its picture: art/skiff.png is damaged, "
        "or is not a PNG, JPEG, WebP or GIF picture.",
        "Pictures named in the list and not found (1): Barge (art/barge.png)",
        "Pictures that are not named after one card (1): logo.png",
    ]
    assert ingest({"skiff.png": png("red"), "barge.png": png("blue")}).warnings == []
    assert shown(game) == PICTURED
    assert ingest("cards.csv", LIST).warnings == []
    assert shown(game) == PICTURED


def test_a_list_cannot_publish_a_picture_from_outside_its_folder(game, tmp_path):
    private = written(tmp_path, {"private.png": png()}) / "private.png"
    rows = f"name,text,image\nSkiff,Sails.,../private.png\nBarge,Drifts.,{private}\nRaft,Floats.,a.png\n"
    folder = written(tmp_path / "set", {"cards.csv": rows.encode()})
    (folder / "a.png").symlink_to(private)

    assert "not found (3)" in command("ingest", folder / "cards.csv", "--game", game.slug)
    assert "is a link out of the folder" in command("ingest", folder, "--game", game.slug)
    assert not game.pictures.exists()


def test_pictures_alone_go_by_id_or_by_a_name_that_one_card_has(game, cards, ingest):
    files = {
        "a-1.png": png("red"),
        "Mira_the_Bold.jpg": png("blue"),
        "strike.png": png(),
        "A-5.png": png("green"),
    }

    report = ingest("art.zip", zipped(files | {"__MACOSX/._a-1.png": b"x", "credits.psd": b"x"}))

    assert shown(game) == {"A-1": "red", "A-2": None, "A-3": "blue", "A-4": None, "A-5": "green"}
    assert report.warnings == [
        "Not imported (1): credits.psd",
        "Pictures that are not named after one card (1): strike.png",
    ]
    undo()
    assert set(shown(game).values()) == {None}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("logo.png", png(), "No picture is named after one card"),
        ("art.zip", zipped(FILES)[:200], "is damaged"),
        ("art.zip", zipped({"art.psd": b"x"}), "holds no rulebook, table or picture"),
        ("game.zip", zipped({"rulesite.json": b"{}"}), "Unpack it"),
    ],
    ids=["unknown", "cut", "nothing", "export"],
)
def test_refusals(cards, ingest, name, content, message):
    with pytest.raises(InvalidInput, match=message):
        ingest(name, content)


def test_a_books_figure_stays_with_its_book(game, ingest):
    book = BOOK + "\n![The field](field.png)\n"

    report = ingest("all.zip", zipped(FILES | {"rules.md": book, "field.png": png("green")}))

    assert (shown(game), report.warnings) == (PICTURED, [])
    assert game.books.get().editions.get().sections.exclude(figures=[]).count() == 1


def test_a_new_file_replaces_the_picture_until_it_is_undone(game, ingest):
    ingest(FILES)

    report = ingest(FILES | {"art/skiff.png": png("green")})

    assert plan(report) == [("updated", "Skiff", "", "", "art/skiff.png")]
    assert shown(game)["B-1"] == "green"
    undo()
    assert shown(game) == PICTURED
    ingest(FILES | {"art/skiff.png": png("green")})
    assert shown(game)["B-1"] == "green"


def test_an_editors_choice_outlasts_imports(game, ingest):
    ingest(FILES)
    picture_on(game.cards.get(code="B-1"), "yellow")
    hide_picture(game.cards.get(code="B-2"), by=OPERATOR)
    newer = FILES | {"art/skiff.png": png("green"), "art/barge.png": png("green")}

    assert plan(ingest(FILES)) == []
    with pytest.raises(ChangedSince):
        undo()
    assert plan(ingest(newer), "conflict") == [
        ("conflict", "Skiff", "", "an editor’s choice", "art/skiff.png")
    ]
    assert shown(game) == {"B-1": "yellow", "B-2": None, "B-3": None}
    ingest(newer, overwrite=True)
    assert shown(game) == {"B-1": "green", "B-2": None, "B-3": None}


def test_an_editor_can_go_back_to_a_file_that_lost_to_their_upload(game, ingest):
    ingest("cards.csv", LIST)
    picture_on(game.cards.get(code="B-1"), "yellow")
    ingest(FILES)

    use_listed_picture(game.cards.get(code="B-1"), by=OPERATOR)

    assert shown(game) == PICTURED


def test_an_export_carries_them_to_another_site(game, ingest, tmp_path):
    ingest(FILES)
    picture_on(game.cards.get(code="B-3"), "yellow")
    hide_picture(game.cards.get(code="B-2"), by=OPERATOR)
    command("export", tmp_path / "out", "--game", game.slug)

    command("ingest", tmp_path / "out", "--game", "copy")

    copy = Game.objects.get(slug="copy")
    hide_picture(copy.cards.get(code="B-2", hides_picture=True), by=OPERATOR, hidden=False)
    assert shown(copy) == PICTURED | {"B-3": "yellow"}
    assert plan(ingest(FILES | {"art/skiff.png": png("green")}, game="copy")) == [
        ("updated", "Skiff", "", "", "art/skiff.png")
    ]


def test_an_export_that_has_lost_a_picture_shows_none_and_takes_none_away(game, ingest, tmp_path):
    ingest(FILES)
    command("export", tmp_path / "out", "--game", game.slug)
    (tmp_path / "out" / "pictures" / f"{game.cards.get(code='B-1').picture}.webp").unlink()

    assert "this picture is missing" in command("ingest", tmp_path / "out", "--game", "copy")
    command("ingest", tmp_path / "out", "--game", game.slug)

    assert shown(Game.objects.get(slug="copy")) == PICTURED | {"B-1": None}
    assert shown(game) == PICTURED
