from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from corpus.models.books import Edition, SourceFile
from corpus.models.games import Game


class Source(models.Model):
    """Where a list or a book comes from, over time."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="sources")
    key = models.CharField(max_length=320)  # Its items carry this as their "list".
    name = models.CharField(max_length=300)
    kind = models.CharField(max_length=12)  # importing.options.Kind, or "export"
    columns = models.JSONField(default=list)
    choices = models.JSONField(default=dict)  # the options of importing.options.REMEMBERED that were given
    said = models.ForeignKey(SourceFile, models.PROTECT, null=True, related_name="sources")  # the last time
    url = models.TextField("address", blank=True)
    watched = models.BooleanField(default=False)
    checked_at = models.DateTimeField(null=True)
    seen = models.JSONField(default=dict)  # at its address: "sha256", "etag" and "last_modified"
    error = models.TextField(blank=True)  # why the last look at its address failed

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_source_per_key")]

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """One run of the importer: waiting, under way, or finished and able to be undone."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        UNDONE = "undone"

    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="imports")  # None until it exists
    name = models.CharField(max_length=300)
    url = models.TextField(blank=True)  # to fetch, if it has no uploads
    options = models.JSONField(default=dict)  # importing.options.Options
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    step = models.CharField(max_length=200, blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    report = models.JSONField(default=dict)  # importing.report.Report
    changes = models.JSONField(default=list)  # its plan, as importing.report.Change
    error = models.TextField(blank=True)
    refusal = models.JSONField(default=dict)  # the code and remedies that go with `error`
    noticed_by = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="news")
    journal = models.JSONField(default=dict, encoder=DjangoJSONEncoder)  # importing.journal
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, related_name="imports")
    replaced_sources = models.ManyToManyField(SourceFile, related_name="replaced_by")  # kept for undoing it
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    by_operator = models.BooleanField(default=False)  # tells a command from an account since deleted
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class ImportUpload(models.Model):
    run = models.ForeignKey(Import, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=300)
    source = models.ForeignKey(SourceFile, models.PROTECT, related_name="uploads")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Deletion(models.Model):
    """An editor deleted this item, so an export that still has it must not bring it back unasked."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="deletions")
    name = models.CharField(max_length=320)  # `Item.exported_as`

    def __str__(self) -> str:
        return self.name
