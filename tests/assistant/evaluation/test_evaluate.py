import json
from io import StringIO

import pytest
from django.core.management import call_command

from assistant.answers import ask
from assistant.evaluation import attempts
from assistant.models import Question, Usage
from corpus.actions.games import delete_game
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput, RulesiteError
from tests.fake_claude import calls, cites, fails, says
from tests.making import add_erratum, add_ruling, command, lineage, publish, scope

DRAW = {
    "id": "draw",
    "question": "How many cards does each player draw?",
    "gold": ["1.1"],
    "facts": ["7 cards"],
}
WINS = {"id": "wins", "question": "Who holds banners at dusk?", "gold": ["3.1"], "facts": [["five"]]}
SECOND = {"id": "second", "question": "Can an attacking knight damage banners?", "gold": ["3.1"]}
SLANG = {"id": "slang", "question": "What is a smackdown?", "gold": ["2.1"]}
PRICE = {"id": "price", "question": "Where is shipping cheapest?", "gold": []}


def counts(figures, *names):
    return [(figures[name]["count"], figures[name]["of"]) for name in names]


def result(report, strategy):
    return report["questions"][0]["results"][strategy]


def unfinished(path, strategies):
    printed = StringIO()
    with pytest.raises(RulesiteError, match="Run the same command again"):
        call_command("evaluate", path, "--json", "--strategy", strategies, stdout=printed)
    return json.loads(printed.getvalue())


def test_the_table_has_what_can_run_and_says_what_cannot(rules, questions):
    lines = command("evaluate", questions(DRAW, WINS, SECOND, SLANG, PRICE), "--misses").splitlines()

    assert lines[:2] == [
        "set.jsonl against skirmish (rules, edition 2025)",
        "4 answerable questions and 1 not. A hit counts only if it shows a gold rule itself.",
    ]
    assert lines[5].startswith("keywords  2/4 [15-85]  3/4 [30-95]  3/4 [30-95]")
    assert {
        "Right citations 3/4 [30-95]",
        "Required facts 2/2 [34-100]",
        "Answerable, declined 0/4 [0-49]",
        "Unanswerable, answered 0/1 [0-79]",
        "False citations shown 0/5 [0-43]",
        "Skipped embeddings, fusion, blend, reranked: the search models are turned off.",
        "Skipped alone, pipeline, agent: there is no language model (set ANTHROPIC_API_KEY or "
        "RULESITE_LOCAL_MODEL_URL).",
        "In place 2. Gold: 3.1. Found: 2.1, 3.1.",
        "Closest, without a gold rule. Gold: 2.1. Found: nothing.",
    } - {" ".join(line.split()) for line in lines} == set()


@pytest.mark.slow
@pytest.mark.models
def test_with_the_models_every_search_is_compared(rules, questions, report):
    found = report(questions({"question": "victory conditions", "gold": ["3.1"]}), "--strategy", "search")

    assert {name: one["top1"]["count"] for name, one in found["search"].items()} == {
        "keywords": 0,
        **dict.fromkeys(["embeddings", "fusion", "blend", "reranked", "as-shown"], 1),
    }


def test_a_strategy_that_is_unknown_or_cannot_run_is_an_error(rules, questions):
    with pytest.raises(InvalidInput, match="There is no strategy “magic”"):
        command("evaluate", questions(DRAW), "--strategy", "keywords,magic")
    with pytest.raises(InvalidInput, match="Skipped agent: there is no language model"):
        command("evaluate", questions(DRAW), "--strategy", "agent")


def test_a_number_in_a_citations_label_is_not_a_fact(rules, questions, report):
    found = report(questions(WINS | {"facts": ["3.1"], "inferred": True}), "--strategy", "quoted")

    assert counts(found["answers"]["quoted"], "right_citations", "inferred_facts") == [(1, 1), (0, 1)]


def test_a_citation_that_misquotes_is_counted(rules, questions, report, monkeypatch):
    def misquoting(*arguments, run=attempts.run_trial, **options):
        trial = run(*arguments, **options)
        trial.answer.citations[0].quote = "Each player draws nine cards."
        return trial

    monkeypatch.setattr(attempts, "run_trial", misquoting)

    assert counts(report(questions(DRAW))["answers"]["quoted"], "false_citations") == [(1, 1)]


def test_holding_out_hides_the_rulings_of_the_questions_topic_and_no_others(book, rules, questions, report):
    add_ruling(book, "2.1", question="What is a smackdown?", answer="An attack.", topic="Slang")
    add_ruling(book, "2.1", question="Is a smackdown legal?", topic="slang")
    add_ruling(book, "3.1", question="Does a smackdown end the match?", topic="Endings")
    path = questions(SLANG)

    flattered, held = report(path), report(path, "--hold-out")

    assert (result(flattered, "quoted")["stage"], result(flattered, "quoted")["rank"]) == ("ruling", 2)
    assert "flatters the figures" in flattered["notes"][0]
    assert result(flattered, "as-shown")["found"].count("ruling") == 3
    assert result(held, "as-shown")["found"].count("ruling") == 1
    assert (result(held, "quoted")["stage"], result(held, "quoted")["rank"]) == ("quote", None)


def test_the_model_is_measured_alone_in_the_pipeline_and_as_an_agent(game, rules, questions, report, claude):
    claude.will(
        says("Rule 9.9 says that you draw 7 cards."),
        says("You draw nine cards under rule 8.8."),
        says(cites("1.1", "Each player draws 7 cards.")),
        calls("search_rules", query="draw cards"),
        says(cites("1.1", "You draw some cards.")),
    )

    found = report(questions(DRAW), "--strategy", "alone,pipeline,agent")["answers"]

    measures = "answered", "right_citations", "facts", "invented_refs"
    assert {name: [count for count, _ in counts(one, *measures)] for name, one in found.items()} == {
        "alone": [0, 0, 1, 1],
        "pipeline": [1, 1, 1, 1],
        "agent": [1, 1, 0, 0],
    }
    assert found["pipeline"]["tokens"] == {"input": 1800, "output": 100, "cache_read": 200, "cache_write": 0}
    assert (Question.objects.count(), Usage.objects.count()) == (0, 0)
    assert ask(scope(game), DRAW["question"], use_model=False).stage == "quote"


def test_a_failure_is_tried_again_and_a_later_run_asks_only_what_is_missing(rules, questions, report, claude):
    path, cut_off = questions(DRAW, WINS), says("Five", stop=None)
    claude.will(cut_off, says(cites("1.1", "Draw 7 cards.")), *[cut_off] * 3)

    first = unfinished(path, "pipeline")
    claude.will(says(cites("3.1", "Whoever has five.")))
    second = report(path, "--strategy", "pipeline")

    # The quotation that stood in for the model has the fact, and earns it nothing.
    assert (first["complete"], counts(first["answers"]["pipeline"], "facts")) == (False, [(1, 2)])
    assert (second["complete"], counts(second["answers"]["pipeline"], "facts")) == (True, [(2, 2)])
    assert len(claude.requests) == 6


def test_a_key_that_is_refused_ends_the_strategy_early(rules, questions, claude):
    claude.will(*[fails(401)] * 20)

    found = unfinished(questions(DRAW, WINS, SECOND, SLANG, PRICE), "quoted,alone")

    assert list(found["answers"]) == ["quoted"]
    assert "did not accept this site's API key" in found["skipped"]["alone"]
    assert len(claude.requests) == 9


def test_saved_results_are_used_only_while_nothing_has_changed(book, rules, questions, claude, settings):
    def asked(*options):
        claude.requests.clear()
        command("evaluate", questions(WINS, SECOND), "--strategy", "alone", *options)
        return len(claude.requests)

    assert [asked(), asked(), asked("--fresh")] == [2, 0, 2]
    add_erratum(lineage(book, "1.1"), "first turn", "game")
    assert [asked(), asked()] == [2, 0]
    settings.ANSWER_MODEL = "claude-haiku-5-5"
    assert asked() == 2
    settings.SEARCH_RERANKER_MODEL = ""
    assert [asked(), asked("--as-of", "2020-01-01"), asked()] == [2, 2, 2]
    [saved] = (settings.DATA_DIR / "evaluations").glob("*.jsonl")
    saved.write_bytes(saved.read_bytes()[:-40])  # as after a crash
    assert [asked(), asked()] == [1, 0]


def test_regrading_takes_corrected_labels_and_asks_nothing(book, rules, questions, report, claude, settings):
    claude.will(says(cites("1.1", "Each player draws seven.")))
    before = report(questions(DRAW), "--strategy", "pipeline")
    path, settings.ANSWER_API_KEY = questions(DRAW | {"facts": [["7 cards", "seven"]]}), ""
    add_ruling(book, "2.1")

    after = report(path, "--regrade")

    assert [counts(one["answers"]["pipeline"], "facts") for one in (before, after)] == [[(0, 1)], [(1, 1)]]
    assert after["notes"] == ["1 result is from before the content, the settings or the program changed."]
    assert len(claude.requests) == 1
    publish(book, "2026", rules | {"3.2": "A tie is replayed."})
    with pytest.raises(InvalidInput, match="not every question has a saved result for these editions"):
        report(path, "--regrade")


def test_a_rules_number_in_a_models_reply_is_not_a_fact(rules, questions, report, claude):
    claude.will(says("See Rule 7."))

    found = report(questions(DRAW | {"facts": ["7"]}), "--strategy", "alone")

    assert result(found, "alone")["missing_facts"] == [["7"]]


def test_saved_results_go_with_their_game(
    game, rules, questions, settings, django_capture_on_commit_callbacks
):
    command("evaluate", questions(DRAW), "--strategy", "quoted")
    assert len(list(settings.DATA_DIR.glob("evaluations/*.jsonl"))) == 1

    with django_capture_on_commit_callbacks(execute=True):
        delete_game(game, by=OPERATOR)

    assert list(settings.DATA_DIR.glob("evaluations/*")) == []
