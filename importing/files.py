"""The one choice of reader, for files that are in memory, whether from a disk, an upload or an address."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache, partial

from corpus.access import holds
from corpus.errors import InvalidInput, Remedy
from corpus.fetch import Fetched, fetch
from corpus.models import Role
from importing.archives import files_in
from importing.coming import citer_for
from importing.documents.outline.nodes import Outline
from importing.editions.placing import already_imported, continues_a_book
from importing.editions.planning import plan_edition
from importing.editions.reading import bundled, outline_of, read_book, rows_from
from importing.limits import check_size
from importing.options import Upload
from importing.plan import Plan, Planner
from importing.run import ImportRun
from importing.sorting import holds_table, is_table, pictures_named, unpacked
from importing.sources import plan_source
from importing.suffixes import is_archive, is_picture
from importing.tables.lists import Lists
from importing.tables.options import TableOptions
from importing.tables.planning import not_a_draft, table_planners
from importing.tables.planning.pictures import CardPictures
from importing.tables.records import Records

_AS_RULES = Remedy("Read it as a rulebook", {"kind": "rules"})


def import_files(run: ImportRun, files: Sequence[Upload]) -> None:
    """The documents among them are one book, or FAQs. The tables are imported together."""
    from importing.tables.reading import read_files

    game = run.existing_game()
    if run.options.watch and not run.url:
        raise InvalidInput("Only an address can be watched, and this is a file.", code="no_address")
    for file in files:
        check_size(file.name, len(file.data))
    _verify(files, run.options.sha256)
    files = _without_card_pictures(run, [one for file in files for one in _opened(run, file)])
    tables: list[Upload] = []
    documents: list[Upload] = []
    for file in map(unpacked, files):
        (tables if holds_table(file, run.options) else documents).append(file)
    if tables and run.options.kind == "rules":
        raise InvalidInput(
            f"{tables[0].name} is a table, and rules come from PDF, DOCX, Markdown, HTML, text or JSON.",
            code="wrong_kind",
        )
    lists = cache(partial(Lists, game, run.options, run.url, may_ask=len(files) == 1))
    book, records = _read_documents(run, documents, lists) if documents else (None, Records())
    is_new_faq = bool(records) and not any(one.is_continued for one in records.lists.values())
    if tables:
        records.extend(read_files(tables, lists().read, run.progress))
    if records:
        run.report.recalled += lists().recalled
        run.report.choices = next(iter(records.lists.values())).choices if len(records.lists) == 1 else {}
    if run.options.for_review:
        is_editor = game is None or holds(run.by, Role.EDITOR, game)
        as_drafts = bool(book or is_new_faq) and not tables
        changes = {"draft": True} if as_drafts else {"dry_run": True, "draft": not is_editor or bool(book)}
        run.options = run.options.but(for_review=False, **changes)
    planners = [book] if book else []
    planners += table_planners(run, records, is_alone=not book) if records else []
    if not files:
        planners.append(_pictures_alone(run))
    elif not records.cards:
        run.note_skipped(list(run.gallery.files))
    run.carry_out(planners)


def download(run: ImportRun, url: str) -> Upload:
    run.existing_game()
    run.progress("Downloading", 0, 0)
    fetched = fetch(url, sha256=run.options.sha256)
    run.url, run.seen = url, seen_in(fetched)
    return Upload(fetched.name, fetched.data)


def import_url(run: ImportRun, url: str) -> None:
    import_files(run, [download(run, url)])


def seen_in(fetched: Fetched) -> dict[str, str]:
    digest = hashlib.sha256(fetched.data).hexdigest()
    return {"sha256": digest, "etag": fetched.etag, "last_modified": fetched.last_modified}


def _opened(run: ImportRun, file: Upload) -> list[Upload]:
    if not is_archive(file.name):
        return [file]
    files, skipped = files_in(file)
    run.note_skipped(skipped)
    return files


def _without_card_pictures(run: ImportRun, files: list[Upload]) -> list[Upload]:
    """The pictures that no document shows go to the run's gallery."""
    pictures = {file.name: file.data for file in files if is_picture(file.name)}
    others = [file for file in files if file.name not in pictures]
    if not pictures or (others and not any(is_table(file.name, run.options) for file in others)):
        return files
    shown = set(pictures_named(pictures, others))
    run.gallery.files |= {name: partial(bytes, data) for name, data in pictures.items() if name not in shown}
    return [file for file in files if file.name in shown or file.name not in pictures]


def _pictures_alone(run: ImportRun) -> Planner:
    game = run.existing_game()
    if run.options.kind not in (None, "cards") or not (game and game.cards.exists()):
        raise InvalidInput(
            f"{run.report.source} holds only pictures. Import the card list or the document that they "
            "belong to, first or with them. A scanned rulebook must be a PDF.",
            code="only_pictures",
        )
    if run.options.draft:
        raise not_a_draft(run, "pictures")
    return CardPictures(run, []).plan


def _read_documents(
    run: ImportRun, files: Sequence[Upload], lists: Callable[[], Lists]
) -> tuple[Planner | None, Records]:
    """A planner for their book, or else their records."""
    from importing.tables.faq import classify, place_entries, read_faq

    options, game, source = run.options, run.existing_game(), bundled(run.report.source, files)
    document = cache(partial(read_book, files, run.progress, options.language))

    @cache
    def outline() -> Outline:
        read = document()
        run.progress("Finding the sections", 0, 0)
        return outline_of(read)

    def as_faq(table: TableOptions, file: Upload = source) -> Records:
        records = read_faq(
            file.name, document() if file is source else read_book([file], run.progress), table
        )
        if game:
            place_entries(records, citer_for(game, run.options), table.book)
        return records

    records = Records()
    if options.kind not in (None, "rules"):
        for file in [file for file in files if not is_picture(file.name)] or files:
            records.extend(lists().read(file.name, partial(as_faq, file=file)))
        return None, records
    is_known = already_imported(game, options, source) is not None
    kind = (
        "rules"
        if options.kind or is_known or source.name.endswith(".json")
        else classify(source.name, document())
    )
    if kind == "unclear" and game and continues_a_book(game, rows_from(outline())):
        kind = "rules"
    if kind == "unclear" and not lists().continues_one(source.name, as_faq):
        raise InvalidInput(
            f"{source.name} may be a rulebook or an FAQ, so nothing was imported.",
            code="unclear_kind",
            remedies=[_AS_RULES, Remedy("Read it as an FAQ", {"kind": "rulings"})],
        )
    if kind != "rules":
        records = lists().read(source.name, as_faq)
        if not any(one.is_continued for one in records.lists.values()):
            run.report.warnings.append(f"{source.name} was read as an FAQ.")
            records.remedies.append(_AS_RULES)
        return None, records
    if not is_known or options.overwrite or options.read_again:
        outline()  # Now, while nothing is locked.

    def plan_book(plan: Plan) -> None:
        plan_edition(plan, source, outline)
        if run.url:
            slug = plan.editions[-1][1].book
            choices = {"kind": "rules", "book": slug}
            plan_source(plan, f"book {slug}", source.name, "rules", {"choices": choices}, run)

    return plan_book, records


def _verify(files: Sequence[Upload], sha256: str) -> None:
    if sha256 and len(files) != 1:
        raise InvalidInput("A SHA-256 checks a single file, and this is several.", code="checksum")
    if sha256 and (found := hashlib.sha256(files[0].data).hexdigest()) != sha256.strip().lower():
        raise InvalidInput(
            f"{files[0].name} has the SHA-256 {found}, not {sha256}. Nothing was imported.", code="checksum"
        )
