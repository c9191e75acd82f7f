"""Roles. Every write operation starts with `require`, so the admin, the API and MCP obey the same rules."""

from corpus.actors import Actor, is_account, is_unrestricted
from corpus.errors import Forbidden
from corpus.models import Game, Item, Membership, Role, Section


def holds(actor: Actor, role: Role, game: Game) -> bool:
    """Whether the actor has this role in the game, or a higher one."""
    if is_unrestricted(actor):
        return True
    return (
        is_account(actor) and Membership.objects.filter(game=game, user=actor, role__in=role.and_up).exists()
    )


def require(actor: Actor, role: Role, game: Game) -> None:
    if not holds(actor, role, game):
        raise Forbidden(f"You need the {role.value} role in {game.slug} to do this. An owner can invite you.")


def may_discard(actor: Actor, draft: Item) -> bool:
    """Whether a contributor may delete it. A section counts as an edit to its edition, which any may make."""
    if isinstance(draft, Section):
        return True
    first = draft.history.order_by("history_id").first() if hasattr(draft, "history") else None
    authors = {getattr(draft, "created_by_id", None), first and first.history_user_id}
    return is_account(actor) and actor.pk in authors


def may_add_games(actor: Actor) -> bool:
    return is_unrestricted(actor) or (is_account(actor) and actor.has_perm("corpus.add_game"))
