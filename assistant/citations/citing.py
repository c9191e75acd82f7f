"""A citation for each kind of thing that an answer can rest on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from assistant.citations import Citation
from assistant.lookups.card_facts import Fact
from assistant.lookups.cards import Card, describe_cards
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.excerpts import excerpt_note, excerpt_url
from assistant.lookups.figures import describe_figures
from assistant.lookups.legality import Legality, standings
from assistant.lookups.patch_notes import PatchNote
from assistant.lookups.rulings import Ruling, describe_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import Term, describe_terms
from corpus import models
from corpus.folding import plain
from corpus.stats import written
from corpus.tree import Rule, standing, tree_of
from rulings.card_text import CardInForce
from rulings.in_force import RulesInForce
from rulings.models import Erratum as StoredErratum
from rulings.models import Ruling as StoredRuling

if TYPE_CHECKING:
    from assistant.search.matches import Match

MAX_CHARS = 3000  # of a whole rule
MAY_BE_MISREAD = "This text may have been misread from the file, and has not been proofread."
CHANGED_SINCE = "A text that this ruling cites has changed since the ruling was last checked."


def book_label(book: models.Book) -> str:
    """An optional book always says that it is one."""
    if not book.is_optional or book.kind in book.name.lower():
        return book.name
    return f"{book.name} ({'tournament rules' if book.kind == 'tournament' else book.kind})"


def cite_rule(
    scope: Scope,
    rule: Rule,
    pieces: Sequence[tuple[Rule, str]] | None = None,
    rules: RulesInForce | None = None,
) -> Citation:
    """It quotes the rule's own text, or else `pieces` of it and of the rules around it."""
    rules = rules or scope.rules
    edition = rules.edition_of(rule)
    pieces = [(rule, rules.wording(rule).text)] if pieces is None else pieces
    shown = list(dict.fromkeys(part for part, _ in pieces))
    errata = [erratum for part in shown for erratum, _ in rules.wording(part).errata]
    notes = [_erratum_note(erratum) for erratum in describe_errata(scope, errata, rules)]
    name = _short_name(rule, rules)
    if edition not in scope.rules.editions:
        name += f", edition {edition.label}"
        notes.append("This edition is not in force.")
    if any(part.is_doubtful for part in shown):
        notes.append(MAY_BE_MISREAD)
    return Citation(
        kind="section",
        **_placed(rule, rules),
        refs=[part.ref for part in shown],
        page=rule.page,
        title=" > ".join(part.title for part in [*rule.ancestors, rule] if part.title),
        label=f"{book_label(edition.book)} {rule.ref}",
        tag=f"[{name}]",
        quote="\n".join(text for _, text in pieces if text),
        note=" ".join(filter(None, notes)),
        url=scope.links.section(edition, rule.ref),
        authority="official",
        **_as_printed(scope, shown, rules),
    )


def cite_whole(scope: Scope, rule: Rule) -> tuple[Citation, list[Rule]]:
    """The rule with as many of its items as fit, and which rules those are."""
    parts = standing(rule.walk())
    pieces = [
        (part, scope.rules.wording(part).text or (part.title if part is not rule else "")) for part in parts
    ]
    room, shown = MAX_CHARS, list[tuple[Rule, str]]()
    for part, text in pieces:
        if shown and len(text) > room and room < MAX_CHARS:
            break
        shown.append((part, text if len(text) <= MAX_CHARS else text[:MAX_CHARS].rsplit(" ", 1)[0]))
        room -= len(text)
    citation = cite_rule(scope, rule, shown)
    if shown != pieces:
        citation.note = f"{citation.note} This is only its start: open the rule to read on.".strip()
    return citation, [part for part, _ in shown]


def cite_ruling(scope: Scope, ruling: Ruling) -> Citation:
    cited = [_rule(scope, cite.book, cite.ref) for cite in ruling.cites]
    about = ", ".join([*ruling.cards, *(_short_name(rule, scope.rules) for rule in cited if rule)][:4])
    name = " ".join(filter(None, [ruling.authority.capitalize(), "ruling", ruling.number]))
    return Citation(
        kind="ruling",
        id=str(ruling.id),
        **_placed(next(filter(None, cited), None), scope.rules),
        title=ruling.question or ruling.topic,
        label=f"{name} on {about}" if about else name,
        tag=f"[{ruling.authority} ruling {ruling.id}]",
        quote=ruling.answer,
        note=CHANGED_SINCE if ruling.needs_review else "",
        **ruling.model_dump(include={"url", "authority", "source_name", "source_url", "date"}),
    )


def cite_rulings_on(scope: Scope, rules: Sequence[Rule], most: int) -> list[Citation]:
    """Official ones first."""
    rows = list(rulings_in_force(scope).citing(rule.lineage_id for rule in rules)[:most])
    return [cite_ruling(scope, ruling) for ruling in describe_rulings(scope, rows)]


def cite_card(scope: Scope, card: Card) -> Citation:
    boxes = [written(card.type_line), card.text, *_fact_lines(card.facts)]
    for face in card.faces:
        if lines := _fact_lines(face.facts):
            boxes += [f"{face.name}: {lines[0]}" if face.name else lines[0], *lines[1:]]
    limits = [
        legality_sentence(entry) for entry in card.legality if entry.status not in ("legal", "not_legal")
    ]
    return Citation(
        kind="card",
        id=card.id,
        title=card.label,
        label=scope.game.piece_name.capitalize(),
        tag=_tag(card.label),
        quote="\n".join(filter(None, boxes)),
        note=" ".join(filter(None, [*map(_erratum_note, card.errata), *limits])),
        url=card.url,
        image_url=card.image_url,
        authority="official",
    )


def cite_erratum(scope: Scope, erratum: Erratum) -> Citation:
    """It quotes the new wording alone: the old is no longer the rule."""
    states = {
        "conflict": "It does not fit the text in force.",
        "revoked": "It has been revoked.",
        "upcoming": "It is not yet in force.",
    }
    return Citation(
        kind="erratum",
        id=str(erratum.id),
        **_placed(_rule(scope, erratum.book, erratum.ref), scope.rules),
        label=f"Erratum to {erratum.card or erratum.ref or erratum.cited_as}",
        tag=f"[erratum {erratum.id}]",
        quote=erratum.after,
        note=" ".join(filter(None, [erratum.note, states.get(erratum.state)])),
        authority="official",
        **erratum.model_dump(include={"url", "source_name", "source_url", "date"}),
    )


def cite_term(scope: Scope, term: Term) -> Citation:
    rule = _rule(scope, term.rule.book, term.rule.ref) if term.rule else None
    placed = _placed(rule, scope.rules)
    # Where a book's entries are its rules, the term is printed where its rule is.
    is_printed = rule and term.definition and plain(term.definition)[:80] in plain(rule.printed)
    own = next((edition for edition in scope.rules.editions if edition.book.slug == term.book), None)
    return Citation(
        kind="term",
        id=str(term.id),
        **placed | (_of_book(own) if own else {}),
        page=term.page,
        title=term.name,
        label=f"Glossary of {book_label(own.book)}" if own else "Glossary",
        tag=_tag(f"Glossary: {term.name}"),
        quote=term.definition or term.summary,
        note="An erratum has changed the rule that this entry repeats." if term.needs_review else "",
        url=term.url,
        authority="official" if own else None,
        **_as_printed(scope, [rule] if rule and is_printed else [], scope.rules),
    )


def cite_legality(scope: Scope, entry: Legality) -> Citation:
    later = f" from {entry.effective_date}" if entry.state != "in_force" else ""
    return Citation(
        kind="legality",
        id=entry.card_id,
        title=entry.card_label,
        label=f"Legality in {entry.format}",
        tag=_tag(f"legality of {entry.card_label} in {entry.format}{later}"),
        quote=f"{legality_sentence(entry)} {entry.reason}".strip(),
        url=scope.links.card(entry.card_id) if entry.card_id else scope.links.home(),
        authority="official",
        source_url=entry.source_url,
        date=entry.effective_date,
    )


def cite_standings(scope: Scope, entries: Sequence[Legality]) -> Citation:
    """One card's entries in several formats."""
    card = entries[0].card_label
    lines = [f"{card} is {row.standing} in {', '.join(row.formats)}." for row in standings(entries)]
    lines += [legality_sentence(entry) for entry in entries if entry.state != "in_force"]
    changes = {"label": "Legality", "tag": _tag(f"legality of {card}"), "source_url": "", "date": None}
    return cite_legality(scope, entries[0]).model_copy(update=changes | {"quote": "\n".join(lines)})


def cite_patch_note(note: PatchNote) -> Citation:
    return Citation(
        kind="patch_note",
        id=note.slug,
        title=note.title,
        label="Patch note",
        tag=f"[patch note {note.slug}]",
        quote="\n\n".join(filter(None, [note.summary, note.body])),
        authority="official",
        **note.model_dump(include={"url", "source_url", "date"}),
    )


def cite_match(scope: Scope, match: "Match") -> Citation:
    item = match.item
    if isinstance(item, Rule):
        return cite_rule(scope, match.passage.rule, [(one.rule, one.text) for one in match.passage.pieces])
    if isinstance(item, StoredRuling):
        return cite_ruling(scope, describe_rulings(scope, [item])[0])
    if isinstance(item, StoredErratum):
        return cite_erratum(scope, describe_errata(scope, [item])[0])
    if isinstance(item, CardInForce):
        return cite_card(scope, describe_cards(scope, [item.card], max_rulings=0)[0])
    return cite_term(scope, describe_terms(scope, [item])[0])


def sources_of(scope: Scope, match: "Match") -> list[Citation]:
    """`cite_match`, but with each rule of a passage by itself, so that a claim can cite just one."""
    pieces = match.passage.pieces
    return [cite_rule(scope, one.rule, [(one.rule, one.text)]) for one in pieces] or [
        cite_match(scope, match)
    ]


def legality_sentence(entry: Legality) -> str:
    verb, since = {"in_force": ("is", "since"), "upcoming": ("will be", "from"), "past": ("was", "from")}[
        entry.state
    ]
    when = f" {since} {entry.effective_date}" if entry.effective_date else ""
    return f"{entry.card_label} {verb} {entry.standing} in {entry.format}{when}."


def _tag(name: str) -> str:
    return f"[{name.replace('[', '(').replace(']', ')')}]"


def _rule(scope: Scope, book: str | None, ref: str | None) -> Rule | None:
    trees = [tree_of(edition) for edition in scope.rules.editions if edition.book.slug == book]
    return trees[0].by_ref.get(ref or "") if trees else None


def _short_name(rule: Rule, rules: RulesInForce) -> str:
    """Its number, after its book's name if that book is optional or another has the same number."""
    book = rules.edition_of(rule).book
    shared = sum(rule.ref in tree_of(edition).by_ref for edition in rules.editions) > 1
    return f"{book_label(book)} {rule.ref}" if shared or book.is_optional else rule.ref


def _placed(rule: Rule | None, rules: RulesInForce) -> dict[str, Any]:
    return {"ref": rule.ref, "trail": rule.trail, **_of_book(rules.edition_of(rule))} if rule else {}


def _as_printed(scope: Scope, shown: Sequence[Rule], rules: RulesInForce) -> dict[str, Any]:
    if not shown:
        return {}
    edition = rules.edition_of(shown[0])
    figures = {one.url: one for part in shown for one in describe_figures(scope, edition, part)}
    excerpt = excerpt_url(scope, edition, shown)
    return {
        "figures": list(figures.values()),
        "excerpt_url": excerpt,
        "excerpt_note": excerpt_note(rules, shown) if excerpt else "",
        "doubtful": any(part.is_doubtful for part in shown),
    }


def _of_book(edition: models.Edition) -> dict[str, Any]:
    book = edition.book
    return {"book": book.slug, "book_name": book.name, "book_kind": book.kind, "edition": edition.label}


def _erratum_note(erratum: Erratum) -> str:
    dated = f" of {erratum.date}" if erratum.date else ""
    return {
        "applied": f"Corrected by an erratum{dated}.",
        "conflict": f"An erratum{dated} does not fit this text, and reads: {erratum.after}",
    }.get(erratum.state, "")


def _fact_lines(facts: Sequence[Fact]) -> list[str]:
    """Without flavour text, which is no rule."""
    boxes = [f"{fact.label}: {fact.value}" for fact in facts if fact.kind == "text"]
    stats = "; ".join(f"{fact.label}: {fact.value}" for fact in facts if fact.kind not in ("text", "flavour"))
    return [*boxes, *filter(None, [stats])]
