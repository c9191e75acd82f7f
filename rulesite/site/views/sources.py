"""A page of the printed book."""

from django.http import HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control
from django.utils.translation import gettext as _

from assistant.lookups.games import find_editions
from assistant.lookups.sources import picture_of_page, require_page, shown_pages
from corpus.throttling import Limit, visitor
from corpus.tree import tree_of
from rulesite.site.chapters import Guide
from rulesite.site.game_pages import compressed_page, game_page
from rulesite.site.views.reading import of_book
from rulesite.site.visits import Visit

PICTURES = Limit("page pictures", 60, 60)


@compressed_page
def source_page(visit: Visit, book: str, edition: str, page: int) -> HttpResponse:
    found = find_editions(of_book(visit, book), edition)[0]
    require_page(visit.scope, found, page)
    guide = Guide(visit.scope.links, visit.scope.rules.with_edition(found))
    return visit.render(
        "parts/source_peek" if visit.wants_fragment else "source",
        title=_("%(book)s, page %(page)s") % {"book": found.book.name, "page": page},
        tab="rules",
        noindex=True,
        edition=found,
        page=page,
        pages=shown_pages(visit.scope, found),
        headings=guide.contents(
            [rule for rule in tree_of(found).rules if rule.page == page and rule.title], 1
        ),
    )


@game_page
def source_picture(visit: Visit, book: str, edition: str, page: int) -> HttpResponse:
    found = find_editions(of_book(visit, book), edition)[0]
    require_page(visit.scope, found, page)
    tag = f'"{found.source_id}-{page}"'
    response = get_conditional_response(visit.request, etag=tag)
    if response is None:
        PICTURES.spend(visitor(visit.request))
        response = HttpResponse(picture_of_page(found, page), content_type="image/png")
    response["ETag"] = tag
    patch_cache_control(response, private=True, no_cache=True)
    return response
