"""Giving each section of an imported book the identity that its rule has in the other editions."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from corpus.folding import name_key, plain
from corpus.matching import Item, match_sections
from corpus.models import Edition
from corpus.rows import Row
from corpus.tree import Tree, tree_of

_FURTHER_EDITIONS = 4  # searched for rules that were dropped and have come back
_SHORTEST_RETURNING = 40  # characters
_PHRASE = 5  # words
_SMALL_BOOK = 80  # words


def follow_lineages(rows: Sequence[Row], editions: Sequence[Edition], start: date) -> None:
    """Set `lineage_id` on the rows of a new edition that starts on `start`."""
    ordered = sorted(editions, key=lambda edition: edition.position)
    earlier = [edition for edition in reversed(ordered) if edition.position[0] <= start]
    later = [edition for edition in ordered if edition.position[0] > start]
    # A draft may be half written, so the nearest published edition counts too.
    neighbours = [*[edition for edition in earlier if edition.is_public][:1], *earlier[:1], *later[:1]]
    for edition in dict.fromkeys(neighbours):
        _adopt(rows, matched(rows, tree_of(edition)))
    for edition in [other for other in earlier + later if other not in neighbours][:_FURTHER_EDITIONS]:
        _adopt(rows, _word_for_word(rows, tree_of(edition)))


def matched(rows: Sequence[Row], tree: Tree) -> dict[str, int]:
    """The lineage of each ref that has a counterpart in the tree."""
    old = [
        Item(rule.ref, rule.title, rule.printed, rule.parent.ref if rule.parent else None)
        for rule in tree.rules
    ]
    new = [Item(row.ref, row.title, row.printed, row.parent) for row in rows]
    return {ref: tree.by_ref[was].lineage_id for ref, was in match_sections(old, new).items()}


def shares_text(rows: Sequence[Row], tree: Tree, least: float = 0.0) -> bool:
    """Whether enough wording is common to both, and at `least` that share, to be editions of one book."""
    old = [name_key(f"{rule.title} {rule.printed}").split() for rule in tree.rules]
    new = [name_key(f"{row.title} {row.printed}").split() for row in rows]
    if min(sum(map(len, old)), sum(map(len, new))) < _SMALL_BOOK:  # One reworded rule breaks all its phrases.
        ours, theirs = (
            {hash(word) for words in book for word in words if len(word) > 3} for book in (old, new)
        )
        enough = 0.3
    else:
        ours, theirs = (
            {
                hash(tuple(words[at : at + _PHRASE]))
                for words in book
                for at in range(len(words) - _PHRASE + 1)
            }
            for book in (old, new)
        )
        enough = 0.08
    return len(ours & theirs) >= max(enough, least) * min(len(ours), len(theirs))


def _word_for_word(rows: Sequence[Row], tree: Tree) -> dict[str, int]:
    wordings = [
        (plain(rule.printed), rule) for rule in tree.rules if len(rule.printed) >= _SHORTEST_RETURNING
    ]
    copies = Counter(wording for wording, _ in wordings)
    unique = {wording: rule.lineage_id for wording, rule in wordings if copies[wording] == 1}
    unmatched = {row.ref: plain(row.printed) for row in rows if row.lineage_id is None}
    return {ref: unique[wording] for ref, wording in unmatched.items() if wording in unique}


def _adopt(rows: Sequence[Row], lineages: dict[str, int]) -> None:
    taken = {row.lineage_id for row in rows}
    for row in rows:
        if row.lineage_id is None and (found := lineages.get(row.ref)) and found not in taken:
            row.lineage_id = found
            taken.add(found)
