"""From the address of a link in a ruling's file to the rule or card that it means here. Never a guess."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import cached_property
from urllib.parse import parse_qsl, unquote, urlsplit

from corpus.dates import today
from corpus.folding import name_key
from corpus.models import Card, Edition, Printing
from corpus.tree import Rule, tree_of
from rulings.anchors import anchors_of
from rulings.citations import Citer
from rulings.models import Citation

Kind = Citation.Kind
Ranked = tuple[tuple[int, int], Rule]

_OF_CARDS = re.compile(r"(?:^|/)cards?/.|[?&]card(?:_?(?:id|code|name))?=", re.IGNORECASE)
_OF_RULES = re.compile(r"rule|regel|r[eè]gle|regla|glossary|\b(?:laws?|regulations?|cr)\b", re.IGNORECASE)
_RULE_IN_PATH = re.compile(r"(?:^|/)(?:rules?|sections?|laws?|glossary)/(?:[^/]+/)*([^/]+)/?$", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"\.(?:html?|md|php|aspx?)$", re.IGNORECASE)
_FILE = re.compile(r"\.(?:pdf|docx?|txt|png|jpe?g|gif|webp)$", re.IGNORECASE)
_BEFORE_A_NUMBER = re.compile(r"^(?:rule|section|sec|law|cr|r)[ _-]*(?=\d)", re.IGNORECASE)
_ASIDE = re.compile(r"\s*\(.*")


def kinds_of(address: str) -> tuple[str, ...]:
    """What it may lead to. A page of the file's own site may be either, unless its address tells."""
    try:
        url = urlsplit(address)
    except ValueError:
        return ()
    if url.scheme not in ("", "http", "https") or not address or _FILE.search(url.path):
        return ()
    if _OF_CARDS.search(f"{url.path}?{url.query}".rstrip("?")):
        return (Kind.CARD,)
    if _RULE_IN_PATH.search(url.path) or (url.fragment and _OF_RULES.search(url.netloc + url.path)):
        return (Kind.RULE,)
    return () if url.scheme else (Kind.RULE, Kind.CARD)


class Linker:
    """One serves an import. `links` are the addresses that it will be asked about, each with its words."""

    def __init__(self, citer: Citer, links: Collection[tuple[str, str]]) -> None:
        self.citer, self.game, self._links = citer, citer.game, links
        self._anchors: dict[int, dict[str, Rule]] = {}
        self._titles: dict[int, dict[frozenset[str], list[Rule]]] = {}
        self._rules: dict[tuple[int, str, str], Ranked | None] = {}

    def aim(self, citation: Citation, label: str, others: Iterable[Citation]) -> bool:
        """Point a link's citation at what it means, if that is here. `others` are the ruling's citations."""
        address, day, kinds = citation.link, citation.ruling.date, kinds_of(citation.link)
        cited = [one for one in others if one is not citation and one.kind != Kind.MENTION]
        if Kind.RULE in kinds and (found := self._rule(address, label, day)):
            rule, day = found
            is_cited = any(one.lineage_id == rule.lineage_id for one in cited)
            citation.kind, citation.cited_as = Kind.MENTION if is_cited else Kind.RULE, rule.ref
            self.citer.attach(citation, rule, day)
            return True
        if Kind.CARD in kinds and (card := self._card(address, label)):
            is_cited = any(one.card_id == card.pk for one in cited)
            citation.kind, citation.cited_as = Kind.MENTION if is_cited else Kind.CARD, card.name
            citation.card = card
            if not is_cited:
                self.citer.rules_on(day).load_card_errata(self._cards.values())
                self.citer.check(citation, day)
            return True
        return False

    # Rules

    def _rule(self, address: str, label: str, day: date | None) -> tuple[Rule, date | None] | None:
        """In the editions of its day. A page is kept up, so a name may also be one that came later."""
        is_named = not any(map(str.isdigit, _anchor(address)))
        later = [start for start in self._starts if is_named and (day or today()) < start <= today()]
        for asked in [day, *later]:
            editions = self.citer.rules_on(asked).editions
            found = [one for edition in editions if (one := self._rule_in(edition, address, label))]
            best = [rule for rank, rule in found if rank == min(rank for rank, _ in found)]
            if best:
                return (best[0], asked) if len(best) == 1 else None
        return None

    @cached_property
    def _starts(self) -> list[date]:
        editions = Edition.objects.published().filter(book__game=self.game)
        return sorted({day for day in editions.values_list("effective_date", flat=True) if day})

    def _rule_in(self, edition: Edition, address: str, label: str) -> Ranked | None:
        """Between books, the surer reading wins, and then the book that the address names."""
        if (key := (edition.pk, address, label)) not in self._rules:
            unnamed = -len(book) if (book := {*_words(edition.book.slug)}) <= {*_words(address)} else 0
            readings = enumerate(self._readings(edition, address, label))
            self._rules[key] = next((((place, unnamed), rule) for place, rule in readings if rule), None)
        return self._rules[key]

    def _readings(self, edition: Edition, address: str, label: str) -> Iterator[Rule | None]:
        """The surest first."""
        anchor, tree, is_sure = _anchor(address), tree_of(edition), kinds_of(address) == (Kind.RULE,)
        if edition.pk not in self._anchors:
            self._anchors[edition.pk] = anchors_of(edition)
        yield self._anchors[edition.pk].get(name_key(anchor))
        if is_sure or urlsplit(address).fragment or not anchor.isdigit():  # "/news/4" is not rule 4.
            yield tree.find(anchor)
            yield tree.find(re.sub(r"(?<=\d)[_-](?=\w)", ".", _BEFORE_A_NUMBER.sub("", anchor)))
        for name in [anchor, label] if is_sure or address.startswith("#") else [anchor]:
            yield None if name.isdigit() else tree.find(name.replace("_", " "))
            titled = self._titled(edition).get(frozenset(_words(name)), [])
            yield titled[0] if len(titled) == 1 else None

    def _titled(self, edition: Edition) -> dict[frozenset[str], list[Rule]]:
        """By the words of a title without its aside, and of each name in one like “Ready, Readied”."""
        if edition.pk not in self._titles:
            titles = self._titles[edition.pk] = defaultdict(list)
            for rule in tree_of(edition).rules:
                title = _ASIDE.sub("", rule.title)
                for words in {frozenset(_words(name)) for name in (title, *title.split(", "))}:
                    titles[words] += [rule] if words else []
        return self._titles[edition.pk]

    # Cards

    def _card(self, address: str, label: str) -> Card | None:
        codes, names = _codes(address), _names(address, label)
        named = next(filter(None, map(self._by_name.get, names)), [])
        if coded := next((found for code in codes if len(found := self._by_code.get(code, [])) == 1), []):
            # A short number may be that site's own, and no code of ours.
            is_other = named and coded[0] not in named and codes[0].isdigit() and len(codes[0]) < 3
            if not is_other:
                return coded[0]
        # A code of the same form as the card's own, but not the same, belongs to a namesake.
        forms = {_form(code) for code in codes if re.search(r"\d", code)}
        named = [card for card in named if _form(card.key) not in forms]
        return named[0] if len(named) == 1 else None

    @cached_property
    def _cards(self) -> dict[int, Card]:
        """All that the links may mean."""
        names = {name for address, label in self._links for name in _names(address, label)}
        cards = Card.objects.filter(game=self.game)
        wanted = {pk for pk, name in cards.values_list("pk", "name_key") if name in names} if names else set()
        return cards.defer("imported").in_bulk(wanted | {pk for pk, _ in self._coded})

    @cached_property
    def _coded(self) -> list[tuple[int, str]]:
        codes = {code for address, _ in self._links for code in _codes(address)}
        cards = Card.objects.filter(game=self.game).order_by("pk")
        own = [(pk, code.casefold()) for pk, *both in cards.values_list("pk", "code", "key") for code in both]
        taken = {code for _, code in own}
        printings = Printing.objects.filter(card__game=self.game).order_by("pk").values_list("card", "code")
        printed = [(pk, code.casefold()) for pk, code in printings if code.casefold() not in taken]
        return [pair for pair in dict.fromkeys(own + printed) if pair[1] in codes]

    @cached_property
    def _by_code(self) -> dict[str, list[Card]]:
        found = defaultdict(list)
        for pk, code in self._coded:
            found[code].append(self._cards[pk])
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Card]]:
        found = defaultdict(list)
        for card in self._cards.values():
            found[card.name_key].append(card)
        return found


def _words(text: str) -> list[str]:
    return name_key(re.sub(r"[_-]", " ", text)).split()


def _anchor(address: str) -> str:
    url = urlsplit(address)
    return unquote(url.fragment or _PAGE_SUFFIX.sub("", url.path.rstrip("/").rpartition("/")[2]))


def _codes(address: str) -> list[str]:
    """ "/card/m21/1/ugin" has "m21-1" and "ugin". "/card/01021" and "detail?id=01021" have "01021"."""
    url = urlsplit(address)
    path = re.split(r"(?i)(?:^|/)cards?/", unquote(url.path))[-1]
    steps = [_PAGE_SUFFIX.sub("", step) for step in path.split("/") if step]
    if kinds_of(address) != (Kind.CARD,):
        steps = [step for step in steps[-1:] if not step.isdigit()]
    elif len(steps) > 1:
        steps = ["-".join(steps[:2]), *(step for step in steps if len(step) > 3 or not step.isdigit())]
    values = [value for name, value in parse_qsl(url.query) if not re.match(r"lang|locale|page|utm", name)]
    return [code.casefold() for code in [*values, *steps]]


def _names(address: str, label: str) -> list[str]:
    names = [" ".join(_words(code)) for code in reversed(_codes(address))]
    if kinds_of(address) == (Kind.CARD,):
        names += [name_key(label), name_key(re.sub(r"['’]s?$", "", label))]
    return names


def _form(code: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d", "9", code))
