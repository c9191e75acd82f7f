"""The defaults that a site on the internet gets."""

import subprocess

import pytest
import yaml
from django.contrib.auth.models import User

from rulesite.serving.first_run import first_account
from tests.editing import Desk
from tests.needs import program
from tests.servers import Redis, free_port
from tests.sites import CHECKOUT

CONNECT_TO_REDIS = """
import redis
from django.conf import settings
from corpus.jobs.tasks import app

def broker():
    app.connection().ensure_connection(max_retries=0).default_channel.client.ping()

for connect in (broker, redis.from_url(settings.CACHES["default"]["LOCATION"]).ping):
    try:
        connect()
        print("connected")
    except Exception as error:
        print("distrusted" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error))
"""


def test_compose_passes_every_setting_on_and_loads_no_demo():
    services = yaml.safe_load((CHECKOUT / "compose.yaml").read_text(encoding="utf-8"))["services"]

    assert [services[name]["env_file"] for name in ("web", "worker")] == [".env", ".env"]
    assert services["web"]["command"] == "start --host 0.0.0.0 --no-demo"


def test_the_first_password_only_chooses_another_on_a_public_site(db, settings):
    with first_account() as (name, printed):
        pass

    def log_in(desk, password):
        return desk.open("login/", next="/admin/review/").press(
            "Log in arrow_forward", username=name, password=password
        )

    assert log_in(Desk(), printed).url == "/admin/review/"
    settings.PUBLIC_URL = "https://rules.example"
    owner, latecomer = Desk(), Desk()

    choosing, too_late = log_in(owner, printed), log_in(latecomer, printed)

    assert choosing.texts("//h1") == ["Choose your password"]
    assert owner.open("").url.startswith("/admin/login/")
    same = choosing.press("Save and log in", new_password1=printed, new_password2=printed)
    assert "That is the printed password" in same.response.text
    chosen = dict.fromkeys(["new_password1", "new_password2"], "a long tide")
    assert choosing.press("Save and log in", **chosen).url == "/admin/review/"
    stolen = too_late.press("Save and log in", **dict.fromkeys(chosen, "another one"))
    assert stolen.texts("//h1") == ["This link does not work"]
    assert User.objects.get().check_password("a long tide")
    assert log_in(Desk(), "a long tide").url == "/admin/review/"


@pytest.mark.slow
def test_an_https_site_claims_only_its_own_host_and_names_itself_to_assistants(make_site):
    site = make_site(RULESITE_PUBLIC_URL="https://rules.example.org")
    site.start()

    reply = site.http.get("/.well-known/oauth-authorization-server", headers={"X-Forwarded-Proto": "https"})

    assert reply.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert reply.json()["token_endpoint"] == "https://rules.example.org/oauth/token"


@pytest.mark.slow
def test_the_certificate_of_redis_is_checked(make_site, tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=Redis -addext subjectAltName=DNS:localhost"
    subprocess.run([program("openssl"), *making.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    server, site = Redis(*tls, "--tls-cert-file", certificate, "--tls-key-file", key), make_site()

    def outcomes(url):
        site.env["REDIS_URL"] = url
        return site.python(CONNECT_TO_REDIS).splitlines()

    try:
        assert outcomes(f"rediss://localhost:{port}/0") == ["distrusted"] * 2
        assert outcomes(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}") == ["distrusted"] * 2
        assert outcomes(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}") == ["connected"] * 2
    finally:
        server.stop()
