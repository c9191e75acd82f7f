"""A question that is a rule's number."""

import re
from dataclasses import replace

from assistant.answers.book_names import split_book
from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Choice
from assistant.answers.stages.phrasing import forms, matches
from assistant.citations.citing import book_label, cite_rulings_on, cite_whole
from assistant.lookups.rules import find_rule
from assistant.lookups.scope import Scope
from corpus.errors import Ambiguous, NotFound
from corpus.refs.lookup import steps_of
from corpus.refs.words import LEVEL_WORD
from corpus.tree import Rule, standing, tree_of

MAX_RULINGS = 3
LONGEST = 60  # characters in a number, however it is written

_FORMS = forms(
    r"what (?:does|do) (?P<x>.+) (?:say|state|mean)",
    r"(?:what is|what'?s|show me|show|read|quote|look up|explain) (?:in )?(?:the text of )?(?P<x>.+)",
    r"(?P<x>.+)",
)
_PART = re.compile(r"\d+|[a-z]{1,2}|[ivxl]+")
_WORDED = re.compile(rf"(?:{LEVEL_WORD}) ?[a-z]?\d", re.I)
_FORM = re.compile(r"(?P<dotted>\d+\.\d)|(?P<lettered>[A-Z]\d+[A-Z]?-)")


def answer(inquiry: Inquiry) -> Answer | None:
    for match in matches(_FORMS, inquiry.phrase):
        scope, typed = named_book(inquiry.scope, match["x"])
        if not is_number(scope, typed):
            continue
        try:
            return _rule(scope, find_rule(scope, typed)[0])
        except Ambiguous:
            return which_book(scope, typed, "{}")
        except NotFound as missing:
            if _is_surely_a_rule(scope, typed) or scope.rules.find(typed):
                return _no_such_rule(scope, typed, missing)
    return None


def named_book(scope: Scope, subject: str) -> tuple[Scope, str]:
    """The scope of the book that the subject names, if any, and the rest of the subject."""
    book, rest = split_book([edition.book for edition in scope.rules.editions], subject)
    return (replace(scope, book=book), rest) if book and scope.book in (None, book) else (scope, subject)


def is_number(scope: Scope, typed: str) -> bool:
    """A heading is not one: its words may as well be a question."""
    if any(
        (rule := tree_of(one).by_ref.get(typed)) and rule.label and len(typed) > 1 for one in scope.editions
    ):
        return True
    steps = steps_of(typed)
    numbered = any(step.word or step.token.isdigit() for step in steps) or "-" in typed
    return (
        len(typed) <= LONGEST
        and bool(steps)
        and numbered
        and all(_PART.fullmatch(step.token) for step in steps)
    )


def which_book(scope: Scope, typed: str, question: str) -> Answer:
    """`question` has a place for the book's name and the number."""
    found = scope.rules.find(typed, [edition.book for edition in scope.editions])
    rules = standing(found)
    choices = [
        Choice(
            field="book",
            value=book.slug,
            label=f"{book_label(book)} {rule.ref}",
            question=question.format(f"{book.name} {rule.ref}"),
        )
        for rule in rules
        for book in [scope.rules.edition_of(rule).book]
    ]
    lead = f"{len(rules)} books have a rule {rules[0].ref}. Which do you mean?"
    return compose("closest", lead, [cite_whole(scope, rule)[0] for rule in rules], choices=choices)


def _is_surely_a_rule(scope: Scope, typed: str) -> bool:
    """A bare 0.3 is a rule's number only in a book that numbers its rules that way."""
    if _WORDED.match(typed):
        return True
    form = _FORM.match(typed)
    others = (_FORM.match(ref) for edition in scope.editions for ref in tree_of(edition).by_ref)
    return form is not None and any(other and other.lastgroup == form.lastgroup for other in others)


def _rule(scope: Scope, rule: Rule) -> Answer:
    citation, shown = cite_whole(scope, rule)
    return compose("answered", "", [citation, *cite_rulings_on(scope, shown, MAX_RULINGS)])


def _no_such_rule(scope: Scope, typed: str, missing: NotFound) -> Answer:
    is_deprecated = scope.rules.find(typed, [edition.book for edition in scope.editions])
    if not is_deprecated and (elsewhere := standing(scope.rules.find(typed))):
        book = book_label(scope.rules.edition_of(elsewhere[0]).book)
        return compose("not_covered", f"Rule {elsewhere[0].ref} is in {book}, which is not being searched.")
    prefix = f"{scope.book.name} " if scope.book else ""
    choices = [
        Choice(field="rule", value=ref, label=ref, question=prefix + ref) for ref in missing.suggestions
    ]
    answer = compose("not_covered", str(missing))
    answer.choices = choices
    return answer
