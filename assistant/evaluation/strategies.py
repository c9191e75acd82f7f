"""The ways of searching and answering that can be compared, and which of them this site can run."""

from django.conf import settings

from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable

AS_SHOWN = "as-shown"  # a reader's search, in which rulings, cards and terms take places too

SEARCHES = ("keywords", "embeddings", "fusion", "blend", "reranked", AS_SHOWN)
WRITTEN = ("alone", "pipeline", "agent")
ANSWERS = ("quoted", *WRITTEN)


def obstacle(strategy: str) -> str:
    """Why it cannot be measured here, if it cannot. Search would fall back on keywords, under its name."""
    if strategy in WRITTEN:
        if not settings.ANSWER_API_KEY:
            return "there is no language model (set ANTHROPIC_API_KEY or RULESITE_LOCAL_MODEL_URL)"
        if strategy == "pipeline" and "model" not in settings.ANSWER_STAGES:
            return "RULESITE_STAGES leaves out the model"
    if strategy in ("keywords", "alone"):
        return ""
    try:
        loading.embedder()
        if strategy not in ("embeddings", "fusion", "blend"):
            loading.reranker()
    except ModelUnavailable as error:
        # The others are what readers get, with whichever models there are.
        return "" if strategy in (AS_SHOWN, *ANSWERS) else str(error)
    return ""
