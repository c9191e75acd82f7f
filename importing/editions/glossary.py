"""A book's glossary becomes terms that are in force with its edition."""

from collections.abc import Collection, Mapping, Sequence

from corpus.folding import name_key
from corpus.models import Edition, Lineage, Term
from importing.documents.outline.nodes import GlossaryEntry
from importing.plan import Plan


def plan_glossary(
    plan: Plan,
    edition: Edition,
    entries: Mapping[str, GlossaryEntry],
    rules: Mapping[str, Lineage],
    said: Collection[str],
) -> None:
    """`rules` are by the file's refs, and `said` are the keys of the entries that the file had last time."""
    stored = {term.key: term for term in edition.terms.exclude(key="")} if edition.pk else {}
    carried = _editors_aliases(edition)
    for key, entry in entries.items():
        values = {"name": entry.name[:300], "definition": entry.definition, "aliases": entry.aliases}
        rule = rules.get(entry.defining_ref)
        imported = values | {"rule": rule.uid if rule else ""}
        if term := stored.pop(key, None):
            plan.merge(term, values, term.imported)
            now = term.lineage.uid if term.lineage else ""
            if plan.resolve(term, {"rule": imported["rule"]}, {"rule": now} | term.imported, {"rule": now}):
                plan.put(term, {"lineage_id": rule}, shown=False)
            plan.put(term, {"page": entry.page, "imported": imported})
        elif key in said and not plan.options.overwrite:
            plan.tell("term", entry.name, "kept", after=entry.definition)
        else:
            term = Term(game=plan.game, edition=edition, key=key, lineage=rule, page=entry.page, **values)
            term.imported, term.aliases = imported, list(dict.fromkeys(entry.aliases + carried.get(key, [])))
            plan.add(term, shown=bool(edition.pk), history=False)
    for term in stored.values():
        is_edited = any(getattr(term, name) != term.imported.get(name) for name in ("name", "definition"))
        if not is_edited or plan.options.overwrite:
            plan.remove(term)
        elif term.key in said or not said:
            plan.show(term, "conflict", "definition", term.definition, "")


def show_glossary_changes(plan: Plan, earlier: Edition, entries: Mapping[str, GlossaryEntry]) -> None:
    """That a new edition brings."""
    before = {term.key: term for term in earlier.terms.exclude(key="")}
    for key, entry in entries.items():
        if (term := before.pop(key, None)) is None:
            plan.tell("term", entry.name, "added", after=entry.definition)
        elif entry.definition != term.definition:
            plan.tell("term", entry.name, "updated", "definition", term.definition, entry.definition)
    for term in before.values():
        plan.tell("term", term.name, "removed", before=term.definition)


def by_key(entries: Sequence[GlossaryEntry]) -> dict[str, GlossaryEntry]:
    keyed: dict[str, GlossaryEntry] = {}
    for entry in entries:
        key = name_key(entry.name)[:250]
        while key in keyed:
            key += "+"
        keyed[key] = entry
    return keyed


def _editors_aliases(edition: Edition) -> dict[str, list[str]]:
    """Those that editors added to a term in any edition of the book, so that a new one keeps them."""
    aliases: dict[str, list[str]] = {}
    for term in Term.objects.filter(edition__book=edition.book_id or 0).exclude(aliases=[]):
        printed = term.imported.get("aliases", [])
        aliases.setdefault(term.key, []).extend(alias for alias in term.aliases if alias not in printed)
    return aliases
