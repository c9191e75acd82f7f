"""The index's tables, on PostgreSQL only. They have no models, so dumps and backups leave them out."""

from django.core.management import CommandError
from django.db import DatabaseError, migrations

TABLES = """
CREATE TABLE search_index (
    game bigint PRIMARY KEY, format integer NOT NULL, stamp text NOT NULL, size integer NOT NULL,
    generation bigint NOT NULL DEFAULT 1, model text NOT NULL DEFAULT ''
);
CREATE TABLE search_entry (
    game bigint, kind text, owner bigint, part integer, digest bigint NOT NULL, length integer NOT NULL,
    book bigint NOT NULL, start integer, "end" integer NOT NULL, rules bigint[] NOT NULL,
    PRIMARY KEY (game, kind, owner, part, start)
);
CREATE TABLE search_words (game bigint, digest bigint, words tsvector NOT NULL, PRIMARY KEY (game, digest));
CREATE INDEX search_words_words ON search_words USING gin (words);
CREATE TABLE search_vector (
    game bigint, model text, digest bigint, embedding vector NOT NULL, tokens bytea NOT NULL,
    PRIMARY KEY (game, model, digest)
);
ALTER TABLE search_vector ALTER embedding SET STORAGE MAIN, ALTER tokens SET STORAGE EXTERNAL;
"""


def create(apps, editor):
    if editor.connection.vendor != "postgresql":
        return
    try:
        editor.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except DatabaseError as error:
        raise CommandError(
            "Search needs PostgreSQL's pgvector extension. Install it, and have a superuser run "
            f"CREATE EXTENSION vector in this database. PostgreSQL said: {str(error).splitlines()[0]}"
        ) from error
    editor.execute(TABLES)


def drop(apps, editor):
    if editor.connection.vendor == "postgresql":
        editor.execute("DROP TABLE search_index, search_entry, search_words, search_vector")


class Migration(migrations.Migration):
    operations = [migrations.RunPython(create, drop)]
