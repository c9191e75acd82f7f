"""What commands print for programs and for terminals."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from assistant.answers import TextEvent
from corpus.errors import Ambiguous
from rulesite.management.commands import ask
from tests.making import add_game, publish


def test_ingest_prints_json_even_if_no_import_begins(game):
    add_game("kites")
    printed = StringIO()

    with pytest.raises(Ambiguous):
        call_command("ingest", "rules.md", "--json", stdout=printed)

    [failure] = json.loads(printed.getvalue())["failures"]
    assert (failure["source"], failure["code"]) == ("rules.md", "ambiguous")


def test_a_streamed_answer_cannot_drive_the_terminal(book, monkeypatch):
    publish(book, "2025", {"1": "Draw a card."})
    answering, terminal = ask.ask_stream, StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(
        ask, "ask_stream", lambda *given, **more: [TextEvent(text="Draw\x1b[2J"), *answering(*given, **more)]
    )

    call_command("ask", "rule 1", stdout=terminal)

    assert terminal.getvalue().startswith("Draw[2J")
