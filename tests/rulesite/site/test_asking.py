import json

import pytest

from assistant.answers import Citation
from assistant.answers.composing import compose
from assistant.models import Question, Rating
from corpus.jobs import drain
from corpus.throttling import Limit
from rulesite.site.views import asking
from tests.fake_claude import cites, claude, says  # noqa: F401
from tests.making import add_book, add_card, add_game, add_ruling, publish

RULES = {
    "4": ("The Turn", ""),
    "4.1": "Untap your ships.",
    "4.2": "Sailors wake at dawn and climb the rigging before breakfast. You draw two cards each turn.",
    "4.3": "Discard down to seven.",
}
QUESTION = "ask?q=How many cards do I draw each turn?"


@pytest.fixture(autouse=True)
def rules(book):
    publish(book, "2025", RULES)


def test_front_page_asks_at_once_and_remembers_the_game(read):
    add_game("abacus")
    assert read("/").all("select")[0].value == "abacus"

    answer = read("/").submit("form.ask", game="skirmish", q="4.1")

    assert (answer.url, answer.text(".citation .prose")) == ("/games/skirmish/ask?q=4.1", "Untap your ships.")
    assert read("/").all("select")[0].value == "skirmish"


def test_picker_finds_one_game_of_forty(read):
    for number in range(39):
        add_game(f"game-{number}", name=f"Café Game {number}")

    assert read("/").submit("form.filters", find="cafe 27").texts(".tiles b") == ["Café Game 27"]
    assert read("/?find=zzz").text(".empty") == "No game is called “zzz”. Show all games"


def test_deciding_sentence_is_marked_within_its_rule(read):
    page = read(QUESTION)

    assert page.text(".citation.first mark") == "You draw two cards each turn."
    assert page.text(".citation.first .meta") == "4.2 RulesEdition 2025"
    assert page.root.xpath("//meta[@property='og:title']/@content") == [
        "How many cards do I draw each turn? · Skirmish"
    ]


def test_question_that_the_rules_do_not_cover_offers_to_suggest_a_ruling(read):
    page = read("ask?q=Which pizza topping is best?")

    assert "may not cover this" in page.text(".answer.closest")
    assert page.follow("Suggest a ruling").all("textarea")[0].value.strip() == "Which pizza topping is best?"


def test_community_ruling_is_not_passed_off_as_the_rules(book, read):
    add_ruling(
        book, "4.2", question="May I skip my draw?", source_name="Forum", source_url="https://f.example/1"
    )

    page = read("ask?q=May I skip my draw?")

    assert page.text(".verdict") == "A community ruling says"
    assert page.text(".citation.community .badge") == "Community ruling"
    assert page.link("Forum") == "https://f.example/1"


def from_outside(inquiry):
    page = {"kind": "page", "label": "Fan wiki", "quote": "Draw three.", "outside": True}
    good = Citation(**page, tag="[wiki]", url="https://wiki.example/draw")
    bad = Citation(**page, tag="[trap]", url="javascript:evil()")
    return compose("answered", "Three [wiki] [trap], says [this](https://spam.example).", [good, bad])


def test_outside_source_is_set_apart_and_a_lead_links_only_to_citations(read, settings):
    settings.ANSWER_STAGES = [f"{__name__}.from_outside"]

    page = read(QUESTION)

    assert page.texts(".citation.outside .badge") == ["Outside source, not the rules"] * 2
    links = page.all(".lead a") + page.all(".citation a")
    assert [link.get("href") for link in links] == ["https://wiki.example/draw"] * 2


def test_unticked_expansion_is_left_out_remembered_and_shared(book, read, client):
    publish(add_book(book.game, "storms", kind="expansion"), "1", {"4.1": "Roll for weather."})
    assert read("ask?q=4.1").text(".verdict") == "More than one match"

    page = read("").submit("form.ask", q="4.1", books="")

    assert page.text(".citation .prose") == "Untap your ships."
    assert "Not in play, so not searched: Storms." in page.text()
    assert not read("").all(".in-play label input")[0].checked
    client.cookies.clear()
    assert page.follow("Link to share").text(".citation .prose") == "Untap your ships."


def test_follow_up_works_without_a_script_and_can_be_shared(read):
    page = read(QUESTION).submit("form.follow-up", q="4.3")

    assert page.texts(".asked") == ["How many cards do I draw each turn?", "4.3"]
    assert read(page.url).texts(".citation .prose")[-1] == "Discard down to seven."


def test_thumbs_down_reaches_the_editors_with_a_comment(read):
    asked_why = read(QUESTION).submit("form.rating", helpful="no")
    asked_why.submit("main form", comment="Wrong rule")

    assert list(Rating.objects.values_list("helpful", "comment")) == [(False, "Wrong rule")]


def test_crawler_is_answered_but_not_logged(read):
    assert read("ask?q=4.1", user_agent="Slackbot 1.0").text(".citation .prose") == "Untap your ships."
    assert not Question.objects.exists()


def test_only_a_post_reaches_the_model(read, claude):  # noqa: F811
    drain()  # An answer is kept only once the index is up to date.
    claude.will(says(cites("4.2", "You draw two cards.")))

    offered = read(QUESTION)
    assert (claude.requests, Question.objects.count()) == ([], 0)
    written = offered.submit("form.offer")

    assert written.text(".lead .tag") == "4.2"
    assert "A language model wrote this" in written.text()
    for again in (written.follow("Link to share"), read(QUESTION)):
        assert (again.text(".answer .lead"), again.all(".offer")) == (written.text(".answer .lead"), [])
    assert len(claude.requests) == 1
    assert read("ask?q=4.1").all(".offer") == []


def test_stream_ends_with_the_answer_as_html(client):
    response = client.post("/games/skirmish/ask", {"q": "4.1"}, headers={"Accept": "application/x-ndjson"})

    events = [json.loads(line) for line in response.streaming_content]

    assert [event["type"] for event in events] == ["step", "answer"]
    assert "<p>Untap your ships.</p>" in events[-1]["html"]


def test_too_many_questions_are_told_to_wait(read, monkeypatch):
    monkeypatch.setattr(asking, "SEARCHES", Limit("questions", 1, 10**9))
    read("ask?q=4.1")

    page = read("ask?q=4.1")

    assert (page.status, page.text("h1")) == (429, "Please wait a moment")
    assert int(page.response["Retry-After"]) > 0


def test_search_marks_the_words_in_any_of_their_forms(read):
    assert read("search?q=drawing a card").texts(".hits .prose mark") == ["draw", "cards"]


def test_suggestions_cover_numbers_cards_headings_and_questions(book, read):
    add_card(book.game, "Turncoat")
    add_ruling(book, question="Can I skip a turn?")

    assert read("suggestions?q=4.").texts("a .ref") == ["4", "4.1", "4.2", "4.3"]
    assert read("/suggestions?game=skirmish&q=tur").texts("a span") == [
        "Turncoat",
        "4 The Turn",
        "Can I skip a turn?",
    ]
