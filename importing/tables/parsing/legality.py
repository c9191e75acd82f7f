"""Rows of a ban list."""

from dataclasses import replace
from pathlib import PurePath

from corpus.errors import InvalidInput, Remedy
from importing.tables.parsing.reader import Reader
from importing.tables.records import LegalityRecord
from importing.tables.table import Row
from importing.tables.values import legality_status, split_list, truth
from importing.tables.vocabulary import words


def read_legality(reader: Reader, row: Row) -> None:
    cards = reader.cards(row, "card")
    if not cards:
        reader.notice(row, "left out, because it names no card.")
        return
    if not (reader.line(row, "status") or reader.has("active")) and reader.is_used("status"):
        reader.notice(row, "left out, because it has no status, though other rows have.")
        return
    formats = split_list(reader.raw(row, "format")) or split_list([reader.options.format])
    if not formats:
        if len(row.cells) == 1 < len(reader.table.columns) and reader.has("format"):
            reader.notice(row, "left out, because it has only one cell.")
            return
        raise InvalidInput(
            f"{reader.place(row) if reader.has('format') else reader.table.place()} does not say "
            "which format it is for, in a column called format.",
            code="no_format",
            remedies=[Remedy("Name the format", needs="format")],
        )
    status, announced, until = _status(reader, row), reader.date(row, "announced"), reader.date(row, "until")
    date = reader.date(row, "date") or reader.options.effective or announced
    link = reader.address(reader.code(row, "url"))
    for card in cards:
        for name in formats:
            entry = LegalityRecord(
                reader.place(row),
                card,
                name,
                status,
                key=reader.code(row, "id") if len(cards) * len(formats) == 1 else "",
                date=date,
                announced=announced,
                reason=reader.text(row, "reason"),
                source_url=link,
                snapshot=bool(date) and not (until or announced or reader.raw(row, "date")),
            )
            if until and status == "legal" and not date:
                entry.date, until = until, None
            reader.records.legality.append(entry)
            if until:
                # A row that says "unbanned" and gives both dates tells of the ban as well.
                entry.status = _listed_as(reader) if status == "legal" else status
                lifted = replace(entry, status="legal", date=until, announced=None, reason="", key="")
                reader.records.legality.append(lifted)


def _status(reader: Reader, row: Row) -> str:
    said, flag = reader.line(row, "status"), reader.line(row, "active")
    status = legality_status(said)
    if said and status is None:
        if truth(said) is None and said.lower() not in ("active", "inactive"):
            raise InvalidInput(
                f"{reader.place(row)}: the status “{said[:40]}” is not known. "
                "Use banned, restricted, suspended, not legal, or legal to lift one of those."
            )
        flag = said
    if not flag:
        named = _status_in(reader.layout.fields.get("active", []))
        if status is None and named:  # an empty box under "Banned"
            return "banned" if named == "legal" else "legal"
        return status or _listed_as(reader)
    active = {"active": True, "inactive": False}.get(flag.lower(), truth(flag))
    if active is None:
        if worded := legality_status(flag):
            return worded
        raise InvalidInput(f"{reader.place(row)}: “{flag[:40]}” must be yes, or no to lift a ban.")
    named = _status_in(reader.layout.fields.get("active", []))
    if named == "legal":
        return "legal" if active else status or "banned"
    return (status or named or _listed_as(reader)) if active else "legal"


def _listed_as(reader: Reader) -> str:
    """What a list that gives no status is a list of."""
    table = reader.table
    return _status_in([table.sheet, table.title, PurePath(table.file).stem], ("legal",)) or "banned"


def _status_in(titles: list[str], but: tuple[str, ...] = ()) -> str | None:
    for title in titles:
        # "Limited" in a title is a format, and "Banned and restricted" does not choose between the two.
        found = {legality_status(word) for word in words(title) if word != "limited"} - {None, *but}
        if found:
            return found.pop() if len(found) == 1 else "banned"
    return None
