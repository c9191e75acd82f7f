"""Search models, and where the embedded index lives."""

from pathlib import Path

import platformdirs

from rulesite.settings import environment as env
from rulesite.settings.storage import DATA_DIR

SEARCH_MODELS = env.flag("RULESITE_MODELS", True)
SEARCH_EMBEDDING_MODEL = env.text("RULESITE_EMBEDDING_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
SEARCH_RERANKER_MODEL = env.text("RULESITE_RERANKER_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
if SEARCH_RERANKER_MODEL.lower() == "off":
    SEARCH_RERANKER_MODEL = ""
SEARCH_THREADS = env.number("RULESITE_MODEL_THREADS", 0)
SEARCH_MODEL_DIR = Path(
    env.text("RULESITE_MODEL_DIR") or platformdirs.user_cache_path("rulesite") / "models"
).expanduser()
SEARCH_INDEX_DIR = DATA_DIR / "index"
