"""Saying which bans an import lifts, since a lifting is stored as just another entry."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from corpus.models import Legality
from corpus.models.legality import LIMITS
from importing.tables.planning.batch import Target
from importing.tables.records import Place

_MOST_NAMED = 30


def some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def report_liftings(
    target: Target, stored: Sequence[Legality], new: Sequence[tuple[Legality, Place]]
) -> None:
    """`stored` are as the plan leaves them. `new` are those that it adds, or gives another status."""
    places = {id(entry): place for entry, place in new if entry.status not in LIMITS}
    if not places:
        return
    lifted: dict[tuple[Place, str], list[str]] = defaultdict(list)
    for entry, was in _lifting([*stored, *(entry for entry, _ in new if not entry.pk)], target):
        if place := places.get(id(entry)):
            name = entry.card.label if entry.card else entry.card_name
            when = f" on {entry.effective_date}" if entry.effective_date else ""
            target.plan.tell(
                "legality", f"{name} in {entry.format}", "updated", "status", was, f"lifted{when}"
            )
            lifted[Place(place.file), f"in {entry.format}{when}"].append(f"{name} (was {was})")
    for (place, where), names in lifted.items():
        target.notice(place, f"lifted {where}: {some(sorted(names))}.")


def _lifting(entries: Iterable[Legality], target: Target) -> Iterable[tuple[Legality, str]]:
    """Each entry that follows or overwrites a limit, with that limit in words.

    A log that brings both a ban and its lifting has said so itself.
    """
    last: dict[tuple[str, str], Legality] = {}
    for entry in sorted(entries, key=lambda entry: str(entry.effective_date or "")):
        subject = entry.format.slug, str(entry.card.uid) if entry.card else entry.card_name
        before, last[subject] = last.get(subject), entry
        edit = target.plan.edits.get(id(entry))
        if edit and edit.before and edit.before.get("status") in LIMITS:
            yield entry, edit.before["status"]
        elif before and before.status in LIMITS and (before.pk or entry.imported.get("listed")):
            yield entry, before.standing
