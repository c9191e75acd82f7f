"""What an editor makes of a group of questions: a rule that answers it, or a ruling."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from assistant.answers import Answer
from assistant.answers.recording import Setting
from assistant.citations import Citation
from assistant.models import Question
from assistant.questions.groups import MAX_QUESTIONS, dismiss_questions
from corpus.access import require
from corpus.actions.items import lock
from corpus.actors import Actor
from corpus.errors import NotFound
from corpus.folding import name_key
from corpus.models import Game, Lineage, Role, Section
from corpus.signals import content_changed
from rulings.actions.prepared import add_question
from rulings.actions.rulings import save_ruling
from rulings.models import PreparedQuestion, Ruling

MODEL_CREDIT = "Drafted by a language model"


@transaction.atomic
def answer_with_rule(game: Game, ids: Iterable[int], text: str, rule: Lineage, *, by: Actor) -> None:
    question = PreparedQuestion(game=game, text=text, lineage=rule, written_by=PreparedQuestion.Writer.EDITOR)
    add_question(question, by=by, reason="From readers’ questions")
    dismiss_questions(game, ids, by=by)


def answer_with_ruling(ruling: Ruling, ids: Iterable[int], *, by: Actor) -> None:
    """The questions are closed for as long as it is published, however it words them."""
    require(by, Role.EDITOR, ruling.game)
    Question.objects.filter(game=ruling.game, pk__in=list(ids)).update(ruling=ruling)


@transaction.atomic
def draft_ruling(game: Game, asked: int, ids: Sequence[int], *, by: Actor) -> Ruling:
    """From the model's answer to the question `asked`. A second click gives the same draft."""
    require(by, Role.EDITOR, game)
    lock(game)
    question = Question.objects.kept().filter(game=game, pk=asked, answer__generated=True).first()
    if question is None:
        raise NotFound("That answer is no longer in the question log.")
    if question.ruling and question.ruling.status != Ruling.Status.WITHDRAWN:
        return question.ruling
    answer = Answer.model_validate(question.answer)
    codes = [cited.id for cited in answer.citations if cited.kind in ("card", "legality") and cited.id]
    ruling = Ruling(
        game=game,
        question=question.text,
        answer=without_tags(answer),
        source_name=MODEL_CREDIT,
        # So its rule numbers mean what they meant then, and it goes to review if a rule has changed since.
        date=Setting.model_validate(question.setting).as_of or timezone.localdate(question.asked_at),
    )
    lineages = [lineage for cited in answer.citations if (lineage := cited_lineage(game, cited, cited.ref))]
    save_ruling(
        ruling,
        by=by,
        rules=list(dict.fromkeys(lineages)),
        cards=list(game.cards.filter(code__in=codes)),
        reason="From a language model’s answer",
    )
    answer_with_ruling(ruling, [asked, *ids], by=by)
    return ruling


def cited_lineage(game: Game, cited: Citation, ref: str | None) -> Lineage | None:
    """In the edition that was cited, since the number may be another rule's by now."""
    sections = Section.objects.filter(
        edition__book__game=game, edition__book__slug=cited.book, edition__label=cited.edition, ref=ref
    )
    return Lineage.objects.filter(sections__in=sections).first()


def without_tags(answer: Answer) -> str:
    """A ruling lists its citations below its words."""
    tags = "|".join(re.escape(cited.tag) for cited in answer.citations)
    return re.sub(rf" ?(?:{tags})", "", answer.text).strip() if tags else answer.text


@receiver(content_changed)
def link_new_rulings(game: Game, kind: str, ids: list[int], action: str, **_: Any) -> None:
    """However a ruling arrives, it answers the open questions that are in its words."""
    if kind != "ruling" or action not in ("added", "published"):
        return
    waiting = Question.objects.open() | Question.objects.answered_by_model()
    asked: dict[str, list[int]] = {}
    for pk, text in waiting.filter(game=game).values_list("pk", "text")[:MAX_QUESTIONS]:
        asked.setdefault(name_key(text), []).append(pk)
    arrived = set(ids)
    published = game.rulings.filter(question_key__in=asked, status=Ruling.Status.PUBLISHED)
    for pk, key in published.values_list("pk", "question_key"):
        if pk in arrived:
            Question.objects.filter(pk__in=asked[key]).update(ruling=pk)
