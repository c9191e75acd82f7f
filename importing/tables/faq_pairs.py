"""Finding the questions, answers and headings among a document's paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from importing.documents.readers.lines import Line

_NUMBER = r"\d+(?:[.-]\d+)*[a-z]?"
_BULLET = r"(?:[-*•] )?"
QUESTION = re.compile(
    rf"{_BULLET}(?:(?P<listed>{_NUMBER})[.)] )?[\[(]?(?:"
    rf"(?:Q|(?i:question|faq|frage|pregunta)\b)[ .#-]{{0,2}}"
    rf"(?P<number>{_NUMBER})\b(?:\s*[.:：)\]–—-]+\s*|\s+|$)"
    r"|(?:Q|(?i:question|frage|pregunta))(?:\s?[:：]\s*|[.)\]]+:?\s*|\s[–—-]\s|$)|q[:：]\s*)"
)
ANSWER = re.compile(
    rf"{_BULLET}[\[(]?(?:A|(?i:answer|ans|ruling|antwort|réponse|respuesta))"
    rf"(?:{_NUMBER}\b(?:\s*[.:：)\]–—-]+\s*|\s+|$)"
    rf"|(?: {_NUMBER})?\s?[:：]\s*|[.)\]]+:?\s+|\s[–—-]\s|$)|a[:：]\s*"
)
_INLINE_ANSWER = re.compile(
    rf"(?<=[?？.)”\"])\s+(?:(?:A|Answer|ANSWER)(?: ?{_NUMBER})?[:：]|(?<=[?？] )A(?:{_NUMBER})?[.)])\s+"
)
_INLINE_QUESTION = re.compile(rf"(?<=[.!)”\"])\s+(?=Q(?:{_NUMBER})?[:：]\s)")
_LISTED = re.compile(rf"(?:({_NUMBER})[.)]|(\d+(?:\.\d+)+)|[-*•])\s+")
_ASKS = re.compile(r"[?？][\"”’')\]]*(?:\s*\([^()]*\))?$")
_ENDS_SENTENCE = re.compile(r"[.!?,;。？！][\"”’')\]]*$")


@dataclass
class Pair:
    headings: list[str]  # nearest first
    number: str
    marked: bool  # by "Q:" or the like
    question: list[Line] = field(default_factory=list)
    answer: list[Line] = field(default_factory=list)
    answering: bool = False


@dataclass
class Pairs:
    pairs: list[Pair] = field(default_factory=list)
    other: list[Line] = field(default_factory=list)  # text that is neither a heading nor part of a pair


def find_pairs(paragraphs: list[Line]) -> Pairs:
    lines = [part for line in paragraphs for part in _split(line) if part.text.strip()]
    marked = sum(bool(QUESTION.match(line.text)) for line in lines)
    styled = sum(_asks(line) and _stands_out(line) for line in lines)
    asking = sum(map(_asks, lines))
    style = "marked" if marked and marked * 2 >= styled else "styled" if styled * 2 >= asking else "plain"
    return _Walk(lines, style).run()


def _split(line: Line) -> Iterator[Line]:
    """A question and its answer may share a paragraph."""
    if line.table:
        yield line
    elif QUESTION.match(line.text) or ANSWER.match(line.text):
        for text in _INLINE_QUESTION.split(line.text):
            if QUESTION.match(text) and (inline := _INLINE_ANSWER.search(text)):
                yield replace(line, text=text[: inline.start()])
                yield Line(f"A: {text[inline.end() :]}", line.page)
            else:
                yield replace(line, text=text)
    elif line.lead and _ASKS.search(line.lead.strip()) and line.lead.strip() in line.text:
        start, lead, rest = line.text.partition(line.lead.strip())
        yield replace(line, text=start + lead, bold=True)
        yield Line(rest.strip(), line.page)
    else:
        yield line


def _asks(line: Line) -> bool:
    return not line.table and len(line.text) < 1000 and bool(_ASKS.search(line.text))


def _stands_out(line: Line) -> bool:
    listed = _LISTED.match(line.text)
    return bool(line.heading or line.bold or line.italic or (listed and listed.lastindex))


class _Walk:
    def __init__(self, lines: list[Line], style: str) -> None:
        self.lines = lines
        self.style = style
        self.found = Pairs()
        self.pair: Pair | None = None
        self.headings: list[tuple[float, str]] = []
        sizes = Counter(round(line.size) for line in lines for _ in range(1 + len(line.text) // 40))
        self.body_size = sizes.most_common(1)[0][0] if sizes else 0

    def run(self) -> Pairs:
        for index, line in enumerate(self.lines):
            pair = self.pair
            if self._starts_question(index):
                self._ask(line)
            elif pair and not pair.answering and (marker := self._answer_marker(index)):
                pair.answering = True
                pair.answer += [replace(line, text=rest)] if (rest := line.text[marker.end() :]) else []
            elif pair and not pair.answering and self._continues_question(index):
                pair.question.append(line)
            elif self._is_heading(index):
                self._head(line)
            elif pair:
                pair.answering = True
                pair.answer.append(line)
            else:
                self.found.other.append(line)
        return self.found

    def _starts_question(self, index: int) -> bool:
        if index >= len(self.lines):
            return False
        line = self.lines[index]
        if QUESTION.match(line.text) and not line.table:
            return True
        if self.style == "marked":
            return (
                _asks(line)
                and self._marked_answer_follows(index, 1)
                and not (self.pair and not self.pair.answering)
            )
        if not _asks(line) or ANSWER.match(line.text):
            return False
        if self.style == "styled":
            return _stands_out(line)
        return not (self.pair and not self.pair.answering)

    def _ask(self, line: Line) -> None:
        number, text = "", line.text
        if marker := QUESTION.match(text):
            number = f"Q{marker['number']}" if marker["number"] else marker["listed"] or ""
            text = text[marker.end() :]
        elif listed := _LISTED.match(text):
            number, text = listed[1] or listed[2] or "", text[listed.end() :]
        self.pair = Pair([title for _, title in reversed(self.headings)], number, bool(marker))
        self.pair.question += [replace(line, text=text)] if text else []
        self.found.pairs.append(self.pair)

    def _answer_marker(self, index: int) -> re.Match[str] | None:
        """ "A." is the first of a question's choices if "B." comes next and a real answer after that."""
        following = self.lines[index + 1].text if index + 1 < len(self.lines) else ""
        if re.match(r"\(?B[.)] ", following) and self._marked_answer_follows(index, 8):
            return None
        return ANSWER.match(self.lines[index].text)

    def _marked_answer_follows(self, index: int, within: int) -> bool:
        for line in self.lines[index + 1 : index + 1 + within]:
            if QUESTION.match(line.text):
                return False
            if ANSWER.match(line.text):
                return True
        return False

    def _continues_question(self, index: int) -> bool:
        assert self.pair
        if not self.pair.question or self._marked_answer_follows(index, 8):
            return True
        return _asks(self.lines[index]) and (self.style == "plain" or not _asks(self.pair.question[-1]))

    def _is_heading(self, index: int) -> bool:
        line = self.lines[index]
        if line.heading:
            return True
        if line.table or len(line.text) > 80 or (self.pair and not self.pair.answer):
            return False
        if line.size > self.body_size + 1:
            return True
        if _ENDS_SENTENCE.search(line.text) or re.match(r"[-*•] |[a-z]|https?:|(?i:see|source)\b", line.text):
            return False
        if self.pair and _LISTED.match(line.text) and _LISTED.match(self.lines[index - 1].text):
            return False  # the last item of a list in the answer
        if self._starts_question(index + 1):
            return line.bold or len(line.text.split()) <= 7
        if self.pair and line.text.endswith(":"):
            return False
        return (line.bold or line.text.isupper()) and (not self.pair or self._starts_question(index + 2))

    def _head(self, line: Line) -> None:
        depth = line.heading or 1000 - round(line.size) - line.bold / 2 - line.text.isupper() / 4
        while self.headings and self.headings[-1][0] >= depth:
            self.headings.pop()
        self.headings.append((depth, line.text.strip(" :=")))
        self.pair = None
