"""Writing, publishing and revoking errata."""

from datetime import date

from django.db import transaction

from corpus.actions.items import InvalidItem, begin_edit, save_item
from corpus.actors import Actor
from corpus.dates import today
from corpus.errors import Conflict
from corpus.tree import Rule
from rulings.card_text import TEXT, card_in_force, field_of, printed_fields
from rulings.citations import Citer, holder_of
from rulings.errata import correct, sides
from rulings.models import Erratum
from rulings.quoting import Quoter

_WHAT_IT_DOES = ("lineage_id", "card_id", "field", "before", "after")


@transaction.atomic
def save_erratum(erratum: Erratum, *, by: Actor, reason: str = "") -> Erratum:
    """An editor's erratum must fit its text. An imported one that does not may still be annotated."""
    stored = begin_edit(erratum, by=by)
    if stored is None or any(getattr(stored, name) != getattr(erratum, name) for name in _WHAT_IT_DOES):
        check_erratum(erratum)
    return save_item(erratum, by=by, reason=reason)


def publish_erratum(erratum: Erratum, *, by: Actor, reason: str = "") -> Erratum:
    erratum.is_draft = False
    return save_erratum(erratum, by=by, reason=reason or "Published")


@transaction.atomic
def revoke_erratum(erratum: Erratum, *, by: Actor, day: date | None = None, reason: str = "") -> Erratum:
    """One that ends by that day already is left as it is. An end that has passed never moves."""
    begin_edit(erratum, by=by)
    day = day or max(today(), erratum.effective_date or today())
    if erratum.revoked_date and erratum.revoked_date <= day:
        return erratum
    if erratum.revoked_date and erratum.revoked_date <= today():
        raise Conflict(
            f"{erratum} has been revoked since {erratum.revoked_date}. Edit it to change that date."
        )
    erratum.revoked_date = day
    return save_item(erratum, by=by, reason=reason or "Revoked", action="revoked")


def check_erratum(erratum: Erratum, citer: Citer | None = None) -> None:
    """Raise `InvalidItem` unless "before" is in the text exactly once.

    It gives the icons in "before" and "after" the codes that they have in the text.
    """
    if bool(erratum.lineage_id) == bool(erratum.card_id):
        raise InvalidItem({"lineage": ["Choose the rule or the card that it corrects, not both."]})
    target = erratum.card or erratum.lineage
    if target and target.owning_game != erratum.game:
        raise InvalidItem({"card" if erratum.card else "lineage": ["It belongs to another game."]})
    if not erratum.before.strip():
        raise InvalidItem({"before": ["Give the words to replace. To add words, quote those next to them."]})
    if erratum.before.strip() == erratum.after.strip():
        raise InvalidItem({"after": ["It is the same as “before”, so nothing would change."]})
    text, quoter = text_before(erratum, citer), Quoter(erratum.game)
    if erratum.lineage_id:
        erratum.before, erratum.after = quoter.as_stored(erratum.before, erratum.after, text)
    found = quoter.find(erratum.before, text)
    before, after = sides(text, erratum)
    if not found:
        reads = quoter.spelt(text)[:600]
        raise InvalidItem({"before": [f"These words are not in the text, which reads: “{reads}”"]})
    if len(found) > 1:
        raise InvalidItem({"before": [f"These words are in the text {len(found)} times. Quote more of it."]})
    if not before:
        raise InvalidItem({"after": ["The text has this wording already."]})
    erratum.prior_matches = len(after)


def text_before(erratum: Erratum, citer: Citer | None = None) -> str:
    """The text that it would meet on its first day, with the errata that come before it applied."""
    day = erratum.effective_date or today()
    siblings = Erratum.objects.published().filter(lineage=erratum.lineage_id, card=erratum.card_id)
    earlier = [other for other in siblings.exclude(pk=erratum.pk) if other.position < erratum.position]
    if erratum.card:
        field = field_of(erratum, erratum.card)
        if erratum.field and field is None:
            fields = ", ".join(printed_fields(erratum.card))
            raise InvalidItem({"field": [f"This card has no such field. It has: {fields}."]})
        return card_in_force(erratum.card, earlier, day).fields[field or TEXT].text
    citer = citer or Citer(erratum.game)
    rule: Rule | None = citer.rules_on(day).locate(erratum.lineage_id) or citer.rules_on(None).locate(
        erratum.lineage_id
    )
    if rule is None:
        raise InvalidItem({"lineage": [f"This rule is in no edition that is in force on {day}."]})
    if (holder := holder_of(erratum, rule)) is not rule and not earlier:
        erratum.lineage_id = holder.lineage_id
        return text_before(erratum, citer)
    return correct(rule.printed, earlier, day).text
