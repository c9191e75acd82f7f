"""Lists and tables of values, edited as plain text."""

import re
from typing import Any

from django import forms


class StructuredField(forms.CharField):
    """What the editor leaves alone is kept exactly, even where its text could be read another way."""

    widget = forms.Textarea

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.stored: Any = None  # `ItemForm` sets it

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.write(value) if value else ""

    def clean(self, value: Any) -> Any:
        text = super().clean(self.prepare_value(value)).replace("\r\n", "\n")
        return self.stored if self.stored and text == self.write(self.stored).strip() else self.read(text)

    def write(self, value: Any) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        raise NotImplementedError


class ParagraphsField(StructuredField):
    def write(self, value: list[str]) -> str:
        return "\n\n".join(value)

    def read(self, text: str) -> list[str]:
        return [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()]


class StatsField(StructuredField):
    def write(self, value: dict[str, Any]) -> str:
        return "\n".join(_line(name, stat) for name, stat in value.items())

    def read(self, text: str) -> dict[str, Any]:
        stored = self.stored or {}
        unchanged = {_line(name, stat).strip(): name for name, stat in stored.items()}
        stats: dict[str, Any] = {}
        for line in filter(None, map(str.strip, text.split("\n"))):
            name, colon, stat = (part.strip() for part in line.partition(":"))
            if line in unchanged:
                stats[unchanged[line]] = stored[unchanged[line]]
            elif not colon or not name:
                raise forms.ValidationError(f"“{line}” needs a name and a colon, as in “cost: 3”.")
            elif isinstance(stored.get(name), list):
                stats[name] = [part.strip() for part in stat.split(",") if part.strip()]
            else:
                stats[name] = int(stat) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", stat) else stat
        return stats


class TextBoxesField(StructuredField):
    def write(self, value: list[list[str]]) -> str:
        return "\n\n".join(f"# {name}\n{text}" for name, text in value)

    def read(self, text: str) -> list[list[str]]:
        start, *parts = re.split(r"^# +(\S.*)$", text, flags=re.MULTILINE)
        if start.strip():
            raise forms.ValidationError(
                "Start each box with its name on a line of its own, as in “# Flavour”."
            )
        return [[name.strip(), body.strip()] for name, body in zip(parts[::2], parts[1::2], strict=True)]


def _line(name: str, stat: Any) -> str:
    shown = ", ".join(map(str, stat)) if isinstance(stat, list) else "" if stat is None else str(stat)
    return f"{name}: {' '.join(shown.split())}"
