"""Reading a file of questions, one JSON object to a line."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from assistant.answers import clean_question
from assistant.evaluation.facts import words_of
from corpus.errors import InvalidInput
from importing.decoding import decode
from importing.limits import MAX_TEXT_BYTES, check_size

MAX_LISTED = 30

_WANTED = {
    "id": "a string or a whole number",
    "question": "a string",
    "gold": 'a list of refs in quotes, such as ["4.10"], or [] if the rules do not answer it',
    "facts": 'a list of facts, each a list of the ways to say it, such as [["two cards", "2 cards"]]',
    "inferred": "true or false",
    "trail": "true or false",
    "book": "a string",
    "topic": "a string",
}


class Entry(BaseModel):
    """A line as it was written. Other fields are the author's own, and are ignored."""

    model_config = ConfigDict(strict=True)

    id: str | int | None = None
    question: str
    gold: list[str]
    facts: list[list[str] | str] | None = None
    inferred: bool = False
    trail: bool | None = None
    book: str | None = None
    topic: str | None = None

    @property
    def wordings(self) -> list[list[str]]:
        return [[fact] if isinstance(fact, str) else fact for fact in self.facts or ()]


@dataclass(frozen=True)
class Problem:
    line: int
    message: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class FaultySet(InvalidInput):
    def __init__(self, name: str, problems: Sequence[Problem], advice: str = "") -> None:
        self.problems = list(problems)
        lines = [f"{name} has {len(problems):,} problem{'s' * (len(problems) > 1)}:"]
        lines += [f"  {problem}" for problem in problems[:MAX_LISTED]]
        lines += [f"  … and {len(problems) - MAX_LISTED:,} more."] * (len(problems) > MAX_LISTED)
        super().__init__("\n".join(filter(None, [*lines, advice])))


def read_entries(name: str, data: bytes) -> tuple[dict[int, Entry], list[Problem]]:
    """The lines that could be read, by their numbers, and what is wrong with the others."""
    check_size(name, len(data), MAX_TEXT_BYTES)
    text = decode(name, data)
    if not any(line.lstrip().startswith('{"') for line in text.replace("{ ", "{").split("\n")):
        raise InvalidInput(
            f"{name} is not a set of questions. Write one JSON object to a line, such as "
            '{"question": "How many cards do I draw?", "gold": ["4.1"]}.'
        )
    entries: dict[int, Entry] = {}
    problems: list[Problem] = []
    first_lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entries[number] = entry = _entry(line)
        except InvalidInput as error:
            problems.append(Problem(number, str(error)))
            continue
        if entry.id is not None and (first := first_lines.setdefault(str(entry.id), number)) != number:
            problems.append(Problem(number, f"Line {first} has the id “{entry.id}” too. Give each its own."))
    return entries, problems


def _entry(line: str) -> Entry:
    try:
        fields: Any = json.loads(line)
        json.dumps(fields, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise InvalidInput(f"This is not JSON: {error.msg.lower()}, at column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise InvalidInput("This is not JSON that can be read.") from None
    if not isinstance(fields, dict):
        raise InvalidInput('Each line must be one object, with "question" and "gold".')
    try:
        entry = Entry.model_validate(fields)
    except ValidationError as error:
        faulty = dict.fromkeys(str(fault["loc"][0]) for fault in error.errors())
        said = [
            f'"{key}" {"must" if key in fields else "is missing. It must"} be {_WANTED[key]}.'
            for key in faulty
        ]
        raise InvalidInput(" ".join(said)) from None
    entry.question = clean_question(entry.question)
    if not all(fact and all(map(words_of, fact)) for fact in entry.wordings):
        raise InvalidInput("A fact has no words. Say what a right answer must hold, or remove it.")
    if entry.wordings and not entry.gold:
        raise InvalidInput('It has facts but no gold ref. Name the rule that holds them in "gold".')
    return entry
