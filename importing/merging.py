"""The three-way merge of one value: what a source last said, what it says now, and what the site has."""

import datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

Values = dict[str, Any]  # by field

# Stands for what a source last said where nobody knows, so that any difference is a conflict.
UNKNOWN: Any = {"?": "unknown"}

_SETS = ("aliases", "see_also", "keywords", "fingerprints")
_MAPS = ("stats",)


def as_json(value: Any) -> Any:
    """The form in which values are remembered and compared."""
    return DjangoJSONEncoder().default(value) if isinstance(value, datetime.date) else value


def merged(name: str, base: Any, theirs: Any, ours: Any) -> tuple[Any, bool]:
    """The field's value, and whether there is a conflict, in which the site's (`ours`) stays."""
    if as_json(theirs) in (base, as_json(ours)):
        return ours, False
    if as_json(ours) == base:
        return theirs, False
    if name == "figures":
        return _merged_figures([] if base == UNKNOWN else base, theirs, ours)
    if name in _SETS and base != UNKNOWN:
        kept = [one for one in ours if one in theirs or one not in base]
        return kept + [one for one in theirs if one not in ours and one not in base], False
    if name in _MAPS and base != UNKNOWN:
        parts = {key: merged("", base.get(key), theirs.get(key), ours.get(key)) for key in ours | theirs}
        values = {key: value for key, (value, _) in parts.items() if value is not None}
        return values, any(conflict for _, conflict in parts.values())
    return ours, True


def _merged_figures(*sides: list[Values]) -> tuple[list[Values], bool]:
    """As a set of pictures, each with its words. One that the source drops stays if it has been described."""
    base, theirs, ours = ({figure["picture"]: figure for figure in side} for side in sides)
    figures, conflict = [], False
    for picture, figure in (theirs | ours).items():
        was = base.get(picture)
        if picture in theirs and picture in ours:
            words = {
                name: merged(name, was[name] if was else "", theirs[picture][name], figure[name])
                for name in ("caption", "description")
            }
            figures.append(theirs[picture] | {name: value for name, (value, _) in words.items()})
            conflict |= any(differs for _, differs in words.values())
        elif was is None or (picture in ours and figure != was):
            figures.append(figure)
            conflict |= was is not None
    places = {picture: at for at, picture in enumerate(ours)}
    return sorted(figures, key=lambda figure: places.get(figure["picture"], len(ours))), conflict
