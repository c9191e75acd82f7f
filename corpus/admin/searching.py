"""Search that ignores case and accents, the same way on every database."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.contrib.admin.utils import get_fields_from_path
from django.db.models import JSONField, Q, QuerySet

from corpus.folding import fold

MAX_QUERY = 200
_JOINED = {"ss": "ßẞ", "fi": "ﬁ", "fl": "ﬂ", "ff": "ﬀ"}
_MARKS = "[\u0300-\u036f\u00ad]*"


def words_in(query: str) -> list[str]:
    """A phrase in double quotes is one word."""
    typed = query[:MAX_QUERY].replace("\0", "")
    found = (quoted or word for quoted, word in re.findall(r'"([^"]+)"|(\S+)', typed))
    return [word.strip() for word in found if fold(word)][:10]


def matching(rows: QuerySet[Any], fields: Sequence[str], query: str) -> QuerySet[Any]:
    """The rows that have each word in one of these fields."""
    # SQLite stores JSON with its accents escaped, so lists such as aliases are searched here instead.
    lists = [name for name in fields if isinstance(get_fields_from_path(rows.model, name)[-1], JSONField)]
    listed = [
        (pk, fold(" ".join(map(str, values or ()))))
        for name in lists
        for pk, values in rows.exclude(**{name: []}).values_list("pk", name)
    ]
    found = rows
    for word in words_in(query):
        anywhere = Q(pk__in=[pk for pk, text in listed if fold(word) in text])
        for name in fields:
            if name not in lists:
                anywhere |= Q(**{f"{name}__regex": _pattern(word)})
        found = found.filter(anywhere)
    return found


def _pattern(word: str) -> str:
    """Each letter stands for all its forms. SQLite and PostgreSQL read such a pattern alike."""
    folded = "".join(map(_base, word))
    return "".join(map(_piece, re.findall(rf"{'|'.join(_JOINED)}|\s+|.", folded)))


def _base(char: str) -> str:
    """Hangul and kana come apart when folded, and would then match no stored text."""
    key = fold(char)
    return key if (len(key) < 2 or key in _JOINED) and not char.isspace() else char


def _piece(letters: str) -> str:
    if letters.isspace():
        return r"\s+"
    apart = "".join(f"[{re.escape(_forms().get(char, char))}]{_MARKS}" for char in letters)
    return f"(?:{apart}|[{_JOINED[letters]}])" if letters in _JOINED else apart


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = {}
    for char in map(chr, [*range(0x21, 0x2070), 0x2212]):
        if len(key := fold(char)) == 1:
            forms[key] = forms.get(key, "") + char
    return forms
