"""The embedded index's files. Each is a NumPy archive that is written once.

The archive's checksums reveal damage, and no file stays open, so another process may delete it on any system.
"""

import os
import secrets
import zlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.npyio import NpzFile

from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.stores.entries import Entries


class WordShard:
    """Which of some wordings have each word. A wording's number is its digest's place in `digests`."""

    def __init__(self, path: Path) -> None:
        arrays = _load(path)
        self.digests, self._starts, self._postings = arrays["digests"], arrays["starts"], arrays["postings"]
        self.words = {word: place for place, word in enumerate(arrays["words"].tobytes().decode().split())}

    @staticmethod
    def write(folder: Path, words: Mapping[int, list[str]]) -> str:
        places: dict[str, int] = defaultdict(count().__next__)
        found = np.fromiter(map(places.__getitem__, chain.from_iterable(words.values())), np.int64)
        wordings = np.repeat(np.arange(len(words)), [len(own) for own in words.values()])
        pairs, counts = np.unique(found * len(words) + wordings, return_counts=True)
        arrays = {
            "digests": np.array(list(words), np.int64),
            "words": np.frombuffer(" ".join(places).encode(), np.uint8),
            "starts": np.searchsorted(pairs, np.arange(len(places) + 1) * len(words)),
            "postings": np.array([pairs % len(words), counts], np.int32),
        }
        return _save(folder, "words", arrays)

    def postings(self, word: str) -> np.ndarray:
        """Two rows: the wordings that have the word, and how often."""
        place = self.words[word]
        return self._postings[:, self._starts[place] : self._starts[place + 1]]

    def contents(self) -> dict[int, list[str]]:
        documents: list[list[str]] = [[] for _ in self.digests]
        for word in self.words:
            for document, times in self.postings(word).T.tolist():
                documents[document] += [word] * times
        return dict(zip(self.digests.tolist(), documents, strict=True))


class VectorShard:
    """The tokens' vectors are most of it, and a search needs few. They stand before the archive, on disk."""

    def __init__(self, path: Path) -> None:
        arrays, self._path = _load(path), path
        self.digests, self.vectors, self._offsets = arrays["digests"], arrays["vectors"], arrays["offsets"]
        if zlib.crc32(self._read(0, self._offsets[-1])) != arrays["checksum"]:
            raise ValueError(f"{path.name} is damaged.")

    @staticmethod
    def write(folder: Path, found: Mapping[int, PassageEmbedding]) -> str:
        vectors, tokens = zip(*found.values(), strict=True)
        arrays = {
            "digests": np.array(list(found), np.int64),
            "vectors": np.array(vectors, np.float32),
            "offsets": np.cumsum([0, *map(len, tokens)]),
            "checksum": zlib.crc32(joined := b"".join(tokens)),
        }
        return _save(folder, "vectors", arrays, joined)

    def tokens(self, place: int) -> bytes:
        with suppress(
            FileNotFoundError
        ):  # It has just been merged into another, so this search does without.
            return self._read(*self._offsets[place : place + 2])
        return b""

    def contents(self) -> dict[int, PassageEmbedding]:
        tokens, offsets = self._read(0, self._offsets[-1]), self._offsets
        return {
            digest: PassageEmbedding(self.vectors[place], tokens[offsets[place] : offsets[place + 1]])
            for place, digest in enumerate(self.digests.tolist())
        }

    def _read(self, start: int, end: int) -> bytes:
        with self._path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)


class EntryList:
    def __init__(self, path: Path) -> None:
        self.entries = Entries(**_load(path))

    @staticmethod
    def write(folder: Path, entries: Entries) -> str:
        return _save(folder, "entries", {"numbers": entries.numbers, "rules": entries.rules})


def digests_in(path: Path) -> np.ndarray:
    with path.open("rb") as file, NpzFile(file) as archive:
        return archive["digests"]


def _load(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file, NpzFile(file) as archive:
        return dict(archive)


def _save(folder: Path, prefix: str, arrays: dict[str, Any], before: bytes = b"") -> str:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{prefix}-{secrets.token_hex(8)}.npz"
    try:
        with path.open("wb") as file:
            file.write(before)
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path.name
