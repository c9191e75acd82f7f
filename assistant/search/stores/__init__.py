"""Where an index is kept: in files beside SQLite, or in PostgreSQL's own tables."""

from django.db import connection

from assistant.search.stores.base import NoIndex, Snapshot, Store
from assistant.search.stores.entries import Entry

__all__ = ["Entry", "NoIndex", "Snapshot", "Store", "store_of"]


def store_of(game_id: int) -> Store:
    if connection.vendor == "postgresql":
        from assistant.search.stores.postgres import PostgresStore

        return PostgresStore(game_id)
    from assistant.search.stores.embedded import EmbeddedStore

    return EmbeddedStore(game_id)
