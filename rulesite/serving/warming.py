"""Loading the models before the first question needs them."""

import threading

from django.db import connection


def warm_up_in_background() -> None:
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _warm_up() -> None:
    from assistant.search.jobs import warm_up

    try:
        warm_up()
    finally:
        connection.close()
