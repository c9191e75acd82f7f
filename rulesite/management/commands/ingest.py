import json
import sys
from argparse import ArgumentParser
from typing import Any, get_args

from corpus.actors import OPERATOR
from corpus.dates import parse_day
from corpus.errors import RulesiteError
from corpus.models import Book, Game
from importing.options import Kind, Options
from importing.paths import Task, tasks_for
from importing.report import Report
from importing.run import ImportRun
from importing.tables.options import parse_mapping
from rulesite.failures import explained
from rulesite.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Import rulebooks, rulings, errata, cards, terms or legality."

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
        add("--dry-run", action="store_true", help="report what would happen, and save nothing")
        add("--overwrite", action="store_true", help="let the file replace editors' changes")
        add("--map", action="append", default=[], metavar="FIELD=COLUMN", help="name a table's column")
        add("--official", action="store_true", help="rulings are official unless their row says otherwise")
        add("--format", default="", help="the format of legality rows that name none")
        add("--date-order", choices=["dmy", "mdy"], help="how to read a date such as 03/04/2026")
        add("--json", action="store_true", help="print the reports as JSON")

    def handle(self, **given: Any) -> None:
        effective = parse_day(given["effective"], "--effective") if given["effective"] else None
        flags = {name: given[name] for name in Options.model_fields if name in given}
        options = Options(**flags | {"effective": effective, "mapping": parse_mapping(given["map"])})
        tasks = tasks_for(given["paths"], options)
        reports: list[Report] = []
        failures: list[dict[str, str]] = []
        for task in tasks:
            try:
                reports.append(self._run(task))
            except RulesiteError as error:
                if len(tasks) == 1:
                    raise
                failures.append({"source": task.name, "error": str(error)})
                self.warn(f"Error: {error}")
            else:
                if not given["json"]:
                    self.say(*reports[-1].lines(sys.maxsize if given["verbosity"] > 1 else 20))
        if not options.dry_run:
            self.index(Game.objects.filter(slug__in=[report.game for report in reports]))
        if given["json"]:
            imports = [report.model_dump(mode="json") for report in reports]
            self.stdout.write(
                json.dumps({"imports": imports, "failures": failures}, indent=2, ensure_ascii=False)
            )
        if failures:
            names = ", ".join(failure["source"] for failure in failures)
            raise RulesiteError(f"{len(failures)} of {len(tasks)} imports failed: {names}.")

    def _run(self, task: Task) -> Report:
        with explained(), progress_bar() as progress:
            run = ImportRun(task.name, task.options, by=OPERATOR, progress=progress)
            task.work(run)
        return run.report
