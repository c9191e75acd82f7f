"""The figures by which the database plans its queries."""

from datetime import timedelta

from django.db import connection

from corpus.jobs import handler
from corpus.models import Job

ANALYSE = "database.analyse"


@handler(ANALYSE, lane=Job.Lane.SLOW, every=timedelta(days=1))
def analyse() -> None:
    """SQLite never gathers them by itself, and PostgreSQL not at once after a large import."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
