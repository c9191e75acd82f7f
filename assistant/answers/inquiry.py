"""One question on its way through the stages."""

import re
from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.core.cache import cache

from assistant.answers.result import Event, Step, StepEvent, Turn
from assistant.citations import Citation
from assistant.language_model import may_use_model
from assistant.language_model.cost import Tokens
from assistant.lookups.games import Content, contents_of
from assistant.lookups.scope import Scope
from assistant.lookups.search import MAX_QUERY, retrieve
from corpus.folding import plain
from corpus.models import Game

if TYPE_CHECKING:
    from assistant.search.retrieval import Outcome

MATCHES = 12


class ModelFailure(Exception):
    """The message is for the reader, and has no full stop."""

    def __init__(self, message: str, *, may_pass: bool = True) -> None:
        super().__init__(message)
        self.may_pass = may_pass  # It is the server's failure, not the model's.


_CONTINUES = re.compile(r"(?:and|but|so|also|then|what about|how about|even if|why not|why$)\b", re.I)
# The "it" of "Is it legal to pass?" points at nothing.
_POINTS_BACK = re.compile(
    r"^what if\b|\b(?:its|they|them|he|she)\b|\bit\b(?!.* (?:to|if|when) )"
    r"|\b(?:that|this|those|these)(?: \w+)?$",
    re.I,
)
_SHORT = 8  # words


def model_available(game: Game) -> bool:
    return may_use_model(game) and "model" in settings.ANSWER_STAGES


@dataclass
class Caught:
    """What the check kept from the reader."""

    refs: int = 0
    quotations: int = 0


@dataclass
class Inquiry:
    scope: Scope
    question: str
    history: Sequence[Turn] = ()
    visitor: str = ""
    use_model: bool = True
    is_trial: bool = False  # It is being measured, so it has no budget and reads nothing outside.
    without_rulings: Collection[int] = ()  # for a trial whose questions come from those rulings
    trace: list[Step] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    tokens: Tokens = field(default_factory=Tokens)
    caught: Caught = field(default_factory=Caught)
    failure: ModelFailure | None = None
    lasting: bool = True  # False once anything passing has shaped the answer, so that it is not cached
    _found: "Outcome | None" = None

    @cached_property
    def phrase(self) -> str:
        """The question for patterns to match: with straight quotes, and no final punctuation."""
        return plain(self.question).rstrip("?!.。？ ").lstrip("¿")

    @cached_property
    def contents(self) -> set[Content]:
        key = f"contents:{self.scope.game.pk}:{self.scope.game.stamp}"
        return cache.get_or_set(key, lambda: contents_of(self.scope)) or set()

    @cached_property
    def query(self) -> str:
        """What to search for. A follow-up that means nothing alone comes after what it follows."""
        asked = [*(turn.question for turn in self.history), self.question]
        start = len(asked) - 1
        while start and _follows_on(asked[start]):
            start -= 1
        return " ".join(asked[start:])[-MAX_QUERY:]

    def step(self, name: str, label: str, detail: str = "") -> StepEvent:
        self.trace.append(Step(name=name, label=label, detail=detail))
        return StepEvent(step=self.trace[-1])

    def may_use(self, citation: Citation) -> bool:
        return citation.kind != "ruling" or int(citation.id or 0) not in self.without_rulings

    def search(self) -> Generator[Event, None, "Outcome"]:
        """The one search that all stages share."""
        from assistant.search.jobs import jobs_of

        if self._found is None or self._is_stale():
            yield self.step("search", "Searching the rules", self.query)
            indexing = jobs_of(self.scope.game).unfinished().exists()
            self._found = retrieve(self.scope, self.query, MATCHES, without_rulings=self.without_rulings)
            self.lasting &= not (indexing or self._found.degraded)
            self.notices += filter(None, [self._found.notice])
        return self._found

    def _is_stale(self) -> bool:
        """Something was published or withdrawn while a slow stage worked."""
        if Game.objects.filter(pk=self.scope.game.pk, stamp=self.scope.game.stamp).exists():
            return False
        self.scope.game.refresh_from_db(fields=["stamp"])
        self.scope = replace(self.scope)  # without what it had read
        return True


def _follows_on(question: str) -> bool:
    question = question.rstrip("?!. ")
    return bool(
        _CONTINUES.match(question) or (len(question.split()) <= _SHORT and _POINTS_BACK.search(question))
    )
