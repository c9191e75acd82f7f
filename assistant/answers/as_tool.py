"""The site's own answer, as a tool."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from assistant.answers import asking
from assistant.answers.result import Choice, Status
from assistant.tools.definition import Call, tool
from assistant.tools.replies import Compact, Reply, fitting
from corpus.naming import find_book


class Citation(Compact):
    kind: str
    id: str | None = None
    ref: str | None = None
    refs: list[str] = []
    trail: list[str] = []
    book: str | None = None
    edition: str | None = None
    page: int | None = None
    label: str
    title: str = ""
    quote: str
    marked: str = Field(default="", description="Its likeliest words. Only `answered` vouches for them.")
    part_of: str | None = Field(
        default=None, description="The quote is not all of this rule: see get_section."
    )
    note: str = ""
    url: str = ""
    excerpt_url: str | None = Field(default=None, description="Of a picture of it as it is printed.")
    authority: str | None = None
    outside: bool = Field(default=False, description="It is not from the game's rules or rulings.")


class Answer(Reply):
    status: Status = Field(description="Only `answered` claims that the citations answer the question.")
    weak: bool = Field(default=False, description="Even the best match is weak: the rules may not cover it.")
    stage: str
    text: str
    citations: list[Citation]
    choices: list[Choice] = Field(default=[], description="Put these to the user.")
    notice: str = ""


@tool("Asking the site", needs="rules")
def ask(
    call: Call,
    question: Annotated[str, Field(description="One rules question, in the user's own words.")],
    books: Annotated[
        list[str] | None, Field(max_length=50, description="The optional books in play. By default, all.")
    ] = None,
) -> Answer:
    """Use this for the site's own answer, to pass on as it is; to reason for yourself, use search_rules.
    Returns the text with checked citations, and a status: `answered`, `closest` (the nearest rules, with
    no claim: read them, and do not pass one on as the answer unless it is) or `not_covered`. If a book or
    card is ambiguous, `choices` has the questions to ask instead.
    """
    scope = call.scope
    if books is not None:
        scope = replace(scope, in_play=tuple(find_book(scope.game, name) for name in books))
    answer = asking.ask(scope, question, visitor=call.caller.visitor)
    cited = (
        Citation.of(one, excerpt_url=one.marked_excerpt_url, marked=one.marked_words)
        for one in answer.citations
    )
    reply = Answer.of(answer, citations=fitting(cited))
    if len(reply.citations) < len(answer.citations):
        reply.add_hint("Further citations did not fit. search_rules and list_rulings give them.")
    return reply
