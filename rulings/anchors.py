"""Where the anchors of a book's file lead, such as `<h2 id="s17">`, which the links in rulings may name."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from typing import Any

from corpus.folding import name_key
from corpus.models import Edition
from corpus.tree import Rule, tree_of

_SUFFIXES = (".html", ".htm", ".xhtml", ".md", ".markdown", ".json")
_OPENING = 60  # characters by which a rule with no title is known
_ID = re.compile(r"""<\w+\s[^<>]*?(?<![\w-])(?:id|name)=["']?([^\s"'<>]+)[^<>]*>""", re.IGNORECASE)
_FIRST_BLOCK = re.compile(r"(?:\s|<[^<>]*>|#)*+(.*?)(?:</(?:h\d|p|li|dt|div)>|\n\n|$)", re.I | re.DOTALL)
_MARKDOWN_ID = re.compile(r"^#+ (.*)\{#([\w:.-]+)\}", re.MULTILINE)


def anchors_of(edition: Edition) -> dict[str, Rule]:
    """By the anchor's `name_key`. One whose words fit several rules is left out."""
    if not edition.source_name.lower().endswith(_SUFFIXES) or edition.source is None:
        return {}
    text = bytes(edition.source.data).decode("utf-8-sig", "replace")
    by_words: dict[str, list[Rule]] = defaultdict(list)
    for rule in tree_of(edition).rules:
        own = rule.title or rule.text
        for key in {_key(own), _key(f"{rule.label} {own}")} - {""}:
            by_words[key].append(rule)
    places = _in_json(text) if edition.source_name.lower().endswith(".json") else _in_page(text)
    found = {name_key(anchor): by_words.get(_key(words), []) for anchor, words in places}
    return {anchor: rules[0] for anchor, rules in found.items() if len(rules) == 1}


def _key(words: str) -> str:
    return name_key(unescape(re.sub(r"<[^<>]*>", "", words[:1000]))).replace(" ", "")[:_OPENING]


def _in_page(text: str) -> Iterator[tuple[str, str]]:
    for tag in _ID.finditer(text):
        if block := _FIRST_BLOCK.match(text[tag.end() : tag.end() + 1000]):
            yield tag[1], block[1]
    for heading in _MARKDOWN_ID.finditer(text):
        yield heading[2], heading[1]


def _in_json(text: str) -> list[tuple[str, str]]:
    places: list[tuple[str, str]] = []

    def note(node: dict[str, Any]) -> None:
        words = next((node[key] for key in ("title", "heading", "name", "text") if node.get(key)), "")
        places.extend((str(node[key]), str(words)) for key in ("id", "anchor", "slug") if node.get(key))

    try:
        json.loads(text, object_hook=note, strict=False)
    except (ValueError, RecursionError):
        return []
    return places
