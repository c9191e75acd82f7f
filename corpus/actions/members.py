"""Who works on a game, and inviting more of them."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from corpus.access import holds, require
from corpus.actions.items import lock
from corpus.actions.tokens import digest_of, new_secret
from corpus.actors import Actor, account
from corpus.errors import Conflict, InvalidInput, NotFound
from corpus.models import Game, Invitation, Membership, Role

INVITATION_LASTS = timedelta(days=7)


@transaction.atomic
def set_role(game: Game, user: User, role: str, *, by: Actor) -> Membership:
    """Add a member, or change their role."""
    lock(game)
    require(by, Role.OWNER, game)
    if _role(role) != Role.OWNER:
        _keep_an_owner(game, user)
    _admit(user)
    return Membership.objects.update_or_create(game=game, user=user, defaults={"role": role})[0]


@transaction.atomic
def remove_member(member: Membership, *, by: Actor) -> None:
    """An owner may remove anyone, and anyone may leave."""
    lock(member.game)
    if account(by) != member.user:
        require(by, Role.OWNER, member.game)
    _keep_an_owner(member.game, member.user)
    member.delete()


def invite(game: Game, role: str, *, by: Actor, note: str = "") -> tuple[Invitation, str]:
    """Returns the invitation and the secret for its link, which is not stored."""
    require(by, Role.OWNER, game)
    secret = new_secret()
    invitation = Invitation.objects.create(
        game=game,
        role=_role(role),
        note=note,
        invited_by=account(by),
        digest=digest_of(secret),
        expires_at=timezone.now() + INVITATION_LASTS,
    )
    return invitation, secret


def cancel_invitation(invitation: Invitation, *, by: Actor) -> None:
    require(by, Role.OWNER, invitation.game)
    invitation.delete()


def open_invitation(secret: str) -> Invitation:
    """It stops working once its sender is no longer an owner, so that a spare link is no way back in."""
    unused = Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now())
    invitation = unused.filter(digest=digest_of(secret)).select_related("game", "invited_by").first()
    sender = invitation.invited_by if invitation else None
    if invitation is None or (sender and not holds(sender, Role.OWNER, invitation.game)):
        raise _spent()
    return invitation


@transaction.atomic
def accept_invitation(secret: str, user: User) -> Membership:
    """`user` is saved if it is new. A member keeps a higher role than the one offered."""
    invitation = open_invitation(secret)
    lock(invitation.game)
    if not Invitation.objects.filter(pk=invitation.pk, used_at=None).update(used_at=timezone.now()):
        raise _spent()
    _admit(user)
    member, _ = Membership.objects.get_or_create(
        game=invitation.game, user=user, defaults={"role": invitation.role}
    )
    if member.role not in Role(invitation.role).and_up:
        member.role = invitation.role
        member.save()
    return member


def _admit(user: User) -> None:
    """Django opens the admin to staff. What they find there depends on their roles alone."""
    user.is_staff = True
    user.save(update_fields=["is_staff"] if user.pk else None)


def _role(name: str) -> Role:
    if name not in Role.values:
        raise InvalidInput(f"A role is one of {', '.join(Role.values)}, not “{name[:40]}”.")
    return Role(name)


def _keep_an_owner(game: Game, leaving: User) -> None:
    owners = game.memberships.filter(role=Role.OWNER, user__is_active=True)
    if list(owners.values_list("user", flat=True)) == [leaving.pk]:
        raise Conflict(f"{leaving} is the only owner of {game}. Make someone else an owner first.")


def _spent() -> NotFound:
    return NotFound("This invitation has been used, cancelled or has expired. Ask for a new link.")
