"""What readers would be shown."""

from datetime import date

from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Legality
from rulings.in_force import RulesInForce


def cards_of(ruling):
    """Each card's id, or what was written in its place after a question mark."""
    return [c.card.code if c.card else f"?{c.cited_as}" for c in ruling.citations.filter(kind="card")]


def rules_of(ruling):
    rules = RulesInForce(ruling.game, today())
    cited = ruling.citations.filter(kind="rule")
    return [rules.locate(c.lineage_id).ref if c.lineage_id else f"?{c.cited_as}" for c in cited]


def rule_text(game, ref, day=None):
    rules = RulesInForce(game, date.fromisoformat(day) if day else today())
    return rules.wording(rules.find(ref)[0]).text


def card_text(game, code, day=None):
    return (
        RulesInForce(game, date.fromisoformat(day) if day else today())
        .card(game.cards.coded(code).get())
        .text
    )


def standing(game, day=None):
    entries = Legality.objects.in_force(date.fromisoformat(day) if day else today(), OPERATOR).filter(
        game=game
    )
    return sorted((e.format.name, e.card.code if e.card else e.card_name, e.status) for e in entries)


def counts(report):
    return {kind: str(tally) for kind, tally in report.counts.items()}


def changes(report):
    return sum(tally.added + tally.updated for tally in report.counts.values())


def plan_of(report, *outcomes):
    """Each change as (outcome, field, before, after)."""
    chosen = [change for change in report.changes if change.outcome in outcomes or not outcomes]
    return [(change.outcome, change.field, change.before, change.after) for change in chosen]
