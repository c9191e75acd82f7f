"""An FAQ's entries as rulings and errata, with no look at the database."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from corpus.errors import InvalidInput
from corpus.folding import fingerprint
from importing.documents.outline.paragraphs import paragraphs
from importing.documents.readers.lines import Document, Line
from importing.tables.columns import Unrecognised, recognise
from importing.tables.faq import markers
from importing.tables.faq.entries import Entry, find_entries, joined
from importing.tables.files.grids import table_of
from importing.tables.instructions import Instruction, read_instruction
from importing.tables.options import TableOptions
from importing.tables.parsing import parse
from importing.tables.records import CardRef, ErratumRecord, Notice, Place, Records, RuleRef, RulingRecord
from importing.tables.table import check_shape

_NOT_IN_A_DOCUMENT = {"rules", "kind", "status", "status_note", "id", "url", "revoked", "field"}


@dataclass
class NamedRuling(RulingRecord):
    subject: str = ""  # a card's name, or a rule's title or page


@dataclass
class InstructionRecord(ErratumRecord):
    subject: str = ""
    headings: list[str] = field(default_factory=list)  # one may name its book
    instruction: Instruction = field(kw_only=True)


def read_faq(name: str, document: Document, options: TableOptions) -> Records:
    records, lines = tables_and_paragraphs(name, document, replace(options, kind=options.kind or "rulings"))
    if options.kind not in (None, "rulings") and (records or options.kind != "errata"):
        if not records:
            raise InvalidInput(
                f"{name} has no table of {options.kind} with a header row. Give them as CSV or XLSX."
            )
        return records
    found = find_entries(lines)
    check_shape(name, len(found.entries))
    answered = {joined(entry.question) for entry in found.entries if entry.answer}
    for count, entry in enumerate(found.entries, 1):
        place = Place(name, count, "question" if entry.is_question else "entry")
        if not entry.answer:
            if (question := joined(entry.question)) not in answered:  # or it is in a list of contents
                records.notices.append(
                    Notice(place, f"left out, because it has no answer: “{question[:80]}”")
                )
        elif entry.is_erratum or (options.kind == "errata" and not entry.is_question):
            records.errata.append(_erratum(place, entry, document, options))
        else:
            records.rulings.append(_ruling(place, entry, document, options))
    if not records:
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
        (name, ""), {*_NOT_IN_A_DOCUMENT, *(column for column, said in flags if not said)}
    )
    return records


def _ruling(place: Place, entry: Entry, document: Document, options: TableOptions) -> RulingRecord:
    headings = [
        title for title in entry.headings if title != document.title or not markers.SAYS_FAQ.search(title)
    ]
    topics = [title for title in headings if not markers.names_part(title) and title != entry.name]
    subject = entry.name or next(filter(markers.is_location, headings[:1]), "")
    number = markers.RULE.match(subject)
    return NamedRuling(
        place,
        joined(entry.answer),
        joined(entry.question) or entry.name,
        number=entry.number,
        topic=topics[0] if topics else "",
        headings=[entry.name.strip('“”"'), *headings] if entry.name else headings,
        rules=_rules(number[1], entry, options) if number else [],
        official=options.official,
        source_name=document.title,
        date=options.effective,
        subject=subject,
    )


def _rules(number: str, entry: Entry, options: TableOptions) -> list[RuleRef]:
    """The rules that its answer gives, or else the one that it is filed under."""
    given = [found[1] for found in markers.RULE.finditer(joined(entry.answer))]
    if not any(one == number or one.startswith((f"{number}.", f"{number}-", f"{number}(")) for one in given):
        given.insert(0, number)
    return [RuleRef(one, options.book) for one in dict.fromkeys(given)]


def _erratum(place: Place, entry: Entry, document: Document, options: TableOptions) -> InstructionRecord:
    text = joined(entry.answer)
    instruction = read_instruction(text, entry.name)
    subject = entry.name
    named = "" if markers.is_location(subject) else markers.names_place(instruction.said)
    if named and (not subject or (instruction.action and markers.RULE.match(named))):
        subject = named
    worded = instruction.old or (instruction.new and instruction.action)
    record = InstructionRecord(
        place,
        instruction.old,
        instruction.new if worded else text,
        key=fingerprint(subject, text),  # the same before and after its rule is found
        date=options.effective,
        note=": ".join(filter(None, [subject, instruction.said and " ".join(text.split())]))
        if worded
        else "",
        source_name=document.title,
        subject=subject,
        headings=entry.headings,
        instruction=instruction,
    )
    if number := markers.RULE.search(subject):
        record.rule = RuleRef(number[1], options.book)
    elif subject and not markers.is_location(subject):
        record.card = CardRef(subject.strip('“”"'))
    else:
        record.unplaced = subject or text[:60]
    return record


def tables_and_paragraphs(name: str, document: Document, options: TableOptions) -> tuple[Records, list[Line]]:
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
    """A line that opens with "Q:" or the like starts a paragraph, however closely it follows the last."""
    lines = list(document.lines)
    for n, line in enumerate(lines[1:], 1):
        before = lines[n - 1].text
        after_sentence = markers.ENDS_SENTENCE.search(before) and before[-1] not in ",;"
        named = after_sentence and (found := markers.opening(line)) and lines[n - 1].short and found.dashed
        located = after_sentence and markers.PAGE.match(line.text)
        if markers.QUESTION.match(line.text) or markers.ANSWER.match(line.text) or named or located:
            lines[n] = replace(line, starts_block=True)
    return paragraphs(replace(document, lines=lines))
