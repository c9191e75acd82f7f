"""Lists and tables of values, edited as plain text."""

import re
from typing import Any

from django import forms

from corpus.models import Legality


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


class FacesField(StructuredField):
    def write(self, value: list[dict[str, Any]]) -> str:
        heads = (" | ".join(filter(None, [face["name"], face["type_line"]])) or "|" for face in value)
        return "\n\n".join(
            f"# {head}\n{StatsField().write(face['stats'])}".strip()
            for head, face in zip(heads, value, strict=True)
        )

    def read(self, text: str) -> list[dict[str, Any]]:
        faces, stats = [], StatsField()
        for place, (head, body) in enumerate(TextBoxesField().read(text)):
            name, _, type_line = (part.strip() for part in head.partition("|"))
            stats.stored = self.stored[place]["stats"] if place < len(self.stored or ()) else {}
            faces.append({"name": name, "type_line": type_line, "stats": stats.read(body)})
        return faces


class StatusesField(StructuredField):
    def write(self, value: dict[str, str]) -> str:
        return "\n".join(f"{word}: {value[word].replace('_', ' ')}" for word in sorted(value))

    def read(self, text: str) -> dict[str, str]:
        read = {
            word.lower(): str(said).lower().replace(" ", "_")
            for word, said in StatsField().read(text).items()
        }
        if wrong := next((said for said in read.values() if said not in Legality.Status.values), None):
            raise forms.ValidationError(
                f"“{wrong}” is none of: legal, banned, restricted, suspended, not legal."
            )
        return read


def _line(name: str, stat: Any) -> str:
    shown = ", ".join(map(str, stat)) if isinstance(stat, list) else "" if stat is None else str(stat)
    return f"{name}: {' '.join(shown.split())}"
