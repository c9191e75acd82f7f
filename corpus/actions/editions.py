"""Publishing, unpublishing and deleting editions."""

from datetime import date

from django.db import transaction
from django.utils import timezone

from corpus.actions.items import begin_edit, delete_item, refusing_if_cited, save_item
from corpus.actors import Actor
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Book, Edition, SourceFile


@transaction.atomic
def publish_edition(
    edition: Edition, *, by: Actor, effective: date | None = None, reason: str = ""
) -> Edition:
    begin_edit(edition, by=by)
    if not edition.sections.exists():
        raise Conflict(f"{edition} has no sections to publish.")
    edition.effective_date = effective or edition.effective_date
    for name, value in publication(edition).items():
        setattr(edition, name, value)
    return save_item(edition, by=by, reason=reason or "Published", action="published")


def publication(edition: Edition) -> dict[str, object]:
    """The values that publish it. With no date, a first edition has always held and a later starts today."""
    others = Edition.objects.published().filter(book=edition.book_id or 0).exclude(pk=edition.pk)
    starts_today = edition.published_at is None and others.exists()
    return {
        "effective_date": edition.effective_date or (today() if starts_today else None),
        "status": Edition.Status.PUBLISHED.value,
        "published_at": edition.published_at or timezone.now(),
    }


def unpublish_edition(edition: Edition, *, by: Actor, reason: str = "") -> Edition:
    """It becomes a draft, and the edition before it is in force again."""
    edition.status = Edition.Status.DRAFT
    return save_item(edition, by=by, reason=reason or "Unpublished", action="unpublished")


@transaction.atomic
def delete_edition(edition: Edition, *, by: Actor) -> None:
    """Refused if something cites a rule that is in no other edition."""
    name, book = str(edition), edition.book
    own = list(edition.sections.values_list("lineage", flat=True))
    delete_item(edition, by=by)
    forget_rules(book, own, name)
    SourceFile.objects.delete_unused()


@transaction.atomic
def delete_book(book: Book, *, by: Actor) -> None:
    begin_edit(book, by=by)
    for edition in book.editions.all():
        delete_edition(edition, by=by)
    delete_item(book, by=by)


def forget_rules(book: Book, lineage_ids: list[int], name: str) -> None:
    """Delete those of these lineages that no edition has any more. `name` is what is being deleted."""
    orphans = set(book.lineages.filter(sections=None).values_list("pk", flat=True)) & set(lineage_ids)
    with refusing_if_cited(name):
        book.lineages.filter(pk__in=orphans).delete()
