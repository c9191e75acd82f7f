import signal
import socket
import stat
import sys

import pytest

from rulesite.serving.addresses import own_hosts
from tests.servers import eventually


def log_in(site, password):
    site.http.get("/admin/login/")
    form = {"username": "admin", "password": password, "csrfmiddlewaretoken": site.http.cookies["csrftoken"]}
    return site.http.post("/admin/login/?next=/admin/", data=form)


def test_first_start_makes_an_account_and_loads_the_demo_and_the_second_does_neither(real_site):
    server = real_site.start(demo=True)

    assert f"{real_site.url}/admin/" in real_site.printed()
    assert log_in(real_site, real_site.first_password()).headers["location"] == "/admin/"
    assert real_site.health()["index"]["games"].keys() <= {"ready", "updating"}
    assert sum(real_site.health()["index"]["games"].values()) == 2
    if sys.platform != "win32":
        modes = {
            path.name: stat.S_IMODE(path.stat().st_mode)
            for path in [real_site.data, *real_site.data.glob("[rs]*")]
        }
        assert {name for name, mode in modes.items() if mode & 0o077} == set()
        assert "rulesite.sqlite3-wal" in modes
    server.terminate()
    server.wait()

    real_site.python(
        "from corpus.actions.games import *; from corpus.actors import OPERATOR\n"
        "for game in Game.objects.all(): delete_game(game, by=OPERATOR)"
    )
    real_site.start(demo=True)

    assert real_site.printed().count("Password:") == 1
    assert real_site.health()["index"]["games"] == {}
    assert "Traceback" not in real_site.printed()


@pytest.mark.slow
def test_by_default_it_listens_on_loopback_alone_and_knows_no_other_name(real_site):
    import psutil

    server = real_site.start()

    listening = [
        one.laddr.ip for one in psutil.Process(server.pid).net_connections() if one.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    assert real_site.http.get("/admin/login/", headers={"Host": "rules.example.org"}).status_code == 400
    assert "URLconf" not in real_site.http.get("/no/such/page").text
    server.send_signal(signal.SIGINT)
    server.wait()
    assert "Traceback" not in real_site.printed()


@pytest.mark.slow
def test_on_all_interfaces_it_prints_and_accepts_the_network_addresses(real_site):
    real_site.start("--host", "0.0.0.0")

    for host in own_hosts("0.0.0.0"):
        assert f"http://{host}:{real_site.port}/" in real_site.printed()
        assert (
            real_site.http.get("/admin/login/", headers={"Host": f"{host}:{real_site.port}"}).status_code
            == 200
        )


@pytest.mark.slow
def test_a_request_that_is_too_large_is_refused_before_it_is_read(real_site):
    real_site.start()

    def announce(size, more=""):
        with socket.create_connection(("127.0.0.1", real_site.port)) as client:
            headers = f"Host: localhost\r\n{more}Content-Length: {size}\r\n"
            client.sendall(f"POST /admin/login/ HTTP/1.1\r\n{headers}\r\n".encode())
            return client.recv(100).split()[1]

    assert announce(2 * 2**20) == announce(2**30, "Authorization: Bearer x\r\n") == b"413"
    assert real_site.http.post("/admin/login/", content=iter([b"x" * 2**19] * 3)).status_code == 413


def test_a_port_in_use_is_explained(real_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in real_site.refusal("start", "--port", taken.getsockname()[1])


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"DATABASE_URL": "postgresql://rules:hunter2@127.0.0.1/rules", "SECRET_KEY": ""}, "set SECRET_KEY"),
        ({"DATABASE_URL": "mysql://rules:hunter2@127.0.0.1/rules"}, "DATABASE_URL must look like"),
        ({"REDIS_URL": "hunter2@localhost"}, "REDIS_URL must look like"),
        ({"RULESITE_PUBLIC_URL": "rules.example.org"}, "RULESITE_PUBLIC_URL must look like"),
        ({"RULESITE_TIME_ZONE": "Mars/Olympus"}, "RULESITE_TIME_ZONE"),
        ({"RULESITE_RATE_LIMIT": "sometimes"}, "RULESITE_RATE_LIMIT must be on or off"),
    ],
)
def test_a_bad_setting_stops_any_command_and_names_itself(make_site, env, message):
    refusal = make_site(**env).refusal("show", "1.1")

    assert message in refusal
    assert "hunter2" not in refusal


@pytest.mark.slow
def test_a_public_https_address_passes_the_deployment_check(make_site):
    site = make_site(RULESITE_PUBLIC_URL="https://rules.example.org")

    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_commands_that_start_together_set_up_a_new_site_once(make_site, request, database):
    env = (
        {"DATABASE_URL": request.getfixturevalue("postgres_server").new_database()}
        if database != "sqlite"
        else {}
    )
    site = make_site(**env)
    book = site.write("rules.txt", "1.1 Draw a card.\n\n1.2 Play a card.\n")

    running = [site.spawn("ingest", book, "--game", "race") for _ in range(3)]

    assert eventually(lambda: all(process.poll() is not None for process in running), 300)
    assert [process.returncode for process in running] == [0, 0, 0], site.printed()
    assert site.python("from corpus.models import Edition; print(Edition.objects.count())") == "1"


@pytest.mark.slow
@pytest.mark.parametrize(("proxies", "told_apart"), [("127.0.0.1", True), ("", False)])
def test_only_a_trusted_proxy_is_believed_about_the_client(make_site, proxies, told_apart):
    site = make_site(RULESITE_TRUSTED_PROXIES=proxies, RULESITE_RATE_LIMIT="on")
    site.start()

    def status(forwarded):
        return site.http.post(
            "/api/v1/games/none/ask", json={}, headers={"X-Forwarded-For": forwarded}
        ).status_code

    def is_throttled():
        # The proxy adds the address that it saw after whatever the client claimed.
        before, other, after = status("192.0.2.1"), status("192.0.2.2"), status("192.0.2.2, 192.0.2.1")
        return before == after == 429 and other

    eventually(lambda: status("192.0.2.1") == 429, 300)
    assert eventually(is_throttled, 300) == (400 if told_apart else 429)
