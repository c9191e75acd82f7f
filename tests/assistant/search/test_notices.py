"""What readers are told of a model that cannot be had."""

import json

import pytest

from assistant.search.encoders import loading
from assistant.search.encoders.cache import folder_of
from assistant.search.encoders.profile import PROFILE_FILE
from corpus.jobs import drain
from tests.making import publish
from tests.rulesite.api.calling import Api


@pytest.mark.parametrize("fault", ["no folder", "no files", "unwritable cache", "damaged cache"])
def test_only_the_log_has_the_servers_paths(
    game, book, rules, client, settings, tmp_path, caplog, monkeypatch, fault
):
    model, cache = tmp_path / "secret-model", tmp_path / "secret-cache"
    settings.SEARCH_MODELS, settings.SEARCH_EMBEDDING_MODEL = True, str(model)
    settings.SEARCH_MODEL_DIR = cache
    monkeypatch.setattr(loading, "_failed", {})
    if fault == "no files":
        model.mkdir()
    elif fault == "unwritable cache":
        cache.touch()
    elif fault == "damaged cache":
        folder_of(str(model), cache).mkdir(parents=True)
        (folder_of(str(model), cache) / PROFILE_FILE).touch()
    publish(book, "2025", rules)
    assert drain() == []

    editor = Api(game).with_role("editor")
    answer = editor.post("ask", question="Who strikes first in a forest?")
    shown = [
        json.dumps([answer, editor.get("search", q="forest")]),
        client.get("/games/skirmish/search", {"q": "forest"}, follow=True).text,
        client.get(f"/games/skirmish/answers/{answer['id']}/").text,
    ]

    assert [("keywords only" in one, "secret" in one) for one in shown] == [(True, False)] * 3
    assert caplog.text.count("The search model ") == 1 and str(tmp_path) in caplog.text
