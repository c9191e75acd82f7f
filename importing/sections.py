"""An edition's sections as plain values that name each other by their rules' uids, which never change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db.models import F

from corpus.folding import fingerprint
from corpus.models import Edition
from corpus.rows import COLUMNS, Row
from importing.merging import Values
from importing.plan import Sections

WORDING = ("title", "text", "examples")
DEFAULTS: Values = {name: value for name, value in asdict(Row("")).items() if name != "lineage_id"}


def sections_of(edition: Edition) -> Sections:
    stored = edition.sections.order_by("order", "pk").values(
        *COLUMNS, uid=F("lineage__uid"), above=F("parent__lineage__uid")
    )
    sections = {}
    for values in map(dict, stored):
        uid, values["parent"] = values.pop("uid"), values.pop("above")
        sections[uid] = values
    return nested(sections, children_of(sections))


def sections_from(rows: Sequence[Row], uids: Sequence[str]) -> Sections:
    by_ref = {row.ref: uid for row, uid in zip(rows, uids, strict=True)}
    return {
        uid: {name: getattr(row, name) for name in COLUMNS} | {"parent": by_ref.get(row.parent or "")}
        for row, uid in zip(rows, uids, strict=True)
    }


def rows_for(sections: Sections, lineage_ids: Mapping[str, int]) -> list[Row]:
    rows = [Row(**values, lineage_id=lineage_ids.get(uid)) for uid, values in sections.items()]
    for row in rows:
        row.parent = ref_of(sections, row.parent) or None
    return rows


def ref_of(sections: Sections, uid: str | None) -> str:
    return sections[uid]["ref"] if uid in sections else ""


def children_of(sections: Sections) -> dict[str | None, list[str]]:
    children: dict[str | None, list[str]] = defaultdict(list)
    for uid, values in sections.items():
        children[values["parent"]].append(uid)
    return children


def nested(sections: Sections, children: Mapping[str | None, list[str]]) -> Sections:
    """In the book's order: each section, then all that is under it."""
    ordered, waiting = {}, children.get(None, [])[::-1]
    while waiting:
        uid = waiting.pop()
        ordered[uid] = sections[uid]
        waiting += children.get(uid, [])[::-1]
    return ordered


def are_same(one: Sections, other: Sections) -> bool:
    return list(one.items()) == list(other.items())


def wording(values: Values) -> str:
    return "\n\n".join(filter(None, [values["title"], values["text"], *values["examples"]]))


def print_of(values: Values) -> str:
    """As `Row.fingerprint`."""
    return fingerprint(values["title"], values["text"], *values["examples"])


def packed(sections: Sections) -> list[Values]:
    """For storing. It is a list, because PostgreSQL reorders an object's keys."""
    return [
        {"uid": uid} | {name: value for name, value in values.items() if value != DEFAULTS[name]}
        for uid, values in sections.items()
    ]


def unpacked(stored: list[Values]) -> Sections:
    return {
        one["uid"]: {name: one.get(name, default) for name, default in DEFAULTS.items()} for one in stored
    }
