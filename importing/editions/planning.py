"""The plan for a rulebook's file: a new edition, or the correction of one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from corpus.actions.editions import publication
from corpus.actions.items import validate
from corpus.dates import today
from corpus.errors import Conflict, InvalidInput, Remedy
from corpus.folding import fingerprint
from corpus.language import clean_language, detect_language
from corpus.models import Book, Edition, Symbol
from corpus.rows import Row, check_rows
from importing.documents.outline.nodes import Outline
from importing.editions import differences
from importing.editions.carrying import carry_mends
from importing.editions.dating import cover_of, older_than
from importing.editions.glossary import by_key, plan_glossary, show_glossary_changes
from importing.editions.identities import identify, plan_lineages
from importing.editions.memory import last_said, settle_wordings
from importing.editions.merging import merge_outlines
from importing.editions.placing import Place, already_imported, place_edition
from importing.editions.reading import rows_from
from importing.merging import Values, as_json
from importing.options import Options, Upload
from importing.plan import Plan, Rewrite, Sections, recall
from importing.report import Doubt, EditionReport
from importing.sections import are_same, packed, sections_of

_PUBLISH_ANYWAY = Remedy("Publish it anyway", {"publish": True})


def plan_edition(
    plan: Plan,
    source: Upload,
    read: Callable[[], Outline],
    options: Options | None = None,
    extras: Mapping[str, Values] | None = None,
    *,
    withdraws: bool = False,
) -> None:
    """`read` is not called if an edition came from these very bytes. `options` stand in for the run's own.

    `extras` are further fields of its sections, by ref. `withdraws` says that its source has retired it.
    """
    options = options or plan.options
    same = already_imported(plan.game, options, source)
    if same and not (options.overwrite or options.read_again):
        report = EditionReport.model_validate(same.report | {"book": "", "edition": ""})
        _plan_book(plan, same.book, options)
        _schedule(plan, same, options, report, withdraws)
        _finish(plan, same, report)
        return
    outline = read()
    rows = [replace(row, **(extras or {}).get(row.ref, {})) for row in rows_from(outline)]
    if not rows:
        raise InvalidInput(f"{source.name} holds no text to import.", code="no_text")
    check_rows(rows)
    if same and not options.edition:
        options = options.but(edition=same.label, book=same.book.slug)
    place = place_edition(plan.game, options, source, rows, outline.title)
    if not place.editions and not options.language:
        text = " ".join(row.text for row in rows)
        options = options.but(language=outline.language or detect_language(text))
    _plan_book(plan, place.book, options)
    edition = place.existing or Edition(book=place.book, label=place.label, effective_date=options.effective)
    report = _describe(outline)
    glossary = (f"{entry.name} {entry.definition}" for entry in outline.glossary)
    report.content = fingerprint(*(f"{row.ref} {row.imported}" for row in rows), *glossary)
    cover = cover_of(outline, rows)
    if place.existing:
        _refuse_to_lose_content(edition, options, report.holds)
        theirs, before, after = _correct(plan, place, edition, rows)
    else:
        plan.add(edition)
        theirs, before, after = _add(plan, place, edition, rows, report)
    if not edition.is_public and (in_force := place.in_force_on(today())):
        report.seems_older = older_than(f"{place.label} {source.name}", cover, in_force)

    lineages = plan_lineages(plan, place.book, list(after))
    plan.reworded_rules |= {lineages[uid].pk for uid in differences.reworded(before, after) if uid in before}
    if not (place.existing and are_same(before, after)):
        plan.rewrites.append(Rewrite(edition, before if place.existing else {}, after))
        plan.touch(edition)
    entries, shown = by_key(outline.glossary), len(plan.changes)
    rules = {values["ref"]: lineages[uid] for uid, values in theirs.items() if uid in after}
    plan_glossary(plan, edition, entries, rules, recall(edition.reading).get("terms", ()))
    if any(change.outcome not in ("conflict", "kept") for change in plan.changes[shown:]):
        plan.touch(edition)
    if not place.existing and (earlier := place.in_force_on(options.effective or today())):
        show_glossary_changes(plan, earlier, entries)
    _plan_pictures(plan, outline)
    reading = plan.remember({"sections": packed(theirs), "terms": list(entries)})
    file = {"source_id": plan.keep(source.data), "source_name": source.name[-300:], "reading_id": reading}
    parts = outline.pdfs if source.name.endswith(".zip") else []
    plan.put(edition, file | {"source_parts": parts}, shown=False)
    _schedule(plan, edition, options, report, withdraws)
    report.sections = len(theirs)
    report.needs_proofreading = sum(values["needs_proofreading"] for values in after.values())
    report.doubts = [
        Doubt(ref=values["ref"], page=values["page"], text=text)
        for values in after.values()
        for text in values["doubts"]
    ]
    _finish(plan, edition, report)
    if id(edition) in plan.edits:
        kept = {"cover": cover, "asked": edition.report.get("asked")}
        plan.put(edition, {"report": report.model_dump(mode="json") | kept})


def _correct(
    plan: Plan, place: Place, edition: Edition, rows: list[Row]
) -> tuple[Sections, Sections, Sections]:
    """The sections as the file has them, as the edition has them, and as it is to have them."""
    ours = sections_of(edition)
    base = last_said(edition, ours)
    known = [base, ours] if ours.keys() - base.keys() else [base]
    others = [other for other in place.editions if other != edition]
    theirs = identify(rows, known, others, edition.position[0], by_number=ours)
    settle_wordings(base, theirs)
    return theirs, ours, differences.plan_merge(plan, base, theirs, ours)


def _add(
    plan: Plan, place: Place, edition: Edition, rows: list[Row], report: EditionReport
) -> tuple[Sections, Sections, Sections]:
    """The sections as the file has them, as the edition before has them, and as this one is to have them."""
    start = edition.effective_date or today()
    earlier = place.in_force_on(start)
    draft = place.draft_after(earlier)
    # The edition in force comes first, since rulings cite its rules.
    sides = {one: _said_and_standing(one) for one in (earlier, draft) if one}
    mended = [one for one in sides if not (are_same(*sides[one]) or plan.options.overwrite)]
    known = [base for base, _ in sides.values()] if mended else []
    theirs = after = identify(rows, known, place.editions, start)
    for one in mended:
        base, standing = sides[one]
        settle_wordings(base, theirs)
        carrying, unfit = carry_mends(base, theirs, standing)
        edited = differences.edited_in(theirs, carrying) - differences.edited_in(theirs, after)
        carried = [values["ref"] for uid, values in (theirs | carrying).items() if uid in edited]
        if one is draft and not plan.options.draft:  # Nobody has approved them for readers.
            carried, unfit = [], carried + unfit
        else:
            after = carrying if after is theirs else merge_outlines(theirs, after, carrying).sections
        for refs, fate in ((carried, "carry over"), (unfit, "stay with that edition, so check these here")):
            if refs:
                report.warnings.append(f"Editors' changes to {one.label} {fate}: {', '.join(refs[:30])}.")
    ours = sides[earlier][1] if earlier else {}
    if earlier:
        report.compared_with, report.changes = earlier.label, differences.count_changes(ours, after)
    differences.show_differences(plan, ours, after)
    return theirs, ours, after


def _said_and_standing(edition: Edition) -> tuple[Sections, Sections]:
    ours = sections_of(edition)
    return last_said(edition, ours) if edition.source_id else ours, ours


def _plan_book(plan: Plan, book: Book, options: Options) -> None:
    asked = {"kind": options.book_kind, "language": options.language and clean_language(options.language)}
    changes = {name: value for name, value in asked.items() if value and value != getattr(book, name)}
    if book.pk is None:
        book.game = plan.game
        plan.add(book)
    elif changes and options.draft and book.is_public:
        message = f"{book} is published, so a draft import cannot change its {next(iter(changes))}."
        raise Conflict(message, code="not_a_draft")
    plan.put(book, changes)
    if id(book) in plan.edits:
        validate(book)


def _plan_pictures(plan: Plan, outline: Outline) -> None:
    plan.pictures += [*outline.pictures, *outline.icons.values()]
    symbols = {symbol.code: symbol for symbol in plan.game.symbols.all()} if outline.icons else {}
    for code, icon in outline.icons.items():
        if code in symbols:
            plan.restated.append(symbols[code])
        else:
            plan.add(Symbol(game=plan.game, code=code, picture=icon.digest), shown=False)


def _refuse_to_lose_content(edition: Edition, options: Options, holds: list[str]) -> None:
    known = edition.report.get("holds", [])
    if edition.is_public and not options.publish and (new := [hold for hold in holds if hold not in known]):
        raise Conflict(
            f"{edition} is published, and this file is not fit to correct it. {' '.join(new)}",
            code="content_missing",
            remedies=[Remedy("Correct it anyway", {"publish": True})],
        )


def _schedule(plan: Plan, edition: Edition, options: Options, report: EditionReport, withdraws: bool) -> None:
    """Date and publish it as the options say, unless they said so before and an editor has decided since."""
    last = edition.report.get("asked") or {
        "effective": edition.report.get("effective_date"),
        "draft": not edition.report.get("published", edition.published_at),
    }
    # A draft's correction does not unsay that it was to be published.
    is_draft = withdraws or (options.draft and (last["draft"] or not edition.published_at))
    asked = {"effective": as_json(options.effective) or last["effective"], "draft": is_draft}
    insists = options.publish or options.overwrite
    if options.effective and options.effective != edition.effective_date:
        if options.draft and edition.is_public:
            message = f"{edition} is published, so a draft import cannot change its date."
            raise Conflict(message, code="not_a_draft")
        if asked["effective"] != last["effective"] or insists:
            plan.put(edition, {"effective_date": options.effective})
        else:
            plan.show(edition, "kept", "effective_date", edition.effective_date, options.effective)
    if edition.effective_date:
        report.seems_older = ""
    if withdraws and (insists or not last["draft"]):
        plan.put(edition, {"status": Edition.Status.DRAFT.value})
    elif not options.draft and not edition.is_public:
        if edition.published_at and not (last["draft"] or options.publish):
            plan.show(edition, "kept", "status", edition.status, Edition.Status.PUBLISHED)
            plan.remedies.append(Remedy("Publish it again", {"publish": True}))
        elif (report.holds or report.seems_older) and not options.publish:
            asked["draft"] = True
            dating = Remedy("Give the day on which it took effect", needs="effective")
            plan.remedies += [dating] * bool(report.seems_older)
            plan.remedies.append(_PUBLISH_ANYWAY)
        else:
            plan.put(edition, publication(edition))
    if id(edition) in plan.edits:
        plan.put(edition, {"report": edition.report | {"asked": asked}})


def _describe(outline: Outline) -> EditionReport:
    return EditionReport(
        book="",
        edition="",
        holds=list(outline.holds),
        scheme=outline.scheme,
        terms=len(outline.glossary),
        coverage=outline.coverage,
        left_out=outline.left_out,
        dangling=outline.dangling,
        warnings=list(outline.warnings),
    )


def _finish(plan: Plan, edition: Edition, report: EditionReport) -> None:
    report.book, report.edition = edition.book.slug, edition.label
    report.published, report.effective_date = edition.is_public, edition.effective_date
    report.outcome = (
        "added" if edition.pk is None else "corrected" if plan.is_changed(edition) else "unchanged"
    )
    plan.editions.append((edition, report))
    plan.restated += [edition] * bool(edition.pk)
