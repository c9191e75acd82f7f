"""Logging in, with a limit on wrong passwords."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from unfold.forms import AuthenticationForm

from corpus.errors import Throttled
from corpus.throttling import Limit, visitor_at
from rulesite.admin.first_password import MustChoose, choosing_page
from rulesite.serving.first_run import is_first_password

# The tight limit names the address too, so that a stranger cannot so easily lock an editor out.
FOR_ACCOUNT_AT_ADDRESS = Limit("wrong passwords", 5, 300)
FROM_ADDRESS = Limit("wrong passwords", 30, 900)
FOR_ACCOUNT = Limit("wrong passwords", 100, 3600)


class LoginForm(AuthenticationForm):
    refusal: Throttled | None = None

    def clean(self) -> dict[str, Any]:
        address = visitor_at(self.request.META.get("REMOTE_ADDR", ""))
        name = self.cleaned_data.get("username", "").casefold()
        limits = {FOR_ACCOUNT_AT_ADDRESS: f"{address} {name}", FROM_ADDRESS: address, FOR_ACCOUNT: name}
        try:
            for limit, who in limits.items():
                limit.check(who)
        except Throttled as error:
            self.refusal = error
            raise ValidationError(str(error)) from None
        try:
            return super().clean()
        except ValidationError:
            for limit, who in limits.items():
                with suppress(Throttled):
                    limit.spend(who)
            raise

    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if settings.PUBLIC_URL and is_first_password(user, self.cleaned_data["password"]):
            raise MustChoose(user)

    def get_invalid_login_error(self) -> ValidationError:
        return ValidationError("That username and password do not match. Capitals matter in both.")


def login_view(request: HttpRequest) -> HttpResponse:
    try:
        response = admin.site.login(request)
    except MustChoose as first:
        return choosing_page(request, first.user)
    form = getattr(response, "context_data", {}).get("form")
    if form and form.refusal:
        response.status_code = form.refusal.status
        response["Retry-After"] = form.refusal.retry_after
    return response
