"""Storing terms. Those of a book's own glossary belong to its edition, and are left alone."""

from dataclasses import dataclass

from corpus.folding import fold
from corpus.models import Term
from importing.tables.records import TermRecord
from importing.tables.storing.batch import Batch, Target, last_imported, list_name
from importing.tables.storing.pairing import Pairing, similar
from importing.tables.storing.rule_finder import RuleFinder

_COLUMNS = {"summary": "summary", "category": "category", "aliases": "aliases"}


@dataclass(frozen=True)
class _Known:
    list: str
    key: str
    name: str
    definition: str


def store_terms(target: Target) -> None:
    records = _without_repeats(target)
    stored = list(Term.objects.filter(game=target.game, edition=None).order_by("pk"))
    pairing = Pairing(
        [_Known(list_name(r.place), r.key, fold(r.name), fold(r.definition)) for r in records],
        [
            _Known(
                t.imported.get("list", ""), t.key, *map(fold, last_imported(t, "name", "definition").values())
            )
            for t in stored
        ],
    )
    pairing.by(lambda term: (term.name, term.definition))
    pairing.by(lambda term: term.key and (term.key, term.name))
    pairing.by(lambda term: term.name)
    pairing.note_reissues()
    pairing.by(lambda term: term.key, lambda new, old: len(new.key) > 8 or pairing.same_list(new, old))
    pairing.by(
        lambda term: term.definition,
        lambda new, old: pairing.same_list(new, old) and similar(new.name, old.name, 70),
        unique=True,
    )

    batch, rules = Batch(target, Term, "terms"), RuleFinder(target.game)
    for position, record in enumerate(records):
        values = {
            "name": record.name,
            "definition": record.definition,
            "summary": record.short_definition,
            "category": record.category,
            "aliases": record.aliases,
        }
        about = {"list": list_name(record.place), "rule": record.rule.text if record.rule else ""}
        term = (
            stored[pairing.pairs[position]]
            if position in pairing.pairs
            else Term(game=target.game, key=record.key)
        )
        # A number that has not changed goes on meaning the rule that it meant.
        if record.rule and (term.lineage_id is None or term.imported.get("rule") != record.rule.text):
            for found in rules.find(record.rule, None)[:1]:
                if found.remark:
                    target.notice(record.place, f"{found.remark}.")
                if found.rule and found.rule.lineage_id != term.lineage_id:
                    term.lineage_id = found.rule.lineage_id
                    batch.touch(term)
        if term.pk:
            batch.update(term, record.place, values, about, target.unsaid(record.place, _COLUMNS, values))
        else:
            batch.add(term, record.place, values, about)
    batch.report_missing(stored, [record.place for record in records])
    batch.save()
    batch.announce()


def _without_repeats(target: Target) -> list[TermRecord]:
    """One file may give a word two meanings. Where two files define it, the first is taken."""
    kept: list[TermRecord] = []
    seen: dict[str, TermRecord] = {}
    for record in target.records.terms:
        first = seen.get(fold(record.name)) or (seen.get(f"\n{record.key}") if len(record.key) > 8 else None)
        differs = first and record.definition and fold(record.definition) != fold(first.definition)
        if first is None or (differs and first.place.file == record.place.file):
            kept.append(record)
            seen.setdefault(fold(record.name), record)
            seen.setdefault(f"\n{record.key}", record)
        elif differs and not first.definition:
            first.definition = record.definition
        elif differs:
            target.notice(
                record.place, f"“{record.name}” is defined differently in {first.place}, which was taken."
            )
    return kept
