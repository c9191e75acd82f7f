"""Planning an export's books, rules and editions."""

from collections.abc import Sequence

from corpus.errors import Conflict
from corpus.language import detect_language
from corpus.models import Book, Edition, Import, Section
from corpus.models.base import Origin
from importing.editions import differences
from importing.editions.identities import plan_lineages
from importing.folders.exports import schema
from importing.folders.exports.entries import Entries
from importing.merging import Values
from importing.plan import Plan, Rewrite, Sections
from importing.report import EditionReport
from importing.sections import DEFAULTS, are_same, packed, print_of, sections_of, unpacked


def plan_books(plan: Plan, entries: Entries, export: schema.Export, site: schema.Export) -> None:
    """`site` is what the game would export now."""
    stored = {book.slug: book for book in plan.game.books.all()}
    current = {book.slug: book for book in site.books}
    for entry in export.books:
        book, now = stored.get(entry.slug) or Book(game=plan.game), current.get(entry.slug)
        has_rival = any(other.is_default for other in stored.values() if other is not book)
        language = entry.language or (now.language if now else _language(entry, export))
        entry = entry.model_copy(
            update={"is_default": entry.is_default and not has_rival, "language": language}
        )
        if not entries.merge(plan, f"book {entry.slug}", book, entry, now, apart=schema.Book.LINKS):
            continue
        editions = {edition.slug: edition for edition in now.editions} if now else {}
        uids = [rule.id for rule in entry.rules]
        for given in entry.editions:
            uids += _plan_edition(plan, entries, export, book, given, editions.get(given.slug))
        lineages = plan_lineages(plan, book, uids)
        aliases = {rule.id: rule.aliases for rule in entry.rules}
        for uid in lineages.keys() & set(uids):
            lineage, name = lineages[uid], f"rule {uid}"
            rule = schema.Rule(id=uid, aliases=aliases.get(uid, []))
            if lineage.pk is None:
                lineage.aliases = rule.aliases
                entries.said |= {name: {"aliases": rule.aliases}} if rule.aliases else {}
            elif rule.aliases or lineage.aliases:
                entries.merge(plan, name, lineage, rule, schema.Rule(id=uid, aliases=lineage.aliases))


def _language(book: schema.Book, export: schema.Export) -> str:
    """Version 1 names none."""
    texts = (section.text for edition in book.editions[-1:] for section in export.sections[edition.file])
    return detect_language(" ".join(texts)) or "en"


def _plan_edition(
    plan: Plan,
    entries: Entries,
    export: schema.Export,
    book: Book,
    entry: schema.Edition,
    now: schema.Edition | None,
) -> list[str]:
    """Returns the uids of the rules that it is to have."""
    edition = book.editions.get(slug=entry.slug) if now else Edition(book=book)
    if book.pk and book.editions.filter(label=entry.label).exclude(slug=entry.slug).exists():
        raise Conflict(f"{book} has another edition labelled “{entry.label}”. Relabel that one first.")
    name = f"edition {book.slug} {entry.slug}"
    theirs, ours = _sections(export.sections[entry.file]), sections_of(edition) if now else {}
    if ours and theirs and not ours.keys() & theirs.keys():
        raise Conflict(f"{edition} is not the edition of that name in the export. Delete it first.")
    last, entries.said[f"{name} sections"] = entries.last.get(f"{name} sections"), packed(theirs)
    apart = ("file", "source", "source_name", "source_parts")
    if not entries.merge(plan, name, edition, entry, now, apart=apart):
        return []
    wanted = theirs
    if now and not are_same(ours, theirs):
        # The last export of an edition that was made here may hold this site's own edits.
        remembers = last is not None and (not edition.report or last == packed(theirs))
        base = unpacked(last or []) if remembers else ours if _is_as_imported(edition, ours) else None
        if base is None and not plan.options.overwrite:
            differences.show_differences(plan, ours, theirs, outcome="conflict")
            wanted = ours
        else:
            wanted = differences.plan_merge(plan, base or {}, theirs, ours)
    if not (now and are_same(ours, wanted)):
        plan.rewrites.append(Rewrite(edition, ours, wanted))
        plan.touch(edition)
        if (data := export.sources.get(entry.source)) and (digest := plan.keep(data)) != edition.source_id:
            file: Values = {
                "source_id": digest,
                "source_name": entry.source_name,
                "source_parts": entry.source_parts,
                "reading_id": None,
                "report": {},
            }
            plan.put(edition, file, shown=False)
    report = EditionReport(
        book=book.slug,
        edition=edition.label,
        outcome="added" if now is None else "corrected" if plan.is_changed(edition) else "unchanged",
        published=edition.is_public,
        effective_date=edition.effective_date,
        sections=len(wanted),
    )
    plan.editions.append((edition, report))
    plan.restated += [edition] * bool(now)
    return list(wanted)


def _is_as_imported(edition: Edition, ours: Sections) -> bool:
    """If so, no export can be older than it, and nobody has worked on it."""
    if Section.history.filter(edition=edition, history_origin=Origin.EDITOR).exists():
        return False
    if not edition.report:  # Only exports have written it.
        return not edition.history.filter(history_origin=Origin.EDITOR).exists()
    is_corrected = edition.imports.filter(status=Import.Status.DONE).count() > 1
    is_mended = len(ours) != edition.report.get("sections") or edition.sections.filter(version__gt=1).exists()
    return not (is_corrected or is_mended)


def _sections(entries: Sequence[schema.Section]) -> Sections:
    uids = {entry.ref: entry.rule for entry in entries}
    sections = {}
    for entry in entries:
        values = DEFAULTS | entry.model_dump(exclude={"rule"}) | {"parent": uids.get(entry.parent)}
        sections[entry.rule] = values | {
            "imported": print_of(values) if entry.imported is None else entry.imported
        }
    return sections
