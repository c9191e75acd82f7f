"""Widening what a search matched to a whole rule: its lead-in, its items and their neighbours."""

from collections.abc import Collection, Iterator, Sequence

from assistant.citations.citation import Citation
from assistant.citations.citing import MAX_CHARS, cite_rule
from assistant.lookups.scope import Scope
from corpus.tree import Rule, standing, tree_of

READING_ROOM = 1200  # characters, up to which a reader is shown the neighbouring items too


def best_in_full(scope: Scope, citations: Sequence[Citation]) -> list[Citation]:
    """The first with the rest of its rule, and then those of the others that this does not take in."""
    if not citations:
        return []
    best = _in_full(scope, citations[0])
    return [best, *(_saying_if_partial(scope, one) for one in citations[1:] if not _takes_in(best, one))]


def _takes_in(whole: Citation, other: Citation) -> bool:
    refs = [other.ref] if other.kind == "erratum" else other.refs
    is_within = refs and other.book == whole.book and set(refs) <= set(whole.refs)
    return bool(is_within) and all(line in whole.quote for line in other.quote.splitlines())


def _in_full(scope: Scope, citation: Citation) -> Citation:
    """A passage with the rest of its rule. Any other citation stays as it is."""
    matched = rules_shown(scope, citation)
    if not matched:
        return citation
    if any(len(text_of(scope, rule)) > MAX_CHARS for rule in matched):
        return _saying_if_partial(scope, citation)
    parts = widened(matched, READING_ROOM)
    pieces = [(part, text_of(scope, part)) for part in parts]
    whole = cite_rule(scope, next((rule for rule in matched if rule.ref == citation.ref), matched[0]), pieces)
    whole.part_of = part_of(matched[0], parts)
    return whole


def _saying_if_partial(scope: Scope, citation: Citation) -> Citation:
    if not (shown := rules_shown(scope, citation)):
        return citation
    uncut = [rule for rule in shown if text_of(scope, rule) in citation.quote]
    return citation.model_copy(update={"part_of": part_of(shown[0], uncut)})


def rules_shown(scope: Scope, citation: Citation) -> list[Rule]:
    """Empty unless it quotes an edition in force."""
    return [
        rule
        for edition in scope.rules.editions
        if (citation.kind, citation.book, citation.edition) == ("section", edition.book.slug, edition.label)
        for ref in citation.refs
        if (rule := tree_of(edition).by_ref.get(ref))
    ]


def text_of(scope: Scope, rule: Rule) -> str:
    """An item of a list, or the heading of a diagram, may be nothing but a title."""
    return scope.rules.wording(rule).text or ("" if rule.is_bare else rule.title)


def whole_of(rule: Rule) -> Rule:
    """The nearest rule with a heading: the items under it are read together."""
    return rule if _stands_alone(rule) or rule.parent is None else whole_of(rule.parent)


def widened(matched: Sequence[Rule], room: int, *, with_first_item: bool = False) -> list[Rule]:
    """In the book's order: these, what leads into them, and as much around them as `room` characters hold.

    The first item of a long rule is often the general case, to which the others are exceptions.
    """
    whole = whole_of(matched[0])
    lineage = [one for rule in matched for one in [rule, *reversed(rule.ancestors)]]
    above = [one for one in dict.fromkeys(lineage) if one not in whole.ancestors]
    kept = {one for one in above if one in matched or len(one.printed) <= max(room, READING_ROOM)}
    # Each comes with all its items or none, the innermost first.
    around = [list(_items(one)) for one in sorted(above, key=lambda one: -len(one.ancestors))]
    around.append(list(_items(whole, with_subsections=True)))
    if with_first_item:
        around += [[one] for one in list(_items(whole))[1:2]]
    for more in around:
        if sum(len(one.printed) for one in kept.union(more)) <= room:
            kept.update(more)
    return [one for one in whole.walk() if one in kept and not one.is_bare]


def part_of(rule: Rule, shown: Collection[Rule]) -> str | None:
    """The ref of its whole, if `shown` leaves some of that out."""
    whole = whole_of(rule)
    return whole.ref if any(one.printed and one not in shown for one in _items(whole)) else None


def _stands_alone(rule: Rule) -> bool:
    return bool(rule.title and (rule.printed or rule.children))


def _items(rule: Rule, *, with_subsections: bool = False) -> Iterator[Rule]:
    yield rule
    for child in standing(rule.children):
        if with_subsections or not _stands_alone(child):
            yield from _items(child, with_subsections=with_subsections)
