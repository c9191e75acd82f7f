"""Cutting a game's content into passages: the units that are indexed, ranked and shown."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from textwrap import shorten

from corpus.folding import fold
from corpus.models import Term
from corpus.symbols import spell_icons
from corpus.tree import Rule
from rulings.card_text import CardInForce
from rulings.models import Erratum, Ruling

SIZE = 500  # characters, without the heading
LONGEST = 800  # a rule up to this long is not cut
LEAD_IN = 200  # an unheaded rule up to this long is repeated above each passage of its items

# Where to cut, from the best place to the worst: paragraphs, lines, sentences, words, anywhere.
_BREAKS = [
    re.compile(gap) for gap in (r"\n\s*\n", r"\n", r"(?<=[.!?;])\s+|(?<=。)", r"\s+", rf"(?s).{{{SIZE}}}")
]


@dataclass(frozen=True)
class Piece:
    """The text in force of one rule, or a stretch of it if it is long."""

    rule: Rule
    text: str


@dataclass(frozen=True)
class Passage:
    heading: str
    body: str
    pieces: Sequence[Piece] = ()  # for a passage of a book
    repeated: int = 0  # how many of them only repeat the lead-in of an earlier passage
    notes: str = ""  # searched, but not shown
    icons: Mapping[str, str] = field(default_factory=dict)  # their names, by code

    @property
    def rule(self) -> Rule:
        """The one to cite a passage of a book by."""
        return self.pieces[self.repeated].rule

    @cached_property
    def text(self) -> str:
        """What the models read. It has no rule numbers, so renumbering leaves it alone."""
        return spell_icons(f"{self.heading}\n{self.body}\n{self.notes}", self.icons).strip()

    @cached_property
    def digest(self) -> int:
        return int.from_bytes(hashlib.blake2b(self.text.encode(), digest_size=8).digest(), signed=True)

    def with_icons(self, names: Mapping[str, str]) -> "Passage":
        return replace(self, icons=names) if names else self


def heads_passages(rule: Rule) -> bool:
    """False for a rule that is small enough to share a passage with its neighbours."""
    if rule.parent is None or (rule.title and (rule.printed or rule.children)):
        return True
    size = 0
    for member in rule.walk():
        size += len(member.printed)
        if member is not rule and (member.title or size > SIZE):
            return True
    return False


def head_of(rule: Rule) -> Rule:
    return rule if heads_passages(rule) or rule.parent is None else head_of(rule.parent)


def rule_passages(head: Rule, wording: Callable[[Rule], str]) -> list[Passage]:
    """The head's own text and its small items, in order. A small item stays with its own items."""

    def pieces(rule: Rule) -> list[Piece]:
        text = wording(rule) or ("" if rule.is_bare else rule.title)
        return [] if rule.deprecated else [Piece(rule, stretch) for stretch in cut(text)]

    blocks = [[piece] for piece in pieces(head)]
    lead_in = (
        blocks.pop() if len(blocks) == 1 and not head.title and len(blocks[0][0].text) <= LEAD_IN else []
    )
    for child in head.children:
        if not heads_passages(child):
            found = [piece for rule in child.walk() for piece in pieces(rule)]
            blocks += [found] if child.children else [[piece] for piece in found]
    packs: list[list[Piece]] = []
    for block in filter(None, blocks):
        if packs and sum(len(piece.text) for piece in packs[-1] + block) <= SIZE:
            packs[-1] += block
        else:
            packs.append(lead_in + block)
    if lead_in and not packs:
        packs.append(lead_in)
    names = [rule.title or _as_heading(wording(rule)) for rule in head.ancestors if not rule.deprecated]
    heading = " > ".join(filter(None, [*names, head.title]))
    unnoted = [
        Passage(heading, "\n".join(piece.text for piece in pack), pack, len(lead_in) if part else 0)
        for part, pack in enumerate(packs)
    ]
    return _with_notes(head, unnoted)


def question_passage(text: str) -> Passage:
    """A prepared question, as it is indexed."""
    return Passage("", text)


def ruling_passages(ruling: Ruling, card_names: Sequence[str]) -> list[Passage]:
    subjects = [
        name for name in dict.fromkeys([*card_names[:4], ruling.topic]) if name not in ruling.question
    ]
    return _passages(f"{', '.join(subjects)}\n{ruling.question}".strip(), ruling.answer)


def card_passages(card: CardInForce) -> list[Passage]:
    boxes = [card.text, *(text for name, text in card.extra_text if "flavo" not in name.lower())]
    return _passages(f"{card.name}\n{card.type_line}".strip(), "\n\n".join(filter(None, boxes)))


def term_passages(term: Term) -> list[Passage]:
    return _passages(", ".join([term.name, *term.aliases]), term.definition or term.summary)


def erratum_passages(erratum: Erratum) -> list[Passage]:
    """Without the words that it replaces, which a search must no longer find."""
    heading = f"Erratum: {erratum.card.name}" if erratum.card else "Erratum"
    return _passages(heading, f"{erratum.after}\n\n{erratum.note}")


def cut(text: str) -> list[str]:
    """Stretches of about `SIZE` characters, each exactly as it stands in `text`."""
    stretches = [""]
    for part in _parts(text, 0):
        if len(stretches[-1]) > SIZE // 4 and len(stretches[-1]) + len(part) > SIZE:
            stretches.append("")
        stretches[-1] += part
    return [stretch.strip() for stretch in stretches if stretch.strip()]


def _with_notes(head: Rule, found: list[Passage]) -> list[Passage]:
    """Keywords go with every passage of their rule or under their heading, and a figure with the first."""
    headings = [rule for rule in [*head.ancestors, head] if not rule.printed]
    noted, pictured = [], set[Rule]()
    for passage in found:
        rules = list(dict.fromkeys([*headings, *(piece.rule for piece in passage.pieces)]))
        fresh = [rule for rule in rules if rule not in pictured and rule not in head.ancestors]
        pictured.update(fresh)
        notes = [keyword for rule in rules for keyword in rule.keywords]
        notes += [f"{one['caption']} {one['description']}".strip() for rule in fresh for one in rule.figures]
        said = fold(passage.text) if notes else ""
        unsaid = ", ".join(note for note in dict.fromkeys(notes) if fold(note) not in said)
        noted.append(replace(passage, notes=unsaid) if unsaid else passage)
    return noted


def _parts(text: str, level: int) -> Iterator[str]:
    if len(text) <= LONGEST:
        yield text
        return
    ends = [gap.end() for gap in _BREAKS[level].finditer(text)]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        yield from _parts(text[start:end], level + 1)


def _passages(heading: str, text: str) -> list[Passage]:
    return [Passage(heading, stretch) for stretch in cut(text) or [""]]


def _as_heading(text: str) -> str:
    return shorten(text, 100, placeholder="…") if len(text) <= LEAD_IN else ""
