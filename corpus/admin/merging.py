"""When two editors change one item: keeping the work of both in the second one's form."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from corpus.matching.diff import Piece, word_diff


@dataclass(frozen=True)
class Difference:
    label: str
    pieces: list[Piece]


def fingerprints(form: forms.BaseForm) -> dict[str, str]:
    """Of what the form shows when it is opened."""
    return {field.name: _print(_stored(field)) for field in form.visible_fields()}


def as_opened(form: forms.BaseForm) -> dict[str, str]:
    """The `fingerprints` that came back with the form."""
    try:
        opened = json.loads(form.data.get("opened", ""))
    except (ValueError, RecursionError):
        return {}
    return opened if isinstance(opened, dict) else {}


def was_edited(form: forms.BaseForm, name: str) -> bool:
    opened = as_opened(form).get(name)
    return _print(form[name].data) != opened if opened else name in form.data and name in form.changed_data


def is_stale(form: forms.BaseForm, name: str) -> bool:
    """Whether someone else has changed the field since the form was opened."""
    return as_opened(form).get(name) not in (None, _print(_stored(form[name])))


def merge(form: forms.BaseForm, data: QueryDict) -> list[Difference]:
    """Put into `data` the other editor's changes to fields that this one left alone. Returns the clashes."""
    clashes = []
    known = as_opened(form)
    for field in form.visible_fields():
        theirs, mine = _stored(field), field.data
        if field.name == "why" or field.field.disabled or _print(theirs) == _print(mine):
            continue
        if not was_edited(form, field.name):
            data.setlist(field.name, _values(theirs))
        elif field.name not in known or is_stale(form, field.name):
            clashes.append(
                Difference(str(field.label), word_diff(_shown(field, theirs), _shown(field, mine)))
            )
    return clashes


def _stored(field: forms.BoundField) -> Any:
    return field.field.prepare_value(field.initial)


def _values(value: Any) -> list[str]:
    """As a browser would post it."""
    if value is None or value is False:
        return []
    values = value if isinstance(value, list | tuple) else ["on" if value is True else value]
    return [text for one in values if (text := str(one).replace("\r\n", "\n").strip())]


def _print(value: Any) -> str:
    return hashlib.sha256(json.dumps(sorted(_values(value))).encode()).hexdigest()[:12]


def _shown(field: forms.BoundField, value: Any) -> str:
    widget = field.field.widget
    if not isinstance(widget, forms.Select | forms.RadioSelect):
        return "\n".join(_values(value))
    options = [option for _, group, _ in widget.optgroups(field.name, _values(value)) for option in group]
    return "\n".join(str(option["label"]) for option in options if option["selected"])
