"""The latest changes to a game, of every kind, for its front page and its feed."""

import datetime
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from django.db.models import F
from django.db.models.functions import Coalesce, TruncDate
from django.utils import timezone
from pydantic import BaseModel, Field

from assistant.lookups.errata import describe_errata, published_errata
from assistant.lookups.games import published_editions
from assistant.lookups.paging import Window
from assistant.lookups.patch_notes import list_patch_notes
from assistant.lookups.rules import preview
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from corpus.dates import today
from corpus.matching.diff import describe_change
from corpus.models import ChangeEvent, Legality


class News(BaseModel):
    kind: Literal["edition", "erratum", "revocation", "ruling", "legality", "patch_note"]
    key: str = Field(description="Unique within its kind, and never changes.")
    date: datetime.date = Field(description="When it takes effect, or else when it was published here.")
    title: str
    summary: str = ""
    url: str


def latest_news(scope: Scope, limit: int = 30) -> list[News]:
    """The newest first, with editions and bans that are announced for later."""
    sources = (_editions, _patch_notes, _legality, _errata, _rulings)
    found = [news for source in sources for news in source(scope, limit)]
    return sorted(found, key=lambda news: news.date, reverse=True)[:limit]


def _editions(scope: Scope, limit: int) -> Iterator[News]:
    editions = sorted(published_editions(scope), key=lambda edition: edition.book_id)
    for edition, earlier in pairwise([*editions, None]):
        assert edition is not None
        has_diff = earlier is not None and earlier.book == edition.book
        links = scope.links
        yield News(
            kind="edition",
            key=str(edition.pk),
            date=edition.effective_date or timezone.localdate(edition.published_at or edition.created_at),
            title=f"{edition.book.name}, {edition.label}",
            url=links.diff(edition.book, earlier, edition)
            if earlier and has_diff
            else links.edition(edition),
        )


def _patch_notes(scope: Scope, limit: int) -> Iterator[News]:
    for note in list_patch_notes(scope, window=Window(0, limit)).results:
        if note.date:
            summary = note.summary or preview(note.body)
            yield News(
                kind="patch_note",
                key=note.slug,
                date=note.date,
                title=note.title,
                summary=summary,
                url=note.url,
            )


def _legality(scope: Scope, limit: int) -> Iterator[News]:
    dated = Legality.objects.filter(game=scope.game, effective_date__isnull=False)
    entries = dated.known_on(scope.day, scope.reader).select_related("card", "format")
    for entry in entries.order_by("-effective_date", "-pk")[:limit]:
        yield News(
            kind="legality",
            key=str(entry.pk),
            date=entry.effective_date,
            title=f"{scope.rules.label(entry.card) if entry.card else entry.card_name}: "
            f"{entry.standing} in {entry.format}",
            summary=entry.reason,
            url=scope.links.card(entry.card.code) if entry.card else scope.links.home(),
        )


def _errata(scope: Scope, limit: int) -> Iterator[News]:
    begun = published_errata(scope).begun(scope.day, scope.reader)
    if scope.game.cards.exists():  # One whose card was not found has only its source's code to go by.
        begun = begun.exclude(card=None, cites_card=True)
    newest = begun.order_by(F("effective_date").desc(nulls_last=True), "-pk")[:limit]
    revoked = begun.filter(revoked_date__lte=scope.day).order_by("-revoked_date")[:limit]
    rows = list({*newest, *begun.filter(effective_date=None).order_by("-pk")[:limit], *revoked})
    events = ChangeEvent.objects.filter(
        game=scope.game, kind="erratum", object_id__in=[row.pk for row in rows]
    )
    first_seen = dict(events.order_by("-pk").values_list("object_id", "at__date"))
    for erratum in describe_errata(scope, sorted(rows, key=lambda row: -row.pk)):
        shared = {
            "key": str(erratum.id),
            "title": erratum.card or erratum.ref or erratum.cited_as or "A rule that is no longer in force",
            "summary": describe_change(erratum.before, erratum.after, 100),
            "url": erratum.url,
        }
        if day := erratum.date or first_seen.get(erratum.id):
            yield News(kind="erratum", date=day, **shared)
        if erratum.revoked_date and erratum.revoked_date <= scope.day:
            yield News(kind="revocation", date=erratum.revoked_date, **shared)


def _rulings(scope: Scope, limit: int) -> Iterator[News]:
    rulings = rulings_in_force(scope).annotate(day=Coalesce("date", TruncDate("published_at")))
    rows = rulings.values_list("day", "pk", "question", "answer")
    dated = rows.filter(date__lte=scope.day).order_by("-date", "-pk")[:limit]
    undated = rows.filter(date=None, published_at__isnull=False).order_by("-published_at", "-pk")
    undated = undated.filter(day__lte=scope.day) if scope.day < today() else undated
    for day, pk, question, answer in sorted([*dated, *undated[:limit]], reverse=True)[:limit]:
        yield News(
            kind="ruling",
            key=str(pk),
            date=day,
            title=preview(question or answer),
            summary=preview(answer) if question else "",
            url=scope.links.ruling(pk),
        )
