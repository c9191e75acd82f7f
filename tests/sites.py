"""A whole site in real processes, on a data folder of its own."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import pytest

from tests.servers import eventually, free_port

CHECKOUT = Path(__file__).resolve().parent.parent
NOT_INHERITED = ("RULESITE_", "ANTHROPIC_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "SECRET_KEY")


class Site:
    """It searches by keywords unless `env` has RULESITE_MODELS=on."""

    def __init__(self, folder, **env):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.log = self.folder / "log.txt"
        self.program = [sys.executable, str(CHECKOUT / "manage.py")]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.env |= {
            "RULESITE_DATA_DIR": str(self.data),
            "RULESITE_MODELS": "off",
            "RULESITE_RATE_LIMIT": "off",
            "RULESITE_FETCH_PICTURES": "off",  # Real card lists hold real addresses.
        }
        self.env |= {"SECRET_KEY": "shared by the test's processes"} if "DATABASE_URL" in env else {}
        self.env |= env
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx2.Client(base_url=self.url, timeout=90, trust_env=False)
        self.processes = []

    def attempt(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
            **options,
        )

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def refusal(self, *arguments):
        """The message of a command that must fail cleanly."""
        done = self.attempt(*arguments)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def python(self, code):
        return self.run("shell", "--no-imports", "-v", "0", "-c", code).strip()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def spawn(self, *arguments, **options):
        with self.log.open("ab") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=log, stderr=log, **options
            )
        self.processes.append(process)
        return process

    def start(self, *arguments, demo=False, **options):
        process = self.spawn(
            "start", "--port", self.port, *arguments, *([] if demo else ["--no-demo"]), **options
        )

        def is_ready():
            assert process.poll() is None, self.printed()
            return self.health().get("status") in ("ok", "degraded")

        eventually(is_ready, 600, "the server")
        return process

    def start_worker(self):
        ready = self.printed().count("The worker is ready")
        process = self.spawn("worker")
        eventually(lambda: self.printed().count("The worker is ready") > ready, what="the worker")
        return process

    def health(self):
        try:
            return self.http.get("/healthz").json()
        except httpx2.TransportError:
            return {}

    def settle(self):
        """Wait until the queue is empty."""
        eventually(lambda: (self.health().get("queue") or {}).get("waiting") == 0, 180, "the queue to empty")

    def printed(self):
        return self.log.read_text(encoding="utf-8") if self.log.exists() else ""

    def first_password(self):
        """Of the account `admin`."""
        [password] = re.findall(r"Password: (\S+)", self.printed())
        return password

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()


@contextmanager
def serving(folder, *commands, **env):
    """With no commands to import anything, it serves the demo."""
    site = Site(folder, **env)
    with closing(site.http):
        try:
            for command in commands:
                site.run(*command)
            site.start(demo=not commands)
            site.settle()
            yield site
        finally:
            site.stop()


@pytest.fixture
def make_site(tmp_path):
    made = []

    def make(**env):
        made.append(Site(tmp_path / f"site-{len(made)}", **env))
        return made[-1]

    yield make
    for site in made:
        site.stop()
        site.http.close()


@pytest.fixture
def real_site(make_site):
    return make_site()
