"""From an edition's sections to a manuscript that gives them back, with the same refs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from corpus.authoring.blocks import HEADING, ITEM, Block
from corpus.authoring.compiling import Manuscript
from corpus.authoring.inline import escaped, lines_of
from corpus.authoring.numbering import STYLES, Numberer, count_of
from corpus.errors import InvalidInput
from corpus.folding import plain
from corpus.models import Edition
from corpus.tree import Rule, Tree, tree_of


def manuscript_of(edition: Edition) -> str:
    """What its author wrote, unless its sections have been changed in some other way since."""
    tree, names = tree_of(edition), {}
    with suppress(InvalidInput):
        stored = Manuscript(edition.manuscript)
        if _agrees(stored, tree):
            return edition.manuscript
        names = {stored.numbers[block].ref: name for name, block in stored.named.items()}
    lines = _Writer(names).write(tree.roots, None, 0)
    return Manuscript("\n".join(lines)).linked()


def _agrees(manuscript: Manuscript, tree: Tree) -> bool:
    written = [
        (row.ref, row.parent, plain(row.title), plain(row.printed)) for row in manuscript.rows.values()
    ]
    return written == [
        (rule.ref, rule.parent and rule.parent.ref, plain(rule.title), plain(rule.printed))
        for rule in tree.rules
    ]


class _Writer:
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names  # by ref
        self.numberer = Numberer()

    def write(self, rules: Sequence[Rule], parent: Block | None, indent: int) -> Iterator[str]:
        # Whatever follows a heading is under it, so only the last of a run of siblings can be headings.
        first_heading = len(rules)
        if parent is None or (parent.is_heading and parent.depth < 6):
            while first_heading and rules[first_heading - 1].title:
                first_heading -= 1
        for count, rule in enumerate(rules):
            block = self._block(rule, parent, count >= first_heading)
            if parent is None and len(rules) == 1 and not block.unnumbered:
                block.start = block.start or "1"  # or it would be taken for the book's title
            self.numberer.number(block)
            inner = 0 if block.is_heading else indent + len(block.marker) + 1
            yield from self._lines(rule, block, indent, inner)
            yield from self.write(rule.children, block, inner)

    def _block(self, rule: Rule, parent: Block | None, as_heading: bool) -> Block:
        """With the fewest settings that give the rule its ref, so that it is renumbered where it can be."""
        title = escaped(" ".join(rule.title.split()))
        markers = ["#" * (parent.depth + 1 if parent else 1)] if as_heading else list(STYLES)
        plainly = Block(0, markers[0], parent, title=title, unnumbered=not rule.label)
        stem = self.numberer.stem(plainly)
        token = rule.ref.removeprefix(stem).strip(".()")
        counted = [marker for marker in markers if count_of(token, marker) is not None]
        trials = [
            Block(0, marker, parent, title=title, start=start) for start in ("", token) for marker in counted
        ]
        for trial in [plainly] if plainly.unnumbered else trials:
            if self.numberer.propose(trial).ref == rule.ref:
                return trial
        plainly.fixed_ref = rule.ref
        return plainly

    def _lines(self, rule: Rule, block: Block, indent: int, inner: int) -> Iterator[str]:
        body = "\n".join(map(escaped, rule.printed.split("\n")))
        lines = [_as_prose(line) for line in lines_of(body)] if body else []
        if block.is_heading:
            first, lines = block.title, ["", *lines] if lines else []
        elif block.title:
            first = "**{}**".format(re.sub(r"(?<!\\)\*", r"\\*", block.title))
        else:
            first = ""
        settings = [f"#{self.names[rule.ref]}"] if rule.ref in self.names else []
        settings += ["-"] * block.unnumbered + [f"from={block.start}"] * bool(block.start)
        if block.fixed_ref:
            settings.append(f'ref="{rule.ref}"' if re.search(r"[\s{}]", rule.ref) else f"ref={rule.ref}")
        braces = f"{{{' '.join(settings)}}}" if settings else ""
        opening = [first, braces] if first else [braces, *lines[:1]]
        yield " " * indent + " ".join(filter(None, [block.marker, *opening]))
        yield from (line and " " * inner + line for line in (lines if first else lines[1:]))
        yield ""


def _as_prose(line: str) -> str:
    """A line of text that looks like the start of a rule gets a backslash."""
    opening = HEADING.match(line) or ITEM.match(line)
    return re.sub(r"[#.()]", r"\\\g<0>", line, count=1) if opening else line
