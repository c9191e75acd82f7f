"""Bringing an index into line with the database. Keywords come first, so search is up before vectors."""

from collections.abc import Mapping
from contextlib import suppress

from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from assistant.search.entries import Selection, Wanted, wanted_in
from assistant.search.languages import languages_of
from assistant.search.stores import NoIndex, Store, store_of
from assistant.search.words import words_of
from corpus.models import Game
from corpus.progress import Progress, silent

SAVE_EVERY = 512  # vectors, so that a build that is cut short loses little
REPORT_EVERY = 128
WORDED_AT_ONCE = 20_000


def index_keywords(game: Game, progress: Progress = silent) -> Wanted:
    """The whole game. What is slow happens before the lock is taken, so that edits need not wait."""
    store = store_of(game.pk)
    progress("Indexing keywords", 0, 0)
    try:
        store.verify()
    except NoIndex:
        with store.locked():
            with suppress(NoIndex):
                store.verify()  # Someone else has rebuilt it meanwhile.
                return _commit(store, wanted_in(game), None)
            store.clear()
            return _commit(store, wanted_in(game), None)
    stamp = _stamp(game)
    wanted = wanted_in(game)
    _add_words(store, wanted)
    with store.locked():
        return _commit(store, wanted if stamp == _stamp(game) else wanted_in(game), None)


def index_game(game: Game, progress: Progress = silent) -> None:
    """Keywords, and then vectors if the model can be had."""
    wanted = index_keywords(game, progress)
    store, model = store_of(game.pk), languages_of(game.pk).embedding_model
    with suppress(ModelUnavailable):
        _add_vectors(store, model, wanted.texts, progress, wait=True)
        # Until now, searches have used the vectors of the previous model.
        if (previous := store.read().model) not in ("", model):
            store.use_model(model)
            loading.unload(previous)  # Another game that needs it loads it again.
    store.tidy({model, store.read().model})


def index_items(game: Game, selection: Selection) -> None:
    """Raises NoIndex if there is none to add to."""
    store = store_of(game.pk)
    with store.locked():
        serving = store.read().model
        wanted = _commit(store, wanted_in(game, selection), selection)
    for model in dict.fromkeys(filter(None, [serving, languages_of(game.pk).embedding_model])):
        with suppress(ModelUnavailable):
            _add_vectors(store, model, wanted.texts, silent, wait=False)


def _commit(store: Store, wanted: Wanted, selection: Selection | None) -> Wanted:
    _add_words(store, wanted)
    added, removed = wanted.entries.copy(), []
    try:
        stored = store.read().entries
    except NoIndex:
        if selection is not None:
            raise
        store.replace((), added)
        return wanted
    for entry in (
        stored if selection is None else stored.owned(selection | {"question": selection["section"]})
    ):
        if entry in added:
            added.remove(entry)
        else:
            removed.append(entry)
    if added or removed:
        store.replace(removed, added)
    return wanted


def _add_words(store: Store, wanted: Wanted) -> None:
    missing = sorted(wanted.texts.keys() - store.worded(wanted.texts.keys()))
    for first in range(0, len(missing), WORDED_AT_ONCE):
        digests = missing[first : first + WORDED_AT_ONCE]
        store.add_words({digest: words_of(wanted.texts[digest]) for digest in digests})


def _add_vectors(
    store: Store, model: str, texts: Mapping[int, str], progress: Progress, *, wait: bool
) -> None:
    missing = sorted(
        texts.keys() - store.embedded(model, texts.keys()), key=lambda digest: len(texts[digest])
    )
    for first in range(0, len(missing), SAVE_EVERY):
        digests, embedder = missing[first : first + SAVE_EVERY], loading.embedder(model, wait=wait)
        vectors = []
        for done in range(0, len(digests), REPORT_EVERY):
            progress("Embedding passages", first + done, len(missing))
            vectors += embedder.embed_passages(
                [texts[digest] for digest in digests[done : done + REPORT_EVERY]]
            )
        store.add_vectors(model, dict(zip(digests, vectors, strict=True)))
        if not store.read().model:
            store.use_model(model)
        progress("Embedding passages", first + len(digests), len(missing))


def _stamp(game: Game) -> str | None:
    return Game.objects.filter(pk=game.pk).values_list("stamp", flat=True).first()
