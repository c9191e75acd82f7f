"""An answer, and the events that lead up to it."""

from typing import Literal

from pydantic import BaseModel, Field

from assistant.citations import Citation
from assistant.language_model.cost import Tokens
from assistant.lookups.legality import Standing

Status = Literal["answered", "closest", "not_covered"]


class Choice(BaseModel):
    """One way to settle what the question left open."""

    field: str = Field(description="book, card or rule.")
    value: str
    label: str
    question: str = Field(description="Ask this to take the choice.")


class Step(BaseModel):
    name: str = Field(description="A stage or a tool.")
    label: str = Field(description="For readers, such as “Searching the rules”.")
    detail: str = ""


class Answer(BaseModel):
    id: str | None = Field(default=None, description="For feedback and sharing. Null if the log is off.")
    question: str = ""
    status: Status = Field(
        description="answered: the cited text answers it. closest: these are the nearest rules, with no "
        "claim. not_covered: there is no such rule, ban or ruling, or a language model found no answer."
    )
    stage: str = Field(description="What gave the answer, such as cache, rule, legality, model or quote.")
    text: str = Field(description="The whole answer as plain text, which needs nothing beside it.")
    lead: str = Field(description="To show instead of `text` above the citations. It may be empty.")
    citations: list[Citation] = []
    choices: list[Choice] = []
    standings: list[Standing] = Field(
        default=[], description="A card’s legality in many formats, bans first."
    )
    notice: str = Field(default="", description="A caution to show with it.")
    weak: bool = Field(
        default=False, description="With closest: even the best match is weak, so the rules may not cover it."
    )
    generated: bool = Field(default=False, description="A language model wrote the text.")
    trace: list[Step] = []
    tokens: Tokens = Tokens()


class Turn(BaseModel):
    """An earlier question of the same conversation, with the `text` of its answer."""

    question: str
    answer: str = ""
    id: str | None = Field(default=None, description="Its answer's, so that a shared link shows both.")


class StepEvent(BaseModel):
    type: Literal["step"] = "step"
    step: Step


class TextEvent(BaseModel):
    """More of a language model's text, already checked. The final answer replaces all of it."""

    type: Literal["text"] = "text"
    text: str
    restart: bool = Field(default=False, description="Clear the text so far before adding this.")


class AnswerEvent(BaseModel):
    type: Literal["answer"] = "answer"
    answer: Answer


Event = StepEvent | TextEvent | AnswerEvent
