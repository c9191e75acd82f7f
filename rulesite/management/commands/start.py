from argparse import ArgumentParser
from typing import Any

from corpus.jobs.threads import background_work
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Run the site, the admin, the API and MCP."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-demo", action="store_true")

    def handle(self, **options: Any) -> None:
        import uvicorn

        with background_work():
            uvicorn.run(
                "rulesite.asgi:application", host=options["host"], port=options["port"], log_level="warning"
            )
