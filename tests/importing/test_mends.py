"""What editors have made of an outline outlives a corrected file, and goes on to the next edition."""

import pytest

from corpus.actions.authoring import mark_of, save_manuscript
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.authoring.decompiling import manuscript_of
from corpus.errors import Conflict
from corpus.models import Edition
from importing.documents.outline.nodes import Node, Outline
from importing.editions.planning import plan_edition
from importing.options import Options, Upload
from importing.run import ImportRun
from rulings.actions.mending import merge_sections, move_section, rename_section, split_section
from tests.importing.scenes import BOOK, change, ingest, outline, plan, section
from tests.making import scope

PICK, WIN = (
    "On your turn pick one ripe fruit from any tree.",
    "The first grower with twelve baskets wins the season.",
)
MENDED = {
    "1": "Planting",
    "1.3": "Whoever last ate an apple plants first.",
    "1.2": "Each grower takes six seeds from the stack.",
    "2": "Harvest",
    "2.1": f"{PICK}\n\n2.2. {WIN}",
}


@pytest.fixture
def mended(game):
    ingest("first.md", BOOK)
    move_section(section("1.3"), section("1.2"), "before", by=OPERATOR)
    delete_section(section("1.1"), by=OPERATOR)
    merge_sections(section("2.2"), section("2.1"), by=OPERATOR)
    return MENDED | {"2.1": section("2.1").text}


@pytest.mark.parametrize("remembers", [True, False], ids=["its reading", "only its file"])
@pytest.mark.parametrize("edition", ["first", "second"])
def test_mends_stay_and_the_correction_arrives(mended, edition, remembers):
    if not remembers:
        Edition.objects.update(reading=None)

    report = ingest("fixed.md", BOOK.replace("four", "six"), edition=edition)

    assert list(outline().items()) == list(mended.items())
    assert [(one.item, one.field) for one in report.changes if one.kind == "section"] == [("1.2", "text")]
    assert ingest("fixed.md", BOOK.replace("four", "six"), edition=edition, read_again=True).changes == []


def test_a_correction_to_what_an_editor_merged_is_a_conflict(mended):
    report = ingest("fixed.md", BOOK.replace("twelve", "ten"), edition="first")

    assert plan(report) == [("conflict", "2.2", "text", "", WIN.replace("twelve", "ten"))]
    assert outline()["2.1"] == mended["2.1"]


@pytest.mark.parametrize(("old", "new"), [("twelve", "ten"), ("one ripe", "two ripe")])
def test_a_merge_that_no_longer_fits_leaves_the_next_edition_whole(mended, old, new):
    report = ingest("second.md", BOOK.replace(old, new))

    assert list(outline()) == ["1", "1.3", "1.2", "2", "2.1", "2.2"]
    assert (outline()["2.1"], outline()["2.2"]) == (PICK.replace(old, new), WIN.replace(old, new))
    assert "stay with that edition, so check these here: 2.1." in report.editions[0].warnings[-1]


def test_a_split_and_a_new_number_outlive_a_rule_inserted_above(game):
    ingest("first.md", BOOK)
    split_section(section("2.1"), PICK.index("from"), by=OPERATOR, ref="2.1a", under=True)
    rename_section(section("1.3"), by=OPERATOR, ref="1.9", label="1.9", title="")
    longer = BOOK.replace("2.2.", "2.3.").replace("2.1.", "2.1. Rain falls on every third round.\n\n2.2.")

    ingest("fixed.md", longer, edition="first")

    assert list(outline()) == ["1", "1.1", "1.2", "1.9", "2", "2.1", "2.2", "2.1a", "2.3"]
    assert (outline()["2.2"], section("2.1a").parent.ref) == ("On your turn pick one ripe fruit", "2.2")


def test_two_claims_to_one_number_lose_neither_rule(game):
    ingest("first.md", BOOK)
    rename_section(section("1.3"), by=OPERATOR, ref="2.3", label="2.3", title="")

    report = ingest("fixed.md", BOOK + "\n2.3. Frost ends the game at once.\n", edition="first")

    assert (outline()["2.3"], outline()["2.3~2"]) == (
        "Whoever last ate an apple plants first.",
        "Frost ends the game at once.",
    )
    assert plan(report, "conflict") == [("conflict", "2.3~2", "number", "2.3~2", "2.3")]


def test_the_file_wins_only_when_asked_and_shows_what_it_replaces(mended):
    report = ingest("first.md", BOOK, edition="first", overwrite=True)

    assert list(outline()) == ["1", "1.1", "1.2", "1.3", "2", "2.1", "2.2"]
    assert {one.outcome for one in report.changes} == {"overwritten"}


@pytest.mark.parametrize(
    ("newer", "older", "title"),
    [
        ("rules-2026", "rules-2019", ""),
        ("core v1.10", "core v1.9", ""),
        ("rules 2026-03-01", "scan", ", March 2019"),
    ],
)
def test_an_older_edition_does_not_replace_the_one_in_force(game, newer, older, title):
    ingest(f"{newer}.md", BOOK)
    earlier = BOOK.replace("four", "three").replace("Orchard Rules", f"Orchard Rules{title}")

    for _ in range(2):
        report = ingest(f"{older}.md", earlier)
        assert [one.label for one in scope(game).rules.editions] == [newer]
    assert f"before the edition in force, “{newer}”" in report.editions[0].seems_older
    ingest(f"{older}.md", earlier, publish=True)
    assert [one.label for one in scope(game).rules.editions] == [older]


def test_the_same_file_does_not_publish_what_an_editor_unpublished(game):
    ingest("first.md", BOOK)
    change(Edition.objects.get(), status="draft")

    assert plan(ingest("first.md", BOOK)) == [
        ("kept", "Orchard Rules, first", "status", "draft", "published")
    ]
    assert ingest("first.md", BOOK, publish=True).editions[0].published


def test_a_corrected_expansion_finds_its_book_again(game):
    storms = (
        "1.1. Roll the weather die before every single round of play.\n\n1.2. Hail strips the tallest tree.\n"
    )
    ingest("first.md", BOOK)
    ingest("storms.md", storms, book="storms")

    assert ingest("weather.md", storms.replace("tallest", "oldest")).editions[0].book == "storms"


def read_with_holds(text, holds=(), doubts=(), **options):
    run = ImportRun("scan.pdf", Options(game="skirmish", edition="scan", **options), by=OPERATOR)
    book = Outline([Node("1", text=text, page=3, doubts=list(doubts))], holds=list(holds))
    run.carry_out([lambda it: plan_edition(it, Upload("scan.pdf", text.encode()), lambda: book)])
    return run.report


def test_missing_content_keeps_a_draft_and_corrects_nothing_published(game):
    for outcome in ("added", "unchanged"):
        lines = list(read_with_holds("Pick.", ["Page 2 is damaged."]).lines())
        assert lines[1:3] == [
            f"Book rules, edition scan: {outcome} (a draft)",
            "  Kept as a draft: Page 2 is damaged.",
        ]
    assert read_with_holds("Pick.", ["Page 2 is damaged."], publish=True).editions[0].published

    with pytest.raises(Conflict, match="Page 5 is damaged"):
        read_with_holds("Pick one.", ["Page 5 is damaged."])


def test_doubts_lead_the_report_and_stay_settled_until_the_words_change(game):
    assert list(read_with_holds("Pick.", doubts=["A gap."]).lines())[2:4] == [
        "  1 of its sections may be misread, and wait in proofreading:",
        "    1, page 3: A gap.",
    ]
    change(section("1"), doubts=[])

    assert read_with_holds("Pick.", doubts=["A gap."], read_again=True).editions[0].doubts == []
    assert len(read_with_holds("Pick two.", doubts=["A gap."]).editions[0].doubts) == 1


def test_a_merge_that_missed_a_correction_does_not_bring_old_words_into_the_next_edition(mended):
    ingest("fixed.md", BOOK.replace("twelve", "ten"), edition="first")

    ingest("second.md", BOOK.replace("twelve", "ten").replace("four", "six"))

    assert (outline()["2.1"], outline()["2.2"]) == (PICK, WIN.replace("twelve", "ten"))


def test_correcting_an_unpublished_edition_as_a_draft_and_then_plainly_leaves_it_unpublished(game):
    ingest("first.md", BOOK)
    change(Edition.objects.get(), status="draft")
    ingest("five.md", BOOK.replace("four", "five"), edition="first", draft=True)

    assert not ingest("six.md", BOOK.replace("four", "six"), edition="first").editions[0].published


@pytest.mark.parametrize("is_first", [True, False], ids=["a new book", "after a mended edition"])
def test_a_drafts_mends_reach_the_next_draft(game, is_first):
    if not is_first:
        ingest("old.md", BOOK.replace("four", "two"))
        delete_section(section("1.1"), by=OPERATOR)
    ingest("first.md", BOOK, draft=True)
    merge_sections(section("2.2"), section("2.1"), by=OPERATOR)
    edition = "first" if is_first else "old"
    move_section(section("1.3", edition), section("1.2", edition), "before", by=OPERATOR)

    report = ingest("second.md", BOOK.replace("four", "six"), draft=True)

    assert list(outline()) == ["1", *["1.1"] * is_first, "1.3", "1.2", "2", "2.1"]
    assert (outline()["1.2"], outline()["2.1"]) == (MENDED["1.2"], section("2.1", "first").text)
    assert section("1.2", "second").lineage == section("1.2", "first").lineage
    assert "changes to first carry over" in report.editions[0].warnings[-1]


def test_a_drafts_mends_are_not_published_by_an_import(game):
    ingest("first.md", BOOK, draft=True)
    delete_section(section("1.1"), by=OPERATOR)

    report = ingest("second.md", BOOK.replace("four", "six"))

    assert "1.1" in outline()
    assert "stay with that edition, so check these here: 1.1." in report.editions[0].warnings[-1]


def test_a_split_passes_from_draft_to_draft_and_a_rewording_in_markdown_is_named(game):
    ingest("first.md", BOOK, draft=True)
    split_section(section("2.1"), PICK.index("from"), by=OPERATOR, ref="2.1a", under=True)
    written = manuscript_of(first := Edition.objects.get())
    save_manuscript(first, written.replace("an apple", "a pear"), by=OPERATOR, opened=mark_of(written))

    report = ingest("second.md", BOOK.replace("four", "five"), draft=True)
    ingest("third.md", BOOK.replace("four", "six"), draft=True)

    assert list(outline()) == ["1", "1.1", "1.2", "1.3", "2", "2.1", "2.1a", "2.2"]
    assert (outline()["1.2"], outline()["1.3"]) == (MENDED["1.2"], MENDED["1.3"])
    assert report.editions[0].warnings[-1].endswith("check these here: 1.3.")
