"""Saving prepared questions. `delete_item` deletes one."""

from collections.abc import Hashable, Sequence

from django.db import transaction

from corpus.access import require
from corpus.actions.items import lock, record_author
from corpus.actors import Actor
from corpus.changes import announce
from corpus.errors import Conflict
from corpus.folding import name_key
from corpus.models import Game, Lineage, Role
from rulings.models import PreparedQuestion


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


def _identity(question: PreparedQuestion) -> Hashable:
    """The writer is part of it, so that a model cannot renew what only an editor may vouch for."""
    rules = question.lineage_id, frozenset(question.other_rules), question.stretch
    return rules, question.written_by, name_key(question.text)
