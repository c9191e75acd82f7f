"""Rows of a card list. A row is one printing; `planning.card_groups` finds those of the same card."""

import datetime
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from corpus.folding import fold, name_key
from corpus.namesakes import SUBTITLES
from importing.tables.columns import lay_out
from importing.tables.files.json_lists import flattened
from importing.tables.parsing.reader import SPREADSHEET_ERROR, Reader
from importing.tables.parsing.rulings import read_ruling
from importing.tables.records import CardRecord, CardRef, LegalityRecord, PrintingRecord, Records
from importing.tables.table import Row
from importing.tables.values import is_nothing, legality_status, line_of, split_list, text_of
from importing.tables.vocabulary import NAMES, column_key, words

# About one printing, a shop or the source's own database, and not about the card.
_NOT_OF_THE_CARD = re.compile(
    r"(^|_)(urls?|uris?|links?_to|images?|img|thumbnail|prices?|stripped|raw|artists?|illustrators?|illustration|"
    r"foil|nonfoil|foiling|finishes|promo|frame|border|watermark|lang|language|released?|reprint|digital|oversized|"
    r"booster|textless|variation|variant|art|preview|rank|set|pack|printed|created|updated|modified|date|year|"
    r"quantity|qty|count_owned|position|object|games|reserved|spotlight|highres|stamp|where_to_get|pronunciation|"
    r"collector|uuid|identifiers|slug|column|legalities)(_|$)|_ids$"
)
_OPAQUE = re.compile(r"\d{4,}|[\da-f-]{20,}|https?://\S+")
_PROSE = re.compile(
    r"(^|_)(flavou?r|text|effect|ability|abilities|description|reminder|lore|trigger|attacks)(_|$)"
)
_OF_ANY_FACE = {"name", "title", "text", "oracle_text", "type_line", "type", "id"}


class CardReader:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.extras: dict[str, str] = {}
        self.prose: set[str] = set()
        self.printing_column = next(iter(reader.layout.fields.get("printing", [])), None)
        self.has_ids = self._ids_name_cards()
        id_key = column_key(reader.layout.fields["id"][0]) if self.has_ids else ""
        for column in reader.layout.unused:
            self._sort_column(column)
        self.distinct = self.has_ids and (
            id_key in ("oracleid", "uniqueid") or self.printing_column is not None
        )
        if id_key in ("number", "no", "num") and reader.has("set"):
            self.has_ids = self.distinct = False  # it counts within a set, and the next file may hold another

    def _ids_name_cards(self) -> bool:
        """False where one number goes with several names, as a number within a set does."""
        if not self.reader.has("id"):
            return False
        names = defaultdict(set)
        for row in self.reader.table.rows:
            names[self.reader.code(row, "id")].add(name_key(self.reader.name(row, "name")))
        names.pop("", None)
        return sum(len(group) > 1 for group in names.values()) <= len(names) // 10

    def _sort_column(self, column: str) -> None:
        name = re.sub(r"^(stats|text|attributes)_(?=.)", "", "_".join(words(column)))
        values = [row.cells[column] for row in self.reader.table.rows if column in row.cells]
        if name in ("id", "uuid", "code") and self.has_ids and not self.printing_column:
            self.printing_column = column
        if not values or not name or name in ("id", "code", "number") or _NOT_OF_THE_CARD.search(name):
            return
        if all(
            isinstance(value, str) and _OPAQUE.fullmatch(value) for value in values[:20]
        ) and name.endswith("id"):
            return
        if name.endswith("_id") and not any(
            isinstance(value, str) and not value.isdigit() for value in values[:20]
        ):
            return
        if all(isinstance(value, str) and value.startswith("http") for value in values[:20]):
            return
        structured = any(isinstance(value, list) and isinstance(value[0], dict) for value in values)
        if structured and not re.fullmatch(r"abilities|attacks|effects|weaknesses|resistances", name):
            return
        self.extras[column] = name.removesuffix("_id")
        sentences = any(
            isinstance(value, str) and (len(value) > 120 or value.endswith(".")) for value in values
        )
        if structured or (sentences and (_PROSE.search(name) or max(len(str(v)) for v in values) > 120)):
            self.prose.add(column)

    def read(self, row: Row) -> None:
        reader = self.reader
        name = reader.name(row, "name")
        original = reader.code(row, "original")
        if not (name or original):
            reader.notice(row, "left out, because it has no name.")
            return
        text = reader.text(row, "text")
        card = CardRecord(
            reader.place(row),
            name,
            reader.code(row, "id") if self.has_ids else "",
            self.distinct,
            ", ".join(filter(None, reader.text(row, "type").split("\n"))),
            "" if is_nothing(text) else text,
            aliases=split_list(reader.raw(row, "aliases")),
            printings=self._printings(row),
            original="" if original == reader.code(row, "id") else original,
            date=reader.date(row, "date"),
        )
        for column, extra in self.extras.items():
            value = row.cells.get(column)
            if value is None or (isinstance(value, str) and is_nothing(value.strip())):
                continue
            if isinstance(value, str) and SPREADSHEET_ERROR.fullmatch(value):
                reader.notice(row, f"its {column} is the spreadsheet error {value}, and was left out.")
            elif column in self.prose:
                reader.check_length(row, column, box := text_of(value))
                card.texts[extra] = reader.cleaned(box)
            else:
                card.stats[extra] = _stat(value)
        subtitles = [card.stats.get(part) for part in SUBTITLES]
        card.aliases += [f"{name} {subtitle}" for subtitle in subtitles if name and isinstance(subtitle, str)]
        self._add_faces(card, reader.raw(row, "faces") or [])
        reader.check_length(row, "text", card.text)
        reader.records.cards.append(card)
        self._add_legalities(row, card)
        self._add_rulings(row, card)

    def _printings(self, row: Row) -> list[PrintingRecord]:
        reader = self.reader
        if listed := reader.raw(row, "printings"):
            return [_listed_printing(part) for part in listed]
        number = reader.code(row, "collector_number") or ("" if self.has_ids else reader.code(row, "id"))
        sets = [
            line_of(row.cells[c])
            for c in row.cells
            if column_key(c) in ("set", "setcode", "setid", "packcode")
        ]
        set_name = reader.line(row, "set")
        code = reader.code(row, "printing")
        if not code and number:
            code = "-".join(filter(None, [sets[0].upper() if sets else set_name, number]))
        code = (
            code or line_of(row.cells.get(self.printing_column or "")) or reader.code(row, "id") or set_name
        )
        image = reader.code(row, "image") or _image_of(reader.raw(row, "faces") or [])
        printing = PrintingRecord(code, set_name, reader.line(row, "rarity"), image, number)
        return [printing] if printing != PrintingRecord() else []

    def _add_faces(self, card: CardRecord, faces: list[Any]) -> None:
        texts = [card.text] if card.text else []
        for face in faces:
            if isinstance(face, dict):
                about = {column_key(key): text_of(value) for key, value in face.items()}
                name = about.get("name") or about.get("title", "")
                text = self.reader.cleaned(about.get("oracletext") or about.get("text", ""))
                if name and name != card.name:
                    card.aliases.append(name)
                if text and text not in texts:
                    texts.append(f"{name}: {text}" if name else text)
                type_line = about.get("typeline") or about.get("type", "")
                card.faces.append({"name": name, "type_line": type_line, "stats": self._stats_of(face)})
        card.text = "\n\n".join(texts)

    def _stats_of(self, face: dict[str, Any]) -> dict[str, Any]:
        stats = {}
        for key, value in face.items():
            name = "_".join(words(key))
            is_other = name in _OF_ANY_FACE or name.endswith("_id") or _NOT_OF_THE_CARD.search(name)
            if name and not (is_other or isinstance(value, dict) or is_nothing(text_of(value))):
                stats[name] = self.reader.cleaned(text_of(value)) if _PROSE.search(name) else _stat(value)
        return stats

    def _add_legalities(self, row: Row, card: CardRecord) -> None:
        for name, said in (self.reader.raw(row, "legalities") or {}).items():
            if status := legality_status(line_of(said)):
                self.reader.records.legality.append(
                    LegalityRecord(
                        card.place,
                        CardRef(card.name, card.key),
                        name.replace("_", " ").title() if name.islower() else name,
                        status,
                        date=self.reader.options.effective,
                        snapshot=True,
                    )
                )

    def _add_rulings(self, row: Row, card: CardRecord) -> None:
        listed = [
            part if isinstance(part, dict) else {"answer": part}
            for part in self.reader.raw(row, "rulings") or []
        ]
        if not listed:
            return
        columns = list(dict.fromkeys(key for part in listed for key in part))
        rows = [Row(row.number, {key: cell for key, cell in part.items() if cell}) for part in listed]
        table = replace(self.reader.table, columns=columns, rows=rows)
        found = Records()
        reader = Reader(table, lay_out(table, "rulings", {}), self.reader.options, found)
        for one in rows:
            read_ruling(reader, one)
        for ruling in found.rulings:
            ruling.cards, ruling.headings = [CardRef(card.name, card.key)], []
        self.reader.records.extend(found)


def _image_of(faces: list[Any]) -> str:
    """That of its front."""
    front = faces[0] if faces and isinstance(faces[0], dict) else {}
    cells = {column_key(column): cell for column, cell in flattened(front)}
    return next((line_of(cells[key]) for key in NAMES["cards"]["image"] if key in cells), "")


def _listed_printing(part: Any) -> PrintingRecord:
    if not isinstance(part, dict):
        return PrintingRecord(line_of(part))
    about = {column_key(key): line_of(value) for key, value in part.items()}

    def first(*keys: str) -> str:
        return next((about[key] for key in keys if about.get(key)), "")

    return PrintingRecord(
        first("code", "id", "setcode", "set"),
        first("setname", "set", "setid"),
        first("rarity", "setrarity"),
        first("imageurl", "image"),
    )


def _stat(value: Any) -> Any:
    """The same from a CSV file as from a spreadsheet or JSON: 3 is a number, and "+3" and "03" are text."""
    if isinstance(value, bool):
        return value
    if isinstance(value, list):
        return [_stat(part) for part in value]
    text = text_of(value) if isinstance(value, datetime.date) else line_of(value)
    number = fold(text)
    if re.fullmatch(r"-?(0|[1-9][0-9]{0,14})(\.0+)?", number) and not re.search("[①-⓿²³¹]", text):
        return int(float(number))
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return float(number) if re.fullmatch(r"-?(0|[1-9]\d{0,9})\.\d{0,4}[1-9]", number) else text
