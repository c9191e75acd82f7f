import sys
from argparse import ArgumentParser
from typing import Any

from corpus.errors import InvalidInput
from importing.validating import validate_path
from rulesite.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "List every problem in a folder or file that `ingest` would read. Nothing is saved."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH")
        parser.add_argument("--game", default="", help="check it against this game's rules and cards")
        parser.add_argument("--json", action="store_true", help="print the problems as JSON")

    def handle(self, **given: Any) -> None:
        with progress_bar() as progress:
            problems, reports = validate_path(given["path"], given["game"], progress)
        faults, notes = problems.at("error", "warning"), problems.at("note")
        if given["json"]:
            self.say_json({"valid": not faults, "problems": [*faults, *notes]})
        else:
            for report in reports:
                self.say(f"{report.source} would give:")
                self.say(*(f"  {line}" for line in list(report.lines(sys.maxsize))[1:]))
            self.say(*(f"{problem.level.capitalize()}: {problem}" for problem in (*notes, *faults)))
        if faults:
            raise InvalidInput(f"{given['path']} has {len(faults):,} problem{'s' * (len(faults) > 1)}.")
        if not given["json"]:
            self.say(f"{given['path']} is valid.")
