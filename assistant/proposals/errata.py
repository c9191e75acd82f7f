"""A proposed erratum."""

import datetime
from functools import cached_property

from pydantic import Field

from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals.base import Case, Line, Showing, Wish, aimed, with_icon_codes
from assistant.proposals.naming import Names
from corpus.actions.items import validate
from corpus.actors import Actor
from corpus.errors import Conflict, InvalidInput
from corpus.folding import plain
from corpus.models import Section
from corpus.tree import Rule
from rulings.actions.errata import check_erratum, save_erratum, text_before
from rulings.card_text import printed_fields
from rulings.citations import Citer
from rulings.models import Erratum

_COPIED = ("field", "before", "after", "note", "source_name", "source_url")


class ErratumWish(Wish):
    rule: str = Field("", description="A ref. Or give card.")
    card: str = Field("", description="A name or id.")
    field: str = Field("", description="Of the card, if not its text.")
    before: str = Field(max_length=20_000, description="Words that are in the text once.")
    after: str = Field(max_length=20_000, description="Their replacement.")
    date: datetime.date | None = Field(None, description="Its first day. By default, always.")
    note: str = Field("", max_length=20_000, description="For readers.")
    source_name: str = Field("", description="Who issued it.")
    source_url: str = Field("", description="Where.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        if bool(self.rule) == bool(self.card):
            raise InvalidInput("Give the rule or the card that it corrects, not both.")
        values = self.model_dump(include=set(_COPIED))
        edition, day = (names.edition, names.day(self.date)) if self.rule else (None, self.date)
        erratum = Erratum(game=scope.game, effective_date=day, **values)
        if self.card:
            erratum.card = names.card(self.card)
        else:
            erratum.lineage = names.rule(self.rule, day)
        # This also moves it to the lettered item that has its words.
        text = text_before(erratum, Citer(scope.game, edition))
        values |= {name: with_icon_codes(scope.game, values[name], text) for name in ("before", "after")}
        return aimed(
            scope,
            Proposal.Kind.ERRATUM,
            (erratum.lineage_id, erratum.card_id, self.field, plain(self.before)),
            f"{erratum.card or self.rule}: {erratum}",
            rule=erratum.lineage_id,
            card=erratum.card_id,
            date=day,
            edition=edition,
            **values,
        )


class ErratumCase(Case):
    @cached_property
    def erratum(self) -> Erratum:
        content = self.content
        return Erratum(
            game=self.game,
            card=self.row(self.game.cards.all(), "card") if content["card"] else None,
            lineage=self.lineage,
            effective_date=content["date"] and datetime.date.fromisoformat(content["date"]),
            **{name: content[name] for name in _COPIED},
        )

    @cached_property
    def corrected(self) -> Rule:
        rules = self.citer.rules_on(self.erratum.effective_date)
        if (rule := rules.locate(self.erratum.lineage_id)) is None:
            raise Conflict("Its rule is not in force on its date.")
        return rule

    def state(self) -> list[object]:
        """As printed, so that several errata on one text can be accepted in turn. Each must still fit."""
        card = self.erratum.card
        same = {name: getattr(self.erratum, name) for name in ("lineage", "card", "before", "after")}
        is_made = self.game.errata.published().filter(revoked_date=None, **same).exists()
        return [is_made, sorted(printed_fields(card).items()) if card else self.corrected.printed]

    def check(self) -> None:
        check_erratum(self.erratum, self.citer)
        validate(self.erratum)

    def show(self) -> Showing:
        erratum = self.erratum
        start = f"from {erratum.effective_date}" if erratum.effective_date else "for all dates"
        lines = [
            Line("Change", erratum.after, erratum.before),
            Line("The text that it meets", text_before(erratum, self.citer)),
            Line("Note for readers", erratum.note),
            Line("Source", f"{erratum.source_name} {erratum.source_url}"),
        ]
        return Showing(f"Publishes the erratum, {start}.", lines, [erratum.card or self._section()])

    def accept(self, by: Actor) -> None:
        save_erratum(self.erratum, by=by, reason=self.reason)

    def _section(self) -> Section:
        return Section.objects.get(pk=self.corrected.id)
