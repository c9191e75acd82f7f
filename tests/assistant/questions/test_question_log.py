from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.answers import Turn, ask
from assistant.models import Question, Rating
from assistant.questions import count_open, dismiss_questions, open_groups, rate_answer, shared_conversation
from corpus.actors import OPERATOR
from corpus.errors import Forbidden, NotFound
from corpus.jobs import drain, enqueue
from tests.fake_claude import cites, claude, says  # noqa: F401
from tests.making import add_game, add_member, publish, scope


@pytest.fixture
def asking(game, book):
    publish(book, "1", {"1.1": "Draw a card each turn.", "1.2": "A tapped unit cannot block."})
    return lambda question, **options: ask(scope(game), question, **options)


def groups(game):
    return [(group.question, group.count, group.thumbs_down) for group in open_groups(game, by=OPERATOR)]


def test_unanswered_and_thumbed_down_questions_are_grouped_and_ranked(game, asking):
    for question in ("Are proxies allowed?", "Is there a mulligan?", "Is there a mulligan?", "mulligans"):
        asking(question)
    asking("1.1")
    rate_answer(scope(game), asking("1.2").id, helpful=False, comment="Unclear.")
    rate_answer(scope(game), asking("Who won the cup?").id, helpful=True)

    assert groups(game) == [("Is there a mulligan?", 3, 0), ("1.2", 1, 1), ("Are proxies allowed?", 1, 0)]
    disliked = open_groups(game, by=OPERATOR)[1]
    assert (disliked.comments, disliked.answer.citations[0].ref) == (["Unclear."], "1.2")
    assert count_open([game]) == 5


@pytest.mark.slow
@pytest.mark.models
def test_questions_are_grouped_by_meaning(game, asking):
    for question in (
        "Can I redraw my opening hand?",
        "Am I allowed to redraw my starting hand?",
        "Are proxies legal?",
    ):
        asking(question)

    assert [count for _, count, _ in groups(game)] == [2, 1]


def test_only_the_games_editor_dismisses_a_group_and_it_returns_if_asked_again(game, asking):
    asking("Is there a mulligan?")
    [group], other = open_groups(game, by=add_member(game, "contributor")), add_game("other")
    outsider = add_member(other, "owner")
    with pytest.raises(Forbidden):
        open_groups(game, by=outsider)
    assert dismiss_questions(other, group.ids, by=outsider) == 0

    dismiss_questions(game, group.ids, by=add_member(game, "editor"))

    assert groups(game) == []
    asking("Is there a mulligan?")
    assert groups(game) == [("Is there a mulligan?", 1, 0)]


def test_each_reader_of_a_shared_answer_has_a_rating_of_their_own(game, asking):
    def rate(rater, helpful, comment=""):
        rate_answer(scope(game), answer.id, helpful, comment, rater=rater)

    answer = asking("1.2")
    rate("first", False, "Wrong rule.")
    rate("second", True)
    rate("third", False, "Too long.")
    rate("first", False)  # the thumb again, from a page that was still open

    [group] = open_groups(game, by=OPERATOR)
    assert (group.count, group.thumbs_down, group.comments) == (1, 2, ["Wrong rule.", "Too long."])

    dismiss_questions(game, group.ids, by=OPERATOR)
    rate("third", True)
    rate("first", False, "Wrong rule.")
    assert groups(game) == []
    rate("fourth", False)
    assert groups(game) == [("1.2", 1, 2)]


def test_the_log_holds_no_addresses_and_can_be_turned_off(game, asking, settings):
    answer = asking("Mail ann@example.org about mulligans", visitor="203.0.113.9")
    rate_answer(scope(game), answer.id, helpful=False, comment="I am ann@example.org")

    stored = str([*Question.objects.values(), *Rating.objects.values()])
    assert "example.org" not in stored and "203.0" not in stored
    settings.QUESTION_LOG = False
    assert (asking("1.1").id, Question.objects.count()) == (None, 1)


def test_an_address_is_masked_in_a_reply_that_repeats_an_earlier_turn(asking, claude):  # noqa: F811
    claude.will(says(cites("1.2", "No, ann@example.org, it cannot.")))

    answer = asking("Can a tapped unit block?", history=[Turn(question="I am ann@example.org")])

    assert answer.generated and "example.org" not in str([*Question.objects.values()])


def test_old_questions_expire(game, asking):
    old, _ = asking("Is there a mulligan?"), asking("1.1")
    Question.objects.filter(token=old.id).update(asked_at=timezone.now() - timedelta(days=91))
    with pytest.raises(NotFound, match="expired"):
        shared_conversation(scope(game), old.id)

    enqueue("expire_questions")
    drain()

    assert [entry.text for entry in Question.objects.all()] == ["1.1"]
