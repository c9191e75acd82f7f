import json
import re
import shutil
from datetime import date
from pathlib import Path

import pytest

from assistant.lookups.cards import get_card
from assistant.lookups.rulings import list_rulings
from assistant.lookups.sections import get_section
from corpus.actions.games import delete_game
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.errors import Conflict, InvalidInput
from corpus.models import Game, Import, Section, Source, SourceFile
from importing.folders.exports.checks import MODELS
from importing.undo import undo_import
from rulesite.demo import load_demo
from rulings.actions.rulings import confirm_ruling, save_ruling, supersede_ruling
from tests.importing.folders.samples import contents, edit_json, everything, exported
from tests.making import add_card, add_erratum, add_game, add_ruling, command, lineage, publish, scope

pytestmark = pytest.mark.django_db

# Written by the first release. Never regenerate it: add a folder for each new version.
VERSION_1 = Path(__file__).parent / "export-v1"


@pytest.fixture
def curated(book):
    game = book.game
    publish(book, "2024", {"1": ("Play", ""), "1.1": "Draw a card.", "1.2": "Roll 3½ dice.", "1.3": "Bow."})
    kite = add_card(game, "Kite", "Climb 2.", stats={"lift": 2, "cost": 1}, aliases=["Flyer"])
    add_ruling(book, "1.1", answer="Moved.", date="2024-06-01", authority="official")
    add_ruling(book, "1.2", answer="Doubted.", date="2024-06-01")
    confirmed = add_ruling(book, "1.2", answer="Confirmed.", date="2024-06-01")
    old = add_ruling(book, "1.3", answer="Replaced.", date="2024-06-01")
    rules = {"1": ("Play", ""), "1.1": "Untap.", "1.2": "Draw a card.", "1.3": "Roll 4½ dice."}
    publish(book, "2025", rules, effective="2025-01-01")
    publish(book, "Next", rules | {"1.4": "A secret."}, draft=True)
    confirm_ruling(confirmed, by=OPERATOR)
    supersede_ruling(old, add_ruling(book, cards=[kite], answer="=1+1, under rule 1.2."), by=OPERATOR)
    add_ruling(book, answer="Unfinished.", status="draft")
    add_erratum(kite, "Climb 2", "Climb 3", effective="2025-03-01", revoked="2025-06-01")
    rule = lineage(book, "1.2")
    rule.aliases = ["topdeck"]
    save_item(rule, by=OPERATOR)
    section = Section.objects.get(edition__label="2025", ref="1.1")
    section.text = "Untap everything."
    save_item(section, by=OPERATOR)
    return Game.objects.get()


def check_curated(game):
    rulings = {ruling.answer: ruling for ruling in list_rulings(scope(game)).results}
    assert {
        answer: ([cite.ref for cite in one.cites], one.needs_review) for answer, one in rulings.items()
    } == {
        "Moved.": (["1.2"], False),
        "Doubted.": (["1.3"], True),
        "Confirmed.": (["1.3"], False),
        "=1+1, under rule 1.2.": ([], False),
    }
    assert game.rulings.get(answer="Replaced.").superseded_by.answer == "=1+1, under rule 1.2."
    assert game.rulings.get(answer="Unfinished.").status == "draft"
    assert get_section(scope(game, as_of="2024-07-01"), "1.2").text == "Roll 3½ dice."
    assert [child.text for child in get_section(scope(game), "1").children][::2] == [
        "Untap everything.",
        "Roll 4½ dice.",
    ]
    assert get_card(scope(game, as_of="2025-04-01"), "Flyer").text == "Climb 3."
    assert lineage(game.books.get(), "1.2").aliases == ["topdeck"]
    assert Section.objects.get(text="A secret.").edition.status == "draft"


def round_trip(slug, tmp_path):
    first = exported(tmp_path / "first", slug)
    delete_game(Game.objects.get(slug=slug), by=OPERATOR)
    assert command("validate", tmp_path / "first").endswith("is valid.\n")
    command("ingest", tmp_path / "first")
    assert exported(tmp_path / "second", slug) == first
    before = everything()
    command("ingest", tmp_path / "first")
    assert everything() == before
    return Game.objects.get(slug=slug)


def test_a_curated_game_comes_back_whole(curated, tmp_path):
    check_curated(round_trip(curated.slug, tmp_path))
    assert "3½".encode() in contents(tmp_path / "first")["books/rules-2024.json"]


def test_the_first_releases_export_still_opens():
    command("ingest", VERSION_1)
    check_curated(Game.objects.get(slug="skirmish"))


@pytest.mark.slow
def test_the_demo_comes_back_and_still_knows_its_own_files(tmp_path):
    command("init", tmp_path / "mine")
    command("ingest", tmp_path / "mine")
    round_trip("mine", tmp_path)
    report = command("ingest", tmp_path / "mine")
    assert set(re.findall("added|updated|corrected|unchanged|Note", report)) == {"unchanged"}


@pytest.mark.slow
def test_riftbound_comes_back_whole(data, tmp_path):
    command("ingest", data / "rulekit" / "riftbound")
    command("ingest", data / "riftbound" / "faq.csv", "--game", "riftbound")
    assert round_trip("riftbound", tmp_path).rulings.count() == 97


@pytest.mark.slow
def test_magic_comes_back_whole(data, tmp_path):
    for day in ("2025-09-19", "2026-01-16", "2025-11-14"):
        command("ingest", data / "mtg" / f"{day}.txt", "--game", "mtg", "--effective", day)
    command("ingest", data / "mtg" / "scryfall-cards.json", "--game", "mtg")
    add_ruling(Game.objects.get().books.get(), "702.124k", date="2025-10-01")

    game = round_trip("mtg", tmp_path)

    days = ("2025-10-01", "2025-12-01", "2026-02-01")
    assert [list_rulings(scope(game, as_of=day)).results[0].cites[0].ref for day in days] == [
        "702.124k",
        "702.124m",
        "702.124k",
    ]


def test_no_field_of_a_model_is_left_out_by_accident():
    derived = {"id", "version", "stamp", "keys", "name_key", "question_key", "order", "qualifier"}
    of_this_site = {
        "is_demo",
        "created_at",
        "created_by",
        "report",
        "reading",
        "is_unopened",
        "allow_outside_model",
    }
    owners = {"game", "book", "edition", "card", "ruling"}
    renamed = {"uid": "id", "lineage": "rule"}
    for shape, model in MODELS.items():
        fields = {field.name for field in (*model._meta.concrete_fields, *model._meta.many_to_many)}
        wanted = {renamed.get(name, name) for name in fields - derived - of_this_site - owners}
        assert wanted - shape.model_fields.keys() == set(), model


def test_one_edit_changes_one_line(curated, tmp_path):
    before = exported(tmp_path, curated.slug)
    section = Section.objects.get(text="Untap everything.")
    section.text = "Untap it all."
    save_item(section, by=OPERATOR)

    name = "books/rules-2025.json"
    assert exported(tmp_path, curated.slug) == before | {name: before[name].replace(b"everything", b"it all")}


@pytest.mark.slow
def test_a_later_export_updates_a_copy_but_not_its_editors_work(tmp_path):
    folder = shutil.copytree(VERSION_1, tmp_path / "later")
    command("ingest", folder)
    game = Game.objects.get()
    ours, theirs = game.rulings.get(answer="Moved."), game.rulings.get(answer="Doubted.")
    ours.answer = "Ours."
    save_ruling(ours, by=OPERATOR)
    before = exported(tmp_path / "before", game.slug)
    edit_json(folder / "rulings.json", lambda rulings: rulings[1].update(answer="Theirs."))
    edit_json(folder / "books/rules-2024.json", lambda sections: sections[3].update(text="Bow low."))

    report = command("ingest", folder)

    assert "Rulings: 1 updated" in report
    assert [game.rulings.get(pk=ruling.pk).answer for ruling in (ours, theirs)] == ["Ours.", "Theirs."]
    assert get_section(scope(game, as_of=date(2024, 7, 1)), "1.3").text == "Bow low."
    undo_import(Import.objects.first(), by=OPERATOR)
    assert exported(tmp_path / "after", game.slug) == before
    command("ingest", folder, "--overwrite")
    assert game.rulings.get(pk=ours.pk).answer == "Moved."


def test_the_import_of_an_export_can_be_undone():
    command("ingest", VERSION_1)
    undo_import(Import.objects.get(), by=OPERATOR)
    game = Game.objects.get()
    assert not (game.books.exists() or game.rulings.exists() or game.cards.exists())


@pytest.mark.slow
def test_an_export_is_not_mixed_into_another_game(book):
    publish(book, "2024", {"1.1": "Other rules."})
    with pytest.raises(Conflict, match="another game than the one exported"):
        command("ingest", VERSION_1)
    command("ingest", VERSION_1, "--game", "copy")
    check_curated(Game.objects.get(slug="copy"))


@pytest.mark.slow
def test_the_demos_own_export_leaves_it_alone(tmp_path):
    load_demo()
    exported(tmp_path, "chess")
    before = everything()
    command("ingest", tmp_path)
    after = everything()

    changed = {model for model in before if before[model] != after[model]}
    assert changed == {
        Game,
        Import,
        Source,
        SourceFile,
    }  # It is remembered, for later merges.
    assert [game | {"stamp": ""} for game in after[Game]] == [game | {"stamp": ""} for game in before[Game]]
    command("ingest", tmp_path)
    assert everything() == after


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "rulesite.json").write_text(json.dumps({"format": "rulesite", "version": 99}), "utf-8")
    with pytest.raises(InvalidInput, match=r"version 99 of the format.*Upgrade"):
        command("ingest", tmp_path)


@pytest.mark.slow
def test_exporting_again_removes_only_its_own_stale_files(curated, tmp_path):
    first = exported(tmp_path, curated.slug)
    (tmp_path / "books" / "notes.json").write_text("mine", "utf-8")
    curated.books.get().editions.get(label="Next").delete()

    second = exported(tmp_path, curated.slug)

    assert second.keys() - first.keys() == {"books/notes.json"}
    assert sorted(name.split("/")[0] for name in first.keys() - second.keys()) == ["books", "sources"]


def test_a_foreign_folder_is_never_touched(game, tmp_path):
    exported(tmp_path / "other", add_game("other").slug)
    (tmp_path / "cards.json").write_text("mine", "utf-8")
    before = contents(tmp_path)
    for path, cause in [
        ("", "neither empty"),
        ("cards.json", "neither empty"),
        ("other", "an export of other"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            command("export", tmp_path / path, "--game", game.slug)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("step", ["write_bytes", "rename"])
def test_a_failure_while_writing_leaves_the_earlier_export(game, tmp_path, monkeypatch, step):
    before = exported(tmp_path, game.slug)
    add_card(game, "Kite")
    real = getattr(Path, step)

    def fail_on_the_last_file(path, *arguments):
        if path.parts[-2:] == ("new", "rulesite.json"):
            raise OSError(28, "No space left on device")
        return real(path, *arguments)

    monkeypatch.setattr(Path, step, fail_on_the_last_file)
    with pytest.raises(InvalidInput, match="No space left on device"):
        command("export", tmp_path)
    assert contents(tmp_path) == before


def test_an_export_never_allows_an_outside_model(curated, tmp_path):
    curated.visibility, curated.allow_outside_model = "members", True
    save_item(curated, by=OPERATOR)
    command("export", tmp_path / "out")

    command("ingest", tmp_path / "out", "--game", "copy")

    copy = Game.objects.get(slug="copy")
    assert (copy.visibility, copy.allow_outside_model) == ("members", False)
