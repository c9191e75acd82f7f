"""NumPy files, in a folder for each game.

Files never change. A writer makes new ones, which can take long and needs no lock, and then, holding the
game's file lock, swaps in a manifest that names them.
"""

import shutil
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.stores.base import FORMAT, NoIndex, Snapshot, Store
from assistant.search.stores.entries import Entries, Entry
from assistant.search.stores.shards import EntryList, VectorShard, WordShard, digests_in

SMALL_SHARD = 500  # wordings; smaller shards are merged
MANY_SHARDS = 24
ORPHAN_SECONDS = 3600  # a younger file that no manifest names may be about to join one


class Manifest(BaseModel):
    format: int = FORMAT
    model: str = ""
    entries: str = ""  # empty until the first build is complete
    words: list[str] = []
    vectors: dict[str, list[str]] = {}

    def files(self) -> set[str]:
        return {self.entries, *self.words, *chain(*self.vectors.values())} - {""}


class EmbeddedSnapshot(Snapshot):
    def __init__(self, folder: Path, manifest: Manifest, held: Snapshot | None) -> None:
        known = held.loaded if isinstance(held, EmbeddedSnapshot) else {}
        self.loaded: dict[str, Any] = {}

        def load(kind: type, name: str) -> Any:
            return self.loaded.setdefault(name, known.get(name) or kind(folder / name))

        entries = load(EntryList, manifest.entries).entries
        super().__init__(manifest.model_dump_json(), manifest.model, entries)
        self._words: list[WordShard] = [load(WordShard, name) for name in manifest.words]
        self._vectors = [load(VectorShard, name) for name in manifest.vectors.get(manifest.model, [])]
        self._word_places, self._vector_places = (
            self.places_in(np.concatenate([np.empty(0, np.int64), *(shard.digests for shard in shards)]))
            for shards in (self._words, self._vectors)
        )
        if isinstance(held, EmbeddedSnapshot) and {*held._words} <= {*self._words}:
            self._inherit(held, {word for shard in {*self._words} - {*held._words} for word in shard.words})

    @cached_property
    def words(self) -> list[str]:
        return sorted(set().union(*(shard.words for shard in self._words)))

    def counts(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        counts = np.zeros((len(groups), sum(len(shard.digests) for shard in self._words) + 1), np.float32)
        offset = 0
        for shard in self._words:
            for row, group in zip(counts, groups, strict=True):
                for word in shard.words.keys() & group:
                    documents, frequencies = shard.postings(word)
                    row[offset + documents] += frequencies
            offset += len(shard.digests)
        return counts.take(self._word_places, axis=1)

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        # Unlike `@`, einsum starts no BLAS threads, which would spin on the cores that the reranker needs.
        found = [np.einsum("ij,j->i", shard.vectors, vector) for shard in self._vectors]
        return np.concatenate([*found, np.full(1, np.nan, np.float32)])[self._vector_places]

    def tokens(self, rows: Sequence[int]) -> list[bytes]:
        starts = np.cumsum([0, *(len(shard.digests) for shard in self._vectors)])
        places = self._vector_places[rows]
        shards = np.searchsorted(starts, places, side="right") - 1
        return [
            self._vectors[shard].tokens(place - starts[shard]) if place >= 0 else b""
            for shard, place in zip(shards, places, strict=True)
        ]


class EmbeddedStore(Store):
    def __init__(self, game_id: int) -> None:
        super().__init__(game_id)
        self._folder: Path = settings.SEARCH_INDEX_DIR / str(game_id)
        self._path = self._folder / "manifest.json"

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(f"{self._folder}.lock")

    def locked(self) -> FileLock:
        self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._lock

    def _read(self, held: Snapshot | None) -> Snapshot:
        with suppress(NoIndex):
            return self._open(held)
        with self.locked():  # A writer may have just replaced the files that the manifest named.
            return self._open(held)

    def exists(self) -> bool:
        return bool(self._manifest().entries)

    def verify(self) -> None:
        with self.locked():
            _known_digests.cache_clear()
            manifest = self._manifest()
            self._digests([name for names in manifest.vectors.values() for name in names])
            self.read()
            files = {EntryList: [manifest.entries], WordShard: manifest.words}
            for kind, names in (files | {VectorShard: manifest.vectors.get(manifest.model, [])}).items():
                with _noticing_damage():
                    for name in names:  # One at a time, since a second copy of them all is large.
                        kind(self._folder / name)

    def _open(self, held: Snapshot | None) -> Snapshot:
        manifest = self._manifest()
        if not manifest.entries:
            raise NoIndex
        if held and held.stamp == manifest.model_dump_json():
            return held
        with _noticing_damage():
            return EmbeddedSnapshot(self._folder, manifest, held)

    def worded(self, among: Collection[int] | None = None) -> set[int]:
        with self.locked():
            return self._digests(self._manifest().words, among)

    def embedded(self, model: str, among: Collection[int] | None = None) -> set[int]:
        with self.locked():
            return self._digests(self._manifest().vectors.get(model, []), among)

    def add_words(self, words: Mapping[int, list[str]]) -> None:
        name = WordShard.write(self._folder, words)
        with self._changing() as manifest:
            manifest.words.append(name)

    def add_vectors(self, model: str, vectors: Mapping[int, PassageEmbedding]) -> None:
        name = VectorShard.write(self._folder, vectors)
        with self._changing() as manifest:
            manifest.vectors.setdefault(model, []).append(name)

    def replace(self, removed: Collection[Entry], added: Collection[Entry]) -> None:
        with self._changing() as manifest:
            entries = self.read().entries if manifest.entries else Entries.of(())
            manifest.entries = EntryList.write(self._folder, entries.changed(removed, added))

    def use_model(self, model: str) -> None:
        with self._changing() as manifest:
            manifest.model = model

    def is_untidy(self) -> bool:
        return len(words := self._manifest().words) > MANY_SHARDS and self._small(words) > MANY_SHARDS

    def tidy(self, models: Collection[str]) -> None:
        with self._changing() as manifest:
            manifest.vectors = {model: names for model, names in manifest.vectors.items() if model in models}
        self._merge(WordShard, None)
        for model in manifest.vectors:
            self._merge(VectorShard, model)
        named = self._manifest().files()
        for path in self._folder.glob("*.npz"):
            with suppress(OSError):
                if path.name not in named and time.time() - path.stat().st_mtime > ORPHAN_SECONDS:
                    path.unlink()

    def clear(self) -> None:
        with self.locked():
            self._path.unlink(missing_ok=True)
            shutil.rmtree(self._folder, ignore_errors=True)

    def _small(self, names: list[str]) -> int:
        with suppress(OSError):  # They are being merged.
            return sum(len(_known_digests(self._folder, name)) < SMALL_SHARD for name in names)
        return 0

    def _merge(self, kind: Any, model: str | None) -> None:
        """Rewrite the small and the mostly unused shards as one."""

        def shards(manifest: Manifest) -> list[str]:
            return manifest.words if model is None else manifest.vectors.get(model, [])

        with self.locked(), _noticing_damage():
            live = set(self.read().digests.tolist())
            held = {name: self._digests([name]) for name in shards(self._manifest())}
            wasteful = {name for name, digests in held.items() if len(digests & live) < len(digests) / 2}
            merged = wasteful | {name for name, digests in held.items() if len(digests) < SMALL_SHARD}
            if len(merged) < 2 and not wasteful:
                return
            contents: dict[int, Any] = {}
            for name in merged:
                contents |= kind(self._folder / name).contents()
        kept = {digest: content for digest, content in contents.items() if digest in live}
        written = [kind.write(self._folder, kept)] if kept else []
        with self._changing() as manifest:
            names = shards(manifest)
            revived = (contents.keys() - live).intersection(self.read().digests.tolist())
            if merged.issubset(names) and not revived:
                names[:] = [name for name in names if name not in merged] + written

    def _manifest(self) -> Manifest:
        try:
            manifest = Manifest.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return Manifest()
        return manifest if manifest.format == FORMAT else Manifest()

    def _digests(self, names: list[str], among: Collection[int] | None = None) -> set[int]:
        with _noticing_damage():
            stored = np.concatenate(
                [np.empty(0, np.int64), *(_known_digests(self._folder, name) for name in names)]
            )
        return set(
            (stored if among is None else stored[np.isin(stored, np.fromiter(among, np.int64))]).tolist()
        )

    @contextmanager
    def _changing(self) -> Iterator[Manifest]:
        with self.locked():
            manifest = self._manifest()
            before = manifest.model_copy(deep=True)
            yield manifest
            if manifest == before:
                return
            self._folder.mkdir(exist_ok=True)
            unfinished = self._path.with_suffix(".new")
            unfinished.write_text(manifest.model_dump_json(), encoding="utf-8")
            _swap(unfinished, self._path)
            for name in before.files() - manifest.files():
                with suppress(OSError):
                    (self._folder / name).unlink()


@lru_cache(maxsize=2048)
def _known_digests(folder: Path, name: str) -> np.ndarray:
    return digests_in(folder / name)


def _swap(new: Path, old: Path) -> None:
    for _ in range(20):
        with suppress(PermissionError):  # Windows refuses while a reader has the old file open.
            new.replace(old)
            return
        time.sleep(0.01)
    new.replace(old)


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # zipfile and NumPy report a bad file in a dozen ways
        raise NoIndex from error
