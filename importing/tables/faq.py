"""An FAQ issued as a document: its question and answer pairs become rulings."""

import re
from dataclasses import replace
from itertools import groupby

from corpus.errors import InvalidInput
from importing.documents.outline.paragraphs import paragraphs
from importing.documents.readers.lines import Document, Line
from importing.run import ImportRun
from importing.tables.columns import Unrecognised, recognise
from importing.tables.faq_pairs import ANSWER, QUESTION, Pair, find_pairs
from importing.tables.files.grids import table_of
from importing.tables.options import TableOptions, table_options
from importing.tables.parsing import parse
from importing.tables.records import Notice, Place, Records, RulingRecord
from importing.tables.storing import store
from importing.tables.table import check_shape

_CALLS_ITSELF_FAQ = re.compile(
    r"(?<![a-z])(faqs?|q ?& ?as?)(?![a-z])|frequently.asked|questions.and.answers", re.IGNORECASE
)
_LONGEST_LIKELY_ANSWER = 2500
_NOT_IN_A_DOCUMENT = {"rules", "kind", "status", "status_note", "id", "url"}


def import_faq(run: ImportRun, name: str, document: Document) -> None:
    store(run, read_faq(name, document, table_options(run.options)))


def looks_like_faq(document: Document, name: str = "") -> bool:
    """True only where the pairs are most of the text: a rulebook with a page of questions is a rulebook."""
    total = sum(len(line.text) for line in document.lines if not line.heading)
    if (
        sum(
            line.text.count("?") + line.text.count("？") + bool(QUESTION.match(line.text))
            for line in document.lines
        )
        * 5000
        < total
    ):
        return False
    try:
        tabled, lines = _tabled(name, document, TableOptions(kind="rulings", date_order="dmy"))
    except InvalidInput:
        return True  # It has a table of rulings, and reading it will say what is wrong there.
    pairs = [pair for pair in find_pairs(lines).pairs if pair.question and pair.answer]
    sizes = [len(_joined(pair.question + pair.answer)) for pair in pairs]
    in_tables = total - sum(len(line.text) for line in lines if not line.heading) if tabled else 0
    share = (in_tables + sum(min(size, _LONGEST_LIKELY_ANSWER) for size in sizes)) / max(total, 1)
    opening = " ".join([name, document.title, *(line.text[:100] for line in document.lines[:2])])
    if _CALLS_ITSELF_FAQ.search(opening):
        return share >= 0.35
    if tabled.rulings or any(pair.marked for pair in pairs):
        return share >= 0.6
    return (
        len(pairs) >= 3
        and share >= 0.8
        and not re.search(r"rule ?book|rules|how.to.play", opening, re.IGNORECASE)
    )


def read_faq(name: str, document: Document, options: TableOptions) -> Records:
    records, lines = _tabled(name, document, replace(options, kind=options.kind or "rulings"))
    if options.kind not in (None, "rulings"):
        if not records:
            raise InvalidInput(
                f"{name} has no table of {options.kind} with a header row. Give them as CSV or XLSX."
            )
        return records
    found = find_pairs(lines)
    check_shape(name, len(found.pairs))
    answered = {_joined(pair.question) for pair in found.pairs if pair.answer}
    for count, pair in enumerate(found.pairs, 1):
        place = Place(name, count, "question")
        if pair.answer:
            records.rulings.append(_ruling(place, pair, document, options))
        elif (question := _joined(pair.question)) not in answered:  # or it is in a list of contents
            records.notices.append(Notice(place, f"left out, because it has no answer: “{question[:80]}”"))
    if not records.rulings:
        raise InvalidInput(
            f"{name} has no questions with answers. Start each question with “Q:” and each answer with “A:”."
        )
    for line in found.other:
        excerpt = line.text if len(line.text) <= 100 else f"{line.text[:99]}…"
        place = Place(name, line.page or 0, "page")
        records.notices.append(Notice(place, f"left out, because it is under no question: “{excerpt}”"))
    records.notices += [Notice(Place(name), warning) for warning in document.warnings]
    flags = ("official", options.official), ("date", options.effective)
    records.absent.setdefault(
        (name, ""), {*_NOT_IN_A_DOCUMENT, *(field for field, said in flags if not said)}
    )
    return records


def _ruling(place: Place, pair: Pair, document: Document, options: TableOptions) -> RulingRecord:
    headings = [
        title for title in pair.headings if title != document.title or not _CALLS_ITSELF_FAQ.search(title)
    ]
    topics = [title for title in headings if not _CALLS_ITSELF_FAQ.search(title)]
    return RulingRecord(
        place,
        _joined(pair.answer),
        _joined(pair.question),
        number=pair.number,
        topic=topics[0] if topics else "",
        headings=headings,
        official=options.official,
        source_name=document.title,
        date=options.effective,
    )


def _joined(lines: list[Line]) -> str:
    text = ""
    for previous, line in zip([None, *lines], lines, strict=False):
        together = previous and all(
            part.table or part.text.startswith(("- ", "• ")) for part in (previous, line)
        )
        text += ("\n" if together else "\n\n") + line.text
    return text.strip()


def _tabled(name: str, document: Document, options: TableOptions) -> tuple[Records, list[Line]]:
    """The records of the document's tables that have a known header, and its other paragraphs."""
    records, rest = Records(), []
    count = 0
    for is_table, group in groupby(_paragraphs(document), lambda line: line.table):
        lines = list(group)
        if is_table:
            count += 1
            grid = [
                [cell.replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line.text.strip())[1:-1]]
                for line in lines
            ]
            table = table_of(name, grid, list(options.mapping.values()), f"table {count}")
            try:
                layout = recognise(table, options)
            except Unrecognised:
                pass
            else:
                if options.kind != "rulings" or "question" in layout.fields:
                    records.extend(parse(table, layout, options))
                    continue
        rest += lines
    return records, rest


def _paragraphs(document: Document) -> list[Line]:
    """A line that opens with "Q:" or "A:" starts a paragraph, however closely it follows the last."""
    lines = [
        replace(line, starts_block=True) if QUESTION.match(line.text) or ANSWER.match(line.text) else line
        for line in document.lines
    ]
    return paragraphs(replace(document, lines=lines))
