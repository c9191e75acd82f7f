import json

import pytest

from assistant.evaluation import attempts
from tests.fake_claude import claude  # noqa: F401
from tests.making import command, publish

RULES = {
    "1": ("Drawing", ""),
    "1.1": "Each player draws seven (7) cards before the first turn.",
    "2": ("Combat", ""),
    "2.1": "An attacking knight deals three damage to the castle.",
    "3": ("Winning", ""),
    "3.1": "Whoever holds five banners at dusk wins.",
}


@pytest.fixture(autouse=True)
def _own_results(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(attempts, "RETRY_AFTER", (0, 0))


@pytest.fixture
def rules(book):
    publish(book, "2025", RULES)
    return RULES


@pytest.fixture
def questions(tmp_path):
    """Writes a set. A line is an object, or else its very text."""

    def write(*lines):
        path = tmp_path / "set.jsonl"
        path.write_text(
            "\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines), encoding="utf-8"
        )
        return path

    return write


@pytest.fixture
def report():
    return lambda path, *options: json.loads(command("evaluate", path, "--json", *options))
