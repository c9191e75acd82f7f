"""What counts as right. Every figure that is reported or tested comes through here."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from assistant.answers import Citation
from assistant.answers.result import Status
from assistant.evaluation.attempts import Attempt, Place
from assistant.evaluation.checking import Question
from assistant.evaluation.facts import missing_facts
from assistant.language_model.cost import Tokens
from assistant.lookups.search import Hit


class Grade(BaseModel):
    """How one strategy did on one question."""

    rank: int | None = Field(description="Of the first hit or citation that is right.")
    found: list[str] = Field(description="The ref of each hit or citation, or its kind if it is no rule.")
    status: Status | None
    stage: str
    missing_facts: list[list[str]] | None = Field(description="Null for a search, or with no facts to find.")
    shown: list[str]
    invented_refs: int
    invented_quotations: int
    false_citations: int
    tokens: Tokens
    seconds: float
    failure: str


def rank_of(question: Question, found: Sequence[Hit | Citation | Place]) -> int | None:
    """The place, from 1, of the first that shows a gold rule. A ruling that only cites one does not."""
    for rank, one in enumerate(found, 1):
        refs = [*one.refs, *one.trail] if question.trail else one.refs
        shows_rules = one.kind == "section" or (one.kind == "term" and one.refs)  # an entry that is a section
        if shows_rules and any(g.book == one.book and g.rule.ref in refs for g in question.gold):
            return rank
    return None


def grade(question: Question, made: Attempt, *, is_answer: bool) -> Grade:
    if made.may_pass and is_answer:  # What stood in for the strategy is no credit to it.
        made = made.model_copy(update={"places": [], "status": None, "shown": []})
    has_facts = is_answer and question.facts
    return Grade(
        rank=rank_of(question, made.places),
        found=[one.ref if one.kind == "section" and one.ref else one.kind for one in made.places],
        missing_facts=missing_facts(question.facts, made.shown, question.language) if has_facts else None,
        **made.model_dump(exclude={"places", "may_pass"}),
    )
