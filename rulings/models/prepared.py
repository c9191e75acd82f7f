from typing import Self

from django.db import models
from django.db.models import Q

from corpus.models import Game, ImportedItem, Lineage
from corpus.models.base import history
from corpus.models.games import ItemQuerySet

MAX_QUESTION = 1000  # characters


class PreparedQuestionQuerySet(ItemQuerySet["PreparedQuestion"]):
    def on_rule(self, lineage: Lineage) -> Self:
        """Those whose passage has this rule, lapsed or not."""
        # SQLite cannot look for an element of a JSON list, but both databases can search its text.
        among_others = Q(lineage__book=lineage.book_id, other_rules__icontains=f'"{lineage.uid}"')
        return self.filter(Q(lineage=lineage) | among_others)


class PreparedQuestion(ImportedItem):
    """A question, in a fan's words, that a passage answers. It steers search and is never shown as a rule."""

    class Writer(models.TextChoices):
        MODEL = "model", "Model-written"
        EDITOR = "editor", "An editor’s"

    game = models.ForeignKey(Game, models.CASCADE, related_name="prepared_questions")
    text = models.CharField("question", max_length=MAX_QUESTION)
    written_by = models.CharField(
        max_length=6,
        choices=Writer,
        default=Writer.MODEL,
        help_text="Readers who ask an editor’s question, or nearly that, are given its rule as the answer.",
    )
    model_name = models.CharField(max_length=200, blank=True, editable=False)  # empty if it is not known
    lineage = models.ForeignKey(
        Lineage, models.CASCADE, related_name="prepared_questions", verbose_name="rule"
    )
    # The uids of the lineages of the passage's other rules, which are in the same book.
    other_rules = models.JSONField(default=list, blank=True, editable=False)
    # Search cuts a long rule into stretches. This counts them from 0, and None is the whole rule.
    stretch = models.PositiveIntegerField(null=True, blank=True, editable=False)
    # Of the wordings that it was written for. Under any other, it has lapsed.
    fingerprints = models.JSONField(default=list, blank=True, editable=False)

    objects = PreparedQuestionQuerySet.as_manager()
    history = history("imported")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    def derive(self) -> None:
        self.text = " ".join(self.text.split())

    @property
    def is_public(self) -> bool:
        return False  # It only ranks, so the feed of changes has nothing to say of it.
