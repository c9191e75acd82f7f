"""Who reads and who writes."""

from typing import TYPE_CHECKING, TypeAlias, TypeGuard

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User


class Operator:
    """Whoever runs a command. They can open the database itself, so no role limits them."""

    pk = None
    is_active = is_authenticated = is_superuser = True

    def __str__(self) -> str:
        return "the command line"


OPERATOR = Operator()

Actor: TypeAlias = "User | AnonymousUser | Operator | None"  # None is the public


def is_account(actor: Actor) -> TypeGuard["User"]:
    return actor is not None and actor.pk is not None and actor.is_active


def account(actor: Actor) -> "User | None":
    """The user to record as the author of a change."""
    return actor if is_account(actor) else None


def is_unrestricted(actor: Actor) -> bool:
    return actor is not None and actor.is_active and actor.is_superuser
