"""A game's members, and invitations to join them."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from corpus.actions.members import INVITATION_LASTS, cancel_invitation, invite, remove_member, set_role
from corpus.admin.forms import AskingForm, GameField, likely_game
from corpus.admin.pages import Link, admin_url, ask, badge, button, page
from corpus.admin.roles import games_of
from corpus.admin.scoped import ScopedAdmin
from corpus.models import Invitation, Membership, Role

ROLES = [
    (Role.CONTRIBUTOR.value, "Contributor: writes drafts"),
    (Role.EDITOR.value, "Editor: also publishes, reviews and moderates"),
    (Role.OWNER.value, "Owner: also manages the game and its members"),
]


class RoleForm(AskingForm):
    role = forms.ChoiceField(choices=ROLES, initial=Role.EDITOR.value)


class JoiningForm(RoleForm):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        games = games_of(request, Role.OWNER)
        self.likely = likely_game(request, games)
        self.fields["game"] = GameField(games, initial=self.likely, required=self.likely is None)
        self.order_fields(["game"])

    def clean_game(self) -> Any:
        return self.cleaned_data["game"] or self.likely


class InvitationForm(JoiningForm):
    note = forms.CharField(
        label="For", required=False, max_length=200, help_text="A reminder of who gets it."
    )


class NewMemberForm(JoiningForm):
    user = forms.ModelChoiceField(User.objects.filter(is_active=True).order_by("username"), label="Account")


@admin.register(Membership)
class MembershipAdmin(ScopedAdmin):
    view_role = Role.OWNER
    list_display = ["user", "role", "game", "buttons"]
    list_select_related = ["user", "game"]
    list_filter = ["role"]
    ordering = ["game", "user__username"]
    search_fields = ["user__username", "user__first_name", "user__last_name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        """An owner invites instead, and so never sees the site's other accounts."""
        return request.user.is_superuser

    def list_links(self, request: HttpRequest) -> list[Link]:
        return [
            Link("Invite someone", admin_url(Invitation, "add", game=request.GET.get("game")), "person_add"),
            Link("Invitations", admin_url(Invitation, game=request.GET.get("game")), "mail"),
        ]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = NewMemberForm(request)

        def run() -> str:
            data = form.cleaned_data
            return f"Added {set_role(data['game'], data['user'], data['role'], by=request.user)}."

        return ask(request, "Add a member", form, run, back=admin_url(Membership), button="Add")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        member = self.row_or_404(request, object_id)
        form = RoleForm(request, initial={"role": member.role})

        def run() -> str:
            role = set_role(member.game, member.user, form.cleaned_data["role"], by=request.user).role
            return f"{member.user} is now {role} of {member.game}."

        title = f"{member.user} in {member.game}"
        return ask(request, title, form, run, back=self._after(request, member), button="Save")

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        member = self.row_or_404(request, object_id)

        def run() -> str:
            remove_member(member, by=request.user)
            return f"{member.user} is no longer a member of {member.game}."

        return ask(
            request,
            f"Remove {member.user} from {member.game}?",
            AskingForm(request),
            run,
            back=self._after(request, member),
            button="Remove",
            explanation="What they wrote stays, with their name in its history.",
            danger=True,
        )

    def _after(self, request: HttpRequest, member: Membership) -> str:
        """An owner who steps down can no longer open the list."""
        return reverse("admin:index") if member.user == request.user else admin_url(Membership)

    @admin.display(description="")
    def buttons(self, member: Membership) -> str:
        change, remove = (
            button("Change role", admin_url(member)),
            button("Remove", admin_url(member, "delete")),
        )
        return format_html("<span>{} {}</span>", change, remove)


@admin.register(Invitation)
class InvitationAdmin(ScopedAdmin):
    view_role = Role.OWNER
    introduction = f"Each link works once, within {INVITATION_LASTS.days} days. You send it yourself."
    list_display = ["recipient", "role", "standing", "invited_by", "game", "cancellation"]
    list_display_links = None
    list_select_related = ["game", "invited_by"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(games_of(request, Role.OWNER))

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form, back = InvitationForm(request), admin_url(Invitation)

        def run() -> HttpResponse:
            data = form.cleaned_data
            invitation, secret = invite(data["game"], data["role"], note=data["note"], by=request.user)
            path = reverse("admin:invitation", args=[secret])
            link = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
            advice = (
                f"Send this link to your colleague. Whoever uses it within {INVITATION_LASTS.days} days "
                f"joins {invitation.game} as {invitation.role}."
            )
            return page(request, "secret", "The invitation is ready", secret=link, advice=advice, back=back)

        return ask(request, "Invite someone", form, run, back=back, button="Make the link", shows_secret=True)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        invitation = self.row_or_404(request, object_id)

        def run() -> str:
            cancel_invitation(invitation, by=request.user)
            return "The link no longer works."

        return ask(
            request,
            "Stop this link from working?",
            AskingForm(request),
            run,
            back=admin_url(Invitation),
            button="Stop it",
            subjects=[invitation],
            danger=True,
        )

    @admin.display(description="For")
    def recipient(self, invitation: Invitation) -> str:
        return invitation.note or "Anyone with the link"

    @admin.display(description="Status")
    def standing(self, invitation: Invitation) -> str:
        if invitation.used_at:
            return badge("Accepted", "good")
        return badge("Expired") if invitation.expires_at <= timezone.now() else badge("Waiting", "info")

    @admin.display(description="")
    def cancellation(self, invitation: Invitation) -> str:
        return "" if invitation.used_at else button("Cancel", admin_url(invitation, "delete"))
