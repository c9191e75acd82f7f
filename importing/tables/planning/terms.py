"""Planning terms. Those of a book's own glossary belong to its edition, and are left alone."""

from dataclasses import dataclass

from corpus.folding import fold
from corpus.models import Term
from corpus.tree import Rule
from importing.tables.planning.batch import Batch, Target, last_imported
from importing.tables.planning.pairing import Pairing, similar
from importing.tables.records import TermRecord

_COLUMNS = {"summary": "summary", "category": "category", "aliases": "aliases"}


@dataclass(frozen=True)
class _Known:
    list: str
    key: str
    name: str
    definition: str


def plan_terms(target: Target) -> None:
    records = _without_repeats(target)
    stored = list(Term.objects.filter(game=target.game, edition=None).order_by("pk"))
    pairing = Pairing(
        [_Known(target.list_of(r.place), r.key, fold(r.name), fold(r.definition)) for r in records],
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

    batch = Batch(target, "terms", Term, stored)
    for position, record in enumerate(records):
        values = {
            "name": record.name,
            "definition": record.definition,
            "summary": record.short_definition,
            "category": record.category,
            "aliases": record.aliases,
        }
        about = {"list": target.list_of(record.place), "rule": record.rule.text if record.rule else ""}
        is_new = position not in pairing.pairs
        term = Term(game=target.game, key=record.key) if is_new else stored[pairing.pairs[position]]
        # A number that has not changed goes on meaning the rule that it meant.
        is_cited_anew = term.imported.get("rule") != about["rule"] or not term.imported.get(
            "aim", term.lineage_id
        )
        if rule := _rule_of(target, record) if is_cited_anew else None:
            about["aim"] = rule.uid
            if is_new:
                term.lineage_id = rule.lineage_id
            else:
                now = term.lineage.uid if term.lineage else ""
                shown = str(term.lineage or ""), rule.ref
                batch.aim(
                    term, {"lineage_id": rule.lineage_id}, rule.uid, now, term.imported.get("aim", now), shown
                )
        if is_new:
            batch.add(term, record, values, about)
        else:
            batch.update(term, record, values, about, target.unsaid(record.place, _COLUMNS, values))
    batch.finish("terms")


def _rule_of(target: Target, record: TermRecord) -> Rule | None:
    for found in target.rules.find(record.rule, None)[:1] if record.rule else ():
        if found.remark:
            target.notice(record.place, f"{found.remark}.")
        return found.rule
    return None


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
