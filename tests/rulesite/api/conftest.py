import pytest

from tests.rulesite.api.calling import Api


@pytest.fixture
def api(game):
    return Api(game)
