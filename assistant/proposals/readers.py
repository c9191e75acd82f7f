"""Proposals about what readers ask and send in."""

from functools import cached_property
from typing import Literal

from django.core.cache import cache
from pydantic import Field

from assistant.editing.rulings import stored_ruling
from assistant.lookups.scope import Scope
from assistant.models import Proposal, Question
from assistant.models.proposals import UNPUBLISHED
from assistant.proposals.base import Case, Id, Line, Showing, Wish, aimed, brief
from assistant.proposals.naming import Names
from assistant.proposals.rulings import ruling_lines
from assistant.questions import dismiss_questions, open_groups
from assistant.questions.answering import answer_with_rule, answer_with_ruling
from assistant.questions.groups import MAX_QUESTIONS, MAX_WORDINGS
from corpus.access import require
from corpus.actors import Actor
from corpus.errors import Conflict, InvalidInput, NotFound
from corpus.folding import fingerprint
from corpus.models import Role
from rulings.actions.submissions import accept_submission, reject_submission
from rulings.models import Ruling, Submission
from rulings.models.prepared import MAX_QUESTION

_WORDINGS = 5


class QuestionWish(Wish):
    id: Id = Field(description="From list_inbox. Alone, it dismisses the question.")
    rule: str = Field("", description="The ref that answers it.")
    question: str = Field("", max_length=MAX_QUESTION, description="With rule: a tidier wording, if needed.")
    ruling: Id | None = Field(None, description="Or the id of a ruling that does, even your draft.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        require(scope.reader, Role.EDITOR, scope.game)
        if self.rule and self.ruling:
            raise InvalidInput("Give a rule or a ruling, not both.")
        if self.question and not self.rule:
            raise InvalidInput("Give a question only with the rule that answers it.")
        if not scope.game.questions.kept().filter(pk=self.id).exists():
            raise NotFound(f"The question log of {scope.game.name} has no question {self.id}.")
        rule = names.rule(self.rule) if self.rule else None
        ruling = stored_ruling(scope, self.ruling) if self.ruling else None
        # Readers' own words are read from the log, and so expire with it.
        asked = f"“{self.question}”" if self.question else f"question {self.id}"
        proposal = aimed(
            scope,
            Proposal.Kind.QUESTION,
            self.id,
            _summary(f"“{ruling}”" if ruling else self.rule, asked),
            id=self.id,
            rule=rule,
            edition=rule and names.edition,
            question=self.question,
            ruling=self.ruling,
        )
        # Not in its key: that others ask the same meanwhile does not make it another proposal.
        proposal.content["ids"] = next((ids for ids in _groups(scope) if self.id in ids), [self.id])
        proposal.content["of_draft"] = bool(ruling and ruling.status in UNPUBLISHED)
        return proposal


def _summary(answer: str, asked: str) -> str:
    return f"{answer} answers {asked}" if answer else f"Dismiss {asked}"


def _groups(scope: Scope) -> list[list[int]]:
    """Grouping by meaning is slow, and one call may bring dozens of proposals."""
    waiting = scope.game.questions.open().values_list("token", flat=True)[:MAX_QUESTIONS]
    key = f"question-groups:{scope.game.pk}:{fingerprint(*waiting)}"
    if (groups := cache.get(key)) is None:
        groups = [group.ids for group in open_groups(scope.game, by=scope.reader, most=MAX_WORDINGS)]
        cache.set(key, groups, 600)
    return groups


class QuestionCase(Case):
    @cached_property
    def ruling(self) -> Ruling | None:
        return self.row(self.game.rulings.all(), "ruling") if self.content["ruling"] else None

    @cached_property
    def question(self) -> str:
        """In the agent's words, or else in the reader's for as long as the log has them."""
        asked = self.game.questions.kept().filter(pk=self.content["id"]).values_list("text", flat=True)
        return self.content["question"] or (asked.first() or "")[:MAX_QUESTION]

    def state(self) -> list[object]:
        return [line.text for line in self._answer()]

    def has_moved(self) -> bool:
        """A draft is there to be reworded. The editor judges it as the page shows it."""
        return not self.content.get("of_draft") and super().has_moved()

    def on_page(self) -> list[object]:
        return self.state()

    def check(self) -> None:
        if self.ruling and self.ruling.status == Ruling.Status.WITHDRAWN:
            raise Conflict("Its ruling has been withdrawn.")
        asked = Question.objects.filter(game=self.game, pk__in=self.content["ids"])
        # Publishing a ruling closes the questions that are in its words, which is what was proposed.
        if self.lineage and not self.question:
            raise Conflict("The question has left the log.")
        if not (asked.open().exists() or (self.ruling and asked.filter(ruling=self.ruling).exists())):
            raise Conflict("The question has been dealt with, or has left the log.")

    def check_ready(self) -> None:
        super().check_ready()
        self.check_begun()

    def show(self) -> Showing:
        asked = self.game.questions.kept().filter(pk__in=self.content["ids"]).values_list("text", flat=True)
        lines = [Line("Readers asked", "\n".join(list(dict.fromkeys(asked))[:_WORDINGS])), *self._answer()]
        if self.ruling:
            effect = "Closes the question for as long as the ruling is published."
            return Showing(effect, lines, [self.ruling], title=self._title(f"“{self.ruling}”"))
        if self.lineage:
            effect = "Readers who ask this are then given the rule as the answer."
            return Showing(effect, lines, [self.lineage], title=self._title(self.rule(self.lineage.pk).ref))
        return Showing("Dismisses the question, until readers ask it again.", lines, title=self._title(""))

    def accept(self, by: Actor) -> None:
        ids = self.content["ids"]
        if self.ruling:
            answer_with_ruling(self.ruling, ids, by=by)
        elif self.lineage:
            answer_with_rule(self.game, ids, self.question, self.lineage, by=by, reason=self.reason)
        else:
            dismiss_questions(self.game, ids, by=by)

    def _title(self, answer: str) -> str:
        return self.question and _summary(answer, f"“{brief(self.question)}”")

    def _answer(self) -> list[Line]:
        if self.lineage:
            rule = self.rule(self.lineage.pk)
            return [Line("Kept as", self.question), Line(f"Rule {rule.ref}", self.wording(rule))]
        return ruling_lines(self.ruling) if self.ruling else []


class SubmissionWish(Wish):
    id: Id = Field(description="From list_inbox.")
    outcome: Literal["accept", "reject"] = Field(description="accept publishes a ruling, or closes a report.")

    def aim(self, scope: Scope, names: Names) -> Proposal:
        require(scope.reader, Role.EDITOR, scope.game)
        if (submission := scope.game.submissions.filter(pk=self.id).first()) is None:
            raise NotFound(f"{scope.game.name} has no submission {self.id}.")
        summary = f"{self.outcome.capitalize()} {submission.get_kind_display().lower()} {self.id}"
        return aimed(
            scope, Proposal.Kind.SUBMISSION, self.id, summary, submission=self.id, outcome=self.outcome
        )


class SubmissionCase(Case):
    @cached_property
    def submission(self) -> Submission:
        return self.row(self.game.submissions.all(), "submission")

    def state(self) -> list[object]:
        return [self.submission.status, *(line.text for line in self._subject())]

    def check(self) -> None:
        if self.submission.status != Submission.Status.WAITING:
            raise Conflict(f"The submission has been {self.submission.status} already.")

    def show(self) -> Showing:
        one = self.submission
        lines = [Line("The fan’s question", one.question), Line("The fan’s words", one.text)]
        lines.append(Line("Credit and link", f"{one.credit} {one.source_url}"))
        if self.content["outcome"] == "reject":
            effect = "Rejects the submission."
        elif one.kind == Submission.Kind.RULING:
            effect = "Publishes the fan’s words as a community ruling."
        else:
            effect = "Marks the report as fixed."
        return Showing(effect, [*lines, *self._subject()], [one])

    def accept(self, by: Actor) -> None:
        if self.content["outcome"] == "reject":
            reject_submission(self.submission, by=by)
        else:
            accept_submission(self.submission, by=by, publish=True)

    def _subject(self) -> list[Line]:
        """What a suggestion interprets. A report's subject is meant to change before the report is closed."""
        one = self.submission
        if one.kind != Submission.Kind.RULING:
            return []
        rule = self.rules.locate(one.lineage_id)
        lines = [Line(f"Rule {rule.ref}", self.wording(rule))] if rule else []
        return [*lines, Line(str(one.card), self.rules.card(one.card).text)] if one.card else lines
