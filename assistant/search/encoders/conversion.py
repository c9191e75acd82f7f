"""From a Hugging Face model's safetensors file to an int8 CTranslate2 model."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file

from assistant.search.encoders.profile import HEAD_FILE, TOKENIZER_FILE, Profile

Weights = dict[str, np.ndarray]

MAX_TOKENS = 256

# Where each architecture keeps a layer's query, key, value and output projections, and their layer norm.
ATTENTION = {
    "bert": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}


def convert(fetch: Callable[[str], Path], target: Path, *, reranker: bool) -> None:
    """Fill the empty folder `target`. `fetch` gives the local path of one of the model's files."""
    config = _read_json(fetch("config.json"))
    family = config.get("model_type")
    if family not in ATTENTION or config.get("hidden_act") != "gelu":
        raise ValueError(f"its architecture is {family}, and only BERT and MPNet models are supported")
    profile = Profile(max_tokens=MAX_TOKENS) if reranker else _embedding_profile(fetch, family)
    shutil.copyfile(fetch(TOKENIZER_FILE), target / TOKENIZER_FILE)
    weights = {
        name.removeprefix(f"{family}."): array.astype(np.float32, copy=False)
        for name, array in load_file(fetch("model.safetensors")).items()
    }

    spec = transformer_spec.TransformerEncoderModelSpec(_encoder(config, weights), pooling_layer=reranker)
    if reranker:
        _linear(spec.pooler_dense, weights, "pooler.dense")
        np.save(target / HEAD_FILE, _head(weights))
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    # The encoder is given token ids, so the vocabulary need only have the right size.
    spec.register_vocabulary([str(number) for number in range(spec.get_vocabulary_size())])
    spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    profile.save(target)


def _embedding_profile(fetch: Callable[[str], Path], family: str) -> Profile:
    """From version 5.4, sentence-transformers names the pooling, and leaves the length to the tokenizer."""
    length = _read_json(fetch("sentence_bert_config.json")).get("max_seq_length")
    length = length or _read_json(fetch("tokenizer_config.json"))["model_max_length"]
    config = _read_json(fetch("1_Pooling/config.json"))
    flags = [name.split("_")[2] for name, on in config.items() if name.startswith("pooling_mode_") and on]
    pooling = config.get("pooling_mode") or flags
    pooling = pooling if isinstance(pooling, str) else " and ".join(pooling)
    if pooling not in ("mean", "cls"):
        raise ValueError(f"its pooling is {pooling or 'not given'}, and only mean and cls are supported")
    return Profile(
        max_tokens=min(length, MAX_TOKENS),
        first_token_pooling=pooling == "cls",
        positions_as_types=family == "mpnet",
    )


def _head(weights: Weights) -> np.ndarray:
    """Of two labels the second is "relevant", and its lead over the first is the logit."""
    labels = np.column_stack([weights["classifier.weight"], weights["classifier.bias"]])
    if len(labels) > 2:
        raise ValueError(f"it has {len(labels)} labels, and a reranker has one or two")
    return labels[0] if len(labels) == 1 else labels[1] - labels[0]


def _encoder(config: dict[str, Any], weights: Weights) -> transformer_spec.TransformerEncoderSpec:
    mpnet = config["model_type"] == "mpnet"
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
        relative_attention_bias=mpnet,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"]
    if mpnet:
        # CTranslate2 drops absolute positions once there is a relative bias. MPNet needs both and has no
        # token types, so its positions, which start after the padding index, take their place.
        encoder.embeddings[1].weight = positions[config["pad_token_id"] + 1 :]
    else:
        encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
        encoder.position_encodings.encodings = positions
    _layer_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")

    for number, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{number}"
        *inputs, output, norm = (f"{prefix}.attention.{name}" for name in ATTENTION[config["model_type"]])
        _linear(layer.self_attention.linear[0], weights, *inputs)
        _linear(layer.self_attention.linear[1], weights, output)
        _layer_norm(layer.self_attention.layer_norm, weights, norm)
        _linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
        _linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
        _layer_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")
        if mpnet:
            layer.self_attention.relative_attention_bias = weights["encoder.relative_attention_bias.weight"]
            layer.self_attention.relative_attention_max_distance = np.int32(128)
    return encoder


def _linear(spec: common_spec.LinearSpec, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _layer_norm(spec: common_spec.LayerNormSpec, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text(encoding="utf-8"))
