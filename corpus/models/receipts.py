from django.db import models


class Receipt(models.Model):
    """A form that has been acted on, so that the very same one is not acted on again."""

    key = models.CharField(max_length=64, primary_key=True)  # a digest of who sent what, from which page
    led_to = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.key
