"""Decisions on what the site has merely suggested or guessed."""

from collections.abc import Collection, Iterable, Sequence

from django.db import transaction

from corpus.access import require
from corpus.actions.items import begin_edit
from corpus.actors import Actor
from corpus.changes import announce
from corpus.errors import Conflict
from corpus.folding import fingerprint
from corpus.models import Lineage, Role
from rulings.actions.rulings import save_ruling
from rulings.guessing import Change, Guesser
from rulings.in_force import RulesInForce
from rulings.models import Citation, Ruling
from rulings.suggesting import rule_mark


@transaction.atomic
def accept_rules(ruling: Ruling, lineage_ids: Collection[int], *, by: Actor) -> Ruling:
    """Its `version` must be the one that the editor was shown. What it has come to cite meanwhile stays."""
    require(by, Role.EDITOR, ruling.game)
    begin_edit(ruling, by=by)
    lineages = Lineage.objects.filter(book__game=ruling.game).select_related("book__game")
    chosen = lineages.in_bulk(lineage_ids)
    if chosen.keys() != set(lineage_ids):
        raise Conflict(f"A rule that was suggested for “{ruling}” is gone. Look at it again.")
    cited = lineages.filter(citations__ruling=ruling, citations__kind=Citation.Kind.RULE)
    rules = [*cited, *(chosen[pk] for pk in lineage_ids)]
    return save_ruling(ruling, by=by, rules=rules, reason="Accepted a suggested rule")


@transaction.atomic
def turn_down_rules(ruling: Ruling, lineage_ids: Iterable[int], rules: RulesInForce, *, by: Actor) -> None:
    """They are not suggested for it again, and a change to one raises no guess."""
    _dismiss(ruling, [rule_mark(rule) for pk in lineage_ids if (rule := rules.locate(pk))], by)


def guess_as_shown(ruling: Ruling, changes: Sequence[Change]) -> str:
    """Send it with the page, and give it back to `dismiss_guess`."""
    return fingerprint(str(ruling.version), *(mark for change in changes for mark in change.marks))


@transaction.atomic
def dismiss_guess(ruling: Ruling, shown: str, guesser: Guesser, *, by: Actor) -> None:
    """For the wordings shown alone, so it returns if one of those rules changes again."""
    changes = guesser.changes(ruling)
    if changes and guess_as_shown(ruling, changes) != shown:
        raise Conflict(
            f"“{ruling}”, or a rule beside it, changed after you opened the page. Look at it again."
        )
    _dismiss(ruling, [mark for change in changes for mark in change.marks], by)


def _dismiss(ruling: Ruling, marks: list[str], by: Actor) -> None:
    require(by, Role.EDITOR, ruling.game)
    stored = begin_edit(ruling, by=by) or ruling
    ruling.dismissed = list(dict.fromkeys([*stored.dismissed, *marks]))
    Ruling.objects.filter(pk=ruling.pk).update(dismissed=ruling.dismissed)
    announce(ruling.game, [ruling], public=False)
