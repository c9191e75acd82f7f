"""Prepared questions in the index, and in the ranking."""

import pytest

from assistant.lookups.search import retrieve, search
from assistant.search.entries import wanted_in
from assistant.search.stores import store_of
from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Job, Section
from tests.making import add_erratum, add_question, lineage, publish, scope

pytestmark = pytest.mark.usefixtures("edition")

BAIL = "Where do my guys go when they bail?"


def refs(hits):
    return [hit.ref for hit in hits]


def test_a_question_finds_its_passage_and_is_never_shown(game, book, find):
    assert find("guys bail") == []
    add_question(book, BAIL, "2.2")
    add_question(book, "Can losers run off?", "2.2")

    assert refs(find("guys bail")) == refs(find("losers")) == ["2.2"]
    assert "bail" not in search(scope(game), "guys bail").model_dump_json()


def test_one_question_does_not_hold_its_passage_back(book, find):
    before = refs(find("soldier hidden in a forest"))
    add_question(book, "What is a sneak attack?", "2.1")

    assert refs(find("soldier hidden in a forest")) == before == ["2.1", "1.1"]


def test_a_question_follows_its_rule_and_lapses_with_its_wording(book, rules, find):
    add_question(book, BAIL, "2.2")
    publish(book, "2030", {f"1{ref}": text for ref, text in rules.items()}, "2020-01-01")
    add_erratum(lineage(book, "12.2"), "withdraws", "surrenders", "2022-01-01", "2024-01-01")

    days = ("2019-01-01", "2021-01-01", "2023-01-01", "2025-01-01")
    assert [refs(find("guys bail", as_of=day)) for day in days] == [["2.2"], ["12.2"], [], ["12.2"]]


def test_each_change_leaves_what_a_rebuild_would(game, book, find):
    def check(found):
        assert drain(Job.objects.filter(lane="quick")) == []
        assert set(store_of(game.pk).read().entries) == wanted_in(game).entries
        assert refs(find("guys bail", stale=True)) == found

    question, other = add_question(book, BAIL, "2.2"), add_question(book, "Can losers run off?", "2.2")
    twin = add_question(book, BAIL, "2.2", written_by="editor")
    check(["2.2"])
    for doomed in (twin, other):
        delete_item(doomed, by=OPERATOR)
        check(["2.2"])
    section = Section.objects.get(ref="2.2")
    for text, found in (("No army retreats.", []), (section.text, ["2.2"])):
        section.text = text
        save_item(section, by=OPERATOR)
        check(found)
    question.text = "Who flees?"
    save_item(question, by=OPERATOR)
    check([])


def test_a_question_on_one_stretch_of_a_long_rule_finds_that_stretch(book, find):
    publish(book, "2026", {"1": "\n\n".join(f"{word} " * 90 for word in ("Alpha", "Gamma", "Delta"))})
    add_question(book, BAIL, "1", stretch=1)

    assert [hit.text[:5] for hit in find("guys bail")] == ["Gamma"]


@pytest.mark.models
def test_a_near_question_makes_the_reranker_needless(game, book):
    add_question(book, "Where do my troops go after losing a fight?", "2.2")
    drain()

    near, far = (retrieve(scope(game), text).matches[0] for text in ("where do beaten troops go", "forests"))

    assert (near.passage.rule.ref, near.logit) == ("2.2", None)
    assert (far.passage.rule.ref, far.logit is None) == ("2.1", False)
