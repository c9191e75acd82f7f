"""A rulekit folder's profile and lists, as the records that tables give too."""

import re
from collections.abc import Iterator, Mapping

from importing.folders.games import Profile
from importing.folders.rulekit import schema
from importing.merging import Values
from importing.tables import records
from importing.tables.values import legality_status

_TOKEN = re.compile(r"([\[{]([^\[\]{}]{1,58})[\]}])(?: ([^\[\]{}]+))?")


def profile_of(corpus: schema.Corpus) -> Profile:
    given, cards = corpus.profile, corpus.profile.cards
    described = [field for field in (*cards.text_fields, *cards.stat_fields) if field.describes]
    syntax = [f"Symbols are written as {given.tokens.syntax}"] if given.tokens.syntax else []
    values = {
        "name": corpus.game.name,
        "description": corpus.game.description or (given.game.description if given.game else ""),
        "attribution": given.attribution.text,
        "attribution_url": given.attribution.url,
        "piece_name": cards.noun,
        "piece_name_plural": cards.noun_plural or f"{cards.noun}s",
        "scope": given.scope.answer,
        "out_of_scope": given.scope.refuse,
        "guidance": [*given.extra_guidance, *(f"{one.field}: {one.describes}" for one in described), *syntax],
    }
    vocabulary = [word.model_dump(include={"use", "instead_of", "means"}) for word in given.vocabulary]
    rest = given.model_dump(
        mode="json",
        by_alias=True,
        exclude_unset=True,
        exclude={"game", "vocabulary", "scope", "extra_guidance"},
    )
    notice = {"notice": corpus.notice} if corpus.notice else {}
    return Profile(values, vocabulary, list(_symbols(given.tokens)), rest | notice)


def _symbols(tokens: schema.Tokens) -> Iterator[Values]:
    """Only a bracketed example is a symbol. One such as "e4" would be found in ordinary words."""
    for group in tokens.groups:
        for token in filter(None, map(_TOKEN.fullmatch, group.examples)):
            yield {"code": token[1], "meaning": (token[3] or f"{token[2]} ({group.label})")[:200]}


def records_of(corpus: schema.Corpus, books: Mapping[str, str], tournament: set[str]) -> records.Records:
    """`books` has the slug of each rulebook that is in use, by id and with the main one first."""
    found = records.Records()
    numbers = _Numbers(corpus, books, tournament, found.notices)
    found.cards = [_card(card) for card in corpus.cards]
    found.terms = [_term(term, numbers) for term in corpus.terms]
    found.errata = [_erratum(erratum) for erratum in corpus.errata]
    found.legality = [_ban(ban) for ban in corpus.banlist]
    found.rulings = [_ruling(ruling, numbers) for ruling in corpus.rulings]
    return found


class _Numbers:
    """A rulekit ruling gives bare numbers, which two books may share."""

    def __init__(
        self,
        corpus: schema.Corpus,
        books: Mapping[str, str],
        tournament: set[str],
        notices: list[records.Notice],
    ) -> None:
        self.books, self.tournament, self.notices = books, tournament, notices
        self.rules = {rule.id: rule for rule in corpus.rules}
        self.held = {(books.get(rule.rule_book_id), rule.rule_number) for rule in corpus.rules}
        self.held |= {
            (books.get(section.rule_book_id), section.section_number) for section in corpus.sections
        }

    def of_term(self, term: schema.Term) -> records.RuleRef | None:
        if rule := self.rules.get(term.defining_rule_id):
            return records.RuleRef(rule.rule_number, self.books[rule.rule_book_id])
        return records.RuleRef(term.defining_rule_number) if term.defining_rule_number else None

    def of_ruling(self, ruling: schema.Ruling) -> list[records.RuleRef]:
        holders = {number: self._holders(number) for number in ruling.rule_numbers}
        sure = {books[0] for books in holders.values() if len(books) == 1}
        refs = []
        for number, books in holders.items():
            if len(books) > 1:
                suited = [book for book in books if (book in self.tournament) == (ruling.kind == "policy")]
                likely = [book for book in books if book in sure] or suited
                if len(likely) == 1:
                    why = (
                        "its other rules are there"
                        if likely[0] in sure
                        else f"it is a {ruling.kind or 'general'} ruling"
                    )
                    message = (
                        f"rule {number} is in {' and '.join(books)}. It cites {likely[0]}, because {why}."
                    )
                    self.notices.append(records.Notice(ruling.place, message))
                    books = likely
            refs.append(records.RuleRef(number, books[0] if len(books) == 1 else ""))
        return refs

    def _holders(self, number: str) -> list[str]:
        return [book for book in dict.fromkeys(self.books.values()) if (book, number) in self.held]


def _named(card: schema.NamedCard) -> records.CardRef:
    return records.CardRef(card.name, card.id)


def _card(card: schema.Card) -> records.CardRecord:
    boxes = {name: text for name, text in card.text.items() if text}
    main = next((name for name in ("card_text", *boxes) if name in boxes and "flavo" not in name), "")
    return records.CardRecord(
        card.place,
        card.name,
        key=card.id,
        distinct=True,
        type_line=card.type_line,
        text=boxes.pop(main, ""),
        texts=boxes,
        stats={name: value for name, value in card.stats.items() if value is not None},
        tags=card.tags,
        printings=[records.PrintingRecord("", card.set_name, card.rarity, card.png_uri)],
    )


def _term(term: schema.Term, numbers: _Numbers) -> records.TermRecord:
    return records.TermRecord(
        term.place,
        term.term,
        term.definition,
        key=term.id,
        short_definition=term.short_definition,
        category=term.category,
        aliases=list(dict.fromkeys(term.aliases)),
        rule=numbers.of_term(term),
    )


def _erratum(erratum: schema.Erratum) -> records.ErratumRecord:
    return records.ErratumRecord(
        erratum.place,
        erratum.original_text,
        erratum.errata_text,
        card=_named(erratum.card),
        key=erratum.id,
        date=erratum.effective_date,
        note=erratum.explanation,
        source_name=erratum.patch_note_title,
        source_url=erratum.source_url,
        patch_note=schema.address_of(erratum.patch_note_slug),
    )


def _ban(ban: schema.Ban) -> records.LegalityRecord:
    """Any word that is no status of ours counts as a ban, and readers see it with the reason."""
    status = legality_status(ban.entry_type)
    is_plain = not ban.entry_type.strip() or status is not None
    return records.LegalityRecord(
        ban.place,
        _named(ban.card),
        ban.format.name,
        status or "banned",
        key=ban.id,
        format_slug=schema.address_of(ban.format.slug),
        date=ban.effective_date,
        reason=ban.reason if is_plain else f"{ban.entry_type}. {ban.reason}".strip(),
        source_url=ban.source_url,
        patch_note=schema.address_of(ban.patch_note_slug),
    )


def _ruling(ruling: schema.Ruling, numbers: _Numbers) -> records.RulingRecord:
    return records.RulingRecord(
        ruling.place,
        ruling.answer,
        ruling.question,
        key=ruling.id,
        kind=ruling.kind or "",
        topic=ruling.topic,
        cards=[_named(card) for card in ruling.cards],
        rules=numbers.of_ruling(ruling),
        official=ruling.is_official,
        source_name=ruling.source_name,
        source_url=ruling.source_url,
        date=ruling.effective_date,
        status="withdrawn" if ruling.is_deprecated else "",
        status_note=ruling.deprecation_note,
    )
