"""Editors' test questions: today, under each upcoming edition, and which edition broke one."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

from django.db import transaction

from assistant.evaluation.attempts import DEPTH, attempt
from assistant.evaluation.checking import Question, gold_of, language_of, unstated_facts
from assistant.evaluation.grading import grade
from assistant.lookups.scope import Scope
from assistant.models import TestQuestion, TestResult
from corpus.actions.items import lock
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import RulesiteError
from corpus.models import Edition, Game


def run_tests(game: Game, questions: Sequence[TestQuestion], notice: str) -> None:
    """Index the game first. No language model is asked, so this costs nothing."""
    timeline = _Timeline(game)
    for question in questions:
        results = timeline.results(question)
        for result in results:
            result.notice = notice
        _store(question, results)


def as_question(scope: Scope, stored: TestQuestion) -> Question:
    """With its rules under their numbers of the scope's day."""
    rules = [rule for lineage in stored.rules.all() if (rule := scope.rules.locate(lineage.pk))]
    gold = gold_of(scope, rules)
    answerable, language = not stored.unanswerable, language_of(scope)
    return Question(
        str(stored.pk), stored.text, answerable, language, gold, stored.trail, stored.facts, stored.inferred
    )


class _Timeline:
    """The index holds every published wording, so a question can be asked on a past or a future day."""

    def __init__(self, game: Game) -> None:
        self._scope = cache(lambda day: Scope(game, day, OPERATOR))
        self._today = today()
        starting = Edition.objects.published().filter(book__game=game, effective_date__gt=self._today)
        self._later: list[date] = sorted(set(filter(None, starting.values_list("effective_date", flat=True))))

    def results(self, question: TestQuestion) -> list[TestResult]:
        results = [self._ask(question, self._today)]
        if results[0].problem:
            results[0].broken_by = self._culprit_today(question, results[0])
        for day in self._later:
            before, result = results[-1], self._ask(question, day)
            result.upcoming = self._newcomer(question, before, result)
            if result.problem and not before.problem:
                result.broken_by = result.upcoming
            results.append(result)
        return results

    def _culprit_today(self, question: TestQuestion, result: TestResult) -> Edition | None:
        in_force = self._scope(self._today).editions
        # Only the last run can tell of an edition that was corrected in place, or replaced on its first day.
        if last := question.results.filter(upcoming=None).first():
            if last.problem:
                return last.broken_by if last.broken_by in in_force else None
            # An older edition that is back in force, because a newer one was withdrawn, broke nothing.
            withdrawn = Edition.objects.published().filter(pk__in=last.editions).count() < len(last.editions)
            return None if withdrawn else self._newcomer(question, last, result)
        for start in sorted({one.effective_date for one in in_force if one.effective_date}, reverse=True):
            eve = start - timedelta(days=1) if start > date.min else None
            if eve and self._scope(eve).editions and not (before := self._ask(question, eve)).problem:
                after = self._ask(question, start)
                return self._newcomer(question, before, after) if after.problem else None
        return None

    def _newcomer(self, question: TestQuestion, before: TestResult, after: TestResult) -> Edition | None:
        """The edition that has come in between them. Of several, that of the question's own book."""
        editions = self._scope(after.day).editions
        new = [one for one in editions if before.editions.get(str(one.pk)) != one.stamp]
        books = {lineage.book_id for lineage in question.rules.all()}
        return min(new, key=lambda one: one.book_id not in books, default=None)

    def _ask(self, stored: TestQuestion, day: date) -> TestResult:
        scope = self._scope(day)
        question = as_question(scope, stored)
        made = attempt(scope, question.text, "reranked" if question.answerable else "quoted")
        if made.may_pass:
            raise RulesiteError(f"{made.failure}, so the test questions will be run again.")
        graded = grade(question, made, is_answer=False)
        if not question.answerable:
            problem = "The site answers it, although the rules do not." * (graded.status == "answered")
        elif not question.gold:
            problem = "None of its rules is in force."
        elif missing := unstated_facts(scope, question):
            problem = f"Its rules do not say {' or '.join(f'“{fact[0]}”' for fact in missing)}."
        else:
            problem = f"Search finds none of its rules in the top {DEPTH}." * (not graded.rank)
        stamps = {str(edition.pk): edition.stamp for edition in scope.editions}
        return TestResult(
            question=stored, day=day, editions=stamps, problem=problem, rank=graded.rank, found=graded.found
        )


@transaction.atomic
def _store(question: TestQuestion, results: list[TestResult]) -> None:
    """Unless the question or an edition has changed meanwhile, which has queued another run."""
    lock(question.game)
    editions = {int(pk) for result in results for pk in result.editions}
    unchanged = TestQuestion.objects.filter(pk=question.pk, version=question.version).exists()
    if unchanged and Edition.objects.filter(pk__in=editions).count() == len(editions):
        question.results.all().delete()
        TestResult.objects.bulk_create(results)
