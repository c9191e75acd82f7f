"""API tokens. One acts with the roles of its user, and is shown only when it is made."""

import hashlib
import secrets
from functools import partial

from django.contrib.auth.models import User
from django.utils import timezone

from corpus.actors import Actor, account, is_unrestricted
from corpus.dates import today
from corpus.errors import Forbidden, InvalidInput
from corpus.models import ApiToken
from corpus.waiting import write_aside

MAX_NAME = 100


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A fast hash will do, because the secret is random and long."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(user: User, name: str, *, by: Actor) -> tuple[ApiToken, str]:
    """Returns the token and its secret, which is not stored."""
    _require_holder(by, user)
    name = name.strip()
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise InvalidInput(f"A token needs a name of one line and at most {MAX_NAME} characters.")
    if not user.is_active:
        raise InvalidInput(f"The account {user} is switched off, so a token would not work.")
    secret = new_secret("rs_")
    return ApiToken.objects.create(user=user, name=name, digest=digest_of(secret)), secret


def revoke_token(token: ApiToken, *, by: Actor) -> None:
    _require_holder(by, token.user)
    token.revoked_at = token.revoked_at or timezone.now()
    token.save(update_fields=["revoked_at"])


def user_for_token(secret: str) -> User | None:
    """None if the token is unknown or revoked, or its account is switched off."""
    working = ApiToken.objects.filter(digest=digest_of(secret), revoked_at=None, user__is_active=True)
    token = working.select_related("user").first()
    if token is None:
        return None
    if token.last_used_on != today():  # By the day, so that reading seldom takes the write lock.
        write_aside(partial(working.update, last_used_on=today()))
    return token.user


def _require_holder(by: Actor, user: User) -> None:
    if not is_unrestricted(by) and account(by) != user:
        raise Forbidden("You can manage only your own tokens.")
