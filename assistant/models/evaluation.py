from typing import Self

from django.db import models

from corpus.models import Edition, Game, Item, Lineage


class TestQuestionQuerySet(models.QuerySet["TestQuestion"]):
    def broken(self) -> Self:
        """By an edition that is in force or upcoming."""
        return self.filter(pk__in=TestResult.objects.exclude(broken_by=None).values("question"))

    def failing(self) -> Self:
        return self.filter(pk__in=TestResult.objects.exclude(problem="").values("question"))

    def passing(self) -> Self:
        return self.filter(pk__in=TestResult.objects.values("question")).exclude(pk__in=self.failing())

    def untried(self) -> Self:
        return self.filter(results=None)


class TestQuestion(Item):
    """A question whose right rules are known, kept to show what a new edition breaks."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="test_questions")
    text = models.CharField("question", max_length=1000)
    rules = models.ManyToManyField(
        Lineage,
        blank=True,
        related_name="test_questions",
        verbose_name="rules that answer it",
        help_text="Type a number or a few words. Finding any one will do, under whatever number it has.",
    )
    # Not the same as having no rules: those may have been deleted with their edition.
    unanswerable = models.BooleanField(
        "the rules do not answer it", default=False, help_text="It passes if the site does not claim to."
    )
    trail = models.BooleanField("a rule under one of these counts too", default=True)
    facts = models.JSONField(default=list, blank=True)  # each a list of the ways to say it
    inferred = models.BooleanField("the rules only imply these facts", default=False)

    objects = TestQuestionQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def is_public(self) -> bool:
        return False

    def derive(self) -> None:
        self.text = " ".join(self.text.split())


class TestResult(models.Model):
    """How a test question last did: today, or on the first day of an upcoming edition."""

    question = models.ForeignKey(TestQuestion, models.CASCADE, related_name="results")
    day = models.DateField()
    upcoming = models.ForeignKey(Edition, models.CASCADE, null=True, related_name="+")  # null for today
    editions = models.JSONField()  # the stamp of each that was in force, by its id
    problem = models.TextField(blank=True)  # empty if it passed
    rank = models.PositiveSmallIntegerField(null=True)
    found = models.JSONField(default=list)  # the refs of the hits
    broken_by = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="+")
    notice = models.TextField(blank=True)  # why search was by keywords only
    ran_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["day", "pk"]

    def __str__(self) -> str:
        return self.problem or "Passes"
