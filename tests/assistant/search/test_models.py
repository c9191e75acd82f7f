"""With the real embedding models and reranker."""

import threading

import numpy as np
import pytest

from assistant.lookups.search import retrieve, search
from assistant.search import meaning
from assistant.search.encoders import loading
from assistant.search.encoders.inference import Embedder
from assistant.search.scoring import Strategy
from assistant.search.state import index_state, warm_up
from assistant.search.stores import store_of
from corpus.jobs import drain
from corpus.models import Job
from tests.making import add_ruling, publish, scope

pytestmark = pytest.mark.models

PARAPHRASE = "Where do my troops go after losing a fight?"
LARGER = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def test_a_question_finds_a_rule_that_shares_no_word_with_it(game, edition):
    outcome = retrieve(scope(game), PARAPHRASE)

    assert (outcome.matches[0].passage.rule.ref, outcome.notice, outcome.degraded) == ("2.2", "", False)
    assert outcome.matches[0].logit > outcome.matches[-1].logit
    for strategy in Strategy:
        matches = retrieve(scope(game), PARAPHRASE, 1, strategy=strategy).matches
        refs = [match.passage.rule.ref for match in matches]
        assert refs == ([] if strategy == "keywords" else ["2.2"])


def test_an_ordinary_word_is_not_taken_for_a_misspelling(game, edition):
    assert search(scope(game), "Can I drag a solider?").corrected == "Can I drag a soldier?"


def test_texts_are_embedded_and_scored_for_other_uses(settings):
    cat, kitten, tax = meaning.embed_texts(["a cat", "a kitten", "tax law"], settings.SEARCH_EMBEDDING_MODEL)
    answer, other = meaning.score_pairs(
        settings.SEARCH_RERANKER_MODEL,
        [("How many players?", text) for text in ("Each team has five players.", "The ball is round.")],
    )

    assert np.allclose([cat @ cat, cat @ kitten, cat @ tax], [1, 0.77, 0.18], atol=0.04)
    assert answer > 3 > -8 > other


def test_a_new_edition_embeds_only_the_text_that_changed(book, rules, edition, monkeypatch):
    embedded, embed = [], Embedder.embed_passages
    monkeypatch.setattr(
        Embedder, "embed_passages", lambda model, texts: embedded.extend(texts) or embed(model, texts)
    )
    renumbered = {f"1{ref}": text for ref, text in rules.items()}
    publish(book, "2026", renumbered | {"13": ("Team", "A captain with 7 penalties is disqualified.")})
    drain()

    assert embedded == ["Team\nA captain with 7 penalties is disqualified."]


def test_the_reranker_is_shed_when_searches_outrun_the_processor(game, edition, monkeypatch):
    monkeypatch.setattr(meaning, "_reranking", threading.Semaphore(0))

    outcome = retrieve(scope(game), PARAPHRASE)

    assert (outcome.matches[0].passage.rule.ref, outcome.matches[0].logit, outcome.degraded) == (
        "2.2",
        None,
        True,
    )


def test_a_lost_index_serves_keywords_until_its_vectors_are_back(game, edition, find):
    store_of(game.pk).clear()

    found = search(scope(game), "forest")

    assert (found.results[0].ref, "still being built" in found.notice) == ("2.1", True)
    assert find(PARAPHRASE)[0].ref == "2.2"


def test_a_model_that_cannot_be_had_leaves_keywords_and_says_so(
    game, book, rules, settings, tmp_path, caplog
):
    settings.SEARCH_EMBEDDING_MODEL, settings.SEARCH_MODEL_DIR = str(tmp_path), tmp_path / "cache"
    publish(book, "2025", rules)

    notice = warm_up()

    assert drain() == []
    assert notice.startswith("Searching by keywords only, because a search model could not be loaded")
    assert f"The search model {tmp_path} could not be used" in caplog.text
    found = search(scope(game), "forest")
    assert (found.results[0].ref, found.notice, index_state(game).notice) == ("2.1", notice, notice)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "question"), [(LARGER, PARAPHRASE), (MULTILINGUAL, "¿Adónde va un ejército derrotado?")]
)
def test_search_stays_up_while_the_embedding_model_changes(
    game, book, edition, find, settings, model, question
):
    previous, settings.SEARCH_EMBEDDING_MODEL = settings.SEARCH_EMBEDDING_MODEL, model
    settings.SEARCH_RERANKER_MODEL = ""
    assert find(PARAPHRASE, stale=True)[0].ref == "2.2"
    add_ruling(book, answer="Ships cannot sail in winter.")
    drain(Job.objects.filter(lane="quick"))
    assert find("boats in the cold season", stale=True)[0].kind == "ruling"
    assert index_state(game).model == previous

    assert find(question)[0].ref == "2.2"

    state = index_state(game)
    assert (state.status, state.model, state.embedded) == ("ready", model, state.passages)
    assert store_of(game.pk).embedded(previous) == set()
    loading.unload(model)
