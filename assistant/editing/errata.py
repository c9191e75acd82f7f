"""Writing errata from names and numbers."""

import datetime
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from assistant.editing.rulings import Change, cited_card, cited_rule, stored
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus.access import require
from corpus.errors import InvalidInput
from corpus.models import Role
from corpus.naming import find_book
from rulings import models
from rulings.actions.errata import save_erratum
from rulings.citations import Citer

_FIELDS = {"date": "effective_date", "draft": "is_draft"}


class ErratumChange(Change):
    """Fields that are left out stay as they are."""

    rule: str | None = Field(None, description="The ref of the rule that it corrects, as of its date.")
    book: str | None = Field(None, description="The book of that ref, where several have it.")
    card: str | None = Field(None, description="The id or name of the card that it corrects.")
    field: str = Field("", description="Which part of the card, if not its text.")
    before: str = Field("", max_length=20_000, description="Words that stand in the text exactly once.")
    after: str = Field("", max_length=20_000)
    note: str = Field("", max_length=20_000)
    date: datetime.date | None = Field(None, description="When it takes effect. Null: it has always applied.")
    revoked_date: datetime.date | None = None
    source_name: str = ""
    source_url: str = ""
    draft: bool = Field(True, description="False publishes it, which takes an editor.")


class EditedErratum(Erratum):
    draft: bool
    version: int


def write_erratum(scope: Scope, change: ErratumChange, pk: int | None = None) -> EditedErratum:
    """Add an erratum, or change the one with this id, as the scope's reader."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    if change.rule and change.card:
        raise InvalidInput("An erratum corrects a rule or a card, not both.")
    erratum = (
        models.Erratum(game=scope.game, is_draft=True)
        if pk is None
        else stored(scope, models.Erratum, pk, change.version)
    )
    for name in change.model_fields_set - {"rule", "book", "card", "version", "reason"}:
        setattr(erratum, _FIELDS.get(name, name), getattr(change, name))
    if change.rule:
        book = find_book(scope.game, change.book) if change.book else scope.book
        erratum.lineage = cited_rule(Citer(scope.game), change.rule, erratum.effective_date, book)
        erratum.card = None
    if change.card:
        erratum.lineage, erratum.card = None, cited_card(scope, change.card)
    save_erratum(erratum, by=scope.reader, reason=change.reason)
    return _describe(replace(scope), [erratum])[0]  # A new scope reads the errata again.


def stored_erratum(scope: Scope, pk: int) -> EditedErratum:
    return _describe(scope, [stored(scope, models.Erratum, pk, None)])[0]


def list_drafts(scope: Scope, window: Window = FIRST) -> Listing[EditedErratum]:
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    drafts = models.Erratum.objects.filter(game=scope.game, is_draft=True).order_by("-pk")
    return listing(drafts, window, lambda rows: _describe(scope, rows))


def _describe(scope: Scope, rows: Sequence[models.Erratum]) -> list[EditedErratum]:
    return [
        EditedErratum(
            **dict(erratum) | {"state": "upcoming" if row.is_draft else erratum.state},
            draft=row.is_draft,
            version=row.version,
        )
        for row, erratum in zip(rows, describe_errata(scope, rows), strict=True)
    ]
