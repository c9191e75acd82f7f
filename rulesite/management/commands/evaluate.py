from argparse import ArgumentParser
from typing import Any

from assistant.evaluation.checking import QuestionSet, load_set
from assistant.evaluation.running import Mode, evaluate
from assistant.evaluation.strategies import ANSWERS, AS_SHOWN, SEARCHES
from assistant.evaluation.tables import miss_lines, report_lines
from assistant.lookups.games import contents_of
from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput, RulesiteError
from rulesite.management.base import ReadCommand, progress_bar

_GROUPS = {"search": SEARCHES, "answers": ANSWERS} | {name: (name,) for name in (*SEARCHES, *ANSWERS)}


class Command(ReadCommand):
    help = "Measure search and answers against questions whose right rules are known."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="QUESTIONS.jsonl", help="one question to a line")
        parser.add_argument(
            "--strategy",
            action="append",
            metavar="NAME[,NAME]",
            help=f"only these, of {', '.join(_GROUPS)} (by default, all that can run)",
        )
        parser.add_argument(
            "--hold-out", action="store_true", help="ask each question without the rulings of its own topic"
        )
        parser.add_argument("--misses", action="store_true", help="also list the questions that went wrong")
        parser.add_argument(
            "--force", action="store_true", help="go on although a gold ref or a fact is not in the rules"
        )
        modes = parser.add_mutually_exclusive_group()
        modes.add_argument("--check", action="store_true", help="only check the set")
        modes.add_argument("--fresh", action="store_true", help="ask again what an earlier run saved")
        modes.add_argument("--regrade", action="store_true", help="grade the saved results, and ask nothing")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        scope = self.scope(options)
        strategies = _strategies(scope, options["strategy"])
        questions = load_set(options["path"], scope, force=options["force"] and not options["check"])
        if options["check"]:
            self._say_valid(questions, options["json"])
            return
        mode: Mode = "regrade" if options["regrade"] else "fresh" if options["fresh"] else "resume"
        if mode != "regrade":
            self.index([scope.game])
        with progress_bar() as progress:
            report = evaluate(
                scope,
                questions,
                strategies,
                hold_out=options["hold_out"],
                mode=mode,
                progress=progress,
            )
        if options["json"]:
            self.say_json(report)
        else:
            self.say(*report_lines(report), *(miss_lines(report) if options["misses"] else ()))
        if not report.complete:
            raise RulesiteError("Some questions could not be asked. Run the same command again to finish.")

    def _say_valid(self, questions: QuestionSet, as_json: bool) -> None:
        count = len(questions.questions)
        if as_json:
            self.say_json({"valid": True, "questions": count, "notes": questions.notes})
        else:
            self.say(*questions.notes, f"{questions.name} is valid: {count:,} question{'s' * (count > 1)}.")


def _strategies(scope: Scope, given: list[str] | None) -> list[str]:
    if not given:
        # With nothing but rules in it, a reader's search is the reranked one over again.
        repeats = not contents_of(scope) & {"rulings", "errata", "cards", "terms"}
        return [name for name in (*SEARCHES, *ANSWERS) if not (name == AS_SHOWN and repeats)]
    names = [name.strip() for value in given for name in value.split(",")]
    if unknown := [name for name in names if name not in _GROUPS]:
        raise InvalidInput(f"There is no strategy “{unknown[0][:40]}”. Choose from {', '.join(_GROUPS)}.")
    return [strategy for name in names for strategy in _GROUPS[name]]
