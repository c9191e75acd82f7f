"""Finding the entries and headings among an FAQ's paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from importing.documents.readers.lines import Line
from importing.tables.faq import markers
from importing.tables.faq.markers import ANSWER, ASKS, LISTED, QUESTION, SITUATION
from importing.tables.instructions import is_instruction

_FEWEST_OF_A_FORM = 3  # fewer named entries than this are only paragraphs with a dash in them
_LONGEST_QUESTION = 8  # paragraphs


class Form(Enum):
    MARKED = auto()  # by "Q:", "Situation 5.1" or the like
    ASKED = auto()  # a question that only its question mark shows
    NAMED = auto()  # "Carryall — …" or "Page 26: …"
    HEADED = auto()  # prose under a heading, which is its name


@dataclass
class Entry:
    form: Form
    headings: list[str]  # nearest first
    number: str = ""
    name: str = ""  # of the card, rule or page that it is about
    question: list[Line] = field(default_factory=list)
    answer: list[Line] = field(default_factory=list)
    answering: bool = False
    bulleted: bool = False

    @property
    def is_question(self) -> bool:
        return self.form in (Form.MARKED, Form.ASKED)

    @property
    def instructs(self) -> bool:
        located = markers.is_location(self.name)
        return not self.is_question and is_instruction(joined(self.answer), located=located)

    @property
    def is_erratum(self) -> bool:
        return self.instructs or (not self.is_question and _among_errata(self.headings))


@dataclass
class Entries:
    entries: list[Entry] = field(default_factory=list)
    other: list[Line] = field(default_factory=list)  # text that is neither a heading nor part of an entry


def find_entries(paragraphs: list[Line]) -> Entries:
    lines = [part for line in paragraphs for part in _split(line) if part.text.strip()]
    return _Walk(lines).run()


def joined(lines: list[Line]) -> str:
    parts = []
    for previous, line in zip([None, *lines], lines, strict=False):
        together = previous and all(
            part.table or part.text.startswith(("- ", "• ")) for part in (previous, line)
        )
        parts += ["\n" if together else "\n\n", line.text]
    return "".join(parts).strip()


def _among_errata(headings: list[str]) -> bool:
    """By the nearest heading that says what its entries are. "Errata and FAQ" leaves it open."""
    for heading in headings:
        if markers.SAYS_FAQ.search(heading):
            return False
        if markers.SAYS_ERRATA.search(heading):
            return True
    return False


def _split(line: Line) -> Iterator[Line]:
    """A question and its answer may share a paragraph."""
    if line.table:
        yield line
    elif QUESTION.match(line.text) or ANSWER.match(line.text) or SITUATION.match(line.text):
        for text in markers.INLINE_QUESTION.split(line.text):
            if not ANSWER.match(text) and (inline := markers.INLINE_ANSWER.search(text)):
                yield replace(line, text=text[: inline.start()])
                yield Line(f"A: {text[inline.end() :]}", line.page)
            else:
                yield replace(line, text=text)
    elif line.lead and ASKS.search(line.lead.strip()) and line.lead.strip() in line.text:
        start, lead, rest = line.text.partition(line.lead.strip())
        yield replace(line, text=start + lead, bold=True)
        yield Line(rest.strip(), line.page)
    else:
        yield line


def _asks(line: Line) -> bool:
    return not line.table and len(line.text) < 1000 and bool(ASKS.search(line.text))


def _stands_out(line: Line) -> bool:
    listed = LISTED.match(line.text)
    return bool(line.heading or line.bold or line.italic or (listed and listed.lastindex))


class _Walk:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.found = Entries()
        self.entry: Entry | None = None
        self.headings: list[tuple[float, str]] = []
        sizes = Counter(round(line.size) for line in lines for _ in range(1 + len(line.text) // 40))
        self.body_size = sizes.most_common(1)[0][0] if sizes else 0

        marked = sum(map(self._is_marked, range(len(lines))))
        styled = sum(_asks(line) and _stands_out(line) for line in lines)
        asking = sum(map(_asks, lines))
        self.style = (
            "marked" if marked and marked * 2 >= styled else "styled" if styled * 2 >= asking else "plain"
        )
        self.openings = [markers.opening(line) for line in lines]
        named = [found for found in self.openings if found and (found.dashed or found.stands_out)]
        labelled = [found for found in self.openings if found and not (found.dashed or found.stands_out)]
        self.labels_name = len(labelled) >= max(_FEWEST_OF_A_FORM, len(named) + 1)  # plain "Ember: …"
        self.has_names = len(named) >= _FEWEST_OF_A_FORM or not (marked or asking)
        self.names_stand_out = sum(found.stands_out for found in named) * 2 > len(named)

    def run(self) -> Entries:
        for index, line in enumerate(self.lines):
            entry = self.entry
            if self._starts_question(index):
                self._ask(index)
            elif entry and not entry.answering and (marker := self._answer_marker(index)):
                entry.answering = True
                entry.answer += [replace(line, text=rest)] if (rest := line.text[marker.end() :]) else []
            elif entry and not entry.answering and self._continues_question(index):
                entry.question.append(line)
            elif self._is_location(index):
                self._head(line)
            elif named := self._opening(index):
                self._open(Form.NAMED, named.name, replace(line, text=named.text)).bulleted = named.bulleted
            elif self._is_heading(index):
                self._head(line)
            elif self._starts_instruction(index):
                goes_on = entry and not markers.names_place(line.text)
                self._open(Form.HEADED, entry.name if entry and goes_on else self._heading, line)
            elif line.text.startswith("©"):
                self.found.other.append(line)
            elif entry:
                entry.answering = True
                entry.answer.append(line)
            elif self._is_under_a_name(index):
                self._open(Form.HEADED, self._heading, line)
            else:
                self.found.other.append(line)
        self._drop_preambles()
        return self.found

    @property
    def _titles(self) -> list[str]:
        return [title for _, title in reversed(self.headings)]

    @property
    def _heading(self) -> str:
        """The nearest heading, if it may be a name."""
        title = self.headings[-1][1] if self.headings else ""
        return "" if markers.names_part(title) else title

    def _open(self, form: Form, name: str, line: Line) -> Entry:
        self.entry = Entry(form, self._titles, name=name, answer=[line], answering=True)
        self.found.entries.append(self.entry)
        return self.entry

    def _is_marked(self, index: int) -> bool:
        line = self.lines[index]
        if line.table:
            return False
        if situation := SITUATION.match(line.text):
            # An unnumbered "Example:" may as well be a part of the question before it.
            numbered = situation["before"] or situation["after"]
            opens = numbered or situation["word"].lower() != "example"
            return bool(opens) and self._marked_answer_follows(index, _LONGEST_QUESTION)
        return bool(QUESTION.match(line.text))

    def _starts_question(self, index: int) -> bool:
        if index >= len(self.lines):
            return False
        line = self.lines[index]
        if self._is_marked(index):
            return True
        in_question = self.entry and not self.entry.answering
        if self.style == "marked":
            return _asks(line) and self._marked_answer_follows(index, 1) and not in_question
        if not _asks(line) or ANSWER.match(line.text):
            return False
        return _stands_out(line) if self.style == "styled" else not in_question

    def _ask(self, index: int) -> None:
        line, marked = self.lines[index], self._is_marked(index)
        number, text = "", line.text
        if marker := QUESTION.match(text):
            number = f"Q{marker['number']}" if marker["number"] else marker["listed"] or ""
        elif marked and (marker := SITUATION.match(text)):
            if digits := " ".join(filter(None, [marker["before"], marker["after"]])):
                number = f"{marker['word'].title()} {digits}"
        elif marker := LISTED.match(text):
            number = marker[1] or marker[2] or ""
        text = text[marker.end() :] if marker else text
        self.entry = Entry(Form.MARKED if marked else Form.ASKED, self._titles, number)
        self.entry.question += [replace(line, text=text)] if text else []
        self.found.entries.append(self.entry)

    def _answer_marker(self, index: int) -> re.Match[str] | None:
        """ "A." is the first of a question's choices if "B." comes next and a real answer after that."""
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        if re.match(r"\(?B[.)] ", following) and self._marked_answer_follows(index, _LONGEST_QUESTION):
            return None
        return ANSWER.match(self.lines[index].text)

    def _marked_answer_follows(self, index: int, within: int) -> bool:
        for line in self.lines[index + 1 : index + 1 + within]:
            situation = SITUATION.match(line.text)
            if QUESTION.match(line.text) or (situation and (situation["before"] or situation["after"])):
                return False
            if ANSWER.match(line.text):
                return True
        return False

    def _continues_question(self, index: int) -> bool:
        assert self.entry
        if not self.entry.question or self._marked_answer_follows(index, _LONGEST_QUESTION):
            return True
        return _asks(self.lines[index]) and (self.style == "plain" or not _asks(self.entry.question[-1]))

    def _awaits_words(self) -> bool:
        """The entry has yet to be answered, or to give the wording that it has announced."""
        return bool(self.entry and (not self.entry.answer or self.entry.answer[-1].text.endswith(":")))

    def _opening(self, index: int) -> markers.Opening | None:
        found = self.openings[index] if index < len(self.lines) else None
        entry = self.entry
        if not found or self._awaits_words():
            return None
        located = markers.is_location(found.name)
        if is_instruction(found.text, located=located) and not is_instruction(found.name, located=True):
            return found
        if is_instruction(self.lines[index].text) or (entry and found.bulleted and not entry.bulleted):
            return None
        if entry and entry.form != Form.NAMED:  # whose own paragraphs may have dashes and labels
            in_style = found.dashed and (found.stands_out or not self.names_stand_out)
            return found if in_style and self.has_names and entry.is_question else None
        if located or _among_errata(self._titles):
            return found
        return found if self.labels_name or (self.has_names and (found.dashed or found.stands_out)) else None

    def _is_location(self, index: int) -> bool:
        """A line such as "Page 26 – Charging", which heads what follows in whatever type it is set."""
        line = self.lines[index]
        if line.table or len(line.text) > 100 or not markers.is_location(line.text.rstrip(":")):
            return False
        if (self._awaits_words() and not _stands_out(line)) or markers.ENDS_SENTENCE.search(line.text):
            return False
        found = self.openings[index]
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        instructs = is_instruction(found.text if found else line.text, located=True)
        heads = is_instruction(following, located=True) or self._starts_question(index + 1)
        in_answer = self.entry and self.entry.is_question  # which may end with the page that it rests on
        paged = markers.PAGE.match(line.text) and not in_answer and not line.text.endswith(":")
        return not instructs and bool(_stands_out(line) or heads or paged)

    def _starts_instruction(self, index: int) -> bool:
        entry, text = self.entry, self.lines[index].text
        if self._awaits_words():
            return False
        if entry and not entry.instructs:
            return bool(markers.names_place(text)) and is_instruction(text)
        if entry:
            quoting = "".join(line.text for line in entry.answer[1:])
            in_quotation = quoting.startswith("“") and not quoting.rstrip(".").endswith("”")
            return not in_quotation and is_instruction(text) and not re.match(r"(?i)should read:", text)
        return is_instruction(text, located=markers.is_location(self._heading))

    def _is_under_a_name(self, index: int) -> bool:
        """Prose under "Page 4", or under "Carryall" in a part that is headed "Clarifications"."""
        name, above = self._heading, " ".join(self._titles[1:2])
        if not name or markers.is_aside(name) or not re.search(r"[.!:”\"]", self.lines[index].text):
            return False
        listed = markers.names_part(above)
        return listed or markers.is_location(name)

    def _drop_preambles(self) -> None:
        """Among questions, prose under a heading only introduces those that follow it."""
        asked_under = {tuple(entry.headings) for entry in self.found.entries if entry.form != Form.HEADED}
        entries, self.found.entries = self.found.entries, []
        for entry in entries:
            if entry.form == Form.HEADED and not entry.instructs and tuple(entry.headings) in asked_under:
                self.found.other += entry.answer
            else:
                self.found.entries.append(entry)

    def _is_heading(self, index: int) -> bool:
        line, entry = self.lines[index], self.entry
        if line.heading:
            return True
        if line.table or len(line.text) > 80 or (entry and not entry.answer):
            return False
        if line.size > self.body_size + 1:
            return True
        if markers.ENDS_SENTENCE.search(line.text) or re.match(
            r"[-*•] |[a-z]|https?:|(?i:see|source)\b", line.text
        ):
            return False
        if is_instruction(line.text, located=line.text.endswith(":")):
            return False
        if entry and LISTED.match(line.text) and LISTED.match(self.lines[index - 1].text):
            return False  # the last item of a list in the answer
        if entry and not entry.is_question and self._awaits_words():
            return False
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        if self._starts_question(index + 1):
            return line.bold or len(line.text.split()) <= 7
        if self._opening(index + 1) or is_instruction(following) or markers.is_location(following):
            return line.bold or (len(line.text.split()) <= 7 and not line.text.endswith(":"))
        if entry and line.text.endswith(":"):
            return False
        in_question = entry and entry.is_question
        return (line.bold or line.text.isupper()) and (not in_question or self._starts_question(index + 2))

    def _head(self, line: Line) -> None:
        depth = line.heading or 1000 - round(line.size) - line.bold / 2 - line.text.isupper() / 4
        # Plain text has no type to tell a part of the FAQ from the pages and names in it.
        if not line.heading and markers.names_part(line.text):
            depth -= 0.125
        while self.headings and self.headings[-1][0] >= depth:
            self.headings.pop()
        self.headings.append((depth, line.text.strip(" :=")))
        self.entry = None
