"""Quotations from a text that has icons. People give an icon by its name, as [hit], or leave it out."""

import re
from difflib import SequenceMatcher
from functools import cached_property

from corpus.models import Game
from corpus.symbols import ICON, icon_names, spell_icons
from rulings.errata import Span, occurrences

_BRACKETED = re.compile(r"\[[^\[\]]+\]")
_TOKEN = re.compile(r"\[[^\[\]]+\]|\w+|\S")


class Quoter:
    def __init__(self, game: Game) -> None:
        self._game = game

    @cached_property
    def _names(self) -> dict[str, str]:
        return icon_names(self._game)

    def spelt(self, text: str) -> str:
        """As the API gives it."""
        return spell_icons(text, self._names, unnamed=None) if ICON.search(text) else text

    def find(self, words: str, text: str) -> list[Span]:
        """As `occurrences`, however the words give the text's icons."""
        if (exact := occurrences(words, text)) or not ICON.search(text):
            return exact
        words = self.spelt(words)
        given = {name.casefold(): name for name in _BRACKETED.findall(words)}
        # The text as whoever wrote the words would have typed it, and where each character is from.
        typed, places, done = "", list[Span](), 0
        for icon in ICON.finditer(text):
            start, end = icon.span()
            name = given.get(self.spelt(icon[0]).casefold(), "")
            if not name and text[done:start].endswith(" ") and not text[end : end + 1].isalnum():
                start -= 1
            typed += text[done:start] + name
            places += [(at, at + 1) for at in range(done, start)] + [icon.span()] * len(name)
            done = end
        typed += text[done:]
        places += [(at, at + 1) for at in range(done, len(text))]
        return [(places[start][0], places[end - 1][1]) for start, end in occurrences(words, typed)]

    def as_stored(self, before: str, after: str, text: str) -> tuple[str, str]:
        """A change to a rule's text, with the codes that the text has for its icons."""
        if ICON.search(text) and (stored := self._only(before, text)):
            return stored, self._with_left_out(self._coded(after, stored + text), before, stored)
        if ICON.search(text) and not self.find(before, text) and (stored := self._only(after, text)):
            return self._with_left_out(self._coded(before, stored + text), after, stored), stored
        return before, self._coded(after, text)

    def _only(self, words: str, text: str) -> str:
        """The one wording that they stand for, if they need another than their own."""
        found = {text[start:end] for start, end in self.find(words, text)}
        return found.pop() if len(found) == 1 and not occurrences(words, text) else ""

    def _coded(self, words: str, text: str) -> str:
        """Of several icons with one name, the first in the text is meant."""
        if not _BRACKETED.search(words):
            return words
        codes = [*ICON.findall(text), *self._names]
        by_name = {self.spelt(code).casefold(): code for code in reversed(codes)}
        return _BRACKETED.sub(
            lambda name: name[0] if name[0] in text else by_name.get(name[0].casefold(), name[0]), words
        )

    def _with_left_out(self, new: str, quoted: str, stored: str) -> str:
        """An icon that the quotation passes over stays in the new words, unless those around it are gone."""
        given = self.spelt(quoted).casefold()
        if any(self.spelt(code).casefold() not in given for code in ICON.findall(new)):
            return new  # They have their own icons.
        old, left_out = list[str](), list[tuple[int, str, str]]()
        for gap, token in re.findall(rf"(\s*)({_TOKEN.pattern})", stored):
            if ICON.fullmatch(token) and self.spelt(token).casefold() not in given:
                left_out.append((len(old), " " if gap else "", token))
            else:
                old.append(token)
        tokens = list(_TOKEN.finditer(new))
        steps = SequenceMatcher(None, old, [token[0] for token in tokens], autojunk=False).get_opcodes()
        kept = {
            at: tokens[at - start + new_start]
            for _, start, end, new_start, new_end in steps
            if end - start == new_end - new_start
            for at in range(start, end)
        }
        for at, gap, code in reversed(left_out):
            if at - 1 in kept:
                place = kept[at - 1].end()
                new = f"{new[:place]}{gap}{code}{new[place:]}"
            elif at in kept:
                head, tail = new[: kept[at].start()], new[kept[at].start() :]
                new = f"{head}{code} {tail}" if old[at].isalnum() else f"{head} {code}{tail}"
        return new
