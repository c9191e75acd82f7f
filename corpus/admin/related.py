"""Where the admins of higher layers show what points at a game's rules and cards."""

from collections.abc import Mapping
from typing import Protocol

from django.http import HttpRequest

from corpus.admin.pages import Link, Panel
from corpus.models import Card, Item, Lineage


class Related(Protocol):
    def links(self, target: Lineage | Card) -> list[Link]:
        """To add something to it."""

    def panels(self, request: HttpRequest, target: Lineage | Card) -> list[Panel]:
        """For the side of its form."""

    def counts(self, book_id: int) -> Mapping[str, Mapping[int, int]]:
        """For the outline: by plural, then by lineage."""

    def models(self) -> list[type[Item]]:
        """To count on a game's page."""


RELATED: list[Related] = []


def related_links(target: Lineage | Card) -> list[Link]:
    return [link for related in RELATED for link in related.links(target)]


def related_panels(request: HttpRequest, target: Lineage | Card) -> list[Panel]:
    return [panel for related in RELATED for panel in related.panels(request, target)]
