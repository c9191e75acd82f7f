"""Finds a book's glossaries and reads their entries."""

import re
from dataclasses import replace

from corpus.folding import name_key
from corpus.refs import RefIndex
from importing.documents.outline.drafts import Draft, each
from importing.documents.outline.nodes import GlossaryEntry, Node, walk
from importing.documents.outline.paragraphs import Joiner
from importing.documents.outline.prose import EXAMPLE, NOTE, cells_of, could_be_title
from importing.documents.readers.lines import Line

_GLOSSARY = re.compile(
    r"(?:\w+ ){0,2}(?:glossary|definitions|terminology)(?: (?:of|and) [\w ]+)?"
    r"|(?:key|game|defined) terms|terms|glossar|glossaire|glosario|definitionen|definiciones"
)
_SEPARATED = re.compile(r"(?:[•*-] )?([^.:—–]{1,50}?)(?:: | ?[—–] ?| - )(?=\S)")
_CAPITALS = re.compile(r"(?:(?:An?|The|THE) )?([A-Z][A-Z’'-]+(?:(?: or| and|,)? [A-Z][A-Z’'-]+)*)(?=[ ,:.])")
_DEFINED = re.compile(r"(?:(?:An?|The) )?[“\"]([^”\"]{1,40})[”\"] (?=is |means |are |refers )")
_FEWEST_ENTRIES = 2


def find_glossaries(roots: list[Draft], joiner: Joiner) -> list[Draft]:
    """The glossaries, each with a child for every entry."""
    glossaries = []
    for draft in roots:
        title = draft.lines[0].text[draft.label.end if draft.label else 0 :]
        inner = find_glossaries(draft.children, joiner)
        if (
            not inner
            and (draft.label or draft.is_heading)
            and len(title) < 60
            and _GLOSSARY.fullmatch(name_key(title))
        ):
            _split_entries(draft, joiner)
            inner = [draft] if draft.children else []
        glossaries += inner
    return glossaries


def _split_entries(glossary: Draft, joiner: Joiner) -> None:
    """Gives each entry a section of its own, where the entries are not headings or rules already."""
    below = list(each(glossary.children))
    if any(child.label and not child.is_item for child in below):
        return
    lines = glossary.lines[1:]
    for child in below:
        lines += [replace(child.lines[0], starts_block=True), *child.lines[1:]]
    blocks = joiner.join(lines)
    forms = (_in_table, _emphasised, _separated, _in_capitals, _in_quotes)
    found = max(
        ([form(block) for block in blocks] for form in forms), key=lambda found: sum(map(bool, found))
    )
    headed = sum(child.titled and len(child.lines[0].text) > 1 for child in below)
    if sum(map(bool, found)) < max(_FEWEST_ENTRIES, headed * 2):
        return
    glossary.lines, glossary.children = glossary.lines[:1], []
    for block, entry in zip(blocks, found, strict=True):
        if entry:
            name, definition = (replace(block, text=text, table=False, starts_block=True) for text in entry)
            glossary.children.append(Draft([name, definition], rank=1, titled=True))
        else:
            (glossary.children[-1] if glossary.children else glossary).lines.append(block)


def _entry(name: str, definition: str) -> tuple[str, str] | None:
    is_aside = NOTE.match(f"{name}:") or EXAMPLE.match(f"{name}:")
    fits = could_be_title(name[:1].upper() + name[1:], 60) and name.count(" ") < 7
    return (name, definition) if definition and fits and not is_aside else None


def _in_table(block: Line) -> tuple[str, str] | None:
    cells = cells_of(block.text)
    if not block.table or len(cells) != 2 or name_key(cells[0]) in ("term", "terms", "word", "keyword"):
        return None
    return _entry(*cells)


def _emphasised(block: Line) -> tuple[str, str] | None:
    name, text = block.lead.rstrip(" .:—–-").removeprefix("• "), block.text.removeprefix("• ")
    if not name or not text.startswith(name):
        return None
    rest = text[len(name) :]
    is_subject = re.match(r" (?:is|are|means|refers) ", rest)
    return _entry(name, text if is_subject else re.sub(r"^[ .:]*(?:[—–]|- )? ?", "", rest))


def _separated(block: Line) -> tuple[str, str] | None:
    match = _SEPARATED.match(block.text)
    return _entry(match[1], block.text[match.end() :]) if match else None


def _in_capitals(block: Line) -> tuple[str, str] | None:
    match = _CAPITALS.match(block.text)
    return _entry(match[1], block.text) if match and not block.text.isupper() else None


def _in_quotes(block: Line) -> tuple[str, str] | None:
    match = _DEFINED.match(block.text)
    return _entry(match[1], block.text) if match else None


def take_entries(roots: list[Node], glossaries: list[Node], index: RefIndex) -> list[GlossaryEntry]:
    """The entries. A glossary that only sums up rules gives up its sections, or it would crowd them out."""
    entries: list[GlossaryEntry] = []
    for glossary in glossaries:
        nodes = _entry_nodes(glossary)
        found = [_read_entry(node, index) for node in nodes]
        pointing = sum(entry.defining_ref != node.ref for entry, node in zip(found, nodes, strict=True))
        if pointing > 0.8 * len(nodes) and not any(node.label or node.children for node in glossary.children):
            taken = set(nodes)
            glossary.children = [child for child in glossary.children if child not in taken]
            for entry, node in zip(found, nodes, strict=True):
                entry.defining_ref = "" if entry.defining_ref == node.ref else entry.defining_ref
            if glossary in roots and not (glossary.children or glossary.text):
                roots.remove(glossary)
        else:
            for entry, node in zip(found, nodes, strict=True):
                entry.defining_ref = node.ref
        entries += found
    return entries


def _entry_nodes(glossary: Node) -> list[Node]:
    nodes = []
    for child in glossary.children:
        if len(child.title) == 1 and child.children:  # entries filed under their initials
            nodes += _entry_nodes(child)
        elif _name_of(child) and (child.text or child.children):
            nodes.append(child)
    return nodes


def _name_of(node: Node) -> str:
    """Its title, or the term that a numbered definition opens with."""
    opening = Line(node.text)
    entry = None if node.title or not node.text else _in_quotes(opening) or _separated(opening)
    return entry[0] if entry else node.title


def _read_entry(node: Node, index: RefIndex) -> GlossaryEntry:
    parts = [node.text, *node.examples]
    for below, _ in walk(node.children):
        parts += [" ".join(filter(None, (below.label, below.title, below.text))), *below.examples]
    definition = "\n\n".join(filter(None, parts))
    name, aliases = _name_of(node), []
    if tagged := re.fullmatch(r"(.+?) [(\[](?:or )?(.+)[)\]]", name):
        aliases = [tagged[1], tagged[2]] if tagged[2].isupper() or "(or " in name else [tagged[1]]
    elif len(names := re.split(r", | or |/", name)) > 1:
        aliases = [other.strip() for other in names if other.strip()]
    references = [reference for reference in index.references(definition) if reference.ref]
    cued = [r for r in references if re.search(r"\bsee\b", definition[max(r.start - 14, 0) : r.start], re.I)]
    ref = next((reference.ref for reference in cued or references), None)
    return GlossaryEntry(name, definition, aliases, ref or node.ref, node.page)
