"""A book's glossary becomes terms that are in force with its edition."""

from collections.abc import Sequence

from corpus.changes import announce
from corpus.folding import name_key
from corpus.models import Edition, Term
from corpus.tree import tree_of
from importing.documents.outline.nodes import GlossaryEntry
from importing.run import ImportRun


def store_glossary(
    run: ImportRun, edition: Edition, entries: Sequence[GlossaryEntry]
) -> tuple[int, list[str]]:
    """How many terms changed, and what to tell the importer."""
    tree = tree_of(edition)
    stored = {term.key: term for term in edition.terms.exclude(key="")}
    carried = _editors_aliases(edition)
    added: list[Term] = []
    changed: list[Term] = []
    notes = []
    for key, entry in _by_key(entries).items():
        rule = tree.by_ref.get(entry.defining_ref)
        term = stored.pop(key, None) or Term(game_id=edition.book.game_id, edition=edition, key=key)
        imported = {"name": entry.name[:300], "definition": entry.definition, "aliases": entry.aliases}
        lineage_id = rule.lineage_id if rule else None
        if (term.imported, term.lineage_id, term.page) == (imported, lineage_id, entry.page):
            continue
        if term.pk and term.definition != term.imported.get("definition") and not run.options.overwrite:
            notes.append(f"{term.name}: an editor's definition was kept. Use --overwrite to take the file's.")
        else:
            term.definition = entry.definition
        term.name, term.lineage_id, term.page, term.imported = (
            entry.name[:300],
            lineage_id,
            entry.page,
            imported,
        )
        term.aliases = list(dict.fromkeys([*entry.aliases, *carried.get(key, [])]))
        term.derive()
        (changed if term.pk else added).append(term)

    run.journal.changing([*changed, *stored.values()])
    announce(edition.book.game, list(stored.values()), "deleted", public=False)
    for term in stored.values():
        term.delete()
    for term in changed:
        term.version += 1
        term.save()
    run.journal.created(Term.objects.bulk_create(added))
    return len(added) + len(changed) + len(stored), notes


def _by_key(entries: Sequence[GlossaryEntry]) -> dict[str, GlossaryEntry]:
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
    for term in Term.objects.filter(edition__book=edition.book_id).exclude(aliases=[]):
        printed = term.imported.get("aliases", [])
        aliases.setdefault(term.key, []).extend(alias for alias in term.aliases if alias not in printed)
    return aliases
