"""Not waiting long for the write lock, which a large import may hold for minutes."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from django.db import OperationalError, connection, transaction

from corpus.errors import RulesiteError

logger = logging.getLogger(__name__)

A_MOMENT = 0.05  # seconds
MOST_PUT_OFF = 10_000

_put_off: deque[Callable[[], object]] = deque()
_later = ThreadPoolExecutor(1, "put-off-writes")


class Busy(RulesiteError):
    code = "busy"
    status = 503

    def __init__(self) -> None:
        super().__init__(
            "An import or another long change is being saved, so this was not. Try again in a minute."
        )


def is_busy(error: BaseException) -> bool:
    """Whether a write gave up on the lock, rather than the database having failed."""
    cause = error.__cause__
    return isinstance(error, Busy) or (
        isinstance(error, OperationalError)
        and (
            getattr(cause, "sqlite_errorname", "") == "SQLITE_BUSY"
            or getattr(cause, "sqlstate", "") == "55P03"
        )
    )


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """Around a transaction. Raises `Busy`."""
    if connection.in_atomic_block:
        yield
        return
    is_sqlite = connection.vendor == "sqlite"
    setting = "PRAGMA busy_timeout = {:d}" if is_sqlite else "SET lock_timeout = {:d}"
    _execute(setting.format(int(seconds * 1000)))
    try:
        yield
    except OperationalError as error:
        if is_busy(error):
            raise Busy from None
        raise
    finally:
        if connection.connection and connection.is_usable():
            _execute(setting.format(connection.settings_dict["OPTIONS"].get("timeout", 0) * 1000))


def write_aside(write: Callable[[], object]) -> None:
    """What a read writes on the side: now, or if the database is busy, as soon as it is free."""
    if not _put_off:
        with suppress(Busy), waiting_at_most(A_MOMENT), transaction.atomic():
            write()
            return
    if len(_put_off) < MOST_PUT_OFF:
        _put_off.append(write)
        _later.submit(_catch_up)


def _catch_up() -> None:
    while _put_off:
        try:
            with waiting_at_most(1), transaction.atomic():
                _put_off[0]()
        except Busy:
            continue
        except Exception as error:  # Left at the head of the queue, it would stop all that follow.
            logger.warning("A write that had been put off failed: %s", error)
        _put_off.popleft()
    connection.close()


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
