"""Making sense of what was typed: spelling, unfinished words, fans' words and the cards that it names."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeVar

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.search.names import Names, Phrase
from assistant.search.stores import Snapshot
from assistant.search.words import words_of

LONGEST_PHRASE = 10  # words
MAX_COMPLETIONS = 12

_TOKEN = re.compile(r"[^\W_]+(?:['’.][^\W_]+)*")

T = TypeVar("T")


class Word(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Query:
    corrected: str  # with its spelling put right
    text: str  # for the models: corrected, and with the book's words beside the fans'
    general: str  # the same with "a card" for each card's name, which is how a rule would put it
    cards: list[int]  # the cards that it names
    is_only_cards: bool
    aliased: dict[int, Phrase]  # the lineages whose aliases it uses, with their stems, the longest first
    foreign: frozenset[str]  # its keywords that the game never uses


class QueryReader:
    def __init__(
        self, index: Snapshot, in_force: np.ndarray, names: Names, is_word: Callable[[str], bool] | None
    ) -> None:
        """`is_word` knows ordinary words, which are no misspelling even if the game never uses them."""
        self._index, self._in_force, self._names = index, in_force, names
        self._languages, self._lexicon = names.languages, index.lexicon(names.languages)
        self._is_word = is_word or (lambda word: False)

    def read(self, typed: str) -> Query:
        corrected = self._corrected(typed)
        text = self._translated(corrected)
        mentions = self._mentions(text)
        aliases = [
            (span, lineages)
            for said in (typed, text)
            for span, lineages in _phrases(self._stemmed(_words(said)), self._names.aliases.get)
            if self._means_alias(said, span)
        ]
        aliases.sort(key=lambda found: -len(found[0]))
        aliased: dict[int, Phrase] = {}
        for span, lineages in aliases:
            aliased |= {one: tuple(word.text for word in span) for one in lineages if one not in aliased}
        return Query(
            corrected=corrected,
            text=text,
            general=_generalised(text, mentions),
            cards=list(dict.fromkeys(card for _, cards in mentions for card in cards)),
            is_only_cards=bool(mentions)
            and not self._languages.keywords(_replaced(text, [(s, "") for s, _ in mentions])),
            aliased=aliased,
            foreign=frozenset(
                word for word in self._languages.keywords(corrected) if not self._lexicon.forms(word)
            ),
        )

    def without_cards(self, text: str) -> str:
        """Like `Query.general`, for a text that is spelt as it should be."""
        return _generalised(text, self._mentions(text))

    def terms(self, text: str) -> list[Sequence[str]]:
        """For each keyword, the indexed words that count as it."""
        words, keywords, forms = words_of(text), self._languages.keywords(text), self._lexicon.forms
        # Books and fans disagree on "time out", "time-out" and "timeout".
        joined = [one + other for one, other in pairwise(words) if len(one) > 1 and other.isalpha()]
        terms = [forms(word) for word in keywords + joined]
        for word in keywords:
            if word.isalpha() and not forms(word):
                parts = self._split(word)
                terms += map(forms, parts)
                if not parts and (word == words[-1] or not self._is_word(word)):
                    terms.append(tuple(self._completions(word)))
        return list(dict.fromkeys(filter(None, terms)))

    def _mentions(self, text: str) -> list[tuple[list[Word], list[int]]]:
        named = _phrases(_words(text), self._names.catalogue.cards_called)
        return [found for found in named if self._means_card(text, *found)]

    def _corrected(self, text: str) -> str:
        words = _words(text)
        fans = {word for phrase in (*self._names.vocabulary, *self._names.aliases) for word in phrase}
        unknown = [
            word
            for word, (stem, _, _) in zip(words, self._stemmed(words), strict=True)
            if word.text.isalpha()
            and not (
                stem in fans or word.text in self._languages.stop_words or self._lexicon.forms(word.text)
            )
        ]
        if not self._languages.is_english and len(unknown) > max(len(words) / 2, 1):
            return text  # It is in another language than the books.
        changes = [
            ([word], meant.capitalize() if text[word.start].isupper() else meant)
            for word in unknown
            if not self._is_word(word.text) and (meant := self._meant(word.text))
        ]
        return _replaced(text, changes)

    def _meant(self, word: str) -> str | None:
        """The commonest of the game's words that this one begins, or is a slip or two away from."""
        candidates = self._completions(word) if len(word) > 3 else []
        if not candidates and len(word) > 3:
            slips = 1 if len(word) < 8 else 2
            near = process.extract(
                word, self._lexicon.words, scorer=OSA.distance, score_cutoff=slips, limit=8
            )
            near = [found for found in near if found[0][0] == word[0] or (found[1] == 1 and len(word) > 5)]
            candidates = [other for other, distance, _ in near if distance == near[0][1]]
        uses = self._index.counts([[other] for other in candidates])[:, self._in_force].sum(axis=1)
        return candidates[uses.argmax()] if uses.any() else None

    def _completions(self, word: str) -> list[str]:
        first = bisect_left(self._lexicon.words, word)
        following = self._lexicon.words[first : first + MAX_COMPLETIONS] if len(word) > 2 else []
        return list(takewhile(lambda other: other.startswith(word), following))

    def _split(self, word: str) -> list[str]:
        for cut in range(3, len(word) - 2):
            if self._lexicon.forms(word[:cut]) and self._lexicon.forms(word[cut:]):
                return [word[:cut], word[cut:]]
        return []

    def _translated(self, text: str) -> str:
        found = _phrases(self._stemmed(_words(text)), self._names.vocabulary.get)
        return _replaced(
            text, [(span, f"{use} ({text[span[0].start : span[-1].end]})") for span, use in found]
        )

    def _stemmed(self, words: list[Word]) -> list[Word]:
        stems = self._languages.stems([word.text for word in words])
        return [word._replace(text=stem) for word, stem in zip(words, stems, strict=True)]

    def _means_alias(self, text: str, span: list[Word]) -> bool:
        """An alias may be made from one of the rules' own words, and "queen" does not mean "queening"."""
        [first, *others] = span
        is_shorter = not others and first.end - first.start < len(self._names.alias_spellings[first.text,])
        return not (is_shorter and self._in_rules(words_of(text[first.start : first.end])))

    def _in_rules(self, words: list[str]) -> bool:
        """The books in force have each of them, in some form."""
        counts = self._index.counts([self._lexicon.forms(word) for word in words])
        return bool(counts[:, self._in_force & (self._index.kinds == "section")].any(axis=1).all())

    def _means_card(self, text: str, span: list[Word], cards: list[int]) -> bool:
        """A card may be named after an ordinary word, or one of the rules' own."""
        if not self._languages.keywords(text[: span[0].start] + text[span[-1].end :]) and len(span) > 1:
            return True
        keywords = [word for word in span if word.text not in self._languages.stop_words]
        capitalised = bool(keywords) and all(not text[word.start].islower() for word in keywords)
        in_rules = self._in_rules([word.text for word in keywords])
        if len(span) > 1:
            return capitalised or not in_rules
        alone = len(words_of(text)) == 1
        return alone or (not in_rules and (capitalised or not self._is_word(span[0].text)))


def _words(text: str) -> list[Word]:
    return [Word(word, *token.span()) for token in _TOKEN.finditer(text) for word in words_of(token[0])]


def _phrases(words: list[Word], known: Callable[[Phrase], T | None]) -> Iterator[tuple[list[Word], T]]:
    """The longest known phrase at each place, without overlaps."""
    start = 0
    while start < len(words):
        for end in range(min(start + LONGEST_PHRASE, len(words)), start, -1):
            if meaning := known(tuple(word.text for word in words[start:end])):
                yield words[start:end], meaning
                break
        start = end


def _generalised(text: str, mentions: list[tuple[list[Word], list[int]]]) -> str:
    return _replaced(text, [(span, "a card") for span, _ in mentions])


def _replaced(text: str, changes: list[tuple[list[Word], str]]) -> str:
    limit = len(text)
    for span, replacement in reversed(changes):
        if span[-1].end <= limit:  # Words of a script without spaces share one token.
            text, limit = text[: span[0].start] + replacement + text[span[-1].end :], span[0].start
    return text
