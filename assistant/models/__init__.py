from assistant.models.evaluation import TestQuestion, TestResult
from assistant.models.preparing import Preparation
from assistant.models.proposals import Proposal
from assistant.models.questions import Question, Rating
from assistant.models.reference_sites import ReferenceSite
from assistant.models.usage import Usage

__all__ = [
    "Preparation",
    "Proposal",
    "Question",
    "Rating",
    "ReferenceSite",
    "TestQuestion",
    "TestResult",
    "Usage",
]
