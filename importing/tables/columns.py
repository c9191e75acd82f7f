"""Recognising what a table holds, and which column feeds which field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath

from corpus.errors import InvalidInput, Remedy
from corpus.folding import fold
from importing.options import KIND_NAMES
from importing.tables.options import TableOptions
from importing.tables.records import KINDS, Kind
from importing.tables.table import Table
from importing.tables.values import legality_status, text_of
from importing.tables.vocabulary import NAMES, column_key, words

FIELDS: dict[Kind, tuple[str, ...]] = {kind: tuple(NAMES[kind]) for kind in KINDS}
# Each kind needs a column for one field of each group.
REQUIRED: dict[Kind, tuple[tuple[str, ...], ...]] = {
    "rulings": (("answer",),),
    "errata": (("after", "instruction"), ("rule", "card", "card_id")),
    "legality": (("card", "card_id"),),
    "terms": (("name",), ("definition",)),
    "cards": (("name", "original"),),
    "questions": (("question",), ("rules",)),
}
_LISTS = ("rules", "cards", "aliases")  # "Card 1" and "Card 2" both count
_TITLES: dict[Kind, str] = {
    "errata": r"errat|correction",
    "legality": r"\bban(s|ned|lists?)?\b|restricted|suspended|legality|forbidden",
    "rulings": r"ruling|faq|\bq a\b|clarification",
    "terms": r"glossar|keyword|\bterms?\b|definition",
    "cards": r"\bcard|piece",
}
_VAGUE_ANSWERS = ("comment", "text", "body", "content", "explanation")
_OF_A_SECTION = {"id", "number", "no", "ref", "title", "text", "body", "content"}
_STATS = {"cost", "power", "manacost", "attack", "health", "strength"}
_WORDS_OF_A_START = {
    "date",
    "of",
    "ruling",
    "answer",
    "answered",
    "ruled",
    "decision",
    "posted",
    "change",
    "ban",
}
_LAST_WORDS = {
    "question": ("question",),
    "answer": ("answer",),
    "ruling": ("answer",),
    "response": ("answer",),
    "url": ("url",),
    "link": ("url",),
    "card": ("cards", "card"),
    "cards": ("cards", "card"),
    "rule": ("rules", "rule"),
    "rules": ("rules", "rule"),
}


class Unrecognised(InvalidInput):
    """The columns need a kind or a mapping from the importer."""


@dataclass(frozen=True)
class Layout:
    kind: Kind
    fields: dict[str, list[str]]  # the columns of each field; a row's first filled one counts
    unused: list[str]

    def missing(self) -> list[str]:
        return [group[0] for group in REQUIRED[self.kind] if not any(field in self.fields for field in group)]


def recognise(table: Table, options: TableOptions) -> Layout:
    kind = options.kind or guess_kind(table, options)
    listed = ", ".join(table.columns[:30])
    if kind is None:
        raise Unrecognised(
            f"{table.place()}: cannot tell what this table holds from its columns ({listed}). "
            "It needs a header row such as “question, answer”.",
            code="unclear_kind",
            remedies=[
                *(
                    Remedy(f"Read it as {KIND_NAMES[kind]}", {"kind": kind})
                    for kind in _fitting(table, options)
                ),
                Remedy("Say what it holds", needs="kind"),
                Remedy("Say which column holds what", needs="mapping"),
            ],
        )
    layout = lay_out(table, kind, options.mapping)
    if missing := layout.missing():
        raise Unrecognised(
            f"{table.place()}: found no column for the {missing[0]} of these {kind} among: {listed}.",
            code="missing_column",
            remedies=[Remedy(f"Name the column of the {missing[0]}", needs="mapping")],
        )
    return layout


def lay_out(table: Table, kind: Kind, mapping: Mapping[str, str]) -> Layout:
    fields = {_field_named(kind, name): _columns_named(table, column) for name, column in mapping.items()}
    mapped = set(fields)
    free = [column for column in table.columns if not any(column in taken for taken in fields.values())]
    asking = [c for c in free if kind == "rulings" and column_key(c) in ("title", "subject", "name")]
    asking = [column for column in asking if _by_its_words(table, column, kind) == "question"]
    if asking and "question" not in {*fields, *map(column_key, free)}:  # a forum's titles are its questions
        fields["question"] = asking[:1]
        free.remove(asking[0])
    for field, names in NAMES[kind].items():
        if field in fields:
            continue
        ranked = sorted(
            (rank, n, c) for n, c in enumerate(free) if (rank := _rank(c, field, names)) is not None
        )
        chosen: list[str] = []
        for *_, column in ranked:
            if _suits(table, field, column) and (not chosen or _complements(table, field, chosen, column)):
                chosen.append(column)
                free.remove(column)
        fields[field] = chosen
    if kind in ("rulings", "errata", "legality"):
        for column in list(free):
            field = _by_its_words(table, column, kind) or ""
            if field and not fields[field] and field not in mapped and _suits(table, field, column):
                fields[field] = [column]
                free.remove(column)
    return Layout(kind, {field: columns for field, columns in fields.items() if columns}, free)


def guess_kind(table: Table, options: TableOptions) -> Kind | None:
    mapped = {column_key(name) for name, column in options.mapping.items() if column}
    keys = {column_key(column) for column in table.columns} | mapped
    fitting = _fitting(table, options)

    def has(kind: Kind, *fields: str) -> bool:
        return kind in fitting and any(field in fitting[kind].fields for field in fields)

    def named(kind: Kind, field: str) -> str:
        return column_key(fitting[kind].fields[field][0]) if has(kind, field) else ""

    title = " ".join(words(f"{table.sheet} {PurePath(table.file).stem} {table.title}"))
    titled = [kind for kind, pattern in _TITLES.items() if kind in fitting and re.search(pattern, title)]
    card_text = named("cards", "text") not in ("", "rules", "description", "desc")
    card_details = has("cards", "type", "set", "rarity") or ("cards" in fitting and bool(keys & _STATS))
    card_list = card_text and card_details
    if has("errata", "before") and (not card_list or titled[:1] == ["errata"]):
        return "errata"
    if has("cards", "original"):
        return "cards"
    if has("legality", "list"):
        return "legality"
    has_answers = named("rulings", "answer") not in ("", *_VAGUE_ANSWERS)
    # A column may be full of question marks and hold no questions, as a card's flavour does.
    asks = named("rulings", "question") in NAMES["rulings"]["question"]
    if has("rulings", "question") and (has_answers or asks or not card_details):
        return "rulings" if has_answers or not card_list else None
    if has_answers and not card_list:
        return "rulings"
    if "legality" in fitting and not card_list:
        only_names = not (card_details or has("cards", "text") or titled[:1] == ["cards"])
        if (options.format and only_names) or _lists_bans(table, fitting["legality"]):
            return "legality"
    if "terms" in fitting and keys & {"term", "keyword", "word", "definition", "meaning"} and not card_list:
        return "terms"
    if titled and not (card_list and titled[0] in ("errata", "legality", "rulings")):
        return titled[0]
    if "terms" in fitting and "description" in keys and keys <= {"id", "uniqueid", "name", "description"}:
        return "terms"
    if named("cards", "name") == "title" and not card_details and keys <= _OF_A_SECTION:
        return None  # Titles and texts may as well be rules or terms.
    names_others = named("legality", "card") == "card" or has("legality", "limit", "amount")
    if options.format and has("legality", "text") and names_others and not card_details:
        return None  # Its texts may be the cards' own, or a format's changes to them.
    if has("cards", "text", "type", "rarity") or card_details:
        return "cards"
    commented = named("rulings", "answer") in ("comment", "explanation") and has("rulings", "rules")
    on_cards = has("rulings", "cards", "card_id") and _mostly_has(table, fitting["rulings"].fields["answer"])
    return "rulings" if commented or on_cards else None


def _mostly_has(table: Table, columns: list[str]) -> bool:
    return sum(not row.cells.keys().isdisjoint(columns) for row in table.rows) * 2 >= len(table.rows)


def _fitting(table: Table, options: TableOptions) -> dict[Kind, Layout]:
    """The kinds for which it has the columns."""
    return {
        kind: layout
        for kind in KINDS
        if all(_find_field(kind, name) for name in options.mapping)
        and not (layout := lay_out(table, kind, options.mapping)).missing()
    }


def _by_its_words(table: Table, column: str, kind: Kind) -> str | None:
    """For names that are on no list: "Your question", "Date of ruling", or a column full of questions."""
    parts = words(column) or [""]
    if kind == "rulings" and not {"flavor", "flavour", "lore"} & {*parts}:
        cells = [text_of(row.cells[column]) for row in table.rows[:50] if column in row.cells]
        if sum(cell.endswith(("?", "？")) for cell in cells) * 2 > len(cells):
            return "question"
    if {"image", "img", "art", "is", "has"} & {*parts}:
        return None
    if "date" in (parts[0], parts[-1]):
        return "date" if {*parts} <= _WORDS_OF_A_START else None
    return next((field for field in _LAST_WORDS.get(parts[-1], ()) if field in NAMES[kind]), None)


def _lists_bans(table: Table, layout: Layout) -> bool:
    if any(field in layout.fields for field in ("format", "announced", "until")):
        return True
    statuses = [
        row.cells.get(column) for column in layout.fields.get("status", []) for row in table.rows[:50]
    ]
    return any(legality_status(text_of(status)) for status in statuses) or any(
        column_key(column) not in ("active", "isactive") for column in layout.fields.get("active", [])
    )


def _rank(column: str, field: str, names: list[str]) -> int | None:
    key = column_key(column)
    if field in _LISTS:
        key = key.rstrip("0123456789")
    if key in names:
        return names.index(key)
    if field == "official" and key.endswith(("rulesteamverified", "isofficial")):
        return len(names)
    return None


def _suits(table: Table, field: str, column: str) -> bool:
    """Lists of objects and single values go by the same names: "rulings" may be either."""
    values = [row.cells[column] for row in table.rows if column in row.cells]
    if field == "legalities":
        return all(isinstance(value, dict) for value in values)
    if field in ("faces", "rulings", "printings"):
        return all(isinstance(value, list) for value in values)
    if field == "answer":
        return not any(isinstance(value, list) and isinstance(value[0], dict) for value in values)
    return True


def _complements(table: Table, field: str, chosen: list[str], column: str) -> bool:
    """A second column serves a list, or a field for which each row fills only one of the two."""
    if field in _LISTS:
        return column_key(column).rstrip("0123456789s") == column_key(chosen[0]).rstrip("0123456789s")
    if field not in ("answer", "question", "text", "date"):
        return False
    if field == "answer" and column_key(column) in _VAGUE_ANSWERS and table.unit == "row":
        return False  # a comment on a question that has no answer yet
    filled = [row for row in table.rows if column in row.cells]
    return bool(filled) and not any(other in row.cells for row in filled for other in chosen)


def _find_field(kind: Kind, name: str) -> str | None:
    key = column_key(name)
    exact = (field for field in NAMES[kind] if column_key(field) == key)
    return next(exact, None) or next((field for field, names in NAMES[kind].items() if key in names), None)


def _field_named(kind: Kind, name: str) -> str:
    field = _find_field(kind, name)
    if field is None:
        raise InvalidInput(
            f"{kind.capitalize()} have no field “{name}”. They have: {', '.join(FIELDS[kind])}."
        )
    return field


def _columns_named(table: Table, name: str) -> list[str]:
    if not name:
        return []
    for form in (str, fold, column_key):
        for column in table.columns:
            if form(column) == form(name):
                return [column]
    raise Unrecognised(
        f"{table.place()} has no column “{name}”. It has: {', '.join(table.columns[:30])}.",
        code="missing_column",
        remedies=[Remedy("Name one of those", needs="mapping")],
    )
