import pytest


@pytest.fixture
def shared_site(make_site, postgres_server, redis_server):
    return make_site(DATABASE_URL=postgres_server.new_database(), REDIS_URL=redis_server.url)
