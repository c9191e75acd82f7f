"""The embedded index's files. Each is a NumPy archive that is written once and read whole.

The archive's checksums reveal damage, and no file stays open, so another process may delete it on any system.
"""

import json
import os
import secrets
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from whoosh import analysis, fields, formats
from whoosh.codec.whoosh3 import W3Codec
from whoosh.filedb.filestore import FileStorage, RamStorage

from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.stores.base import Entry

_FIELD = "words"


class WordShard:
    """A Whoosh index of some wordings. A document's number is its digest's place in `digests`."""

    def __init__(self, path: Path) -> None:
        files = _load(path)
        self.digests = files.pop("digests")
        storage = RamStorage()
        storage.files = {name: content.tobytes() for name, content in files.items()}
        self._reader = storage.open_index().reader()
        self._reading = threading.Lock()  # Whoosh's readers share a file position
        self._postings: dict[str, np.ndarray] = {}
        self.words = frozenset(self._reader.field_terms(_FIELD))

    @staticmethod
    def write(folder: Path, words: Mapping[int, list[str]]) -> str:
        field = fields.FieldType(formats.Frequency(), analysis.SpaceSeparatedTokenizer())
        with tempfile.TemporaryDirectory() as scratch:
            index = FileStorage(scratch).create_index(fields.Schema(**{_FIELD: field}))
            with index.writer(codec=W3Codec(compression=0)) as writer:
                for found in words.values():
                    writer.add_document(**{_FIELD: " ".join(found)})
            files = {
                file.name: np.fromfile(file, np.uint8) for file in Path(scratch).iterdir() if file.is_file()
            }
        return _save(folder, "words", {"digests": np.array(list(words), np.int64), **files})

    def postings(self, word: str) -> np.ndarray:
        """Two rows: the documents that have the word, and how often."""
        if word not in self._postings:
            with self._reading:
                pairs = list(self._reader.postings(_FIELD, word).items_as("frequency"))
            self._postings[word] = np.array(pairs, np.int32).T
        return self._postings[word]

    def contents(self) -> dict[int, list[str]]:
        documents: list[list[str]] = [[] for _ in self.digests]
        for word in self.words:
            for document, count in self.postings(word).T.tolist():
                documents[document] += [word] * count
        return dict(zip(self.digests.tolist(), documents, strict=True))


class VectorShard:
    def __init__(self, path: Path) -> None:
        arrays = _load(path)
        self.digests, self.vectors = arrays["digests"], arrays["vectors"]
        self._tokens, self._offsets = arrays["tokens"], arrays["offsets"]

    @staticmethod
    def write(folder: Path, found: Mapping[int, PassageEmbedding]) -> str:
        vectors, tokens = zip(*found.values(), strict=True)
        arrays = {
            "digests": np.array(list(found), np.int64),
            "vectors": np.array(vectors, np.float32),
            "tokens": np.frombuffer(b"".join(tokens), np.uint8),
            "offsets": np.cumsum([0, *map(len, tokens)]),
        }
        return _save(folder, "vectors", arrays)

    def tokens(self, place: int) -> bytes:
        return self._tokens[self._offsets[place] : self._offsets[place + 1]].tobytes()

    def contents(self) -> dict[int, PassageEmbedding]:
        return {
            digest: PassageEmbedding(self.vectors[place], self.tokens(place))
            for place, digest in enumerate(self.digests.tolist())
        }


class EntryList:
    def __init__(self, path: Path) -> None:
        rows = json.loads(_load(path)["rows"].tobytes())
        self.entries = [Entry._make((*row[:-1], tuple(row[-1]))) for row in rows]

    @staticmethod
    def write(folder: Path, entries: Iterable[Entry]) -> str:
        rows = json.dumps(list(entries), separators=(",", ":")).encode()
        return _save(folder, "entries", {"rows": np.frombuffer(rows, np.uint8)})


def digests_in(path: Path) -> list[int]:
    with path.open("rb") as file, np.load(file) as archive:
        return archive["digests"].tolist()


def _load(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file, np.load(file) as archive:
        return dict(archive)


def _save(folder: Path, prefix: str, arrays: dict[str, Any]) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{prefix}-{secrets.token_hex(8)}.npz"
    try:
        with path.open("wb") as file:
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path.name
