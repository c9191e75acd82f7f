"""The site's accounts. Only its administrators see them; what an account may do is set in each game."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldBooleanSwitchWidget

from corpus.admin.searching import matching
from corpus.models import Game, Role

admin.site.unregister([Group, User])


def _adding_games() -> Permission:
    return Permission.objects.get_by_natural_key("add_game", "corpus", "game")


class AccountForm(UserChangeForm):
    may_add_games = forms.BooleanField(
        required=False, widget=UnfoldBooleanSwitchWidget, help_text="Whoever adds a game owns it."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["may_add_games"] = self.instance.user_permissions.contains(_adding_games())
        self.fields["is_superuser"].label = "Administrator"
        self.fields["is_superuser"].help_text = "Owns every game, and manages accounts."
        self.fields["is_active"].help_text = "Switch it off to stop the account and its tokens from working."

    def clean(self) -> dict[str, Any]:
        others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=self.instance.pk)
        if not (self.cleaned_data["is_superuser"] and self.cleaned_data["is_active"]) and not others.exists():
            raise forms.ValidationError("This is the site’s only administrator. Make another one first.")
        return super().clean()


@admin.register(User)
class UserAdmin(DjangoUserAdmin, ModelAdmin):
    form = AccountForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    compressed_fields = False
    list_display = ["username", "roles", "administrator", "is_active", "last_login"]
    list_filter = ["is_active"]
    filter_horizontal = ()
    actions = None
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    fieldsets = [
        (None, {"fields": ["username", "password", ("first_name", "last_name"), "email"]}),
        ("What it may do", {"fields": ["is_active", "may_add_games", "is_superuser"]}),
    ]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_module_permission = has_add_permission = has_change_permission = has_view_permission

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and obj != request.user

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("memberships__game")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        return matching(queryset, self.search_fields, search_term), False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its memberships and tokens go with it, and a game keeps at least one owner."""
        [user] = objs
        shared = Game.objects.filter(
            memberships__role=Role.OWNER, memberships__user__in=User.objects.exclude(pk=user.pk)
        )
        alone = user.memberships.filter(role=Role.OWNER).exclude(game__in=shared)
        return [str(user)], {}, set(), [f"The only owner of {member.game}" for member in alone]

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True  # It opens the admin, where only roles count.
        super().save_model(request, obj, form, change)
        if form.cleaned_data.get("may_add_games"):
            obj.user_permissions.add(_adding_games())
        else:
            obj.user_permissions.remove(_adding_games())

    def roles(self, user: User) -> str:
        return ", ".join(f"{member.role} of {member.game}" for member in user.memberships.all())

    @admin.display(boolean=True, ordering="is_superuser")
    def administrator(self, user: User) -> bool:
        return user.is_superuser
