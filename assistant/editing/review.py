"""The review queue as data."""

from typing import Literal

from pydantic import BaseModel, Field

from assistant.editing.rulings import EditedRuling, describe_edited
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from assistant.lookups.terms import Term, describe_terms
from corpus.access import require
from corpus.errors import Ambiguous, Choice, NotFound
from corpus.folding import name_key
from corpus.models import Edition, Role
from rulings.actions.reviewing import rules_for_review
from rulings.doubtful import rulings_to_review
from rulings.glossary import TermToReview, terms_to_review
from rulings.guessing import Guess, guesses
from rulings.in_force import RulesInForce
from rulings.review import ErratumToReview, RulingToReview, errata_to_review


class Doubt(BaseModel):
    cited_as: str
    ref: str | None = Field(description="The rule's number today. Null for a card, or if the rule is gone.")
    was: str = Field(description="The wording that it was checked against.")
    now: str


class ReviewItem(BaseModel):
    kind: Literal["ruling", "erratum", "term", "guess"] = Field(
        description="guess: a ruling that cites no rule, but reads like one that an edition has changed."
    )
    ruling: EditedRuling | None = None
    erratum: Erratum | None = None
    term: Term | None = None
    doubts: list[Doubt]


def list_review(scope: Scope, window: Window = FIRST, edition: str = "") -> Listing[ReviewItem]:
    """Rulings whose cited wording has changed, errata that do not fit, outdated terms, and then guesses."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    coming = edition_to_review(scope, edition)
    rules = rules_for_review(scope.game, coming) if coming else scope.rules
    queue = [*rulings_to_review(rules), *errata_to_review(rules), *terms_to_review(rules), *guesses(rules)]
    return listing(queue, window, lambda rows: [_describe(scope, rules, row) for row in rows])


def edition_to_review(scope: Scope, label: str) -> Edition | None:
    """By its label, drafts included. Only members may ask."""
    if not label:
        return None
    editions = (
        Edition.objects.filter(book__game=scope.game).select_related("book").defer("report", "manuscript")
    )
    ours = [one for one in editions if scope.includes(one.book)]
    found = [one for one in ours if name_key(label) in (name_key(one.label), name_key(one.slug))]
    if not found:
        raise NotFound(f"There is no edition “{label[:80]}”.", [one.label for one in ours][-10:])
    if len(found) > 1:
        choices = [Choice("book", one.book.slug, str(one)) for one in found]
        raise Ambiguous(f"{len(found)} books have an edition {label}.", choices)
    return found[0]


def _describe(
    scope: Scope, rules: RulesInForce, item: RulingToReview | ErratumToReview | TermToReview | Guess
) -> ReviewItem:
    if isinstance(item, Guess):
        changes = [
            Doubt(cited_as=one.rule.ref, ref=one.rule.ref if one.now else None, was=one.was, now=one.now)
            for one in item.changes
        ]
        return ReviewItem(kind="guess", ruling=describe_edited(scope, [item.ruling])[0], doubts=changes)
    if isinstance(item, TermToReview):
        repeated = [
            Doubt(cited_as=one.rule.ref, ref=one.rule.ref, was=one.was, now=one.now) for one in item.doubts
        ]
        return ReviewItem(kind="term", term=describe_terms(scope, [item.term], rules)[0], doubts=repeated)
    if isinstance(item, ErratumToReview):
        [erratum] = describe_errata(scope, [item.erratum], rules)
        named = erratum.cited_as or erratum.ref or erratum.card or ""
        doubt = Doubt(cited_as=named, ref=erratum.ref, was=erratum.before, now=item.text)
        return ReviewItem(kind="erratum", erratum=erratum, doubts=[doubt])
    doubts = [
        Doubt(
            cited_as=one.citation.cited_as,
            ref=one.rule.ref if one.rule else None,
            was=one.citation.checked_wording,
            now=one.now,
        )
        for one in item.doubts
    ]
    return ReviewItem(kind="ruling", ruling=describe_edited(scope, [item.ruling])[0], doubts=doubts)
