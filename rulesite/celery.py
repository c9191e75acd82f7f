"""The Celery app, for `rulesite worker` or `celery -A rulesite worker`."""

import os
import sys
from contextlib import ExitStack
from typing import Any

import django
from celery import signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rulesite.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
django.setup()

from corpus.jobs.tasks import app  # noqa: E402
from corpus.jobs.threads import background_work  # noqa: E402
from rulesite.serving.warming import warm_up_in_background  # noqa: E402

__all__ = ["app"]

_running = ExitStack()


@signals.worker_init.connect
def _without_event_loop(sender: Any, **kwargs: Any) -> None:
    sender.use_eventloop = False  # That loop crashes the worker when Redis goes away. The plain one waits.


@signals.worker_ready.connect
def _begin(**kwargs: Any) -> None:
    _running.enter_context(background_work())
    warm_up_in_background()
    print("The worker is ready.", file=sys.__stderr__, flush=True)


@signals.worker_shutdown.connect
def _end(**kwargs: Any) -> None:
    _running.close()
