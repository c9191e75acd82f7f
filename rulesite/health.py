"""Whether the site is well: for `/healthz` and for the admin's dashboard."""

from collections import Counter
from collections.abc import Callable
from typing import Literal

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Count, Min, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from pydantic import BaseModel

from corpus.models import Job

WORRYING_LAG_SECONDS = 60
DATABASE_DOWN = "The database is down or its disk is full. Nothing was saved. Try again shortly."


class Queue(BaseModel):
    runner: Literal["server", "celery"]
    reachable: bool  # Redis, where there is one
    waiting: int
    failed: int
    lag_seconds: float  # how long the oldest edit has waited to be indexed


class Index(BaseModel):
    keywords_only: bool
    games: dict[str, int]  # how many are ready, updating, missing or failed


class Health(BaseModel):
    """It names no game, since anyone can read it."""

    status: Literal["ok", "degraded", "down"]
    database: str
    queue: Queue | None = None
    index: Index | None = None


def check_health() -> Health:
    try:
        queue, index = _queue(), _index()
    except (OperationalError, InterfaceError):
        return Health(status="down", database="unreachable")
    well = queue.reachable and not queue.failed and queue.lag_seconds < WORRYING_LAG_SECONDS
    return Health(status="ok" if well else "degraded", database=connection.vendor, queue=queue, index=index)


class HealthMiddleware:
    """It comes before the check of the Host header, because load balancers ask by address."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return self.get_response(request)
        health = check_health()
        status = 503 if health.status == "down" else 200
        return JsonResponse(health.model_dump(), status=status, headers={"Cache-Control": "no-store"})

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return unavailable(DATABASE_DOWN) if isinstance(error, OperationalError | InterfaceError) else None


def unavailable(message: str) -> HttpResponse:
    return HttpResponse(message, status=503, content_type="text/plain", headers={"Retry-After": "5"})


def _queue() -> Queue:
    failed = Q(status=Job.Status.FAILED)
    jobs = Job.objects.aggregate(
        waiting=Count("pk", filter=~failed),
        failed=Count("pk", filter=failed),
        oldest=Min("created_at", filter=~failed & Q(lane=Job.Lane.QUICK)),
    )
    oldest = jobs.pop("oldest")
    return Queue(
        runner="celery" if settings.REDIS_URL else "server",
        reachable=not settings.REDIS_URL or _redis_answers(),
        lag_seconds=round((timezone.now() - oldest).total_seconds(), 1) if oldest else 0,
        **jobs,
    )


def _redis_answers() -> bool:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _index() -> Index:
    from assistant.search.state import is_keywords_only, statuses

    states: Counter[str] = Counter(statuses())
    return Index(keywords_only=is_keywords_only(), games=dict(states.items()))
