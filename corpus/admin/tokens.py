"""API tokens: each user's own, and everyone's for the site's administrator."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from corpus.actions.tokens import MAX_NAME, issue_token, revoke_token
from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ask, badge, button, page
from corpus.admin.scoped import ScopedAdmin
from corpus.models import ApiToken


class TokenForm(AskingForm):
    name = forms.CharField(max_length=MAX_NAME, help_text=ApiToken._meta.get_field("name").help_text)


@admin.register(ApiToken)
class TokenAdmin(ScopedAdmin):
    by_game = False
    introduction = "A token lets a script or an agent act with your roles, through the API or MCP."
    list_display = ["name", "user", "created_at", "last_used_on", "revocation"]
    list_display_links = None
    search_fields = ["name"]

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        tokens = ApiToken.objects.select_related("user").order_by("-pk")
        return tokens if request.user.is_superuser else tokens.filter(user=request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def add_view(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        form, back = TokenForm(request), admin_url(ApiToken)

        def run() -> HttpResponse:
            _, secret = issue_token(request.user, form.cleaned_data["name"], by=request.user)
            advice = "Send it in the header “Authorization: Bearer …”. Whoever has it can do what you can."
            return page(request, "secret", "Your new token", secret=secret, advice=advice, back=back)

        return ask(
            request, "Make an API token", form, run, back=back, button="Make the token", shows_secret=True
        )

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        token = self.row_or_404(request, object_id)

        def run() -> str:
            revoke_token(token, by=request.user)
            return f"Revoked “{token}”."

        return ask(
            request,
            "Revoke this token?",
            AskingForm(request),
            run,
            back=admin_url(ApiToken),
            button="Revoke",
            subjects=[token],
            explanation="Whatever uses it stops working at once.",
            danger=True,
        )

    @admin.display(description="")
    def revocation(self, token: ApiToken) -> str:
        return badge("Revoked") if token.revoked_at else button("Revoke", admin_url(token, "delete"))
