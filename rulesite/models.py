from django.db import models


class Milestone(models.Model):
    """Something that a site does once, such as loading the demo, which must not return once it is deleted."""

    name = models.CharField(max_length=100, primary_key=True)

    def __str__(self) -> str:
        return self.name
