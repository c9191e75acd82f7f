"""Which of a game's cards a row means. Never a guess."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from corpus.card_names import name_keys
from corpus.folding import fold, name_key
from corpus.models import Card, Game, Printing
from corpus.namesakes import meant_by
from importing.tables.records import CardRef
from rulings.card_text import other_names

_QUALIFIED = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]")
_MOST_IN_A_CELL = 60
_MOST_SUGGESTIONS = 200  # in one import: each takes a pass over all the names


@dataclass(frozen=True)
class FoundCard:
    card: Card | None
    cited_as: str
    problem: str = ""


class CardFinder:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.cards = {card.pk: card for card in Card.objects.filter(game=game).defer("imported")}
        self._by_code: dict[str, list[Card]] = defaultdict(list)
        self._by_name: dict[str, list[Card]] = defaultdict(list)
        self._by_other: dict[str, list[Card]] = defaultdict(list)  # nicknames, and printings' codes
        for card in self.cards.values():
            self._by_name[card.name_key].append(card)
            for code in {card.code.casefold(), card.key.casefold()} - {""}:
                self._by_code[code].append(card)
            for alias in set(map(name_key, card.aliases)):
                self._by_other[alias].append(card)
        for pk, code in Printing.objects.filter(card__game=game).values_list("card", "code"):
            if self.cards[pk] not in (printed := self._by_other[name_key(code)]):
                printed.append(self.cards[pk])
        self._found: dict[CardRef, list[FoundCard]] = {}
        self._suggested = 0

    def find(self, ref: CardRef) -> list[FoundCard]:
        """One for each card that the cell names."""
        if ref not in self._found:
            whole = ref.key or self._named(ref.name) or not self.cards
            self._found[ref] = [self._one(part) for part in ([ref] if whole else self._parts(ref))]
        return self._found[ref]

    def under_heading(self, heading: str) -> Card | None:
        key = name_key(heading.replace("_", " "))
        found = self._by_name.get(key) or self._by_erratum.get(key) or self._qualified(heading)
        if not found and (coded := re.fullmatch(r"(\S*\d\S*)(?:\s+[-–—:]?\s*(.+))?", heading)):
            cards = self._coded(coded[1]) if not coded[1].isdigit() or coded[2] else []
            found = [card for card in cards if not coded[2] or card.name_key == name_key(coded[2])]
        return found[0] if len(found) == 1 else None

    def namesakes(self, name: str) -> list[Card]:
        keys = name_keys(name)
        found = next(filter(None, map(self._by_name.get, keys)), None)
        return found or next(filter(None, map(self._by_erratum.get, keys)), [])

    @cached_property
    def _by_erratum(self) -> dict[str, list[Card]]:
        """By the names that errata give them, or take from them."""
        renamed: dict[str, list[Card]] = defaultdict(list)
        for erratum in self.game.errata.published().filter(card__isnull=False):
            card = self.cards[erratum.card_id or 0]
            for key in map(name_key, other_names(erratum, card)):
                if card not in renamed[key]:
                    renamed[key].append(card)
        return renamed

    def _one(self, ref: CardRef) -> FoundCard:
        piece = self.game.piece_name
        coded = self._coded(ref.key) if ref.key else []
        named = self._named(ref.name) if ref.name else []
        if coded and named and not set(coded) & set(named):
            problem = f"{ref.key} is the id of “{coded[0]}”, not of “{ref.name}”"
            return FoundCard(None, f"{ref.name} or {ref.key}", problem)
        found = [card for card in coded if card in named] or coded
        if not found and ref.name:
            # An id of the same form as the card's own, but not the same, belongs to a namesake.
            found = [card for card in named if not (ref.key and _form(ref.key) == _form(card.key))]
            found = [card for card in found if _agrees(card, ref)]
        elif not found:
            found = self.namesakes(ref.key.replace("_", " ")) if not ref.key.isdigit() else []
        if len(found) == 1:
            return FoundCard(found[0], found[0].name)
        if found:
            codes = ", ".join(card.code for card in found[:6]) + ", …" * (len(found) > 6)
            problem = (
                f"{len(found)} {self.game.piece_name_plural} are called “{ref}” ({codes}), so give its id"
            )
            return FoundCard(None, str(ref), problem)
        described = str(ref) if ref.key or not named else f"{ref.name} ({', '.join(v for _, v in ref.stats)})"
        return FoundCard(None, described, f"there is no {piece} “{described}”{self._suggestion(ref)}")

    def _coded(self, code: str) -> list[Card]:
        found = self._by_code.get(code.casefold()) or self._by_other.get(name_key(code), [])
        if not found and code.isdigit():  # A spreadsheet drops leading zeros.
            return self._by_number.get(code.lstrip("0"), [])
        return [card for card in found if card.code == code] or found

    @cached_property
    def _by_number(self) -> dict[str, list[Card]]:
        numbered: dict[str, list[Card]] = defaultdict(list)
        for code, cards in self._by_code.items():
            if code.isdigit():
                numbered[code.lstrip("0")] += cards
        return numbered

    def _named(self, name: str) -> list[Card]:
        named = self.namesakes(name)
        exact = [card for card in named if fold(card.name) == fold(name)]  # "Strike!" is not "Strike"
        return exact or named or self._coded(name) or self._qualified(name)

    def _qualified(self, name: str) -> list[Card]:
        """ "Strike (A-001)", "Strike (Red)" or "Strike (pitch 1)"."""
        if not (match := _QUALIFIED.fullmatch(name)):
            return []
        named, coded = self.namesakes(match[1]), self._coded(match[2])
        return meant_by(named, match[2]) or [card for card in named if card in coded]

    def _parts(self, ref: CardRef) -> list[CardRef]:
        names: list[str] = []
        for listed in re.split(r"[;|]", ref.name):
            pieces = [piece.strip() for piece in listed.split(",") if piece.strip()]
            names += self._regrouped(pieces) if 1 < len(pieces) <= _MOST_IN_A_CELL else [listed.strip()]
        names = [part for name in filter(None, names) for part in self._conjoined(name)]
        return (
            [CardRef(name) for name in names]
            if len(names) > 1
            else [CardRef(names[0], "", ref.stats) if names else ref]
        )

    def _regrouped(self, pieces: list[str]) -> list[str]:
        """Names may have commas of their own, so the longest that is a card's wins."""
        names: list[str] = []
        unknown, start = False, 0
        while start < len(pieces):
            ends = range(min(len(pieces), start + 4), start, -1)
            end = next((end for end in ends if self._named(", ".join(pieces[start:end]))), None)
            unknown |= end is None and not self._conjoined(pieces[start])[1:]
            names.append(", ".join(pieces[start : end or start + 1]))
            start = end or start + 1
        # Where names have commas, "Mira, the Bold" may be a new card and not the known "Mira".
        titled = self._names_have_commas or any(piece.startswith("the ") for piece in pieces[1:])
        return [", ".join(pieces)] if unknown and titled else names

    def _conjoined(self, name: str) -> list[str]:
        parts = re.split(r"\s+(?:and|&|\+|/|vs\.?)\s+|^and\s+|/", name)
        parts = [part for part in parts if part]
        return parts if parts and not self._named(name) and all(map(self._named, parts)) else [name]

    @cached_property
    def _names_have_commas(self) -> bool:
        return any(", " in card.name for card in self.cards.values())

    def _suggestion(self, ref: CardRef) -> str:
        self._suggested += 1
        if self._suggested > _MOST_SUGGESTIONS or self.namesakes(ref.name):
            return ""
        typed = name_key((ref.name or ref.key)[:200])
        near = process.extractOne(typed, self._by_name.keys(), scorer=fuzz.ratio, score_cutoff=80)
        return f" (perhaps “{self._by_name[near[0]][0]}”)" if near else ""


def _form(key: str) -> str:
    return str(len(key)) if len(key) > 15 else re.sub(r"[^\W_]+", "x", key) + "9" * key.isdigit()


def _agrees(card: Card, ref: CardRef) -> bool:
    return all(fold(str(card.stats[name])) == fold(value) for name, value in ref.stats if name in card.stats)
