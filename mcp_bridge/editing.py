"""Which tools an editor's agent has, and the review queue."""

from typing import Annotated, Literal

from django.urls import reverse
from pydantic import Field

from assistant.editing import review, rulings
from assistant.lookups.paging import Window
from assistant.tools import Call, Tool, tool
from assistant.tools.replies import Compact, Limit, Offset, Reply, fitting, page_hint
from mcp_bridge.importing import get_imports, ingest_local, ingest_remote
from mcp_bridge.inbox import list_inbox
from mcp_bridge.preparing import list_unprepared_passages, save_prepared_questions
from mcp_bridge.proposing import propose_changes, propose_ruling
from mcp_bridge.visits import Visit

_FOR_A_PERSON = (
    "An erratum or a term takes no proposal, and its id is not a ruling's: give the editor its admin_url."
)


class Waiting(Compact):
    kind: Literal["ruling", "erratum", "term"]
    id: int
    why: Literal["text_changed", "does_not_fit", "guess", "in_review", "draft"]
    question: str = ""
    answer: str = ""
    name: str = ""
    after: str = ""
    doubts: list[review.Doubt] = []
    admin_url: str


class Queue(Reply):
    count: int
    results: list[Waiting]


@tool("Reading the review queue", takes=("game", "book"))
def list_review_queue(
    call: Call,
    edition: Annotated[
        str, Field(description="A draft or upcoming edition's label, to review against it.")
    ] = "",
    offset: Offset = 0,
    limit: Limit = 20,
) -> Queue:
    """Use this for what waits for an editor. Returns rulings whose cited text has changed, with the wording
    then and now; errata that do not fit their text; terms that an erratum has outdated; guesses, which cite
    no rule but read like a changed one; and then unpublished rulings. `book` only tells editions apart.
    """
    window = Window(offset, limit)
    doubted = review.list_review(call.scope, window, edition)
    drafts = rulings.list_unpublished(call.scope, Window(max(offset - doubted.count, 0), window.limit))
    waiting = [_doubted(call, item) for item in doubted.results] + [
        Waiting.of(one, kind="ruling", why=one.status, admin_url=_admin_url(call, "ruling", one.id))
        for one in drafts.results
    ]
    shown, count = fitting(waiting[: window.limit]), doubted.count + drafts.count
    reply = Queue(
        count=count, results=shown, more=page_hint(len(shown), count, offset, "Nothing is waiting.")
    )
    return reply.add_hint(_FOR_A_PERSON) if any(one.kind != "ruling" for one in shown) else reply


def editors_tools(visit: Visit) -> list[Tool]:
    if not visit.editing:
        return []
    importing = [ingest_local if visit.local else ingest_remote, get_imports]
    proposing = [propose_ruling, propose_changes, list_review_queue, list_inbox]
    return [*importing, *proposing, list_unprepared_passages, save_prepared_questions]


def _doubted(call: Call, item: review.ReviewItem) -> Waiting:
    subject = item.ruling or item.erratum or item.term
    assert subject
    kind = "ruling" if item.ruling else item.kind
    return Waiting.of(
        subject,
        kind=kind,
        why={"erratum": "does_not_fit", "guess": "guess"}.get(item.kind, "text_changed"),
        doubts=item.doubts,
        admin_url=_admin_url(call, kind, subject.id),
    )


def _admin_url(call: Call, kind: str, pk: int) -> str:
    app = "corpus" if kind == "term" else "rulings"
    return call.scope.links.root + reverse(f"admin:{app}_{kind}_change", args=[pk])
