"""What one cell means, however it was typed."""

import datetime
import re
import unicodedata
from typing import Any

from corpus.folding import name_key
from rulings.spreadsheets import FORMULA

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None, "\xad": None})
_NOTHING = {"", "-", "--", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan", "\\n"}
_YES = {
    "yes",
    "y",
    "true",
    "t",
    "1",
    "x",
    "✓",
    "✔",
    "☑",
    "✅",
    "ja",
    "oui",
    "si",
    "sim",
    "wahr",
    "vrai",
    "verdadero",
    "on",
}
_NO = {
    "no",
    "n",
    "false",
    "f",
    "0",
    "✗",
    "✘",
    "☐",
    "❌",
    "nein",
    "non",
    "nao",
    "falsch",
    "faux",
    "falso",
    "off",
}
_STATUSES = {
    "banned": "banned, ban, forbidden, prohibited, illegal",
    "restricted": "restricted, restrict, limited, semi limited, semilimited",
    "suspended": "suspended, suspend",
    "not_legal": "not legal, notlegal, rotated, rotated out, retired, not in the format, not in format",
    "legal": "legal, unbanned, unban, un banned, unrestricted, unrestrict, unsuspended, "
    "unlimited, allowed, lifted, ban lifted, reinstated, no longer banned, no longer restricted",
}
STATUS_OF = {word: status for status, names in _STATUSES.items() for word in names.split(", ")}


def text_of(value: Any) -> str:
    if isinstance(value, str):
        text = value.replace("\r\n", "\n").replace("\r", "\n").replace("\x0b", "\n")
        text = _CONTROL.sub("", text).strip()
        # An export puts an apostrophe before what a spreadsheet would run.
        return text[1:] if text.startswith("'") and FORMULA.match(text) else text
    if value is None:
        return ""
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if isinstance(value, dict):
        return " ".join(filter(None, (line_of(part) for part in value.values())))
    return str(value)


def tidy(text: str) -> str:
    """Without the differences that cannot be seen: special spaces, and accents typed apart from letters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_SPACES))


def line_of(value: Any) -> str:
    return " ".join(tidy(text_of(value)).split())


def is_nothing(text: str) -> bool:
    """For the placeholders that people leave in cells where no prose is expected."""
    return text.lower() in _NOTHING


def truth(text: str) -> bool | None:
    word = name_key(text)
    return True if word in _YES else False if word in _NO else None


def legality_status(text: str) -> str | None:
    return STATUS_OF.get(name_key(text.replace("_", " ")))


def split_list(value: Any) -> list[str]:
    parts = map(line_of, value) if isinstance(value, list) else re.split(r"[,;|\n]", text_of(value))
    return list(dict.fromkeys(part.strip() for part in parts if not is_nothing(part.strip())))
