import re

from django.core.exceptions import ValidationError
from django.db import models

from corpus.models import Game, Item
from corpus.models.base import LinesField

_HOST = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+(?::\d{1,5})?")


class ReferenceSite(Item):
    """A website that the language model may read when the game's own content has no answer."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="reference_sites")
    name = models.CharField(max_length=100, help_text="Readers see it beside anything taken from the site.")
    host = models.CharField(max_length=260, help_text="Such as wiki.example.org. Its subdomains count too.")
    description = models.TextField(blank=True, help_text="What it holds and where, for the language model.")
    official = models.BooleanField(default=False, help_text="The game's publisher runs it.")
    card_url = models.CharField(
        "address pattern for cards",
        max_length=500,
        blank=True,
        help_text="Such as https://wiki.example.org/cards/{slug}. It may use {name}, {slug} and {id}.",
    )
    disallowed_paths = LinesField(
        help_text="Never read an address under these, such as /forum. One to a line."
    )

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["game", "host"], name="one_reference_site_per_host")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_public(self) -> bool:
        return False  # It is a setting, and has no place in the feed of changes.

    def derive(self) -> None:
        self.host = self.host.strip().lower().removeprefix("https://").rstrip("/")

    def covers(self, host: str) -> bool:
        return host == self.host or host.endswith(f".{self.host}")

    def clean(self) -> None:
        self.derive()
        problems = {}
        if not _HOST.fullmatch(self.host):
            problems["host"] = "Give a host's name alone, such as wiki.example.org."
        pattern = re.fullmatch(r"https://([^/{}@]+)/.*\{(?:name|slug|id)\}.*", self.card_url)
        if self.card_url and not (pattern and self.covers(pattern[1].lower())):
            problems["card_url"] = (
                "It must start with https:// and this host, and hold {name}, {slug} or {id}."
            )
        if not all(path.startswith("/") for path in self.disallowed_paths):
            problems["disallowed_paths"] = "Each path must start with a slash."
        if problems:
            raise ValidationError(problems)
