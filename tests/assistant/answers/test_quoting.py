"""Answers with no language model. The slow tests hold what has been reached on real books."""

from collections import Counter
from pathlib import Path

import pytest

import rulesite.demo
from assistant.answers import Turn, ask
from assistant.answers.asked import Asked
from assistant.answers.trials import run_trial
from assistant.evaluation.checking import load_set
from assistant.evaluation.running import evaluate
from assistant.lookups.scope import open_scope
from assistant.search.words import stems_of, words_of
from corpus.folding import fold
from corpus.jobs import drain
from tests.making import add_card, add_ruling, command, scope

BOOKS = {
    "chess": Path(rulesite.demo.__file__).parent / "chess" / "rules.md",
    "ultimate": "ultimate/*.pdf",
    "ttr": "boardgames/ticket-to-ride.pdf",
    "saboteur": "boardgames/saboteur.pdf",
    "srd": "srd/playing-the-game.md",
    "mlb": "mlb/2023.pdf",
    "mtg": "mtg/2026-01-16.txt",
    "nba": "nba/2025-26.pdf",
}


def test_keywords_alone_quote_the_passage_and_mark_its_sentence_and_say_so(skirmish):
    answer = ask(scope(skirmish.game), "How much life does a player begin with?")

    assert (answer.status, answer.citations[0].ref) == ("answered", "100.2")
    quote, mark = answer.citations[0].quote, answer.citations[0].highlight
    assert (quote[mark.start : mark.end], mark.ref) == ("Each player begins the game with 25 life.", "100.2")
    assert answer.text == f"Rules 100.2: Setting up > Life\n{quote}"
    assert "keywords only" in answer.notice


def test_what_the_book_does_not_say_is_never_answered(skirmish):
    statuses = {
        "Who won the championship?": "not_covered",
        "How much life does a player begin with in Brawl?": "closest",
        "What is the best deck?": "closest",
    }

    assert {question: ask(scope(skirmish.game), question).status for question in statuses} == statuses


def test_a_similar_ruling_and_a_named_card_are_evidence_and_no_more(skirmish):
    add_ruling(skirmish.book, question="Is conceding forbidden during a tiebreak?", answer="No.")
    add_card(skirmish.game, "Iron Sentry", "Guard.")
    drain()

    similar = ask(scope(skirmish.game), "Is conceding allowed during a tiebreak?")
    assert (similar.status, similar.citations[0].kind) == ("closest", "ruling")
    named = ask(scope(skirmish.game), "Can a tapped Iron Sentry block?")
    assert named.status == "closest" and named.citations[-1].title == "Iron Sentry"


def test_only_a_follow_up_is_searched_with_the_question_before_it(skirmish):
    def searched(question):
        history = [Turn(question="Can a unit block?")]
        return ask(scope(skirmish.game), question, history=history).trace[0].detail

    assert searched("What if it is tapped?") == "Can a unit block? What if it is tapped?"
    for new in ("Is there a life limit?", "Is it legal to attack twice?"):
        assert searched(new) == new


@pytest.mark.parametrize(
    ("question", "settled"),
    [
        ("How long is the shot clock?", True),
        ("How Long Is The Shot Clock In A Game?", True),
        ("How long is the Hoops shot clock?", True),
        ("How long is the college shot clock?", False),
        ("how long is the shot clock in high school", False),
        ("How long is the Summer League shot clock?", False),
        ("What is the best shot?", False),
    ],
)
def test_a_question_may_be_about_another_setting(question, settled):
    passage = "The shot clock runs for 24 seconds."
    asked = Asked(question, stems_of(words_of(f"{passage} summer league game hoops")))

    assert asked.can_be_settled_by(passage, "Hoops") == settled


def own_questions():
    for line in (Path(__file__).parent / "questions.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            game = line.strip("[]")
        elif line and not line.startswith("#"):
            question, *facts = line.split("|")
            yield game, question, facts


def tally_own_questions():
    tally = Counter()
    for game, question, facts in own_questions():
        answer = run_trial(open_scope(game), question).answer
        tally["answerable" if facts else "unanswerable", answer.status] += 1
        tally["shown", answer.status] += any(fold(fact) in fold(answer.text) for fact in facts)
    return tally


def figures(data, name, **where):
    read = open_scope(**where)
    return evaluate(read, load_set(data / "questions" / name, read), ["quoted"]).answers["quoted"]


@pytest.mark.slow
@pytest.mark.models
def test_the_targets_hold_on_the_published_question_sets(db, data):
    command("ingest", data / "nba" / "2025-26.pdf", "--game", "nba")
    command("ingest", data / "rulekit" / "riftbound")

    formal = figures(data, "nba.jsonl", game="nba")
    sets = [
        formal,
        figures(data, "nba-fan-slang.jsonl", game="nba"),
        figures(data, "riftbound.jsonl", game="riftbound"),
    ]

    assert formal.answered.count >= 30  # Int8 arithmetic differs a little between processors.
    assert formal.answered_rightly.count >= 0.9 * formal.answered.count
    assert formal.facts.count >= 35
    assert sum(one.answered_unanswerable.count for one in sets) == 0
    assert sum(one.declined_wrongly.count for one in sets) <= 0.02 * sum(one.answered.of for one in sets)


@pytest.mark.slow
@pytest.mark.parametrize(
    "least", [pytest.param(68, marks=pytest.mark.models, id="models"), pytest.param(22, id="keywords")]
)
def test_other_books_are_answered_as_carefully(db, data, least):
    for game, path in BOOKS.items():
        command("ingest", path if isinstance(path, Path) else next(data.glob(path)), "--game", game)

    tally = tally_own_questions()

    assert tally["unanswerable", "answered"] == 0
    assert tally["answerable", "answered"] >= least
    assert tally["shown", "answered"] >= 0.85 * tally["answerable", "answered"]
    assert tally["answerable", "not_covered"] <= 2
