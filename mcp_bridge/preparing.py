"""The tools with which an editor's own agent writes prepared questions, and its prompt's text."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from assistant.preparing.lacking import find_subjects, lacking_questions
from assistant.preparing.prompt import GUIDANCE, LONGEST_QUESTION, MOST_QUESTIONS
from assistant.tools import Call, tool
from assistant.tools.replies import MOST_ITEMS, Compact, Limit, Offset, Reply, fitting
from corpus.access import require
from corpus.errors import InvalidInput
from corpus.models import Role
from rulings.actions.prepared import save_questions

LOOP = f"""\
Write the questions that fans would ask of this game's rules. Search will use them to lead fans to each rule.

1. Call list_unprepared_passages.
2. Write questions for every passage that it returns.
3. Save them all with one call to save_prepared_questions, giving your own name as `model`.
4. Start again, until it returns no passages. What is saved stays saved, so you can stop at any time.

If no fan could ask anything of a passage, such as a list of credits, leave it out. It is then listed first, \
so pass the number that you have left out as `offset`. At the end, say how many questions you saved.

{GUIDANCE}
"""


class Passage(Compact):
    id: str
    book: str
    heading: str = ""
    text: str


class Unprepared(Reply):
    count: int = Field(description="How many passages lack questions in all.")
    results: list[Passage]


class Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(max_length=40, description="The passage's, as it was listed.")
    questions: list[Annotated[str, Field(max_length=LONGEST_QUESTION)]] = Field(
        max_length=MOST_QUESTIONS, description="Two to five that it answers."
    )


class Refused(Compact):
    id: str
    why: str


class Saved(Reply):
    saved: int = Field(description="Questions, without those that their passage had already.")
    refused: list[Refused] = []


@tool("Listing passages that lack questions", takes=("game", "book"))
def list_unprepared_passages(call: Call, offset: Offset = 0, limit: Limit = 25) -> Unprepared:
    """Use this when asked to prepare a game's questions. Returns the next passages that have none for their
    wording. For each, write two to five short questions that it answers, in fans' everyday words and not the
    book's, and pass them to save_prepared_questions. Repeat until the list is empty.
    """
    scope = call.scope
    require(scope.reader, Role.EDITOR, scope.game)
    lacking = [subject for subject in lacking_questions(scope.game) if scope.includes(subject.book)]
    shown = fitting(
        Passage(id=one.id, book=one.book.name, heading=one.heading, text=one.passage.body)
        for one in lacking[offset : offset + limit]
    )
    return Unprepared(count=len(lacking), results=shown, more="" if shown else "No passage is left to do.")


@tool("Saving prepared questions", takes=("game",))
def save_prepared_questions(
    call: Call,
    passages: Annotated[
        list[Written], Field(min_length=1, max_length=MOST_ITEMS, description="Each with its questions.")
    ],
    model: Annotated[str, Field(max_length=200, description="The name of the model that wrote them.")] = "",
) -> Saved:
    """Use this to save the questions that you wrote for passages from list_unprepared_passages. They are
    labelled model-written and steer search at once, but readers never see them. A passage that has been
    reworded since it was listed is refused, and the rest are saved. It is safe to repeat.
    """
    scope = call.scope
    require(scope.reader, Role.EDITOR, scope.game)
    subjects = find_subjects(scope.game, {written.id for written in passages})
    made, refused = [], []
    for written in passages:
        if written.id not in subjects:
            refused.append(Refused(id=written.id, why="No passage has this id now. List the passages again."))
            continue
        try:
            made += [subjects[written.id].question(text, model) for text in written.questions]
        except InvalidInput as error:
            refused.append(Refused(id=written.id, why=str(error)))
    return Saved(saved=len(save_questions(scope.game, made, by=scope.reader)), refused=refused)
