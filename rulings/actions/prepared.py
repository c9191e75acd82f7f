"""Saving prepared questions. `delete_item` deletes one."""

from collections.abc import Hashable, Sequence

from django.db import transaction

from corpus.access import require
from corpus.actions.items import InvalidItem, begin_edit, lock, record_author, save_item, validate
from corpus.actors import Actor
from corpus.changes import announce
from corpus.errors import Conflict
from corpus.folding import name_key
from corpus.models import Game, Lineage, Role
from rulings.models import PreparedQuestion
from rulings.prepared import Wordings, present_and_coming, unfit_as_question


@transaction.atomic
def save_questions(
    game: Game, questions: Sequence[PreparedQuestion], *, by: Actor, reason: str = ""
) -> list[PreparedQuestion]:
    """Store what `Wordings.question` made, and return the rows that were added or renewed.

    It is safe to repeat. A question that its passage has already is only noted to fit this wording too.
    """
    require(by, Role.EDITOR, game)
    lock(game)
    lineages = {question.lineage_id for question in questions}
    if lineages - set(Lineage.objects.filter(book__game=game, pk__in=lineages).values_list("pk", flat=True)):
        raise Conflict(f"A rule that these questions were written for is no longer in {game.name}.")
    known = {_identity(one): one for one in game.prepared_questions.filter(lineage__in=lineages)}
    added, renewed = [], []
    for question in questions:
        twin = known.setdefault(_identity(question), question)
        if twin is question:
            added.append(question)
        elif fresh := [one for one in question.fingerprints if one not in twin.fingerprints]:
            twin.fingerprints = [*twin.fingerprints, *fresh]
            if twin.pk and twin not in renewed:
                twin.version += 1
                renewed.append(twin)
    PreparedQuestion.objects.bulk_create(added, batch_size=500)
    PreparedQuestion.objects.bulk_update(renewed, ["fingerprints", "version"], batch_size=500)
    for saved, is_update in ((added, False), (renewed, True)):
        vouched = [one for one in saved if one.written_by == PreparedQuestion.Writer.EDITOR]
        for question in vouched:
            record_author(question, by, reason)
        PreparedQuestion.history.bulk_history_create(vouched, update=is_update)
    announce(game, added, "added")
    announce(game, renewed)
    return [*added, *renewed]


@transaction.atomic
def add_question(question: PreparedQuestion, *, by: Actor, reason: str = "") -> PreparedQuestion:
    """On its `lineage`, with all that is under that. If the rule has it already, it becomes that row."""
    require(by, Role.EDITOR, question.game)
    lock(question.game)
    validate(question)
    _tie(question, is_moved=True)
    save_questions(question.game, [question], by=by, reason=reason)
    twins = question.game.prepared_questions.filter(lineage=question.lineage_id)
    question.pk = next(twin.pk for twin in twins if _identity(twin) == _identity(question))
    question.refresh_from_db()
    return question


@transaction.atomic
def change_question(question: PreparedQuestion, *, by: Actor, reason: str = "") -> PreparedQuestion:
    """Saving it also says that its rule, as it now stands, answers it."""
    stored = begin_edit(question, by=by)
    _tie(question, is_moved=stored is None or stored.lineage_id != question.lineage_id)
    return save_item(question, by=by, reason=reason)


def _tie(question: PreparedQuestion, *, is_moved: bool) -> None:
    """To the wording of today, unless it fits one to come or its rule is not yet in force."""
    if problem := unfit_as_question(question.text):
        raise InvalidItem({"text": [problem]})
    days = [Wordings(rules) for rules in present_and_coming(question.game)]
    if not is_moved and any(day.holds(question) for day in days):
        return
    for day in days:
        if rule := day.rules.locate(question.lineage_id):
            if is_moved:
                question.other_rules = [part.uid for part in rule.walk() if part is not rule]
                question.stretch, question.fingerprints = None, []
            question.fingerprints = [*question.fingerprints, *day.fingerprints(day.passage_of(question))]
            return
    raise InvalidItem({"lineage": ["Choose a rule that is in force, or will be."]})


def _identity(question: PreparedQuestion) -> Hashable:
    """The writer is part of it, so that a model cannot renew what only an editor may vouch for."""
    rules = question.lineage_id, frozenset(question.other_rules), question.stretch
    return rules, question.written_by, name_key(question.text)
