"""A game of 30,000 cards, 75,000 rulings and 120,000 legality entries, beside one a tenth of that size.

    python -m benchmarks.full_size [--other CHECKOUT]

With another checkout, both import the full game, for their processor time and their hold on the write lock.
DATABASE_URL and REDIS_URL, if set, must name an empty database and a Redis of its own.
Embedding the game would take a quarter of an hour, so its vectors are random ones of the right size.
"""

import argparse
import os
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.big_game import write_game
from benchmarks.side_by_side import API, seconds_for, site_of
from tests.servers import eventually
from tests.sites import Site

ROUNDS = 3
PUBLIC = """/ /rules/rules/rules/3.4 /cards/ /cards/card-7 /cards/?name=ka
/cards/?where=cost:3&sort=guild /bans/ /bans/versions/ /rulings/ /changes/ /feed.atom /sitemap.xml
/suggestions?q=kaka /search?q=draw+target"""
LISTS = "cards rulings legality changes"
ADMIN = """? review/? corpus/card/? corpus/legality/? rulings/ruling/? rulings/ruling/add/?
rulings/ruling/suggestions/?"""
TOOLS: dict[str, dict[str, object]] = {
    "search_rules": {"query": "draw target"},
    "get_section": {"section_id": "3.4"},
    "get_cards": {"names": "card-7"},
    "list_rulings": {},
    "list_banlist": {},
    "list_sources": {},
    "list_review_queue": {},
}
ACCOUNT = """
from django.contrib.auth.models import User; from django.test import Client
from corpus.actions.tokens import issue_token; from corpus.models import Game
(client := Client()).force_login(user := User.objects.create_superuser("editor"))
print(issue_token(user, "Benchmark", by=user)[1], client.cookies["sessionid"].value)
print(*Game.objects.order_by("pk").values_list("pk", flat=True))
"""
VECTORS = """
import numpy as np; from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.languages import languages_of; from assistant.search.stores import store_of
from corpus.models import Game
chance = np.random.default_rng(0)
for game in Game.objects.all():
    store, model = store_of(game.pk), languages_of(game.pk).embedding_model
    passages = list(dict(zip(store.read().digests.tolist(), store.read().lengths.tolist())).items())
    for first in range(0, len(passages), 512):
        store.add_vectors(model, {
            digest: PassageEmbedding(chance.normal(size=384).astype("f") / 384**0.5, chance.bytes(96 * size))
            for digest, size in passages[first : first + 512]
        })
    store.use_model(model)
"""


def imported(
    site: Site, files: list[Path], meanwhile: Callable[[], object] = lambda: None
) -> tuple[float, float]:
    """The processor seconds of a whole `ingest`, and the longest that SQLite's write lock was held."""
    before, process = os.times(), site.spawn("ingest", *files, "--game", "full")
    longest, free = 0.0, time.perf_counter()
    while process.poll() is None:
        if "DATABASE_URL" not in site.env:
            with (
                suppress(sqlite3.OperationalError),
                closing(sqlite3.connect(site.data / "rulesite.sqlite3", 0)) as one,
            ):
                one.execute("BEGIN IMMEDIATE")
                free = time.perf_counter()
        longest = max(longest, time.perf_counter() - free)
        meanwhile()
        time.sleep(0.5)
    assert process.returncode == 0, site.printed()
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system,
        longest,
    )


def during_an_import(site: Site, files: list[Path]) -> tuple[float, float]:
    numbers, times = count(), list[float]()

    def ask() -> None:
        question = {"question": f"When may you draw {next(numbers)} cards?"}
        times.append(seconds_for(site, f"{API}tenth/ask", json=question))

    for _ in range(60):  # At the pace of those during the import. The first ones meet the server's start-up.
        ask()
        time.sleep(0.5)
    usual, times[:] = median(times[30:]), []
    spent = imported(site, files, ask)
    print(
        f"A question during the import: {median(times) / usual:.1f} times its usual {usual * 1000:.0f} ms,",
        end=" ",
    )
    print(f"and at worst {max(times) * 1000:.0f} ms", flush=True)
    return spent


def after_edits(site: Site, token: str, session: str, ids: list[str]) -> None:
    numbers = count()

    def edit(game: str) -> str:
        ruling = {
            "answer": f"The {(word := f'zq{next(numbers)}x')} counts.",
            "rules": ["3.4"],
            "status": "published",
        }
        seconds_for(site, f"{API}{game}/rulings", json=ruling, headers={"Authorization": f"Bearer {token}"})
        return word

    def found(game: str, pk: str) -> float:
        start, word = time.perf_counter(), edit(game)
        while word not in str(
            site.http.get(f"{API}{game}/search", params={"q": word, "k": 1}).json()["results"]
        ):
            time.sleep(0.02)
        return time.perf_counter() - start

    def page(address: str) -> Callable[[str, str], float]:
        def timed(game: str, pk: str) -> float:
            edit(game)
            site.settle()
            cookie = {"Cookie": f"sessionid={session}"} if address.startswith("/admin") else {}
            return seconds_for(site, address.format(game=game, pk=pk), headers=cookie)

        return timed

    def tool(name: str) -> Callable[[str, str], float]:
        def timed(game: str, pk: str) -> float:
            edit(game)
            site.settle()
            call = {"name": name, "arguments": {"game": game, **TOOLS[name]}}
            start = time.perf_counter()
            reply = site.http.post(
                "/mcp/editor",
                json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call},
                headers={"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"},
            )
            assert '"isError":false' in reply.text, reply.text
            return time.perf_counter() - start

        return timed

    addresses = [
        *("/games/{game}" + path for path in PUBLIC.split()),
        *(API + "{game}/" + path for path in LISTS.split()),
        *("/admin/" + path + "game={pk}" for path in ADMIN.split()),
    ]
    for name, measure in {
        "From an edit to finding it": found,
        **{one: page(one) for one in addresses},
        **{one: tool(one) for one in TOOLS},
    }.items():
        games = zip(("tenth", "full"), ids, strict=True)
        tenth, full = (median(measure(*game) for _ in range(ROUNDS)) for game in games)
        print(f"{full / tenth:4.1f} times as long, {full * 1000:5.0f} ms: {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--other", type=Path)
    other = parser.parse_args().other
    services = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        site, (book, *tables) = (
            site_of(Path(__file__).parent.parent, folder / "ours", **services),
            write_game(folder / "full", 1),
        )
        try:
            site.run("ingest", *write_game(folder / "tenth", 0.1), "--game", "tenth")
            site.run("ingest", book, "--game", "full")
            token, session, *ids = site.python(ACCOUNT).split()
            site.start()
            ours = during_an_import(site, tables)
            site.stop()
            site.python(VECTORS)
            site.env["RULESITE_MODELS"] = "on"
            server = site.start()
            if "REDIS_URL" in services:
                site.start_worker()
            eventually(lambda: site.health()["queue"]["waiting"] == 0, 900, "the queue to empty")
            after_edits(site, token, session, ids)
            status = Path(f"/proc/{server.pid}/status").read_text(encoding="utf-8")
            print(f"The server's peak memory: {int(status.partition('VmHWM:')[2].split()[0]) / 1024:.0f} MB")
        finally:
            site.stop()
        print(
            f"The import: {ours[0]:.0f} processor seconds, and the write lock for {ours[1]:.0f} s", flush=True
        )
        if other:
            (site := site_of(other, folder / "theirs")).run("ingest", book, "--game", "full")
            theirs = imported(site, tables)
            print(
                f"Against the other checkout's: {ours[0] / theirs[0]:.2f} and {ours[1] / theirs[1]:.2f} times"
            )


if __name__ == "__main__":
    main()
