import pytest

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.models import Edition, Term
from tests.editing import address, desk
from tests.making import add_ruling, lineage, publish
from tests.rulesite.admin.studio.scenes import cited, in_review, problems, rules_of, texts

BOOK = """# Setup

1. Shuffle the deck well.
1. Each player draws five cards.

# The turn

1. Refill your hand, as in rule 1.2.
"""


@pytest.fixture
def desk_open(editor):
    return editor.open("corpus/edition/add/").press("Start writing", edition="First").save(text=BOOK)


def test_references_and_rulings_follow_a_rule_into_the_next_edition(desk_open):
    first = Edition.objects.get()
    page = desk_open.follow("Publish…").press("Publish")
    ruling = add_ruling(first.book, cites=["1.2", "2.1"])

    page = page.follow("Start the next edition").press("Start the draft", edition="Second")
    page = page.save(text=page.value("text").replace("1. Shuffle", "1. Choose a colour.\n1. Shuffle"))

    second = Edition.objects.get(label="Second")
    assert page.messages == ["Saved 6 sections."]
    assert (texts(first)["2.1"], texts(second)["2.1"]) == (
        "Refill your hand, as in rule 1.2.",
        "Refill your hand, as in rule 1.3.",
    )
    assert (cited(ruling, second), in_review(first.book.game, second)) == (["1.3", "2.1"], [])


def test_a_named_rule_stays_the_same_rule_when_moved_and_rewritten(desk_open):
    edition = Edition.objects.get()
    before = rules_of(edition)[2].lineage_id

    desk_open.save(
        text="# Setup\n1. Shuffle the deck well.\n# End\n1. Take a hand. {#each-player-draws-five}"
    )

    assert [rule.ref for rule in rules_of(edition) if rule.lineage_id == before] == ["2.1"]


def test_the_next_edition_of_an_imported_book_keeps_refs_lineages_and_glossary(editor, game, book):
    current = publish(book, "2025", {"R7": ("Clock", ""), "R7-IV": "Reset it.", "R7-V": "Stop it."})
    save_item(Term(game=game, edition=current, name="Reset", lineage=lineage(book, "R7-IV")), by=OPERATOR)

    page = editor.edit(current, "next").press("Start the draft", edition="2026")
    page.save(text=page.value("text").replace("Stop it.", "Halt at once."))

    draft = Edition.objects.get(label="2026")
    assert texts(draft) == {"R7": "Clock", "R7-IV": "Reset it.", "R7-V": "Halt at once."}
    assert [rule.lineage_id for rule in rules_of(draft)] == [rule.lineage_id for rule in rules_of(current)]
    assert [(term.name, term.lineage) for term in draft.terms.all()] == [("Reset", lineage(book, "R7-IV"))]
    assert problems(editor.edit(current, "next").press("Start the draft", edition="2026")) == [
        "Rules has an edition with that label already."
    ]


def test_a_change_made_in_the_outline_shows_in_the_markdown(editor, desk_open):
    edition = Edition.objects.get()
    section = edition.sections.get(ref="1.1")
    editor.edit(section).save(text="Shuffle twice.")

    text = editor.edit(edition, "write").value("text")

    assert "1. Shuffle twice." in text
    assert "as in rule [#each-player-draws-five]." in text


def test_the_preview_saves_nothing_and_shows_text_as_text(desk_open):
    page = desk_open.press("Preview", text="1. Deal <script>x</script> cards. See rule [#gone].")
    assert page.texts("//*[@id='sheet']")[0].startswith("Line 1: no rule is called #gone.")

    page = page.press("Preview", text="1. Deal <script>x</script> cards.")

    assert page.of_class("st-section") == ["1 Deal <script>x</script> cards."]
    assert len(texts(Edition.objects.get())) == 5


def test_a_mistake_is_not_saved_and_not_lost(desk_open):
    page = desk_open.save(text="1. A {#x}\n1. B {#x}")

    assert problems(page) == ["Not saved. Line 2: the rule on line 1 is #x too."]
    assert page.value("text") == "1. A {#x}\n1. B {#x}"


def test_the_second_writer_is_told_and_sees_both_texts(colleague, desk_open):
    late = colleague.open(desk_open.url)
    desk_open.save(text=desk_open.value("text").replace("well", "twice"))

    late = late.save(text=late.value("text").replace("well", "thrice"))

    assert problems(late) == ["Not saved. ann changed this edition after you opened it."]
    assert late.texts("//*[@id='conflict']//*[contains(@class, 'rs-change')]/*[self::del or self::ins]") == [
        "twice",
        "thrice",
    ]
    late.save()
    assert texts(Edition.objects.get())["1.1"] == "Shuffle the deck thrice."


def test_an_edition_published_meanwhile_is_not_rewritten(colleague, desk_open):
    colleague.edit(Edition.objects.get(), "publish").press("Publish")

    page = desk_open.save(text="1. Mine.")

    assert problems(page) == [
        "Not saved. Rules, First is published. Start the next edition to change its rules."
    ]
    assert page.value("text") == "1. Mine."


def test_a_rule_that_only_this_draft_has_cannot_go_while_it_is_cited(editor, desk_open):
    edition = Edition.objects.get()
    editor.edit(edition, "publish").press("Publish")
    add_ruling(edition.book, cites="1.1")
    editor.post(address(edition, "unpublish"))

    page = editor.edit(edition, "write").save(text="# Setup")

    assert problems(page)[0].startswith("Not saved. “1.1” cannot be deleted: it is cited by 1 ruling")


def test_a_contributor_can_start_a_book(game):
    page = desk(game, "contributor").open("corpus/edition/add/")

    page = page.press("Start writing", book="new", new_book="Storms", edition="1").save(text="1. Roll.")

    assert page.of_class("rs-heading") == ["Storms, 1 Draft"]
    assert texts(Edition.objects.get()) == {"1": "Roll."}
