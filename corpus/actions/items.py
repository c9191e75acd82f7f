"""Saving and deleting anything that belongs to a game."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar, runtime_checkable

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.db.models import Model, ProtectedError, RestrictedError

from corpus.access import holds, may_discard, require
from corpus.actions.versions import keep_first_versions
from corpus.actors import Actor, account
from corpus.changes import announce
from corpus.errors import Conflict, Forbidden, InvalidInput, NotFound
from corpus.models import Edition, Game, Item, Role

T = TypeVar("T", bound=Item)


@runtime_checkable
class Owned(Protocol):
    """A row that readers know only as a part of an item, as a citation is of its ruling."""

    @property
    def owner(self) -> Item: ...


@runtime_checkable
class Replaceable(Protocol):
    """A ruling, which holds on to no item but its replacement."""

    superseded_by_id: int | None


class EditConflict(Conflict):
    """Someone else saved the item first. `current` is their version."""

    def __init__(self, current: Item) -> None:
        self.current = current
        latest = current.history.first() if hasattr(current, "history") else None
        who = latest.history_user if latest and latest.history_user else "Someone else"
        super().__init__(f"{who} changed this {current._meta.verbose_name} after you opened it.")


class InvalidItem(InvalidInput):
    """`fields` has the messages by field name, for a form to show."""

    def __init__(self, fields: dict[str, list[str]]) -> None:
        self.fields = fields
        named = [(name if name != NON_FIELD_ERRORS else "", " ".join(said)) for name, said in fields.items()]
        super().__init__(" ".join(f"{name}: {said}" if name else said for name, said in named))


@transaction.atomic
def save_item(item: T, *, by: Actor, reason: str = "", action: str = "") -> T:
    """Add or change an item. Its `version` must be the one that the editor started from.

    Rulings and errata have more to check: use `save_ruling` and `save_erratum`.
    """
    stored = begin_edit(item, by=by)
    require(by, _role_for(item), item.owning_game)
    validate(item)
    if stored:
        keep_first_versions(type(stored), [stored.pk])
        item.version += 1
    record_author(item, by, reason)
    item.save()
    if isinstance(item, Edition):
        item.touch()  # The save wrote back the stamp that the editor had loaded.
    public = item.is_public or bool(stored and stored.is_public)
    announce(item.owning_game, [item], action or ("changed" if stored else "added"), public=public)
    return item


@transaction.atomic
def delete_item(item: Item, *, by: Actor) -> None:
    """Refused if it is cited. Games, books, editions and sections have operations of their own."""
    begin_edit(item, by=by)
    if not holds(by, Role.EDITOR, item.owning_game) and not may_discard(by, item):
        raise Forbidden(f"“{item}” is someone else’s draft. Only they or an editor can delete it.")
    announce(item.owning_game, [item], "deleted")
    if item.exported_as:
        item.owning_game.deletions.create(name=item.exported_as)
    edition = getattr(item, "edition", None)
    with refusing_if_cited(str(item)):
        item.delete()
    if edition:
        edition.touch()


def begin_edit(item: T, *, by: Actor) -> T | None:
    """Lock the item's game and return the item as stored, once it is sure that this actor may change it."""
    game = item.owning_game
    lock(game)
    if item.pk is None:
        return None
    stored = type(item)._default_manager.filter(pk=item.pk).first()
    if stored is None:
        raise NotFound(f"This {item._meta.verbose_name} has been deleted.")
    require(by, _role_for(stored), stored.owning_game)
    if stored.owning_game != game:
        raise InvalidInput(f"A {item._meta.verbose_name} cannot move to another game.")
    if stored.version != item.version:
        raise EditConflict(stored)
    return stored


def lock(game: Game) -> None:
    """A game's writes take turns, as all writes do on SQLite, so checks hold until the commit."""
    list(Game.objects.select_for_update(no_key=True).filter(pk=game.pk).values_list("pk"))


def validate(item: Item) -> None:
    item.derive()
    problems: dict[str, list[str]] = {}
    for field in item._meta.concrete_fields:
        related = getattr(item, field.name, None) if field.is_relation else None
        if isinstance(related, Item) and related.owning_game != item.owning_game:
            problems[field.name] = ["It belongs to another game."]
        if "\0" in str(field.value_from_object(item)):
            problems[field.name] = ["It holds a null character."]
    if problems:
        raise InvalidItem(problems)
    try:
        item.full_clean(exclude=[field.name for field in item._meta.concrete_fields if not field.editable])
    except ValidationError as error:
        raise InvalidItem(error.message_dict) from None


def record_author(item: Any, by: Actor, reason: str) -> None:
    """Who and why, for the entry that the next save adds to the item's history."""
    item._history_user = account(by)
    item._change_reason = reason


@contextmanager
def refusing_if_cited(name: str) -> Iterator[None]:
    try:
        yield
    except (ProtectedError, RestrictedError) as error:
        raise Conflict(f"“{name}” cannot be deleted: {cited_by(error.args[1])}") from None


def cited_by(holders: Collection[Model]) -> str:
    if replaced := [holder for holder in holders if isinstance(holder, Replaceable)]:
        return (
            f"it replaces “{min(map(str, replaced))}”. "
            "Withdraw it instead, or first set that ruling’s status back to Published."
        )
    named = {holder.owner if isinstance(holder, Owned) else holder for holder in holders}
    counts = Counter(holder._meta for holder in named)
    kinds = ", ".join(
        f"{n} {meta.verbose_name_plural if n > 1 else meta.verbose_name}" for meta, n in counts.items()
    )
    return f"it is cited by {kinds}, such as “{min(map(str, named))}”. Change or delete those first."


def _role_for(item: Item) -> Role:
    if isinstance(item, Game):
        return Role.OWNER
    return Role.CONTRIBUTOR if item.open_to_contributors else Role.EDITOR
