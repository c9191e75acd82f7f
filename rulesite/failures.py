"""Turning a failure of the machine into a message that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, IntegrityError, ProgrammingError

from corpus.errors import RulesiteError
from corpus.waiting import Busy, is_busy


@contextmanager
def explained() -> Iterator[None]:
    """A full disk or a database that is down is no bug, so it gets no traceback."""
    try:
        yield
    except (BrokenPipeError, IntegrityError, ProgrammingError):
        raise
    except DatabaseError as error:
        if is_busy(error):
            raise Busy from error
        where = "at DATABASE_URL" if settings.DATABASE_URL else f"in {settings.DATA_DIR}"
        cause = str(error).strip().partition("\n")[0]
        raise RulesiteError(f"The database {where} failed: {cause}. Nothing was half-written.") from error
    except OSError as error:
        raise RulesiteError(
            f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
        ) from error
