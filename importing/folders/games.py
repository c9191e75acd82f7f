"""The game that a folder goes into, its books, and what the folder says of the game itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from corpus.actions.items import save_item
from corpus.models import Book, Game, Item, Symbol, VocabularyEntry
from corpus.naming import display_name, matching_book
from importing.run import ImportRun

Values = dict[str, Any]


@dataclass
class Profile:
    values: Values  # of the game's own fields
    vocabulary: list[Values] = field(default_factory=list)
    symbols: list[Values] = field(default_factory=list)
    rest: Values = field(default_factory=dict)  # kept, though no field holds it


@contextmanager
def writing_game(
    run: ImportRun, slug: str, *, is_its_own: Callable[[Game], bool] = lambda game: False
) -> Iterator[Game]:
    """As `run.writing`. `--game` overrides the folder's slug, and a demo that has the slug makes way."""
    run.options = run.options.model_copy(update={"game": run.options.game or slug})
    with transaction.atomic():
        demo = run.existing_game()
        if demo and demo.is_demo and not is_its_own(demo):
            demo.name = f"{demo.name[:190]} (demo)"
            while Game.objects.filter(slug=demo.slug).exists():
                demo.slug += "-demo"
            save_item(demo, by=run.by, reason=run.reason)
            run.report.warnings.append(f"The demo game of that name is now {demo.slug}.")
        with run.writing() as game:
            yield game
        if run.options.dry_run:
            transaction.set_rollback(True)


def save(run: ImportRun, item: Item, values: Values) -> None:
    """Add the item, or change it if the values differ, in a way that can be undone."""
    is_new = item.pk is None
    if is_new or any(getattr(item, name) != value for name, value in values.items()):
        run.journal.changing([] if is_new else [item])
        for name, value in values.items():
            setattr(item, name, value)
        save_item(item, by=run.by, reason=run.reason)
        run.journal.created([item] if is_new else [])


class Merger:
    """Takes what a folder has changed since its last import, and keeps what editors have."""

    def __init__(self, run: ImportRun, game: Game) -> None:
        self.run, self.game = run, game
        self._last: dict[str, Any] = game.profile.get("imported", {})
        self._now: dict[str, Any] = {}
        # Readers would see the change at once.
        self._frozen = run.options.draft and game.books.exists()

    def book(self, slug: str, values: Values) -> Book:
        books = list(self.game.books.all())
        if book := matching_book(books, slug):
            self._merge(f"book {slug}", book, values)
        else:
            book = Book(game=self.game, slug=slug, is_default=not books)
            self._now[f"book {slug}"] = values
            save(self.run, book, values)
        return book

    def new_words(self, key: str, words: list[str]) -> list[str]:
        """Without those that the last import gave too, which an editor may have removed since."""
        self._now[key] = words
        return [word for word in words if self.run.options.overwrite or word not in self._last.get(key, [])]

    def finish(self, profile: Profile) -> None:
        if self._frozen:
            return
        self._rows(VocabularyEntry, "use", profile.vocabulary)
        self._rows(Symbol, "code", profile.symbols)
        made_up = {"name": self.game.name} if self._has_made_up_name() else {}
        values = self._taken("game", self.game, profile.values, made_up)
        kept = profile.rest | {"imported": self._last | self._now}
        save(self.run, self.game, values | {"profile": kept})

    def _has_made_up_name(self) -> bool:
        return self.game.name in (display_name(self.game.slug), display_name(self.run.options.game))

    def _rows(self, model: type[VocabularyEntry | Symbol], by: str, rows: list[Values]) -> None:
        stored = {getattr(row, by): row for row in model.objects.filter(game=self.game)}
        for name, values in {values[by]: values for values in rows}.items():
            key = f"{model._meta.verbose_name} {name}"
            if name in stored:
                self._merge(key, stored[name], values)
            elif self._last.get(key) != values or self.run.options.overwrite:
                self._now[key] = values
                save(self.run, model(game=self.game), values)

    def _merge(self, key: str, item: Item, values: Values) -> None:
        if not self._frozen:
            save(self.run, item, self._taken(key, item, values, {}))

    def _taken(self, key: str, item: Item, values: Values, untouched: Values) -> Values:
        last = {name: getattr(type(item)(), name) for name in values} | untouched | self._last.get(key, {})
        self._now[key] = values
        taken = {}
        for name, value in values.items():
            if getattr(item, name) in (value, last[name]) or self.run.options.overwrite:
                taken[name] = value
            elif value and (value != last[name] or key in self._last):
                self.run.report.warnings.append(
                    f"An editor has changed the {name.replace('_', ' ')} of the {key}. "
                    "That was kept; --overwrite takes the folder's."
                )
        return taken
