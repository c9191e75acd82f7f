"""A format's own statuses."""

from django.db import transaction

from corpus.actions.items import save_item
from corpus.actors import Actor
from corpus.models import Format


@transaction.atomic
def save_format(play_format: Format, *, by: Actor, reason: str = "") -> Format:
    """The entries that use one of its own words follow when that word comes to count as another status."""
    was = Format.objects.filter(pk=play_format.pk).values_list("statuses", flat=True).first() or {}
    save_item(play_format, by=by, reason=reason)
    for word, status in play_format.statuses.items():
        entries = play_format.entries.filter(label__iexact=word).exclude(status=status)
        for entry in entries if was.get(word) != status else ():
            entry.status = status
            save_item(entry, by=by, reason=f"“{word}” counts as {entry.get_status_display().lower()}")
    return play_format
