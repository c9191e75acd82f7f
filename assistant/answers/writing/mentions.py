"""Finding everything in a reply's prose that a reader would take for a rule's number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from assistant.answers.book_names import split_book
from assistant.lookups.scope import Scope
from corpus.refs.words import LEVEL_WORD, UNIT, level_word
from corpus.tree import Tree, tree_of

_TOKEN = re.compile(
    r"(?<![\w.$€£#/:-])(?:[A-Za-z]{0,3}\d\w*|[A-Z]{1,3}(?=[-.]\w))(?:\.\w+|-(?!\d+\.\d)\w+|\(\w{1,4}\))*"
)
_RANGE = re.compile(r"(?<=\w)-(?=\d+\.\d)")
_PLAIN_NUMBER = re.compile(r"\d{1,2}[-.]\d+(?:-[a-z]{3,})?")
_NAMED = re.compile(rf"(?:\b(?:{LEVEL_WORD})s?|§) ?$", re.I)
_CUED = re.compile(r"(?:\b(?:see|per|under|in|by|of|to|also)|\() ?$", re.I)
_SPEAKS = re.compile(r" (?:says|states|reads|requires|allows|forbids|provides|applies|covers)\b")
_NOUN = re.compile(r"[ -](?!and |or )[a-z]")
_MOST_WORDS_IN_A_NAME = 7


@dataclass
class Mention:
    start: int
    end: int
    rules: set[tuple[str, str]] = field(default_factory=set)  # the book and ref of each that it could mean


def mentions_in(scope: Scope, prose: str, read: str) -> list[Mention]:
    """`read` is all that the model was shown: a measurement that it found there is no rule's number."""
    trees = {edition.book.slug: tree_of(edition) for edition in scope.rules.editions}
    found: dict[int, Mention] = {}
    for book, tree in trees.items():
        for reference in tree.index.references(prose):
            mention = found.setdefault(reference.end, Mention(reference.start, reference.end))
            mention.rules |= {(book, reference.ref)} if reference.ref else set()
    # A book's own prose gets the benefit of the doubt there. A model's must not.
    for token in _tokens(_RANGE.sub(" ", prose), list(trees.values()), read):
        if not any(one.start <= token.start() and token.end() <= one.end for one in found.values()):
            rules = {(book, rule.ref) for book, tree in trees.items() if (rule := tree.find(token[0]))}
            if rules or not _occurs(token[0], read):
                found[token.end()] = Mention(*token.span(), rules)
    for mention in found.values():
        if named := _book_beside(scope, prose, mention):
            mention.rules = {rule for rule in mention.rules if rule[0] == named}
    return sorted(found.values(), key=lambda mention: mention.start)


def _tokens(prose: str, trees: list[Tree], read: str) -> Iterator[re.Match[str]]:
    for token in _TOKEN.finditer(prose):
        before, after = prose[max(token.start() - 20, 0) : token.start()], prose[token.end() :]
        if UNIT.match(after.lstrip(" -")):
            continue
        if _NAMED.search(before) and re.search(r"\d", token[0]):
            if not token[0].isdigit() or not _NOUN.match(after) or _SPEAKS.match(after):
                yield token
        elif any(_shape(token[0]) in _shapes(tree) for tree in trees):
            cited = _CUED.search(before) and not _NOUN.match(after) and not _occurs(token[0], read)
            if not _PLAIN_NUMBER.fullmatch(token[0]) or cited or _SPEAKS.match(after):
                yield token


def _occurs(token: str, read: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){re.escape(token)}(?!\w|\.\w)", read))


def _shape(ref: str) -> str:
    """Of its start: "999.9" for 702.19b, and "A9-" for R7-IV. Empty for what has no parts."""
    parts = re.findall(r"\d+|[A-Z]+|[a-z]+|[-.(]", ref)[:3]
    kinds = [
        "9" if one.isdigit() else "A" if one.isupper() else "a" if one.islower() else one for one in parts
    ]
    return ("99" if len(parts[0]) > 2 and kinds[0] == "9" else "") + "".join(kinds) if len(parts) > 2 else ""


@lru_cache(maxsize=8)
def _shapes(tree: Tree) -> set[str]:
    return {_shape(rule.ref) for rule in tree.rules if rule.label} - {""}


def _book_beside(scope: Scope, prose: str, mention: Mention) -> str | None:
    """The book that "Tournament Rules 1.2" or "1.2 of the tournament rules" names."""
    if len(scope.rules.editions) < 2:
        return None
    before = re.findall(r"[\w'’]+", re.split(r"[.;:\n]", prose[: mention.start])[-1])
    after = re.findall(r"[\w'’]+", re.split(r"[.,;:\n]", prose[mention.end :])[0])
    for size in range(_MOST_WORDS_IN_A_NAME, 0, -1):
        for phrase in (" ".join([*before[-size:], "0"]), " ".join(["0", *after[:size]])):
            book, rest = split_book([edition.book for edition in scope.rules.editions], phrase)
            if book and rest == "0" and not level_word(book.name):
                return book.slug
    return None
