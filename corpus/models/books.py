import hashlib
from datetime import date
from functools import cached_property
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.utils.text import slugify

from corpus.actors import Actor
from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.language import clean_language
from corpus.models.base import LinesField, history, new_stamp
from corpus.models.games import Game, Item, ItemQuerySet


class Book(Item):
    class Kind(models.TextChoices):
        CORE = "core", "Core rules"
        EXPANSION = "expansion"
        TOURNAMENT = "tournament", "Tournament rules"

    game = models.ForeignKey(Game, models.CASCADE, related_name="books")
    name = models.CharField(max_length=200)
    slug = models.SlugField(
        max_length=80, allow_unicode=True, help_text="Its name in addresses and commands."
    )
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.CORE)
    priority = models.SmallIntegerField(
        default=0, help_text="A higher book ranks first. It overrides nothing."
    )
    is_default = models.BooleanField(default=False, help_text="Imports that name no book go here.")
    language = models.CharField(
        max_length=12, default="en", help_text="The code of its language, such as en, de or pt-br."
    )

    history = history()

    class Meta:
        ordering = ["-is_default", "-priority", "slug"]
        constraints = [
            models.UniqueConstraint(fields=["game", "slug"], name="one_book_per_slug"),
            models.UniqueConstraint(
                fields=["game"],
                condition=Q(is_default=True),
                name="one_default_book",
                violation_error_message="This game has a default book already.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        try:
            self.language = clean_language(self.language)
        except InvalidInput as error:
            raise ValidationError({"language": str(error)}) from error

    @property
    def is_optional(self) -> bool:
        return self.kind != Book.Kind.CORE

    @property
    def is_public(self) -> bool:
        return self.editions.published().exists()


class SourceFileManager(models.Manager["SourceFile"]):
    def keep(self, data: bytes) -> "SourceFile":
        digest = hashlib.sha256(data).hexdigest()
        return self.defer("data").get_or_create(sha256=digest, defaults={"data": data})[0]

    def delete_unused(self) -> None:
        self.filter(editions=None, readings=None, sources=None, uploads=None, replaced_by=None).only(
            "pk"
        ).delete()


class SourceFile(models.Model):
    """An imported file, or what was read from one. In the database, it needs no shared disk."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    data = models.BinaryField()

    objects = SourceFileManager()

    def __str__(self) -> str:
        return self.sha256


# With no date an edition has always been in force. On a tie the later import wins.
NEWEST_FIRST = (F("effective_date").desc(nulls_last=True), F("pk").desc())


class EditionQuerySet(ItemQuerySet["Edition"]):
    def published(self) -> Self:
        """Past, present and upcoming."""
        return self.filter(status=Edition.Status.PUBLISHED)

    def newest_first(self) -> Self:
        return self.order_by(*NEWEST_FIRST)

    def in_force(self, day: date, reader: Actor) -> Self:
        return self.readable_by(reader).on(day)

    def on(self, day: date) -> Self:
        """One edition of each book, or none if its first has yet to start, whoever may read them."""
        begun = Edition.objects.published().filter(Q(effective_date=None) | Q(effective_date__lte=day))
        latest = begun.filter(book=OuterRef("book")).newest_first().values("pk")[:1]
        return self.filter(pk=Subquery(latest))


class Edition(Item):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"

    game_path = "book__game"

    book = models.ForeignKey(Book, models.CASCADE, related_name="editions")
    label = models.CharField(max_length=200, help_text="Such as “2026” or “1.4”.")
    slug = models.CharField(max_length=220, editable=False)  # set once, so that links outlive a new label
    effective_date = models.DateField(null=True, blank=True, help_text="Empty: it has always been in force.")
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT, editable=False)
    source = models.ForeignKey(SourceFile, models.PROTECT, null=True, editable=False, related_name="editions")
    # Its sections as its file gave them, by which a corrected file tells the editors' changes from its own.
    reading = models.ForeignKey(
        SourceFile, models.PROTECT, null=True, editable=False, related_name="readings"
    )
    source_name = models.CharField(max_length=300, blank=True, editable=False)
    # Where the source is a ZIP file, the PDFs in it, through which the book's pages are counted.
    source_parts = models.JSONField(default=list, blank=True, editable=False)
    report = models.JSONField(default=dict, blank=True, editable=False)  # of its latest import
    manuscript = models.TextField(blank=True, editable=False)  # the Markdown, if it was written in the admin
    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True, editable=False)
    stamp = models.CharField(max_length=16, default=new_stamp, editable=False)  # changes with its sections

    objects = EditionQuerySet.as_manager()
    history = history("stamp", "report", "reading", "source_parts")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["book", field],
                name=f"one_edition_per_{field}",
                violation_error_message="This book has an edition with that label already.",
            )
            for field in ("label", "slug")
        ]

    def __str__(self) -> str:
        return f"{self.book}, {self.label}"

    def derive(self) -> None:
        if not self.slug:
            stem = ".".join(
                slugify(part, allow_unicode=True) for part in self.label.replace("/", "-").split(".")
            )
            self.slug = stem = stem.strip(".") or "edition"
            taken = set(self.book.editions.values_list("slug", flat=True))
            while self.slug in taken:
                self.slug = f"{stem}-{new_stamp()[:4]}"

    @property
    def is_public(self) -> bool:
        return self.status == Edition.Status.PUBLISHED

    @property
    def open_to_contributors(self) -> bool:
        return not self.is_public

    @cached_property
    def last_printed(self) -> "Edition | None":
        """The latest published edition of its book that came from a file, of those made before it."""
        earlier = Edition.objects.published().filter(book=self.book_id, pk__lt=self.pk).exclude(source=None)
        return earlier.select_related("book").defer("report", "manuscript").newest_first().first()

    @property
    def exported_as(self) -> str:
        return f"edition {self.book.slug} {self.slug}"

    @property
    def position(self) -> tuple[date, int]:
        """Sorts a book's editions from the earliest."""
        undated = date.min if self.published_at else today()  # A draft would start when it is published.
        return self.effective_date or undated, self.pk

    def touch(self) -> None:
        """Call after writing sections in bulk, so that no process goes on reading its cached tree."""
        self.stamp = new_stamp()
        Edition.objects.filter(pk=self.pk).update(stamp=self.stamp)
        if self.is_public:
            Game.objects.filter(books=self.book_id).update(stamp=new_stamp())


class Lineage(Item):
    """A rule's identity across editions. Rulings, errata and links point here, never at a number."""

    game_path = "book__game"

    book = models.ForeignKey(Book, models.CASCADE, related_name="lineages")
    uid = models.CharField(max_length=16, default=new_stamp, editable=False, db_index=True)
    aliases = LinesField(
        help_text="What fans call this rule, one phrase to a line. Search uses them at once."
    )

    history = history()

    class Meta:
        verbose_name = "rule"
        constraints = [models.UniqueConstraint(fields=["book", "uid"], name="one_lineage_per_uid")]

    def __str__(self) -> str:
        latest = self.sections.order_by(
            F("edition__effective_date").desc(nulls_last=True), "-edition"
        ).first()
        return str(latest) if latest else "A removed rule"

    @property
    def is_public(self) -> bool:
        return False  # Readers see its sections, never the lineage itself.


DOUBTFUL = Q(needs_proofreading=True) | ~Q(doubts=[])  # of sections: `Rule.is_doubtful`, for queries


class Section(Item):
    game_path = "edition__book__game"

    edition = models.ForeignKey(Edition, models.CASCADE, related_name="sections")
    lineage = models.ForeignKey(Lineage, models.RESTRICT, related_name="sections")
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="children")
    order = models.PositiveIntegerField(default=0)  # within the whole edition; a parent precedes its children
    ref = models.CharField(max_length=255, help_text="How it is cited.")
    label = models.CharField(max_length=255, blank=True, help_text="Its number as printed.")
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    examples = models.JSONField(default=list, blank=True)
    page = models.PositiveIntegerField(null=True, blank=True)
    boxes = models.JSONField(default=list, blank=True, editable=False)  # corpus.printed.Box
    figures = models.JSONField(default=list, blank=True, editable=False)  # corpus.printed.Figure
    doubts = models.JSONField(default=list, blank=True, editable=False)  # signs that it may be misread
    see_also = LinesField(help_text="Refs of related rules that its text does not name, one to a line.")
    keywords = LinesField(help_text="One to a line.")
    needs_proofreading = models.BooleanField(default=False, help_text="Its text was read from a scan.")
    deprecated = models.BooleanField(default=False, help_text="Kept for the record, never served as current.")
    deprecation_note = models.TextField(blank=True)
    imported = models.CharField(
        max_length=16, blank=True, editable=False
    )  # fingerprint of the file's wording

    history = history("imported", "order", "parent", "lineage", "boxes")

    class Meta:
        ordering = ["edition", "order"]
        indexes = [models.Index(fields=["edition", "order"])]
        constraints = [
            models.UniqueConstraint(
                fields=["edition", "ref"],
                name="one_section_per_ref",
                violation_error_message="Another section of this edition has that ref.",
            ),
            models.UniqueConstraint(fields=["edition", "lineage"], name="one_section_per_lineage"),
        ]

    def __str__(self) -> str:
        if not self.label and self.ref == slugify(self.title, allow_unicode=True):
            return self.title
        return f"{self.ref} {(self.title or self.text)[:70]}".strip()

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        self.edition.touch()

    @property
    def is_public(self) -> bool:
        return self.edition.is_public

    @property
    def open_to_contributors(self) -> bool:
        return not self.is_public
