"""Whether a document is an FAQ or a rulebook. One with a page of questions is still a rulebook."""

import re
from typing import Literal

from corpus.errors import InvalidInput
from importing.documents.readers.lines import Document
from importing.tables.faq import markers
from importing.tables.faq.entries import Entry, Form, find_entries, joined
from importing.tables.faq.reading import tables_and_paragraphs
from importing.tables.instructions import is_instruction
from importing.tables.options import TableOptions

_SAYS_RULES = re.compile(r"rule ?book|rules|how.to.play|glossary|reference|regulations|manual", re.I)
_LONGEST_LIKELY_ENTRY = 2500  # characters
_CHARACTERS_PER_SIGN = 5000  # with fewer questions and instructions than this, it need not be read

# The shares of the text that must be in entries.
_IF_IT_SAYS_SO = 0.35
_IF_MARKED = 0.6  # by "Q:", a situation's number or an instruction's verb
_IF_UNMARKED = 0.8
_IN_DOUBT = 0.4
_IN_DOUBT_IF_IT_SAYS_BOTH = 0.15  # "Rules and FAQ"


def classify(name: str, document: Document) -> Literal["faq", "rules", "unclear"]:
    """Where it is unclear, the editor must be asked."""
    opening = " ".join([name, document.title, *(line.text[:100] for line in document.lines[:2])])
    says_faq = markers.names_part(opening)
    says_rules = _SAYS_RULES.search(opening)
    total = sum(len(line.text) for line in document.lines if not line.heading)
    if not says_faq and _signs(document) * _CHARACTERS_PER_SIGN < total:
        return "rules"
    try:
        tabled, lines = tables_and_paragraphs(name, document, TableOptions("rulings", date_order="dmy"))
    except InvalidInput:
        return "faq"  # It has a table of rulings, and reading it will say what is wrong there.
    entries = [entry for entry in find_entries(lines).entries if entry.answer]
    in_tables = total - sum(len(line.text) for line in lines if not line.heading) if tabled else 0

    def share(counted: list[Entry]) -> float:
        sizes = [len(entry.name) + len(joined(entry.question + entry.answer)) for entry in counted]
        return (in_tables + sum(min(size, _LONGEST_LIKELY_ENTRY) for size in sizes)) / max(total, 1)

    # A rulebook has named paragraphs too, so these count only in what calls itself an FAQ and nothing else.
    certain = [entry for entry in entries if entry.is_question or entry.instructs]
    marked = tabled or any(entry.form == Form.MARKED or entry.instructs for entry in certain)
    if says_faq:
        named = [entry for entry in entries if entry.form != Form.HEADED or entry.instructs]
        if share(named if says_rules else entries) >= _IF_IT_SAYS_SO:
            return "faq"
        return "rules" if says_rules and share(named) < _IN_DOUBT_IF_IT_SAYS_BOTH else "unclear"
    if marked and share(certain) >= _IF_MARKED:
        return "faq"
    if says_rules:
        return "unclear" if marked and share(certain) >= _IN_DOUBT else "rules"
    if len(certain) >= 3 and share(certain) >= _IF_UNMARKED:
        return "faq"
    listed = [entry for entry in entries if entry.form == Form.NAMED and not entry.instructs] + certain
    if marked and share(certain) >= _IN_DOUBT:
        return "unclear"
    return "unclear" if certain and len(listed) > 3 and share(listed) >= _IF_UNMARKED else "rules"


def _signs(document: Document) -> int:
    return sum(
        line.text.count("?")
        + line.text.count("？")
        + bool(markers.ANSWER.match(line.text) or markers.QUESTION.match(line.text))
        + bool(markers.SITUATION.match(line.text) and markers.INLINE_ANSWER.search(line.text))
        + bool(markers.PAGE.match(line.text) or is_instruction(line.text.rpartition(": ")[2]))
        for line in document.lines
    )
