"""What every page of an edition has: its name, where it stands, its buttons and its tabs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.formats import date_format

from corpus.access import may_discard
from corpus.admin.editions import Standing, standings
from corpus.admin.pages import Link, Tone, admin_url, badge, counted, page
from corpus.admin.roles import acts_as
from corpus.admin.symbols import unnamed_icons
from corpus.models import Edition, Import, Role, Symbol
from corpus.models.books import DOUBTFUL
from corpus.timeline import predecessor
from corpus.tree import tree_of
from rulesite.admin.studio.reports import dangling_references
from rulings.admin.review import review_count, review_url

_TONES: dict[Standing, Tone] = {"in force": "good", "upcoming": "info", "draft": "warning", "past": "plain"}


def standing_badge(standing: Standing) -> str:
    return badge(standing.capitalize(), _TONES[standing])


def start_of(edition: Edition) -> str:
    if edition.effective_date:
        return f"From {date_format(edition.effective_date)}"
    return "From the beginning" if edition.published_at else "No date yet"


def may_change(request: HttpRequest, edition: Edition) -> bool:
    return acts_as(request, Role.EDITOR if edition.is_public else Role.CONTRIBUTOR, edition.owning_game)


def edition_page(
    request: HttpRequest, edition: Edition, template: str, tab: str, **context: Any
) -> HttpResponse:
    """`tab` is the view whose tab is marked."""
    tabs = {"change": "Overview", "outline": "Outline", "changes": "Changes"}
    if may_change(request, edition) and (tab == "proofread" or edition.sections.filter(DOUBTFUL).exists()):
        tabs["proofread"] = "Proofreading"
    if not edition.is_public:
        tabs["write"] = "Markdown"
    return page(
        request,
        f"studio/{template}",
        str(edition),
        opts=Edition._meta,
        original=edition,
        standing=standing_badge(standings(edition.book.editions.all())[edition]),
        start=start_of(edition),
        is_editor=acts_as(request, Role.EDITOR, edition.owning_game),
        may_change=may_change(request, edition),
        tabs=[(label, admin_url(edition, view), view == tab) for view, label in tabs.items()],
        edition=edition,
        **context,
    )


def overview_of(request: HttpRequest, edition: Edition) -> dict[str, Any]:
    """For studio/parts/steps.html."""
    tree, earlier, game = tree_of(edition), predecessor(edition), edition.owning_game
    steps = [
        Link(
            "Look over the outline",
            admin_url(edition, "outline"),
            "account_tree",
            counted(len(tree.rules), "section"),
        )
    ]
    if may_change(request, edition) and (doubtful := sum(rule.is_doubtful for rule in tree.rules)):
        url = admin_url(edition, "proofread")
        steps.append(Link("Proofread what may be misread", url, "spellcheck", counted(doubtful, "section")))
    if acts_as(request, Role.EDITOR, game) and (icons := unnamed_icons().filter(game=game).count()):
        url = admin_url(Symbol, "name", game=game.pk)
        steps.append(Link("Name its icons", url, "emoji_symbols", counted(icons, "icon")))
    if earlier:
        steps.append(
            Link(f"See what changed since {earlier.label}", admin_url(edition, "changes"), "difference")
        )
    if acts_as(request, Role.EDITOR, game):
        standing = standings(edition.book.editions.all())[edition]
        against = None if standing == "in force" else edition
        if standing != "past" and tree.rules and (waiting := review_count(game, against)):
            steps.append(
                Link(
                    "Review the rulings and errata", review_url(game, against), "rule", f"{waiting:,} waiting"
                )
            )
        if not edition.is_public:
            steps.append(Link("Publish it, now or from a date", admin_url(edition, "publish"), "publish"))
    if edition.is_public and not game.archived:
        on_site = reverse("admin:on_site", args=["corpus", "edition", edition.pk])
        steps.append(Link("View it on the site", on_site, "open_in_new"))
    return {"steps": steps, "dangling": dangling_references(edition)}


def upkeep_of(request: HttpRequest, edition: Edition) -> list[Link]:
    record = edition.imports.only("name").first()
    links = [
        Link("Import another edition", admin_url(Import, "add", book=edition.book_id), "upload_file"),
        Link("Its import", admin_url(record) if record else "", "receipt_long"),
        Link("History", admin_url(edition, "history"), "history"),
    ]
    if may_change(request, edition):
        links.insert(0, Link("Change its label or date", admin_url(edition, "details"), "edit_calendar"))
        again = admin_url(edition, "read_again") * bool(edition.source_id)
        links.append(Link("Read its file again", again, "refresh"))
        links.append(Link("Unpublish", admin_url(edition, "unpublish") * edition.is_public, "visibility_off"))
        if acts_as(request, Role.EDITOR, edition.owning_game) or may_discard(request.user, edition):
            links.append(Link("Delete", admin_url(edition, "delete"), "delete"))
    return links
