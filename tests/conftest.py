import os
import time
from functools import lru_cache
from pathlib import Path
from unittest import mock

import pytest
from django.core.cache import cache
from django.utils import timezone
from py3langid.langid import LanguageIdentifier

pytest_plugins = ["tests.browsing", "tests.picture_host", "tests.servers", "tests.sites"]

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--all"):
        return
    slow = [item for item in items if item.get_closest_marker("slow")]
    config.hook.pytest_deselected(items=slow)
    items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def data():
    """The real rulebooks and card lists, which are not ours to commit."""
    from tests.needs import missing

    if not DATA.is_dir():
        missing("the real test input, in ../shared/data")
    return DATA


@pytest.fixture(scope="session")
def tesseract():
    from tests import needs

    needs.tesseract()


@pytest.fixture(scope="session", autouse=True)
def _one_language_model():
    """An import loads it and lets it go, which would add a second to hundreds of tests."""
    load_once = lru_cache(LanguageIdentifier.from_model_file)
    with mock.patch.object(LanguageIdentifier, "from_model_file", load_once):
        yield


@pytest.fixture(autouse=True)
def _fresh_state(request, settings, tmp_path_factory):
    settings.SEARCH_INDEX_DIR = tmp_path_factory.getbasetemp() / "indexes" / os.urandom(6).hex()
    settings.SEARCH_MODELS = bool(request.node.get_closest_marker("models"))
    cache.clear()


@pytest.fixture(autouse=True)
def _one_day():
    """What is in force changes at midnight, so no test starts just before it."""
    now = timezone.localtime()
    if (now.hour, now.minute) == (23, 59):
        time.sleep(60 - now.second)


@pytest.fixture
def game(db):
    from tests.making import add_game

    return add_game()


@pytest.fixture
def book(game):
    from tests.making import add_book

    return add_book(game)


@pytest.fixture
def editor(game):
    from tests.editing import desk

    return desk(game)
