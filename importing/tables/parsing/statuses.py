"""What a ban list's row says of its card: a status, perhaps in the format's own word, and an amount."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

from rapidfuzz import fuzz, process

from corpus.errors import InvalidInput
from corpus.folding import name_key
from importing.tables.parsing.reader import Reader
from importing.tables.table import Row
from importing.tables.values import STATUS_OF, legality_status, line_of, truth
from importing.tables.vocabulary import words

_AMOUNT = r"(?:to )?[+−–-]?\d+(?:\.\d+)?(?: ?[^\W\d]+){0,3}"
_WITH_AMOUNT = re.compile(rf"(?:(?P<word>\D+?)[\s,:(]+)??(?P<amount>{_AMOUNT})\)?")
_SIGNED = re.compile(r"[+−–-]\d+(?: ?[^\W\d]+){0,2}|\d+ (?:points?|pts)")
_NO_COST = re.compile(r"0 ?(?:points?|pts)", re.IGNORECASE)
_NO_OWN_WORD = {"ban", "restrict", "suspend", "notlegal", "not in the format", "not in format"}
_ONLY_WATCHED = re.compile(r"watch|^un[a-z]+ed$")
_OWN_WORD = re.compile(r"[^\W\d]+(?:[ '’-][^\W\d]+){0,3}")


@dataclass(frozen=True)
class Standing:
    status: str
    label: str = ""
    amount: str = ""
    reason: str = ""
    is_guessed: bool = False
    is_rewording: bool = False


def read_standing(reader: Reader, row: Row) -> Standing:
    said, reason = reader.line(row, "status"), reader.text(row, "reason")
    is_flag = truth(said) is not None or said.lower() in ("active", "inactive")
    is_flag &= not (said.isdigit() and _counts(reader))
    worded = _worded(reader, row, said) if said and not is_flag else None
    measured = _measured(reader, row)
    flag = reader.line(row, "active") or said * is_flag
    standing = worded or measured or Standing(listed_as(reader))
    if flag or not (worded or measured):
        status = _flagged(reader, row, flag, standing.status if worded else None)
        standing = standing if status == standing.status else Standing(status)
    if standing.status == "legal" and not standing.label:
        return Standing("legal", reason=reason)
    amount = standing.amount or (measured.amount if measured else "")
    if not amount and _SIGNED.fullmatch(reason):
        amount, reason = reason, ""
    return replace(standing, amount=amount[:100], reason=reason or standing.reason)


def listed_as(reader: Reader) -> str:
    """What a list that gives no status is a list of."""
    return _titled(reader) or "banned"


def _titled(reader: Reader) -> str | None:
    table = reader.table
    return _status_in([table.sheet, table.title, PurePath(table.file).stem], ("legal",))


def _counts(reader: Reader) -> bool:
    """Whether its statuses are numbers, and not ones and noughts for yes and no."""
    return any(re.fullmatch(r"[2-9]|\d\d+", reader.line(row, "status")) for row in reader.table.rows[:500])


def _worded(reader: Reader, row: Row, said: str) -> Standing:
    parts = _WITH_AMOUNT.fullmatch(said)
    word, amount = (parts["word"] or "", parts["amount"]) if parts else (said, "")
    word, key = word.replace("_", " ").lower(), name_key(word.replace("_", " "))
    if not word:
        return Standing("legal") if _NO_COST.fullmatch(amount) else Standing("restricted", amount=amount)
    if status := legality_status(word):
        is_plain = status == "legal" or key in (*_NO_OWN_WORD, status.replace("_", " "))
        return Standing(status, "" if is_plain else word, amount)
    near = process.extractOne(key, STATUS_OF.keys(), scorer=fuzz.ratio, score_cutoff=85)
    if near or len(word) > 60 or not _OWN_WORD.fullmatch(word):
        raise InvalidInput(
            f"{reader.place(row)}: the status “{said[:40]}” is not known"
            + (f" (perhaps “{near[0]}”). " if near else ". ")
            + "Use banned, restricted, suspended, not legal, legal to lift one of those, "
            "or a short word of the format's own."
        )
    return Standing("legal" if _ONLY_WATCHED.search(key) else "restricted", word, amount, is_guessed=True)


def _measured(reader: Reader, row: Row) -> Standing | None:
    """From a limit of copies, a cost or a change of wording, where a list has those for statuses."""
    limit, number, text = reader.code(row, "limit"), reader.code(row, "amount"), reader.text(row, "text")
    if limit == "0":
        own = legality_status(text) == "banned"
        return _worded(reader, row, text.strip(". ")) if own else Standing("banned")
    if number == "0":
        if not (limit or text):
            return Standing("legal")
        number = ""
    amount = number
    if re.fullmatch(r"-?\d+", number):
        column = next(one for one in reader.layout.fields["amount"] if line_of(row.cells.get(one)))
        unit = " ".join(words(column)).replace("amount", "").replace("point value", "points")
        amount = f"{number} {unit}" if unit in ("", "points") else f"{int(number):+} {unit}"
    amount = amount.strip()
    if limit:
        return Standing("restricted", "limited", ", ".join(filter(None, [f"to {limit}", amount])), text)
    if reader.has("status") or not (amount or (text and not _titled(reader))):
        return Standing("restricted", amount=amount) if amount else None
    label = "modified" if text or amount[0] in "+-" else ""
    return Standing("restricted", label, amount, text, is_rewording=bool(text))


def _flagged(reader: Reader, row: Row, flag: str, status: str | None) -> str:
    named = _status_in(reader.layout.fields.get("active", []))
    if not flag:
        if named:  # an empty box under "Banned"
            return "banned" if named == "legal" else "legal"
        return listed_as(reader)
    active = {"active": True, "inactive": False}.get(flag.lower(), truth(flag))
    if active is None:
        if worded := legality_status(flag):
            return worded
        raise InvalidInput(f"{reader.place(row)}: “{flag[:40]}” must be yes, or no to lift a ban.")
    if named == "legal":
        return "legal" if active else status or "banned"
    return (status or named or listed_as(reader)) if active else "legal"


def _status_in(titles: list[str], but: tuple[str, ...] = ()) -> str | None:
    for title in titles:
        # "Limited" in a title is a format, and "Banned and restricted" does not choose between the two.
        found = {legality_status(word) for word in words(title) if word != "limited"} - {None, *but}
        if found:
            return found.pop() if len(found) == 1 else "banned"
    return None
