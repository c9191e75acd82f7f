"""Questions that wait for an editor, grouped by meaning."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from assistant.answers import Answer
from assistant.models import Question, Rating
from assistant.models.questions import QuestionQuerySet
from assistant.search.languages import Languages, languages_of
from corpus.access import require
from corpus.actors import Actor
from corpus.folding import name_key
from corpus.models import Game, Role
from rulings.models import Ruling

MAX_QUESTIONS = 5000  # the newest
MAX_WORDINGS = 1000  # the commonest of those
SAME_MEANING = 0.78  # a cosine
SAME_WORDS = 0.6  # the share of their keywords that two wordings have in common


@dataclass(frozen=True)
class QuestionGroup:
    question: str  # its commonest wording
    count: int
    thumbs_down: int
    last_asked: datetime.datetime
    wordings: list[str]  # the commonest first
    comments: list[str]
    ids: list[int]
    shown: int  # the latest to be asked in its commonest wording
    answer: Answer  # what that one was given
    draft: Ruling | None  # one that is being written for it, or has yet to start


class _Asked(NamedTuple):
    pk: int
    text: str
    asked_at: datetime.datetime


def open_groups(game: Game, *, by: Actor, most: int = 100) -> list[QuestionGroup]:
    """Those that got no good answer, the most often asked first."""
    require(by, Role.CONTRIBUTOR, game)
    return _grouped(Question.objects.open().filter(game=game), languages_of(game.pk), most)


def model_groups(game: Game, *, by: Actor, most: int = 100) -> list[QuestionGroup]:
    """Those that a language model answered, the most often asked first."""
    require(by, Role.CONTRIBUTOR, game)
    return _grouped(Question.objects.answered_by_model().filter(game=game), languages_of(game.pk), most)


def _grouped(questions: QuestionQuerySet, languages: Languages, most: int) -> list[QuestionGroup]:
    by_wording: dict[str, list[_Asked]] = {}
    for row in questions.values_list(*_Asked._fields)[:MAX_QUESTIONS]:
        by_wording.setdefault(name_key(row[1]), []).append(_Asked(*row))
    wordings = sorted(by_wording.values(), key=len, reverse=True)[:MAX_WORDINGS]
    alike = _likeness([rows[0].text for rows in wordings], languages)
    groups: dict[int, list[_Asked]] = {}
    for place, rows in enumerate(wordings):
        # Each is compared with a group's first wording only, so that a group cannot drift.
        first = next((other for other in groups if alike(place, other)), place)
        groups.setdefault(first, []).extend(rows)
    ranked = sorted(groups.values(), key=lambda rows: (len(rows), _latest(rows).asked_at), reverse=True)[
        :most
    ]
    # A group starts with the newest question in its commonest wording.
    answers = dict(
        Question.objects.filter(pk__in=[rows[0].pk for rows in ranked]).values_list("pk", "answer")
    )
    awaiting = questions.filter(ruling__isnull=False).exclude(ruling__status=Ruling.Status.WITHDRAWN)
    drafts = {one.pk: one.ruling for one in awaiting.select_related("ruling").defer("answer")}
    disliked: dict[int, list[str]] = {}  # the comment of each thumbs-down, by its question
    ratings = Rating.objects.filter(question__in=questions, helpful=False)
    for pk, comment in ratings.values_list("question", "comment"):
        disliked.setdefault(pk, []).append(comment)
    return [_describe(rows, answers[rows[0].pk], disliked, drafts) for rows in ranked]


def count_open(games: QuerySet[Game] | Iterable[Game]) -> int:
    return Question.objects.open().filter(game__in=games).count()


def dismiss_questions(game: Game, ids: Iterable[int], *, by: Actor) -> int:
    """If readers ask the same again and still get no good answer, it comes back."""
    require(by, Role.EDITOR, game)
    return Question.objects.filter(game=game, pk__in=list(ids)).update(dismissed=True)


def _likeness(texts: Sequence[str], languages: Languages) -> Callable[[int, int], bool]:
    from assistant.search.meaning import embed_texts

    if len(texts) > 1 and (vectors := embed_texts(texts, languages.embedding_model)) is not None:
        cosines = vectors @ vectors.T
        return lambda one, other: cosines[one, other] >= SAME_MEANING
    stems = [languages.keyword_stems(text) for text in texts]
    return lambda one, other: len(stems[one] & stems[other]) > SAME_WORDS * len(stems[one] | stems[other])


def _latest(rows: Sequence[_Asked]) -> _Asked:
    return max(rows, key=lambda row: row.asked_at)


def _describe(
    rows: Sequence[_Asked], answer: object, disliked: dict[int, list[str]], drafts: dict[int, Ruling | None]
) -> QuestionGroup:
    wordings = [text for text, _ in Counter(row.text for row in rows).most_common()]
    comments = [comment for row in rows for comment in disliked.get(row.pk, [])]
    return QuestionGroup(
        question=wordings[0],
        count=len(rows),
        thumbs_down=len(comments),
        last_asked=_latest(rows).asked_at,
        wordings=wordings,
        comments=list(filter(None, comments)),
        ids=[row.pk for row in rows],
        shown=rows[0].pk,
        answer=Answer.model_validate(answer),
        draft=next((drafts[row.pk] for row in rows if row.pk in drafts), None),
    )
