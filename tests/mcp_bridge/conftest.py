import pytest

from tests.agents import agents  # noqa: F401


@pytest.fixture
def agent(agents):  # noqa: F811
    return agents.here()
