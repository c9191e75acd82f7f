import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.cache import cache

from assistant.answers import ask, ask_stream
from assistant.answers.budget import LEAST_REPLY, spent_today
from assistant.language_model.cost import Tokens
from assistant.models import Usage
from tests.fake_claude import KEY, cites, fails, running, says
from tests.making import scope

MANAGE = Path(__file__).parents[3] / "manage.py"


def test_the_days_budget_is_never_passed(skirmish, claude, settings):
    settings.ANSWER_DAILY_TOKENS = 12_000

    answers = [ask(scope(skirmish.game), f"Can {count} tapped units block?") for count in range(8)]

    written = [answer.generated for answer in answers]
    assert written == sorted(written, reverse=True) and 0 < sum(written) < 8
    assert spent_today() == sum(written) * (900 + 50 * 5 + 100 // 10) == len(claude.requests) * 1160
    assert "used up today's budget" in answers[-1].notice and answers[-1].stage == "quote"


def test_a_visitor_has_a_daily_share_and_is_not_stored(skirmish, claude, settings):
    settings.ANSWER_VISITOR_QUESTIONS = 1

    def stage(visitor):
        cache.clear()
        return ask(scope(skirmish.game), "Can a tapped unit block?", visitor=visitor).stage

    assert [stage("203.0.113.9"), stage("203.0.113.9"), stage("203.0.113.10")] == ["model", "quote", "model"]
    assert "203.0" not in str(list(Usage.objects.values()))
    settings.RATE_LIMIT = False
    assert stage("203.0.113.9") == "model"


def test_a_refused_request_is_free_and_an_abandoned_one_is_not(skirmish, claude):
    claude.will(fails(401), says(cites("300.2.b", "No."), " So there. ", then="gate"))
    ask(scope(skirmish.game), "Can a tapped unit block?")
    assert spent_today() == 0

    events = ask_stream(scope(skirmish.game), "Can a tapped unit block?")
    next(event for event in events if event.type == "text")
    events.close()

    assert 910 < spent_today() < 1000


def test_thinking_has_room_and_costs_as_output(skirmish, claude):
    claude.will(says(cites("300.2.b", "No."), thinks=5000))

    answer = ask(scope(skirmish.game), "Can a tapped unit block?")

    assert (answer.text, spent_today()) == ("No [300.2.b].", 910 + 5050 * 5)


def test_interrupted_thinking_is_paid_for(skirmish, claude):
    claude.will(says(thinks=3000, stop=None))

    assert "was cut off" in ask(scope(skirmish.game), "Can a tapped unit block?").notice
    assert 910 + 3000 * 5 <= spent_today() <= 910 + claude.requests[0]["max_tokens"] * 5


def test_a_model_cannot_think_its_way_past_the_budget(skirmish, claude, settings):
    settings.ANSWER_DAILY_TOKENS = 20_000
    claude.will(says(cites("300.2.b", "No."), thinks=7000))

    assert not ask(scope(skirmish.game), "Can a tapped unit block?").generated
    assert 15_000 < spent_today() <= 20_000


@pytest.mark.slow
def test_processes_share_one_budget_and_a_restart_keeps_it(tmp_path):
    (tmp_path / "rules.txt").write_text("1.1. A tapped unit cannot block.\n1.2. Draw a card.\n", "utf-8")
    with running() as server:
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "rulesite.settings",
            "RULESITE_DATA_DIR": str(tmp_path / "data"),
            "DATABASE_URL": "",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": server.url,
        }

        def start(*arguments, **more):
            line = [sys.executable, MANAGE, *arguments]
            return subprocess.Popen(line, env=environment | more, stdout=subprocess.PIPE)

        def asking(budget):
            return start("ask", "Can a tapped unit block?", "--json", RULESITE_DAILY_TOKENS=str(budget))

        start("ingest", tmp_path / "rules.txt", "--game", "tag").communicate()
        assert json.loads(asking(10**6).communicate()[0])["generated"]
        reserved = Tokens(cache_write=len(json.dumps(server.requests[0])) // 3, output=LEAST_REPLY).cost

        # There is room for one more request beside the 1,160 tokens spent, and none after it.
        rivals = [asking(1160 + reserved + 100) for _ in range(3)]
        written = [json.loads(rival.communicate()[0])["generated"] for rival in rivals]

    assert sorted(written) == [False, False, True]
    assert server.keys == [KEY, KEY]
