"""What an editor makes of a group of questions: a rule that answers it, or a ruling."""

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

Place = tuple[str | None, str | None, str | None]  # a book's slug, an edition's label and a ref


@transaction.atomic
def answer_with_rule(
    game: Game, ids: Iterable[int], text: str, rule: Lineage, *, by: Actor, reason: str = ""
) -> None:
    question = PreparedQuestion(game=game, text=text, lineage=rule, written_by=PreparedQuestion.Writer.EDITOR)
    add_question(question, by=by, reason=reason or "From readers’ questions")
    dismiss_questions(game, ids, by=by)


def answer_with_ruling(ruling: Ruling, ids: Iterable[int], *, by: Actor) -> None:
    """The questions are closed from its date for as long as it is published, however it words them."""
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
        answer=answer.text,
        source_name=MODEL_CREDIT,
        # So its rule numbers mean what they meant then, and it goes to review if a rule has changed since.
        date=Setting.model_validate(question.setting).as_of or timezone.localdate(question.asked_at),
    )
    lineages = Lineage.objects.filter(pk__in=cited_lineages(game, answer.citations).values()).order_by("pk")
    save_ruling(
        ruling,
        by=by,
        rules=list(lineages),
        cards=list(game.cards.filter(code__in=codes)),
        reason="From a language model’s answer",
    )
    answer_with_ruling(ruling, [asked, *ids], by=by)
    return ruling


def cited_lineages(game: Game, citations: Sequence[Citation]) -> dict[Place, int]:
    """By `marked_place`. It looks in the edition that was cited, as a number may be another rule's by now."""
    places = set(map(marked_place, citations))
    sections = Section.objects.filter(edition__book__game=game, ref__in={ref for _, _, ref in places})
    rows = sections.values_list("edition__book__slug", "edition__label", "ref", "lineage")
    return {(book, edition, ref): pk for book, edition, ref, pk in rows if (book, edition, ref) in places}


def marked_place(cited: Citation) -> Place:
    """Of the rule whose words the reader saw marked, or else of the one that it is cited by."""
    return cited.book, cited.edition, (cited.highlight and cited.highlight.ref) or cited.ref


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
