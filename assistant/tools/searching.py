"""The search tool."""

from itertools import accumulate
from typing import Annotated

from pydantic import Field

from assistant.citations.citing import cite_match, sources_of
from assistant.lookups import search
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import MAX_TEXT, Compact, Reply, fitting, part_of
from corpus.tree import Rule
from rulings.models import Citation

MAX_REPLY = 40_000  # The caller has asked for `k` hits, and each is short.
MAX_WHOLE_RULE = 8_000


@part_of(search.Hit, always="kind url score", given="book edition title page authority source_name cards")
class Hit(Compact):
    id: str | None = Field(default=None, description="Of a ruling, erratum, card or term.")
    ref: str | None = Field(default=None, description="The first rule that it shows, or that it concerns.")
    refs: list[str] = Field(default=[], description="Every rule whose text it shows.")
    section_id: str | None = Field(default=None, description="The whole rule that it is in, for get_section.")
    trail: list[str] = Field(default=[], description="The refs above `ref`, from the top.")
    book_kind: str | None = Field(default=None, description="Given for an expansion or tournament rules.")
    text: str = Field(description="In force, errata applied. Of several rules, each starts with its ref.")
    truncated: bool = Field(default=False, description="Cut at […]. list_rulings has all of it.")
    note: str = Field(default="", description="Errata, bans, or that a ruling may be out of date.")
    cites: list[str] = Field(default=[], description="The rules that a ruling cites.")
    ruling_count: int = Field(default=0, description="Rulings on these rules. get_section gives them.")


class Hits(Reply):
    results: list[Hit]
    corrected: str | None = Field(default=None, description="The query as understood, if it was respelled.")
    notice: str = ""


@tool("Searching the rules", core=True)
def search_rules(
    call: Call,
    query: Annotated[str, Field(description="A question, some words, a name or a rule's number.")],
    k: Annotated[int, Field(ge=1, le=search.MAX_K, description="How many hits.")] = 6,
    kinds: Annotated[list[search.Kind] | None, Field(description="Only hits of these kinds.")] = None,
    prefer_books: Annotated[
        list[str] | None,
        Field(max_length=20, description="Books to rank higher, in this order, without leaving out others."),
    ] = None,
) -> Hits:
    """Start here for any rules question. Searches the rules, errata, rulings, cards and glossary by meaning
    and by keyword, and returns the best passages with their text in force, ref, page and authority. Pass the
    best hits' `section_id` to get_section for the whole rule with its errata and rulings. The nearest
    passages come back even when none answers: then search again in the rulebook's own words, or say that
    the rules don't cover it.
    """
    scope = call.scope
    found = search.retrieve(scope, query, k, kinds, prefer_books)
    rulings = _rulings_by_rule(
        scope, [piece.rule.lineage_id for one in found.matches for piece in one.passage.pieces]
    )
    hits = []
    for match, hit in zip(found.matches, search.describe_matches(scope, found.matches), strict=True):
        source, pieces = cite_match(scope, match), match.passage.pieces
        marked = "\n".join(f"[{part.ref}] {part.text}" for part in hit.parts) if len(hit.refs) > 1 else ""
        # An agent cannot follow a link as a reader does, so it gets all of a ruling that fits.
        whole = source.quote if hit.truncated and len(source.quote) <= MAX_TEXT else ""
        shown = Hit.of(
            hit,
            text=marked or whole or hit.text,
            truncated=hit.truncated and not whole,
            section_id=_whole_rule(pieces[0].rule).ref if pieces else hit.ref,
            note=source.note,
            book_kind=source.book_kind if source.book_kind != "core" else None,
            ruling_count=len({pk for piece in pieces for pk in rulings.get(piece.rule.lineage_id, [])}),
        )
        hits.append(shown.citing(*sources_of(scope, match)))
    corrected = found.query.corrected
    reply = Hits(
        results=fitting(hits, MAX_REPLY),
        corrected=corrected if corrected != search.clean_query(query) else None,
        notice=found.notice,
    )
    if len(reply.results) < len(hits):
        reply.add_hint(f"Only the best {len(reply.results)} hits fit. Narrow the search with kinds or book.")
    return (
        reply if hits else reply.add_hint("Nothing was found. Try other words, or browse with list_sections.")
    )


def _whole_rule(rule: Rule) -> Rule:
    """The nearest with a heading, for its exceptions and penalties, unless that is a long chapter."""
    while not rule.title and rule.parent and _is_short(rule.parent):
        rule = rule.parent
    return rule


def _is_short(rule: Rule) -> bool:
    return all(size <= MAX_WHOLE_RULE for size in accumulate(len(part.printed) for part in rule.walk()))


def _rulings_by_rule(scope: Scope, lineages: list[int]) -> dict[int, list[int]]:
    cited = Citation.objects.filter(kind="rule", lineage__in=lineages, ruling__in=rulings_in_force(scope))
    found: dict[int, list[int]] = {}
    for lineage, ruling in cited.values_list("lineage", "ruling"):
        found.setdefault(lineage, []).append(ruling)
    return found
