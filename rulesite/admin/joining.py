"""The page behind an invitation's link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from corpus.actions.members import accept_invitation, open_invitation
from corpus.actors import account
from corpus.admin.forms import dress
from corpus.admin.pages import page, with_query
from corpus.errors import NotFound


@never_cache
@sensitive_post_parameters()
def invitation_view(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link spends nothing, so a chat program's preview does not use it up."""
    try:
        return _offer(request, secret)
    except NotFound as error:
        response = page(request, "invitation", "This link does not work", problem=error)
        response.status_code = error.status
        return response


def _offer(request: HttpRequest, secret: str) -> HttpResponse:
    invitation, user = open_invitation(secret), account(request.user)
    form: Any = UserCreationForm(request.POST if request.method == "POST" and user is None else None)
    if request.method == "POST" and (user or form.is_valid()):
        member = accept_invitation(secret, user or form.save(commit=False))
        if user is None:
            login(request, member.user)
        messages.success(request, f"Welcome. You are {member.role} of {member.game}.")
        return HttpResponseRedirect(reverse("admin:index"))
    dress(form, request)
    form.fields["username"].help_text = form.fields["password2"].help_text = ""
    form.fields["password1"].help_text = "At least 8 characters, and not a common one."
    login_url = with_query(reverse("admin:login"), next=request.path)
    return page(
        request,
        "invitation",
        f"Join {invitation.game}",
        invitation=invitation,
        form=form,
        login_url=login_url,
    )
