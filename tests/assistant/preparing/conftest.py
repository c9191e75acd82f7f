import pytest

from tests.assistant.preparing.writers import writes
from tests.fake_claude import claude  # noqa: F401


@pytest.fixture
def writer(claude):  # noqa: F811
    """A model that writes two questions for every passage."""
    claude.will(*[writes] * 100)
    return claude
