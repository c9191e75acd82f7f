"""Finding the card or rule that an FAQ's entry names, and the words that an instruction changes there."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date

from corpus.card_names import matching_cards
from corpus.folding import name_key
from corpus.models import Book, Card, Edition, Game
from corpus.naming import matching_book
from corpus.tree import Rule, tree_of
from importing.tables.faq import markers
from importing.tables.faq.reading import InstructionRecord, NamedRuling
from importing.tables.instructions import ELLIPSIS, Instruction, can_count_in
from importing.tables.records import CardRef, Notice, Records, RuleRef
from rulings.citations import Citer
from rulings.errata import occurrences
from rulings.quoting import Quoter

# A page's printed number is often lower than its place in the file, which has a cover and contents.
_PAGES_ADRIFT = range(-2, 7)
_DISTINCTIVE = 4  # words: a quotation this long finds its rule wherever that is
_NAMES_BOOK = re.compile(
    r".*\b(?:errata|changes|corrections) (?:to|for|in) (.+)|(.+) (?:rule ?book|expansion)", re.I
)
_ANY_BOOK = {"the", "rulebook", "rule", "rules", "book", "core", "base", "main", "game", "cards", "printed"}


def place_entries(records: Records, citer: Citer, book: str) -> None:
    """Fills in what `read_faq` could not know. It never guesses: what is not found stays as it was."""
    game = citer.game
    shelves: dict[date | None, _Shelf] = {}
    for record in (*records.errata, *records.rulings):
        if not isinstance(record, InstructionRecord | NamedRuling):
            continue
        if record.date not in shelves:
            shelves[record.date] = _Shelf(game, citer.rules_on(record.date).editions, book)
        shelf = shelves[record.date]
        named = shelf.named(record.subject, record.headings)
        cards = _cards_named(game, record.subject, in_part=not named)
        if isinstance(record, InstructionRecord):
            _place_erratum(record, cards, named, shelf)
        elif len(cards) == 1:
            record.cards = [CardRef(cards[0].name, cards[0].code)]
        elif named and not (cards or record.rules):
            record.rules = [shelf.ref(named)]
        elif record.subject and not record.rules:
            records.notices.append(Notice(record.place, _unattached(record, cards, shelf)))


def _unattached(record: NamedRuling, cards: list[Card], shelf: "_Shelf") -> str:
    meanings = [card.code for card in cards] or [
        rule.ref for rule in shelf.namesakes(record.subject, record.headings)
    ]
    why = f"may be {' or '.join(meanings[:6])}" if meanings else f"names no {shelf.game.piece_name} or rule"
    return f"“{record.subject[:60]}” {why}, so the ruling is not attached by that name."


def _cards_named(game: Game, subject: str, *, in_part: bool) -> list[Card]:
    """`in_part` allows "Page 14 – Ember" and "Ember (Core 12)"."""
    if not subject or markers.RULE.match(subject):
        return []
    bare = re.sub(r"\([^()]*\)", "", markers.PAGE.sub("", subject)).strip(" ,:–—-")
    return matching_cards(game, subject) or (matching_cards(game, bare) if in_part and bare else [])


def _place_erratum(record: InstructionRecord, cards: list[Card], named: Rule | None, shelf: "_Shelf") -> None:
    instruction, countable = record.instruction, can_count_in(record.subject)
    if len(cards) == 1:
        record.card, record.unplaced = CardRef(cards[0].name, cards[0].code), ""
        _word(record, cards[0].text, counting=countable)
    if cards:
        return
    rule = shelf.quoting(instruction.quoted, named, record.subject, record.headings) or named
    rule = rule or shelf.alone_on_page(record.subject, record.headings)
    if rule:
        record.card, record.rule, record.unplaced = None, shelf.ref(rule), ""
        certain = rule is named and not rule.children and not rule.is_doubtful
        record.instruction = _as_stored(instruction, rule.printed, shelf.quoter)
        _word(record, rule.printed, counting=certain and countable, examples_at=len(rule.text))


def _as_stored(instruction: Instruction, text: str, quoter: Quoter) -> Instruction:
    """With the codes that the text has for its icons."""
    quoted, new = instruction.quoted, instruction.new
    if instruction.old and quoter.find(quoted, text):
        stored, new = quoter.as_stored(quoted, new, text)
    else:
        parts = ELLIPSIS.split(quoted)
        stored = "…".join(quoter.as_stored(part, "", text)[0] for part in parts)
        new = quoter.as_stored("", new, text)[1]
    quotations = tuple(stored if one == quoted else one for one in instruction.quotations)
    return replace(instruction, new=new, quotations=quotations)


def _word(record: InstructionRecord, text: str, *, counting: bool, examples_at: int = 0) -> None:
    """An instruction that cannot be followed for certain keeps no "before", so it shows beside the text."""
    instruction = record.instruction
    if not (change := instruction.change(text, counting=counting, examples_at=examples_at)):
        return
    replaced = change[0] if instruction.action == "replace" else ""
    printed_already = occurrences(instruction.new, text) and not occurrences(instruction.new, replaced)
    if instruction.old or not printed_already:
        record.before, record.after = change


class _Shelf:
    """The books of one day."""

    def __init__(self, game: Game, editions: list[Edition], book: str) -> None:
        self.game, self.quoter = game, Quoter(game)
        self.editions = {edition.pk: edition for edition in editions}
        self.book = book
        self._titled: dict[str, list[Rule]] = defaultdict(list)
        for edition in editions:
            for rule in tree_of(edition).rules:
                if rule.title and not rule.deprecated:
                    self._titled[name_key(rule.title)].append(rule)

    def ref(self, rule: Rule) -> RuleRef:
        return RuleRef(rule.ref, self.editions[rule.edition_id].book.slug)

    def named(self, subject: str, headings: list[str]) -> Rule | None:
        found = self.namesakes(subject, headings)
        return found[0] if len(found) == 1 else None

    def namesakes(self, subject: str, headings: list[str]) -> list[Rule]:
        """By its number or its title, and by its page where the subject gives one."""
        editions = self._meant(headings)
        if number := markers.RULE.search(subject):
            return [rule for edition in editions if (rule := tree_of(edition).find(number[1]))]
        ids = {edition.pk for edition in editions}
        for title in _titles(subject):
            found = [rule for rule in self._titled.get(title, []) if rule.edition_id in ids]
            if found := _nearest(found, subject):
                return found
        return []

    def quoting(self, quoted: str, named: Rule | None, subject: str, headings: list[str]) -> Rule | None:
        """The one rule that has the quoted words: under the named rule, on the page, or anywhere."""
        words = max(ELLIPSIS.split(quoted), key=len).strip()
        # Under a name that the game lacks, the words may be those of a card that is yet to be imported.
        if not words or not (named or not subject or markers.PAGE.search(subject)):
            return None
        everywhere = (rule for edition in self._meant(headings) for rule in tree_of(edition).rules)
        searched = named.walk() if named else everywhere
        found = [rule for rule in searched if self.quoter.find(words, rule.printed)]
        if not named:
            paged = markers.PAGE.search(subject) and all(rule.page for rule in found)
            near = _nearest(found, subject) if paged else []
            found = near or (found if len(words.split()) >= _DISTINCTIVE else [])
        return found[0] if len(found) == 1 else None

    def alone_on_page(self, subject: str, headings: list[str]) -> Rule | None:
        page = markers.PAGE.fullmatch(subject)
        rules = (rule for edition in self._meant(headings) for rule in tree_of(edition).rules)
        found = [rule for rule in rules if rule.text and int(page[1]) in _pages(rule)] if page else []
        return found[0] if len(found) == 1 else None

    def _meant(self, headings: list[str]) -> list[Edition]:
        """Under "Changes to the Annual" only the Annual is meant, even where the game does not have it."""
        editions = list(self.editions.values())
        books: list[Book] = [edition.book for edition in editions]
        chosen = matching_book(books, self.book) if self.book else None
        for heading in headings:
            if named := _NAMES_BOOK.fullmatch(heading):
                words = set(name_key(named[1] or named[2]).split()) - _ANY_BOOK
                if words := words - set(name_key(self.game.name).split()):
                    return [one for one in editions if words <= set(name_key(one.book.name).split())]
        return [edition for edition in editions if not self.book or edition.book == chosen]


def _titles(subject: str) -> list[str]:
    """What may be a title in "Page 122, Expert Swordsman skill description", the likeliest first."""
    rest = markers.PAGE.sub("", subject)
    parts = [rest, *reversed(re.split(r"[,:–—]| - | of ", rest))]
    # What follows a title in small letters only says which part of it is meant.
    parts += [re.sub(r"(?: [a-z]+)+$", "", part.strip()) for part in parts if part.strip()[:1].isupper()]
    return [name_key(part) for part in parts if re.search(r"\w", part)]


def _pages(rule: Rule) -> set[int]:
    return {box["page"] for box in rule.boxes} | ({rule.page} if rule.page else set())


def _nearest(rules: list[Rule], subject: str) -> list[Rule]:
    """Those on the subject's page, or else those a few pages off. A book without pages has them all."""
    page = markers.PAGE.search(subject)
    if not page or not any(rule.page for rule in rules):
        return rules
    number = int(page[1])
    return [rule for rule in rules if number in _pages(rule)] or [
        rule for rule in rules if any(other - number in _PAGES_ADRIFT for other in _pages(rule))
    ]
