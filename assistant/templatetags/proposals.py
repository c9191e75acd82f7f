"""Says on a draft's or an import's own page that an agent sent it."""

from django import template
from django.utils.html import format_html

from assistant.models import Proposal
from corpus.models import Import
from rulings.models import Ruling

register = template.Library()


@register.simple_tag
def agents_mark(row: Ruling | Import | None) -> str:
    field = "run" if isinstance(row, Import) else "ruling"
    proposal = Proposal.objects.filter(**{field: row.pk}).last() if row and row.pk else None
    if proposal is None:
        return ""
    return format_html(
        '<p class="rs-notice rs-info">{} proposed this. The proposal is {}.</p>',
        proposal.author,
        proposal.standing().label.lower(),
    )
