"""The models that this process has loaded. Nothing heavy is imported until one is asked for."""

import logging
import threading
import time
from typing import TYPE_CHECKING, cast

from django.conf import settings

from assistant.search.encoders.cache import RETRY_SECONDS, ModelFault, ModelUnavailable, converted

if TYPE_CHECKING:
    from assistant.search.encoders.inference import Embedder, Encoder, Reranker

_FAILED = "a search model could not be loaded (the server's log says why)"

logger = logging.getLogger(__name__)
_loaded: dict[str, "Encoder"] = {}
_failed: dict[str, float] = {}  # when to try each again
_loading = threading.Lock()


def embedder(name: str, *, wait: bool = True) -> "Embedder":
    """Raises ModelUnavailable; without `wait`, also while another thread or process downloads it."""
    return cast("Embedder", _load(name, reranker=False, wait=wait))


def reranker(name: str, *, wait: bool = True) -> "Reranker":
    return cast("Reranker", _load(name, reranker=True, wait=wait))


def unload(name: str) -> None:
    _loaded.pop(name, None)


def failure(name: str) -> str:
    """Why the model cannot be had, as far as is known without trying."""
    if not settings.SEARCH_MODELS or not name:
        return "the search models are turned off"
    return _FAILED if time.monotonic() < _failed.get(name, 0) else ""


def _load(name: str, *, reranker: bool, wait: bool) -> "Encoder":
    if reason := failure(name):
        raise ModelUnavailable(reason)
    if model := _loaded.get(name):
        return model
    try:
        return _open(name, reranker, wait)
    except ModelFault as fault:
        logger.warning("The search model %s %s.", name, fault)
        _failed[name] = time.monotonic() + RETRY_SECONDS
        raise ModelUnavailable(_FAILED) from fault


def _open(name: str, reranker: bool, wait: bool) -> "Encoder":
    folder = converted(name, settings.SEARCH_MODEL_DIR, reranker=reranker, wait=wait)
    with _loading:
        if name not in _loaded:
            try:
                from assistant.search.encoders.inference import Embedder, Reranker

                _loaded[name] = (Reranker if reranker else Embedder)(folder, settings.SEARCH_THREADS)
            except Exception as error:  # CTranslate2, tokenizers and NumPy each report damage their own way
                raise ModelFault(
                    f"could not be loaded ({error}); delete {folder} to fetch it again"
                ) from error
        return _loaded[name]
