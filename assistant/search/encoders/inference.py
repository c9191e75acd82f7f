"""Running a converted model."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
import numpy as np
from tokenizers import Tokenizer, Truncation

from assistant.search.encoders.embedding import PassageEmbedding, QueryEmbedding, packed
from assistant.search.encoders.profile import HEAD_FILE, TOKENIZER_FILE, Profile

# Small batches of similar lengths waste little on padding, stay in the processor's cache, and let a
# reader's question in between two batches of an import.
BATCH_TOKENS = 256
MAX_WORKERS = 4

_WORD_OR_MARK = re.compile(r"\w+(?:['’]\w+)*|\S")

T = TypeVar("T")


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._profile = Profile.load(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=self._profile.max_tokens)
        self._tokenizer = tokenizer.compile()
        self._workers = threads or min(os.cpu_count() or 1, MAX_WORKERS)
        # One batch to a core. Splitting a batch between cores is no faster for models this small, and
        # many times slower as soon as something else wants one of those cores.
        self._model = ctranslate2.Encoder(
            str(folder), compute_type="auto", inter_threads=self._workers, intra_threads=1
        )

    def _run(self, inputs: Sequence[str | tuple[str, str]], read: Callable[[Any, int, int], T]) -> list[T]:
        """`read` takes one input's result from a batch's output, given its row and its length."""
        # Encoding special tokens as text keeps a "[SEP]" in a question from splitting it.
        encodings = [self._tokenizer.encode(text, encode_special_tokens=True) for text in inputs]
        ids = [list(encoding.ids) for encoding in encodings]
        types = [
            list(range(len(row)) if self._profile.positions_as_types else encoding.type_ids)
            for row, encoding in zip(ids, encodings, strict=True)
        ]
        results: dict[int, T] = {}

        def forward(batch: list[int]) -> None:
            output = self._model.forward_batch(
                [ids[i] for i in batch], token_type_ids=[types[i] for i in batch]
            )
            results.update({i: read(output, row, len(ids[i])) for row, i in enumerate(batch)})

        batches = list(self._batches([len(row) for row in ids]))
        if len(batches) == 1:
            forward(batches[0])
        else:
            # Each call has only a few batches in the model's queue at a time, so calls take turns.
            with ThreadPoolExecutor(self._workers, thread_name_prefix="encoder") as pool:
                list(pool.map(forward, batches))
        return [results[i] for i in range(len(inputs))]

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        budget = min(BATCH_TOKENS, sum(lengths) // (self._workers * 2))
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
            if batch and lengths[batch[0]] * (len(batch) + 1) > budget:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch


class Embedder(Encoder):
    def embed_passages(self, texts: Sequence[str]) -> list[PassageEmbedding]:
        return [
            PassageEmbedding(self._pooled(states), packed(states)) for states in self._run(texts, _states)
        ]

    def embed_queries(self, texts: Sequence[str]) -> list[QueryEmbedding]:
        found = []
        for text, states in zip(texts, self._run(texts, _states), strict=True):
            words = [word for word in _WORD_OR_MARK.findall(text) for _ in self._tokens(word)]
            inner = states[1:-1]
            # The model may have cut a long query short, or split a word differently in its context.
            words = (words + [""] * len(inner))[: len(inner)]
            found.append(QueryEmbedding(self._pooled(states), _unit(inner), words))
        return found

    def is_word(self, word: str) -> bool:
        """Whether `word` is common enough to have a token of its own, and so is no misspelling."""
        return len(self._tokens(word)) == 1

    def _tokens(self, word: str) -> Sequence[int]:
        return self._tokenizer.encode(word, add_special_tokens=False, encode_special_tokens=True).ids

    def _pooled(self, states: np.ndarray) -> np.ndarray:
        return _unit(states[0] if self._profile.first_token_pooling else states.mean(axis=0))


class Reranker(Encoder):
    def __init__(self, folder: Path, threads: int = 0) -> None:
        super().__init__(folder, threads)
        self._head = np.load(folder / HEAD_FILE)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A logit for each (question, text): from about -11 (unrelated) to 11 (answers it)."""
        return self._run(pairs, self._logit)

    def _logit(self, output: Any, row: int, length: int) -> float:
        return float(np.asarray(output.pooler_output)[row] @ self._head[:-1] + self._head[-1])


def _states(output: Any, row: int, length: int) -> np.ndarray:
    return np.array(np.asarray(output.last_hidden_state)[row, :length], np.float32)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
