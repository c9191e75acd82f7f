"""Keeping a game's test questions. Readers never see them, so a change touches no cache, feed or index."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from assistant.answers import clean_question
from assistant.evaluation.checking import check_set
from assistant.evaluation.facts import words_of
from assistant.evaluation.jobs import queue_tests
from assistant.evaluation.regressions import as_question
from assistant.lookups.scope import Scope
from assistant.models import TestQuestion
from corpus.access import require
from corpus.actions.items import InvalidItem, begin_edit, lock, validate
from corpus.actors import OPERATOR, Actor
from corpus.dates import today
from corpus.errors import Conflict
from corpus.folding import name_key
from corpus.models import Book, Game, Lineage, Role


@dataclass(frozen=True)
class Added:
    new: int
    updated: int
    notes: list[str]


@transaction.atomic
def save_test_question(question: TestQuestion, rules: Sequence[Lineage], *, by: Actor) -> TestQuestion:
    require(by, Role.EDITOR, question.game)
    stored = begin_edit(question, by=by)
    others = TestQuestion.objects.filter(game=question.game).exclude(pk=question.pk or 0)
    if name_key(question.text) in map(name_key, others.values_list("text", flat=True)):
        raise InvalidItem({"text": ["This game has that test question already."]})
    if any(lineage.owning_game != question.game for lineage in rules):
        raise InvalidItem({"rules": ["A rule belongs to another game."]})
    question.version += bool(stored)
    _write(question, [lineage.pk for lineage in rules])
    queue_tests(question.game, only_untried=True)
    return question


@transaction.atomic
def delete_test_question(question: TestQuestion, *, by: Actor) -> None:
    begin_edit(question, by=by)
    question.delete()


def add_test_questions(game: Game, name: str, data: bytes, *, by: Actor, book: Book | None = None) -> Added:
    """From a file whose refs are today's, all or none. A question that the game has already is updated."""
    require(by, Role.EDITOR, game)
    checked = check_set(name, data, Scope(game, today(), OPERATOR, book))
    given = {name_key(one.text): one for one in checked.questions}
    with transaction.atomic():
        lock(game)
        known = {name_key(one.text): one for one in TestQuestion.objects.filter(game=game)}
        for key, one in given.items():
            row = known.get(key) or TestQuestion(game=game, version=0)
            row.text, row.unanswerable, row.trail = one.text, not one.answerable, one.trail
            row.facts, row.inferred, row.version = one.facts, one.inferred, row.version + 1
            _write(row, [gold.rule.lineage_id for gold in one.gold])
        queue_tests(game, only_untried=True)
    repeats = len(checked.questions) - len(given)
    notes = [f"{repeats} of its questions were there twice, and the later line was kept."] * bool(repeats)
    return Added(len(given.keys() - known.keys()), len(given.keys() & known.keys()), [*checked.notes, *notes])


def request_test_run(game: Game, *, by: Actor) -> None:
    require(by, Role.EDITOR, game)
    if game.archived or not TestQuestion.objects.filter(game=game).exists():
        raise Conflict(f"{game} {'is archived' if game.archived else 'has no test questions yet'}.")
    queue_tests(game)


def export_test_questions(game: Game, *, by: Actor) -> tuple[str, list[TestQuestion]]:
    """The file that `evaluate` reads, under today's numbers, and the questions with no rule to name in it."""
    require(by, Role.EDITOR, game)
    scope, lines, left_out = Scope(game, today(), OPERATOR), [], []
    for row in TestQuestion.objects.filter(game=game).prefetch_related("rules"):
        one = as_question(scope, row)
        if one.answerable and not one.gold:
            left_out.append(row)
            continue
        gold = [f"{gold.book}: " * (len(scope.editions) > 1) + gold.rule.ref for gold in one.gold]
        fields = {"id": one.id, "question": one.text, "gold": gold, "trail": one.trail}
        fields |= {"facts": one.facts, "inferred": one.inferred} if one.facts else {}
        lines.append(json.dumps(fields, ensure_ascii=False) + "\n")
    return "".join(lines), left_out


def _write(question: TestQuestion, lineage_ids: list[int]) -> None:
    validate(question)
    question.text = clean_question(question.text)
    if question.unanswerable and (lineage_ids or question.facts):
        raise InvalidItem({"unanswerable": ["Untick this, or remove the rules and the facts."]})
    if not (question.unanswerable or lineage_ids):
        raise InvalidItem({"rules": ["Choose a rule, or tick that the rules do not answer it."]})
    if not all(fact and all(map(words_of, fact)) for fact in question.facts):
        raise InvalidItem({"facts": ["Each way to say a fact needs a word or a number."]})
    question.save()
    question.rules.set(lineage_ids)
    question.results.all().delete()
