"""Search over a game's rules, errata, rulings, cards and terms."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import BaseModel, Field

from assistant.lookups.rulings import Authority, describe_rulings
from assistant.lookups.scope import Scope
from assistant.search.turns import turn
from corpus.errors import InvalidInput
from corpus.models import Book, Term
from corpus.naming import find_book
from corpus.stats import written
from corpus.tree import Rule
from rulings.card_text import CardInForce
from rulings.glossary import GlossaryChecker
from rulings.models import Erratum, Ruling

if TYPE_CHECKING:
    from assistant.search.matches import Match
    from assistant.search.retrieval import Outcome

MAX_QUERY = 1000
MAX_K = 50
MAX_RULING = 2000  # of a longer answer, a hit shows the start, the part that matched and the end

Kind = Literal["section", "ruling", "erratum", "card", "term"]

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class Part(BaseModel):
    ref: str
    label: str = Field(description="Its number as printed.")
    text: str = Field(description="Its text in force, or a stretch of it if it is long.")
    page: int | None
    url: str


class Hit(BaseModel):
    kind: Kind
    id: str | None = Field(None, description="Of the ruling, erratum, card or term.")
    ref: str | None = Field(
        None, description="The first rule that it shows, or else the one that it concerns."
    )
    refs: list[str] = Field([], description="Every section whose text it shows.")
    trail: list[str] = Field([], description="The refs of the ancestors of `ref`, from the top.")
    book: str | None = None
    edition: str | None = None
    title: str = Field(description="The headings above a passage, a ruling's question, or a name.")
    text: str = Field(description="In force, with errata applied.")
    truncated: bool = Field(False, description="A long ruling is cut where its text has […].")
    parts: list[Part] = Field([], description="A section hit's text, rule by rule.")
    page: int | None = None
    url: str
    image_url: str | None = Field(None, description="Of a card's picture.")
    authority: Authority | None = Field("official", description="Null for a term that is in no book.")
    cites: list[str] = Field([], description="The rules that a ruling cites, under today's numbers.")
    cards: list[str] = Field([], description="The cards that a ruling or erratum is about.")
    source_name: str = ""
    needs_review: bool = Field(
        False, description="A text that the ruling or term rests on has changed since it was checked."
    )
    score: float = Field(description="Higher is better. It compares hits within one search only.")


class SearchResults(BaseModel):
    results: list[Hit]
    corrected: str | None = Field(None, description="The query as it was understood, if it was respelled.")
    notice: str | None = Field(None, description="Says so if the search went without a model.")


def search(
    scope: Scope,
    query: str,
    k: int = 6,
    kinds: Collection[str] | None = None,
    prefer_books: Sequence[Book | str] | None = None,
) -> SearchResults:
    """The `k` best hits."""
    outcome = retrieve(scope, query, k, kinds, prefer_books)
    corrected = outcome.query.corrected
    return SearchResults(
        results=describe_matches(scope, outcome.matches),
        corrected=corrected if corrected != clean_query(query) else None,
        notice=outcome.notice or None,
    )


def retrieve(
    scope: Scope,
    query: str,
    k: int = 6,
    kinds: Collection[str] | None = None,
    prefer_books: Sequence[Book | str] | None = None,
    *,
    strategy: str = "reranked",
    without_rulings: Collection[int] = (),
) -> "Outcome":
    """`search`, with the evidence behind each hit. The last two are for comparing ways to search."""
    # Imported here so that a command that does not search does not load NumPy.
    from assistant.search.retrieval import Request, Search
    from assistant.search.scoring import Strategy

    text = clean_query(query)
    if not 1 <= k <= MAX_K:
        raise InvalidInput(f"k must be between 1 and {MAX_K}, not {k}.")
    for name, values, choices in (
        ("kind", kinds or (), get_args(Kind)),
        ("strategy", [strategy], list(Strategy)),
    ):
        if unknown := [value for value in values if value not in choices]:
            raise InvalidInput(f"{name} must be one of {', '.join(choices)}, not “{unknown[0][:40]}”.")
    request = Request(
        text=text,
        rules=scope.rules,
        editions=scope.editions,
        k=k,
        kinds=kinds or get_args(Kind),
        only_book=scope.book,
        prefer_books=[
            find_book(scope.game, book) if isinstance(book, str) else book for book in prefer_books or ()
        ],
        chosen_books=scope.in_play or (),
        strategy=Strategy(strategy),
        without_rulings=without_rulings,
    )
    with turn() as hurried:
        return Search(request).run(hurried=hurried)


def clean_query(query: str) -> str:
    text = " ".join(_UNPRINTABLE.sub(" ", query).split())
    if not text:
        raise InvalidInput("The query is empty. Type a question, some words or a rule's number.")
    if len(text) > MAX_QUERY:
        raise InvalidInput(
            f"The query has {len(text):,} characters, and the limit is {MAX_QUERY:,}. Shorten it."
        )
    return text


def describe_matches(scope: Scope, matches: Sequence["Match"]) -> list[Hit]:
    """A hit for each, in the same order."""
    rows = [match.item for match in matches if isinstance(match.item, Ruling)]
    rulings = {ruling.id: ruling for ruling in describe_rulings(scope, rows)}
    glossary = GlossaryChecker(scope.rules)
    hits = []
    for match in matches:
        item, passage, links = match.item, match.passage, scope.links
        fields: dict[str, Any] = {"kind": match.kind, "score": round(match.score, 3)}
        fields |= {"title": passage.heading, "text": passage.body}
        if isinstance(item, Rule):
            fields |= _section(scope, match)
        elif isinstance(item, Ruling):
            ruling = rulings[item.pk]
            cited = [scope.rules.locate(one.lineage_id) for one in item.citations.all() if one.kind == "rule"]
            fields |= _placed(scope, next(filter(None, cited), None))
            fields |= ruling.model_dump(include={"authority", "cards", "source_name", "needs_review", "url"})
            fields |= {"id": str(item.pk), "cites": [cite.ref for cite in ruling.cites if cite.ref]}
            fields["title"] = (
                f"{item.number} {item.question or item.topic or ', '.join(ruling.cards)}".strip()
            )
            fields["text"] = _abridged(item.answer, passage.body)
            fields["truncated"] = fields["text"] != item.answer
        elif isinstance(item, Erratum):
            fields |= _placed(scope, scope.rules.locate(item.lineage_id))
            fields |= {"id": str(item.pk), "url": links.erratum(item.pk), "source_name": item.source_name}
            fields["cards"] = [scope.rules.label(item.card)] if item.card else []
        elif isinstance(item, CardInForce):
            shown = scope.rules.stats.shown(dict(item.extra_text), is_box=True)
            boxes = [
                written(item.type_line),
                item.text,
                *(f"{box.label}: {text}" for box, text in shown if box.kind != "flavour"),
            ]
            fields |= {"id": item.card.code, "url": links.card(item.card.code), "title": item.label}
            fields["text"] = "\n".join(filter(None, boxes))
            fields["image_url"] = links.card_picture(item.card)
        else:
            fields |= _term(scope, item) | {"needs_review": bool(glossary.doubts(item))}
        hits.append(Hit(**fields))
    return hits


def _abridged(answer: str, matched: str) -> str:
    """A verdict comes first or last, so both ends stay."""
    from assistant.search.passages import cut

    if len(answer) <= MAX_RULING:
        return answer
    stretches = cut(answer)
    kept = sorted({0, len(stretches) - 1, stretches.index(matched) if matched in stretches else 0})
    if len(kept) == len(stretches):
        return answer
    return "\n\n".join(
        stretches[at] if at - 1 in kept or not at else f"[…]\n\n{stretches[at]}" for at in kept
    )


def _placed(scope: Scope, rule: Rule | None) -> dict[str, Any]:
    if rule is None:
        return {}
    edition = scope.rules.edition_of(rule)
    return {"ref": rule.ref, "trail": rule.trail, "book": edition.book.slug, "edition": edition.label}


def _section(scope: Scope, match: "Match") -> dict[str, Any]:
    rule = match.passage.rule
    edition = scope.rules.edition_of(rule)
    parts = [
        Part(
            ref=piece.rule.ref,
            label=piece.rule.label,
            text=piece.text,
            page=piece.rule.page,
            url=scope.links.section(edition, piece.rule.ref),
        )
        for piece in match.passage.pieces
    ]
    refs = list(dict.fromkeys(part.ref for part in parts))
    url = scope.links.section(edition, rule.ref)
    return _placed(scope, rule) | {"refs": refs, "parts": parts, "page": rule.page, "url": url}


def _term(scope: Scope, term: Term) -> dict[str, Any]:
    fields = _placed(scope, scope.rules.locate(term.lineage_id))
    fields |= {"id": str(term.pk), "title": term.name, "page": term.page, "url": scope.links.term(term.pk)}
    for edition in scope.rules.editions:
        if edition.pk == term.edition_id:
            return fields | {"book": edition.book.slug, "edition": edition.label}
    return fields | {"authority": None}
