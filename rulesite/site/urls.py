"""The public pages. Those that `assistant.lookups.links` names must keep their addresses for good."""

from django.templatetags.static import static
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from rulesite.site.views import (
    asking,
    cards,
    changes,
    contributing,
    crawling,
    games,
    pictures,
    reading,
    rulings,
    searching,
    sources,
)

app_name = "site"

# A ref or a card's id may hold any character, slashes and line breaks included.
_ANYTHING = r"[\s\S]+"

_of_game = [
    path("", games.game, name="game"),
    path("qr/", games.qr_code, name="qr"),
    path("ask", asking.question, name="ask"),
    path("answers/<str:answer>/", asking.shared, name="answer"),
    path("answers/<str:answer>/rating", asking.rating, name="rating"),
    path("search", searching.results, name="search"),
    path("suggestions", searching.suggestions, name="suggestions"),
    path("rules/", reading.books, name="books"),
    path("rules/<str:book>/", reading.book, name="book"),
    path("rules/<str:book>/<str:edition>/", reading.edition, name="edition"),
    re_path(rf"^rules/(?P<book>[^/]+)/(?P<edition>[^/]+)/(?P<ref>{_ANYTHING})\Z", reading.section),
    path("rule/<str:uid>/", reading.rule, name="rule"),
    path("rule/<str:uid>/history/", reading.history, name="history"),
    path("source/<str:book>/<str:edition>/<int:page>/", sources.source_page, name="source_page"),
    path("source/<str:book>/<str:edition>/<int:page>.png", sources.source_picture, name="source_picture"),
    path("figures/<str:book>/<str:edition>/<slug:digest>.webp", pictures.figure),
    path("icons/<slug:digest>.webp", pictures.icon),
    path("card-pictures/<slug:digest>.webp", pictures.card),
    path("excerpts/<str:book>/<str:edition>/<str:uids>.webp", pictures.excerpt),
    path("cards/", cards.cards, name="cards"),
    re_path(rf"^cards/(?P<code>{_ANYTHING})\Z", cards.card),
    path("bans/", cards.bans, name="bans"),
    path("bans/versions/", cards.ban_versions, name="ban_versions"),
    path("rulings/", rulings.rulings, name="rulings"),
    path("rulings/<int:pk>/", rulings.ruling),
    path("errata/", rulings.errata, name="errata"),
    path("errata/<int:pk>/", rulings.erratum),
    path("terms/", rulings.terms, name="terms"),
    path("terms/<int:pk>/", rulings.term),
    path("changes/", changes.changes, name="changes"),
    path("changes/<str:book>/", changes.diff, name="diff"),
    path("patch-notes/", changes.patch_notes, name="patch_notes"),
    path("patch-notes/<str:slug>/", changes.patch_note),
    path("contribute", contributing.contribute, name="contribute"),
    path("feed.atom", crawling.feed, name="feed"),
    path("sitemap.xml", crawling.sitemap, name="sitemap"),
]

urlpatterns = [
    path("", games.home, name="home"),
    path("ask", games.ask_any, name="ask_any"),
    path("suggestions", searching.suggest_any, name="suggest_any"),
    path("games/", RedirectView.as_view(pattern_name="site:home")),
    path("games/<str:game>/", include(_of_game)),
    path("robots.txt", crawling.robots),
    path("sitemap.xml", crawling.sitemaps, name="sitemaps"),
    path("favicon.ico", RedirectView.as_view(url=static("site/icon.svg"))),
]
