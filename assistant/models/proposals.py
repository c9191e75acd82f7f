from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Case, F, Q, Value, When

from corpus.models import Edition, Game, Import
from rulings.models import Ruling

UNPUBLISHED = (Ruling.Status.DRAFT, Ruling.Status.IN_REVIEW)


def _waits() -> Q:
    """Not one whose draft an editor has dealt with on its own page, but one whose job has failed."""
    draft = ~Q(kind=Proposal.Kind.RULING) | Q(ruling__status__in=UNPUBLISHED)
    unpublished = Q(run__edition=None) | Q(run__edition__status=Edition.Status.DRAFT)
    imported = ~Q(kind=Proposal.Kind.IMPORT) | (Q(run__status=Import.Status.DONE) & unpublished)
    failed = Q(status=Proposal.Status.ACCEPTED, run__status=Import.Status.FAILED)
    return (Q(status=Proposal.Status.WAITING) & draft & imported) | failed


def _standing() -> Case:
    status = Proposal.Status
    lost = Q(run=None) | Q(run__status=Import.Status.FAILED)  # None once it has been discarded
    return Case(
        When(_waits(), then=Value(status.WAITING.value)),
        When(lost & Q(status=status.IMPORTING), then=Value(Proposal.Mishap.FAILED.value)),
        When(status=status.WAITING, then=Value(status.SETTLED.value)),
        default=F("status"),
    )


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def waiting(self) -> Self:
        return self.filter(_waits())

    def with_standing(self) -> Self:
        """`stands` is each one's status, by what has become of its draft or import too."""
        return self.annotate(stands=_standing())


class Proposal(models.Model):
    """A change that an agent asks for. Readers see nothing of it until an editor accepts it."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        RULING = "ruling"
        ERRATUM = "erratum"
        LEGALITY = "legality"
        ALIAS = "alias"
        CITATION = "citation"
        REVIEW = "review"
        QUESTION = "question"
        SUBMISSION = "submission"
        SECTION = "section", "Proofreading"

    class Status(models.TextChoices):
        IMPORTING = "importing"
        WAITING = "waiting"
        ACCEPTED = "accepted"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn", "Taken back"
        SETTLED = "settled", "No longer needed"

    class Mishap(models.TextChoices):
        """Read from its import, and never stored."""

        FAILED = "failed"

    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="proposals")  # as its import's
    kind = models.CharField(max_length=10, choices=Kind)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    summary = models.CharField(max_length=300)
    why = models.TextField(blank=True)  # the agent's words, for the editor
    # What to do, and to what. The ids are no foreign keys, so that a proposal holds nothing in place.
    content = models.JSONField(default=dict)
    subject = models.CharField(max_length=32)  # An agent's later proposal on it revises the one that waits.
    key = models.CharField(max_length=16)  # the same for the same proposal, whoever sends it
    basis = models.CharField(max_length=16, blank=True)  # of the subject, when it was proposed or accepted
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="+")  # its draft
    run = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    proposed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    note = models.CharField(max_length=500, blank=True)  # the editor's words, for the agent

    objects = ProposalQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["status", "game"]), models.Index(fields=["key"])]

    def __str__(self) -> str:
        return self.summary

    @property
    def author(self) -> str:
        return f"{self.proposed_by}’s agent" if self.proposed_by else "An agent"

    def standing(self) -> "Proposal.Status | Proposal.Mishap":
        """As it is now, or as it was when `with_standing` read it."""
        stands = getattr(self, "stands", None) or (
            Proposal.objects.filter(pk=self.pk).values_list(_standing(), flat=True).get()
        )
        return Proposal.Mishap.FAILED if stands == Proposal.Mishap.FAILED else Proposal.Status(stands)
