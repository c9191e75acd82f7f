"""The printed excerpt of some rules: where it is, and whether its words are still theirs."""

from collections.abc import Sequence

from django.core.cache import cache

from assistant.lookups.scope import Scope
from assistant.lookups.sources import source_data
from corpus.errors import NotFound
from corpus.folding import fingerprint
from corpus.models import Edition
from corpus.printed import Box
from corpus.tree import Rule, tree_of
from importing.editions.carrying import regrouped_in
from rulings.in_force import RulesInForce

MAX_RULES = 24
BY_ERRATUM = "An erratum has changed these words since they were printed."
BY_EDITOR = "An editor has changed these words since they were read from the page."


def as_printed(edition: Edition, parts: Sequence[Rule]) -> tuple[Edition, Sequence[Rule]]:
    """The edition whose file has these rules, and the rules as that has them.

    An edition that was copied has no file. It shows its original's print of the rules that it has not
    reworded, and of those whose doubts it still has.
    """
    shown = _with_their_items(parts)
    if edition.source_id or not any(rule.imported for rule in shown) or not edition.last_printed:
        return edition, parts
    earlier = tree_of(edition.last_printed).by_uid
    is_same = all(rule.uid in earlier and _is_copy(rule, earlier[rule.uid]) for rule in shown)
    if is_same or any(rule.is_doubtful for rule in shown):
        return edition.last_printed, [earlier[rule.uid] for rule in parts if rule.uid in earlier]
    return edition, []


def excerpt_url(scope: Scope, edition: Edition, parts: Sequence[Rule]) -> str | None:
    """None unless the rules were read from a PDF."""
    edition, parts = as_printed(edition, parts)
    if not edition.source_id:
        return None
    uids = [rule.uid for rule in parts[:MAX_RULES] if _boxes([rule])]
    return scope.links.excerpt(edition, uids) if uids else None


def excerpt_note(rules: RulesInForce, parts: Sequence[Rule]) -> str:
    """Why the excerpt's words are not the words in force, if they are not."""
    shown = _with_their_items(parts)
    corrected = any(rules.wording(rule).text != rule.printed for rule in shown)
    edited = any(_is_edited(rules.edition_of(rule), rule) for rule in shown)
    return " ".join([BY_ERRATUM] * corrected + [BY_EDITOR] * edited)


def excerpt_boxes(edition: Edition, uids: Sequence[str]) -> list[Box]:
    wanted = set(uids[:MAX_RULES])
    boxes = _boxes([rule for rule in tree_of(edition).rules if rule.uid in wanted])
    if not boxes or not edition.source_id:
        raise NotFound("This rule has no printed excerpt.")
    return boxes


def _is_copy(rule: Rule, original: Rule) -> bool:
    return f"{rule.title} {rule.printed}".split() == f"{original.title} {original.printed}".split()


def _is_edited(edition: Edition, rule: Rule) -> bool:
    """A split or a merge changes no words."""
    if rule.imported == fingerprint(rule.title, rule.text, *rule.examples):
        return False
    if not edition.source_id and edition.last_printed:
        original = tree_of(edition.last_printed).by_uid.get(rule.uid)
        return not (original and _is_copy(rule, original)) or _is_edited(edition.last_printed, original)
    regrouped = cache.get_or_set(f"regrouped:{edition.pk}:{edition.stamp}", lambda: regrouped_in(edition))
    return rule.uid not in (regrouped or ())


def excerpt_picture(edition: Edition, uid: str) -> bytes:
    """Of one rule, in WebP. The caller has checked that the reader may see the edition."""
    from assistant.clippings import clip  # PDFium is slow to load.

    edition, _ = as_printed(edition, [rule for rule in tree_of(edition).rules if rule.uid == uid])
    boxes = excerpt_boxes(edition, [uid])
    return clip(source_data(edition), boxes)


def _boxes(parts: Sequence[Rule]) -> list[Box]:
    return [box for rule in _with_their_items(parts) for box in rule.boxes]


def _with_their_items(parts: Sequence[Rule]) -> list[Rule]:
    """A heading with no words of its own stands for the unheaded rules under it."""
    found: list[Rule] = []
    for rule in parts:
        items = [] if rule.printed or len(parts) > 1 else rule.children
        found += [rule, *(part for item in items if not item.title for part in item.walk())]
    return [rule for rule in found if rule in parts or not rule.deprecated][:MAX_RULES]
