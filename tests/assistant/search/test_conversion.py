"""Models other than the defaults, made by saving those in another form."""

import json
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from assistant.lookups.search import search
from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from assistant.search.state import warm_up
from tests.making import scope

pytestmark = pytest.mark.models

PAIRS = [("How many players?", text) for text in ("Each team has five players.", "The ball is round.")]


@pytest.fixture
def copy_of(settings, tmp_path):
    """A folder with a default model's weights and tokenizer, and these JSON files."""
    from huggingface_hub import hf_hub_download

    def copy(name, files):
        folder = tmp_path / "model"
        (folder / "1_Pooling").mkdir(parents=True)
        for file in ("config.json", "tokenizer.json", "model.safetensors"):
            (folder / file).write_bytes(Path(hf_hub_download(name, file)).read_bytes())
        for file, content in files.items():
            (folder / file).write_text(json.dumps(content), encoding="utf-8")
        settings.SEARCH_MODEL_DIR = tmp_path / "converted"
        return str(folder)

    yield copy
    loading.unload(str(tmp_path / "model"))


def relabel(folder, factors):
    weights = load_file(f"{folder}/model.safetensors")
    for name in ("classifier.weight", "classifier.bias"):
        weights[name] = np.concatenate([weights[name] * factor for factor in factors])
    save_file(weights, f"{folder}/model.safetensors")
    return folder


@pytest.mark.slow
def test_a_reranker_with_two_labels_scores_by_the_second(settings, copy_of):
    expected = loading.reranker(settings.SEARCH_RERANKER_MODEL).score(PAIRS)

    two = loading.reranker(relabel(copy_of(settings.SEARCH_RERANKER_MODEL, {}), (-0.5, 0.5)))

    assert two.score(PAIRS) == pytest.approx(expected, abs=0.1)


@pytest.mark.slow
def test_a_classifier_with_three_labels_is_refused(settings, copy_of, caplog):
    with pytest.raises(ModelUnavailable):
        loading.reranker(relabel(copy_of(settings.SEARCH_RERANKER_MODEL, {}), (1, 1, 1)))

    assert "it has 3 labels, and a reranker has one or two" in caplog.text


def test_a_reranker_that_cannot_be_loaded_is_reported(game, edition, settings, tmp_path, caplog):
    settings.SEARCH_RERANKER_MODEL = str(tmp_path)

    found = search(scope(game), "forest")

    assert found.results[0].ref == "2.1"
    assert found.notice.startswith("Results are not reranked, because a search model could not be loaded")
    assert f"The search model {tmp_path} could not be" in caplog.text
    assert warm_up() == found.notice


def test_a_models_folder_that_is_missing_is_not_called_a_failed_download(
    game, edition, settings, tmp_path, caplog
):
    settings.SEARCH_RERANKER_MODEL = str(tmp_path / "gone")

    search(scope(game), "forest")

    assert "could not be used (there is no such folder)." in caplog.text


def as_saved_by_version_5_4(pooling):
    return {
        "sentence_bert_config.json": {"transformer_task": "feature-extraction"},
        "tokenizer_config.json": {"model_max_length": 256},
        "1_Pooling/config.json": {"embedding_dimension": 384, "pooling_mode": pooling},
    }


@pytest.mark.slow
def test_a_model_saved_by_a_later_sentence_transformers_gives_the_same_vectors(settings, copy_of):
    [expected] = loading.embedder(settings.SEARCH_EMBEDDING_MODEL).embed_passages(["A knight may jump."])

    later = loading.embedder(copy_of(settings.SEARCH_EMBEDDING_MODEL, as_saved_by_version_5_4("mean")))

    assert later.embed_passages(["A knight may jump."])[0].vector @ expected.vector > 0.999


@pytest.mark.slow
def test_another_pooling_is_refused(settings, copy_of, caplog):
    with pytest.raises(ModelUnavailable):
        loading.embedder(copy_of(settings.SEARCH_EMBEDDING_MODEL, as_saved_by_version_5_4("max")))

    assert "its pooling is max, and only mean and cls are supported" in caplog.text
