import io
import json

import pytest

from corpus.errors import Ambiguous
from tests.fake_claude import cites, says
from tests.making import add_game, command


def test_ask_prints_the_rule_or_the_same_object_as_the_api(skirmish):
    assert command("ask", "300.2.b") == "Rules 300.2.b: Combat > Blocking\n  A tapped unit cannot block.\n\n"

    printed = json.loads(command("ask", "100.1", "--book", "events", "--json"))
    assert (printed["status"], printed["citations"][0]["book"]) == ("answered", "events")


def test_ask_prints_a_written_answer_with_its_sources(skirmish, claude):
    claude.will(says(cites("300.2.b", "No.\x1b")))

    assert command("ask", "Can a tapped unit block?") == (
        "No [300.2.b].\n\n[300.2.b] Rules 300.2.b: Combat > Blocking\n  A tapped unit cannot block.\n\n"
    )


def test_the_chat_asks_which_game_and_book_and_outlives_a_bad_question(skirmish, monkeypatch, capsys):
    add_game("arena")
    with pytest.raises(Ambiguous):
        command("ask", "100.1")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"2\n{'x' * 1001}\n100.1\n2\nquit\n300.2\n"))

    printed = command("ask")

    assert printed.endswith(
        "1. Rules 100.1\n2. Tournament Rules 100.1\n"
        "Tournament Rules 100.1: Decklists\n  Submit a decklist before the first round.\n\n"
    )
    assert "the limit is 1,000" in capsys.readouterr().err
