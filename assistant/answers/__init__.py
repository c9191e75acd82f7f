"""From a question to an answer that cites the text in force, or says that there is none."""

from assistant.answers.asking import MAX_QUESTION, ask, ask_stream, clean_question
from assistant.answers.inquiry import Inquiry, model_available
from assistant.answers.result import Answer, AnswerEvent, Choice, Event, Step, StepEvent, TextEvent, Turn
from assistant.citations import Citation

__all__ = [
    "MAX_QUESTION",
    "Answer",
    "AnswerEvent",
    "Choice",
    "Citation",
    "Event",
    "Inquiry",
    "Step",
    "StepEvent",
    "TextEvent",
    "Turn",
    "ask",
    "ask_stream",
    "clean_question",
    "model_available",
]
