"""The question log: what readers asked, what they thought of the answer, and what editors should look at."""

from assistant.questions.feedback import own_rating, rate_answer
from assistant.questions.groups import QuestionGroup, count_open, dismiss_questions, model_groups, open_groups
from assistant.questions.sharing import Conversation, Given, shared_conversation

__all__ = [
    "Conversation",
    "Given",
    "QuestionGroup",
    "count_open",
    "dismiss_questions",
    "model_groups",
    "open_groups",
    "own_rating",
    "rate_answer",
    "shared_conversation",
]
