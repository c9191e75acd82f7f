"""Checking the indexes and loading the models before the first question needs them."""

import logging
import threading

from django.db import Error as DatabaseError
from django.db import connection

logger = logging.getLogger(__name__)


def warm_up_in_background() -> None:
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _warm_up() -> None:
    from assistant.search.state import warm_up

    try:
        if notice := warm_up():
            logger.warning("%s", notice)
    except DatabaseError as error:
        logger.warning("The search indexes could not be checked: %s", error)
    finally:
        connection.close()
