"""No answer is vouched for that rests on a section which may have been misread."""

from collections.abc import Iterator

from assistant.answers.result import Answer
from assistant.citations import Citation
from assistant.lookups.scope import Scope
from corpus.tree import Rule, tree_of

MAY_BE_MISREAD = "This text may have been misread from the book, and no editor has checked it yet."


def heed_doubts(scope: Scope, answer: Answer) -> None:
    """A ruling or a card stands by itself, whatever rules are shown after it."""
    resting_on = answer.citations
    if not answer.generated and resting_on and resting_on[0].kind not in ("section", "term"):
        return
    if MAY_BE_MISREAD in answer.notice:  # It comes from the cache.
        return
    if any(rule.is_doubtful for citation in resting_on for rule in _rules_of(scope, citation)):
        if answer.status == "answered":
            answer.status = "closest"
        answer.notice = f"{answer.notice} {MAY_BE_MISREAD}".strip()


def _rules_of(scope: Scope, citation: Citation) -> Iterator[Rule]:
    """The sections whose text it shows. A book's term repeats its section's."""
    for edition in scope.rules.editions:
        if (edition.book.slug, edition.label) == (citation.book, citation.edition):
            tree = tree_of(edition)
            yield from filter(None, map(tree.by_ref.get, citation.refs))
            if citation.kind == "term":
                yield from (rule for rule in tree.rules if rule.title == citation.title)
