"""Holding a set against the rules in force: its gold refs must exist, and its facts must be in them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.evaluation.facts import missing_facts
from assistant.evaluation.sets import Entry, FaultySet, Problem, read_entries
from assistant.lookups.rules import find_rule
from assistant.lookups.scope import Scope
from assistant.search.languages import languages_of
from corpus.errors import InvalidInput, NotFound, RulesiteError
from corpus.models import Book
from corpus.naming import find_book, matching_book
from corpus.tree import Rule, standing
from importing.limits import MAX_TEXT_BYTES, check_size


@dataclass(frozen=True)
class Gold:
    book: str
    rule: Rule


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    answerable: bool
    language: str  # whose word endings its facts may differ by
    gold: Sequence[Gold] = ()  # those that are in force
    trail: bool = False  # whether a rule under a gold one counts
    facts: Sequence[Sequence[str]] = ()
    inferred: bool = False  # The rules imply its facts, and do not state them.
    topic: str = ""


@dataclass(frozen=True)
class QuestionSet:
    name: str
    questions: list[Question]
    problems: list[Problem]
    notes: list[str]


def load_set(path: str | Path, scope: Scope, *, force: bool = False) -> QuestionSet:
    path = Path(path)
    try:
        if path.is_dir():
            raise InvalidInput(f"{path} is a folder. Name one file of questions.")
        if path.is_file():
            check_size(path.name, path.stat().st_size, MAX_TEXT_BYTES)
        data = path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None
    return check_set(path.name, data, scope, force=force)


def check_set(name: str, data: bytes, scope: Scope, *, force: bool = False) -> QuestionSet:
    """With `force`, a missing ref or fact is only listed. Its question stays in, and is the harder for it."""
    if not scope.editions:
        raise NotFound(f"{scope.book or scope.game} has no rules in force on {scope.day}.")
    entries, unreadable = read_entries(name, data)
    home = _home_book(scope, list(entries.values()))
    problems, questions = list(unreadable), []
    for line, entry in entries.items():
        question, faults = _question(scope, home, entry, str(line if entry.id is None else entry.id))
        questions.append(question)
        problems += [Problem(line, fault) for fault in faults]
    problems.sort(key=lambda problem: problem.line)
    if unreadable or (problems and not force):
        raise FaultySet(name, problems, "" if unreadable else "Correct the set, or go on with --force.")
    # A set that names only headings was labelled by section. One that names any single rule means just that.
    by_section = all(gold.rule.title for question in questions for gold in question.gold)
    questions = [
        replace(question, trail=by_section if entry.trail is None else entry.trail)
        for question, entry in zip(questions, entries.values(), strict=True)
    ]
    return QuestionSet(name, questions, problems, _notes(scope, home, questions))


def unstated_facts(scope: Scope, question: Question) -> list[list[str]]:
    """Those that ought to be in its gold rules or their items, and are not."""
    rules = [rule for gold in question.gold for rule in standing(gold.rule.walk())]
    texts = [text for rule in rules for text in (rule.title, scope.rules.wording(rule).text)]
    return [] if question.inferred else missing_facts(question.facts, texts, question.language)


def language_of(scope: Scope) -> str:
    return scope.rules.kept("language", lambda: languages_of(scope.game.pk).codes[0])


def gold_of(scope: Scope, rules: Sequence[Rule]) -> list[Gold]:
    return [Gold(scope.rules.edition_of(rule).book.slug, rule) for rule in dict.fromkeys(rules)]


def _question(scope: Scope, home: Book, entry: Entry, name: str) -> tuple[Question, list[str]]:
    rules, faults = [], []
    for ref in entry.gold:
        try:
            rules.append(_rule(scope, home, entry.book, ref))
        except RulesiteError as error:
            faults.append(str(error))
    question = Question(
        id=name,
        text=entry.question,
        answerable=bool(entry.gold),
        language=language_of(scope),
        gold=gold_of(scope, rules),
        facts=entry.wordings,
        inferred=entry.inferred,
        topic=entry.topic or "",
    )
    faults = list(dict.fromkeys(faults)) or [
        f"The fact “{'” or “'.join(fact)}” is not in {', '.join(entry.gold)}. "
        'Correct it, or add "inferred": true if the rule only implies it.'
        for fact in unstated_facts(scope, question)
    ]
    return question, faults


def _rule(scope: Scope, home: Book, named: str | None, ref: str) -> Rule:
    prefix, colon, rest = ref.partition(": ")
    book = matching_book([edition.book for edition in scope.rules.editions], prefix) if colon else None
    ref, book = (rest, book) if book else (ref, find_book(scope.game, named) if named else None)
    if book and not scope.includes(book):
        raise InvalidInput(f"{ref} is in {book}, which is not being searched.")
    book = book or (home if scope.rules.find(ref, [home]) else scope.book)
    return find_rule(_within(scope, book), ref)[0]


def _within(scope: Scope, book: Book | None) -> Scope:
    return scope if book == scope.book or len(scope.rules.editions) == 1 else replace(scope, book=book)


def _home_book(scope: Scope, entries: Sequence[Entry]) -> Book:
    """The book that has the most of the gold refs. It settles a number that several books use."""
    books = [edition.book for edition in scope.editions]
    refs = [ref for entry in entries if not entry.book for ref in entry.gold]
    held = Counter(book for book in books for ref in refs if scope.rules.find(ref, [book]))
    return max(books, key=held.__getitem__)


def _notes(scope: Scope, home: Book, questions: Sequence[Question]) -> list[str]:
    notes = []
    if len(scope.editions) > 1:
        notes.append(
            f"All {len(scope.editions)} books are searched. "
            f"A gold ref that several of them have is read in {home.slug}, unless its line names a book."
        )
    bare = [
        question.id
        for question in questions
        if question.gold
        and not question.trail
        and all(gold.rule.children and not gold.rule.printed for gold in question.gold)
    ]
    if bare:
        notes.append(
            f"No hit can be right for {', '.join(bare[:10])}{', …' * (len(bare) > 10)}: the gold rules are "
            'headings with no text of their own. Name their items, or add "trail": true.'
        )
    return notes
