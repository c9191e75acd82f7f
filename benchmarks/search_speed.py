"""Searching and indexing against the same two models under sentence-transformers and PyTorch.

    python -m venv baseline
    baseline/bin/pip install torch==2.13.0
    baseline/bin/pip install sentence-transformers
    python -m benchmarks.search_speed RULEBOOK QUESTIONS.jsonl --baseline baseline/bin/python

Both get the same passages and take turns. Our times include the database and the keyword index; the
baseline's are its models' alone.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import benchmarks.search_site  # noqa: F401

# isort: split
from django.conf import settings

from assistant.evaluation.checking import load_set
from assistant.evaluation.grading import rank_of
from assistant.lookups.scope import open_scope
from assistant.lookups.search import describe_matches, search
from assistant.search.indexing import index_game
from assistant.search.matches import Reader
from assistant.search.stores import store_of
from tests.making import command

SEARCH_TARGET, INDEXING_TARGET = 5, 2


def timed(work: Callable[[], Any]) -> tuple[float, float, Any]:
    started, worked = time.perf_counter(), time.process_time()
    result = work()
    return time.perf_counter() - started, time.process_time() - worked, result


def report(name: str, ours: list[Any], theirs: list[Any], target: int) -> bool:
    (wall, cpu), (their_wall, their_cpu) = (
        [median(run[i] for run in runs) for i in (0, 1)] for runs in (ours, theirs)
    )
    print(
        f"{name}: {wall * 1000:,.0f} ms against {their_wall * 1000:,.0f} ms, "
        f"{their_wall / wall:.1f} times as fast (target {target}); {their_cpu / cpu:.1f} in processor time"
    )
    return their_wall / wall >= target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rulebook")
    parser.add_argument("questions")
    parser.add_argument("--baseline", required=True, metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=3, help="of indexing")
    options = parser.parse_args()

    command("ingest", options.rulebook, "--game", "game")
    scope = open_scope("game")
    store = store_of(scope.game.pk)
    entries = [entry for entry in store.read().entries if entry.kind == "section"]
    matches = list(filter(None, Reader(scope.rules).matches(entries)))
    hits = describe_matches(scope, matches)
    questions = [question for question in load_set(options.questions, scope).questions if question.answerable]
    search(scope, "warm up")

    script = Path(__file__).with_name("search_baseline.py")
    program = [options.baseline, str(script), settings.SEARCH_EMBEDDING_MODEL, settings.SEARCH_RERANKER_MODEL]
    with subprocess.Popen(
        program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as baseline:

        def ask(request: object) -> Any:
            print(json.dumps(request), file=baseline.stdin, flush=True)
            answer = json.loads(baseline.stdout.readline())
            time.sleep(0.2)  # PyTorch's threads go on spinning for a moment.
            return answer

        their_builds, our_builds = [], []
        for _ in range(options.rounds):
            their_builds.append(ask([match.passage.text for match in matches]))
            store.clear()
            our_builds.append(timed(partial(index_game, scope.game)))
        theirs, ours = [], []
        for question in questions:
            theirs.append(ask(question.text))
            ours.append(
                timed(lambda text=question.text: search(open_scope("game"), text, kinds=["section"]).results)
            )

    print(f"{len(matches):,} passages, {len(questions)} questions")
    found = {
        "Ours": [run[2] for run in ours],
        "Baseline": [[hits[place] for place in run[2]] for run in theirs],
    }
    for name, lists in found.items():
        ranks = [rank_of(question, shown) or 99 for question, shown in zip(questions, lists, strict=True)]
        print(
            f"{name}, top 1 / 3 / 6:",
            " / ".join(str(sum(rank <= top for rank in ranks)) for top in (1, 3, 6)),
        )
    met = [
        report("Median search", ours, theirs, SEARCH_TARGET),
        report("Indexing", our_builds, their_builds, INDEXING_TARGET),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
