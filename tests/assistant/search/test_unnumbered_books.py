"""Books without numbers are checked by what a search of them finds."""

import json

import pytest

from assistant.lookups.scope import open_scope
from assistant.lookups.search import search
from corpus.folding import fold
from tests.making import command

pytestmark = [pytest.mark.slow, pytest.mark.models, pytest.mark.django_db]


@pytest.mark.parametrize(("facts", "count"), [("expected.jsonl", 12), ("expected-layouts.jsonl", 4)])
def test_each_question_finds_its_words_in_the_top_six(data, facts, count):
    rows = map(json.loads, (data / facts).read_text(encoding="utf-8").splitlines())
    questions = [row for row in rows if "find" in row]
    games = {file: f"game{n}" for n, file in enumerate(sorted({row["file"] for row in questions}))}
    for file, game in games.items():
        command("ingest", data / file, "--game", game)

    missed, misread = [], []
    for row in questions:
        hits = [
            fold(f"{hit.title} {hit.text}")
            for hit in search(open_scope(games[row["file"]]), row["find"]).results
        ]
        missed += [
            (row["find"], words) for words in row["has"] if not any(fold(words) in hit for hit in hits)
        ]
        misread += [words for words in row.get("lacks", ()) if any(fold(words) in hit for hit in hits)]

    assert (len(questions), missed, misread) == (count, [], [])
