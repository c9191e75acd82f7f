from typing import Any

from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request

from corpus.errors import NotFound
from rulesite.api.openapi import Document
from rulesite.api.operations import Endpoint
from rulesite.api.views import cards, errata, games, imports, questions, rules, rulings


@extend_schema(exclude=True)
class NoSuchRoute(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound("The API has no such route. Routes end without a slash, and /api/docs lists them.")


_OF_A_GAME: dict[str, type[Endpoint]] = {
    "search": questions.Search,
    "ask": questions.Ask,
    "ask/stream": questions.AskStream,
    "sections": rules.Sections,
    "sections/<path:ref>/history": rules.History,
    "sections/<path:ref>": rules.Section,
    "terms": rules.Terms,
    "terms/<int:id>": rules.Term,
    "rulings": rulings.Rulings,
    "rulings/<int:id>": rulings.Ruling,
    "rulings/<int:id>/confirm": rulings.Confirm,
    "rulings/<int:id>/supersede": rulings.Supersede,
    "rulings/<int:id>/stored": rulings.Stored,
    "drafts/rulings": rulings.Drafts,
    "drafts/errata": errata.Drafts,
    "review": rulings.Review,
    "errata": errata.Errata,
    "errata/<int:id>": errata.Erratum,
    "errata/<int:id>/stored": errata.Stored,
    "cards": cards.Cards,
    "cards/<path:card>": cards.Card,
    "legality": cards.Entries,
    "legality/versions": cards.Versions,
    "patch-notes": cards.PatchNotes,
    "patch-notes/<str:slug>": cards.PatchNote,
    "books": games.Books,
    "books/<str:book>": games.Book,
    "books/<str:book>/editions": games.Editions,
    "books/<str:book>/editions/<str:edition>": imports.EditionPublication,
    "books/<str:book>/diff": games.EditionDiff,
    "changes": games.Changes,
    "imports": imports.Imports,
}

urlpatterns = [
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="openapi"), name="api-docs"),
    path("v1/openapi.json", Document.as_view(), name="openapi"),
    path("v1/games", games.Games.as_view()),
    path("v1/games/<str:game>", games.Game.as_view()),
    path(
        "v1/games/<str:game>/", include([path(route, view.as_view()) for route, view in _OF_A_GAME.items()])
    ),
    path("v1/imports/<int:id>", imports.Import.as_view()),
    path("v1/imports/<int:id>/undo", imports.Undo.as_view()),
    re_path(r"^(?:v1/?|docs/)?$", RedirectView.as_view(pattern_name="api-docs")),
    re_path("", NoSuchRoute.as_view()),
]
