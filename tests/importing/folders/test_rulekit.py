import pytest

from assistant.lookups.cards import get_card
from assistant.lookups.rulings import list_rulings
from assistant.lookups.sections import get_section
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.errors import Ambiguous, InvalidInput
from corpus.models import Game, Import, Section
from importing.undo import undo_import
from rulesite.demo import load_demo
from tests.importing.folders.samples import everything, exported, rulekit_files, write_rulekit
from tests.making import command, scope

pytestmark = pytest.mark.django_db


@pytest.fixture
def files():
    return rulekit_files()


@pytest.fixture
def ingest(files, tmp_path):
    return lambda *flags: command("ingest", write_rulekit(tmp_path / "kit", files), *flags)


def cites(game):
    return {r.answer: [(cite.book, cite.ref) for cite in r.cites] for r in list_rulings(scope(game)).results}


def test_sections_and_rules_make_one_tree_in_the_order_of_their_numbers(ingest):
    ingest()
    game = Game.objects.get(slug="kites")

    chapter = get_section(scope(game), "1")
    launch, land = chapter.children
    assert (chapter.title, chapter.text, launch.ref, land.ref) == ("Flying", "Aloft.", "1.1", "1.10")
    assert (launch.text, launch.children[0].text) == ("Launch one kite.\n\nRed goes up.", "Never indoors.")
    assert [link.ref for link in land.see_also] == ["1.1"]
    assert list(game.books.values_list("slug", "kind")) == [("main", "core"), ("event", "tournament")]


def test_the_profile_describes_the_game(ingest):
    ingest()
    game = Game.objects.get()

    assert (game.name, game.description, game.piece_name_plural) == (
        "Kite Duel",
        "Cut the other string.",
        "kites",
    )
    assert (game.attribution, game.attribution_url) == ("Written for this test.", "https://example.org/kites")
    assert (game.scope, game.out_of_scope) == (["Rules."], ["Prices."])
    assert game.guidance == ["Name the book.", "lift: How high it flies."]
    assert list(game.vocabulary.values_list("use", "instead_of")) == [("string", ["line"])]
    assert list(game.symbols.values_list("code", "meaning")) == [("[Gust]", "Gust (Weather)")]


def test_cards_errata_bans_terms_and_patch_notes_are_linked(ingest):
    ingest()
    game = Game.objects.get()

    box, note = get_card(scope(game), "Box Kite"), game.patch_notes.get()
    assert (box.text, box.stats, box.extra_text[0].text) == ("Climb 3.", {"lift": 2}, "Square.")
    assert [(entry.format, entry.status) for entry in get_card(scope(game), "k2").legality] == [
        ("Open", "banned")
    ]
    assert (note.cards.get().name, note.errata.get().after) == ("Box Kite", "Climb 3")
    assert note.rules.get() == game.terms.named("loft").get().lineage
    assert note.rules.get().sections.get().keywords == ["start"]


def test_a_number_that_two_books_share_is_settled_aloud(ingest):
    report = ingest()
    game = Game.objects.get()

    assert cites(game) == {"Sixty minutes.": [("event", "1.1")], "Yes.": [("main", "1.1"), ("main", "1.10")]}
    assert "item 2: rule 1.1 is in main and event. It cites event, because it is a policy ruling." in report
    with pytest.raises(Ambiguous):
        get_section(scope(game), "1.1")


def test_what_is_deprecated_is_kept_and_never_current(ingest):
    ingest()
    game = Game.objects.get()

    assert game.rulings.values_list("status", "status_note").get(key="r3") == ("withdrawn", "Outdated.")
    assert Section.objects.values_list("deprecated", "deprecation_note").get(ref="1.2") == (True, "See 1.1.")
    assert "Launch one" in command("search", "launch")
    assert "Launch two" not in command("search", "launch two")
    assert "Launch both" not in command("search", "both")


def test_a_deprecated_rule_gives_way_to_the_one_with_its_number(files, ingest):
    files["rules"][3]["rule_number"] = "1.10"
    ingest()
    assert get_section(scope(Game.objects.get()), "1.10").text == "Land at dusk."


def test_an_inactive_rulebook_is_a_draft(files, ingest):
    ingest()
    files["rulebooks"][0]["is_active"] = False
    ingest()
    assert get_section(scope(Game.objects.get()), "1.1").book == "main"


def test_a_ban_needs_no_card_list_and_no_format(files, ingest):
    for name in ("cards", "errata", "patch-notes", "rulings"):
        del files[name]
    del files["banlist"][0]["format"]
    ingest()
    assert str(Game.objects.get().legality.get()) == "Delta: banned in All formats"


def test_importing_twice_changes_nothing(ingest):
    ingest()
    before = everything()
    ingest()
    assert everything() == before


def test_a_corrected_folder_updates_in_place_and_keeps_editors_changes(files, ingest):
    ingest()
    game = Game.objects.get()
    game.description = "Ours."
    save_item(game, by=OPERATOR)
    section = Section.objects.get(ref="1.10")
    files["rules"][0]["content"] = "Land at sunset."
    files["profile"]["game"]["description"] = "Theirs."
    files["profile"]["attribution"]["text"] = "Rewritten."

    assert ", description: [-Ours-]{+Theirs+}." in ingest()
    assert Game.objects.values_list("description", "attribution").get() == ("Ours.", "Rewritten.")
    assert Section.objects.get(pk=section.pk).text == "Land at sunset."
    ingest("--overwrite")
    assert Game.objects.get().description == "Theirs."


def test_a_new_version_is_a_new_edition_that_rulings_follow(files, ingest):
    files["rulings"][0]["effective_date"] = "2024-02-01"
    ingest()
    files["rulebooks"][1] |= {"version": "3", "effective_date": "2025-01-01"}
    files["rules"][0]["rule_number"] = "1.11"
    files["rulings"] = []
    ingest()
    assert cites(Game.objects.get())["Yes."] == [("main", "1.1"), ("main", "1.11")]


@pytest.mark.slow
def test_a_second_import_can_be_undone(files, ingest, tmp_path):
    ingest()
    before = exported(tmp_path / "before", "kites")
    files["rules"][1] |= {"content": "Launch one big kite.", "keywords": ["begin"]}
    files["profile"]["vocabulary"].append({"use": "gust"})
    files["patch-notes"][0]["affected_card_ids"].append("k2")
    ingest()

    undo_import(Import.objects.first(), by=OPERATOR)

    assert exported(tmp_path / "after", "kites") == before


def test_game_gives_the_slug_and_a_dry_run_saves_nothing(ingest):
    assert "Rulings: 3 added" in ingest("--dry-run")
    assert not Game.objects.exists()
    ingest("--game", "duel")
    assert Game.objects.values_list("slug", "name").get() == ("duel", "Kite Duel")


@pytest.mark.slow
def test_a_demo_with_the_same_slug_makes_way(files, ingest):
    load_demo()
    files["game"]["slug"] = "chess"
    ingest()
    assert Game.objects.values_list("slug", "is_demo").get(name="Chess (demo)") == ("chess-demo", True)
    assert Game.objects.get(slug="chess", is_demo=False).rulings.count() == 3


def test_flags_that_a_folder_cannot_use_are_refused(ingest):
    with pytest.raises(InvalidInput, match="Leave out --edition"):
        ingest("--edition", "9")


def test_the_real_demo_folder(data):
    command("ingest", data / "rulekit" / "demo")
    game = Game.objects.get(slug="paper-kingdoms")

    # 27 rules, and the four sections that no rule repeats.
    assert (Section.objects.count(), game.rulings.count(), game.errata.count()) == (27 + 4, 9, 2)
    assert list_rulings(scope(game)).count == 8
    assert get_card(scope(game), "Borrowed Hour").text.count("Fade 1") == 1
    assert get_card(scope(game), "Lanternbearer").text.count("you control") == 1


@pytest.mark.slow
def test_all_the_real_folders(data):
    assert command("validate", data / "rulekit").endswith("is valid.\n")
    command("ingest", data / "rulekit")
    game = Game.objects.get(slug="riftbound")

    core, event = (
        set(book.editions.get().sections.values_list("ref", flat=True)) for book in game.books.all()
    )
    assert (len(core) + len(event), len(core & event), Game.objects.count()) == (3317, 146, 5)
    assert (game.cards.count(), game.legality.count(), game.errata.exclude(card=None).count()) == (
        941,
        21,
        54,
    )
    children = get_section(scope(game, book="riftbound-tournament-rules"), "502").children
    assert [child.ref for child in children] == [f"502.{number}" for number in range(1, 12)]
    before = everything()
    command("ingest", data / "rulekit")
    assert everything() == before
