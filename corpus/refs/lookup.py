"""Finds the sections that a typed ref could mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from corpus.folding import fold, name_key
from corpus.numerals import NUMBER_WORDS, from_roman, to_roman
from corpus.refs.words import APPENDICES, level_word

_TOKEN = re.compile(r"\d+|[^\W\d_]+|\++|§+|~")
_FILLERS = ("no", "number", "paragraph", "para", "subparagraph")
_MOST_STEPS = 16


@dataclass(frozen=True, slots=True)
class RefEntry:
    ref: str
    label: str = ""
    title: str = ""
    parent: str | None = None  # the parent's ref


class Step(NamedTuple):
    word: str  # "rule", "section", or "" where none is given
    token: str


def steps_of(text: str) -> list[Step]:
    """ "Rule 12A, Sec. V" is (rule, 12), (, a), (section, v)."""
    steps, word = list[Step](), ""
    for token in _TOKEN.findall(fold(text)):
        if not token.isdigit() and (level := level_word(token)):
            word = level
        elif token not in _FILLERS:
            if word:
                token = str(NUMBER_WORDS.get(token, token))
            # 002 is 2, but 3.02 is not 3.2.
            steps.append(Step(word, token.lstrip("0") or "0" if not steps else token))
            word = ""
    return steps


class Lookup:
    def __init__(self, entries: Iterable[RefEntry]) -> None:
        self.entries = {entry.ref: entry for entry in entries}

    def find(self, typed: str) -> list[str]:
        """Every ref that `typed` could name, by the strictest comparison that finds any."""
        typed = typed.strip()
        for exact in (typed, typed.strip("§#.,;: ")):
            if exact in self.entries:
                return [exact]
        if len(typed) > 300:
            return []
        if same := self._folded.get(fold(typed).strip("§#.,;: ")):
            return same
        return self.by_number(typed) or self._titles.get(name_key(typed)) or self._by_title_and_more(typed)

    def by_number(self, typed: str) -> list[str]:
        steps = steps_of(typed)
        if not 0 < len(steps) <= _MOST_STEPS:
            return []
        for size in range(len(steps), 0, -1):
            tops = self._tops.get(tuple(step.token for step in steps[:size]), [])
            if steps[0].word not in APPENDICES:
                tops = [ref for ref in tops if not fold(ref).startswith(APPENDICES)]
            if size == 1 and not tops and steps[0].word:
                tops = self._tops.get((str(from_roman(steps[0].token)),), [])
            if found := self.below(self._worded(tops, steps[0].word), steps[size:]):
                return found
        if not steps[0].word:
            return []
        return self.below(self._labels.get(steps[0], []), steps[1:]) or self._by_initial(steps)

    def _by_initial(self, steps: Sequence[Step]) -> list[str]:
        """ "Rule 7, Section 4" as R7-4 or R7-IV, for sections that were stored without labels."""
        first, *others = steps
        as_typed = [step.token for step in others]
        as_roman = [to_roman(int(token)) if word and token.isdecimal() else token for word, token in others]
        keys = dict.fromkeys((first.word[0], first.token, *tokens) for tokens in (as_typed, as_roman))
        return [
            ref
            for key in keys
            for ref in self._tops.get(key, ())
            if not self.entries[ref].label and first.word not in APPENDICES
        ]

    def below(self, refs: Sequence[str], steps: Sequence[Step]) -> list[str]:
        for step in steps:
            children = [child for ref in refs for child in self._children.get((ref, step.token), ())]
            refs = self._worded(children, step.word)
        return list(dict.fromkeys(refs))

    def ancestry(self, ref: str | None) -> list[str]:
        """`ref` and its ancestors, nearest first."""
        chain: list[str] = []
        while ref in self.entries and ref not in chain:
            chain.append(ref)
            ref = self.entries[ref].parent
        return chain

    def _worded(self, refs: Sequence[str], word: str) -> list[str]:
        """Those that `word` can be said of: "Rule 2" is not "Appendix 2", nor is "Appendix 2" rule 2."""
        if word in APPENDICES:
            return [ref for ref in refs if self.word_of(ref) == word or fold(ref).startswith(word)]
        if word and (same := [ref for ref in refs if self.word_of(ref) == word]):
            return same
        # People say "rule" of anything, unless the book has rules of its own by that name.
        loose = word not in self.words
        return [
            ref for ref in refs if not self.word_of(ref) or (loose and self.word_of(ref) not in APPENDICES)
        ]

    def has_items_like(self, ref: str, token: str) -> bool:
        first = "1" if token.isdigit() else "i" if from_roman(token) and token[0] in "ivx" else "a"
        return (ref, first) in self._children and (
            first != "i" or ref not in self._lettered or len(token) == 1
        )

    def word_of(self, ref: str) -> str:
        steps = self._own_steps[ref]
        return steps[0].word if steps else ""

    @cached_property
    def words(self) -> set[str]:
        """The level words that the book's own labels use."""
        return {steps[0].word for steps in self._own_steps.values() if steps} - {""}

    @cached_property
    def _own_steps(self) -> dict[str, list[Step]]:
        return {ref: steps_of(entry.label) for ref, entry in self.entries.items()}

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded = defaultdict(list)
        for ref in self.entries:
            folded[fold(ref).strip("§#.,;: ")].append(ref)
        return folded

    @cached_property
    def _tops(self) -> dict[tuple[str, ...], list[str]]:
        """Sections by the numbers that name them without help from an ancestor."""
        tops = defaultdict(list)
        for ref, entry in self.entries.items():
            own = self._own_steps[ref]
            keys = {tuple(step.token for step in steps_of(ref))}
            if own and own[0].word and not (entry.parent and ref.startswith(entry.parent)):
                keys |= {(token, *(step.token for step in own[1:])) for token in self._tokens(entry)}
            if chapter := re.fullmatch(r"(\d+)\.0+", ref):  # "Rule 9" is printed 9.00
                keys.add((chapter[1],))
            for key in keys:
                tops[key].append(ref)
        return tops

    @cached_property
    def _labels(self) -> dict[Step, list[str]]:
        labels = defaultdict(list)
        for ref, own in self._own_steps.items():
            if len(own) == 1 and own[0].word:
                for token in self._tokens(self.entries[ref]):
                    labels[Step(own[0].word, token)].append(ref)
        return labels

    @cached_property
    def _children(self) -> dict[tuple[str, str], list[str]]:
        children = defaultdict(list)
        for ref, entry in self.entries.items():
            if len(self._own_steps[ref]) == 1:
                for above in self.ancestry(entry.parent):
                    for token in self._tokens(entry):
                        children[above, token].append(ref)
                    if self._own_steps[above]:  # unnumbered headings in between need not be named
                        break
        return children

    def _tokens(self, entry: RefEntry) -> set[str]:
        """Its label's number, in digits too if it is Roman."""
        token = self._own_steps[entry.ref][0].token
        roman = from_roman(token)
        is_roman = roman and (len(token) > 1 or entry.parent not in self._lettered)
        return {token, str(roman)} if is_roman else {token}

    @cached_property
    def _lettered(self) -> set[str | None]:
        """Parents among whose children I, V and X are letters."""
        own = self._own_steps
        return {
            entry.parent
            for ref, entry in self.entries.items()
            if own[ref] and own[ref][0].token in "abh" and self.word_of(ref) not in APPENDICES
        }

    @cached_property
    def _titles(self) -> dict[str, list[str]]:
        titles: dict[str, list[str]] = defaultdict(list)
        unnumbered: dict[str, list[str]] = defaultdict(list)
        for ref, entry in self.entries.items():
            if entry.title:
                (titles if entry.label else unnumbered)[name_key(entry.title)].append(ref)
                if len(ref) == 1 and not entry.label:
                    unnumbered[name_key(entry.title).partition(" ")[0]].append(ref)
        return {key: list(dict.fromkeys(refs)) for key, refs in (titles | unnumbered).items()}

    def _by_title_and_more(self, typed: str) -> list[str]:
        """ "Comments on the Rules, Section II(I)", "Combat > Cover", or a number followed by its title."""
        words = name_key(typed).split()[: 2 * _MOST_STEPS]
        for size in range(len(words) - 1, 0, -1):
            head, tail = " ".join(words[:size]), " ".join(words[size:])
            above = self._titles.get(head, [])
            if found := self.below(above, steps) if above and (steps := steps_of(tail)) else []:
                return found
            titled = self._same_title.get(tail, [])
            if titled and (
                found := [ref for ref in titled if {*above, *self.by_number(head)} & {*self.ancestry(ref)}]
            ):
                return found
        return []

    @cached_property
    def _same_title(self) -> dict[str, list[str]]:
        titles = defaultdict(list)
        for ref, entry in self.entries.items():
            titles[name_key(entry.title)].append(ref)
        return titles
