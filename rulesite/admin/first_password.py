"""On a public site the password that `start` printed stays in the logs, so it can only choose another."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from corpus.admin.forms import dress
from corpus.admin.pages import return_url
from rulesite.serving.first_run import is_first_password

_WAS_GOING_TO = "after_first_password"


class MustChoose(Exception):
    """Raised in place of logging the user in."""

    def __init__(self, user: User) -> None:
        self.user = user


def choosing_page(request: HttpRequest, user: User) -> HttpResponse:
    request.session[_WAS_GOING_TO] = return_url(request, reverse("admin:index"))
    who = urlsafe_base64_encode(str(user.pk).encode())
    return redirect("admin:first_password", who, default_token_generator.make_token(user))


class ChoosingForm(SetPasswordForm):
    def clean_new_password1(self) -> str:
        if is_first_password(self.user, password := self.cleaned_data["new_password1"]):
            self.add_error(
                "new_password1", "That is the printed password, or looks like one. Choose another."
            )
        return password


class ChoosingView(PasswordResetConfirmView):
    form_class = ChoosingForm
    post_reset_login = True
    template_name = "admin/rulesite/first_password.html"
    title = "Choose your password"

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        dress(form, self.request)
        form.fields["new_password1"].help_text = "At least 8 characters, and not a common one."
        form.fields["new_password2"].help_text = ""
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**kwargs)

    def get_success_url(self) -> str:
        return self.request.session.pop(_WAS_GOING_TO, reverse("admin:index"))
