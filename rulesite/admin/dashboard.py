"""The admin's first page: what needs doing in each game."""

from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.formats import date_format

from assistant.models import Proposal, Question, TestQuestion
from corpus.access import may_add_games
from corpus.admin.editions import standings
from corpus.admin.pages import Link, admin_url, counted
from corpus.admin.roles import acts_as, games_of, roles_of
from corpus.admin.symbols import unnamed_icons
from corpus.models import Edition, Game, Import, Job, Role, Section
from corpus.models.books import DOUBTFUL
from rulesite.admin import health
from rulesite.admin.studio.sources import source_tasks
from rulings.admin.filters import unresolved_citations
from rulings.admin.review import review_count, review_counts, review_url
from rulings.admin.suggestions import suggestion_counts
from rulings.models import Erratum, PreparedQuestion, Ruling, Submission


@dataclass(frozen=True)
class Chore:
    """A kind of work. `rows` are those that wait, in every game."""

    rows: QuerySet[Any]
    one: str
    several: str
    icon: str
    query: dict[str, object]  # that narrows the model's list to them
    role: Role = Role.EDITOR
    view: str = ""  # a page of the model's other than its list


@dataclass(frozen=True)
class GameCard:
    game: Game
    role: Role
    url: str
    tasks: list[Link]
    shortcuts: list[Link]


def chores() -> list[Chore]:
    unresolved = Ruling.objects.filter(pk__in=unresolved_citations().values("ruling"))
    return [
        Chore(
            Proposal.objects.waiting(),
            "proposal from an agent is waiting",
            "proposals from agents are waiting",
            "smart_toy",
            {},
        ),
        Chore(
            Ruling.objects.filter(status=Ruling.Status.IN_REVIEW),
            "ruling is ready to publish",
            "rulings are ready to publish",
            "approval",
            {"status__exact": "in_review"},
        ),
        Chore(
            Submission.objects.filter(status=Submission.Status.WAITING),
            "submission from a fan is waiting",
            "submissions from fans are waiting",
            "inbox",
            {},
        ),
        Chore(
            Question.objects.open(), "question got no good answer", "questions got no good answer", "help", {}
        ),
        Chore(
            unresolved.exclude(status__in=[Ruling.Status.WITHDRAWN, Ruling.Status.SUPERSEDED]),
            "ruling cites something that was not found",
            "rulings cite something that was not found",
            "link_off",
            {"citations": "unresolved"},
        ),
        Chore(
            TestQuestion.objects.broken(),
            "test question is broken by a new edition",
            "test questions are broken by a new edition",
            "fact_check",
            {"result": "broken"},
        ),
        Chore(unnamed_icons(), "icon needs a name", "icons need a name", "emoji_symbols", {}, view="name"),
        Chore(
            Ruling.objects.filter(status=Ruling.Status.DRAFT),
            "ruling is still a draft",
            "rulings are still drafts",
            "draft",
            {"status__exact": "draft"},
            Role.CONTRIBUTOR,
        ),
        Chore(
            Erratum.objects.filter(is_draft=True),
            "erratum is still a draft",
            "errata are still drafts",
            "draft",
            {"is_draft__exact": 1},
            Role.CONTRIBUTOR,
        ),
    ]


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    games = [game for game in games_of(request) if not game.archived]
    tasks = _tasks(request, games)
    context["cards"] = [
        GameCard(game, roles_of(request)[game], admin_url(game), tasks[game.pk], _shortcuts(game))
        for game in games
    ]
    context["links"] = [
        Link(
            "Import a file",
            admin_url(Import, "add") if games or may_add_games(request.user) else "",
            "upload_file",
        ),
        Link("Add a game", admin_url(Game, "add") if may_add_games(request.user) else "", "add"),
    ]
    if acts_as(request, Role.EDITOR):
        jobs: Any = admin.site.get_model_admin(Job).get_queryset(request)
        context["troubled"] = jobs.troubled()[:10]
        context["readings"] = [
            health.database(),
            health.queue(),
            *health.indexes([game for game in games if acts_as(request, Role.EDITOR, game)]),
        ]
    return context


def _tasks(request: HttpRequest, games: list[Game]) -> dict[int, list[Link]]:
    tasks: dict[int, list[Link]] = {game.pk: [] for game in games}
    edited = [game for game in games if acts_as(request, Role.EDITOR, game)]
    for game in edited:
        rulings, errata, terms = review_counts(game)
        labels = {
            counted(rulings, "ruling needs review", "rulings need review"): rulings,
            counted(errata, "erratum does not fit its text", "errata do not fit their text"): errata,
            counted(terms, "term repeats a corrected rule", "terms repeat a corrected rule"): terms,
        }
        tasks[game.pk] += [
            Link(label, review_url(game), "rule") for label, number in labels.items() if number
        ]
    for game, counts in suggestion_counts(edited).items():
        tasks[game.pk] += _suggested(game, *counts)
    for pk, link in source_tasks(edited):
        tasks[pk].append(link)
    by_id = {game.pk: game for game in games}
    doubtful = Section.objects.filter(DOUBTFUL, edition__book__game__in=games, deprecated=False)
    to_proofread = dict(doubtful.order_by().values_list("edition").annotate(Count("pk")))
    for edition, standing in standings(Edition.objects.filter(book__game__in=games)).items():
        game = by_id[edition.book.game_id]
        url = admin_url(edition)
        role = Role.CONTRIBUTOR if standing == "draft" else Role.EDITOR
        if edition.pk in to_proofread and standing != "past" and acts_as(request, role, game):
            label = f"Proofread {counted(to_proofread[edition.pk], 'section')} of {edition}"
            tasks[game.pk].append(Link(label, admin_url(edition, "proofread"), "spellcheck"))
        if standing == "draft":
            tasks[game.pk].append(Link(f"{edition} is still a draft", url, "draft"))
        elif standing == "upcoming" and edition.effective_date:
            waiting = review_count(game, edition) if game in edited else 0
            label = f"{edition} takes effect on {date_format(edition.effective_date)}"
            note = f"{waiting} to review" if waiting else ""
            tasks[game.pk].append(Link(label, review_url(edition=edition) if waiting else url, "event", note))
    for chore in chores():
        path = getattr(chore.rows.model, "game_path", "game")
        rows = chore.rows.filter(
            **{f"{path}__in": [game for game in games if acts_as(request, chore.role, game)]}
        )
        for pk, number in rows.order_by().values_list(path).annotate(Count("pk")):
            url = admin_url(chore.rows.model, chore.view, game=pk, **chore.query)
            tasks[pk].append(Link(counted(number, chore.one, chore.several), url, chore.icon))
    return tasks


def _suggested(game: Game, suggested: int, guessed: int) -> list[Link]:
    guesses = f"{counted(guessed, 'ruling')} may be affected by a new edition"
    suggestions = counted(suggested, "ruling has suggested rules", "rulings have suggested rules")
    return [
        *[Link(guesses, f"{review_url(game)}#guesses", "rule")] * bool(guessed),
        *[Link(suggestions, admin_url(Ruling, "suggestions", game=game.pk), "add_link")] * bool(suggested),
    ]


def _shortcuts(game: Game) -> list[Link]:
    return [
        Link("Sections", admin_url(Section, game=game.pk), "account_tree"),
        Link("Add a ruling", admin_url(Ruling, "add", game=game.pk), "gavel"),
        Link("Add an erratum", admin_url(Erratum, "add", game=game.pk), "ink_highlighter"),
        Link("Prepared questions", admin_url(PreparedQuestion, game=game.pk), "quiz"),
    ]
