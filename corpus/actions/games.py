"""Adding and deleting whole games. `save_item` changes one, archiving included."""

from django.db import transaction

from corpus.access import may_add_games, require
from corpus.actions.items import lock, record_author, validate
from corpus.actors import Actor, account
from corpus.errors import Forbidden
from corpus.models import Game, Membership, Role, SourceFile
from corpus.signals import game_deleted


@transaction.atomic
def create_game(game: Game, *, by: Actor) -> Game:
    """Whoever adds a game owns it."""
    if not may_add_games(by):
        raise Forbidden(f"There is no game {game.slug} that you may change, and you may not add games.")
    validate(game)
    record_author(game, by, "")
    game.save()
    if user := account(by):
        Membership.objects.create(game=game, user=user, role=Role.OWNER)
    return game


@transaction.atomic
def delete_game(game: Game, *, by: Actor) -> None:
    require(by, Role.OWNER, game)
    lock(game)
    game_id = game.pk
    game.jobs.all().delete()
    game_deleted.send(Game, game_id=game_id)
    game.delete()
    SourceFile.objects.delete_unused()
