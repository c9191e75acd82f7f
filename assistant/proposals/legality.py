"""A proposed ban, restriction or lifting."""

import datetime
from functools import cached_property

from pydantic import Field

from assistant.lookups.legality import Status, find_format
from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals.base import Case, Line, Showing, Wish, aimed
from assistant.proposals.naming import Names
from corpus.actions.items import save_item, validate
from corpus.actors import Actor
from corpus.card_names import matching_cards
from corpus.dates import today
from corpus.errors import Conflict, InvalidInput
from corpus.models import Legality
from corpus.models.legality import standing

_COPIED = ("status", "label", "amount", "reason", "source_url")


class LegalityWish(Wish):
    card: str = Field(min_length=1, description="A name or id.")
    format: str = Field(description="By name.")
    status: Status = Field(description="legal lifts a ban.")
    label: str = Field("", description="The format's own word for it.")
    amount: str = Field("", description="Such as +2 xp.")
    date: datetime.date | None = Field(None, description="Its first day. By default, when accepted.")
    reason: str = Field("", max_length=20_000, description="For readers.")
    source_url: str = Field("", description="The announcement.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        play_format = find_format(scope, self.format)
        if (meant := play_format.statuses.get(self.label.lower(), self.status)) != self.status:
            raise InvalidInput(f"In {play_format}, “{self.label}” counts as {meant}.")
        # Only a game that has no card list names cards freely. Elsewhere an unknown name is a slip.
        card = names.card_or_name(self.card) if scope.game.cards.exists() else self.card
        named = (
            {"card": None, "card_name": card} if isinstance(card, str) else {"card": card.pk, "card_name": ""}
        )
        word = standing(self.label or self.status.replace("_", " "), self.amount)
        return aimed(
            scope,
            Proposal.Kind.LEGALITY,
            (named, play_format.pk, self.date),
            f"{card}: {word} in {play_format}",
            format=play_format.pk,
            date=self.date,
            **named,
            **self.model_dump(include=set(_COPIED)),
        )


class LegalityCase(Case):
    @property
    def day(self) -> datetime.date:
        return datetime.date.fromisoformat(self.content["date"]) if self.content["date"] else today()

    @cached_property
    def entry(self) -> Legality:
        named = matching_cards(self.game, self.content["card_name"]) if self.content["card_name"] else []
        arrived = named[0] if len(named) == 1 else None
        return Legality(
            game=self.game,
            format=self.row(self.game.formats.all(), "format"),
            card=self.row(self.game.cards.all(), "card") if self.content["card"] else arrived,
            effective_date=self.day,
            announced_date=today() if self.day >= today() else None,
            **{name: self.content[name] for name in ("card_name", *_COPIED)},
        )

    @cached_property
    def earlier(self) -> Legality | None:
        """The entry that it takes over from."""
        entry = self.entry
        same = {"card": entry.card} if entry.card else {"card": None, "card_name__iexact": entry.card_name}
        entries = Legality.objects.filter(format=entry.format, **same).begun(self.day)
        return entries.order_by("start", "pk").last()

    def state(self) -> list[object]:
        return [self.earlier.standing, self.earlier.effective_date] if self.earlier else []

    def check(self) -> None:
        validate(self.entry)
        if self.earlier and self.earlier.standing == self.entry.standing:
            raise Conflict(f"The site has this already: {self.earlier}.")

    def show(self) -> Showing:
        entry = self.entry
        lines = [
            Line(f"In {entry.format}", entry.standing, self.earlier.standing if self.earlier else "no entry"),
            Line("Reason for readers", entry.reason),
            Line("Source", entry.source_url),
        ]
        effect = f"Announces it now, in force from {self.day}."
        return Showing(effect, lines, [entry.card or entry.format])

    def accept(self, by: Actor) -> None:
        save_item(self.entry, by=by, reason=self.reason)
