"""The question log: what readers asked, what they thought of the answer, and what editors should look at."""

from assistant.questions.feedback import own_rating, rate_answer, shared_answer
from assistant.questions.groups import QuestionGroup, count_open, dismiss_questions, model_groups, open_groups

__all__ = [
    "QuestionGroup",
    "count_open",
    "dismiss_questions",
    "model_groups",
    "open_groups",
    "own_rating",
    "rate_answer",
    "shared_answer",
]
