"""From a manuscript to an edition's rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.text import slugify

from corpus.authoring.blocks import SETTINGS, Block, ManuscriptError, blocks_in, lines_in
from corpus.authoring.inline import REFERENCE, paragraphs_of, without_markup
from corpus.authoring.numbering import Numberer
from corpus.errors import InvalidInput
from corpus.naming import near
from corpus.refs import RefEntry, RefIndex
from corpus.refs.mentions import Reference
from corpus.rows import Row

_EXAMPLE = re.compile(r"Examples?(?: \d+)?:", re.IGNORECASE)


@dataclass(frozen=True)
class Dangling:
    line: int  # from 1
    written: str


class Manuscript:
    """Raises `ManuscriptError`, which names the line, if the Markdown cannot be numbered."""

    def __init__(self, markdown: str) -> None:
        if "\0" in markdown:
            raise InvalidInput("The text holds a null character. Paste it again as plain text.")
        self.lines = lines_in(markdown)
        numberer = Numberer()
        self.numbers = {block: numberer.number(block) for block in blocks_in(markdown)}
        self.named: dict[str, Block] = {}
        for block in self.numbers:
            if other := self.named.get(block.name):
                raise ManuscriptError(block.line, f"the rule on line {other.line + 1} is #{block.name} too.")
            if block.name:
                self.named[block.name] = block
        self.rows = {block: self._row(block) for block in self.numbers}

    def dangling(self) -> list[Dangling]:
        """Typed rule numbers that no rule has."""
        return [
            Dangling(number + 1, self.lines[number][found.start : found.end])
            for number, found in self._typed_references
            if found.ref is None
        ]

    def linked(self) -> str:
        """The Markdown, with each typed rule number made a reference that will follow its rule."""
        lines, names = list(self.lines), {block: name for name, block in self.named.items()}
        by_ref = {number.ref: block for block, number in self.numbers.items()}
        taken = set(self.named)
        for number, found in reversed(self._typed_references):
            target, line = by_ref.get(found.ref or ""), lines[number]
            if target is None or target.fixed_ref or line[found.start : found.end] != found.ref:
                continue
            if target not in names:
                names[target] = self._name_for(target, taken)
                taken.add(names[target])
                lines[target.line] = _with_name(lines[target.line], names[target])
            lines[number] = f"{lines[number][: found.start]}[#{names[target]}]{lines[number][found.end :]}"
        return "\n".join(lines)

    def _name_for(self, block: Block, taken: set[str]) -> str:
        opening = " ".join((self.rows[block].title or self.rows[block].text).split()[:4])
        name = stem = slugify(opening, allow_unicode=True)[:40].strip("-") or "rule"
        copy = 1
        while name in taken or self._headings.get(name, [block]) != [block]:
            copy += 1
            name = f"{stem}-{copy}"
        return name

    def _row(self, block: Block) -> Row:
        lines = [self._expand(line, number) for number, line in block.body.items()]
        paragraphs = [without_markup(paragraph) for paragraph in paragraphs_of(lines)]
        examples: list[str] = []
        while paragraphs and _EXAMPLE.match(paragraphs[-1]):
            examples.insert(0, paragraphs.pop())
        number = self.numbers[block]
        return Row(
            ref=number.ref,
            parent=self.numbers[block.parent].ref if block.parent else None,
            label=number.label,
            title=without_markup(self._expand(block.title, block.line)),
            text="\n\n".join(paragraphs),
            examples=examples,
        )

    def _expand(self, line: str, number: int) -> str:
        def written(found: re.Match[str]) -> str:
            name = found["short"] or found["long"]
            target = self.named.get(name) or self._heading(name, number)
            if not self.numbers[target].label:
                return found["words"] or f"“{target.title}”"
            ref = self.numbers[target].ref
            return f"{found['words']} (see rule {ref})" if found["words"] else ref

        return REFERENCE.sub(written, line)

    def _heading(self, name: str, line: int) -> Block:
        found = self._headings.get(name, [])
        if len(found) > 1:
            lines = " and ".join(str(block.line + 1) for block in found[:2])
            raise ManuscriptError(
                line, f"#{name} may mean the heading on line {lines}. Put {{#{name}}} after the right one."
            )
        if not found:
            alike = near(name, [*self.named, *self._headings], limit=1)
            advice = (
                f"Did you mean #{alike[0]}?" if alike else f"Put {{#{name}}} after the rule that you mean."
            )
            raise ManuscriptError(line, f"no rule is called #{name}. {advice}")
        return found[0]

    @cached_property
    def _headings(self) -> dict[str, list[Block]]:
        """A heading needs no name: it answers to its words, as in most Markdown."""
        headings: dict[str, list[Block]] = {}
        for block in self.numbers:
            if block.title:
                headings.setdefault(slugify(block.title, allow_unicode=True), []).append(block)
        return headings

    @cached_property
    def _typed_references(self) -> list[tuple[int, Reference]]:
        index = RefIndex(RefEntry(row.ref, row.label, row.title, row.parent) for row in self.rows.values())
        typed = [
            (number, found)
            for block, row in self.rows.items()
            for number, body in block.body.items()
            if body
            for found in self._references_on(number, body, index, row.ref)
        ]
        return sorted(typed, key=lambda one: (one[0], one[1].start))

    def _references_on(self, number: int, body: str, index: RefIndex, within: str) -> Iterator[Reference]:
        line = self.lines[number]
        start = max(line.find(body), 0)  # past its list marker
        masked = " " * start + line[start:]
        for pattern in (SETTINGS, REFERENCE):
            masked = pattern.sub(lambda found: "_" * len(found[0]), masked)
        yield from index.references(masked, within)


def _with_name(line: str, name: str) -> str:
    """At the end of the line, but before a backslash that keeps its break."""
    line = line.rstrip()
    return f"{line[:-1]} {{#{name}}}\\" if re.search(r"[^\\]\\$", line) else f"{line} {{#{name}}}"
