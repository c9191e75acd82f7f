"""The editors' tools for importing files, as drafts or plans that wait for a person."""

import base64
import datetime
import json
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from django.conf import settings
from django.db import transaction
from pydantic import BaseModel, ConfigDict, Field, create_model

from assistant.editing.imports import ImportState, describe_import, find_import
from assistant.models import Proposal
from assistant.proposals.imports import propose_import
from assistant.tools import Call, tool
from assistant.tools.replies import MAX_REPLY, Compact, Reply, fitting
from corpus.admin.pages import admin_url
from corpus.errors import InvalidInput, Remedy
from corpus.models import Import as StoredImport
from corpus.naming import find_game
from importing.options import Kind, Options, Upload
from importing.paths import read_file
from importing.queueing import queue_import
from importing.report import Change
from importing.sorting import pasted
from mcp_bridge.proposing import Standing, Why, standing_of
from mcp_bridge.visits import Visit

MAX_BOOKS = 20
POLL_SECONDS = 0.25
_CHANGES = 20  # of a plan, in one reply
_OPTIONS = {"book", "edition", "effective", "sha256", "official", "format", "mapping", "date_order"}
_OPTIONS |= {"whole_list", "source"}
_ARGUMENTS = {"kind": "holds", "game": "game"} | {name: name for name in _OPTIONS}  # by option

Wait = Annotated[int, Field(ge=0, le=50, description="Seconds to wait for them.")]
DryRun = Annotated[bool, Field(description="Only report the changes, and propose nothing.")]


class Rulebook(BaseModel):
    """One file, from exactly one source."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    url: str = Field("", max_length=2000, description="Its public address.")
    text: str = Field("", description="All of a text file.")
    base64: str = Field("", description="Any other file's bytes.")
    filename: str = Field("", max_length=200, description="For `text` or `base64`, such as rules.pdf.")
    book: str = Field("", description="Its slug or name; made if it is new. By default, the main book.")
    kind: Literal["core", "expansion", "tournament"] | None = Field(None, description="Of a new book.")
    edition: str = Field("", description="A label, such as 2026. By default, the file's name.")
    effective: datetime.date | None = Field(None, description="The day that it takes effect.")
    sha256: str = Field("", description="Refuse the file unless it has this checksum.")
    holds: Kind | None = Field(None, description="Only where the file's kind is not recognised.")
    official: bool | None = Field(None, description="Its rulings are the publisher's.")
    format: str = Field("", description="Of a ban list.")
    whole_list: bool | None = Field(None, description="A ban list lifts what it omits.")
    mapping: dict[str, str] = Field({}, description="A table's column for each field.")
    date_order: Literal["dmy", "mdy"] | None = Field(None, description="If a remedy asks.")
    source: str = Field("", description="If a remedy asks.")

    def sources(self) -> dict[str, object]:
        return {"url": self.url, "text": self.text, "base64": self.base64}

    def files(self) -> list[Upload]:
        if self.text:
            return [
                Upload(self.filename, self.text.encode())
                if self.filename
                else pasted(self.text, "rules", Options(kind=self.holds), ".md")
            ]
        if not self.base64:
            return []
        if not self.filename:
            raise InvalidInput("With base64, give a filename too, such as rules.pdf.")
        try:
            return [Upload(self.filename, base64.b64decode("".join(self.base64.split()), validate=True))]
        except ValueError:
            raise InvalidInput(
                f"The base64 of {self.filename} is damaged. Send it again, or a url."
            ) from None


class LocalRulebook(Rulebook):
    """One file, from exactly one source."""

    path: str | list[str] = Field(
        "", description="A file's full path on this machine, or a list of those of one book's chapters."
    )

    def sources(self) -> dict[str, object]:
        return super().sources() | {"path": self.path}

    def files(self) -> list[Upload]:
        if not self.path:
            return super().files()
        paths = [self.path] if isinstance(self.path, str) else self.path
        return [read_file(Path(path).expanduser()) for path in paths]


class Import(Compact):
    id: int
    name: str
    game: str
    status: Literal["queued", "running", "done", "failed", "undone"]
    progress: str = ""
    error: str = ""
    code: str = ""
    remedies: list[str] = []
    report: list[str] = []
    proposal: Standing | None = None
    admin_url: str


class Imports(Reply):
    results: list[Import]


@tool("Importing files", outside=True, takes=("game",))
def ingest_rulebook(
    call: Call, books: list[Rulebook], wait: Wait = 30, dry_run: DryRun = False, why: Why = ""
) -> Imports:
    """Use this to propose any file: a rulebook or edition, an FAQ, or a table of cards, bans, errata, rulings
    or terms. A document becomes drafts, and a table a plan. Returns each job's status and report; follow the
    rest with get_imports. A file that is refused fails alone, with an `error` and its `remedies`.
    """
    reader = call.caller.reader
    game = call.game or find_game(None, reader).slug
    files = [_files_of(book, place) for place, book in enumerate(books, 1)]
    ids, repeated = [], []
    with transaction.atomic():
        for book, its_files in zip(books, files, strict=True):
            options = _options(game, book).but(dry_run=dry_run)
            if dry_run:
                record = queue_import(options, by=reader, files=its_files, url=book.url)
            else:
                record, outcome = propose_import(options, by=reader, files=its_files, url=book.url, why=why)
                repeated += [record.name] * (outcome.how == "repeated")
            ids.append(record.pk)
    reply = _follow(call, ids, wait)
    return (
        reply.add_hint(f"Sent before, and not imported again: {', '.join(repeated)}.") if repeated else reply
    )


@tool("Following imports", takes=())
def get_imports(
    call: Call,
    ids: Annotated[list[int], Field(min_length=1, max_length=MAX_BOOKS, description="From ingest_rulebook.")],
    wait: Wait = 30,
    offset: Annotated[
        int | None, Field(ge=0, description="Give its plan's changes from this one on.")
    ] = None,
) -> Imports:
    """Use this to follow imports, or to read a plan. Returns each one's progress, report or error."""
    return _follow(call, ids, wait, offset)


def _arguments(source: type[Rulebook]) -> type[BaseModel]:
    books = Field(min_length=1, max_length=MAX_BOOKS, description="One entry for each file.")
    game = Field(None, description="The game's slug or name. A new game is made, if you may add games.")
    return create_model(
        "ingest_rulebook_arguments",
        __base__=ingest_rulebook.arguments,
        books=(list[source], books),  # type: ignore[valid-type]
        game=(str | None, game),
    )


# A remote caller's arguments have no place for a path.
ingest_local = replace(ingest_rulebook, arguments=_arguments(LocalRulebook))
ingest_remote = replace(ingest_rulebook, arguments=_arguments(Rulebook))


def _files_of(book: Rulebook, place: int) -> list[Upload]:
    if sum(map(bool, book.sources().values())) != 1:
        raise InvalidInput(f"Book {place} needs exactly one of: {', '.join(book.sources())}.")
    return book.files()


def _options(game: str, book: Rulebook) -> Options:
    named = book.model_dump(include=_OPTIONS)
    return Options(game=game, book_kind=book.kind, kind=book.holds, draft=True, for_review=True, **named)


def _follow(call: Call, ids: Sequence[int], wait: int, offset: int | None = None) -> Imports:
    assert isinstance(call.caller, Visit)
    deadline, told = time.monotonic() + wait, ""
    while True:
        states = [describe_import(find_import(pk, call.caller.reader), offset or 0) for pk in ids]
        unfinished = [state for state in states if state.status in ("queued", "running")]
        if not unfinished or time.monotonic() >= deadline:
            break
        if (news := f"{unfinished[0].name}: {_progress(unfinished[0])}") != told:
            call.caller.tell(told := news)
        time.sleep(POLL_SECONDS)
    shown = fitting((_shown(call, state, offset) for state in states), 2 * MAX_REPLY)
    reply = Imports(results=shown)
    if rest := sorted({state.id for state in [*unfinished, *states[len(shown) :]]}):
        reply.add_hint(f"Call get_imports with ids={rest} for the rest.")
    if any(state.status == "done" for state in states):
        reply.add_hint(
            "Drafts and plans are hidden from the read tools until an editor accepts them in the admin."
        )
    return reply


def _shown(call: Call, state: ImportState, offset: int | None) -> Import:
    report, lines = state.report, []
    if report and offset is not None:
        total, shown = sum(report.outcomes.values()), report.changes[:_CHANGES]
        lines = [*map(_change, shown), f"Changes {offset} to {offset + len(shown)}, of {total}."]
    elif report:
        lines = list(report.lines())
    remedies = state.refusal.remedies if state.refusal else report.remedies if report else []
    proposal = Proposal.objects.filter(run=state.id).first()
    return Import.of(
        state,
        proposal=proposal and standing_of(proposal),
        admin_url=(settings.PUBLIC_URL or call.caller.origin) + admin_url(StoredImport(pk=state.id)),
        progress=_progress(state) if state.status == "running" else "",
        code=state.refusal.code if state.refusal else "",
        remedies=list(map(_worded, remedies)),
        report=[line[:1000] for line in lines],
    )


def _change(change: Change) -> str:
    """With the words of what is added, which no read tool shows yet."""
    return f"{change}: {change.after}" if change.after and not change.field else str(change)


def _worded(remedy: Remedy) -> str:
    """As this tool's arguments, if it has them."""
    if not {*remedy.options, remedy.needs} - {""} <= _ARGUMENTS.keys():
        return f"{remedy.label}: an editor can, on the import's page in the admin."
    given = [
        f"{_ARGUMENTS[name]}={json.dumps(value, ensure_ascii=False)}"
        for name, value in sorted(remedy.options.items())  # PostgreSQL does not keep their order
    ]
    given += [_ARGUMENTS[remedy.needs]] if remedy.needs else []
    return f"{remedy.label}: call again with {', '.join(given)}."


def _progress(state: ImportState) -> str:
    return (state.step or state.status) + (f", {state.done} of {state.total}" if state.total else "")
