"""Rulings and errata as CSV, which a spreadsheet opens safely and `ingest` reads back unchanged."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from django.db.models import QuerySet

from corpus.folding import fingerprint
from corpus.models import Card, Game, Section
from rulings.citations import Citer
from rulings.models import Citation, Erratum, Ruling
from rulings.review import WITH_CITATIONS

FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
EXPORTED: dict[str, tuple[str, ...]] = {
    "rulings": (
        *("number", "question", "answer", "rules", "book", "cards", "topic", "kind", "official"),
        *("source", "url", "date", "status", "status_note", "id"),
    ),
    "errata": (
        *("rule", "book", "card", "field", "before", "after", "date", "revoked", "note"),
        *("source", "url", "status", "id"),
    ),
}


_WORDING = {"rulings": ("question", "answer"), "errata": ("before", "after")}
_EXPORT_ID = re.compile(r"rs-([\w-]{1,16})-([0-9a-f]{8,})")
_MARK = 6  # hexadecimal digits for each cell


def rulings_csv(game: Game, rulings: QuerySet[Ruling] | None = None) -> str:
    """All the game's, drafts included, unless `rulings` narrows them. Write it as UTF-8 with `newline=""`."""
    chosen = (Ruling.objects.all() if rulings is None else rulings).filter(game=game).order_by("pk")
    return _csv(
        "rulings", Cells(game), chosen.prefetch_related(None).prefetch_related(WITH_CITATIONS).iterator(500)
    )


def errata_csv(game: Game, errata: QuerySet[Erratum] | None = None) -> str:
    """As `rulings_csv`."""
    chosen = (Erratum.objects.all() if errata is None else errata).filter(game=game).order_by("pk")
    return _csv("errata", Cells(game), chosen.select_related("card", "book"))


class Cells:
    """An item's cells by column, with its rules and cards written so that an import finds the same ones."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def of(self, item: Ruling | Erratum) -> dict[str, str]:
        kind, cells = (
            ("rulings", self._ruling(item)) if isinstance(item, Ruling) else ("errata", self._erratum(item))
        )
        return {column: str(cell or "") for column, cell in zip(EXPORTED[kind][:-1], cells, strict=True)}

    def _ruling(self, ruling: Ruling) -> list[object]:
        citations = ruling.citations.all()
        rules = [
            self.rule(cited.lineage_id, cited.cited_as, cited.book.slug if cited.book else "", ruling.date)
            for cited in citations
            if cited.kind == Citation.Kind.RULE
        ]
        one_book = len({book for book, _ in rules}) == 1
        return [
            *(ruling.number, ruling.question, ruling.answer),
            "; ".join(ref if one_book or not book else f"{book}: {ref}" for book, ref in rules),
            rules[0][0] if one_book else "",
            "\n".join(self.card(c.card, c.cited_as) for c in citations if c.kind == Citation.Kind.CARD),
            *(ruling.topic, ruling.kind, "yes" if ruling.authority == Ruling.Authority.OFFICIAL else "no"),
            *(ruling.source_name, ruling.source_url, ruling.date, ruling.status, ruling.status_note),
        ]

    def _erratum(self, erratum: Erratum) -> list[object]:
        book = ref = card = ""
        if erratum.card or (erratum.cites_card and not erratum.lineage_id):
            card = self.card(erratum.card, erratum.cited_as)
        else:
            book = erratum.book.slug if erratum.book else ""
            book, ref = self.rule(erratum.lineage_id, erratum.cited_as, book, erratum.effective_date)
        return [
            *(ref, book, card, erratum.field, erratum.before, erratum.after),
            *(erratum.effective_date, erratum.revoked_date, erratum.note),
            *(erratum.source_name, erratum.source_url, "draft" if erratum.is_draft else "published"),
        ]

    @cached_property
    def _citer(self) -> Citer:
        return Citer(self._game)

    @cached_property
    def _namesakes(self) -> Counter[str]:
        return Counter(self._game.cards.values_list("name_key", flat=True))

    def rule(
        self, lineage_id: int | None, cited_as: str, book: str, day: datetime.date | None
    ) -> tuple[str, str]:
        """Its book and its number on that day, which is what a row's numbers are taken to mean."""
        rules = self._citer.rules_on(day)
        if rule := rules.locate(lineage_id):
            return rules.edition_of(rule).book.slug, rule.ref
        if not cited_as:
            sections = Section.objects.filter(lineage=lineage_id).order_by("-edition")
            cited_as = sections.values_list("ref", flat=True).first() or ""
        # Its rule is not in that day's edition, where another may have its number.
        taken = [other for other in rules.find(cited_as) if lineage_id and other.lineage_id != lineage_id]
        return book, former_number(cited_as) if taken else cited_as

    def card(self, card: Card | None, cited_as: str) -> str:
        if card is None:
            return cited_as
        return f"{card.name} ({card.code})" if self._namesakes[card.name_key] > 1 else card.name


def _csv(kind: str, cells: Cells, items: Iterable[Ruling | Erratum]) -> str:
    # The byte-order mark makes Excel read UTF-8. With every cell quoted, no other separator can split one.
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(EXPORTED[kind])
    for item in items:
        row = cells.of(item)
        # The id names the item, and says what each cell held, so that an import can tell what was changed.
        item_id = f"rs-{item.uid}-{''.join(fingerprint(cell)[:_MARK] for cell in row.values())}"
        writer.writerow([*map(as_inert_text, row.values()), item_id])
    return "\ufeff" + out.getvalue()


def exported_uid(key: str) -> str:
    """The uid of the item that an exported row is, or nothing for any other id."""
    return match[1] if (match := _EXPORT_ID.fullmatch(key)) else ""


def changed_columns(key: str, cells: Mapping[str, str]) -> set[str]:
    """Those of `cells` that may not be as they were when the row with this id was exported."""
    marks, kind = key.rpartition("-")[2], "errata" if cells.keys() & _WORDING["errata"] else "rulings"
    columns = EXPORTED[kind][:-1]
    if len(marks) != _MARK * len(columns):  # Version 1 of the export has one mark, for the wording alone.
        is_same = marks == fingerprint(*(cells.get(column, "") for column in _WORDING[kind]))[:8]
        return cells.keys() - set(_WORDING[kind] if is_same else ())
    was = {column: marks[at * _MARK : (at + 1) * _MARK] for at, column in enumerate(columns)}
    return {column for column, cell in cells.items() if fingerprint(cell)[:_MARK] != was[column]}


def former_number(cited_as: str) -> str:
    """How an export cites a rule that has gone, so that no import takes the new holder of its number."""
    return f"formerly numbered “{cited_as}”"


def as_inert_text(text: str) -> str:
    """A cell that no spreadsheet runs, and that an import turns back into `text`."""
    return f"'{text}" if FORMULA.match(text) else text
