"""An answer that makes no claim: on the page, in the terminal, over the API and to an agent."""

import pytest

from assistant.answers.as_tool import ask as ask_tool
from assistant.answers.composing import nearest
from assistant.citations import Highlight
from assistant.citations.citing import cite_rule
from assistant.tools import Caller
from corpus.jobs import drain
from tests.fake_claude import claude, says  # noqa: F401
from tests.making import add_book, add_erratum, command, lineage, publish

PADDING = "The harbour master writes it all down in the log, and reads it back. "
RULES = {
    "4": ("The Turn", ""),
    "4.1": ("Docking", "A ship may dock in these cases:"),
    "4.1.a": "The berth is free.",
    "4.1.b": "The berth is free. Its owner pays one coin.",
    "4.2": ("Storms", ""),
    "4.2.a": PADDING * 12,
    "4.2.b": PADDING * 11 + "Every sail is furled.",
}


def found(inquiry):
    """A stage for questions such as "4.1.b, 9|words to mark|weak", so that ranking plays no part."""
    scope, (refs, words, weak) = inquiry.scope, inquiry.question.split("|")
    citations = [cite_rule(scope, scope.rules.find(ref)[0]) for ref in refs.split(", ")]
    answer = nearest(scope, citations, weak=bool(weak))
    best = answer.citations[0]
    start = best.quote.rindex(words)
    best.highlight = Highlight(start=start, end=start + len(words), ref=best.ref)
    return answer


@pytest.fixture(autouse=True)
def rules(book, settings):
    publish(book, "2025", RULES)
    publish(add_book(book.game, "tides", kind="expansion"), "1", {"9": ("Berths", "Docking is free.")})
    settings.ANSWER_STAGES = [f"{__name__}.found"]


def test_the_best_rule_comes_first_and_whole_and_an_expansions_is_labelled(read):
    page = read("ask?q=4.1.b, 4.1.a, 9|The berth is free.|")

    assert (page.text(".verdict"), page.all(".answer .lead"), page.all(".answer .caution")) == (
        "Closest rules",
        [],
        [],
    )
    assert page.texts(".citation .path") == ["The Turn › Docking", "Berths"]
    assert page.texts(".first .prose") == [RULES["4.1"][1], RULES["4.1.a"], RULES["4.1.b"]]
    assert [len(prose.xpath(".//mark")) for prose in page.all(".first .prose")] == [0, 0, 1]
    assert page.text(".citation .badge") == "Expansion rule"


def test_an_erratum_is_not_repeated_below_the_rule_that_it_corrected(book, read, settings):
    settings.ANSWER_STAGES = ["quote"]
    add_erratum(lineage(book, "4.1.b"), "one coin", "a silver coin")
    drain()

    page = read("ask?q=Who pays a silver coin?")

    assert "".join(page.texts(".citation")).count("a silver coin") == 1
    assert "Erratum to" not in page.text()


def test_part_of_a_long_rule_leads_to_the_rest_and_a_sentence_far_down_is_shown_first(read):
    page = read("ask?q=4.2.b|Every sail is furled.|")

    assert page.text(".far-down") == "Marked further down: Every sail is furled."
    assert page.text(".first .excerpts") == RULES["4.2.b"]
    assert page.link("Read the whole section") == "/games/skirmish/rules/rules/2025/4.2"


@pytest.mark.parametrize(
    ("weak", "caveat"), [("", "These are the closest rules"), ("weak", "The rules may not cover this")]
)
def test_every_way_of_asking_gives_the_rule_and_makes_no_claim(client, read, weak, caveat):
    question = f"4.1.b|Its owner pays one coin.|{weak}"

    api = client.post(
        "/api/v1/games/skirmish/ask", {"question": question}, content_type="application/json"
    ).json()
    agent = ask_tool.call({"question": question}, Caller())
    page = read(f"ask?q={question}")

    for text in (api["text"], agent.text, command("ask", question)):
        assert text.startswith(caveat) and RULES["4.1"][1] in text and RULES["4.1.b"] in text
    assert (api["status"], api["weak"]) == (agent.status, agent.weak) == ("closest", bool(weak))
    assert agent.citations[0].marked == page.text("mark") == "Its owner pays one coin."
    assert page.text(".verdict") == (caveat if weak else "Closest rules")


def test_the_nearest_rules_are_in_plain_view_when_a_model_finds_no_answer(read, settings, claude):  # noqa: F811
    settings.ANSWER_STAGES, question = ["model", "quote"], "Who pays a coin?"
    drain()
    claude.will(*[says("NOT_COVERED")] * 4)

    page = read(f"ask?q={question}").submit("form.offer")

    assert page.text(".verdict") == "Not covered"
    assert page.texts(".first .prose")[-1] == RULES["4.1.b"] and page.all("details .citation") == []
    assert RULES["4.1.b"] in command("ask", question)
