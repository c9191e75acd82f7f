"""Rules for the rulings that cite none. A job of the search finds them, and editors decide."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from corpus.models import Game
from corpus.tree import Rule
from rulings.in_force import RulesInForce
from rulings.models import Citation, Ruling
from rulings.models.rulings import RulingQuerySet
from rulings.models.suggestions import Candidate

SHOWN = 3
MOST_RULINGS = 2000  # at a time, the last added. Nobody decides on more.


@dataclass(frozen=True)
class Suggestion:
    ruling: Ruling
    rules: list[Rule]  # the likeliest first


def uncited(game: Game) -> RulingQuerySet:
    """Drafts too. A ruling may cite cards, or a rule that was never found."""
    citing = Citation.objects.filter(ruling=OuterRef("pk"), kind=Citation.Kind.RULE).exclude(lineage=None)
    rulings = Ruling.objects.filter(~Exists(citing), game=game).exclude(status=Ruling.Status.WITHDRAWN)
    newest = rulings.order_by("-pk").values("pk")[:MOST_RULINGS]
    return Ruling.objects.filter(pk__in=newest).select_related("resemblance").defer("imported")


def candidates_of(ruling: Ruling) -> list[Candidate]:
    """None while the job has yet to read it as it is now worded."""
    found = getattr(ruling, "resemblance", None)
    return found.candidates if found and found.statement == ruling.statement else []


def best_rules(candidates: Iterable[Candidate], rules: RulesInForce) -> list[Rule]:
    return [rule for one in candidates if (rule := rules.locate(one.lineage_id))][:SHOWN]


def rule_mark(rule: Rule) -> str:
    """For `Ruling.dismissed`: the ruling is not about this rule."""
    return f"rule:{rule.uid}"


def suggestions(rules: RulesInForce) -> list[Suggestion]:
    """The closest matches first. A rule that was turned down leaves its place empty."""
    found = []
    for ruling in uncited(rules.game).exclude(status=Ruling.Status.SUPERSEDED).order_by("pk"):
        candidates = candidates_of(ruling)
        if best := [one for one in best_rules(candidates, rules) if rule_mark(one) not in ruling.dismissed]:
            found.append((dict(candidates)[best[0].lineage_id], Suggestion(ruling, best)))
    return [suggestion for _, suggestion in sorted(found, key=lambda pair: -pair[0])]
