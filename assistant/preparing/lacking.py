"""The passages that need questions: those in force, today or later, with none for their wording."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

from assistant.search.passages import Passage, cut, heads_passages, rule_passages
from corpus.folding import fingerprint
from corpus.models import Book, Game
from corpus.tree import Rule, tree_of
from rulings.in_force import RulesInForce
from rulings.models import PreparedQuestion
from rulings.prepared import Wordings, present_and_coming, questions_in_force

MAX_HEADING = 300  # characters


@dataclass(frozen=True)
class Subject:
    """A passage of a book, as one day words it, to write questions for."""

    head: Rule
    passage: Passage
    stretch: int  # of its first rule of its own
    wordings: Wordings

    @cached_property
    def id(self) -> str:
        """It changes with the wording, so questions for an older one cannot be saved under it."""
        wording = self.wordings.fingerprints(self.rules)[-1]
        digest = fingerprint(wording, str(self.stretch), *(rule.uid for rule in self.rules))
        return f"{self.head.lineage_id}-{digest[:8]}"

    @cached_property
    def own_rules(self) -> list[Rule]:
        return list(dict.fromkeys(piece.rule for piece in self.passage.pieces[self.passage.repeated :]))

    @cached_property
    def rules(self) -> list[Rule]:
        """Its own, then the lead-in that it repeats."""
        return list(dict.fromkeys([*self.own_rules, *(piece.rule for piece in self.passage.pieces)]))

    @property
    def book(self) -> Book:
        return self.wordings.rules.edition_of(self.head).book

    @property
    def heading(self) -> str:
        return shorten(self.passage.heading, MAX_HEADING, placeholder="…")

    def question(self, text: str, model_name: str) -> PreparedQuestion:
        return self.wordings.question(text, self.rules, model_name=model_name, stretch=self.stretch)


def lacking_questions(game: Game) -> list[Subject]:
    """In the order of the books, and those of today before those to come."""
    written = list(game.prepared_questions.filter(written_by=PreparedQuestion.Writer.MODEL).defer("imported"))
    found: dict[str, Subject] = {}
    for rules in present_and_coming(game):
        covered = _covered(rules, written)
        heads = (rule for edition in rules.editions for rule in tree_of(edition).rules)
        for subject in _subjects(Wordings(rules), heads):
            if not _is_covered(subject, covered):
                found.setdefault(subject.id, subject)
    return list(found.values())


def find_subjects(game: Game, ids: Collection[str]) -> dict[str, Subject]:
    """Those that are still worded as they were. It reads no more of the game than these."""
    prefixes = dict.fromkeys(id.partition("-")[0] for id in ids)
    lineages = [int(prefix) for prefix in prefixes if prefix.isdecimal()]
    found: dict[str, Subject] = {}
    for rules in present_and_coming(game):
        trees = [tree_of(edition) for edition in rules.editions]
        heads = [tree.by_lineage[one] for tree in trees for one in lineages if one in tree.by_lineage]
        for subject in _subjects(Wordings(rules), heads):
            if subject.id in ids:
                found.setdefault(subject.id, subject)
    return found


def still_lacking(game: Game, subjects: Collection[Subject]) -> list[Subject]:
    """An agent or an import may have supplied some since they were listed."""
    lineages = {rule.lineage_id for subject in subjects for rule in subject.rules}
    written = list(
        game.prepared_questions.filter(written_by=PreparedQuestion.Writer.MODEL, lineage__in=lineages)
    )
    covered = {rules: _covered(rules, written) for rules in {one.wordings.rules for one in subjects}}
    return [one for one in subjects if not _is_covered(one, covered[one.wordings.rules])]


def _subjects(wordings: Wordings, heads: Iterable[Rule]) -> Iterator[Subject]:
    def wording(rule: Rule) -> str:
        return wordings.rules.wording(rule).text

    for head in filter(heads_passages, heads):
        stretches: dict[Rule, list[str]] = {}
        for passage in rule_passages(head, wording):
            first = passage.pieces[passage.repeated]
            # A heading with nothing under it answers no question.
            if any(wording(piece.rule) for piece in passage.pieces):
                if first.rule not in stretches:
                    stretches[first.rule] = cut(wording(first.rule))
                own = stretches[first.rule]
                yield Subject(head, passage, own.index(first.text) if first.text in own else 0, wordings)


def _covered(rules: RulesInForce, written: Iterable[PreparedQuestion]) -> set[tuple[Rule, int | None]]:
    """Each rule that has questions, with the stretch that they are for. None is all of it."""
    covered: set[tuple[Rule, int | None]] = set()
    for found in questions_in_force(rules, written):
        own, *others = found.rules
        stretch = found.question.stretch
        covered |= {(own, stretch), *((rule, None if stretch is None else 0) for rule in others)}
    return covered


def _is_covered(subject: Subject, covered: set[tuple[Rule, int | None]]) -> bool:
    """By its rules, because a new rule nearby may pack the same ones into other passages."""
    own, *others = subject.own_rules
    shown = [(own, subject.stretch), *((rule, 0) for rule in others)]
    return all((rule, None) in covered or (rule, stretch) in covered for rule, stretch in shown)
