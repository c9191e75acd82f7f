"""What the studio's tests do again and again."""

from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.jobs import drain
from corpus.models import Edition, Job
from corpus.tree import tree_of
from rulings.actions.reviewing import rules_for_review
from rulings.doubtful import rulings_to_review

FIRST = """# 1. Setup

1.1. Each player shuffles their deck and draws five cards.

1.2. The youngest player takes the first turn.

# 2. Combat

2.1. A tired unit cannot attack until its owner's next turn.

2.2. A unit with no health left goes to the discard pile.
"""
SECOND = (
    FIRST.replace("five", "six")
    .replace("2.2.", "2.3.")
    .replace("2.1.", "2.1. Flying units may pass over any wall.\n\n2.2.")
)


def finish(page):
    """Run the imports that are waiting, and load the page again."""
    assert drain(Job.objects.filter(name="import")) == []
    return page.desk.open(page.url)


def upload(editor, files=None, **fields):
    sent = [SimpleUploadedFile(name, text.encode()) for name, text in (files or {}).items()]
    return finish(editor.open("corpus/import/add/").press("Import", files=sent, **fields))


def problems(page):
    """What the page says is wrong with its form."""
    alerts = page.texts("//p[@role='alert'][not(ancestor::*[@id='sheet'])]")
    return alerts + page.texts("//form//div[contains(@class, 'text-red-600')]//li")


def rules_of(edition):
    return tree_of(Edition.objects.get(pk=edition.pk)).rules


def texts(edition):
    return {rule.ref: rule.printed or rule.title for rule in rules_of(edition)}


def cited(ruling, edition):
    """The refs, in this edition, of the rules that it cites."""
    lineages = set(ruling.citations.filter(kind="rule").values_list("lineage", flat=True))
    return [rule.ref for rule in rules_of(edition) if rule.lineage_id in lineages]


def in_review(game, edition=None):
    return [found.ruling for found in rulings_to_review(rules_for_review(game, edition))]
