"""Rows of rulings and errata."""

from dataclasses import replace
from pathlib import PurePath

from corpus.folding import name_key
from importing.tables.instructions import read_instruction
from importing.tables.parsing.credits import Credit, closing_credit
from importing.tables.parsing.markup import split_credit
from importing.tables.parsing.reader import Reader
from importing.tables.parsing.splitting import is_empty, pieces_of
from importing.tables.parsing.styled import Styled
from importing.tables.records import CardRef, ErratumRecord, RulingRecord
from importing.tables.table import Row
from importing.tables.values import is_nothing, truth

_AUTHORITIES = {"official": True, "publisher": True, "community": False, "unofficial": False, "fan": False}
_KINDS = ("card", "general", "policy")
_STATUSES = {
    "published": "published, active, approved, current, final, live, answered, valid, confirmed, applied",
    "draft": "draft, unpublished, hidden, wip, proposed",
    "in_review": "in review, review, pending, needs review, under review, open",
    "withdrawn": "withdrawn, retracted, rescinded, revoked, obsolete, outdated, deprecated, "
    "deleted, rejected, inactive, archived, superseded, replaced, overturned, reversed",
}
_STATUS_OF = {word: status for status, names in _STATUSES.items() for word in names.split(", ")}


def read_ruling(reader: Reader, row: Row) -> None:
    question, answer = reader.written(row, "question"), reader.written(row, "answer")
    source, link = reader.source(row)
    if not (reader.verbatim or source):
        source, credited, rest = split_credit(question or answer)
        question, answer = (rest, answer) if question else ("", rest)
        link = link or reader.address(credited)
    if not (plain := reader.cleaned(answer)):
        reader.notice(row, "left out, because it has no answer.")
        return
    topic, kind = reader.line(row, "topic"), reader.line(row, "kind").lower()
    cards = reader.cards(row, "cards")
    status = _status(reader, row)
    # With no column for cards, the topic, the sheet or the file may be named after one.
    headings = [topic, reader.table.sheet or reader.table.only_sheet, PurePath(reader.table.file).stem]
    headings = [] if reader.has("cards") or reader.has("card_id") else list(filter(None, headings))
    official = _said_official(reader, row)
    whole = RulingRecord(
        reader.place(row),
        plain,
        "" if is_nothing(question) else reader.cleaned(question, keep_addresses=False),
        key=reader.code(row, "id"),
        number=reader.code(row, "number"),
        kind=kind if kind in _KINDS else "",
        topic=topic,
        headings=headings,
        cards=cards,
        rules=reader.rules(row, "rules"),
        official=reader.options.official if official is None else official,
        says_authority=official is not None,
        source_name=source,
        source_url=link,
        date=reader.date(row, "date") or reader.options.effective,
        status="" if status == "published" else status,
        status_note=reader.text(row, "status_note"),
        has_own_date=bool(reader.date(row, "date")),
        cells=reader.exported_cells(row),
    )
    question = "" if is_nothing(question) else question
    reader.records.rulings += (
        [whole] if reader.verbatim else _rulings_in(reader, row, whole, question, answer)
    )


def _rulings_in(
    reader: Reader, row: Row, whole: RulingRecord, question: str, answer: str
) -> list[RulingRecord]:
    """`question` and `answer` are the entry as written."""
    styled = Styled()
    records: list[RulingRecord] = []
    pieces = pieces_of(styled.signed(question), styled.signed(answer))
    for place, piece in enumerate(pieces, 1):
        (asked, phrases), (said, more) = (
            styled.read(piece.question, "question"),
            styled.read(piece.answer, "answer"),
        )
        credit = Credit(said) if whole.source_name else closing_credit(said)
        if is_empty(credit.rest):
            continue
        is_official = credit.is_official and not (whole.says_authority or reader.options.is_unofficial)
        records.append(
            replace(
                whole,
                question=asked,
                answer=credit.rest,
                key=f"{whole.key}/{place}" if whole.key and records else whole.key,
                source_name=whole.source_name or credit.source,
                official=whole.official or is_official,
                formatting=phrases + more,
            )
        )
    for words in styled.struck:
        reader.notice(row, f"left out what is struck out: “{' '.join(words.split())[:60]}”.")
    if not (records or styled.struck):
        reader.notice(row, "left out, because it has no answer.")
    if records == [whole]:
        return records
    return [replace(record, whole=whole, is_part=len(records) > 1) for record in records]


def _said_official(reader: Reader, row: Row) -> bool | None:
    said = reader.line(row, "official")
    official = _AUTHORITIES.get(name_key(said), truth(said))
    if official is not None:
        return official
    if said:
        taken = "official" if reader.options.official else "community"
        reader.notice(
            row, f"“{said[:40]}” does not say whether the ruling is official (yes or no). It is {taken}."
        )
        return reader.options.official
    # Whether a ruling is official can be said in place of its source, or of its type.
    words = (name_key(reader.line(row, field)) for field in ("source", "kind", "status"))
    return next((_AUTHORITIES[word] for word in words if word in _AUTHORITIES), None)


def _status(reader: Reader, row: Row) -> str:
    said = name_key(reader.line(row, "status").replace("_", " "))
    if not said or said in _AUTHORITIES:
        return ""
    if said not in _STATUS_OF:
        reader.notice(row, f"the status “{said[:40]}” is not known, and was ignored.")
    return _STATUS_OF.get(said, "")


def read_erratum(reader: Reader, row: Row) -> None:
    before, after = reader.text(row, "before"), reader.text(row, "after")
    note = reader.text(row, "note")
    if not reader.has("after") and (after := reader.text(row, "instruction")) and not before:
        instruction = read_instruction(after)
        if instruction.old or (instruction.new and instruction.action):
            before, after, note = instruction.old, instruction.new, note or after
    cards, rules = reader.cards(row, "card"), reader.rules(row, "rule")
    if not (before or after):
        reader.notice(row, "left out, because it has neither the old wording nor the new.")
        return
    if not (cards or rules):
        reader.notice(row, "left out, because it names no rule or card.")
        return
    if not after and not reader.verbatim:
        reader.notice(row, f"has no new wording, so it strikes out “{before[:60]}”.")
    if cards and rules:
        reader.notice(
            row, f"names both a card and the rule {rules[0].text}. It was taken to change the card."
        )
    source, link = reader.source(row)
    revoked, status = reader.date(row, "revoked"), _status(reader, row)
    if status == "withdrawn" and not revoked:
        reader.notice(row, "is no longer in force, but has no date of revocation, so it was kept as a draft.")
    for subject in cards or rules:
        card = subject if isinstance(subject, CardRef) else None
        reader.records.errata.append(
            ErratumRecord(
                reader.place(row),
                before,
                after,
                card,
                None if isinstance(subject, CardRef) else subject,
                key=reader.code(row, "id"),
                card_field=reader.line(row, "field") if card else "",
                date=reader.date(row, "date") or reader.options.effective,
                revoked=revoked,
                note=note,
                source_name=source,
                source_url=link,
                is_draft=status in ("draft", "in_review") or (status == "withdrawn" and not revoked),
                has_own_date=bool(reader.date(row, "date")),
                cells=reader.exported_cells(row),
            )
        )
