import os

import pytest

from assistant.answers import ask
from assistant.answers.budget import spent_today
from assistant.answers.trials import run_trial
from assistant.models import Question
from corpus.errors import InvalidInput
from tests.fake_claude import calls, cites, fails, says, sources_of
from tests.making import scope

BLOCKING = "Can a tapped unit block?"


def test_a_trial_leaves_no_trace_and_counts_what_was_caught(skirmish, claude):
    claude.will(says('Yes [300.2.c]: "it can" [300.2.b].'))

    trials = [run_trial(scope(skirmish.game), BLOCKING, "pipeline") for _ in range(2)]

    caught = [(one.answer.stage, one.invented_refs, one.invented_quotations) for one in trials]
    assert caught == [("model", 1, 1), ("model", 0, 0)]
    assert (Question.objects.count(), spent_today()) == (0, 0)
    assert run_trial(scope(skirmish.game), BLOCKING, "quoted").answer.stage == "quote"


def test_an_agent_starts_with_no_evidence(skirmish, claude):
    claude.will(calls("search_rules", query="tapped block"), says(cites("300.2.b", "No.")))

    assert run_trial(scope(skirmish.game), BLOCKING, "agent").answer.text == "No [300.2.b]."
    assert sources_of(claude.requests[0]) == {}


def test_a_model_alone_is_held_to_the_rules_that_it_names(skirmish, claude):
    claude.will(says("No [300.2.b]."), says("No [509.1a]."))

    right, wrong = (run_trial(scope(skirmish.game), BLOCKING, "alone") for _ in range(2))

    assert (right.answer.status, right.answer.citations[0].ref) == ("answered", "300.2.b")
    assert (wrong.answer.status, wrong.invented_refs, wrong.unchecked_text) == ("closest", 1, "No [509.1a].")
    assert "509" not in wrong.answer.model_dump_json() and "tools" not in claude.requests[0]


def test_a_trial_can_leave_out_the_ruling_that_its_question_comes_from(skirmish, claude):
    claude.will(calls("list_rulings"), fails(401))

    ruling = skirmish.ruling
    trial = run_trial(scope(skirmish.game), ruling.question, "pipeline", without_rulings={ruling.pk})

    assert ruling.answer not in str(claude.requests) + trial.answer.model_dump_json()
    assert trial.may_pass and "API key" in trial.failure


def test_a_strategy_that_needs_a_model_says_so(game):
    with pytest.raises(InvalidInput, match="ANTHROPIC_API_KEY"):
        run_trial(scope(game), BLOCKING, "agent")


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("OUTER_ANTHROPIC_API_KEY"), reason="needs ANTHROPIC_API_KEY")
def test_live_claude_cites_the_rule_and_declines_what_is_not_one(skirmish, settings):
    settings.ANSWER_API_KEY = os.environ["OUTER_ANTHROPIC_API_KEY"]
    settings.ANSWER_BASE_URL = os.environ.get("OUTER_ANTHROPIC_BASE_URL") or settings.ANSWER_BASE_URL

    answer = ask(scope(skirmish.game), "How much HP do I start on?")

    assert (answer.status, answer.generated) == ("answered", True), answer.notice
    assert "25" in answer.text and "100.2" in [citation.ref for citation in answer.citations]
    declined = ask(scope(skirmish.game), "Which unit should I buy to win tournaments?")
    assert (declined.status, declined.stage) == ("not_covered", "model")
