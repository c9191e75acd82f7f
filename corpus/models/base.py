"""The fields that the models share."""

import secrets
from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.db import models
from simple_history.models import HistoricalRecords


def new_stamp() -> str:
    """Part of a cache key. It is random, not counted, so that a restored database never reuses one."""
    return secrets.token_hex(8)


class Origin(models.TextChoices):
    EDITOR = "editor"
    IMPORT = "import"
    UNDO = "undo"  # of an import


class Version(models.Model):
    """What every entry of an item's history holds besides the item's fields."""

    history_origin = models.CharField(max_length=6, choices=Origin, default=Origin.EDITOR)

    class Meta:
        abstract = True


def history(*excluded: str, base: type[models.Model] | None = None) -> HistoricalRecords:
    bases = [Version, base] if base else [Version]
    return HistoricalRecords(cascade_delete_history=True, excluded_fields=["version", *excluded], bases=bases)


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
