"""Search quality on the real books is held at what it has reached. PostgreSQL must meet the same figures."""

import pytest

from assistant.evaluation.checking import load_set
from assistant.evaluation.running import evaluate
from assistant.lookups.scope import open_scope
from rulings.models import Ruling
from tests.making import command
from tests.sites import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.models, pytest.mark.django_db, pytest.mark.timeout(2400)]

OUR_QUESTIONS = CHECKOUT / "benchmarks" / "search_questions"
SLACK = 1  # int8 arithmetic differs a little between processors, which can swap two close passages


def assert_reaches(expected, questions, game, book=None, **options):
    scope = open_scope(game, book=book)
    figures = evaluate(scope, load_set(questions, scope), ["reranked"], **options).search["reranked"]
    found = (figures.top1.count, figures.top3.count, figures.top6.count)
    print(questions.name, found)
    assert all(count >= least - SLACK for count, least in zip(found, expected, strict=True)), found


def test_a_sports_rules_are_found_in_formal_words_and_in_slang(data):
    command("ingest", data / "nba/2025-26.pdf", "--game", "nba")

    assert_reaches((38, 41, 42), data / "questions/nba.jsonl", "nba")
    assert_reaches((13, 17, 19), data / "questions/nba-fan-slang.jsonl", "nba")
    assert_reaches((27, 33, 35), OUR_QUESTIONS / "nba-more.jsonl", "nba")


def test_rulings_help_a_card_games_search_and_a_few_do_not_hurt_it(data):
    questions, book, alone = data / "questions/riftbound.jsonl", "riftbound-core-rules", (38, 58, 67)
    command("ingest", data / "rulekit/riftbound")
    assert_reaches(alone, questions, "riftbound", book)

    command("ingest", data / "riftbound/faq.csv", "--game", "riftbound")
    assert_reaches((45, 61, 72), questions, "riftbound", book, hold_out=True)

    few = list(Ruling.objects.order_by("pk").values_list("pk", flat=True))[::8]
    Ruling.objects.exclude(pk__in=few).update(status=Ruling.Status.WITHDRAWN)
    command("reindex")
    assert_reaches(alone, questions, "riftbound", book, hold_out=True)
