"""What the language model is shown, and what it is all called."""

import pytest

from assistant.answers import ask
from corpus.jobs import drain
from tests.fake_claude import blocks_of, calls, cites, last_said, says, sources_of
from tests.making import add_card, publish, scope

UUID = "9f572e19-0000-4000-8000-00000000000{}"
PADDING = " Officials record the matter in the usual way, and tell both benches at the next pause." * 3
ITEMS = {
    "5.a": "Each side may call for a rest twice." + PADDING,
    "5.b": "The bell is rung once." + PADDING,
    "5.c": "The doors are shut." + PADDING,
    "5.d": "The lamps are dimmed." + PADDING,
    "5.e": "A timeout lasts one minute." + PADDING,
    "5.f": "A timeout in overtime is short, and an overtime timeout cannot be saved." + PADDING,
}
QUESTION = "Is there a timeout in overtime?"


def titles(request):
    return {one["source"]: one["title"] for one in blocks_of(request) if one["type"] == "search_result"}


def test_a_short_rule_is_given_whole_and_in_order_and_a_bare_heading_not_at_all(book, claude):
    publish(book, "1", {"5": ("Rests", "These apply to all."), **ITEMS, "6": ("Overtime timeout", "")})
    drain()

    ask(scope(book.game), QUESTION)

    assert list(sources_of(claude.requests[0]).items()) == [("5", "These apply to all."), *ITEMS.items()]
    assert "only part" not in str(titles(claude.requests[0]))


def test_a_long_rule_keeps_its_first_item_and_is_marked_as_partial(book, claude):
    publish(book, "1", {"5": ("Rests", ""), **{ref: text + PADDING for ref, text in ITEMS.items()}})
    drain()
    claude.will(calls("get_section", section_id="5"))

    ask(scope(book.game), QUESTION)

    first, then = map(titles, claude.requests)
    assert list(first) == ["5.a", "5.e", "5.f"]
    assert all(title.endswith("(only part of 5 is given)") for title in first.values())
    assert sorted(then) == list(ITEMS) and "only part" not in then["5.c"]


def test_a_rule_too_long_for_a_small_context_is_marked_as_cut(book, claude, settings):
    settings.ANSWER_PLAIN_EVIDENCE, settings.ANSWER_CONTEXT_TOKENS = True, 2000
    publish(book, "1", {"5": ("Rests", ""), **{ref: text + PADDING for ref, text in ITEMS.items()}})
    drain()

    ask(scope(book.game), QUESTION)

    assert "5.f" in sources_of(claude.requests[0])
    assert "(only part of 5 is given)" in last_said(claude.requests[0])


@pytest.fixture
def cards(skirmish):
    flavour = [["flavor_text", "None shall pass."]]
    add_card(skirmish.game, "Ada, Gate and Key", "Guard.", code=UUID.format(1), extra_text=flavour)
    add_card(skirmish.game, "Sentry", "Blocks when tapped.", code=UUID.format(2))
    add_card(skirmish.game, "Sentry", "Never blocks.", code=UUID.format(3))
    drain()


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (cites("Ada, Gate and Key", "She has Guard."), "She has Guard [Ada, Gate and Key]."),
        (cites("Ada, Gate and Key", "Ada, Gate and Key has Guard."), "[Ada, Gate and Key] has Guard."),
        (f"She has Guard [card {UUID.format(1)}].", "She has Guard [Ada, Gate and Key]."),
        ("Not tapped [Ada, Gate and Key, 300.2.b].", "Not tapped [Ada, Gate and Key] [300.2.b]."),
    ],
)
def test_a_card_is_cited_by_its_name(skirmish, cards, claude, reply, text):
    claude.will(calls("get_cards", names=["Ada, Gate and Key"]), says(reply))

    answer = ask(scope(skirmish.game), "Can Ada, Gate and Key block when tapped?")

    assert (answer.text, answer.citations[0].id) == (text, UUID.format(1))
    assert "9f572e19" not in str(claude.requests)
    assert "Sentry" not in sources_of(claude.requests[0])
    assert "None shall pass" not in str(claude.requests[0])


def test_cards_of_one_name_are_told_apart(skirmish, cards, claude):
    def reply(request):
        [name] = [name for name, text in sources_of(request).items() if text == "Never blocks."]
        return says(f"One never does [{name}].")

    claude.will(reply)

    answer = ask(scope(skirmish.game), "Can a Sentry block when tapped?")

    labels = {card.label for card in skirmish.game.cards.filter(name="Sentry")}
    assert len(labels) == 2
    assert labels <= sources_of(claude.requests[0]).keys()
    assert [citation.id for citation in answer.citations] == [UUID.format(3)]
