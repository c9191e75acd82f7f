"""Forgetting old questions, and the counters of past days."""

from datetime import timedelta

from assistant.models import Question, Usage
from corpus.dates import today
from corpus.jobs import handler


@handler("expire_questions", every=timedelta(hours=6))
def expire_questions() -> None:
    Question.objects.exclude(pk__in=Question.objects.kept()).delete()
    Usage.objects.filter(day__lt=today(), what__contains=":").delete()  # Each day's tokens stay.
