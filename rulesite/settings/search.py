"""Search models, and where the embedded index lives."""

from pathlib import Path

import platformdirs

from rulesite.settings import environment as env
from rulesite.settings.storage import DATA_DIR


def _reranker(variable: str, default: str) -> str:
    name = env.text(variable, default)
    return "" if name.lower() == "off" else name


SEARCH_MODELS = env.flag("RULESITE_MODELS", True)
# For a game whose books are all in English.
SEARCH_EMBEDDING_MODEL = env.text("RULESITE_EMBEDDING_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
SEARCH_RERANKER_MODEL = _reranker("RULESITE_RERANKER_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
# For any other.
SEARCH_MULTILINGUAL_MODEL = env.text(
    "RULESITE_MULTILINGUAL_MODEL", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
SEARCH_MULTILINGUAL_RERANKER = _reranker("RULESITE_MULTILINGUAL_RERANKER", "off")
SEARCH_THREADS = env.number("RULESITE_MODEL_THREADS", 0)
SEARCH_MODEL_DIR = Path(
    env.text("RULESITE_MODEL_DIR") or platformdirs.user_cache_path("rulesite") / "models"
).expanduser()
SEARCH_INDEX_DIR = DATA_DIR / "index"
