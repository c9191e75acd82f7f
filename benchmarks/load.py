"""Fifty readers for a minute, on loopback, while an editor publishes.

    python -m benchmarks.load RULEBOOK QUESTIONS.jsonl [--readers 50] [--seconds 60]

DATABASE_URL and REDIS_URL, if set, must name an empty database and a Redis of its own.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path

import httpx2
import psutil

from tests.sites import Site

API = "/api/v1/games/game/"


class Load:
    def __init__(self, site: Site, questions: list[str], token: str) -> None:
        self.site, self.questions, self.token = site, questions, token
        entries = site.http.get(API + "sections", params={"depth": 2, "limit": 200}).json()["results"]
        self.rules = [entry for entry in entries if entry["trail"]] or entries
        self.times: dict[str, list[float]] = defaultdict(list)
        self.statuses: Counter[tuple[str, int]] = Counter()
        self.stop = threading.Event()

    def client(self) -> httpx2.Client:
        return httpx2.Client(base_url=self.site.url, timeout=120, trust_env=False)

    def timed(
        self, kind: str, client: httpx2.Client, method: str, address: str, **content: object
    ) -> httpx2.Response:
        start = time.perf_counter()
        response = client.request(method, address, **content)
        self.statuses[kind, response.status_code] += 1
        if response.is_success:
            self.times[kind].append(time.perf_counter() - start)
        return response

    def read(self, client: httpx2.Client, chance: random.Random) -> None:
        question = f"{chance.choice(self.questions)} {chance.randrange(10**6)}"  # past the answer cache
        kind = chance.choices(["rule page", "search", "ask"], [2, 1, 1])[0]
        if kind == "rule page":
            self.timed(kind, client, "GET", chance.choice(self.rules)["url"])
        elif kind == "search":
            self.timed(kind, client, "GET", API + "search", params={"q": question})
        else:
            self.timed(kind, client, "POST", API + "ask", json={"question": question})

    def reader(self, seed: int, pause: float) -> None:
        chance = random.Random(seed)
        with self.client() as client:
            while not self.stop.wait(chance.uniform(0, 2 * pause)):
                self.read(client, chance)

    def publish(self, client: httpx2.Client) -> None:
        word = "".join(random.choices("bcdfghjklmnpqrstvwxz", k=12))
        ruling = {
            "answer": f"The {word} counts.",
            "rules": [random.choice(self.rules)["ref"]],
            "status": "published",
        }
        self.timed(
            "publish",
            client,
            "POST",
            API + "rulings",
            json=ruling,
            headers={"Authorization": f"Bearer {self.token}"},
        )
        start = time.perf_counter()
        while not self.stop.is_set():
            found = client.get(API + "search", params={"q": word, "kind": "ruling", "k": 1})
            if found.is_success and any(word in hit["text"] for hit in found.json()["results"]):
                self.times["searchable after"].append(time.perf_counter() - start)
                return
            time.sleep(0.05)

    def editor(self) -> None:
        with self.client() as client:
            while not self.stop.wait(1):
                self.publish(client)

    def medians(self) -> dict[str, float]:
        return {kind: statistics.median(times) for kind, times in self.times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulebook", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--readers", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument(
        "--pause", type=float, default=0, help="a reader's mean wait between requests, in seconds"
    )
    given = parser.parse_args()
    questions = [
        json.loads(line)["question"] for line in given.questions.read_text(encoding="utf-8").splitlines()
    ]
    services = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL") if name in os.environ}
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, RULESITE_MODELS="on", **services)
        try:
            sys.exit(measure(site, given, questions))
        finally:
            site.stop()


def measure(site: Site, given: argparse.Namespace, questions: list[str]) -> str | None:
    site.run("ingest", given.rulebook.resolve(), "--game", "game")
    token = site.python(
        "from django.contrib.auth.models import User; from corpus.actions.tokens import issue_token\n"
        "user = User.objects.create_superuser('editor'); print(issue_token(user, 'Load', by=user)[1])"
    )
    server = site.start()
    if "REDIS_URL" in site.env:
        site.start_worker()
    for _ in range(2):  # The first round warms the server.
        alone, chance = Load(site, questions, token), random.Random(0)
        for step in range(60):
            alone.read(site.http, chance) if step % 10 else alone.publish(site.http)

    load = Load(site, questions, token)
    threads = [
        threading.Thread(target=load.reader, args=(seed, given.pause)) for seed in range(given.readers)
    ]
    threads.append(threading.Thread(target=load.editor))
    for thread in threads:
        thread.start()
    time.sleep(given.seconds)
    crashed = sum(not thread.is_alive() for thread in threads)
    load.stop.set()
    for thread in threads:
        thread.join()

    print(f"{'':18}{'alone':>10}{'median':>10}{'95%':>10}{'× alone':>9}  statuses")
    for kind, median in sorted(load.medians().items()):
        slow, base = sorted(load.times[kind])[int(len(load.times[kind]) * 0.95)], alone.medians()[kind]
        statuses = {status: count for (name, status), count in load.statuses.items() if name == kind}
        times = "".join(f"{seconds * 1000:8.0f}ms" for seconds in (base, median, slow))
        print(f"{kind:18}{times}{median / base:9.1f}  {statuses or ''}")
    errors = sum(count for (_, status), count in load.statuses.items() if status >= 500) + crashed
    locked = site.printed().count("database is locked")
    print(f"{load.statuses.total() / given.seconds:.0f} requests a second, {errors} errors, {locked} locks")
    print(f"Server memory: {psutil.Process(server.pid).memory_info().rss / 2**20:.0f} MB")
    return site.printed() if errors or locked else None


if __name__ == "__main__":
    main()
