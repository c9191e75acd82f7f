"""Search time for a rulebook alone, beside forty other games, and in a game ten times its size.

    python -m benchmarks.search_scale RULEBOOK benchmarks/search_questions/mtg.jsonl

The large game has ten copies of the book, each under a heading of its own so that no two share a wording.
A copy reuses the original's vectors, which saves minutes and changes nothing that a search does.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

import benchmarks.search_site  # noqa: F401

# isort: split
from functools import partial

from assistant.lookups.scope import open_scope
from assistant.lookups.search import search
from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.encoders.inference import Embedder
from assistant.search.state import catch_up, index_state
from corpus.actors import OPERATOR
from corpus.jobs import drain
from importing.documents.outline import build_outline
from importing.documents.outline.nodes import Node, Outline
from importing.documents.readers import read_document
from importing.editions.planning import plan_edition
from importing.options import Options, Upload
from importing.run import ImportRun
from tests.making import add_ruling

COPIES, OTHER_GAMES, ALLOWED = 10, 40, 2.5

embed = Embedder.embed_passages
known: dict[str, PassageEmbedding] = {}


def embed_once(model: Embedder, texts: Sequence[str]) -> list[PassageEmbedding]:
    originals = [re.sub(r"^Copy \d+( > |\n)", "", text) for text in texts]
    new = [text for text in originals if text not in known]
    known.update(zip(new, embed(model, new), strict=True))
    return [known[text] for text in originals]


def add_game(slug: str, roots: list[Node], copies: int) -> None:
    for copy in range(copies):
        source = Upload("rules.txt", f"{slug} {copy}".encode())
        run = ImportRun(source.name, Options(game=slug, book=f"book{copy}"), by=OPERATOR)
        book = partial(Outline, [Node("copy", title=f"Copy {copy}", children=roots)])
        run.carry_out([partial(plan_edition, source=source, read=book)])
    catch_up(open_scope(slug).game)


def median_times(games: list[str], questions: list[str]) -> list[float]:
    """The games take turns, so that a busy moment slows them alike."""
    times: dict[str, list[float]] = {game: [] for game in games}
    for question in ["warm up", *questions]:
        for game in games:
            started = time.perf_counter()
            search(open_scope(game), question)
            times[game].append(time.perf_counter() - started)
    return [median(taken[1:]) * 1000 for taken in times.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rulebook", type=Path)
    parser.add_argument("questions", type=Path)
    options = parser.parse_args()
    questions = [
        json.loads(line)["question"] for line in options.questions.read_text(encoding="utf-8").splitlines()
    ]
    roots = build_outline(read_document(options.rulebook.name, options.rulebook.read_bytes())).roots

    with patch.object(Embedder, "embed_passages", embed_once):
        add_game("one", roots, 1)
        add_game("ten", roots, COPIES)
        one, ten = median_times(["one", "ten"], questions)
        sizes = [index_state(open_scope(game).game).passages for game in ("one", "ten")]
        print(f"{sizes[0]:,} passages: {one:.0f} ms. {sizes[1]:,} passages: {ten:.0f} ms.")
        print(f"Ten times the size takes {ten / one:.2f} times as long (at most {ALLOWED}).", flush=True)

        [alone] = median_times(["one"], questions)
        for number in range(OTHER_GAMES):
            add_game(f"other{number}", [replace(roots[0], children=roots[0].children[:8])], 1)
            search(open_scope(f"other{number}"), "warm up")
        [crowded] = median_times(["one"], questions)
        print(f"Beside {OTHER_GAMES} other games it takes {crowded / alone:.2f} times as long.")

    for game in ("one", "ten"):
        book, started = open_scope(game).editions[0].book, time.perf_counter()
        add_ruling(book, answer="Zeppelins may land.")
        drain()
        assert search(open_scope(game), "zeppelins").results[0].kind == "ruling"
        print(f"An edit to the game “{game}” is found after {time.perf_counter() - started:.2f} s.")
    sys.exit(ten / one > ALLOWED)


if __name__ == "__main__":
    main()
