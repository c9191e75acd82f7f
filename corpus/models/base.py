"""What the models have in common."""

import secrets
from typing import TYPE_CHECKING, Any, Self, TypeVar

from django import forms
from django.core.validators import URLValidator
from django.db import models
from simple_history.models import HistoricalRecords

from corpus.actors import Actor

if TYPE_CHECKING:
    from corpus.models.games import Game

M = TypeVar("M", bound=models.Model)


def new_stamp() -> str:
    """Part of a cache key. It is random, not counted, so that a restored database never reuses one."""
    return secrets.token_hex(8)


def history(*excluded: str, base: type[models.Model] = models.Model) -> HistoricalRecords:
    return HistoricalRecords(
        cascade_delete_history=True, excluded_fields=["version", *excluded], bases=[base]
    )


class LinesFormField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 3})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).splitlines()))))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.prepare_value(initial or []).splitlines() != (data or "").strip().splitlines()


class LinesField(models.JSONField):
    """A list of short strings, edited one to a line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"default": list, "blank": True, **kwargs})

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        return LinesFormField(
            required=False, label=str(self.verbose_name).capitalize(), help_text=self.help_text
        )


class LinkField(models.URLField):
    """A web address that is safe in an `href`."""

    default_validators = [URLValidator(schemes=["http", "https"])]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 1000, "blank": True, **kwargs})

    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        return super().formfield(**{"assume_scheme": "https", **kwargs})


class Item(models.Model):
    """Something that belongs to one game and that editors change through `corpus.actions`."""

    game_path = "game"  # the lookup from this model to its game

    version = models.PositiveIntegerField(default=1, editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        super().save(*args, **kwargs)

    @classmethod
    def item_kind(cls) -> str:
        return str(cls._meta.model_name)

    @property
    def owning_game(self) -> "Game":
        found: Any = self
        for step in filter(None, self.game_path.split("__")):
            found = getattr(found, step)
        return found

    @property
    def is_public(self) -> bool:
        """False for a draft."""
        return True

    @property
    def open_to_contributors(self) -> bool:
        """Whether a contributor may write it. All else takes an editor."""
        return False

    def derive(self) -> None:
        """Fill the fields that follow from the others. Bulk writes must call this themselves."""


class ImportedItem(Item):
    """An item that a later import can find again and update without losing an editor's changes."""

    uid = models.CharField(
        max_length=16, default=new_stamp, editable=False, db_index=True
    )  # its name in exports
    key = models.CharField(max_length=300, blank=True, editable=False, db_index=True)
    imported = models.JSONField(default=dict, blank=True, editable=False)  # the values as last imported

    class Meta:
        abstract = True


class ItemQuerySet(models.QuerySet[M]):
    def readable_by(self, reader: Actor) -> Self:
        from corpus.models.games import Game

        path = getattr(self.model, "game_path", "game")
        return self.filter(**{f"{path}__in": Game.objects.readable_by(reader)})
