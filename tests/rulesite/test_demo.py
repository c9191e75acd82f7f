import pytest

from assistant.lookups.cards import get_card
from assistant.lookups.rulings import list_rulings
from assistant.lookups.sections import get_section
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.models import Game
from rulesite.demo import demo_folders, load_demo
from tests.importing.folders.samples import contents, everything
from tests.making import command, lineage, scope

pytestmark = pytest.mark.django_db


def test_the_demo_shows_what_a_new_edition_does_to_rulings():
    chess, saltwind = load_demo()

    assert (chess.slug, chess.is_demo, saltwind.is_demo) == ("chess", True, True)
    assert get_section(scope(chess), "4.2").title == "En Passant"
    assert [figure.caption for figure in get_section(scope(chess), "3.6.1").figures] == ["The knight's moves"]
    rulings = list_rulings(scope(saltwind)).results
    [moved] = next(ruling.cites for ruling in rulings if ruling.number == "Q1")
    assert (moved.cited_as, moved.ref) == ("4.2", "4.3")
    assert [ruling.number for ruling in rulings if ruling.needs_review] == ["Q2"]
    assert {ruling.authority for ruling in rulings} == {"official", "community"}
    assert get_card(scope(saltwind), "Iron Heron").text == "{W}, {E}: Deal 1 damage to a ship."
    assert "at most six ships" in get_section(scope(saltwind), "6.1").text
    for day, status in [("2025-01-01", "banned"), ("2025-07-01", "legal")]:
        assert get_card(scope(saltwind, as_of=day), "Ghost Clipper").legality[0].status == status
    note = saltwind.patch_notes.get()
    assert (note.rules.count(), note.cards.count()) == (3, 3)


def test_the_demo_stays_out_of_a_site_that_has_a_game(game):
    assert load_demo() == []
    assert Game.objects.get() == game


@pytest.mark.parametrize("demo", list(demo_folders()))
def test_the_template_is_accepted_as_it_is(tmp_path, demo):
    folder = tmp_path / "My Game"
    command("init", folder, "--demo", demo)

    assert contents(folder) == contents(demo_folders()[demo])
    assert "Note" not in command("validate", folder)
    assert "Note" not in command("ingest", folder)
    assert Game.objects.values_list("slug", "is_demo").get() == ("my-game", False)
    before = everything()
    command("ingest", folder)
    assert everything() == before


@pytest.mark.slow
def test_what_an_editor_removed_does_not_come_back(tmp_path):
    command("init", tmp_path)
    command("ingest", tmp_path)
    game = Game.objects.get()
    rule = lineage(game.books.get(slug="core"), "4.3")
    assert rule.aliases == ["sea legs"]
    rule.aliases = []
    save_item(rule, by=OPERATOR)
    game.symbols.filter(code="{C}").delete()

    command("ingest", tmp_path)

    assert (game.books.get(slug="core").lineages.get(pk=rule.pk).aliases, game.symbols.count()) == ([], 2)


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "game.toml").write_text("mine", "utf-8")
    with pytest.raises(InvalidInput, match="not an empty folder"):
        command("init", tmp_path)
    assert contents(tmp_path) == {"game.toml": b"mine"}
