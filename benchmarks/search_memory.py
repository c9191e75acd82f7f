"""The server's memory once it has searched and answered in each of several games.

    python -m benchmarks.search_memory QUESTIONS.jsonl RULEBOOK_OR_FOLDER...

The server builds the vectors itself, as it does after an upload, so its peak includes that work.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.servers import eventually
from tests.sites import Site

ALLOWED_MB = 600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    questions = [
        json.loads(line)["question"] for line in options.questions.read_text(encoding="utf-8").splitlines()
    ]

    with tempfile.TemporaryDirectory() as folder:
        site, sizes = Site(folder), []
        games = [f"game{number}" for number in range(len(options.sources))]
        for game, source in zip(games, options.sources, strict=True):
            site.run("ingest", source.resolve(), "--game", game)
        site.env["RULESITE_MODELS"] = "on"
        try:
            server = psutil.Process(site.start().pid)

            def measure() -> None:
                sizes.append(sum(part.memory_info().rss for part in [server, *server.children(True)]) / 1e6)

            def is_built() -> bool:
                measure()
                time.sleep(0.5)
                return site.health()["queue"]["waiting"] == 0

            eventually(is_built, 3600, "the index")
            for question in questions:
                for game in games:
                    site.http.get(f"/api/v1/games/{game}/search", params={"q": question}).raise_for_status()
                    site.http.post(
                        f"/api/v1/games/{game}/ask", json={"question": question}
                    ).raise_for_status()
                    measure()
        finally:
            site.stop()
    print(f"{sizes[-1]:.0f} MB at the end and {max(sizes):.0f} MB at most (limit {ALLOWED_MB}).")
    sys.exit(max(sizes) > ALLOWED_MB)


if __name__ == "__main__":
    main()
