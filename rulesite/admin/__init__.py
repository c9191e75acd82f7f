"""The admin as a whole: its dashboard, menu and accounts, and the pages that belong to no one model."""

from django.contrib import admin
from django.urls import URLPattern, path

from rulesite.admin import connections, first_password, items, joining, login, studio, users  # noqa: F401
from rulesite.admin.health import reindex_view
from rulings.admin.review import review_view


def _own_pages() -> list[URLPattern]:
    guard = admin.site.admin_view
    item = "<slug:app>/<slug:model>/<int:pk>"
    return [
        path("login/", login.login_view),
        path(
            "first-password/<uidb64>/<token>/", first_password.ChoosingView.as_view(), name="first_password"
        ),
        path("join/<str:secret>/", joining.invitation_view, name="invitation"),
        path("review/", guard(review_view), name="review"),
        path("reindex/<int:pk>/", guard(reindex_view), name="reindex"),
        path(f"{item}/on-site/", guard(items.on_site_view), name="on_site"),
        path(f"{item}/revert/", guard(items.revert_view), name="revert"),
    ]


admin.site.extra_urls = _own_pages  # type: ignore[attr-defined]  # Unfold's hook
admin.site.index_title = "Dashboard"
admin.site.index_template = "admin/rulesite/dashboard.html"
admin.site.login_form = login.LoginForm
