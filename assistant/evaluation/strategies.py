"""The ways of searching and answering that can be compared, and which of them this site can run."""

from django.conf import settings

from assistant.language_model import model_obstacle
from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from assistant.search.languages import languages_of
from corpus.models import Game

AS_SHOWN = "as-shown"  # a reader's search, in which rulings, cards and terms take places too

SEARCHES = ("keywords", "embeddings", "fusion", "blend", "reranked", AS_SHOWN)
WRITTEN = ("alone", "pipeline", "agent")
ANSWERS = ("quoted", *WRITTEN)


def obstacle(strategy: str, game: Game) -> str:
    """Why it cannot be measured here, if it cannot. Search would fall back on keywords, under its name."""
    if strategy in WRITTEN:
        if why := model_obstacle(game):
            return why
        if strategy == "pipeline" and "model" not in settings.ANSWER_STAGES:
            return "RULESITE_STAGES leaves out the model"
    if strategy in ("keywords", "alone"):
        return ""
    try:
        languages = languages_of(game.pk)
        loading.embedder(languages.embedding_model)
        if languages.reranker_model and strategy not in ("embeddings", "fusion", "blend"):
            loading.reranker(languages.reranker_model)
    except ModelUnavailable as error:
        # The others are what readers get, with whichever models there are.
        return "" if strategy in (AS_SHOWN, *ANSWERS) else str(error)
    return ""
