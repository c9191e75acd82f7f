import shlex
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Sequence
from typing import Any, get_args

from corpus.actors import OPERATOR
from corpus.dates import parse_day
from corpus.errors import InvalidInput, Remedy, RulesiteError
from corpus.language import clean_language
from corpus.models import Book, Game
from importing.options import Kind, Options
from importing.paths import Task, tasks_for
from importing.refusals import refusal_for
from importing.report import Report
from importing.run import ImportRun
from importing.tables.options import parse_mapping
from rulesite.failures import explained
from rulesite.management.base import SiteCommand, progress_bar

_OPEN = {"mapping": "--map FIELD=COLUMN", "effective": "--effective DATE", "kind": "--kind KIND"}


class Command(SiteCommand):
    help = "Import rulebooks, rulings, errata, cards, terms, legality or questions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", metavar="PATH|URL", help="files, folders or addresses")
        add("--game", default="", help="made if it does not exist")
        add("--book", default="", help="made if it does not exist; by default, the game's main book")
        add("--book-kind", choices=Book.Kind.values, help="by default a game's first book is core")
        add(
            "--edition",
            default="",
            metavar="LABEL",
            help="by default the file's name; an existing one is corrected",
        )
        add("--effective", metavar="DATE", help="the day it takes effect, as YYYY-MM-DD")
        add("--kind", choices=get_args(Kind), help="what the file holds, if that is not recognised")
        add("--sha256", default="", metavar="HEX", help="refuse the file unless it has this checksum")
        add("--draft", action="store_true", help="do not publish")
        add("--publish", action="store_true", help="publish what would be kept as a draft")
        add("--dry-run", action="store_true", help="show each change that it would make, and save nothing")
        add("--overwrite", action="store_true", help="let the file replace editors' changes")
        add("--map", action="append", default=[], metavar="FIELD=COLUMN", help="name a table's column")
        add(
            "--official",
            action=BooleanOptionalAction,
            help="rulings are official unless their row says otherwise",
        )
        add("--format", default="", help="the format of legality rows that name none")
        add("--whole-list", action=BooleanOptionalAction, help="a ban list lifts what it leaves out")
        add("--date-order", choices=["dmy", "mdy"], help="how to read a date such as 03/04/2026")
        add("--language", default="", metavar="CODE", help="a book's, such as de; otherwise it is detected")
        add("--visibility", choices=Game.Visibility.values, help="who can read a new game")
        add("--watch", action="store_true", help="look at the address again daily")
        add("--source", default="", metavar="KEY", help="the earlier list that it continues, or `new`")
        add("--json", action="store_true", help="print the reports as JSON")

    def handle(self, **given: Any) -> None:
        effective = parse_day(given["effective"], "--effective") if given["effective"] else None
        flags = {name: given[name] for name in Options.model_fields if name in given}
        options = Options(**flags | {"effective": effective, "mapping": parse_mapping(given["map"])})
        if options.publish and options.draft:
            raise InvalidInput("Give --draft or --publish, not both.")
        options = options.but(language=options.language and clean_language(options.language))
        try:
            tasks = tasks_for(given["paths"], options)
        except RulesiteError as error:
            if given["json"]:
                self.say_json({"imports": [], "failures": [_failure(given["paths"][0], error)]})
            raise
        reports: list[Report] = []
        failures: list[dict[str, Any]] = []
        for task in tasks:
            try:
                reports.append(self._run(task))
            except RulesiteError as error:
                error.args = ("\n".join([str(error), *_worded(error.remedies)]),)
                failures.append(_failure(task.name, error))
                if len(tasks) > 1:
                    self.warn(f"Error: {error}")
                    continue
                if given["json"]:
                    self.say_json({"imports": reports, "failures": failures})
                raise
            else:
                if not given["json"]:
                    self.say(*reports[-1].lines(sys.maxsize if given["verbosity"] > 1 else 20))
                    self.say(*_worded(reports[-1].remedies))
                    if given["verbosity"] < 2 and options.dry_run and len(reports[-1].changes) > 20:
                        self.say("-v 2 lists every change.")
        if not options.dry_run:
            self.index(Game.objects.filter(slug__in=[report.game for report in reports]))
        if given["json"]:
            self.say_json({"imports": reports, "failures": failures})
        if failures:
            names = ", ".join(failure["source"] for failure in failures)
            raise RulesiteError(f"{len(failures)} of {len(tasks)} imports failed: {names}.")

    def _run(self, task: Task) -> Report:
        with explained(), progress_bar() as progress:
            run = ImportRun(task.name, task.options, by=OPERATOR, progress=progress)
            task.work(run)
        return run.report


def _failure(source: str, error: RulesiteError) -> dict[str, Any]:
    return {
        "source": source,
        "error": str(error),
        **refusal_for(error).model_dump(mode="json", exclude={"message"}),
    }


def _worded(remedies: Sequence[Remedy]) -> list[str]:
    """Each with the flags that stand for its options."""
    lines = []
    for remedy in remedies:
        flags = [_flag(name, value) for name, value in remedy.options.items()]
        flags += [_OPEN.get(remedy.needs, _flag(remedy.needs, "NAME"))] * bool(remedy.needs)
        lines.append(f"  {remedy.label}: {' '.join(sorted(flags, key=lambda flag: flag[0] != '-'))}")
    return lines


def _flag(name: str, value: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    if (name, value) == ("whole_list", False):
        return "--no-whole-list"
    return (
        flag
        if value is True
        else f"without {flag}"
        if value is False
        else f"{flag} {shlex.quote(str(value))}"
    )
