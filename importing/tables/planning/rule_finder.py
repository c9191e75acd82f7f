"""Which rules a cell cites, on the day of its ruling or erratum. Never a guess."""

import datetime
import re
from dataclasses import dataclass

from corpus.models import Book
from corpus.naming import matching_book
from corpus.tree import Rule
from importing.tables.records import RuleRef
from rulings.citations import Citer

_MOST_IN_A_CELL = 200
_RANGE = re.compile(r"(\S*\d\S*?)\s*(?:-|–|—| to | through )\s*(\S*\d\S*)")
_DECORATION = re.compile(
    r"^(?:see(?: also)?|cf\.?|per|and|[A-Z]{2,4}(?= \d)|rules|sections)\s+"
    r"|\s+[(\[][^()]{4,}[)\]]$|(?<=\d):? +[^\W\d]{3,}[^\d]*$"
)


@dataclass(frozen=True)
class FoundRule:
    cited_as: str
    book: Book | None = None  # if the row names one
    rule: Rule | None = None
    remark: str = ""  # why there is no rule, or what to check about it


class RuleFinder:
    def __init__(self, citer: Citer) -> None:
        self.citer = citer
        self.books = list(citer.game.books.all())
        self._found: dict[tuple[RuleRef, datetime.date | None], list[FoundRule]] = {}

    def find(self, ref: RuleRef, day: datetime.date | None) -> list[FoundRule]:
        if (ref, day) not in self._found:
            self._found[ref, day] = self._cell(ref, day)
        return self._found[ref, day]

    def _cell(self, ref: RuleRef, day: datetime.date | None) -> list[FoundRule]:
        book = matching_book(self.books, ref.book) if ref.book else None
        if ref.book and book is None:
            # Kept with the book's name, so that no other book's rule of that number is ever taken for it.
            books = ", ".join(known.slug for known in self.books) or "none"
            problem = f"there is no book “{ref.book}” (the game has: {books})"
            return [FoundRule(f"{ref.book}: {part}", remark=problem) for part in _listed(ref.text)]
        found = []
        for line in re.split(r"[;|\n]", ref.text)[:_MOST_IN_A_CELL]:
            named, _, rest = line.partition(":")
            if rest and (own := matching_book(self.books, named.strip())):
                found += self._line(rest.strip(), ref, day, own)
            elif line.strip():
                found += self._line(line.strip(), ref, day, book)
        return found

    def _line(self, text: str, ref: RuleRef, day: datetime.date | None, book: Book | None) -> list[FoundRule]:
        def known(typed: str) -> bool:
            return bool(self.citer.candidates(typed, day, book))

        if re.fullmatch(r"\d+,\d+", text) and known(dotted := text.replace(",", ".")):
            whole, fraction = text.split(",")
            if whole != fraction and known(whole) and known(fraction):
                remark = f"“{text}” may be rule {dotted} or two rules, so write a point or add a space"
                return [FoundRule(f"{dotted} or {text}", book, remark=remark)]
            text = dotted
        parts = _listed(text)
        if _is_one(parts) and known(text):
            parts = [text]
        typed: list[str] = []
        while parts:
            # "Rule 7, Section IV" is one citation.
            joined = (
                n for n in (3, 2) if len(parts) >= n and _is_one(parts[:n]) and known(", ".join(parts[:n]))
            )
            size = next(joined, 1)
            part, parts = ", ".join(parts[:size]), parts[size:]
            if known(part):
                typed.append(part)
            elif len(words := re.split(r"\s*/\s*|\s+", part)) > 1 and all(map(known, words)):
                typed += words
            elif run := self._run(part, day, book):
                typed += run
            else:
                typed.append(bare if known(bare := _DECORATION.sub("", part)) else part)
        alone = len(typed) == 1 and (ref.from_number or ref.maybe_number)
        return [self._number(part, ref, day, book) if alone else self._one(part, day, book) for part in typed]

    def _run(self, text: str, day: datetime.date | None, book: Book | None) -> list[str]:
        """ "4.1–4.3" is each rule from the one to the other, under one parent."""
        match = _RANGE.fullmatch(text)
        ends = [self.citer.candidates(end, day, book) for end in match.groups()] if match else []
        if not ends or any(len(end) != 1 for end in ends) or not (parent := ends[0][0].parent):
            return []
        first, last = ends[0][0], ends[1][0]
        return [
            rule.ref
            for rule in parent.children
            if last.parent is parent and first.order <= rule.order <= last.order
        ]

    def _number(self, text: str, ref: RuleRef, day: datetime.date | None, book: Book | None) -> FoundRule:
        """A spreadsheet drops the zeros at the end of 2.10, and may add some to 100."""
        if not re.fullmatch(r"\d+(\.\d+)?", text):
            return self._one(text, day, book)
        bare = text.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.0+", text) else text
        padded = [bare + "0", bare + "00"] if "." in bare else [f"{bare}.0", f"{bare}.00"]
        spellings: dict[int, str] = {}
        for spelling in [text, bare, *padded]:
            for rule in self.citer.candidates(spelling, day, book)[:1]:
                spellings.setdefault(rule.id, spelling)
        possible = list(spellings.values())
        either = " or ".join(possible)
        if len(possible) > 1 and ref.from_number:
            remark = f"the cell holds a number, which may be rule {either}, so retype it as text"
            return FoundRule(either, book, remark=remark)
        found = self._one(possible[0] if possible else text, day, book)
        if found.rule and len(possible) > 1:
            remark = f"cites {text} as written. If a spreadsheet dropped a zero, {possible[1]} was meant"
            return FoundRule(text, book, found.rule, remark)
        if found.rule and found.cited_as in padded and found.cited_as != text:
            if not ref.from_number:
                remark = (
                    f"there is no rule {text} (perhaps {found.cited_as}, if a spreadsheet dropped its zero)"
                )
                return FoundRule(text, book, remark=remark)
            return FoundRule(
                found.cited_as, book, found.rule, f"the number {text} was read as rule {found.cited_as}"
            )
        return found

    def _one(self, text: str, day: datetime.date | None, book: Book | None) -> FoundRule:
        rules = self.citer.candidates(text, day, book)
        if len(rules) == 1:
            return FoundRule(text, book, rules[0])
        if rules:
            books = " and ".join(self.citer.rules_on(day).edition_of(rule).book.slug for rule in rules)
            return FoundRule(text, remark=f"rule {text} is in {books}, so name its book")
        where = f" in {book.slug}" if book else ""
        return FoundRule(
            text, book, remark=f"there is no rule {text[:80]}{where}" + (f" on {day}" if day else "")
        )


def _listed(text: str) -> list[str]:
    parts = re.split(r"[,;|\n]|\s(?:and|&|\+)\s", text)
    return [part.strip() for part in parts[:_MOST_IN_A_CELL] if part.strip()]


def _is_one(parts: list[str]) -> bool:
    """Only worded levels run across commas: "4, 2" is two rules even where there is a rule 4.2."""
    return all(re.match(r"[^\W\d]{2,}\.? ?\S|§|\(?[a-z]\)?$", part) for part in parts[1:])
