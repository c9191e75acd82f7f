"""Attempts, saved one by one with the conditions that they were made under."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock
from pydantic import BaseModel, ValidationError

import assistant
import corpus
import rulings
from assistant.evaluation.attempts import Attempt
from assistant.evaluation.strategies import SEARCHES
from assistant.lookups.scope import Scope
from assistant.search.encoders import loading
from assistant.search.languages import languages_of
from corpus.errors import RulesiteError

Key = tuple[str, str, tuple[int, ...]]


class Record(BaseModel):
    strategy: str
    question: str
    without_rulings: list[int]
    numbering: str  # the editions whose refs it holds
    conditions: str  # everything that could change it
    attempt: Attempt

    @property
    def key(self) -> Key:
        return self.strategy, self.question, tuple(self.without_rulings)


class Journal:
    """The latest attempt of each strategy at each question, for one game or book."""

    def __init__(self, scope: Scope) -> None:
        self._path = _folder() / f"{scope.game.pk}-{scope.book.pk if scope.book else 'all'}.jsonl"
        self._numbering = _digest([(edition.pk, edition.stamp) for edition in scope.editions])
        languages = languages_of(scope.game.pk)
        models = [languages.embedding_model, languages.reranker_model]
        shared = [scope.game.stamp, scope.day, self._numbering, _code(), settings.LANGUAGE_CODE]
        self._searching = _digest(
            [*shared, _settings("SEARCH_"), [bool(loading.failure(one)) for one in models]]
        )
        self._answering = _digest([self._searching, _settings("ANSWER_")])
        self._records: dict[Key, Record] = {}
        with self._locked():
            self._read()

    def recall(
        self, strategy: str, question: str, without: Sequence[int], *, stale: bool = False
    ) -> Attempt | None:
        """With `stale`, also one that might now come out otherwise, if its refs still mean the same."""
        record = self._records.get((strategy, question, tuple(without)))
        if record and record.numbering == self._numbering:
            return record.attempt if stale or record.conditions == self._conditions(strategy) else None
        return None

    def save(self, strategy: str, question: str, without: Sequence[int], made: Attempt) -> None:
        record = Record(
            strategy=strategy,
            question=question,
            without_rulings=list(without),
            numbering=self._numbering,
            conditions=self._conditions(strategy),
            attempt=made,
        )
        with self._locked(), self._path.open("ab") as file:
            file.write(_line(record))

    def _conditions(self, strategy: str) -> str:
        return self._searching if strategy in SEARCHES else self._answering

    def _read(self) -> None:
        """It drops what later attempts have replaced, and a line that a crash cut short."""
        saved = self._path.read_bytes() if self._path.exists() else b""
        for line in saved.split(b"\n"):
            with suppress(ValidationError):
                record = Record.model_validate_json(line)
                self._records[record.key] = record
        if (kept := b"".join(map(_line, self._records.values()))) != saved:
            tidied = self._path.with_suffix(".new")
            tidied.write_bytes(kept)
            tidied.replace(self._path)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock")):
                yield
        except OSError as error:
            raise RulesiteError(f"Results cannot be saved in {self._path}: {error.strerror}.") from error


def delete_journals(game_id: int) -> None:
    for path in _folder().glob(f"{game_id}-*"):
        path.unlink(missing_ok=True)


def _folder() -> Path:
    return settings.DATA_DIR / "evaluations"


def _line(record: Record) -> bytes:
    return record.model_dump_json().encode() + b"\n"


def _settings(prefix: str) -> list[tuple[str, object]]:
    """A new key for the same model changes no answer."""
    return [
        (name, getattr(settings, name))
        for name in dir(settings)
        if name.startswith(prefix) and "KEY" not in name
    ]


def _code() -> list[str]:
    """The source itself, since whoever tunes search does not raise the version each time."""
    folders = [Path(package.__path__[0]) for package in (assistant, rulings, corpus)]
    files = sorted(file for folder in folders for file in folder.rglob("*.py"))
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]
