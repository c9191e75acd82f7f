import pytest

from assistant.answers import ask
from assistant.answers.trials import run_trial
from assistant.language_model import may_use_model
from assistant.lookups.scope import Scope
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.models import Game

QUESTION = "How much life do I start with?"


def test_members_only_text_reaches_claude_only_while_its_owner_allows_it(skirmish, claude):
    def set_and_ask(**fields):
        game = Game.objects.get(pk=skirmish.game.pk)
        vars(game).update(fields)
        save_item(game, by=OPERATOR)
        return ask(Scope(Game.objects.get(pk=game.pk), today(), OPERATOR), QUESTION)

    assert set_and_ask(visibility="members").stage == "quote"
    with pytest.raises(InvalidInput, match="Allow an outside language model"):
        run_trial(Scope(Game.objects.get(pk=skirmish.game.pk), today(), OPERATOR), QUESTION, "agent")
    assert claude.requests == []

    assert set_and_ask(allow_outside_model=True).generated
    assert not set_and_ask(allow_outside_model=False).generated
    assert len(claude.requests) == 1


@pytest.mark.parametrize(
    ("is_local", "url", "model", "allowed"),
    [
        (True, "http://localhost:11434", "qwen3", True),
        (True, "http://[::1]:8080", "qwen3", True),
        (True, "http://192.168.1.20:8080", "qwen3", True),
        (True, "http://ollama:11434", "qwen3", True),
        (True, "http://host.docker.internal:11434", "qwen3", True),
        (True, "http://localhost:11434", "gpt-oss:120b-cloud", False),
        (True, "https://models.example.com", "qwen3", False),
        (False, "http://localhost:4000", "claude-sonnet-5-6", False),
    ],
)
def test_a_server_on_the_owners_own_network_needs_no_leave(settings, is_local, url, model, allowed):
    settings.ANSWER_API_KEY, settings.ANSWER_MODEL_IS_LOCAL = "key", is_local
    settings.ANSWER_BASE_URL, settings.ANSWER_MODEL = url, model

    assert may_use_model(Game(visibility="members")) == allowed
    assert may_use_model(Game(visibility="unlisted"))
