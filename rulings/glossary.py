"""Whether a glossary term still repeats words that an erratum has taken out of a rule.

Errata correct rules, never terms, so such a term is in review. It is worked out on each read.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from corpus.folding import fingerprint, fold
from corpus.models import Term
from corpus.tree import Rule
from rulings.errata import correct, turning_days
from rulings.in_force import RulesInForce

# The lengths, in words, of the runs that show a definition to repeat a wording. A term may paraphrase the
# rule that defines it, so there a changed word or pair is enough. Of any other rule it must quote a stretch.
PARAPHRASED = (1, 2)
QUOTED = 6

_TOKEN = re.compile(r"\w+|[.!?。]")  # A full stop counts, so that words added before it change a run.

Run = tuple[str, ...]


@dataclass(frozen=True)
class TermDoubt:
    rule: Rule
    was: str  # the wording that the term repeats
    now: str

    def print_for(self, term: Term) -> str:
        return fingerprint(term.definition, term.summary, self.now)


@dataclass(frozen=True)
class _Rewording:
    doubt: TermDoubt
    defining: set[int]  # the lineages of the rule and of those above it
    paraphrased: set[Run]
    quoted: set[Run]


@dataclass(frozen=True)
class TermToReview:
    term: Term
    doubts: list[TermDoubt]


class GlossaryChecker:
    def __init__(self, rules: RulesInForce) -> None:
        self.rules = rules

    def doubts(self, term: Term) -> list[TermDoubt]:
        """One for each rule of which it repeats a wording that is not in force."""
        if not self._rewordings:
            return []
        said = _runs(f"{term.definition} {term.summary}", self._lengths)
        found = {
            one.doubt.rule: one.doubt
            for one in self._rewordings
            if not said.isdisjoint(one.paraphrased if term.lineage_id in one.defining else one.quoted)
        }
        return [doubt for doubt in found.values() if doubt.print_for(term) not in term.accepted]

    @cached_property
    def _lengths(self) -> set[int]:
        return {len(run) for one in self._rewordings for run in (*one.paraphrased, *one.quoted)}

    @cached_property
    def _rewordings(self) -> list[_Rewording]:
        found = []
        for lineage_id, errata in self.rules.errata_by_lineage.items():
            if (rule := self.rules.locate(lineage_id)) is None:
                continue
            now = self.rules.wording(rule).text
            eves = [day - timedelta(days=1) for day in turning_days(errata) if day > date.min]
            texts = {day: correct(rule.printed, errata, day, rewind=True).text for day in (*eves, date.max)}
            former = {rule.printed, *(text for day, text in texts.items() if day < self.rules.day)}
            defining = {one.lineage_id for one in (rule, *rule.ancestors)}
            for was in dict.fromkeys(text for text in (rule.printed, *texts.values()) if text != now):
                stretch = [min(QUOTED, len(_TOKEN.findall(was)))]
                quoted = _runs(was, stretch) - _runs(now, stretch)
                # A definition has the odd word of a wording that is yet to come only by chance.
                lengths = PARAPHRASED if was in former else ()
                paraphrased = quoted | (_runs(was, lengths) - _runs(now, lengths))
                found.append(_Rewording(TermDoubt(rule, was, now), defining, paraphrased, quoted))
        return found


def terms_to_review(rules: RulesInForce) -> list[TermToReview]:
    if not rules.errata_by_lineage:
        return []
    checker = GlossaryChecker(rules)
    terms = rules.game.terms.under(rules.editions).defer("imported")
    return [TermToReview(term, doubts) for term in terms if (doubts := checker.doubts(term))]


def _runs(text: str, lengths: Collection[int]) -> set[Run]:
    words = _TOKEN.findall(fold(text))
    return {tuple(words[at : at + size]) for size in lengths if size for at in range(len(words) - size + 1)}
