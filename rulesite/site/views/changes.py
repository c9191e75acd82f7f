"""What changed: the news, editions side by side, and patch notes."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from assistant.lookups.changes import compare_editions
from assistant.lookups.games import list_books
from assistant.lookups.news import latest_news
from assistant.lookups.patch_notes import get_patch_note, list_patch_notes
from assistant.lookups.rules import preview
from rulesite.site.game_pages import reference_page
from rulesite.site.paging import Pager, window_of
from rulesite.site.views.reading import of_book
from rulesite.site.visits import Visit


@reference_page
def changes(visit: Visit) -> HttpResponse:
    books = [book for book in list_books(visit.scope) if len(book.editions) > 1]
    return visit.render(
        "changes", title=_("What changed"), tab="changes", books=books, news=latest_news(visit.scope)
    )


@reference_page
def diff(visit: Visit, book: str) -> HttpResponse:
    scope, window = of_book(visit, book), window_of(visit, 100)
    renumberings = bool(visit.param("renumberings"))
    found = compare_editions(
        scope, visit.param("from"), visit.param("to"), renumberings=renumberings, window=window
    )
    labels = {"old": found.old.label, "new": found.new.label}
    return visit.render(
        "diff",
        title=_("Changes from %(old)s to %(new)s") % labels,
        tab="changes",
        diff=found,
        book=list_books(scope)[0],
        renumberings=renumberings,
        substantial=sum(found.counts.values()) - found.renumberings,
        pager=Pager(window, found.count),
    )


@reference_page
def patch_notes(visit: Visit) -> HttpResponse:
    window = window_of(visit, 25)
    found = list_patch_notes(visit.scope, window=window)
    pager = Pager(window, found.count)
    return visit.render(
        "patch_notes", title=_("Patch notes"), tab="changes", notes=found.results, pager=pager
    )


@reference_page
def patch_note(visit: Visit, slug: str) -> HttpResponse:
    note = get_patch_note(visit.scope, slug)
    description = preview(note.summary or note.body)
    return visit.render("patch_note", title=note.title, description=description, tab="changes", note=note)
