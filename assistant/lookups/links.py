"""The addresses of the public pages. The site's URL patterns match these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache, partial
from urllib.parse import quote, urlencode

from django.conf import settings

from corpus.models import Book, Card, Edition, Game

MAX_MARKED = 600  # characters of a quotation that its excerpt highlights

_quoted = lru_cache(maxsize=4000)(partial(quote, safe=""))


def with_words_marked(excerpt_url: str, words: str) -> str:
    return f"{excerpt_url.partition('?')[0]}?{urlencode({'words': words[:MAX_MARKED]})}"


@dataclass(frozen=True)
class Links:
    game: Game
    origin: str = ""
    as_of: date | None = None  # carried along, so that a page shows what the read did

    @property
    def root(self) -> str:
        return settings.PUBLIC_URL or self.origin

    def home(self) -> str:
        return self._to("")

    def edition(self, edition: Edition) -> str:
        return self._to("rules", edition.book.slug, edition.slug, "")

    def section(self, edition: Edition, ref: str) -> str:
        """Always this edition's rule of that number."""
        return self._to("rules", edition.book.slug, edition.slug, ref)

    def rule(self, uid: str) -> str:
        """Follows the rule from edition to edition."""
        return self._to("rule", uid, "")

    def diff(self, book: Book, old: Edition, new: Edition) -> str:
        return self._to("changes", book.slug, "", query={"from": old.slug, "to": new.slug})

    def ruling(self, pk: int) -> str:
        return self._to("rulings", str(pk), "")

    def erratum(self, pk: int) -> str:
        return self._to("errata", str(pk), "")

    def term(self, pk: int) -> str:
        return self._to("terms", str(pk), "")

    def card(self, code: str) -> str:
        return self._to("cards", code)

    def patch_note(self, slug: str) -> str:
        return self._to("patch-notes", slug, "")

    def figure(self, edition: Edition, digest: str) -> str:
        return self._picture("figures", edition.book.slug, edition.slug, digest)

    def icon(self, digest: str) -> str:
        return self._picture("icons", digest)

    def card_picture(self, card: Card | None) -> str | None:
        """Of the site's own copy."""
        return self._picture("card-pictures", card.shown_picture) if card and card.shown_picture else None

    def excerpt(self, edition: Edition, uids: Sequence[str]) -> str:
        return self._picture("excerpts", edition.book.slug, edition.slug, "-".join(uids))

    def _picture(self, *steps: str) -> str:
        """It is the same on every day, so it has one address for a browser to keep."""
        return replace(self, as_of=None)._to(*steps) + ".webp"

    def _to(self, *steps: str, query: dict[str, str] | None = None) -> str:
        query = (query or {}) | ({"as_of": self.as_of.isoformat()} if self.as_of else {})
        path = "/".join(map(_quoted, ("games", self.game.slug, *steps)))
        return f"{self.root}/{path}" + (f"?{urlencode(query)}" if query else "")
