import pytest

from corpus.actions.sections import add_alias
from corpus.actors import OPERATOR
from corpus.models import Lineage
from tests.editing import address, desk
from tests.making import add_erratum, add_ruling, lineage, publish
from tests.rulesite.admin.studio.scenes import cited, in_review, problems, rules_of, texts

RULES = {
    "1": ("Setup", ""),
    "1.1": "Draw five cards, as in rule",
    "1.2": "below. Then shuffle.",
    "1.2a": "Cut the deck.",
    "2": ("Combat", ""),
    "2.1": "Attack first. 2.2 Block second. See rule 1.2a.",
}


@pytest.fixture
def edition(book):
    return publish(book, "2025", RULES)


def mend(editor, edition, ref, action):
    return editor.open(address(edition, "mend"), section=edition.sections.get(ref=ref).pk, do=action)


def parents(edition):
    return [(rule.ref, rule.parent and rule.parent.ref) for rule in rules_of(edition)]


def test_merging_hands_on_words_children_rulings_errata_and_aliases(editor, book, edition):
    ruling, erratum = add_ruling(book, cites="1.2"), add_erratum(lineage(book, "1.2"), "shuffle", "mix")
    add_alias(lineage(book, "1.2"), "riffle", by=OPERATOR)

    page = mend(editor, edition, "1.2", "merge").press("Merge into 1.1")

    assert page.messages == ["Merged 1.2 into 1.1."]
    assert texts(edition)["1.1"] == "Draw five cards, as in rule 1.2 below. Then shuffle."
    assert parents(edition)[:3] == [("1", None), ("1.1", "1"), ("1.2a", "1.1")]
    assert cited(ruling, edition) == ["1.1"]
    heir = lineage(book, "1.1")
    assert (list(heir.errata.all()), heir.aliases) == ([erratum], ["riffle"])
    assert not Lineage.objects.filter(sections=None).exists()
    assert (edition.history.first().history_user, edition.history.first().history_change_reason) == (
        editor.user,
        "Merged 1.2 into 1.1",
    )


def test_merging_keeps_the_rule_that_earlier_editions_know(editor, book):
    publish(book, "2025", {"1": "Each player draws five cards from the top of their deck."})
    ruling = add_ruling(book, cites="1")
    rules = {"1": "Note:", "2": "Each player draws five cards from the top of their deck."}
    draft = publish(book, "2026", rules, draft=True)

    mend(editor, draft, "2", "merge").press("Merge into 1")

    assert cited(ruling, draft) == ["1"]


def test_merging_two_old_rules_in_a_draft_warns_and_leaves_the_published_one_alone(editor, book, edition):
    ruling = add_ruling(book, cites="1.2")
    draft = publish(book, "2026", RULES | {"3": "End."}, draft=True)

    page = mend(editor, draft, "1.2", "merge")
    assert "1 ruling on it will go to review" in page.text
    page.press("Merge into 1.1")

    assert (cited(ruling, edition), in_review(book.game), in_review(book.game, draft)) == (
        ["1.2"],
        [],
        [ruling],
    )


def test_splitting_drops_the_misread_number_and_takes_its_erratum(editor, book, edition):
    erratum = add_erratum(lineage(book, "2.1"), "Block second", "Block last")

    mend(editor, edition, "2.1", "split").press("Split it", at=14, ref="2.2")

    assert list(texts(edition).items())[-2:] == [
        ("2.1", "Attack first."),
        ("2.2", "Block second. See rule 1.2a."),
    ]
    assert list(lineage(book, "2.2").errata.all()) == [erratum]


def test_a_split_off_rule_is_matched_to_the_earlier_edition(editor, book):
    second = "A unit with no health left goes to the discard pile."
    publish(
        book, "2025", {"1": "A tired unit cannot attack until its owner's next turn has begun.", "2": second}
    )
    ruling = add_ruling(book, cites="2")
    run_on = f"A tired unit cannot attack until its owner's next turn has begun. {second}"
    draft = publish(book, "2026", {"1": run_on}, draft=True)

    mend(editor, draft, "1", "split").press("Split it", words="A unit with", ref="2")

    assert (cited(ruling, draft), in_review(book.game, draft)) == (["2"], [])


def test_moving_takes_the_children_and_changes_no_number(editor, edition):
    mend(editor, edition, "1.2", "move").press("Move it", placing="under", target="rule 2")

    assert parents(edition) == [
        ("1", None),
        ("1.1", "1"),
        ("2", None),
        ("2.1", "2"),
        ("1.2", "2"),
        ("1.2a", "1.2"),
    ]


def test_renumbering_carries_children_references_and_rulings(editor, book, edition):
    ruling = add_ruling(book, cites="1.2a")

    mend(editor, edition, "1.2", "rename").save(ref="1.5", title="Shuffling", update_references="on")

    assert [(rule.ref, rule.label, rule.title) for rule in rules_of(edition)[2:4]] == [
        ("1.5", "1.5", "Shuffling"),
        ("1.5a", "1.5a", ""),
    ]
    assert texts(edition)["2.1"].endswith("See rule 1.5a.")
    assert (cited(ruling, edition), in_review(book.game)) == (["1.5a"], [])


@pytest.mark.parametrize(
    ("action", "button", "fields", "problem"),
    [
        ("rename", "Save", {"ref": "2.1"}, "Another section of this edition is 2.1 already."),
        ("move", "Move it", {"target": "1.2a"}, "1.2 cannot go beside or under itself or a part of it."),
        ("move", "Move it", {"target": "77"}, "That edition has no “77”."),
        (
            "split",
            "Split it",
            {"ref": "3", "at": 999},
            "Choose a place with some of the section on either side of it.",
        ),
        ("split", "Split it", {"ref": "3", "words": "dice"}, "Those words are not in this section."),
    ],
)
def test_a_refusal_changes_nothing(editor, edition, action, button, fields, problem):
    before = texts(edition)

    assert problems(mend(editor, edition, "1.2", action).press(button, **fields)) == [problem]
    assert texts(edition) == before


def test_the_second_editor_is_told_and_keeps_what_they_typed(editor, colleague, edition):
    late = mend(colleague, edition, "2", "rename")
    mend(editor, edition, "2", "rename").save(title="Fighting")

    late = late.save(title="Battle")

    assert problems(late) == ["ann changed this section after you opened it."]
    assert (late.value("title"), texts(edition)["2"]) == ("Battle", "Fighting")
    late.save()
    assert texts(edition)["2"] == "Battle"


def test_a_contributor_mends_drafts_only(game, book, edition):
    contributor, draft = desk(game, "contributor"), publish(book, "2026", RULES | {"3": "End."}, draft=True)

    assert mend(contributor, edition, "2", "rename").status == 403
    assert mend(contributor, draft, "2", "rename").save(title="Battle").messages == ["Saved 2."]
