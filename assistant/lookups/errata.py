"""Errata, each with how it fits the text in force."""

import datetime
from collections.abc import Sequence
from typing import Literal

from django.db.models import Exists, F, OuterRef, Q
from pydantic import BaseModel, Field

from assistant.lookups.card_names import card_meant
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import lineages_under
from assistant.lookups.scope import Scope
from corpus.errors import NotFound
from corpus.models import Card, Edition, Section
from rulings import models
from rulings.in_force import RulesInForce
from rulings.models.errata import ErratumQuerySet
from rulings.review import fit_in_force

State = Literal["applied", "absorbed", "conflict", "revoked", "upcoming"]


class Erratum(BaseModel):
    id: int
    ref: str | None = Field(description="The rule that it corrects, under today's number.")
    book: str | None
    card: str | None = Field(description="The label of the card that it corrects.")
    card_id: str | None
    cited_as: str = Field(description="The rule or card as its source named it.")
    field: str
    before: str
    after: str
    note: str
    date: datetime.date | None = Field(description="When it takes effect. Null if it has always applied.")
    revoked_date: datetime.date | None
    state: State = Field(
        description="applied: it changes the printed text. absorbed: the printed text has it already. "
        "conflict: it does not fit the text, and is only shown beside it."
    )
    source_name: str
    source_url: str
    url: str


def list_errata(
    scope: Scope,
    *,
    section: str | None = None,
    card: str | Card | None = None,
    revoked: bool = False,
    window: Window = FIRST,
) -> Listing[Erratum]:
    """Those in force, the newest first. `section` takes in its descendants; `revoked` adds past ones."""
    errata = (
        _of(scope).begun(scope.day, scope.reader) if revoked else _of(scope).in_force(scope.day, scope.reader)
    )
    if section:
        errata = errata.filter(lineage__in=lineages_under(scope, section))
    elif scope.book:
        errata = errata.filter(lineage__book=scope.book)
    if card:
        errata = errata.filter(card=card_meant(scope, card))
    newest_first = errata.order_by(F("effective_date").desc(nulls_last=True), "-pk")
    return listing(newest_first, window, lambda rows: describe_errata(scope, rows))


def get_erratum(scope: Scope, pk: int) -> Erratum:
    """Revoked ones too, and for members upcoming ones."""
    found = list(published_errata(scope).filter(pk=pk)) if 0 < pk < 2**63 else []
    if not found:
        raise NotFound(f"There is no erratum {pk}.")
    return describe_errata(scope, found)[0]


def published_errata(scope: Scope) -> ErratumQuerySet:
    return _of(scope).known_to(scope.reader)


def describe_errata(
    scope: Scope, errata: Sequence[models.Erratum], rules: RulesInForce | None = None
) -> list[Erratum]:
    """Each needs its card loaded already."""
    rules = rules or scope.rules
    rules.load_card_errata(erratum.card for erratum in errata if erratum.card)
    return [_describe(scope, erratum, rules) for erratum in errata]


def _of(scope: Scope) -> ErratumQuerySet:
    printed = Section.objects.filter(lineage=OuterRef("lineage"), edition__status=Edition.Status.PUBLISHED)
    # One on a rule that no published edition has would give away the wording of a draft.
    shown = Q(lineage=None) | Q(Exists(printed))
    return models.Erratum.objects.filter(shown, game=scope.game).select_related("card")


def _describe(scope: Scope, erratum: models.Erratum, rules: RulesInForce) -> Erratum:
    rule = rules.locate(erratum.lineage_id)
    upcoming = erratum.is_upcoming(rules.day)
    return Erratum.model_validate(
        {
            **{
                name: getattr(erratum, name)
                for name in ("id", "cited_as", "field", "before", "after", "note")
            },
            **{name: getattr(erratum, name) for name in ("revoked_date", "source_name", "source_url")},
            "ref": rule.ref if rule else None,
            "book": rules.edition_of(rule).book.slug if rule else None,
            "card": rules.label(erratum.card) if erratum.card else None,
            "card_id": erratum.card.code if erratum.card else None,
            "date": erratum.effective_date,
            "state": str(fit_in_force(erratum, rules)[0] or ("upcoming" if upcoming else "revoked")),
            "url": scope.links.erratum(erratum.pk),
        }
    )
