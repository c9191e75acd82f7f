from assistant.models.questions import Question
from assistant.models.reference_sites import ReferenceSite
from assistant.models.usage import Usage

__all__ = ["Question", "ReferenceSite", "Usage"]
