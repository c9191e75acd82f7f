"""One import, from its first check to its record."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction

from corpus.access import holds, may_add_games, require
from corpus.actions.games import create_game
from corpus.actions.items import InvalidItem, lock
from corpus.actors import OPERATOR, Actor, account
from corpus.errors import Conflict, Forbidden, InvalidInput
from corpus.folding import name_key
from corpus.models import Edition, Game, Import, Role, SourceFile
from corpus.naming import display_name, slug_for
from corpus.progress import Progress, silent
from importing.journal import Journal
from importing.options import Options
from importing.report import Report


class ImportRun:
    """Read and parse first, then write everything inside `with run.writing() as game`."""

    def __init__(
        self,
        name: str,
        options: Options,
        *,
        by: Actor,
        progress: Progress = silent,
        record: Import | None = None,
    ) -> None:
        self.options = options
        self.by = by
        self.progress = progress
        self.record = record
        self.report = Report(source=name, dry_run=options.dry_run)
        self.journal = Journal()
        self.edition: Edition | None = None  # the last one that it stored
        self._writing_to: Game | None = None

    @property
    def reason(self) -> str:
        """For the history of what it changes."""
        return f"Imported from {self.report.source}"

    def existing_game(self) -> Game | None:
        """The game to write to, or None if it will be made. Raises if the actor may do neither."""
        if self._writing_to:
            return self._writing_to
        typed = self.options.game
        if not typed:
            raise InvalidInput(f"Say which game {self.report.source} belongs to, with --game.")
        game = Game.objects.filter(slug__in=[typed, slug_for(typed, "game")]).first()
        named = [
            found for found in Game.objects.managed_by(self.by) if name_key(found.name) == name_key(typed)
        ]
        game = game or (named[0] if len(named) == 1 else None)
        hidden = (
            game and game.visibility == Game.Visibility.MEMBERS and not holds(self.by, Role.CONTRIBUTOR, game)
        )
        if hidden or not (game or may_add_games(self.by)):
            raise Forbidden(f"There is no game {typed} that you may change or add.")
        if game:
            require(self.by, Role.CONTRIBUTOR if self.options.draft else Role.EDITOR, game)
            if game.archived:
                raise Conflict(f"{game.name} is archived. An owner can restore it in the admin.")
        return game

    @contextmanager
    def writing(self) -> Iterator[Game]:
        """One transaction, which makes the game if need be. A dry run rolls it back. It may be nested."""
        if self._writing_to:
            yield self._writing_to
            return
        with transaction.atomic():
            game = self.existing_game() or self._new_game()
            lock(game)
            self._writing_to = game
            try:
                yield game
            finally:
                self._writing_to = None
            self.report.game = game.slug
            if self.options.dry_run:
                transaction.set_rollback(True)
            elif self.record or self.journal.steps:
                self._save_record(game)

    def _new_game(self) -> Game:
        typed = self.options.game
        try:
            return create_game(
                Game(slug=slug_for(typed, "game"), name=display_name(typed), is_unopened=True), by=self.by
            )
        except (IntegrityError, InvalidItem):
            if game := self.existing_game():  # Another import has just made it.
                return game
            raise

    def _save_record(self, game: Game) -> None:
        # In the import's own transaction, so that a job which runs twice finds it done.
        record = self.record or Import(
            name=self.report.source[:300],
            options=self.options.model_dump(mode="json"),
            created_by=account(self.by),
            by_operator=self.by is OPERATOR,
        )
        record.game, record.edition, record.status = game, self.edition, Import.Status.DONE
        record.report = self.report.model_dump(mode="json")
        record.journal = self.journal.close()
        record.step = record.error = ""
        record.save()
        record.replaced_sources.add(
            *SourceFile.objects.filter(pk__in=self.journal.replaced_sources).only("pk")
        )
        self.record = record
