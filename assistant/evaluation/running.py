"""A whole set against several strategies."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from assistant.evaluation.attempts import Attempt, attempt
from assistant.evaluation.checking import QuestionSet
from assistant.evaluation.grading import grade
from assistant.evaluation.holding_out import own_rulings
from assistant.evaluation.journal import Journal
from assistant.evaluation.report import QuestionResult, Report, answer_figures, search_figures
from assistant.evaluation.strategies import ANSWERS, SEARCHES, obstacle
from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput
from corpus.models import Game
from corpus.progress import Progress, silent

GIVE_UP_AFTER = 3  # questions in a row on which every try failed

Mode = Literal["resume", "fresh", "regrade"]


def evaluate(
    scope: Scope,
    questions: QuestionSet,
    strategies: Sequence[str] = (*SEARCHES, *ANSWERS),
    *,
    hold_out: bool = False,
    mode: Mode | None = None,
    progress: Progress = silent,
) -> Report:
    """Index the game first. With no `mode`, every question is asked anew and nothing is saved."""
    chosen = [strategy for strategy in (*SEARCHES, *ANSWERS) if strategy in strategies]
    skipped = {} if mode == "regrade" else {one: why for one in chosen if (why := obstacle(one, scope.game))}
    run = _Run(scope, questions, hold_out, mode)
    for strategy in chosen:
        if strategy not in skipped and (why := run.measure(strategy, progress)):
            skipped[strategy] = why
    measured = [strategy for strategy in chosen if strategy not in skipped]
    if not measured:
        raise InvalidInput(" ".join(["Nothing was measured.", *reasons(skipped)]))
    return Report(
        file=questions.name,
        game=scope.game.slug,
        editions={edition.book.slug: edition.label for edition in scope.editions},
        as_of=scope.day,
        held_out=hold_out,
        complete=not run.tally["failed"],
        search={one: search_figures(run.results, one) for one in measured if one in SEARCHES},
        answers={one: answer_figures(run.results, one) for one in measured if one in ANSWERS},
        skipped=skipped,
        notes=[*(f"Faulty {problem}" for problem in questions.problems), *questions.notes, *run.notes()],
        questions=run.results,
    )


def reasons(skipped: dict[str, str]) -> list[str]:
    return [
        f"Skipped {', '.join(one for one in skipped if skipped[one] == why)}: {why}."
        for why in dict.fromkeys(skipped.values())
    ]


class _Run:
    def __init__(self, scope: Scope, questions: QuestionSet, hold_out: bool, mode: Mode | None) -> None:
        self._scope, self._mode, self._hold_out = scope, mode, hold_out
        self._journal = Journal(scope) if mode else None
        self._questions = questions.questions
        self._own = own_rulings(scope, self._questions)
        self.tally = Counter[str]()
        self.results = [
            QuestionResult(
                id=one.id,
                question=one.text,
                answerable=one.answerable,
                gold=[gold.rule.ref for gold in one.gold],
                trail=one.trail,
                inferred=one.inferred,
                results={},
            )
            for one in self._questions
        ]

    def measure(self, strategy: str, progress: Progress) -> str:
        """Grade it on every question, or on none: then the reason is returned."""
        is_answer, grades, failing = strategy in ANSWERS, {}, 0
        # A search always finds something, so only an answer can be right about an unanswerable question.
        places = [at for at, one in enumerate(self._questions) if is_answer or one.answerable]
        for done, at in enumerate(places):
            progress(f"Measuring {strategy}", done, len(places))
            question = self._questions[at]
            made = self._attempt(strategy, question.text, self._own[at] if self._hold_out else [])
            if made is None:
                return "not every question has a saved result for these editions (run without --regrade)"
            failing = failing + 1 if made.may_pass else 0
            if failing == GIVE_UP_AFTER:
                return f"it failed on {GIVE_UP_AFTER} questions in a row ({made.failure})"
            grades[at] = grade(question, made, is_answer=is_answer)
        for at, one in grades.items():
            self.results[at].results[strategy] = one
        return ""

    def _attempt(self, strategy: str, question: str, without: list[int]) -> Attempt | None:
        journal = self._journal
        if journal and self._mode != "fresh" and (saved := journal.recall(strategy, question, without)):
            self.tally["recalled"] += 1
            return saved
        if self._mode == "regrade":
            saved = journal.recall(strategy, question, without, stale=True) if journal else None
            self.tally["stale"] += bool(saved)
            return saved
        made = attempt(self._scope, question, strategy, without)
        if made.may_pass:
            self.tally["failed"] += 1
        elif journal:
            journal.save(strategy, question, without, made)
        return made

    def notes(self) -> list[str]:
        game, own, tally = self._scope.game, sum(map(bool, self._own)), self.tally
        changed = not Game.objects.filter(pk=game.pk, stamp=game.stamp).exists()
        topical = f"{own} of the questions {'has' if own == 1 else 'have'} rulings on the same topic"
        recalled, stale, failed = (
            f"{count:,} {'result is' if count == 1 else 'results are'}"
            for count in (tally["recalled"], tally["stale"], tally["failed"])
        )
        notes = [
            (self._hold_out, f"{topical}. Those were left out."),
            (
                own and not self._hold_out,
                f"{topical}, which flatters the figures. --hold-out leaves those out.",
            ),
            (
                tally["recalled"] and self._mode == "resume",
                f"{recalled} from an earlier run with the same content and settings. --fresh asks again.",
            ),
            (tally["stale"], f"{stale} from before the content, the settings or the program changed."),
            (tally["failed"], f"{failed} missing, because every try failed. Those count as misses."),
            (changed, "The game was edited during this run, so the figures may mix two states of it."),
        ]
        return [note for applies, note in notes if applies]
