"""The menu. It offers only the pages that the user may open."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import Model
from django.http import HttpRequest
from django.urls import reverse

from assistant.models import Proposal, Question, ReferenceSite, TestQuestion
from corpus import models
from corpus.admin.pages import admin_url
from corpus.admin.roles import acts_as, games_of
from rulesite.oauth.models import Connection
from rulings.admin.review import review_count, review_url
from rulings.models import Erratum, PreparedQuestion, Ruling, Submission

Entry = tuple[str, str, type[Model]]

_INBOX: list[Entry] = [
    ("Submissions", "inbox", Submission),
    ("Questions", "help", Question),
    ("Proposals", "smart_toy", Proposal),
]
_ALWAYS_OPEN = "Content"
_GROUPS: dict[str, list[Entry]] = {
    "Content": [
        ("Sections", "account_tree", models.Section),
        ("Rulings", "gavel", Ruling),
        ("Errata", "ink_highlighter", Erratum),
        ("Terms", "dictionary", models.Term),
        ("Cards", "playing_cards", models.Card),
        ("Books", "menu_book", models.Book),
        ("Editions", "history_edu", models.Edition),
        ("Imports", "upload_file", models.Import),
        ("Sources", "cloud_sync", models.Source),
    ],
    "Bans and patches": [
        ("Legality", "block", models.Legality),
        ("Formats", "category", models.Format),
        ("Patch notes", "campaign", models.PatchNote),
    ],
    "Search and answers": [
        ("Prepared questions", "quiz", PreparedQuestion),
        ("Rule aliases", "label", models.Lineage),
        ("Fan words", "translate", models.VocabularyEntry),
        ("Symbols", "emoji_symbols", models.Symbol),
        ("Test questions", "fact_check", TestQuestion),
        ("Reference sites", "public", ReferenceSite),
    ],
    "Games and people": [
        ("Games", "casino", models.Game),
        ("Members", "group", models.Membership),
        ("Invitations", "mail", models.Invitation),
        ("Users", "person", User),
        ("API tokens", "key", models.ApiToken),
        ("Connected assistants", "smart_toy", Connection),
        ("Jobs", "pending_actions", models.Job),
    ],
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    inbox: list[dict[str, Any]] = [
        {"title": "Dashboard", "icon": "dashboard", "link": reverse("admin:index")}
    ]
    if acts_as(request, models.Role.EDITOR):
        games = [game for game in games_of(request, models.Role.EDITOR) if not game.archived]
        waiting = Submission.objects.filter(game__in=games, status=Submission.Status.WAITING).count()
        review = {"title": "Review queue", "icon": "rule", "link": review_url()}
        proposed = Proposal.objects.waiting().filter(game__in=games).count()
        submissions, questions, proposals = _items(request, _INBOX)
        inbox += [review | _badge(sum(map(review_count, games))), submissions | _badge(waiting), questions]
        inbox.append(proposals | _badge(proposed))
    groups = [
        {"title": title, "collapsible": title != _ALWAYS_OPEN, "items": _items(request, entries)}
        for title, entries in _GROUPS.items()
    ]
    return [{"items": inbox}, *groups]


def _items(request: HttpRequest, entries: list[Entry]) -> list[dict[str, Any]]:
    return [
        {"title": title, "icon": icon, "link": admin_url(model)}
        for title, icon, model in entries
        if admin.site.get_model_admin(model).has_view_permission(request)
    ]


def _badge(number: int) -> dict[str, Any]:
    return {"badge": number, "badge_variant": "warning"}
