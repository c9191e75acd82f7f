"""Proposals about a ruling that exists: more citations for it, or its outcome in review."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Literal

from pydantic import Field

from assistant.editing.rulings import stored_ruling
from assistant.lookups.rulings import Authority
from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals.base import Case, Id, Line, Showing, Wish, aimed
from assistant.proposals.naming import Names
from corpus.actors import Actor
from corpus.errors import Conflict, InvalidInput
from corpus.models import Card, Lineage
from rulings.actions.reviewing import confirm_as_shown, ruling_as_shown
from rulings.actions.rulings import save_ruling, supersede_ruling, withdraw_ruling
from rulings.actions.suggestions import dismiss_guess, guess_as_shown
from rulings.guessing import Change, Guesser
from rulings.models import Citation, Ruling
from rulings.review import Checker, Doubt
from rulings.suggesting import uncited


def ruling_lines(ruling: Ruling) -> list[Line]:
    return [Line("Question", ruling.question), Line("Answer", ruling.answer)]


def cited_by(ruling: Ruling) -> tuple[list[Lineage], list[Card]]:
    cited = ruling.citations.exclude(kind=Citation.Kind.MENTION).select_related("lineage__book", "card")
    return [one.lineage for one in cited if one.lineage], [one.card for one in cited if one.card]


class CitationWish(Wish):
    ruling: Id = Field(description="Its id.")
    rules: list[str] = Field([], max_length=20, description="Refs, to add.")
    cards: list[str] = Field([], max_length=20, description="Names or ids, to add.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        if not (self.rules or self.cards):
            raise InvalidInput("Give the rules or cards that it should cite.")
        ruling = stored_ruling(scope, self.ruling)
        return aimed(
            scope,
            Proposal.Kind.CITATION,
            ruling.pk,
            f"Cite {', '.join([*self.rules, *self.cards])} in “{ruling}”",
            ruling=ruling.pk,
            rules=sorted({names.rule(ref).pk for ref in self.rules}),
            cards=sorted({names.card(name).pk for name in self.cards}),
            edition=names.edition if self.rules else None,
        )


class _OnRuling(Case):
    @cached_property
    def ruling(self) -> Ruling:
        return self.row(self.game.rulings.all(), "ruling")


class CitationCase(_OnRuling):
    @cached_property
    def added(self) -> tuple[list[Lineage], list[Card]]:
        """Those that it does not cite yet."""
        rules = list(
            Lineage.objects.filter(book__game=self.game, pk__in=self.content["rules"]).order_by("pk")
        )
        cards = list(self.game.cards.filter(pk__in=self.content["cards"]))
        if len(rules) + len(cards) < len(self.content["rules"]) + len(self.content["cards"]):
            raise Conflict("One of its rules or cards has been deleted.")
        has_rules, has_cards = cited_by(self.ruling)
        return [one for one in rules if one not in has_rules], [one for one in cards if one not in has_cards]

    def state(self) -> list[object]:
        return [self.ruling.statement, *(line.text for line in self._lines())]

    def check(self) -> None:
        if self.ruling.status == Ruling.Status.WITHDRAWN:
            raise Conflict("The ruling has been withdrawn.")
        if not any(self.added):
            raise Conflict("The ruling cites all of these already.")

    def check_ready(self) -> None:
        super().check_ready()
        self.check_begun()

    def show(self) -> Showing:
        lines = [*ruling_lines(self.ruling), *self._lines()]
        return Showing("The ruling then shows beside these too.", lines, [self.ruling])

    def accept(self, by: Actor) -> None:
        (has_rules, has_cards), (rules, cards) = cited_by(self.ruling), self.added
        save_ruling(
            self.ruling,
            by=by,
            rules=[*has_rules, *rules] if rules else None,
            cards=[*has_cards, *cards] if cards else None,
            reason=self.reason,
        )

    def _lines(self) -> list[Line]:
        lineages, cards = self.added
        rules = [self.rule(lineage.pk) for lineage in lineages]
        return [
            *(Line(f"Cite {rule.ref}", self.wording(rule)) for rule in rules),
            *(Line(f"Cite {card}", self.rules.card(card).text or card.name) for card in cards),
        ]


class ReviewWish(Wish):
    ruling: Id = Field(description="Its id, from list_review_queue.")
    outcome: Literal["confirm", "supersede", "withdraw"] = Field(description="confirm: still correct.")
    answer: str = Field("", max_length=50_000, description="To supersede: the new answer.")
    authority: Authority = Field("community", description="Of that answer.")
    source_name: str = Field("", max_length=300, description="Who gave it.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        if bool(self.answer) != (self.outcome == "supersede"):
            raise InvalidInput("Give an answer to supersede a ruling, and only then.")
        ruling = stored_ruling(scope, self.ruling)
        return aimed(
            scope,
            Proposal.Kind.REVIEW,
            ruling.pk,
            f"{self.outcome.capitalize()} “{ruling}”",
            ruling=ruling.pk,
            edition=names.edition,
            **self.model_dump(include={"outcome", "answer", "authority", "source_name"}),
        )


class ReviewCase(_OnRuling):
    @property
    def day(self) -> date:
        return self.ruling.review_day

    @cached_property
    def doubts(self) -> Sequence[Doubt]:
        return Checker(self.rules).doubts(self.ruling)

    @property
    def guesser(self) -> Guesser:
        return self._shared(("guesser", self.day, self.under), lambda: Guesser(self.rules))

    @cached_property
    def guessed(self) -> Sequence[Change]:
        """To the rules that it reads like, if it cites none."""
        ruling = None if self.doubts else uncited(self.game).filter(pk=self.ruling.pk).first()
        return self.guesser.changes(ruling) if ruling else []

    @property
    def start(self) -> date:
        """Of a replacement."""
        return max(self.day, (self.under and self.under.effective_date) or date.min)

    def state(self) -> list[object]:
        return [self.ruling.statement, self.ruling.status, *(line.text for line in self._changes())]

    def check(self) -> None:
        if not self.ruling.is_public or (self.ruling.ends_on and self.content["outcome"] != "confirm"):
            raise Conflict(f"The ruling’s status is “{self.ruling.get_status_display().lower()}”.")
        if not (self.doubts or self.guessed):
            raise Conflict("The ruling is not in review.")

    def check_ready(self) -> None:
        """A ruling must stand for as long as the wording does that it is right for."""
        if self.content["outcome"] != "confirm":
            super().check_ready()
        if self.content["outcome"] == "withdraw":
            self.check_begun()

    def show(self) -> Showing:
        ruling, content = self.ruling, self.content
        lines = [
            Line("Question", ruling.question),
            Line("Answer", content["answer"] or ruling.answer, ruling.answer),
            *self._changes(),
            Line("Source", content["source_name"]),
        ]
        effects = {
            "confirm": f"Marks it as still correct under {self.under or 'today’s rules'}.",
            "supersede": f"Replaces this {ruling.authority} ruling from {self.start}. "
            f"The new one is marked as {content['authority']}.",
            "withdraw": "Takes the ruling off the site.",
        }
        return Showing(effects[content["outcome"]], lines, [ruling])

    def accept(self, by: Actor) -> None:
        ruling, outcome = self.ruling, self.content["outcome"]
        if outcome == "confirm" and self.guessed:
            dismiss_guess(ruling, guess_as_shown(ruling, self.guessed), self.guesser, by=by)
        elif outcome == "confirm":
            shown = ruling_as_shown(ruling, self.doubts)
            confirm_as_shown(ruling, shown, by=by, edition=self.under, reason=self.reason)
        elif outcome == "withdraw":
            withdraw_ruling(ruling, by=by, reason=self.reason)
        else:
            supersede_ruling(ruling, self._replacement(by), by=by)

    def _changes(self) -> list[Line]:
        cited = [(one.citation, one.now) for one in self.doubts]
        return [
            *(Line(f"Cited as {one.cited_as}", now, one.checked_wording) for one, now in cited),
            *(Line(f"A guess: it reads like {one.rule.ref}", one.now, one.was) for one in self.guessed),
        ]

    def _replacement(self, by: Actor) -> Ruling:
        old, (rules, cards) = self.ruling, cited_by(self.ruling)
        new = Ruling(
            game=self.game,
            date=self.start,
            **{name: getattr(old, name) for name in ("question", "topic", "kind")},
            **{name: self.content[name] for name in ("answer", "authority", "source_name")},
        )
        standing = [rule for rule in rules if self.rules.locate(rule.pk)]
        return save_ruling(new, by=by, rules=standing, cards=cards, reason=self.reason)
