from django.db import models


class Usage(models.Model):
    """A counter behind a limit. It is a row, so that every process shares it and a restart keeps it."""

    day = models.DateField()
    what = models.CharField(max_length=80)
    used = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "what"], name="one_counter_a_day")]

    def __str__(self) -> str:
        return f"{self.what} on {self.day}: {self.used}"
