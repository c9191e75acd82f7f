import pytest

from corpus.actions.items import save_item
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Forbidden, InvalidInput
from corpus.models import ChangeEvent, Section
from rulings.actions.history import revert_item
from rulings.actions.mending import merge_sections
from rulings.actions.prepared import change_question, save_questions
from rulings.in_force import RulesInForce
from rulings.models import PreparedQuestion
from rulings.prepared import Wordings, questions_in_force
from tests.making import add_erratum, add_member, day, lineage, publish

DRAW = "At the start of your turn, draw two cards from your deck."
DISCARD = "At the end of your turn, discard down to seven cards."
UNTAP = "Straighten every exhausted unit that you control."


def prepare(game, text, *refs, by=OPERATOR, written_by="model"):
    rules = RulesInForce(game, today())
    question = Wordings(rules).question(text, [rules.find(ref)[0] for ref in refs])
    question.written_by = written_by
    return save_questions(game, [question], by=by)


def in_force(game, on=None):
    found = questions_in_force(RulesInForce(game, day(on) or today()))
    return {one.question.text: [rule.ref for rule in one.rules] for one in found}


def test_a_question_follows_its_rules_to_new_numbers_even_where_they_cite_each_other(game, book):
    publish(book, "2020", {"4.1": DRAW, "4.2": f"{DISCARD} See rule 4.1."})
    prepare(game, "How many cards can I hold?", "4.2", "4.1")
    publish(book, "2021", {"4.1": UNTAP, "4.2": DRAW, "4.3": f"{DISCARD} See rule 4.2."}, "2021-01-01")

    assert in_force(game) == {"How many cards can I hold?": ["4.3", "4.2"]}


@pytest.mark.parametrize("change", ["edition", "erratum", "edit"])
def test_a_question_lapses_when_any_rule_of_its_passage_is_reworded(game, book, change):
    publish(book, "2020", {"4.1": DRAW, "4.2": DISCARD, "4.3": UNTAP})
    prepare(game, "Do I get two cards?", "4.2", "4.1")
    prepare(game, "When do I untap?", "4.3")
    reworded = DRAW.replace("two", "three")

    if change == "edition":
        publish(book, "2021", {"4.1": reworded, "4.2": DISCARD, "4.3": UNTAP}, "2021-01-01")
    elif change == "erratum":
        add_erratum(lineage(book, "4.1"), "two", "three", effective="2021-01-01")
    else:
        section = Section.objects.get(ref="4.1")
        section.text = reworded
        save_item(section, by=OPERATOR)

    assert list(in_force(game)) == ["When do I untap?"]
    assert ("Do I get two cards?" in in_force(game, "2020-06-01")) == (change != "edit")


def test_a_question_on_a_bare_heading_lapses_with_what_is_under_it(game, book):
    publish(book, "2020", {"4": ("Turns", ""), "4.1": DRAW})
    prepare(game, "How does a turn go?", "4")
    add_erratum(lineage(book, "4.1"), "two", "three")

    assert in_force(game) == {}


def test_writing_a_question_again_renews_it_but_a_model_cannot_renew_an_editors(game, book):
    publish(book, "2020", {"4.1": DRAW})
    prepare(game, "How many do I draw?", "4.1")
    prepare(game, "How many do I draw?", "4.1", written_by="editor")
    assert prepare(game, "how many do I  draw", "4.1") == []
    add_erratum(lineage(book, "4.1"), "two", "three")

    prepare(game, "How many do I draw?", "4.1")

    assert [one.question.written_by for one in questions_in_force(RulesInForce(game, today()))] == ["model"]
    assert game.prepared_questions.count() == 2
    assert not ChangeEvent.objects.filter(kind="preparedquestion").exists()


def test_questions_block_neither_merging_nor_deleting_a_rule(game, book):
    publish(book, "2020", {"4.1": DRAW, "4.2": DISCARD, "4.3": UNTAP})
    prepare(game, "What is the hand limit?", "4.2", "4.1")
    prepare(game, "What comes last?", "4.3", "4.2")

    merge_sections(Section.objects.get(ref="4.2"), Section.objects.get(ref="4.1"), by=OPERATOR)
    assert PreparedQuestion.objects.on_rule(lineage(book, "4.1")).count() == 2
    delete_section(Section.objects.get(ref="4.3"), by=OPERATOR)

    assert [one.text for one in game.prepared_questions.all()] == ["What is the hand limit?"]
    assert in_force(game) == {}


def test_a_question_that_was_moved_and_reverted_is_in_force_on_its_former_passage(game, book):
    publish(book, "2020", {"4.1": DRAW, "4.2": DISCARD, "5": ("Units", ""), "5.1": UNTAP})
    [question] = prepare(game, "What is the hand limit?", "4.2", "4.1")
    question.lineage = lineage(book, "5")
    change_question(question, by=OPERATOR)

    revert_item(question, question.history.earliest().history_id, by=OPERATOR)

    assert in_force(game) == {"What is the hand limit?": ["4.2", "4.1"]}


def test_only_an_editor_saves_questions(game, book):
    publish(book, "2020", {"4.1": DRAW})
    with pytest.raises(Forbidden):
        prepare(game, "How many do I draw?", "4.1", by=add_member(game, "contributor"))


@pytest.mark.parametrize("text", [" ? ", "why " * 300, "a\0b"])
def test_what_is_no_question_is_refused(game, book, text):
    publish(book, "2020", {"4.1": DRAW})
    with pytest.raises(InvalidInput):
        prepare(game, text, "4.1")
