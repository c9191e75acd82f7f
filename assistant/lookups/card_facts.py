"""A card's stats, faces and earlier wordings, with labels for people."""

import datetime
from collections.abc import Mapping
from typing import Any, Literal

from django.utils.text import capfirst
from pydantic import BaseModel, Field

from assistant.lookups.scope import Scope
from corpus import models
from corpus.stats import BACK, written
from rulings.card_text import CardInForce


class Fact(BaseModel):
    name: str = Field(description="For `where` and `sort`.")
    label: str
    kind: Literal["number", "word", "flag", "text", "flavour"]
    value: str = Field(description="As people write it.")


class Face(BaseModel):
    name: str
    type_line: str
    facts: list[Fact]


class Rewording(BaseModel):
    date: datetime.date = Field(description="The first day of `after`.")
    label: str
    before: str
    after: str


def facts_of(scope: Scope, current: CardInForce) -> tuple[list[Fact], list[Face]]:
    """Its own, text boxes first, and its faces'."""
    facts = [*_facts(scope, dict(current.extra_text), is_box=True), *_facts(scope, current.stats)]
    faces = [
        Face(name=face["name"], type_line=face["type_line"], facts=_facts(scope, face["stats"]))
        for face in current.card.faces
    ]
    if back := [fact for fact in facts if fact.name.startswith(BACK)]:
        name = next((fact.value for fact in back if fact.name == f"{BACK}name"), "")
        rest = [
            fact.model_copy(update={"label": capfirst(fact.label.removeprefix("Back "))})
            for fact in back
            if fact.name != f"{BACK}name"
        ]
        faces.append(Face(name=f"Back: {name}" if name else "Back", type_line="", facts=rest))
    return [fact for fact in facts if fact not in back], faces


def rewordings_of(scope: Scope, card: models.Card) -> list[Rewording]:
    """The newest first, up to the scope's day."""
    found = []
    for day in reversed(
        [day for day in card.reworded_on if datetime.date.min < day <= scope.rules.known_day]
    ):
        before, after = (_by_label(scope, card.worded_on(on)) for on in (day - datetime.timedelta(1), day))
        found += [
            Rewording(date=day, label=label, before=text, after=after.get(label, ""))
            for label, text in before.items()
            if text != after.get(label, "")
        ]
    return found


def _facts(scope: Scope, values: Mapping[str, Any], *, is_box: bool = False) -> list[Fact]:
    return [
        Fact.model_validate(
            {"name": stat.name, "label": stat.label, "kind": stat.kind, "value": written(value)}
        )
        for stat, value in scope.rules.stats.shown(values, is_box=is_box)
        if value is not False
    ]


def _by_label(scope: Scope, card: models.Card) -> dict[str, str]:
    facts = [*_facts(scope, dict(card.extra_text), is_box=True), *_facts(scope, card.stats)]
    labelled = {"Text": card.text, "Type": written(card.type_line)} | {one.label: one.value for one in facts}
    for face in card.faces:
        labelled |= {f"{face['name']}: {one.label}": one.value for one in _facts(scope, face["stats"])}
    return labelled
