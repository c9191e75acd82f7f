"""What every kind of proposal has: the agent's arguments, and the case that an editor decides."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from textwrap import shorten
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, ConfigDict, Field

from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals.naming import Names
from corpus.actors import Actor
from corpus.dates import today
from corpus.errors import Conflict, RulesiteError
from corpus.folding import fingerprint
from corpus.models import Edition, Game, Lineage
from corpus.symbols import ICON, icon_names
from corpus.tree import Rule
from rulings.citations import Citer
from rulings.in_force import RulesInForce

M = TypeVar("M", bound=Model)
T = TypeVar("T")
Id = Annotated[int, Field(ge=1, le=2**53)]

MOVED = "What it concerns has changed since it was proposed. Reject it, or have the agent look again."


class Wish(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    why: str = Field("", max_length=2000, description="For the editor.")

    @abstractmethod
    def aim(self, scope: Scope, names: Names) -> Proposal:
        """Unsaved, with its names and numbers resolved."""


class Outcome(NamedTuple):
    proposal: Proposal | None  # None where a person had written the same already
    how: Literal["new", "revised", "repeated"]


def aimed(scope: Scope, kind: str, subject: object, summary: str, **content: Any) -> Proposal:
    """A `subject` that is a row's id is kept as it is, so that the inbox can find the row's proposals."""
    content = json.loads(json.dumps(content, default=_plain))
    return Proposal(
        game=scope.game,
        kind=kind,
        subject=str(subject) if isinstance(subject, int) else fingerprint(str(subject)),
        summary=brief(summary),
        content=content,
        key=fingerprint(kind, *(f"{name}={value}" for name, value in sorted(content.items()))),
    )


def _plain(value: object) -> object:
    return value.pk if isinstance(value, Model) else str(value)


def brief(text: str) -> str:
    return shorten(text[:2000], 200, placeholder="…") if " " in text[:200] else text[:200]


def with_icon_codes(game: Game, typed: str, stored: str) -> str:
    """An agent reads an icon as its name in brackets, and writes it back that way."""
    codes = ICON.findall(stored)
    names = icon_names(game) if codes else {}
    for code in filter(names.__contains__, codes):
        typed = typed.replace(f"[{names[code]}]", code)
    return typed


class Line(NamedTuple):
    label: str
    text: str
    was: str | None = None  # to show it as a change from this


@dataclass(frozen=True)
class Showing:
    effect: str  # what accepting does
    lines: Sequence[Line]
    about: Sequence[Model] = ()  # the rows to link to
    has_excerpt: bool = False
    title: str = ""  # in place of the summary, which cannot keep a reader's words


class Case(ABC):
    """A proposal against the site as it is now. Make a new one after any write: it keeps what it has read."""

    beside: Sequence[Proposal] = ()  # waiting ones that the editor accepts in the same batch

    def __init__(self, proposal: Proposal, read: dict[Hashable, Any] | None = None) -> None:
        """The cases of one page share what they `read`."""
        assert proposal.game
        self.proposal, self.game, self.content = proposal, proposal.game, proposal.content
        self._read = {} if read is None else read

    @abstractmethod
    def state(self) -> list[object]:
        """What the proposal rests on."""

    @abstractmethod
    def check(self) -> None:
        """Raise if it makes no sense, or if the site has it already."""

    @abstractmethod
    def show(self) -> Showing: ...

    @abstractmethod
    def accept(self, by: Actor) -> None: ...

    def check_ready(self) -> None:
        """Raise if it is sound, but cannot be accepted yet."""
        if self.under and not self.under.is_public:
            raise Conflict(f"It can be accepted once {self.under} is published.")

    def check_begun(self) -> None:
        """For what has no date of its own, and would be wrong beside the edition before."""
        if self.under and (start := self.under.effective_date) and start > today():
            raise Conflict(f"It can be accepted from {start}, when {self.under} takes effect.")

    def on_page(self) -> list[object]:
        """What may change after it was proposed, but not after the editor has read it."""
        return []

    def reject(self, by: Actor) -> None:
        """Put away what it had prepared."""
        return

    def reopen(self, by: Actor) -> None:
        """Undo `reject`."""
        return

    @property
    def reason(self) -> str:
        """For the history of what it changes."""
        return f"From an agent’s proposal {self.proposal.pk}"

    @property
    def under(self) -> Edition | None:
        """The edition that the agent named."""
        if not self.content.get("edition"):
            return None
        return self.row(Edition.objects.filter(book__game=self.game).select_related("book"), "edition")

    @property
    def day(self) -> date:
        """Whose wordings it rests on."""
        return today()

    @property
    def rules(self) -> RulesInForce:
        rules = self._shared(("rules", self.day), lambda: RulesInForce(self.game, self.day))
        if (under := self.under) is None:
            return rules
        return rules.kept(("under", under.pk), lambda: rules.with_edition(under))

    @property
    def citer(self) -> Citer:
        return self._shared(("citer", self.under), lambda: Citer(self.game, self.under))

    @property
    def lineage(self) -> Lineage | None:
        if not self.content["rule"]:
            return None
        return self.row(Lineage.objects.filter(book__game=self.game).select_related("book__game"), "rule")

    def basis(self) -> str:
        return fingerprint(*map(str, self.state()))

    def has_moved(self) -> bool:
        return self.basis() != self.proposal.basis

    def stamp(self) -> str:
        """Send it with the page, and give it back to `accept_proposal`."""
        return fingerprint(self.proposal.key, self.proposal.basis, *map(str, self.on_page()))

    def obstacle(self) -> str:
        """Why it cannot be accepted now, if it cannot."""
        try:
            self.check()
            self.check_ready()
            return MOVED if self.has_moved() else ""
        except RulesiteError as error:
            return str(error)

    def row(self, rows: QuerySet[M], name: str) -> M:
        """The one whose id the content has under this name."""
        if (
            found := self._shared((name, self.content[name]), rows.filter(pk=self.content[name]).first)
        ) is None:
            raise Conflict(f"Its {name} has been deleted.")
        return found

    def rule(self, lineage_id: int) -> Rule:
        if (found := self.rules.locate(lineage_id)) is None:
            raise Conflict("Its rule is not in force.")
        return found

    def wording(self, rule: Rule) -> str:
        return ": ".join(filter(None, [rule.title, self.rules.wording(rule).text]))

    def _shared(self, key: Hashable, read: Callable[[], T]) -> T:
        if (self.game.pk, key) not in self._read:
            self._read[self.game.pk, key] = read()
        return self._read[self.game.pk, key]
