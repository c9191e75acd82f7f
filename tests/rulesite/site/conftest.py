from functools import partial

import pytest

from tests.rulesite.site.pages import visit


@pytest.fixture
def read(client, db):
    """Opens an address under /games/skirmish/, or any that starts with a slash."""

    def read(url, **headers):
        return visit(client, url if url.startswith("/") else f"/games/skirmish/{url}", **headers)

    return read


@pytest.fixture
def peek(read):
    """Opens an address in place, as htmx does."""
    return partial(read, hx_request="true")
