"""Who an MCP server is serving, and how its handlers reach the database."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

import anyio.to_thread
from django.db import InterfaceError, OperationalError, close_old_connections

from assistant.tools import Caller
from corpus.errors import RulesiteError
from corpus.waiting import Busy, is_busy

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Visit(Caller):
    editing: bool = False  # The editors' tools are offered.
    local: bool = False  # over stdio, so the caller's files are the server's, and no rate limit applies
    tell: Callable[[str], None] = lambda progress: None


class Unavailable(RulesiteError):
    code = "unavailable"
    status = 503


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Any failure comes out as a `RulesiteError`, whose message is fit for a stranger to read."""

    def run() -> T:
        close_old_connections()
        try:
            return work(*args, **kwargs)
        except RulesiteError:
            raise
        except (OperationalError, InterfaceError) as error:
            if is_busy(error):
                raise Busy from None
            logger.error("The database failed: %s", error)
            raise Unavailable("The database is down or its disk is full. Try again shortly.") from None
        except Exception:
            logger.exception("An MCP request failed.")
            raise Unavailable("Something went wrong on the server, and was logged.") from None
        finally:
            close_old_connections()

    return await anyio.to_thread.run_sync(run, abandon_on_cancel=True)
