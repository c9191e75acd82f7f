"""Tables of contents, chapters, single rules and their history."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from assistant.lookups.changes import rule_history
from assistant.lookups.games import describe_edition, find_editions, list_books, published_editions
from assistant.lookups.rules import find_rule, follow_rule, preview
from assistant.lookups.scope import Scope
from assistant.lookups.sections import describe_section
from assistant.lookups.sources import shown_pages
from corpus.errors import NotFound
from corpus.models import Edition
from corpus.naming import find_book
from corpus.tree import tree_of
from rulesite.site import chapters
from rulesite.site.game_pages import reference_page
from rulesite.site.paging import Pager, number_in, window_of
from rulesite.site.visits import Visit

PAGE_CHARS = 70_000
PEEK_CHARS = 1_500


@reference_page
def books(visit: Visit) -> HttpResponse:
    found = list_books(visit.scope)
    if len(found) == 1 and visit.scope.editions:
        return _contents(visit, visit.scope.editions[0])
    guide = chapters.Guide(visit.scope.links, visit.scope.rules)
    shelves = {one.book.slug: guide.contents(tree_of(one).roots[:40], 1) for one in visit.scope.editions}
    listed = [(book, shelves.get(book.slug, [])) for book in found]
    return visit.render("books", title=_("Rules"), tab="rules", books=listed)


@reference_page
def book(visit: Visit, book: str) -> HttpResponse:
    """Leads to the edition in force, or else to the first that will be."""
    scope = of_book(visit, book)
    return redirect(scope.links.edition((scope.editions or published_editions(scope))[-1]))


@reference_page
def edition(visit: Visit, book: str, edition: str) -> HttpResponse:
    return _contents(visit, find_editions(of_book(visit, book), edition)[0])


@reference_page
def section(visit: Visit, book: str, edition: str, ref: str) -> HttpResponse:
    scope = of_book(visit, book)
    rule, rules = find_rule(scope, ref, edition)
    printing = rules.edition_of(rule)
    is_peek = visit.wants_fragment and not visit.param("unfold")
    room = PEEK_CHARS if is_peek else PAGE_CHARS
    found = describe_section(scope, rule, rules, max_chars=room, offset=number_in(visit, "offset"))
    rows = chapters.rows_of(found, visit.typesetter, link_terms=found.in_force)
    name, shown = chapters.name_of(rule), rows[1:]
    if visit.wants_fragment:
        template = "parts/rule_peek" if is_peek else "parts/unfolded"
        return visit.render(template, name=name, section=found, head=rows[0], rows=shown)
    guide = chapters.Guide(scope.links, rules)
    return visit.render(
        "section",
        title=name,
        section=found,
        head=rows[0],
        rows=shown,
        description=preview(found.text or next((row.section.text for row in rows if row.section.text), "")),
        tab="rules",
        noindex=not found.in_force,
        uid=rule.uid,
        edition=describe_edition(scope, printing),
        trail=[guide.branch(above) for above in rule.ancestors],
        sidebar=guide.way_to(rule),
        neighbours=[] if rule.title else guide.neighbours(rule),
        shows_page=bool(found.page and shown_pages(scope, printing)),
    )


@reference_page
def rule(visit: Visit, uid: str) -> HttpResponse:
    found, rules = follow_rule(visit.scope, uid)
    return redirect(visit.scope.links.section(rules.edition_of(found), found.ref))


@reference_page
def history(visit: Visit, uid: str) -> HttpResponse:
    found, rules = follow_rule(visit.scope, uid)
    printing = rules.edition_of(found)
    story = rule_history(replace(visit.scope, book=printing.book), found.ref, edition=printing.slug)
    title = _("History of %(rule)s") % {"rule": chapters.name_of(found)}
    return visit.render("history", title=title, tab="rules", noindex=True, history=story, book=printing.book)


def of_book(visit: Visit, slug: str) -> Scope:
    try:
        return replace(visit.scope, book=visit.books.get(slug) or find_book(visit.game, slug))
    except NotFound:
        raise NotFound(_("%(game)s has no such book.") % {"game": visit.game.name}) from None


def _contents(visit: Visit, edition: Edition) -> HttpResponse:
    scope, roots = replace(visit.scope, book=edition.book), tree_of(edition).roots
    window = window_of(visit, chapters.MAX_BRANCHES)
    guide = chapters.Guide(scope.links, scope.rules.with_edition(edition))
    return visit.render(
        "contents",
        title=edition.book.name,
        tab="rules",
        book=list_books(scope)[0],
        edition=describe_edition(scope, edition),
        noindex=edition not in scope.editions,
        branches=guide.contents(roots[window.offset :][: window.limit], 2),
        pager=Pager(window, len(roots)),
    )
