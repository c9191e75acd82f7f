"""Which prepared questions fit the wording in force. It is worked out on each read, so no job has to run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.folding import fingerprint
from corpus.models import Edition, Game
from corpus.tree import Rule
from rulings.errata import turning_days
from rulings.in_force import RulesInForce
from rulings.models import Erratum, PreparedQuestion
from rulings.models.prepared import MAX_QUESTION


class Standing(StrEnum):
    CURRENT = "current"
    COMING = "coming"  # It fits an edition or erratum that is yet to take effect.
    LAPSED = "lapsed"


@dataclass(frozen=True)
class QuestionInForce:
    question: PreparedQuestion
    rules: list[Rule]  # those of its passage, its own rule first


class Wordings:
    """Ties questions to one day's wording, and tells whether they still fit it. It keeps what it has read."""

    def __init__(self, rules: RulesInForce) -> None:
        self.rules = rules
        self._prints: dict[tuple[Rule, bool], str] = {}

    def question(
        self, text: str, passage: Sequence[Rule], *, model_name: str = "", stretch: int | None = None
    ) -> PreparedQuestion:
        """An unsaved question that these rules answer, as they are worded on the day."""
        text, passage = " ".join(text.split()), list(dict.fromkeys(passage))
        if problem := unfit_as_question(text):
            raise InvalidInput(problem)
        if len({rule.edition_id for rule in passage}) != 1:
            raise InvalidInput(f"“{text[:60]}” must name one or more rules, all of one book.")
        if retired := [rule.ref for rule in passage if rule.deprecated]:
            raise InvalidInput(f"{retired[0]} is deprecated, so it answers no question.")
        return PreparedQuestion(
            game=self.rules.game,
            text=text,
            model_name=model_name,
            lineage_id=passage[0].lineage_id,
            other_rules=[rule.uid for rule in passage[1:]],
            stretch=stretch,
            fingerprints=self.fingerprints(passage),
        )

    def fingerprints(self, passage: Sequence[Rule]) -> list[str]:
        """With cross-references as printed, and by the identity of their rules, which renumbering keeps."""
        return list(dict.fromkeys(self._print(passage, numbers) for numbers in (True, False)))

    def passage_of(self, question: PreparedQuestion) -> list[Rule]:
        """Those of its rules that are in force, its own first. None of them if its own is not."""
        own = self.rules.locate(question.lineage_id)
        if own is None:
            return []
        others = map(self.rules.tree(own).by_uid.get, question.other_rules)
        return [own, *(rule for rule in others if rule and not rule.deprecated)]

    def holds(self, question: PreparedQuestion) -> bool:
        """False if it has lapsed, or was written for a wording that is yet to come."""
        passage = self.passage_of(question)
        return bool(passage) and any(
            self._print(passage, numbers) in question.fingerprints for numbers in (True, False)
        )

    def _print(self, passage: Sequence[Rule], numbers: bool) -> str:
        # A bare heading stands for what is under it.
        parts = {part for rule in passage for part in ([rule] if rule.printed else rule.walk())}
        # Sorted, because lettered items that only change places have only been renumbered.
        return fingerprint(*sorted(self._own_print(part, numbers) for part in parts if not part.deprecated))

    def _own_print(self, rule: Rule, numbers: bool) -> str:
        if (rule, numbers) not in self._prints:
            text = self.rules.wording(rule).text
            if not numbers:
                text = self.rules.tree(rule).without_numbers(rule, text)
            self._prints[rule, numbers] = fingerprint(rule.title, text)
        return self._prints[rule, numbers]


def unfit_as_question(text: str) -> str:
    """What is wrong with it, or nothing."""
    if not any(map(str.isalnum, text)):
        return "A question has no words."
    if len(text) > MAX_QUESTION:
        return f"“{text[:60]}…” is longer than the {MAX_QUESTION} characters that a question may have."
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        return "A question holds a character that cannot be stored."
    return ""


def questions_in_force(
    rules: RulesInForce, among: Iterable[PreparedQuestion] | None = None
) -> list[QuestionInForce]:
    """The game's questions that fit the day's wording. Pass `among` to read them once for several days."""
    wordings = Wordings(rules)
    questions = rules.game.prepared_questions.defer("imported") if among is None else among
    return [QuestionInForce(one, wordings.passage_of(one)) for one in questions if wordings.holds(one)]


def present_and_coming(game: Game) -> list[RulesInForce]:
    """Today's rules, then those of each later day on which a wording may change."""
    starts = Edition.objects.published().filter(book__game=game).values_list("effective_date", flat=True)
    errata = list(Erratum.objects.published().filter(game=game, lineage__isnull=False))
    now = today()
    coming = {day for day in [*starts, *turning_days(errata)] if day and day > now}
    return [RulesInForce(game, day) for day in [now, *sorted(coming)]]


def standings(questions: Iterable[PreparedQuestion]) -> dict[PreparedQuestion, Standing]:
    """They may be of several games."""
    wordings: dict[int, list[Wordings]] = {}
    found = {}
    for question in questions:
        if question.game_id not in wordings:
            wordings[question.game_id] = list(map(Wordings, present_and_coming(question.game)))
        present, *coming = wordings[question.game_id]
        if present.holds(question):
            found[question] = Standing.CURRENT
        else:
            found[question] = (
                Standing.COMING if any(one.holds(question) for one in coming) else Standing.LAPSED
            )
    return found
