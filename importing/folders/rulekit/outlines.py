"""One rulebook's sections and rules as a tree."""

import re
from dataclasses import dataclass

from importing.documents.outline.nodes import Node, Outline
from importing.folders.rulekit import schema

_ROMAN = re.compile(r"\b[ivx]{2,}\b", re.IGNORECASE)


@dataclass
class BookTree:
    outline: Outline
    refs: dict[str, str]  # from each rule's id


def build_tree(corpus: schema.Corpus, book: schema.Rulebook) -> BookTree:
    """A section and the rule that repeats its number, as its header, become one node."""
    sections = [section for section in corpus.sections if section.rule_book_id == book.id]
    rules = [rule for rule in corpus.rules if rule.rule_book_id == book.id]
    refs = _unique_refs(rules)
    nodes = {rule.id: _rule_node(rule, refs[rule.id]) for rule in rules}
    by_ref = {node.ref: node for node in nodes.values()}
    ranks = {nodes[rule.id]: rule.display_order for rule in rules}
    headers: dict[str, Node] = {}
    roots = []
    for section in sections:
        number = section.section_number
        node = headers[section.id] = by_ref.get(number) or Node(number, number)
        node.title = node.title or section.title
        node.text = node.text or section.description
        ranks[node] = section.display_order
        if number not in by_ref:
            roots.append(node)
    header_nodes = set(headers.values())
    for rule in rules:
        node = nodes[rule.id]
        parent = nodes.get(rule.parent_id)
        if parent is None and node not in header_nodes:
            parent = headers.get(rule.section_id)
        (parent.children if parent else roots).append(node)
    for siblings in (roots, *(node.children for node in ranks)):
        _sort(siblings, ranks)
    scheme = f"the numbers of its {len(rules):,} rules"
    return BookTree(Outline(roots, title=book.name, scheme=scheme), refs)


def _unique_refs(rules: list[schema.Rule]) -> dict[str, str]:
    """A deprecated rule gives way to the rule that now has its number."""
    refs: dict[str, str] = {}
    taken = set()
    for rule in sorted(rules, key=lambda rule: rule.is_deprecated):
        ref = rule.rule_number
        while ref in taken:
            ref += "-old"
        taken.add(ref)
        refs[rule.id] = ref
    return refs


def _rule_node(rule: schema.Rule, ref: str) -> Node:
    return Node(
        ref=ref,
        label=rule.rule_number,
        title=rule.title.strip(),
        text=rule.content.strip(),
        examples=[example.strip() for example in rule.example.split("\n\n") if example.strip()],
        deprecated=rule.is_deprecated,
        deprecation_note=rule.deprecation_note,
    )


def _sort(siblings: list[Node], ranks: dict[Node, float]) -> None:
    """Numbers decide where they can: real folders have a `display_order` that puts 502.1 after 502.4."""
    if all(node.label[0].isdigit() and not _ROMAN.search(node.label) for node in siblings):
        siblings.sort(key=lambda node: _number_key(node.label))
    else:
        siblings.sort(key=ranks.__getitem__)


def _number_key(number: str) -> list[tuple[bool, int, str]]:
    parts = [part.lstrip("0") for part in re.findall(r"\d+|[^\W\d]+", number.lower())]
    return [(part.isalpha(), len(part), part) for part in parts]
