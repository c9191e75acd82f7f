"""Pages, search and questions on a real rulebook, in this checkout and in another.

    python -m benchmarks.side_by_side OTHER_CHECKOUT RULEBOOK QUESTIONS.jsonl PREPARED.csv

Each is a real server on loopback. They take turns at every measure, so that both meet the same conditions.
"""

import argparse
import asyncio
import json
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.big_game import write_game
from tests.sites import Site

READERS, SECONDS = 20, 8
API = "/api/v1/games/"


def site_of(checkout: Path, folder: Path, **env: str) -> Site:
    site = Site(folder, PYTHONPATH=str(checkout.resolve()), **env)
    site.program[1] = str(checkout.resolve() / "manage.py")
    return site


def seconds_for(site: Site, address: str, **request: object) -> float:
    start = time.perf_counter()
    site.http.request("POST" if "json" in request else "GET", address, **request).raise_for_status()
    return time.perf_counter() - start


async def pages_a_second(site: Site, paths: Sequence[str]) -> float:
    """Over bare sockets, since an HTTP library would take more of the processor than the server does."""
    end, served = time.perf_counter() + SECONDS, 0

    async def read(first: int) -> None:
        nonlocal served
        host = f"127.0.0.1:{site.port}"
        reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
        for path in cycle([*paths[first:], *paths[:first]]):
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {host}\r\nAccept-Encoding: gzip\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            assert head.startswith(b"http/1.1 200"), head
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
            if time.perf_counter() > end:
                return writer.close()
            served += 1

    await asyncio.gather(*(read(first * 2) for first in range(READERS)))
    return served / SECONDS


def compare(name: str, sites: Sequence[Site], measures: Sequence[Callable[[Site], float]]) -> None:
    ours, theirs = (
        median(column) for column in zip(*([one(site) for site in sites] for one in measures), strict=True)
    )
    print(
        f"{name}: {ours * 1000:.0f} ms against {theirs * 1000:.0f} ms, {theirs / ours:.1f} times as fast",
        flush=True,
    )


def measure(sites: Sequence[Site], questions: list[str], prepared: Path) -> None:
    paths = {}
    for site in sites:
        rules = site.http.get(f"{API}book/sections", params={"depth": 2, "limit": 200}).json()["results"]
        cards = site.http.get(f"{API}cards/cards", params={"limit": 60}).json()["results"]
        paths[site] = {
            kind: [urlsplit(row["url"]).path for row in rows][:60]
            for kind, rows in (("Rule", [rule for rule in rules if rule["trail"]]), ("Card", cards))
        }
    for kind in ("Rule", "Card"):
        firsts = [lambda site, n=n, kind=kind: seconds_for(site, paths[site][kind][n]) for n in range(60)]
        compare(f"{kind} page, not asked for before", sites, firsts)
        ours, theirs = (asyncio.run(pages_a_second(site, paths[site][kind])) for site in sites)
        print(
            f"{kind} pages a second: {ours:.0f} against {theirs:.0f}, {ours / theirs:.0f} times", flush=True
        )
    for half, label in enumerate(("", ", with prepared questions")):  # Nothing is asked twice in one way.
        if label:
            sites[0].run("ingest", prepared.resolve(), "--game", "book", "--kind", "questions")
            sites[0].settle()
        searches = [
            lambda site, q=q: seconds_for(site, f"{API}book/search", params={"q": q})
            for q in questions[half::2]
        ]
        asks = [
            lambda site, q=q: seconds_for(site, f"{API}book/ask", json={"question": q})
            for q in questions[1 - half :: 2]
        ]
        compare(f"Search{label}", sites, searches)
        compare(f"Ask{label}", sites, asks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("other", "rulebook", "questions", "prepared"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    lines = given.questions.read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        folder, checkouts = Path(scratch), [Path(__file__).parent.parent, given.other]
        sites = [site_of(one, folder / str(n), RULESITE_MODELS="on") for n, one in enumerate(checkouts)]
        book, *tables = write_game(folder / "files", 0.01)
        try:
            for site in sites:
                site.run("ingest", given.rulebook.resolve(), "--game", "book")
                site.run("ingest", book, *tables, "--game", "cards")
                site.start()
                site.settle()
            measure(sites, [json.loads(line)["question"] for line in lines], given.prepared)
        finally:
            for site in sites:
                site.stop()


if __name__ == "__main__":
    main()
