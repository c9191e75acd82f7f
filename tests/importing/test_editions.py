"""Which book and edition a file becomes, and what importing it again does."""

import hashlib
from datetime import timedelta

import pytest

from assistant.lookups.changes import compare_editions
from assistant.lookups.games import list_books
from assistant.lookups.rulings import list_rulings
from assistant.lookups.scope import open_scope
from assistant.lookups.sections import get_section
from assistant.lookups.terms import find_terms
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Ambiguous, Conflict, InvalidInput, NotFound, RulesiteError
from corpus.models import Book, ChangeEvent, Edition, Game, Import, Lineage, Section, SourceFile, Term
from importing.undo import ChangedSince, undo_import
from tests.making import add_game, add_ruling, command
from tests.pdf_making import make_pdf

DRAW = "At the start of your turn, draw a card from the top of your deck."
MOVE = "Then move one of your units to a neighbouring space that is empty."
UNTAP = "Untap every unit that you control before anything else happens."
DRAGONS = "1.1 Dragons breathe fire across whole valleys.\n\n1.2 Wizards hoard ancient scrolls inside towers."

pytestmark = pytest.mark.django_db


@pytest.fixture
def ingest(tmp_path):
    def run(name, *rules, flags="", game="skirmish"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        numbered = [
            rule if rule[0] in "#12" else f"1.{number} {rule}" for number, rule in enumerate(rules, 1)
        ]
        path.write_text("\n\n".join(numbered) + "\n", encoding="utf-8")
        return command("ingest", path, *(["--game", game] if game else []), *flags.split())

    return run


def text(ref, **options):
    return get_section(open_scope("skirmish", **options), ref).text


def edit(ref, wording):
    section = Section.objects.get(ref=ref)
    section.text = wording
    save_item(section, by=OPERATOR)


def counts():
    return [
        model.objects.count()
        for model in (Game, Book, Edition, Section, Lineage, SourceFile, Import, ChangeEvent)
    ]


def test_the_first_edition_has_always_held_and_a_later_one_starts_today(ingest):
    ingest("2025.txt", DRAW, MOVE)
    report = ingest("2026.txt", UNTAP, DRAW, MOVE)

    assert f"in force from {today()}" in report
    assert "Since 2025: 1 added, 2 moved" in report
    assert (text("1.1"), text("1.1", as_of=today() - timedelta(days=1))) == (UNTAP, DRAW)


def test_on_a_tie_the_later_import_wins(ingest):
    ingest("b.txt", DRAW, MOVE, flags="--effective 2026-01-01")
    ingest("a.txt", MOVE, DRAW, flags="--effective 2026-01-01")

    assert text("1.1") == MOVE


def test_the_same_file_again_changes_nothing_under_any_name(ingest):
    ingest("2025.txt", DRAW, MOVE)
    before = counts()

    assert "unchanged" in ingest("2025.txt", DRAW, MOVE)
    assert "unchanged" in ingest("copy of 2025.txt", DRAW, MOVE)
    assert counts() == before


def test_a_different_file_of_the_same_name_is_refused_with_the_choices(ingest):
    ingest("rules.txt", DRAW, MOVE)

    with pytest.raises(
        Conflict, match=r"new edition.*--edition 'rules \(2\)'.*\n.*in place.*--edition rules"
    ):
        ingest("rules.txt", UNTAP, DRAW, MOVE)


def test_a_probable_expansion_needs_a_book_and_is_then_optional(ingest):
    ingest("rules.txt", DRAW, MOVE)
    with pytest.raises(Conflict, match=r"of its own.*--book Dragons\n.*--book rules"):
        ingest("dragons.txt", DRAGONS)

    ingest("dragons.txt", DRAGONS, flags="--book dragons")

    assert [(book.slug, book.optional) for book in list_books(open_scope())] == [
        ("rules", False),
        ("dragons", True),
    ]
    assert text("1.1", books=[]) == DRAW
    with pytest.raises(Ambiguous):
        text("1.1", books=["dragons"])


def test_a_correction_updates_in_place_and_keeps_an_editors_wording(ingest):
    ingest("2025.txt", DRAW, MOVE)
    add_ruling(Book.objects.get(), cites="1.2")
    moved = Section.objects.get(ref="1.2")
    edit("1.1", DRAW + " Keep it hidden.")

    report = ingest("fixed.txt", DRAW, UNTAP, MOVE, flags="--edition 2025")

    assert "corrected" in report
    assert (Edition.objects.count(), Section.objects.get(ref="1.3").pk) == (1, moved.pk)
    assert (text("1.1"), list_rulings(open_scope(), section="1.3").count) == (DRAW + " Keep it hidden.", 1)

    assert "Replaces an editor's: section 1.1" in ingest(
        "fixed.txt", DRAW, UNTAP, MOVE, flags="--edition 2025 --overwrite"
    )
    assert text("1.1") == DRAW


def test_a_correction_never_drops_a_section_that_an_editor_changed(ingest):
    ingest("2025.txt", DRAW, MOVE, UNTAP)
    edit("1.3", "Rest.")

    report = ingest("fixed.txt", DRAW, MOVE, flags="--edition 2025")

    assert "Conflict: the site's stays: section 1.3, text: [-Rest.-]" in report
    assert text("1.3") == "Rest."


def test_a_draft_is_hidden_until_the_same_file_is_imported_without_the_flag(ingest):
    ingest("2025.txt", DRAW, MOVE, flags="--draft")
    with pytest.raises(NotFound):
        text("1.1")

    ingest("2025.txt", DRAW, MOVE)

    assert (text("1.1"), Edition.objects.get().effective_date) == (DRAW, None)


def test_a_dry_run_reports_and_saves_nothing(ingest):
    assert "dry run" in ingest("2025.txt", DRAW, MOVE, flags="--dry-run")
    assert set(counts()) == {0}


def test_editions_imported_out_of_order_share_their_rules(ingest):
    ingest("c.txt", UNTAP, MOVE, DRAW, flags="--effective 2026-01-01")
    ingest("a.txt", DRAW, UNTAP, flags="--effective 2024-01-01")
    ingest("b.txt", MOVE, DRAW, flags="--effective 2025-01-01")

    assert Section.objects.exclude(text="").values("lineage").distinct().count() == 3
    changes = compare_editions(open_scope(), "a", "c").results
    assert {(change.old_ref, change.new_ref) for change in changes} == {
        ("1.1", "1.3"),
        ("1.2", "1.1"),
        (None, "1.2"),
    }


def test_an_alias_that_an_editor_gave_a_term_survives_the_next_edition(ingest):
    entries = {"Deck": "The cards that you draw from.", "Unit": "A piece that moves.", "Space": "One square."}
    glossary = "\n\n".join(["# Glossary", *(f"**{name}**: {means}" for name, means in entries.items())])
    ingest("2025.md", "# 1. Turns", "1.1 " + DRAW, "1.2 " + MOVE, glossary)
    term = Term.objects.get(name="Deck")
    term.aliases = ["library"]
    save_item(term, by=OPERATOR)

    ingest("2026.md", "# 1. Turns", "1.1 " + DRAW, "1.2 " + UNTAP, glossary)

    assert [(found.name, found.edition) for found in find_terms(open_scope(), "Library")] == [
        ("Deck", "2026")
    ]


def test_undoing_takes_back_an_edition_or_a_correction(ingest):
    ingest("2025.txt", DRAW, MOVE)
    ingest("fixed.txt", MOVE, UNTAP, DRAW, flags="--edition 2025")
    ingest("2026.txt", UNTAP, DRAW)

    added, corrected, first = Import.objects.all()
    undo_import(added, by=OPERATOR)
    assert text("1.1") == MOVE
    undo_import(corrected, by=OPERATOR)
    assert [text("1.1"), text("1.2"), Edition.objects.get().source_name] == [DRAW, MOVE, "2025.txt"]
    undo_import(first, by=OPERATOR)
    assert counts()[1:6] == [0] * 5


def test_undoing_is_refused_while_it_would_lose_an_edit_or_a_cited_rule(ingest):
    ingest("2025.txt", DRAW, MOVE)
    edit("1.1", "Draw.")
    with pytest.raises(ChangedSince, match=r"section “1\.1”"):
        undo_import(Import.objects.get(), by=OPERATOR)

    add_ruling(Book.objects.get(), cites="1.2", question="Diagonally?")
    with pytest.raises(Conflict, match="cited by 1 ruling, such as “Diagonally"):
        undo_import(Import.objects.get(), by=OPERATOR, discard_changes=True)
    assert text("1.1") == "Draw."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.pdf", None, "There is no file"),
        ("empty.txt", b"", "is empty"),
        ("blank.md", b"  \n\n", "empty|no text"),
        ("cut.pdf", make_pdf([["1.1 Draw a card."]])[:300], "damaged"),
        ("rules.docx", b"PK\x03\x04 and no more", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained_and_leaves_nothing_behind(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)

    with pytest.raises(InvalidInput, match=rf"{name}.*({message})|({message}).*{name}"):
        command("ingest", tmp_path / name, "--game", "new")
    assert set(counts()) == {0}


def test_a_checksum_is_verified_for_a_file_too(ingest):
    with pytest.raises(InvalidInput, match="SHA-256"):
        ingest("2025.txt", DRAW, flags=f"--sha256 {'0' * 64}")

    digest = hashlib.sha256(f"1.1 {DRAW}\n".encode()).hexdigest()
    assert "added" in ingest("2025.txt", DRAW, flags=f"--sha256 {digest.upper()}")


def test_a_folder_of_games_imports_each_book_and_one_bad_file_stops_no_other(tmp_path):
    files = {
        "Sea Battle/dragons.txt": DRAGONS * 3,
        "Sea Battle/rules.txt": f"1.1 {DRAW}\n\n1.2 {MOVE}",
        "Sea Battle/faq.csv": "question,answer,rules,book\nTwice?,No.,1.2,rules\n",
        "broken/rules.pdf": "%PDF-1.7",
        "race/manual/01.md": f"# Start\n\n{DRAW}",
        "race/manual/02.md": f"# Finish\n\n{UNTAP}",
        "race/.DS_Store": "x",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")

    with pytest.raises(RulesiteError, match=r"1 of 5 imports failed: rules\.pdf"):
        command("ingest", tmp_path)

    assert set(Book.objects.values_list("game__name", "slug", "kind")) == {
        ("Sea Battle", "rules", "core"),
        ("Sea Battle", "dragons", "expansion"),
        ("Race", "manual", "core"),
    }
    assert list_rulings(open_scope("sea-battle", book="rules"), section="1.2").count == 1
    assert get_section(open_scope("race"), "Finish").text == UNTAP


def test_without_a_game_a_file_goes_to_the_only_one_or_is_asked_about(ingest):
    add_game("demo", is_demo=True)
    assert "→ skirmish" in ingest("skirmish.txt", DRAW, MOVE, game="")
    assert "→ skirmish" in ingest("2026.txt", MOVE, DRAW, game="")
    add_game("other")

    with pytest.raises(Ambiguous, match=r"other.*skirmish"):
        ingest("2027.txt", DRAW, game="")


def test_a_draft_import_changes_nothing_that_readers_see(ingest):
    ingest("2025.txt", DRAW, MOVE)

    with pytest.raises(Conflict, match="its date"):
        ingest("2025.txt", DRAW, MOVE, flags="--draft --effective 2099-01-01")
    with pytest.raises(Conflict, match="its kind"):
        ingest("2026.txt", MOVE, DRAW, flags="--draft --book-kind expansion")
    ingest("rules.txt", UNTAP, flags="--draft", game="other")

    assert get_section(open_scope(books=[]), "1.1").text == DRAW


def test_a_book_is_named_after_its_title_without_the_season(ingest):
    ingest("2025.md", "# 2025-26 OFFICIAL RULES", "## 1. Turns", "1.1 " + DRAW, "## 2. Moves", "2.1 " + MOVE)

    assert Book.objects.get().name == "Official Rules"
