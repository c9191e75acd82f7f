"""Whether the files of a rulekit folder agree with each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

from corpus.folding import name_key
from importing.folders.problems import Problems
from importing.folders.rulekit import schema
from importing.folders.trees import check_parents

E = TypeVar("E", bound=schema.Entry)


def check_corpus(corpus: schema.Corpus, problems: Problems) -> None:
    checker = _Checker(corpus, problems)
    checker.check_books()
    checker.check_rules()
    checker.check_terms()
    checker.check_changes()
    checker.check_rulings()
    checker.check_profile()


class _Checker:
    def __init__(self, corpus: schema.Corpus, problems: Problems) -> None:
        self.corpus, self.problems = corpus, problems
        self.books = self._by_id(corpus.rulebooks)
        self.sections = self._by_id(corpus.sections)
        self.rules = self._by_id(corpus.rules)
        self.cards = self._by_id(corpus.cards)
        for others in (corpus.terms, corpus.errata, corpus.banlist, corpus.patch_notes, corpus.rulings):
            self._by_id(others)
        self.card_names = {name_key(card.name) for card in corpus.cards}
        self.notes = {note.slug: note for note in corpus.patch_notes}
        self.numbers = {section.section_number for section in corpus.sections}
        self.numbers |= {rule.rule_number for rule in corpus.rules}

    def _by_id(self, entries: Sequence[E]) -> dict[str, E]:
        self.problems.check_unique("id", ((entry.place, entry.id) for entry in entries))
        return {entry.id: entry for entry in reversed(entries)}

    def _was_unread(self, file: str, value: str) -> bool:
        return file in self.corpus.unread_files or (file, value) in self.corpus.unread_values

    def _follow(
        self, entry: schema.Entry, field: str, value: str, among: Mapping[str, E], file: str
    ) -> E | None:
        if value and value not in among and not self._was_unread(file, value):
            self.problems.error(entry.where, f'{field} "{value}" is dangling: {file} has no such item.')
        return among.get(value)

    def check_books(self) -> None:
        editions = (
            (book.where, f"{book.slug or book.name} {book.version}") for book in self.corpus.rulebooks
        )
        self.problems.check_unique("rulebook and version", editions)
        held: list[schema.Section | schema.Rule] = [*self.corpus.sections, *self.corpus.rules]
        numbers = defaultdict(list)
        for entry in held:
            if not entry.rule_book_id:
                self.problems.error(entry.where, '"rule_book_id" is missing.')
            self._follow(entry, "rule_book_id", entry.rule_book_id, self.books, "rulebooks.json")
            if isinstance(entry, schema.Section):
                numbers["section", entry.rule_book_id].append((entry.where, entry.section_number))
            elif not entry.is_deprecated:
                numbers["rule", entry.rule_book_id].append((entry.where, entry.rule_number))
        for (kind, _), values in numbers.items():
            self.problems.check_unique(f"{kind} number", values)
        filled = {entry.rule_book_id for entry in held}
        for book in self.corpus.rulebooks:
            if book.id not in filled and "rules.json" not in self.corpus.unread_files:
                self.problems.warn(book.where, "this rulebook has no rules, so it is not imported.")

    def check_rules(self) -> None:
        dangling = []
        for rule in self.corpus.rules:
            section = self._follow(rule, "section_id", rule.section_id, self.sections, "sections.json")
            parent = self._follow(rule, "parent_id", rule.parent_id, self.rules, "rules.json")
            for field, above in (("section_id", section), ("parent_id", parent)):
                known = above and {above.rule_book_id, rule.rule_book_id} <= self.books.keys()
                if above and known and above.rule_book_id != rule.rule_book_id:
                    self.problems.error(rule.where, f'{field} "{above.id}" belongs to another rulebook.')
            dangling += [
                f"{rule.rule_number} → {number}"
                for number in rule.cross_references
                if number not in self.numbers and not self._was_unread("rules.json", number)
            ]
        if dangling:
            shown = ", ".join(dangling[:30]) + (f" and {len(dangling) - 30:,} more" if dangling[30:] else "")
            self.problems.note("rules.json", f"cross-references to no rule get no link: {shown}.")
        parents = {rule.id: rule.parent_id for rule in self.corpus.rules}
        check_parents(parents, lambda key: self.rules[key].where, self.problems)

    def check_terms(self) -> None:
        owners: dict[str, schema.Term] = {}
        for term in self.corpus.terms:
            for name in [term.term, *term.aliases]:
                if (owner := owners.setdefault(name.strip().casefold(), term)) is not term:
                    self.problems.error(
                        term.where, f'duplicate name or alias "{name}", which {owner.where} has too.'
                    )
            if len({alias.casefold() for alias in term.aliases}) < len(term.aliases):
                self.problems.warn(term.where, "it lists a duplicate alias.")
            rule = self._follow(term, "defining_rule_id", term.defining_rule_id, self.rules, "rules.json")
            if rule and term.defining_rule_number not in ("", rule.rule_number):
                self.problems.error(
                    term.where,
                    f"defining_rule_number is {term.defining_rule_number}, "
                    f'but "{rule.id}" is {rule.rule_number}.',
                )
            elif not term.defining_rule_id and term.defining_rule_number:
                self._check_number(term, term.defining_rule_number)

    def check_changes(self) -> None:
        changes: list[schema.Erratum | schema.Ban] = [*self.corpus.errata, *self.corpus.banlist]
        for change in changes:
            self._check_card(change, change.card)
            self.problems.check_link(change.where, change.source_url)
            self._follow(change, "patch_note_slug", change.patch_note_slug, self.notes, "patch-notes.json")
        for erratum in self.corpus.errata:
            if not erratum.original_text and not erratum.errata_text:
                self.problems.error(erratum.where, 'it has neither "original_text" nor "errata_text".')
        self.problems.check_unique("slug", ((note.where, note.address) for note in self.corpus.patch_notes))
        for note in self.corpus.patch_notes:
            self.problems.check_link(note.where, note.source_url)
            for rule in note.affected_rule_ids:
                self._follow(note, "affected rule", rule, self.rules, "rules.json")
            for card in note.affected_card_ids:
                self._follow(note, "affected card", card, self.cards, "cards.json")

    def check_rulings(self) -> None:
        for ruling in self.corpus.rulings:
            if ruling.kind == "card" and not ruling.cards:
                self.problems.error(
                    ruling.where, 'a card ruling names no card. Add one, or make it "general".'
                )
            for card in ruling.cards:
                self._check_card(ruling, card)
            for number in ruling.rule_numbers:
                self._check_number(ruling, number)
            self.problems.check_link(ruling.where, ruling.source_url)

    def check_profile(self) -> None:
        profile, game = self.corpus.profile, self.corpus.game
        self.problems.check_link("profile.json", profile.attribution.url)
        if game.slug and profile.game and profile.game.slug not in ("", game.slug):
            self.problems.warn(
                "profile.json", f'it is for "{profile.game.slug}", and game.json for "{game.slug}".'
            )
        if not profile.attribution.text and "profile.json" not in self.corpus.unread_files:
            self.problems.note(
                "profile.json", 'there is no "attribution" to tell readers whose rules these are.'
            )

    def _check_number(self, entry: schema.Entry, number: str) -> None:
        if number not in self.numbers and not self._was_unread("rules.json", number):
            self.problems.warn(entry.where, f'rule number "{number}" is dangling: no rulebook has it.')

    def _check_card(self, entry: schema.Entry, named: schema.NamedCard) -> None:
        if named.name and not self.cards:  # With no card list, a card goes by its name.
            return
        card = self._follow(entry, "card", named.id, self.cards, "cards.json")
        if card and named.name and name_key(named.name) != name_key(card.name):
            self.problems.error(
                entry.where,
                f'the card names disagree: "{card.id}" is "{named.name}" here '
                f'and "{card.name}" in cards.json.',
            )
        elif not named.id and not named.name:
            self.problems.error(entry.where, 'its card has neither an "id" nor a "name".')
        elif not named.id and name_key(named.name) not in self.card_names:
            self.problems.warn(entry.where, f'cards.json has no card named "{named.name}".')
