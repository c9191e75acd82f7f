"""A logged answer as it was given, with the conversation that led up to it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from assistant.answers import Answer, Turn, ask
from assistant.answers.recording import Setting
from assistant.citations.rereading import reread, still_says
from assistant.lookups.scope import Scope
from assistant.models import Question
from corpus.changes import CONTENT
from corpus.dates import today
from corpus.errors import NotFound
from rulings.ahead import has_releases_ahead
from rulings.in_force import has_undisclosed

MAX_ANSWERS = 20  # of one conversation

# What has changed since: something else in the game, a text that the answer cites, or what may be shown.
Change = Literal["", "elsewhere", "cited", "withheld"]

_ADDRESSES = ("url", "figures", "excerpt_url", "excerpt_note")


@dataclass(frozen=True)
class Given:
    answer: Answer  # today's, if the one that was given is withheld
    at: datetime | None = None
    change: Change = ""
    query: str = ""  # what to ask for today's answer


@dataclass(frozen=True)
class Conversation:
    scope: Scope  # with the day and the books that its last question was asked for
    before: list[str]  # earlier questions, whose answers the log lacks
    answers: list[Given]


def shared_conversation(scope: Scope, id: str) -> Conversation:
    """It ends with the answer of that id. It never costs tokens."""
    entries = [find_question(scope, id)]
    kept = Question.objects.kept().filter(game=scope.game)
    while len(entries) < MAX_ANSWERS and (follows := _setting(entries[0]).follows):
        if (earlier := kept.filter(token=follows).first()) is None:
            break
        entries.insert(0, earlier)
    return Conversation(
        _as_asked(scope, entries[-1]), _setting(entries[0]).earlier, [_given(scope, one) for one in entries]
    )


def find_question(scope: Scope, id: str) -> Question:
    entry = Question.objects.kept().filter(game=scope.game, token=id).first() if id.isalnum() else None
    if entry is None:
        raise NotFound("There is no such answer. It may have expired: ask the question again.")
    return entry


def _given(scope: Scope, entry: Question) -> Given:
    then, setting, answer = _as_asked(scope, entry), _setting(entry), Answer.model_validate(entry.answer)
    change: Change = ""
    if setting.undisclosed and not then.sees_undisclosed and _has_secrets(then):
        change = "withheld"
    elif then.cache_key != entry.state:
        change = _compare(replace(then, book=None, in_play=None), answer)
        events = scope.game.events.filter(at__gt=entry.asked_at, kind__in=[*CONTENT, "section"])
        change = change or ("elsewhere" if events.exists() else "")
    if change == "withheld":
        history = [Turn(question=question) for question in setting.earlier]
        answer = ask(then, answer.question, history=history, use_model=False, record=False)
    answer.id = entry.token
    return Given(answer, entry.asked_at, change, entry.text)


def _has_secrets(scope: Scope) -> bool:
    """Whether a member can read, for that day, anything that the public cannot."""
    return has_undisclosed(scope.game) or (scope.day > today() and has_releases_ahead(scope.game))


def _compare(scope: Scope, answer: Answer) -> Change:
    """This also renews the citations' addresses, which were made for the first reader's host."""
    change: Change = ""
    for cited in answer.citations:
        if (now := reread(scope, cited)) is None:
            return "withheld"
        if not still_says(now, cited):
            change = "cited"
        for name in _ADDRESSES:
            setattr(cited, name, getattr(now, name))
    return change


def _as_asked(scope: Scope, entry: Question) -> Scope:
    setting = _setting(entry)
    books = {book.slug: book for book in scope.game.books.all()}
    in_play = None if setting.books is None else tuple(books[slug] for slug in setting.books if slug in books)
    return replace(scope, day=setting.as_of or today(), book=books.get(setting.book or ""), in_play=in_play)


def _setting(entry: Question) -> Setting:
    return Setting.model_validate(entry.setting)
