"""Rows of a ban list."""

from dataclasses import asdict

from corpus.errors import InvalidInput, Remedy
from importing.tables.parsing.reader import Reader
from importing.tables.parsing.statuses import listed_as, read_standing
from importing.tables.records import LegalityRecord
from importing.tables.table import Row
from importing.tables.values import split_list


def read_legality(reader: Reader, row: Row) -> None:
    cards = reader.cards(row, "card")
    if not cards:
        reader.notice(row, "left out, because it names no card.")
        return
    is_stated = reader.has("active") or any(reader.code(row, one) for one in ("status", "limit", "amount"))
    if not is_stated and reader.is_used("status"):
        reader.notice(row, "left out, because it has no status, though other rows have.")
        return
    formats = split_list(reader.raw(row, "format")) or split_list([reader.options.format])
    formats = formats or split_list([reader.line(row, "list")])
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
    standing = read_standing(reader, row)
    status, announced, until = standing.status, reader.date(row, "announced"), reader.date(row, "until")
    date = reader.date(row, "date") or reader.options.effective or announced
    if status == "legal" and not date:  # Its one date is that of the unban.
        date, until = until, None
    link = reader.address(reader.code(row, "url"))
    for card in cards:
        for name in formats:
            entry = LegalityRecord(
                reader.place(row),
                card,
                name,
                **asdict(standing),
                key=reader.code(row, "id") if len(cards) * len(formats) == 1 else "",
                date=date,
                announced=announced,
                source_url=link,
                is_partial=reader.table.is_partial,
                is_of_one_status=not any(map(reader.has, ("status", "limit", "amount", "text"))),
            )
            reader.records.legality.append(entry)
            if until:
                # A row that says "unbanned" and gives both dates tells of the ban as well.
                entry.status = listed_as(reader) if status == "legal" else status
                lifted = LegalityRecord(entry.place, card, name, "legal", date=until, source_url=link)
                reader.records.legality.append(lifted)
