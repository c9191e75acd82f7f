from typing import NamedTuple

from django.db import models

from rulings.models.rulings import Ruling


class Candidate(NamedTuple):
    lineage_id: int
    score: float  # in the points of search


class Resemblance(models.Model):
    """The rules that search finds most like a ruling that cites none. A job makes any that are missing."""

    ruling = models.OneToOneField(Ruling, models.CASCADE, primary_key=True, related_name="resemblance")
    statement = models.CharField(max_length=64)  # the ruling's, when it was searched for
    basis = models.CharField(max_length=64)  # a fingerprint of what was searched
    rules = models.JSONField(default=list)  # each a `Candidate`, the best first
    found_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Rules like ruling {self.ruling_id}"

    @property
    def candidates(self) -> list[Candidate]:
        return [Candidate(*pair) for pair in self.rules]
