import pytest

from tests.editing import desk


@pytest.fixture
def editor(game):
    return desk(game, "editor", "ann")


@pytest.fixture
def colleague(game):
    return desk(game, "editor", "bob")
