from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from corpus.models.books import Edition, SourceFile
from corpus.models.games import Game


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
    error = models.TextField(blank=True)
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
