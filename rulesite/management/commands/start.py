import ctypes
import gc
import platform
import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import get_resolver

from corpus.jobs.threads import background_work
from corpus.models import Game
from rulesite.management.base import SiteCommand
from rulesite.serving.addresses import listen, own_hosts, own_names
from rulesite.serving.first_run import first_account, load_demo_once
from rulesite.serving.warming import warm_up_in_background

_M_ARENA_MAX = -8  # of glibc's malloc.h


class Command(SiteCommand):
    help = "Run the site, the admin, the API and MCP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--no-demo", action="store_true", help="leave a new site empty")

    def handle(self, **options: Any) -> None:
        if platform.libc_ver()[0] == "glibc":  # It would give each thread a heap, which never shrinks.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)
        with listen(options["host"], options["port"]) as listener:
            hosts = own_hosts(options["host"])
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *hosts, *own_names(options["host"])]
            if not options["no_demo"] and load_demo_once():
                self.index(Game.objects.all())
            self._serve(listener, [f"http://{host}:{listener.getsockname()[1]}" for host in hosts])

    def _serve(self, listener: socket.socket, addresses: list[str]) -> None:
        import uvicorn

        from rulesite.asgi import application

        get_resolver().check()  # This loads every view, so that the first visitor does not wait for it.
        # WhiteNoise serves files through a plain iterator, and ours are small.
        warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
        gc.freeze()  # What is loaded by now stays, so no collection need look at it again.
        config = uvicorn.Config(
            application,
            log_config=None,
            access_log=False,  # It would hold visitors' addresses, their questions and invitation links.
            server_header=False,
            proxy_headers=bool(settings.TRUSTED_PROXIES),
            forwarded_allow_ips=settings.TRUSTED_PROXIES,
            timeout_graceful_shutdown=5,
            ws="none",
        )
        listener.listen(config.backlog)
        self._welcome(addresses)
        connection.close()
        with background_work():
            warm_up_in_background()
            uvicorn.Server(config).run(sockets=[listener])

    def _welcome(self, addresses: list[str]) -> None:
        root = settings.PUBLIC_URL or addresses[0]
        self.say("Rulesite is running. Press Ctrl-C to stop it.", "", f"  Site      {root}/")
        self.say(*(f"  Network   {address}/" for address in addresses[1:] if not settings.PUBLIC_URL))
        self.say(f"  Admin     {root}/admin/", f"  API       {root}/api/docs", f"  MCP       {root}/mcp", "")
        # The account is saved only after its password has been shown, so a crash cannot lock anyone out.
        with first_account() as account:
            if account:
                self.say("Log in to the admin with this account. The password is shown only this once.", "")
                self.say(f"  Username: {account[0]}", f"  Password: {account[1]}", "")
            if settings.REDIS_URL:
                self.say("Jobs go to Redis, so keep `rulesite worker` running too.")
            self.stdout.flush()
