"""A game, and what everything that belongs to one has in common."""

from typing import Any, Self, TypeVar

from django.db import models
from django.db.models import Q

from corpus.actors import Actor, is_account, is_unrestricted
from corpus.models.base import LinesField, LinkField, history, new_stamp

M = TypeVar("M", bound=models.Model)


class Item(models.Model):
    """Something that belongs to one game and that editors change through `corpus.actions`."""

    game_path = "game"  # the lookup from this model to its game

    version = models.PositiveIntegerField(default=1, editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        super().save(*args, **kwargs)

    @classmethod
    def item_kind(cls) -> str:
        return str(cls._meta.model_name)

    @property
    def owning_game(self) -> "Game":
        found: Any = self
        for step in filter(None, self.game_path.split("__")):
            found = getattr(found, step)
        return found

    @property
    def is_public(self) -> bool:
        """False for a draft."""
        return True

    @property
    def open_to_contributors(self) -> bool:
        """Whether a contributor may write it. All else takes an editor."""
        return False

    @property
    def exported_as(self) -> str:
        """What tells it from all else in any export of its game. Empty if nothing does for good."""
        return ""

    def derive(self) -> None:
        """Fill the fields that follow from the others. Bulk writes must call this themselves."""


class ImportedItem(Item):
    """An item that a later import can find again and update without losing an editor's changes."""

    uid = models.CharField(
        max_length=16, default=new_stamp, editable=False, db_index=True
    )  # its name in exports
    key = models.CharField(max_length=300, blank=True, editable=False, db_index=True)
    imported = models.JSONField(default=dict, blank=True, editable=False)  # the values as last imported

    class Meta:
        abstract = True

    @property
    def exported_as(self) -> str:
        return f"{self.item_kind()} {self.uid}"


class Role(models.TextChoices):
    CONTRIBUTOR = "contributor"  # writes drafts
    EDITOR = "editor"  # also publishes, reviews and moderates
    OWNER = "owner"  # also manages the game and its members

    @property
    def and_up(self) -> list[str]:
        return Role.values[Role.values.index(self.value) :]


class GameQuerySet(models.QuerySet["Game"]):
    def managed_by(self, actor: Actor, role: Role = Role.CONTRIBUTOR) -> Self:
        """The games in which the actor holds at least this role, archived ones included."""
        if is_unrestricted(actor):
            return self.all()
        if not is_account(actor):
            return self.none()
        return self.filter(memberships__user=actor, memberships__role__in=role.and_up)

    def readable_by(self, reader: Actor) -> Self:
        """The games that open for someone who has their address."""
        return self._open_to(reader, [Game.Visibility.PUBLIC, Game.Visibility.UNLISTED])

    def listed_for(self, reader: Actor) -> Self:
        return self._open_to(reader, [Game.Visibility.PUBLIC])

    def _open_to(self, reader: Actor, visibilities: list["Game.Visibility"]) -> Self:
        shown = Q(visibility__in=visibilities, is_unopened=False)
        if reader is not None and reader.is_authenticated:
            shown |= Q(pk__in=Game.objects.managed_by(reader).values("pk"))
        return self.filter(shown, archived=False)


class Game(Item):
    class Visibility(models.TextChoices):
        PUBLIC = "public"
        UNLISTED = "unlisted", "Unlisted: anyone with the link"
        MEMBERS = "members", "Members only"

    game_path = ""

    name = models.CharField(max_length=200)
    slug = models.SlugField(
        max_length=80, unique=True, allow_unicode=True, help_text="Its name in addresses."
    )
    description = models.TextField(blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PUBLIC)
    archived = models.BooleanField(default=False, help_text="Hides the game from readers and keeps its data.")
    is_demo = models.BooleanField(default=False, editable=False)
    # An import made it and has yet to publish anything in it, so only its members know of it.
    is_unopened = models.BooleanField(default=False, editable=False)
    attribution = models.TextField(blank=True, help_text="Whose rules these are. Shown on every page.")
    attribution_url = LinkField("attribution link")
    show_source_pages = models.BooleanField(
        default=False, help_text="Let readers see the page of the source PDF behind a citation."
    )
    piece_name = models.CharField("pieces are called", max_length=40, default="card")
    piece_name_plural = models.CharField("in the plural", max_length=40, default="cards")
    scope = LinesField("in scope", help_text="Subjects that the assistant answers, one to a line.")
    out_of_scope = LinesField(help_text="Further subjects that it declines, one to a line.")
    guidance = LinesField(help_text="Advice to the assistant on this game, one point to a line.")
    allow_outside_model = models.BooleanField(
        "allow an outside language model",
        default=False,
        help_text="Let a members-only game’s text, and the questions on it, be sent to a language model "
        "outside your own network, such as Claude. Other games always may be.",
    )
    profile = models.JSONField(default=dict, blank=True, editable=False)  # the rest of an imported profile
    stamp = models.CharField(max_length=16, default=new_stamp, editable=False)  # changes with any content

    objects = GameQuerySet.as_manager()
    history = history("stamp", "profile", "is_unopened")

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name


class ItemQuerySet(models.QuerySet[M]):
    def readable_by(self, reader: Actor) -> Self:
        path = getattr(self.model, "game_path", "game")
        return self.filter(**{f"{path}__in": Game.objects.readable_by(reader)})


class VocabularyEntry(Item):
    """What fans say, and the book's word for it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="vocabulary")
    use = models.CharField("the book says", max_length=200)
    instead_of = LinesField("fans say", help_text="One word or phrase to a line.")
    means = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "fan word"

    def __str__(self) -> str:
        return self.use


class Symbol(Item):
    game = models.ForeignKey(Game, models.CASCADE, related_name="symbols")
    code = models.CharField(max_length=60, help_text="As it stands in the text, such as {T} or [click].")
    glyph = models.CharField(max_length=10, blank=True, help_text="A character to show in its place.")
    meaning = models.CharField(max_length=200)
    spellings = LinesField("also written", help_text="Its other codes, as errata have them. One to a line.")
    picture = models.CharField(max_length=64, blank=True, editable=False)  # the digest of a printed icon

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["game", "code"], name="one_symbol_per_code")]

    def __str__(self) -> str:
        return self.code

    def derive(self) -> None:
        if self.picture:  # An icon's name is put in brackets where it is read.
            self.meaning = self.meaning.replace("[", "").replace("]", "").strip()


class ChangeEvent(models.Model):
    """An entry in the feed of changes. It holds no text: readers fetch the item, and see it if they may."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="events")
    at = models.DateTimeField(auto_now_add=True)
    kind = models.CharField(max_length=20)
    object_id = models.BigIntegerField()
    action = models.CharField(max_length=20)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["game", "at"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.object_id} {self.action}"
