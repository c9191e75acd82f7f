"""How an import that runs as a job is getting on."""

from typing import Literal

from pydantic import BaseModel, Field

from corpus.access import holds
from corpus.actors import Actor, account, is_unrestricted
from corpus.errors import NotFound
from corpus.models import Import, Role
from importing.refusals import Refusal, refusal_of
from importing.report import Report

MOST_CHANGES = 1000


class ImportState(BaseModel):
    id: int
    name: str
    game: str
    status: Literal["queued", "running", "done", "failed", "undone"]
    step: str
    done: int
    total: int = Field(description="Of this step. 0 if it is not known.")
    error: str
    refusal: Refusal | None = Field(description="The code and remedies that go with `error`.")
    report: Report | None = Field(description="Its `changes` are one page of its plan.")


def find_import(pk: int, reader: Actor) -> Import:
    """For its game's members, or before the game exists, for whoever started it."""
    record = Import.objects.filter(pk=pk).select_related("game").defer("journal").first()
    if record and record.game and holds(reader, Role.CONTRIBUTOR, record.game):
        return record
    if (
        record
        and not record.game
        and (is_unrestricted(reader) or (account(reader) and record.created_by == reader))
    ):
        return record
    raise NotFound(f"There is no import {pk}.")


def describe_import(record: Import, offset: int = 0, limit: int = MOST_CHANGES) -> ImportState:
    return ImportState(
        **{
            name: getattr(record, name) for name in ("id", "name", "status", "step", "done", "total", "error")
        },
        game=record.game.slug if record.game else record.options["game"],
        refusal=refusal_of(record),
        report=Report.model_validate(record.report | {"changes": record.changes[offset : offset + limit]})
        if record.report
        else None,
    )
