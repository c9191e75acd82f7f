"""An editor who works through the API while things break, and knows what the site has promised."""

import random
import string
import threading
import time
from contextlib import contextmanager

import httpx2

from tests.servers import eventually

RULES_IN_BOOK = 240
API = "/api/v1/games/skirmish/"


def word(seed):
    return "".join(random.Random(seed).choices(string.ascii_lowercase, k=12))


def edition_text(number):
    """Every rule names its edition, so a mixture of two would show."""
    rules = [
        f"{n // 12 + 1}.{n % 12 + 1} The {word(n)} unit may move past a {word(-n)} in printing {number}."
        for n in range(RULES_IN_BOOK)
    ]
    return "\n\n".join(rules) + "\n"


class Newsroom:
    def __init__(self, site):
        self.site, self.random = site, random.Random(1)
        self.standing, self.withdrawn, self.imports = {}, {}, []
        self.written = self.editions = 0
        site.run("ingest", self.next_edition(), "--game", "skirmish")
        token = site.python(
            "from django.contrib.auth.models import User; from corpus.actions.tokens import issue_token\n"
            "user = User.objects.create_superuser('editor'); print(issue_token(user, 'Test', by=user)[1])"
        )
        self.headers = {"Authorization": f"Bearer {token}"}

    def next_edition(self):
        self.editions += 1
        return self.site.write(f"{self.editions}.txt", edition_text(self.editions))

    def send(self, method, path, **content):
        """The reply if the site acknowledged the write, and None if it may not have happened."""
        try:
            response = self.site.http.request(method, API + path, headers=self.headers, **content)
        except httpx2.TransportError:
            return None
        assert response.status_code in (200, 201, 202, 503), response.text
        return response.json() if response.is_success else None

    def publish(self):
        self.written += 1
        unique = word(f"ruling {self.written}")
        body = {"answer": f"A {unique} counts as a unit.", "rules": ["1.1"], "status": "published"}
        if ruling := self.send("POST", "rulings", json=body):
            self.standing[ruling["id"]] = unique
        return ruling

    def withdraw(self):
        pk = self.random.choice(list(self.standing))
        unique = self.standing.pop(pk)  # With no reply, either outcome is right.
        if self.send("PATCH", f"rulings/{pk}", json={"status": "withdrawn"}):
            self.withdrawn[pk] = unique

    def upload(self):
        path = self.next_edition()
        if queued := self.send("POST", "imports", files={"file": (path.name, path.read_bytes())}):
            self.imports.append(queued["id"])

    def edit(self):
        self.withdraw() if len(self.standing) > 2 and self.random.random() < 0.4 else self.publish()

    @contextmanager
    def editing(self):
        stop, failures = threading.Event(), []

        def work():
            try:
                while not stop.wait(0.1):
                    self.edit()
            except Exception as failure:
                failures.append(failure)

        thread = threading.Thread(target=work)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
        assert not failures

    def read(self, path, **query):
        found, address = [], httpx2.URL(API + path, params=query)
        while address:
            response = self.site.http.get(address)
            if response.status_code == 429:  # Polling may use up a rate limit.
                time.sleep(int(response.headers["Retry-After"]))
                continue
            assert response.status_code == 200, response.text
            found += response.json()["results"]
            address = response.json().get("next")
        return found

    def finds(self, pk, unique):
        return str(pk) in [hit["id"] for hit in self.read("search", q=unique, kind="ruling")]

    def printing(self):
        """The edition that readers see, which must be whole."""
        for _ in range(10):  # A new edition may start between two pages.
            entries = [
                one for one in self.read("sections", depth=5, limit=200) if "printing" in one["preview"]
            ]
            if len(labels := {entry["edition"] for entry in entries}) <= 1:
                break
        [label] = labels
        assert len(entries) == RULES_IN_BOOK
        assert all(entry["preview"].endswith(f"printing {label}.") for entry in entries)
        return label

    def check_at_once(self):
        """What must hold the moment the site answers again."""
        served = {ruling["id"] for ruling in self.read("rulings", limit=200)}
        assert served >= set(self.standing), "an acknowledged ruling was lost"
        assert not served & set(self.withdrawn), "a withdrawn ruling is served"
        assert not any(self.finds(*ruling) for ruling in list(self.withdrawn.items())[-3:])
        self.printing()

    def check_caught_up(self):
        """What must come to hold with nobody's help."""
        self.site.settle()
        self.check_at_once()
        for pk in self.imports:
            assert (
                self.site.http.get(f"/api/v1/imports/{pk}", headers=self.headers).json()["status"] == "done"
            )
        for ruling in self.standing.items():
            eventually(lambda ruling=ruling: self.finds(*ruling), what=f"ruling {ruling} in the index")
        label = self.printing()
        eventually(lambda: [hit["edition"] for hit in self.read("search", q=word(7), k=1)] == [label])
        assert self.site.health()["queue"]["failed"] == 0
        assert "database is locked" not in self.site.printed()
