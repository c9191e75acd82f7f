"""The review queue as data."""

from typing import Literal

from pydantic import BaseModel, Field

from assistant.editing.rulings import EditedRuling, describe_edited
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from assistant.lookups.terms import Term, describe_terms
from corpus.access import require
from corpus.models import Role
from rulings.doubtful import rulings_to_review
from rulings.glossary import TermToReview, terms_to_review
from rulings.guessing import Guess, guesses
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


def list_review(scope: Scope, window: Window = FIRST) -> Listing[ReviewItem]:
    """Rulings whose cited wording has changed, errata that do not fit, outdated terms, and then guesses."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    rules = scope.rules
    queue = [*rulings_to_review(rules), *errata_to_review(rules), *terms_to_review(rules), *guesses(rules)]
    return listing(queue, window, lambda rows: [_describe(scope, row) for row in rows])


def _describe(scope: Scope, item: RulingToReview | ErratumToReview | TermToReview | Guess) -> ReviewItem:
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
        return ReviewItem(kind="term", term=describe_terms(scope, [item.term])[0], doubts=repeated)
    if isinstance(item, ErratumToReview):
        [erratum] = describe_errata(scope, [item.erratum])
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
