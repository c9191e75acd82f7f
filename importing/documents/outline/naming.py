"""Gives every section a ref that is unique in its book."""

import re
from collections import Counter, defaultdict

from corpus.folding import name_key
from corpus.numerals import NUMBER_WORDS
from importing.documents.outline.drafts import Draft, each
from importing.documents.outline.labels import HUNDREDS, PATH, Label, Reading
from importing.documents.readers.lines import without_icons

_LONGEST_SLUG = 60
_LONGEST_REF = 200


def slug(title: str) -> str:
    words = name_key(without_icons(title)).replace("_", " ")
    if len(words) > _LONGEST_SLUG:
        words = words[: _LONGEST_SLUG + 1].rpartition(" ")[0] or words[:_LONGEST_SLUG]
    return "-".join(re.findall(r"\w+", words)) or "section"


class Namer:
    def __init__(self, roots: list[Draft], titles: dict[Draft, str]) -> None:
        self.refs: dict[Draft, str] = {}
        self.repeated: dict[Draft, str] = {}  # sections whose number the book has printed before
        self._titles = titles
        self._parents = {child: draft for draft in each(roots) for child in draft.children}
        self._owners: dict[str, Draft] = {}
        self._copies: Counter[str] = Counter()
        drafts = list(each(roots))
        self._slugs: dict[str, list[Draft]] = {}  # the headings nearest the top that have each slug
        level = roots
        while level:
            found = defaultdict(list)
            for draft in level:
                if not draft.label:
                    found[slug(titles[draft])].append(draft)
            self._slugs = found | self._slugs
            level = [child for draft in level for child in draft.children]
        self._length = sum(root.length for root in roots)
        weights: Counter[str] = Counter()
        for draft in drafts:
            if draft.label and not self._numbered_ancestor(draft):
                weights[draft.style] += draft.length
        self._main_style = max(weights, key=weights.__getitem__, default="")
        self._heads = self._find_heads(drafts)
        self._name_self_standing(drafts)
        for draft in drafts:
            if draft not in self.refs:
                self._claim(
                    draft, self._by_ancestors(draft, draft.label) if draft.label else self._by_title(draft)
                )

    def _claim(self, draft: Draft, wanted: str) -> None:
        ref = wanted = wanted[-_LONGEST_REF:]
        while ref.casefold() in self._owners:
            self._copies[wanted] += 1
            ref = f"{wanted}{'~' if draft.label else '-'}{self._copies[wanted] + 1}"
        if ref != wanted and draft.label and not draft.is_item:
            self.repeated[draft] = wanted
        self._owners[ref.casefold()] = draft
        self.refs[draft] = ref

    def _numbered_ancestor(self, draft: Draft) -> Draft | None:
        parent = self._parents.get(draft)
        return parent if parent is None or parent.label else self._numbered_ancestor(parent)

    def _name_self_standing(self, drafts: list[Draft]) -> None:
        """Numbers that need no ancestors. Where the numbering starts again, the longest run keeps them."""
        runs: dict[str, list[list[Draft]]] = defaultdict(list)
        for draft in drafts:
            if draft.reading:
                style = PATH if draft in self._heads else draft.style
                before = runs[style][-1][-1] if runs[style] else None
                if not (before and before.reading and _follows(before.reading, draft.reading)):
                    runs[style].append([])
                runs[style][-1].append(draft)
        for style in sorted(runs, key=lambda style: (style != PATH, style != self._main_style)):
            for run in sorted(runs[style], key=lambda run: -sum(len(d.lines[0].text) + 40 for d in run)):
                above = {self._numbered_ancestor(draft) for draft in run}
                runs_on = len(runs[style]) == 1 and len(above) > 1
                # A list under one heading of many is not the book's numbering.
                is_aside = (
                    len({self._parents.get(draft) for draft in run} - {None}) == 1
                    and 2 * sum(draft.length for draft in run) < self._length
                    and not all(draft.titled and draft.children for draft in run[1:] or run)
                )
                at_top = above == {None} and (" " in style or (style == self._main_style and not is_aside))
                if (
                    style in (PATH, HUNDREDS)
                    or runs_on
                    or (at_top and (len(runs[style]) == 1 or " " in style))
                ):
                    self._name_run(run, style)
                elif None in above and style == self._main_style:
                    self._name_run([draft for draft in run if draft not in self._parents], style)

    def _name_run(self, run: list[Draft], style: str) -> None:
        refs = {draft: _own_ref(draft.label, bare=style == PATH) for draft in run if draft.label}
        clashes = sum(ref.casefold() in self._owners for ref in refs.values())
        if clashes * 2 <= len(run) or clashes == 1:
            for draft, ref in refs.items():
                if ref.casefold() not in self._owners:
                    self._claim(draft, ref)

    def _find_heads(self, drafts: list[Draft]) -> set[Draft]:
        """The sections that are cited by a bare number because their rules are, and others of their level."""
        levels = defaultdict(list)
        for draft in drafts:
            if draft.label and draft.style != PATH:
                levels[draft.label.word or (draft.style, self._parents.get(draft))].append(draft)
        heads = set()
        for level in levels.values():
            found = [draft for draft in level if self._heads_paths(draft)]
            heads.update(level if len(found) * 2 >= len(level) else found)
        return heads

    @staticmethod
    def _heads_paths(draft: Draft) -> bool:
        """Whether this is the "Article 4" of 4.1 and 4.2."""
        if not draft.label or draft.label.is_appendix:
            return False
        below = (d for child in draft.children for d in ([child] if child.label else child.children))
        first = next((child.label for child in below if child.style == PATH and child.label), None)
        return bool(first and re.findall(r"\d+|[A-Z]+", first.number)[0] == _number(draft.label))

    def _by_title(self, draft: Draft) -> str:
        name, parent = slug(self._titles[draft]), self._parents.get(draft)
        numbered = [child for child in draft.children if child.label]
        is_part = numbered and all(child not in self.refs and child.titled for child in numbered)
        initial = name[0].upper()
        if is_part and not parent and " " in self._main_style and initial.casefold() not in self._owners:
            return initial  # beside R7-IV, the comments' II-L is C-II-L
        if parent and (self._slugs[name] != [draft] or name in self._owners):
            ref = f"{self.refs[parent] if parent.label else slug(self._titles[parent])}-{name}"
            return f"{self.refs[parent]}-{name}" if ref.casefold() in self._owners else ref
        return name

    def _by_ancestors(self, draft: Draft, label: Label) -> str:
        parent, number = self._parents.get(draft), _number(label)
        if draft.style == PATH or draft in self._heads:
            scope = self._scope(draft)
            first = self._owners.get(number.casefold())
            apart = scope and not (first and self._scope(first) is scope)
            return f"{self.refs[scope]}-{number}" if scope and apart else number
        if parent is None:
            return _own_ref(label, bare=False)
        ancestor = self._numbered_ancestor(draft)
        if ancestor and ancestor is not parent:
            ref = self._joined(ancestor, draft, label)
            if ref.casefold() not in self._owners:
                return ref
        return self._joined(parent, draft, label)

    def _scope(self, draft: Draft) -> Draft | None:
        """The appendix or part within which a number such as 1.1 is counted."""
        parent = self._parents.get(draft)
        return self._scope(parent) if parent and (parent.style == PATH or parent in self._heads) else parent

    def _joined(self, parent: Draft, draft: Draft, label: Label) -> str:
        above, number = self.refs[parent], _number(label)
        if parent.label and (above[0].isdigit() or re.match(r"[A-Z]+\.\d", above)):
            return f"{above}({number})" if draft.style.endswith(")") else f"{above}.{number}"
        is_part = draft.style.endswith(("A.", " A")) and any(c.label and c.label.word for c in draft.children)
        return f"{above}{number}" if is_part and above[-1].isdigit() else f"{above}-{number}"


def _follows(before: Reading, reading: Reading) -> bool:
    is_repeat = before == reading and reading.style == PATH  # a misprint, not a fresh start
    return before.value < reading.value or is_repeat


def _number(label: Label) -> str:
    if not label.word:
        return label.number
    return str(
        int(label.number) if label.number.isdigit() else NUMBER_WORDS.get(label.number.lower(), label.number)
    )


def _own_ref(label: Label, bare: bool) -> str:
    number = _number(label)
    if bare or not label.word or label.word == "§":
        return number
    if label.is_appendix or not number[0].isdigit():
        return f"{label.word.capitalize()}-{number}"
    return f"{label.word[0].upper()}{number}"
