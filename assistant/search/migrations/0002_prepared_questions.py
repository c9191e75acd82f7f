"""A passage has several prepared questions, which only their digests tell apart."""

from django.db import migrations

KEY = "ALTER TABLE search_entry DROP CONSTRAINT search_entry_pkey, ADD PRIMARY KEY ({})"


def widen(apps, editor):
    if editor.connection.vendor == "postgresql":
        editor.execute(KEY.format("game, kind, owner, part, digest, start"))


def narrow(apps, editor):
    if editor.connection.vendor == "postgresql":
        editor.execute("DELETE FROM search_entry WHERE kind = 'question'")
        editor.execute(KEY.format("game, kind, owner, part, start"))


class Migration(migrations.Migration):
    dependencies = [("search", "0001_postgres_index")]

    operations = [migrations.RunPython(widen, narrow)]
