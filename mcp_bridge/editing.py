"""The editors' tools for rulings. Whatever the caller's role, they make only drafts."""

import datetime
from typing import Annotated, Literal

from django.urls import reverse
from pydantic import Field

from assistant.editing import review, rulings
from assistant.lookups.paging import Window
from assistant.lookups.rulings import Authority, Cite
from assistant.tools import Call, Tool, tool
from assistant.tools.replies import MOST_ITEMS, Compact, Limit, Offset, Reply, fitting, page_hint
from mcp_bridge.importing import get_imports, ingest_local, ingest_remote
from mcp_bridge.preparing import list_unprepared_passages, save_prepared_questions
from mcp_bridge.visits import Visit

WRITING = {"ingest_rulebook", "propose_ruling", "save_prepared_questions"}


class Proposal(Reply):
    id: int
    status: str
    cites: list[Cite] = []
    cards: list[str] = []
    admin_url: str = Field(description="Where an editor reads and publishes it.")


class Waiting(Compact):
    kind: Literal["ruling", "erratum", "term"]
    id: int
    why: Literal["text_changed", "does_not_fit", "in_review", "draft"]
    question: str = ""
    answer: str = ""
    doubts: list[review.Doubt] = []
    admin_url: str


class Queue(Reply):
    count: int
    results: list[Waiting]


@tool("Proposing a ruling", takes=("game", "book"))
def propose_ruling(
    call: Call,
    answer: Annotated[str, Field(min_length=1, max_length=50_000, description="The ruling itself.")],
    question: Annotated[str, Field(max_length=5000, description="The question that it answers.")] = "",
    rules: Annotated[
        list[str] | None, Field(max_length=100, description="The refs of the rules that it interprets.")
    ] = None,
    cards: Annotated[
        list[str] | None, Field(max_length=100, description="The cards that it concerns, by name or id.")
    ] = None,
    authority: Annotated[
        Authority, Field(description="official only if the publisher or league said it.")
    ] = "community",
    topic: Annotated[str, Field(description="A heading to file it under.")] = "",
    source_name: Annotated[str, Field(description="Who said it, or where.")] = "",
    source_url: Annotated[str, Field(description="Where it can be read.")] = "",
    date: Annotated[
        datetime.date | None, Field(description="When it was made. Its refs mean that day's editions.")
    ] = None,
    submit: Annotated[bool, Field(description="Mark the draft as ready for an editor's review.")] = False,
) -> Proposal:
    """Use this to record a ruling that the user gives or approves, after search_rules has shown that it is
    new. Saves a draft, hidden from the public until an editor publishes it, and returns its id and address in
    the admin. An unknown rule or card is an error that suggests near ones, and nothing is saved.
    """
    proposed = rulings.NewRuling(
        question=question,
        answer=answer,
        rules=rules or [],
        cards=cards or [],
        authority=authority,
        topic=topic,
        source_name=source_name,
        source_url=source_url,
        date=date,
        status="in_review" if submit else "draft",
        reason="Proposed over MCP",
    )
    saved = rulings.write_ruling(call.scope, proposed)
    return Proposal.of(saved, admin_url=_admin_url(call, "ruling", saved.id))


@tool("Reading the review queue", takes=("game",))
def list_review_queue(call: Call, offset: Offset = 0, limit: Limit = 20) -> Queue:
    """Use this for what waits for an editor. Returns rulings whose cited text has changed, with the wording
    then and now; errata that do not fit their text; terms that an erratum has outdated; and then unpublished
    rulings. An editor settles each in the admin. With nothing waiting, the list is empty.
    """
    window = Window(offset, min(limit, MOST_ITEMS))
    doubted = review.list_review(call.scope, window)
    drafts = rulings.list_unpublished(call.scope, Window(max(offset - doubted.count, 0), window.limit))
    waiting = [_doubted(call, item) for item in doubted.results] + [
        Waiting.of(one, kind="ruling", why=one.status, admin_url=_admin_url(call, "ruling", one.id))
        for one in drafts.results
    ]
    shown, count = fitting(waiting[: window.limit]), doubted.count + drafts.count
    return Queue(count=count, results=shown, more=page_hint(len(shown), count, offset, "Nothing is waiting."))


def editors_tools(visit: Visit) -> list[Tool]:
    if not visit.editing:
        return []
    importing = [ingest_local if visit.local else ingest_remote, get_imports]
    return [*importing, propose_ruling, list_review_queue, list_unprepared_passages, save_prepared_questions]


def _doubted(call: Call, item: review.ReviewItem) -> Waiting:
    subject = item.ruling or item.erratum or item.term
    assert subject
    return Waiting.of(
        subject,
        kind=item.kind,
        why="does_not_fit" if item.erratum else "text_changed",
        doubts=item.doubts,
        admin_url=_admin_url(call, item.kind, subject.id),
    )


def _admin_url(call: Call, kind: str, pk: int) -> str:
    app = "corpus" if kind == "term" else "rulings"
    return call.scope.links.root + reverse(f"admin:{app}_{kind}_change", args=[pk])
