"""PostgreSQL full text and pgvector, for sites whose machines share no disk.

The database finds and counts words and measures cosines. Ranking is left to the code that the embedded index
uses, because `ts_rank` knows nothing of how rare a word is.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection, transaction
from pgvector import Vector

from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.scoring import places_of
from assistant.search.stores.base import FORMAT, NoIndex, Snapshot, Store
from assistant.search.stores.entries import KINDS, Entries, Entry
from corpus.models.base import new_stamp

LOCK_SPACE = 0x5EA4C4  # keeps these advisory locks apart from any others
MAX_POSITION = 16383  # of a word in a tsvector

_COLUMNS = 'kind, owner, part, digest, length, book, start, "end", rules'
_NUMBERS = ["(array_position(%s::text[], kind::text) - 1)", *_COLUMNS.split(", ")[1:-1]]
_FEW = 1000  # wordings


class PostgresSnapshot(Snapshot):
    def __init__(self, game_id: int, stamp: str, model: str, held: Snapshot | None) -> None:
        numbers = " || ".join(f"int8send({column}::bigint)" for column in _NUMBERS)
        sql = f"SELECT string_agg({numbers}, '') FROM search_entry WHERE game = %s AND rules = '{{}}'"
        [(packed,)] = _query(sql, KINDS.tolist(), game_id)
        plain = Entries(
            np.frombuffer(packed or b"", ">i8").astype(np.int64).reshape(-1, 8), Entries.of(()).rules
        )
        rows = _query(f"SELECT {_COLUMNS} FROM search_entry WHERE game = %s AND rules <> '{{}}'", game_id)
        with_rules = [Entry._make((*row[:-1], tuple(row[-1]))) for row in rows]
        super().__init__(stamp, model, plain.changed((), with_rules))
        self._game_id = game_id
        self._among: list[int] = []
        new = set(
            (self.digests[places_of(self.digests, held.digests) < 0] if held else self.digests).tolist()
        )
        if PostgresStore(game_id).worded(new) != new:
            raise NoIndex
        if held and len(new) < _FEW:
            sql = "SELECT unnest(tsvector_to_array(words)) FROM search_words"
            sql += " WHERE game = %s AND digest = ANY(%s::bigint[])"
            self._inherit(held, {word for (word,) in _query(sql, game_id, list(new))})

    @cached_property
    def words(self) -> list[str]:
        source = f"SELECT words FROM search_words WHERE game = {self._game_id:d}"
        return sorted(word for (word,) in _query("SELECT word FROM ts_stat(%s)", source))

    def narrowed(self, rows: np.ndarray) -> Snapshot:
        other, digests = copy(self), self.digests[rows]
        other._among = digests.tolist() if len(digests) * 4 < len(self.digests) else []
        return other

    def counts(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        counts = np.zeros((len(groups), len(self.entries)), np.float32)
        words = sorted({word for group in groups for word in group})
        if not words:
            return counts
        which = "digest = ANY(%s::bigint[])" if self._among else "words @@ %s::tsquery"
        postings = _query(
            "SELECT lexeme, string_agg(int8send(digest) || int4send(cardinality(positions)), '')"
            " FROM search_words, unnest(ts_filter(setweight(words, 'A', %s), '{a}'))"
            f" WHERE game = %s AND {which} GROUP BY lexeme",
            words,
            self._game_id,
            self._among or " | ".join(map(_quoted, words)),
        )
        for word, packed in postings:
            counts[[word in group for group in groups]] += self._spread(packed, ">i4", 0)
        return counts

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        # An exact scan: scores are standardised over the whole game, which a nearest-neighbour index hides.
        [(packed,)] = _query(
            "SELECT string_agg(int8send(digest) || float4send((embedding <#> %s::vector)::real), '')"
            " FROM search_vector WHERE game = %s AND model = %s",
            Vector(vector).to_text(),
            self._game_id,
            self.model,
        )
        return -self._spread(packed or b"", ">f4", np.nan)

    def tokens(self, rows: Sequence[int]) -> list[bytes]:
        digests = self.digests[rows].tolist()
        sql = "SELECT digest, tokens FROM search_vector WHERE game = %s AND model = %s AND digest = ANY(%s)"
        found = dict(_query(sql, self._game_id, self.model, digests))
        return [found.get(digest, b"") for digest in digests]

    def _spread(self, packed: bytes, number: str, missing: float) -> np.ndarray:
        pairs = np.frombuffer(packed, [("digest", ">i8"), ("value", number)])
        values = np.append(pairs["value"], missing).astype(np.float32)
        return values[self.places_in(pairs["digest"].astype(np.int64))]


class PostgresStore(Store):
    @contextmanager
    def locked(self) -> Iterator[None]:
        with transaction.atomic():
            _query("SELECT pg_advisory_xact_lock(%s, %s)", LOCK_SPACE, self.game_id)
            yield

    def _read(self, held: Snapshot | None) -> Snapshot:
        if held and self._state()[0] == held.stamp:
            return held
        with self.locked():
            stamp, model, size = self._state()
            snapshot = PostgresSnapshot(self.game_id, stamp, model, held)
            if len(snapshot.entries) != size:
                raise NoIndex
            return snapshot

    def exists(self) -> bool:
        return bool(
            _query("SELECT 1 FROM search_index WHERE game = %s AND format = %s", self.game_id, FORMAT)
        )

    def _state(self) -> tuple[str, str, int]:
        sql = "SELECT stamp, model, size FROM search_index WHERE game = %s AND format = %s"
        for state in _query(sql, self.game_id, FORMAT):
            return state
        raise NoIndex

    def worded(self, among: Collection[int] | None = None) -> set[int]:
        return _digests("SELECT digest FROM search_words WHERE game = %s", [self.game_id], among)

    def embedded(self, model: str, among: Collection[int] | None = None) -> set[int]:
        sql = "SELECT digest FROM search_vector WHERE game = %s AND model = %s"
        return _digests(sql, [self.game_id, model], among)

    def add_words(self, words: Mapping[int, list[str]]) -> None:
        _write(
            "INSERT INTO search_words VALUES (%s, %s, %s::tsvector) ON CONFLICT DO NOTHING",
            [(self.game_id, digest, _tsvector(found)) for digest, found in words.items()],
        )

    def add_vectors(self, model: str, vectors: Mapping[int, PassageEmbedding]) -> None:
        _write(
            "INSERT INTO search_vector VALUES (%s, %s, %s, %s::vector, %s) ON CONFLICT DO NOTHING",
            [
                (self.game_id, model, digest, Vector(vector).to_text(), tokens)
                for digest, (vector, tokens) in vectors.items()
            ],
        )

    def replace(self, removed: Collection[Entry], added: Collection[Entry]) -> None:
        with self.locked():
            _write(
                "DELETE FROM search_entry"
                " WHERE (game, kind, owner, part, digest, start) = (%s, %s, %s, %s, %s, %s)",
                [(self.game_id, *entry[:4], entry.start) for entry in removed],
            )
            _write(
                f"INSERT INTO search_entry (game, {_COLUMNS}) VALUES ({', '.join(['%s'] * 10)})",
                [(self.game_id, *entry[:-1], list(entry.rules)) for entry in added],
            )
            _query(
                "INSERT INTO search_index (game, format, stamp, size)"
                " SELECT %s, %s, %s, count(*) FROM search_entry WHERE game = %s ON CONFLICT (game) DO UPDATE"
                " SET stamp = excluded.stamp, size = excluded.size",
                *(self.game_id, FORMAT, new_stamp(), self.game_id),
            )

    def use_model(self, model: str) -> None:
        sql = "UPDATE search_index SET model = %s, stamp = %s WHERE game = %s"
        _query(sql, model, new_stamp(), self.game_id)

    def tidy(self, models: Collection[str]) -> None:
        with self.locked():
            unused = "digest NOT IN (SELECT digest FROM search_entry WHERE game = %s)"
            _query(f"DELETE FROM search_words WHERE game = %s AND {unused}", self.game_id, self.game_id)
            sql = f"DELETE FROM search_vector WHERE game = %s AND (model <> ALL(%s) OR {unused})"
            _query(sql, self.game_id, list(models), self.game_id)

    def clear(self) -> None:
        with self.locked():
            for table in ("search_index", "search_entry", "search_words", "search_vector"):
                _query(f"DELETE FROM {table} WHERE game = %s", self.game_id)


def _digests(sql: str, parameters: list[Any], among: Collection[int] | None) -> set[int]:
    if among is not None and len(among) < _FEW:
        sql, parameters = f"{sql} AND digest = ANY(%s::bigint[])", [*parameters, list(among)]
    [(packed,)] = _query(f"SELECT string_agg(int8send(digest), '') FROM ({sql}) AS stored", *parameters)
    stored = set(np.frombuffer(packed or b"", ">i8").tolist())
    return stored if among is None else stored.intersection(among)


def _tsvector(words: list[str]) -> str:
    positions = defaultdict(list)
    for position, word in enumerate(words[:MAX_POSITION], 1):
        positions[word].append(str(position))
    return " ".join(f"{_quoted(word)}:{','.join(places)}" for word, places in positions.items())


def _quoted(word: str) -> str:
    return f"'{word}'"  # Words hold only letters, digits and full stops.


def _query(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else []


def _write(sql: str, rows: list[tuple[Any, ...]]) -> None:
    # In one order, so that two writers of the same wordings wait for each other and never deadlock.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(sql, sorted(rows))
