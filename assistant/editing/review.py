"""The review queue as data."""

from typing import Literal

from pydantic import BaseModel, Field

from assistant.editing.rulings import EditedRuling, describe_edited
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus.access import require
from corpus.models import Role
from rulings.review import ErratumToReview, RulingToReview, errata_to_review, rulings_to_review


class Doubt(BaseModel):
    cited_as: str
    ref: str | None = Field(description="The rule's number today. Null for a card, or if the rule is gone.")
    was: str = Field(description="The wording that it was checked against.")
    now: str


class ReviewItem(BaseModel):
    kind: Literal["ruling", "erratum"]
    ruling: EditedRuling | None = None
    erratum: Erratum | None = None
    doubts: list[Doubt]


def list_review(scope: Scope, window: Window = FIRST) -> Listing[ReviewItem]:
    """Rulings whose cited wording has changed, then errata that do not fit."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    queue = [*rulings_to_review(scope.rules), *errata_to_review(scope.rules)]
    return listing(queue, window, lambda rows: [_describe(scope, row) for row in rows])


def _describe(scope: Scope, item: RulingToReview | ErratumToReview) -> ReviewItem:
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
