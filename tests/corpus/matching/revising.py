"""Seeded next editions of a book, with the true predecessor of each section."""

import random
import re
from dataclasses import dataclass, field

from corpus.matching import Item

NUMBER = re.compile(r"\b\d+(?:\.\w+)+")


@dataclass
class Draft:
    was: str | None
    title: str
    text: str
    children: list["Draft"] = field(default_factory=list)


def invented_book(seed, chapters=12):
    """A small vocabulary, short rules and repeated boilerplate, so that many rules look alike."""
    chance = random.Random(seed)
    words = [
        "".join(chance.choices(["ka", "lo", "mi", "ren", "tu", "vo", "zar", "pe"], k=3)) for _ in range(300)
    ]
    weights = [1 / rank for rank in range(1, 301)]

    def phrase(least, most):
        return " ".join(chance.choices(words, weights, k=chance.randint(least, most)))

    items = []
    for chapter in map(str, range(1, chapters + 1)):
        items.append(Item(chapter, phrase(2, 3)))
        for rule in (f"{chapter}.{number}" for number in range(1, chance.randint(5, 12))):
            items.append(Item(rule, "", phrase(5, 30), chapter))
            for part in range(1, chance.randint(1, 5)):
                text = "This does not stack." if part == 1 and chance.random() < 0.2 else phrase(4, 25)
                items.append(Item(f"{rule}.{part}", "", text, rule))
    return items


def revise(items, seed, *, reworded=0.2, words_changed=0.25, removed=0.04, added=0.05, moved=0.03):
    """The next edition, wholly renumbered, and the true map from its refs to the old ones."""
    chance = random.Random(seed)
    words = [word for item in items for word in item.text.split()]
    drafts = {None: Draft(None, "", "")} | {
        item.ref: Draft(item.ref, item.title, item.text) for item in items
    }
    parents = {item.parent for item in items}
    for item in items:
        draft, leaf = drafts[item.ref], item.ref not in parents
        if leaf and chance.random() < removed:
            continue
        if chance.random() < reworded:
            draft.text = reword(draft.text, words, words_changed, chance)
        siblings = drafts[item.parent].children
        if leaf and chance.random() < moved:
            siblings = drafts[chance.choice(items).parent].children
            siblings.insert(chance.randint(0, len(siblings)), draft)
        else:
            siblings.append(draft)
        if chance.random() < added:
            text = " ".join(chance.choices(words, k=chance.randint(6, 30)))
            siblings.insert(chance.randint(0, len(siblings)), Draft(None, "", text))
    chance.shuffle(drafts[None].children)
    numbered = list(number(drafts[None], None))
    new_ref = {draft.was: ref for ref, _, draft in numbered}
    new = [
        Item(ref, draft.title, NUMBER.sub(lambda found: new_ref.get(found[0], found[0]), draft.text), parent)
        for ref, parent, draft in numbered
    ]
    return new, {ref: draft.was for ref, _, draft in numbered if draft.was}


def reword(text, words, share, chance):
    changed = text.split()
    for _ in range(max(1, round(len(changed) * share)) if changed else 0):
        at = chance.randrange(len(changed))
        edits = [[chance.choice(words)], [changed[at], chance.choice(words)], []]
        changed[at : at + 1] = chance.choice(edits if len(changed) > 1 else edits[:2])
    return " ".join(changed)


def number(draft, ref):
    for position, child in enumerate(draft.children, 1):
        child_ref = f"{ref}.{position}" if ref else str(position)
        yield child_ref, ref, child
        yield from number(child, child_ref)


def share_right(found, truth):
    """Wrong, missed and invented matches all count against it."""
    return sum(found.get(ref) == was for ref, was in truth.items()) / len(truth.keys() | found.keys())
