"""The tools with which an editor's agent proposes changes. Whatever its role, readers see none of them."""

import datetime
from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from assistant.editing.rulings import RulingChange, describe_edited
from assistant.lookups.rulings import Authority, Cite
from assistant.models import Proposal
from assistant.proposals.actions import propose, take_back
from assistant.proposals.base import Id, Outcome
from assistant.proposals.drafts import propose_draft, revise_draft
from assistant.proposals.errata import ErratumWish
from assistant.proposals.legality import LegalityWish
from assistant.proposals.naming import Names
from assistant.proposals.readers import QuestionWish, SubmissionWish
from assistant.proposals.rules import AliasWish, SectionWish
from assistant.proposals.rulings import CitationWish, ReviewWish
from assistant.tools import Call, tool
from assistant.tools.replies import Compact, Reply
from corpus.access import require
from corpus.admin.pages import admin_url
from corpus.errors import InvalidInput, RulesiteError
from corpus.models import Role

MOST_CHANGES = 50  # in one call

Why = Annotated[str, Field(max_length=2000, description="For the editor: your evidence.")]
Under = Annotated[str, Field(description="The label of a draft or upcoming edition, whose rules you mean.")]


class Standing(Compact):
    id: int
    status: str = Field(description="waiting, accepted, rejected, withdrawn, settled, importing or failed.")
    editors_note: str = ""


class Draft(Reply):
    id: int
    status: str
    cites: list[Cite] = []
    cards: list[str] = []
    proposal: Standing | None = None
    admin_url: str


class Result(Compact):
    item: str = Field(description="Its place in the call.")
    how: Literal["new", "revised", "repeated", "refused"]
    proposal: Standing | None = None
    error: str = ""


class Results(Reply):
    results: list[Result]
    admin_url: str


def standing_of(proposal: Proposal) -> Standing:
    return Standing(id=proposal.pk, status=proposal.standing().value, editors_note=proposal.note)


@tool("Proposing a ruling", takes=("game", "book"))
def propose_ruling(
    call: Call,
    answer: Annotated[
        str | None, Field(min_length=1, max_length=50_000, description="The ruling. A new one needs it.")
    ] = None,
    question: Annotated[str | None, Field(max_length=5000, description="What it answers.")] = None,
    rules: Annotated[list[str] | None, Field(max_length=100, description="The refs that it cites.")] = None,
    cards: Annotated[list[str] | None, Field(max_length=100, description="By name or id.")] = None,
    authority: Annotated[
        Authority | None, Field(description="community, unless the publisher or league said it.")
    ] = None,
    topic: Annotated[str | None, Field(description="A heading to file it under.")] = None,
    source_name: Annotated[str | None, Field(description="Who said it.")] = None,
    source_url: Annotated[str | None, Field(description="Where.")] = None,
    date: Annotated[
        datetime.date | None, Field(description="When it was made. Its refs mean that day's editions.")
    ] = None,
    submit: Annotated[bool | None, Field(description="Mark it as ready to publish.")] = None,
    id: Annotated[Id | None, Field(description="Your own draft, to change the fields that you give.")] = None,
    edition: Under = "",
    why: Why = "",
) -> Draft:
    """Use this to propose a ruling, after search_rules has shown that it is new, or to edit your draft. An
    unknown rule or card is an error that suggests near ones, and nothing is saved.
    """
    given = {
        "answer": answer,
        "question": question,
        "rules": rules,
        "cards": cards,
        "authority": authority,
        "topic": topic,
        "source_name": source_name,
        "source_url": source_url,
        "date": date,
        "status": None if submit is None else "in_review" if submit else "draft",
    }
    scope = call.scope
    change = RulingChange.model_validate({name: value for name, value in given.items() if value is not None})
    if id is None and not answer:
        raise InvalidInput("Give the ruling's answer, or the id of your draft.")
    names = Names(scope, edition)
    ruling, outcome = revise_draft(names, id, change, why) if id else propose_draft(names, change, why)
    hints = {
        "new": "",
        "revised": "Your draft was changed.",
        "repeated": "It was sent before, so nothing was added."
        if outcome.proposal
        else "The site has this ruling already, so nothing was added.",
    }
    return Draft.of(
        describe_edited(scope, [ruling])[0],
        proposal=outcome.proposal and standing_of(outcome.proposal),
        admin_url=scope.links.root + admin_url(ruling),
        more=hints[outcome.how],
    )


@tool("Proposing changes", takes=("game", "book"))
def propose_changes(
    call: Call,
    errata: Annotated[list[ErratumWish] | None, Field(description="Changes of wording.")] = None,
    legality: Annotated[list[LegalityWish] | None, Field(description="Bans and liftings.")] = None,
    aliases: Annotated[list[AliasWish] | None, Field(description="Fans' names for rules.")] = None,
    citations: Annotated[list[CitationWish] | None, Field(description="For rulings that lack them.")] = None,
    reviews: Annotated[list[ReviewWish] | None, Field(description="For rulings in review.")] = None,
    questions: Annotated[list[QuestionWish] | None, Field(description="For readers' questions.")] = None,
    submissions: Annotated[list[SubmissionWish] | None, Field(description="For what fans sent.")] = None,
    sections: Annotated[list[SectionWish] | None, Field(description="For doubtful sections.")] = None,
    withdraw: Annotated[list[Id] | None, Field(description="Your proposals' ids, to take back.")] = None,
    edition: Under = "",
) -> Results:
    """Use this to propose up to 50 changes, each of which a person accepts or rejects. One that is refused
    fails alone. It is safe to repeat, and a second proposal on the same subject revises your first. Where
    books share a ref, write it as "BOOK: REF".
    """
    scope = call.scope
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    wishes = {
        "errata": errata,
        "legality": legality,
        "aliases": aliases,
        "citations": citations,
        "reviews": reviews,
        "questions": questions,
        "submissions": submissions,
        "sections": sections,
    }
    steps = {f"withdraw[{at}]": partial(take_back, scope, pk) for at, pk in enumerate(withdraw or ())}
    for name, listed in wishes.items():
        steps |= {
            f"{name}[{at}]": partial(propose, scope, wish, edition) for at, wish in enumerate(listed or ())
        }
    if not 0 < len(steps) <= MOST_CHANGES:
        raise InvalidInput(f"Give 1 to {MOST_CHANGES} changes in one call, not {len(steps)}.")
    return Results(
        results=[_result(item, step) for item, step in steps.items()],
        admin_url=scope.links.root + admin_url(Proposal, game=scope.game.pk),
    )


def _result(item: str, step: Callable[[], Outcome]) -> Result:
    try:
        proposal, how = step()
    except RulesiteError as error:
        return Result(item=item, how="refused", error=str(error))
    return Result(item=item, how=how, proposal=proposal and standing_of(proposal))
