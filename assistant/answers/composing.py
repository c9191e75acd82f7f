"""Putting an answer together from citations, in words that make no claim of their own."""

from collections.abc import Sequence

from assistant.answers.result import Answer, Choice, Status
from assistant.citations import Citation
from assistant.citations.whole_rules import best_in_full
from assistant.lookups.scope import Scope

NOT_COVERED = "The rules do not seem to cover this."
CLOSEST = "These are the closest rules, the best match first."
MAY_NOT_COVER = "The rules may not cover this: nothing in them matches it closely."


def compose(
    status: Status,
    lead: str = "",
    citations: Sequence[Citation] = (),
    *,
    choices: Sequence[Choice] = (),
    notice: str = "",
) -> Answer:
    """The text is the lead, then each citation in full. Those of `not_covered` are only named."""
    quoted = [as_text(citation) for citation in citations]
    if status == "not_covered" and citations:
        quoted = ["\n".join(f"Nearest: {heading(citation)}" for citation in citations)]
    offered = "\n".join(f"- {choice.label}" for choice in choices if not quoted)
    return Answer(
        status=status,
        stage="",
        text="\n\n".join(filter(None, [lead, *quoted, offered])),
        lead=lead,
        citations=list(citations),
        choices=list(choices),
        notice=notice,
    )


def nearest(scope: Scope, citations: Sequence[Citation], *, weak: bool = False) -> Answer:
    """The `closest` answer to a search. `citations` are the best first."""
    answer = compose("closest", MAY_NOT_COVER if weak else CLOSEST, best_in_full(scope, citations))
    answer.weak = weak
    return answer


def as_text(citation: Citation) -> str:
    return "\n".join(
        filter(None, [heading(citation), citation.quote, *figure_lines(citation), citation.note])
    )


def figure_lines(citation: Citation) -> list[str]:
    return [" ".join(filter(None, ["Figure:", one.caption, one.url])) for one in citation.figures]


def heading(citation: Citation) -> str:
    """Where it is from, and what it is called."""
    page = f"page {citation.page}" if citation.page else ""
    place = ", ".join(filter(None, [citation.label, page, citation.source_name, str(citation.date or "")]))
    return f"{place}: {citation.title}" if citation.title else place
