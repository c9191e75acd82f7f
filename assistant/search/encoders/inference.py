"""Running a converted model."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer, Truncation

from assistant.search.encoders.profile import HEAD_FILE, TOKENIZER_FILE, Profile

# Small batches of similar lengths waste little on padding, stay in the processor's cache, and let a
# reader's question in between two batches of an import.
BATCH_TOKENS = 256
MAX_WORKERS = 4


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

    def is_word(self, word: str) -> bool:
        """Whether `word` is common enough to have a token of its own, and so is no misspelling."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def _run(self, inputs: Sequence[str | tuple[str, str]]) -> np.ndarray:
        # Encoding special tokens as text keeps a "[SEP]" in a question from splitting it.
        encodings = [self._tokenizer.encode(text, encode_special_tokens=True) for text in inputs]
        ids = [list(encoding.ids) for encoding in encodings]
        types = [
            list(range(len(row)) if self._profile.positions_as_types else encoding.type_ids)
            for row, encoding in zip(ids, encodings, strict=True)
        ]

        def forward(batch: list[int]) -> np.ndarray:
            output = self._model.forward_batch(
                [ids[i] for i in batch], token_type_ids=[types[i] for i in batch]
            )
            return self._reduce(output, [len(ids[i]) for i in batch])

        batches = list(self._batches([len(row) for row in ids]))
        if len(batches) == 1:
            outputs = [forward(batches[0])]
        else:
            # Each call has only a few batches in the model's queue at a time, so calls take turns.
            with ThreadPoolExecutor(self._workers, thread_name_prefix="encoder") as pool:
                outputs = list(pool.map(forward, batches))
        return np.concatenate(outputs)[np.argsort(np.concatenate(batches))]

    def _batches(self, lengths: list[int]) -> Iterator[list[int]]:
        budget = min(BATCH_TOKENS, sum(lengths) // (self._workers * 2))
        batch: list[int] = []
        for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
            if batch and lengths[batch[0]] * (len(batch) + 1) > budget:
                yield batch
                batch = []
            batch.append(index)
        yield batch

    def _reduce(self, output: Any, lengths: list[int]) -> np.ndarray:
        raise NotImplementedError


class Embedder(Encoder):
    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a row, so that a dot product is a cosine."""
        return self._run(texts) if texts else np.empty((0, 0), np.float32)

    def _reduce(self, output: Any, lengths: list[int]) -> np.ndarray:
        states = np.asarray(output.last_hidden_state, dtype=np.float32)
        if self._profile.first_token_pooling:
            vectors = states[:, 0]
        else:
            vectors = np.stack(
                [row[:length].mean(axis=0) for row, length in zip(states, lengths, strict=True)]
            )
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Reranker(Encoder):
    def __init__(self, folder: Path, threads: int = 0) -> None:
        super().__init__(folder, threads)
        self._head = np.load(folder / HEAD_FILE)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A logit for each (question, text): from about -11 (unrelated) to 11 (answers it)."""
        return self._run(pairs).tolist() if pairs else []

    def _reduce(self, output: Any, lengths: list[int]) -> np.ndarray:
        return np.asarray(output.pooler_output, dtype=np.float32) @ self._head[:-1] + self._head[-1]
