"""Whether a game's text may be sent to the configured language model."""

import ipaddress
from pathlib import PureWindowsPath
from urllib.parse import urlsplit

from django.conf import settings

from corpus.models import Game

_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")
_FORWARDED_MODELS = (":cloud", "-cloud")  # Ollama passes these on to its own service.


def model_name() -> str:
    """To credit it by. A local server may ignore the name that it is sent, and is not Claude for that."""
    is_unnamed = settings.ANSWER_MODEL_IS_LOCAL and settings.ANSWER_MODEL == settings.ANSWER_DEFAULT_MODEL
    if is_unnamed:
        return "The local model"
    path = PureWindowsPath(settings.ANSWER_MODEL)  # It reads either kind of slash.
    return path.name if path.anchor else settings.ANSWER_MODEL


def may_use_model(game: Game) -> bool:
    return not model_obstacle(game)


def model_obstacle(game: Game) -> str:
    """Why it may not, as a clause, or else nothing."""
    if not settings.ANSWER_API_KEY:
        return "there is no language model (set ANTHROPIC_API_KEY or RULESITE_LOCAL_MODEL_URL)"
    if game.visibility == Game.Visibility.MEMBERS and not game.allow_outside_model and _is_outside():
        return (
            f"{game} is for members only, and its text would leave your network "
            "(an owner can tick “Allow an outside language model” on the game’s page in the admin)"
        )
    return ""


def _is_outside() -> bool:
    """A gateway to Claude is, wherever it runs, and so is a "local" server at a public address."""
    if not settings.ANSWER_MODEL_IS_LOCAL or settings.ANSWER_MODEL.endswith(_FORWARDED_MODELS):
        return True
    host = urlsplit(settings.ANSWER_BASE_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_NAMES)
