"""Real Redis and PostgreSQL servers of the tests' own, on loopback, which a test may stop and start."""

import atexit
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.needs import missing, program


def free_port():
    """It stays free while a server is yet to start, or is stopped and started again.

    The system hands out no port of this range by itself, and holding the UDP port of the same number keeps
    other test processes from choosing it.
    """
    while True:
        address, claim = (
            ("127.0.0.1", 20_000 + secrets.randbelow(10_000)),
            socket.socket(type=socket.SOCK_DGRAM),
        )
        try:
            claim.bind(address)
            socket.create_server(address).close()
        except OSError:
            claim.close()
        else:
            atexit.register(claim.close)
            return address[1]


def eventually(check, seconds=90, what=None):
    """The first true result. The limit only stops a hang: speed is for the benchmarks to measure."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still waiting for {what or check}"
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Redis:
    """It saves nothing, so it comes back empty."""

    def __init__(self, *options):
        self.port, self.options = free_port(), options
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen([*command, "--save", "", *self.options], stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port), what="Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Postgres:
    """TEST_POSTGRES_BIN names the folder of its programs, if they are not on the path."""

    def __init__(self):
        self.programs = Path(os.environ.get("TEST_POSTGRES_BIN") or Path(program("initdb")).resolve().parent)
        self.folder = Path(tempfile.mkdtemp(prefix="rulesite-postgres-"))
        self.port = free_port()
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(
            "initdb", "-U", "rulesite", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"
        )
        self.start()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self._run("pg_ctl", "--wait", "-l", self.folder / "log", "-o", options, "start")

    def stop(self):
        self._run("pg_ctl", "--wait", "--mode", "immediate", "stop")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database):
        return f"postgresql://rulesite@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        self.query(f"CREATE DATABASE {name}")
        return self.url(name)

    def query(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _run(self, name, *arguments):
        command = [self.programs / name, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)


@pytest.fixture
def redis_server():
    server = Redis()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def postgres_server():
    server = Postgres()
    try:
        if not server.query("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
            missing("PostgreSQL with pgvector")
        yield server
    finally:
        server.remove()
