"""What the person behind a request may do, read once so that menus and lists cost no further queries."""

from typing import Any

from django.http import Http404, HttpRequest

from corpus.actors import is_account, is_unrestricted
from corpus.models import Game, Membership, Role


def roles_of(request: HttpRequest) -> dict[Game, Role]:
    """Their games: real ones first, then the demo, then archived ones."""
    holder: Any = request
    if not hasattr(holder, "roles"):
        roles: dict[Game, Role] = {}
        if is_unrestricted(request.user):
            roles = dict.fromkeys(Game.objects.defer("profile"), Role.OWNER)
        elif is_account(request.user):
            members = Membership.objects.filter(user=request.user).select_related("game")
            roles = {member.game: Role(member.role) for member in members.defer("game__profile")}
        ordered = sorted(roles, key=lambda game: (game.archived, game.is_demo, game.name.casefold()))
        holder.roles = {game: roles[game] for game in ordered}
    return holder.roles


def games_of(request: HttpRequest, role: Role = Role.CONTRIBUTOR) -> list[Game]:
    enough = role.and_up
    return [game for game, held in roles_of(request).items() if held in enough]


def acts_as(request: HttpRequest, role: Role, game: Game | None = None) -> bool:
    """In this game, or with none given, in any. It only shapes pages: the write operations decide."""
    if is_unrestricted(request.user):
        return True
    games = games_of(request, role)
    return game in games if game else bool(games)


def named_game(request: HttpRequest, typed: object, role: Role = Role.CONTRIBUTOR) -> Game | None:
    """By the id in a query string."""
    return next((game for game in games_of(request, role) if str(game.pk) == typed), None)


def edited_game_or_404(request: HttpRequest, typed: object) -> Game:
    if (game := named_game(request, typed, Role.EDITOR)) is None:
        raise Http404
    return game
