"""Putting right an outline that the importer misread: merging, splitting, moving and renaming sections.

Each operation takes its sections at the versions that the editor saw.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from django.db import transaction
from django.db.models import F

from corpus.actions.items import InvalidItem, begin_edit, save_item
from corpus.actions.rows import write_rows
from corpus.actors import Actor
from corpus.errors import Conflict, InvalidInput
from corpus.folding import plain
from corpus.limits import MAX_DEPTH
from corpus.matching.lineages import follow_lineages
from corpus.models import Edition, Section
from corpus.rows import Row, rows_of
from corpus.tree import Rule, Tree, tree_of
from rulings.actions.identities import Holders, hand_over, hand_over_all, lives_elsewhere

Placing = Literal["before", "after", "under"]


class _Outline:
    """An edition's rows, opened at one section once the actor may change it."""

    def __init__(self, section: Section, by: Actor) -> None:
        begin_edit(section, by=by)
        self.by = by
        self.edition = Edition.objects.select_related("book__game").get(pk=section.edition_id)
        self.tree = tree_of(self.edition)
        self.rule = self.tree.by_id[section.pk]
        self.by_ref = {row.ref: row for row in rows_of(self.edition)}
        self.rows = [self.by_ref[rule.ref] for rule in self.tree.rules]
        self.row = self.by_ref[self.rule.ref]
        self.at = self.tree.rules.index(self.rule)

    def adopt_children(self, parent: Row) -> None:
        for child in self.rule.children:
            self.by_ref[child.ref].parent = parent.ref

    def claim(self, ref: str, leaving: Iterable[str] = ()) -> None:
        if not ref:
            raise InvalidItem({"ref": ["Give the number, or a short name, by which it is cited."]})
        if ref in self.by_ref and ref not in leaving:
            raise InvalidItem({"ref": [f"Another section of this edition is {ref} already."]})

    def write(self, reason: str) -> None:
        depths: dict[str | None, int] = {None: 0}
        for row in self.rows:
            depths[row.ref] = depths[row.parent] + 1
        if max(depths.values()) > MAX_DEPTH + 1:
            raise InvalidInput(f"Sections may be nested {MAX_DEPTH} levels deep, and no more.")
        write_rows(self.edition, self.rows, by=self.by, reason=reason)
        save_item(self.edition, by=self.by, reason=reason)

    def section(self, row: Row) -> Section:
        return self.edition.sections.get(ref=row.ref)


@transaction.atomic
def merge_sections(section: Section, into: Section, *, by: Actor, keep_number: bool = True) -> Section:
    """`into` is the section just before it, and takes its words, its children and what cites it.

    If other editions have the merged rule, what cites it stays with them, and goes to review.
    """
    outline = _Outline(section, by)
    begin_edit(into, by=by)
    if outline.at == 0 or outline.tree.rules[outline.at - 1].id != into.pk:
        raise Conflict(f"{into.ref} is not the section just before {section.ref}. Look at the outline again.")
    edition, lost, kept = outline.edition, outline.rows.pop(outline.at), outline.rows[outline.at - 1]
    reason = f"Merged {lost.ref} into {kept.ref}"
    outline.adopt_children(kept)
    _append(kept, lost, keep_number)
    loser, heir = section.lineage, into.lineage
    if lives_elsewhere(loser.pk, edition) and not lives_elsewhere(heir.pk, edition):
        loser, heir = heir, loser  # The rule that other editions know is the one to carry on.
    outline.write(reason)
    edition.sections.filter(pk=into.pk).update(lineage=heir)
    edition.touch()
    if lives_elsewhere(loser.pk, edition):
        hand_over(Holders(terms=loser.terms.filter(edition=edition)), heir, by=by, reason=reason)
    else:
        hand_over_all(loser, heir, by=by, reason=reason)
    return outline.section(kept)


def _append(kept: Row, lost: Row, keep_number: bool) -> None:
    heading = " ".join(filter(None, [lost.label if keep_number else "", lost.title]))
    words = ("\n\n" if lost.title else " ").join(filter(None, [heading, lost.text]))
    if kept.examples and not words:
        kept.examples = [*kept.examples, *lost.examples]
    else:
        runs_on = kept.printed and not lost.title and not re.search(r"[.!?:|][”\"’')]*$", kept.printed)
        kept.text = (" " if runs_on else "\n\n").join(filter(None, [kept.printed, words]))
        kept.examples = lost.examples
    kept.needs_proofreading |= lost.needs_proofreading
    kept.boxes = kept.boxes + [box for box in lost.boxes if box not in kept.boxes]
    kept.doubts = list(dict.fromkeys(kept.doubts + lost.doubts))
    pictures = {figure["picture"] for figure in kept.figures}
    kept.figures = kept.figures + [figure for figure in lost.figures if figure["picture"] not in pictures]


@transaction.atomic
def split_section(
    section: Section, at: int, *, by: Actor, ref: str, title: str = "", under: bool = False
) -> Section:
    """Its text and examples from the offset `at` become a new section: its first child, or else the next."""
    outline = _Outline(section, by)
    first, edition = outline.row, outline.edition
    if not (0 if first.title else 1) <= at < len(first.printed) or not first.printed[at:].strip():
        raise InvalidItem({"at": ["Choose a place with some of the section on either side of it."]})
    outline.claim(ref)
    second = replace(
        first, ref=ref, label=ref, title=title, lineage_id=None, imported="", see_also=[], keywords=[]
    )
    second.figures = []  # They stay with the first. Both keep the boxes, which cannot be cut at a word.
    first.text, first.examples, second.text, second.examples = _cut(first, at)
    for opening in (ref, title):  # They were misread as the first words of the text.
        if opening and (found := re.match(rf"{re.escape(opening)}[.):]?(?:\s+|$)", second.text)):
            second.text = second.text[found.end() :]
    if under:
        second.parent = first.ref
    else:
        outline.adopt_children(second)
    outline.rows.insert(outline.at + 1, second)
    _recognise(second, outline)
    reason = f"Split {second.ref} from {first.ref}"
    outline.write(reason)
    added = outline.section(second)
    if not lives_elsewhere(section.lineage_id, edition):
        errata = [one for one in section.lineage.errata.all() if only_in(one.before, second, first)]
        hand_over(Holders(errata=errata), added.lineage, by=by, reason=reason)
    return added


def only_in(words: str, holder: Row | Rule, other: Row | Rule) -> bool:
    return plain(words) in plain(holder.printed) and plain(words) not in plain(other.printed)


def _cut(row: Row, at: int) -> tuple[str, list[str], str, list[str]]:
    """The text and examples before the offset, and those after it."""
    start = 0
    pieces = [row.text, *row.examples]
    for count, piece in enumerate(pieces):
        if piece and at < start + len(piece):
            head, tail = piece[: max(at - start, 0)].rstrip(), piece[max(at - start, 0) :].lstrip()
            text, *examples = [*pieces[:count], head]
            return text, list(filter(None, examples)), tail, pieces[count + 1 :]
        start += len(piece) + 2 if piece else 0
    raise ValueError(at)


def _recognise(row: Row, outline: _Outline) -> None:
    """A rule that the importer missed here may well be in the book's other editions."""
    edition = outline.edition
    trial = [replace(one) for one in outline.rows]
    follow_lineages(trial, list(edition.book.editions.exclude(pk=edition.pk)), edition.position[0])
    row.lineage_id = trial[outline.at + 1].lineage_id


@transaction.atomic
def move_section(section: Section, target: Section, placing: Placing, *, by: Actor) -> Section:
    """With all that is under it. Under `target`, it comes last. No number changes."""
    outline = _Outline(section, by)
    moving, beside = list(outline.rule.walk()), outline.tree.by_id.get(target.pk)
    if beside is None:
        raise InvalidItem({"target": ["Choose a section of this edition."]})
    if beside in moving:
        raise InvalidItem({"target": [f"{section.ref} cannot go beside or under itself or a part of it."]})
    block = outline.rows[outline.at : outline.at + len(moving)]
    del outline.rows[outline.at : outline.at + len(moving)]
    place = [row.ref for row in outline.rows].index(beside.ref)
    if placing != "before":
        place += len(set(beside.walk()) - set(moving))
    outline.rows[place:place] = block
    outline.row.parent = beside.ref if placing == "under" else outline.by_ref[beside.ref].parent
    Section.objects.filter(pk=section.pk).update(version=F("version") + 1)
    outline.write(f"Moved {section.ref} {placing} {beside.ref}")
    return outline.section(outline.row)


@transaction.atomic
def rename_section(
    section: Section, *, by: Actor, ref: str, label: str, title: str, update_references: bool = False
) -> Section:
    """The sections under it whose numbers begin with its own are renumbered with it."""
    outline = _Outline(section, by)
    old, row = section.ref, outline.row
    renamed = {old: ref} | {
        rule.ref: ref + rule.ref[len(old) :] for rule in outline.rule.walk() if _extends(rule.ref, old)
    }
    for new in renamed.values():
        outline.claim(new, leaving=renamed)
    kept_label = label == row.label
    for one in outline.rows:
        if update_references:
            _follow_references(one, outline.tree, renamed)
        if one.ref in renamed and one.label.rstrip(".") == one.ref:
            one.label = renamed[one.ref] + one.label[len(one.ref) :]
        one.ref, one.parent = renamed.get(one.ref, one.ref), renamed.get(one.parent or "", one.parent)
        one.see_also = [renamed.get(other, other) for other in one.see_also]
    row.title, row.label = title, row.label if kept_label else label
    outline.write(f"Retitled {old}" if ref == old else f"Renumbered {old} as {ref}")
    return outline.section(row)


def _extends(ref: str, stem: str) -> bool:
    """ "4.1a" and "4.1.2" extend "4.1", but "4.10" does not."""
    if not ref.startswith(stem) or ref == stem:
        return False
    last, following = stem[-1], ref[len(stem)]
    return not (last + following).isdigit() and not (last + following).isalpha()


def _follow_references(row: Row, tree: Tree, renamed: dict[str, str]) -> None:
    def followed(text: str) -> str:
        for found in reversed(tree.index.references(text, row.ref)):
            if found.ref in renamed:
                written = text[found.start : found.end]
                start = found.end - len(found.ref) if written.endswith(found.ref) else found.start
                text = text[:start] + renamed[found.ref] + text[found.end :]
        return text

    row.text, row.examples = followed(row.text), [followed(example) for example in row.examples]
