"""Rulings and errata as CSV, which a spreadsheet opens safely and `ingest` reads back unchanged."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from corpus.folding import fingerprint
from corpus.models import Card, Game, ImportedItem, Section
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


def rulings_csv(game: Game, rulings: QuerySet[Ruling] | None = None) -> str:
    """All the game's, drafts included, unless `rulings` narrows them. Write it as UTF-8 with `newline=""`."""
    names = _Names(game)
    rows = []
    chosen = Ruling.objects.all() if rulings is None else rulings
    for ruling in (
        chosen.filter(game=game).order_by("pk").prefetch_related(None).prefetch_related(WITH_CITATIONS)
    ):
        citations = ruling.citations.all()
        rules = [
            names.rule(cited.lineage_id, cited.cited_as, cited.book.slug if cited.book else "", ruling.date)
            for cited in citations
            if cited.kind == Citation.Kind.RULE
        ]
        one_book = len({book for book, _ in rules}) == 1
        rows.append(
            [
                ruling.number,
                ruling.question,
                ruling.answer,
                "; ".join(ref if one_book or not book else f"{book}: {ref}" for book, ref in rules),
                rules[0][0] if one_book else "",
                "\n".join(names.card(c.card, c.cited_as) for c in citations if c.kind == Citation.Kind.CARD),
                ruling.topic,
                ruling.kind,
                "yes" if ruling.authority == Ruling.Authority.OFFICIAL else "no",
                ruling.source_name,
                ruling.source_url,
                ruling.date,
                ruling.status,
                ruling.status_note,
                export_id(ruling, ruling.question, ruling.answer),
            ]
        )
    return _csv(EXPORTED["rulings"], rows)


def errata_csv(game: Game, errata: QuerySet[Erratum] | None = None) -> str:
    """As `rulings_csv`."""
    names = _Names(game)
    rows = []
    chosen = Erratum.objects.all() if errata is None else errata
    for erratum in chosen.filter(game=game).order_by("pk").select_related("card", "book"):
        book = ref = card = ""
        if erratum.card or (erratum.cites_card and not erratum.lineage_id):
            card = names.card(erratum.card, erratum.cited_as)
        else:
            book = erratum.book.slug if erratum.book else ""
            book, ref = names.rule(erratum.lineage_id, erratum.cited_as, book, erratum.effective_date)
        rows.append(
            [
                *(ref, book, card, erratum.field, erratum.before, erratum.after),
                *(erratum.effective_date, erratum.revoked_date, erratum.note),
                *(erratum.source_name, erratum.source_url, "draft" if erratum.is_draft else "published"),
                export_id(erratum, erratum.before, erratum.after),
            ]
        )
    return _csv(EXPORTED["errata"], rows)


class _Names:
    """Rules and cards, written so that an import finds the same ones."""

    def __init__(self, game: Game) -> None:
        self._citer = Citer(game)
        self._namesakes = Counter(game.cards.values_list("name_key", flat=True))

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


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    # The byte-order mark makes Excel read UTF-8. With every cell quoted, no other separator can split one.
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows([as_inert_text(str(cell or "")) for cell in row] for row in rows)
    return "\ufeff" + out.getvalue()


def export_id(item: ImportedItem, *wording: str) -> str:
    """Names an item in an exported file, for as long as nobody changes its wording on the site."""
    return f"rs-{item.uid}-{fingerprint(*wording)[:8]}"


def former_number(cited_as: str) -> str:
    """How an export cites a rule that has gone, so that no import takes the new holder of its number."""
    return f"formerly numbered “{cited_as}”"


def is_export_id(key: str) -> bool:
    return key.startswith("rs-") and key.count("-") == 2


def as_inert_text(text: str) -> str:
    """A cell that no spreadsheet runs, and that an import turns back into `text`."""
    return f"'{text}" if FORMULA.match(text) else text
