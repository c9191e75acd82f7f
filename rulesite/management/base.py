"""What the commands share."""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from pydantic import TypeAdapter

from assistant.lookups.scope import Scope, open_scope
from assistant.search.state import catch_up
from corpus.actors import OPERATOR
from corpus.models import Game
from corpus.progress import Progress
from rulesite.setting_up import set_up_site

# Rulebooks and rulings must not be able to drive the terminal.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])


class SiteCommand(BaseCommand):
    """Raise a `RulesiteError` to fail with one message and no traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--settings", "--pythonpath", "--traceback", "--force-color"}
    needs_site = True  # False for a command that never opens the database

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def execute(self, *args: Any, **options: Any) -> Any:
        if self.needs_site:
            set_up_site()
        return super().execute(*args, **options)

    def index(self, games: Iterable[Game]) -> None:
        """Return once all that these games hold is searchable."""
        with progress_bar() as progress:
            notices = {catch_up(game, progress) for game in games}
        for notice in filter(None, notices):
            self.warn(notice)

    def say(self, *lines: str, ending: str = "\n") -> None:
        for line in lines:
            self.stdout.write(line.translate(_CONTROLS), ending=ending)

    def warn(self, message: str) -> None:
        self.stderr.write(message.translate(_CONTROLS), style_func=str)

    def say_json(self, result: object) -> None:
        self.stdout.write(TypeAdapter(object).dump_json(result, indent=2).decode())


class ReadCommand(SiteCommand):
    """A command that reads one game."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", help="may be left out where there is only one")
        parser.add_argument("--book", help="read this book alone")
        parser.add_argument("--as-of", metavar="DATE", help="the rules in force on this day, as YYYY-MM-DD")
        parser.add_argument("--json", action="store_true", help="print what the API would return")

    def scope(self, options: dict[str, Any]) -> Scope:
        as_of, book, books = options["as_of"], options["book"], options.get("books")
        return open_scope(options["game"], reader=OPERATOR, as_of=as_of, book=book, books=books)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error: a bar in a terminal, and otherwise a line now and then."""
    if not sys.stderr.isatty():
        last_step, last_time = "", 0.0

        def note(step: str, done: int, total: int) -> None:
            nonlocal last_step, last_time
            if step != last_step or time.monotonic() > last_time + 5:
                last_step, last_time = step, time.monotonic()
                print(f"{step}: {done:,} of {total:,}" if total else f"{step}…", file=sys.stderr, flush=True)

        yield note
        return
    from rich import progress
    from rich.console import Console

    columns = [
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    ]
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def show(step: str, done: int, total: int) -> None:
            if step not in tasks:
                while tasks:
                    bar.remove_task(tasks.popitem()[1])
                tasks[step] = bar.add_task(step, total=total or None)
            bar.update(tasks[step], completed=done, total=total or None)

        yield show
