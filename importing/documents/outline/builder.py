"""The steps from a document's lines to its outline."""

from collections import Counter
from dataclasses import replace

from corpus.language import detect_language
from corpus.refs import RefEntry, RefIndex
from importing.documents.outline import drafts as drafting
from importing.documents.outline.accounting import account
from importing.documents.outline.candidates import Candidate, find_candidates
from importing.documents.outline.contents import without_contents
from importing.documents.outline.doubts import raise_doubts
from importing.documents.outline.drafts import Draft, each
from importing.documents.outline.figures import place_figures
from importing.documents.outline.glossary import find_glossaries, take_entries
from importing.documents.outline.labels import HUNDREDS, PATH
from importing.documents.outline.naming import Namer
from importing.documents.outline.nodes import DanglingReference, Node, Outline, walk
from importing.documents.outline.paragraphs import Joiner
from importing.documents.outline.prose import could_be_title, is_title_case
from importing.documents.outline.regrouping import regroup
from importing.documents.outline.sequence import Start, choose_starts
from importing.documents.outline.typography import Typography
from importing.documents.outline.weights import Look
from importing.documents.outline.wording import node_of
from importing.documents.readers.lines import ICON, Document, LeftOut, Line
from importing.documents.readers.sizes import check_sections

_MOST_WARNINGS = 20


def build_outline(document: Document) -> Outline:
    outline = Outline([], document.title, warnings=list(document.warnings), holds=list(document.holds))
    outline.pdfs = document.pdfs
    text = "\n".join(line.text for line in document.lines)
    outline.language = document.language or detect_language(text)
    joiner, typography = Joiner(document), Typography(document)
    lines, rejected = without_contents(document.lines, typography)
    lines = regroup(lines, typography, joiner, document.wrapped)
    roots, misfits = _draft(_with_back_cover(lines, rejected, typography), typography, document.wrapped)
    glossaries = find_glossaries(roots, joiner)
    roots = drafting.unwrap(roots, spared=glossaries)
    printed_title = _printed_title(roots)
    roots, titles = _without_titles(roots)
    # A cover's largest type may be a single word of the title, and a file's own title is often a draft's.
    is_whole = printed_title.count(" ") > 1 or not document.pages
    outline.title = (printed_title if is_whole else "") or document.title or printed_title
    rejected += [LeftOut("title", title) for title in titles if title != outline.title]
    roots = drafting.split_unheaded(roots)

    nodes = {draft: node_of(draft, joiner) for draft in each(roots)}
    namer = Namer(roots, {draft: node.title for draft, node in nodes.items()})
    for draft, node in nodes.items():
        node.ref, node.children = namer.refs[draft], [nodes[child] for child in draft.children]
    outline.roots = [nodes[root] for root in roots]
    outline.scheme = _scheme(roots)
    for draft, number in namer.repeated.items():
        misfits.append(f"The number {number} is used twice. The second is cited as {nodes[draft].ref}.")
        nodes[draft].doubts.append(misfits[-1])
    outline.warnings += misfits[:_MOST_WARNINGS]
    if len(misfits) > _MOST_WARNINGS:
        outline.warnings.append(
            f"{len(misfits) - _MOST_WARNINGS:,} more numbers are repeated or out of order."
        )
    outline.holds += raise_doubts(roots, nodes, document, rejected)
    outline.pictures = place_figures(
        nodes, document, {item.page for item in rejected if item.reason != "title"}
    )
    outline.icons = {code: document.icons[code] for code in ICON.findall(text) if code in document.icons}

    index = RefIndex(RefEntry(n.ref, n.label, n.title, p.ref if p else None) for n, p in walk(outline.roots))
    outline.dangling = _dangling(outline.roots, index)
    holders = [nodes[draft] for draft in glossaries]
    outline.glossary = take_entries(outline.roots, holders, index)
    remaining = {node for node, _ in walk(outline.roots)}
    rejected += [LeftOut("title", node.title, node.page) for node in holders if node not in remaining]
    in_sections = {node.ref for holder in holders for node, _ in walk(holder.children)}
    alone = [entry for entry in outline.glossary if entry.defining_ref not in in_sections]
    terms = (text for entry in alone for text in (entry.name, entry.definition))
    account(outline, document, rejected, [outline.title, *terms])
    return outline


def _with_back_cover(lines: list[Line], rejected: list[LeftOut], typography: Typography) -> list[Line]:
    """What follows the index, such as a summary under a pictured heading, is no part of the credits."""
    page = lines[-1].page
    if (
        not page
        or max((item.page or 0 for item in rejected if item.reason == "index"), default=-1) != page - 1
    ):
        return lines
    start = next(n for n, line in enumerate(lines) if line.page == page)
    if typography.heading(lines, start):
        return lines
    return [*lines[:start], Line(f"Page {page}", page, heading=1, starts_block=True), *lines[start:]]


def _draft(lines: list[Line], typography: Typography, wrapped: bool) -> tuple[list[Draft], list[str]]:
    candidates = find_candidates(lines, typography, wrapped)
    check_sections(len(candidates))
    starts = choose_starts(candidates)
    misfits = _misfits(lines, candidates, starts)
    lines = [
        replace(line, doubts=(*line.doubts, misfits[n])) if n in misfits else line
        for n, line in enumerate(lines)
    ]
    roots = drafting.assemble(lines, starts, drafting.picture_pages(lines, starts))
    drafting.name_chapters(roots)
    drafting.flatten_steps(roots)
    for root in roots:
        drafting.lift_closing_text(root)
    return drafting.fold_empty_headings(roots), list(misfits.values())


def _misfits(lines: list[Line], candidates: list[Candidate], starts: list[Start]) -> dict[int, str]:
    """Numbers that start a paragraph as a rule's would, and do not fit the sequence, by their lines."""
    chosen = {start.candidate.line: start for start in starts}
    if not any(start.reading and start.reading.style == PATH for start in starts):
        return {}
    misfits = {}
    for candidate in candidates:
        label, start = candidate.label, chosen.get(candidate.line)
        if label and label.is_path:
            page = lines[candidate.line].page
            place = f"{label.text} on page {page}" if page else label.text
            if start and start.out_of_order:
                misfits[candidate.line] = f"The number {place} is out of order. Check it for a misprint."
            elif not start and candidate.evidence >= Look.OPENS_PARAGRAPH:
                misfits[candidate.line] = (
                    f"The number {place} does not fit the sequence, so it stays in the text before it."
                )
    return misfits


def _printed_title(roots: list[Draft]) -> str:
    first = roots[0]
    if first.label or first.children or _heads_a_figure(first, roots):
        return ""
    if first.is_heading:
        page = first.lines[0].page
        cover = [root for root in roots[1:3] if page and root.is_heading and root.lines[0].page == page]
        if len(first.lines) == 1 and cover and cover[0].rank > first.rank and page != roots[-1].lines[0].page:
            return cover[0].lines[0].text  # the author's name stands above it
        stands_alone = len(first.lines) == 1 or all(
            (first.rank, first.lines[0].size) > (root.rank, root.lines[0].size) for root in roots[1:]
        )
        return first.lines[0].text if stands_alone and (first.rank > 0.5 or len(first.lines) == 1) else ""
    largest = max(line.size for line in first.lines)
    title = (
        " ".join(line.text for line in first.lines if line.size == largest)
        if first.name
        else first.lines[0].text
    )
    return title if could_be_title(title) and is_title_case(title) else ""


def _without_titles(roots: list[Draft]) -> tuple[list[Draft], list[str]]:
    """Headings over nothing before the first rule are the book's title, and no section."""
    kept: list[Draft] = []
    titles: list[str] = []
    begun = False
    for root in roots:
        begun |= bool(root.label or root.children)
        if (
            not begun
            and len(root.lines) == 1
            and (root.is_heading or is_title_case(root.lines[0].text[:200]))
            and could_be_title(root.lines[0].text)
            and not _heads_a_figure(root, roots)
        ):
            titles.append(root.lines[0].text)
        else:
            kept.append(root)
    return (kept, titles) if kept else (roots, [])


def _heads_a_figure(root: Draft, roots: list[Draft]) -> bool:
    """A heading over only a picture is a section, unless it is on the cover or outranks those of sections."""
    line = root.lines[0]
    if not (root.is_heading and len(root.lines) == 1 and line.figures) or (root is roots[0] and line.page):
        return False
    sections = [other for other in roots if other.is_heading and (other.children or len(other.lines) > 1)]
    return any(other.rank >= root.rank and (line.page != 1 or other.lines[0].page == 1) for other in sections)


def _dangling(roots: list[Node], index: RefIndex) -> list[DanglingReference]:
    found = (
        DanglingReference(node.ref, text[reference.start : reference.end])
        for node, _ in walk(roots)
        for text in (node.text, *node.examples)
        for reference in index.references(text, within=node.ref)
        if reference.ref is None
    )
    return list(dict.fromkeys(found))


def _scheme(roots: list[Draft]) -> str:
    kinds: Counter[str] = Counter()
    for draft in each(roots):
        if draft.label and draft.label.word and draft.style != PATH:
            kinds["worded levels"] += 1
        elif draft.label and draft.style == PATH:
            kinds["dotted numbers" if "." in draft.label.number else "compound numbers"] += bool(
                draft.label.text
            )
        elif draft.label:
            kinds["numbers" if draft.style == HUNDREDS or "1" in draft.style else "letters"] += 1
    if kinds.total():
        common = [kind for kind, count in kinds.items() if count >= 0.05 * kinds.total()]
        return " and ".join(kind for kind in common if kind != "numbers" or len(common) == 1)
    if any(draft.is_heading for draft in each(roots)):
        return "headings"
    return "pages" if roots[0].lines[0].page else "paragraphs"
