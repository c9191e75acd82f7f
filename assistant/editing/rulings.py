"""Writing rulings from names and numbers, and reading those that are not public."""

import datetime
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rulings import Authority, Ruling, describe_rulings
from assistant.lookups.scope import Scope
from corpus.access import require
from corpus.card_names import find_card
from corpus.errors import Ambiguous, Choice, InvalidInput, NotFound
from corpus.models import Book, Card, Lineage, Role
from corpus.naming import find_book
from corpus.tree import tree_of
from rulings import models
from rulings.actions.rulings import save_ruling
from rulings.citations import Citer


class Change(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    version: int | None = Field(
        None, description="The version that you read. If it has changed, you get a 409."
    )
    reason: str = Field("", max_length=1000, description="Why, for the history.")


class RulingChange(Change):
    """Fields that are left out stay as they are."""

    question: str = Field("", max_length=5000)
    answer: str = Field("", max_length=50_000)
    rules: list[str] = Field([], max_length=100, description="The refs that it cites, as of its date.")
    book: str | None = Field(None, description="The book of those refs, where several have them.")
    cards: list[str] = Field([], max_length=100, description="Ids or names.")
    topic: str = ""
    number: str = Field("", description="The publisher's own, such as Q119.")
    kind: Literal["card", "general", "policy"] = "general"
    authority: Authority = "community"
    source_name: str = ""
    source_url: str = ""
    date: datetime.date | None = None
    status: Literal["draft", "in_review", "published", "withdrawn"] = Field(
        "draft", description="Publishing and withdrawing take an editor."
    )


class NewRuling(RulingChange):
    answer: str = Field(min_length=1, max_length=50_000)


class EditedRuling(Ruling):
    status: Literal["draft", "in_review", "published", "superseded", "withdrawn"]
    version: int


def write_ruling(scope: Scope, change: RulingChange, pk: int | None = None) -> EditedRuling:
    """Add a ruling, or change the one with this id, as the scope's reader."""
    ruling, given = changed_ruling(scope, change, pk), change.model_fields_set
    book = find_book(scope.game, change.book) if change.book else scope.book
    citer = Citer(scope.game)
    rules = [cited_rule(citer, ref, ruling.date, book) for ref in change.rules] if "rules" in given else None
    cards = [cited_card(scope, name) for name in change.cards] if "cards" in given else None
    return describe_edited(
        scope, [save_ruling(ruling, by=scope.reader, rules=rules, cards=cards, reason=change.reason)]
    )[0]


def changed_ruling(scope: Scope, change: RulingChange, pk: int | None) -> models.Ruling:
    """Unsaved, and without the change to what it cites."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    ruling = models.Ruling(game=scope.game) if pk is None else stored_ruling(scope, pk, change.version)
    for name in change.model_fields_set - {"rules", "book", "cards", "version", "reason"}:
        setattr(ruling, name, getattr(change, name))
    return ruling


def list_unpublished(scope: Scope, window: Window = FIRST) -> Listing[EditedRuling]:
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    drafts = scope.game.rulings.filter(status__in=["draft", "in_review"]).order_by("-pk")
    return listing(drafts, window, lambda rows: describe_edited(scope, rows))


def stored_ruling(scope: Scope, pk: int, version: int | None = None) -> models.Ruling:
    return stored(scope, models.Ruling, pk, version)


def stored(scope: Scope, model: Any, pk: int, version: int | None) -> Any:
    """The row to change, whatever its status, set to the version that the caller started from."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    item = model.objects.filter(game=scope.game, pk=pk).first()
    if item is None:
        raise NotFound(f"{scope.game.name} has no {model._meta.verbose_name} {pk}.")
    item.version = item.version if version is None else version
    return item


def describe_edited(scope: Scope, rows: Sequence[models.Ruling]) -> list[EditedRuling]:
    return [
        EditedRuling.model_validate({**dict(ruling), "status": str(row.status), "version": row.version})
        for row, ruling in zip(rows, describe_rulings(scope, rows), strict=True)
    ]


def cited_rule(citer: Citer, ref: str, day: datetime.date | None, book: Book | None) -> Lineage:
    """Whoever calls can correct a wrong number at once, so it is refused where an import would keep it."""
    rules, found = citer.rules_on(day), citer.candidates(ref[:300], day, book)
    if len(found) > 1:
        books = [rules.edition_of(rule).book for rule in found]
        raise Ambiguous(
            f"{len(found)} books have a rule {ref}.", [Choice("book", one.slug, one.name) for one in books]
        )
    if not found:
        near = [near for edition in rules.editions for near in tree_of(edition).index.suggest(ref[:300], 3)]
        raise InvalidInput(str(NotFound(f"There is no rule “{ref[:80]}” to cite.", near[:5])))
    return Lineage.objects.get(pk=found[0].lineage_id)


def cited_card(scope: Scope, name: str) -> Card:
    try:
        return find_card(scope.game, name)
    except NotFound as error:
        raise InvalidInput(str(error)) from None
