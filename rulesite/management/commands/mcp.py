import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import connection

from corpus.actors import OPERATOR, Actor
from corpus.errors import NotFound
from corpus.jobs.threads import background_work
from rulesite import __version__
from rulesite.management.base import SiteCommand
from rulesite.serving.warming import warm_up_in_background


class Command(SiteCommand):
    help = "Serve MCP over standard input and output, for an agent on this machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--editor",
            nargs="?",
            const="",
            metavar="USER",
            help="add the editors' tools, for every game or with this account's roles",
        )

    def handle(self, **options: Any) -> None:
        import anyio

        from mcp_bridge.stdio import serve
        from mcp_bridge.visits import Visit

        editor = options["editor"]
        visit = Visit(_reader(editor), visitor="stdio", editing=editor is not None, local=True)
        connection.close()
        if sys.stdin.isatty():
            self.warn("Waiting for an MCP client on standard input. Press Ctrl-D to stop.")
        anyio.run(serve, visit, __version__, _upkeep)


def _reader(editor: str | None) -> Actor:
    if not editor:
        return None if editor is None else OPERATOR
    if user := User.objects.filter(username=editor, is_active=True).first():
        return user
    raise NotFound(f"There is no active user called “{editor}”.")


@contextmanager
def _upkeep() -> Iterator[None]:
    with background_work():
        warm_up_in_background()
        yield
