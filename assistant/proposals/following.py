"""An import's proposal waits from the moment that its job has something to show."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from assistant.models import Proposal
from corpus.models import Import


@receiver(post_save, sender=Import)
def import_saved(instance: Import, created: bool, raw: bool, **_: Any) -> None:
    if not (created or raw) and (proposal := Proposal.objects.filter(run=instance).first()):
        from assistant.proposals.imports import (
            follow_import,  # A command that imports nothing need not load it.
        )

        follow_import(proposal, instance)
