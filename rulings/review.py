"""Whether a ruling or erratum still fits the text. It is worked out on each read, so no job has to run."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Prefetch

from corpus.folding import fingerprint
from corpus.models import Card
from corpus.tree import Rule, standing
from rulings.card_text import TEXT
from rulings.errata import Fit
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling

WITH_CITATIONS = Prefetch(
    "citations", Citation.objects.select_related("card", "book").defer("card__imported")
)


@dataclass(frozen=True)
class Doubt:
    """A cited wording that the ruling, as it reads, has not been checked against."""

    citation: Citation
    rule: Rule | None  # where it is now
    now: str  # empty if the rule is gone; what was checked is `citation.checked_wording`

    @property
    def is_of_the_ruling(self) -> bool:
        """The wording is the one last checked, but the ruling said something else then."""
        return self.now == self.citation.checked_wording


def is_accepted(prints: Iterable[str], accepted: Collection[str], statement: str) -> bool:
    return any(one in accepted or f"{one}:{statement}" in accepted for one in prints)


class Checker:
    """Compares what citations were checked against with the text in force."""

    def __init__(self, rules: RulesInForce) -> None:
        self.rules = rules
        self._prints: dict[tuple[int, bool], str] = {}

    def doubts(self, ruling: Ruling) -> list[Doubt]:
        """Prefetch `WITH_CITATIONS` when there are many rulings."""
        stale = [citation for citation in ruling.citations.all() if not self.holds(citation)]
        return [Doubt(cited, self.rules.locate(cited.lineage_id), self.wording(cited)) for cited in stale]

    def holds(self, citation: Citation, statement: str = "") -> bool:
        """Whether its ruling, as it reads now or with that statement, was found right for the wording."""
        if citation.kind == Citation.Kind.MENTION or not citation.is_resolved:
            return True
        prints = (self._print(citation, numbers) for numbers in (True, False))
        return is_accepted(prints, citation.accepted, statement or citation.ruling.statement)

    def accept(self, citation: Citation) -> None:
        """Note that the ruling, as it reads now, is right for the wording. The caller saves the citation."""
        statement = citation.ruling.statement
        pairs = [f"{one}:{statement}" for one in self.prints(citation)]
        citation.accepted = list(dict.fromkeys([*citation.accepted, *pairs]))
        citation.checked_wording = self.wording(citation)

    def restate(self, citation: Citation, former: str, *, vouched: bool) -> None:
        """Its ruling has been reworded, and `former` was its statement. The caller saves the citation.

        Whoever rewords a sound ruling vouches for the new words under this wording, and no other. That does
        not go for a ruling in review, nor for words that it has had before, which keep their own record.
        """
        citation.accepted = [one if ":" in one else f"{one}:{former}" for one in citation.accepted]
        is_new = not any(one.endswith(f":{citation.ruling.statement}") for one in citation.accepted)
        if vouched and is_new and self.holds(citation, former):
            self.accept(citation)

    def wording(self, citation: Citation) -> str:
        """Of the card, or of the rule with all that is under it."""
        if citation.card:
            return self._card_wording(citation.card)
        rule = self.rules.locate(citation.lineage_id)
        return "\n\n".join(filter(None, map(self._own_wording, _standing(rule))))

    def prints(self, citation: Citation) -> list[str]:
        """Two wordings that share one differ in their numbers at most."""
        return [self._print(citation, numbers) for numbers in ((True,) if citation.card else (True, False))]

    def _print(self, citation: Citation, numbers: bool) -> str:
        return (
            self.card_print(citation.card) if citation.card else self.rule_print(citation.lineage_id, numbers)
        )

    def card_print(self, card: Card) -> str:
        return fingerprint(self._card_wording(card))

    def rule_print(self, lineage_id: int | None, numbers: bool) -> str:
        """With cross-references as printed, or by the identity of their rules, which renumbering keeps."""
        key = lineage_id or 0, numbers
        if key not in self._prints:
            parts = [(part, self._own_wording(part)) for part in _standing(self.rules.locate(lineage_id))]
            if parts and not numbers:
                tree = self.rules.tree(parts[0][0])
                parts = [(part, tree.without_numbers(part, text)) for part, text in parts]
            # Sorted, because lettered items that only change places have only been renumbered.
            self._prints[key] = fingerprint(*sorted(fingerprint(text) for _, text in parts if text))
        return self._prints[key]

    def _own_wording(self, rule: Rule) -> str:
        wording = self.rules.wording(rule)
        return "\n\n".join(filter(None, [rule.title, wording.text]))

    def _card_wording(self, card: Card) -> str:
        if not (card.wordings or self.rules.errata_on(card)):
            return card.text
        fields = self.rules.card(card).fields
        # Other fields count once an erratum has changed them; a reprint's new flavour text changes no ruling.
        corrected = [
            f"{name}: {field.text}" for name, field in fields.items() if name != TEXT and field.errata
        ]
        return "\n\n".join([fields[TEXT].text, *corrected])


def _standing(rule: Rule | None) -> list[Rule]:
    return standing(rule.walk()) if rule else []


@dataclass(frozen=True)
class RulingToReview:
    ruling: Ruling
    doubts: list[Doubt]


@dataclass(frozen=True)
class ErratumToReview:
    erratum: Erratum
    rule: Rule | None
    text: str  # in force, without it; empty if its rule is gone or was never found


def errata_to_review(rules: RulesInForce) -> list[ErratumToReview]:
    """Those in force that do not fit their text, unless an editor has chosen to keep them beside it."""
    published = Erratum.objects.published().filter(game=rules.game).select_related("card")
    errata = [erratum for erratum in published if erratum.applies_on(rules.day, rules.known_day)]
    rules.load_card_errata(erratum.card for erratum in errata if erratum.card)
    found = []
    for erratum in errata:
        outcome, text = fit_in_force(erratum, rules)
        if outcome == Fit.CONFLICT and erratum.kept_beside != fingerprint(text):
            found.append(ErratumToReview(erratum, rules.locate(erratum.lineage_id), text))
    return found


def fit_in_force(erratum: Erratum, rules: RulesInForce) -> tuple[Fit | None, str]:
    """How it fits, or None if it is not in force, and the text in force that it concerns."""
    if not erratum.is_public or not erratum.applies_on(rules.day, rules.known_day):
        return None, ""
    rule = rules.locate(erratum.lineage_id)
    texts = (
        list(rules.card(erratum.card).fields.values())
        if erratum.card
        else [rules.wording(rule)]
        if rule
        else []
    )
    fits = [(outcome, text.text) for text in texts for other, outcome in text.errata if other == erratum]
    return fits[0] if fits else (Fit.CONFLICT, "")
