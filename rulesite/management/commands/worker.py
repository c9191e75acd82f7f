from typing import Any

from django.conf import settings

from corpus.errors import InvalidInput
from rulesite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Run a Celery worker, for a site with REDIS_URL."

    def handle(self, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise InvalidInput("A worker needs REDIS_URL. Without Redis, `start` runs the jobs itself.")
        from rulesite.celery import app

        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(
            ["--quiet", "worker", "--loglevel", "INFO" if options["verbosity"] > 1 else "WARNING", *quiet]
        )
