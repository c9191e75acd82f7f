"""Who is calling."""

from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from corpus.actions.tokens import user_for_token
from corpus.actors import account


class TokenOrSession(BaseAuthentication):
    """A login to the admin counts for reads alone, so no other site can make a browser write."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        if scheme.lower() in ("bearer", "token"):
            if user := user_for_token(secret.strip()):
                return user, None
            raise AuthenticationFailed("This token is unknown, or has been revoked.")
        user = account(request._request.user) if request.method in SAFE_METHODS else None
        return (user, None) if user else None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
