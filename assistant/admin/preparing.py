"""The page that gives the cost of preparing a game's questions, starts the run and follows it."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from assistant.language_model import model_obstacle
from assistant.preparing import runs
from assistant.preparing.estimate import estimate
from corpus.admin.forms import likely_game
from corpus.admin.pages import admin_url, ids_in, page
from corpus.admin.roles import acts_as, edited_game_or_404, games_of
from corpus.admin.scoped import View
from corpus.errors import Conflict, RulesiteError
from corpus.models import Game, Role
from rulings.models import PreparedQuestion


def prepare_view(request: HttpRequest) -> HttpResponse:
    games = [game for game in games_of(request, Role.EDITOR) if not game.archived]
    if not games:
        raise Http404
    named = request.GET.get("game")
    game = (likely_game(request, games) or games[0]) if named is None else edited_game_or_404(request, named)
    run = runs.preparation_of(game)
    is_running = runs.is_running(run)
    job = runs.jobs_of(game).last()
    return page(
        request,
        "prepare",
        "Prepare questions",
        opts=PreparedQuestion._meta,
        games=games if len(games) > 1 else [],
        game=game,
        run=run,
        is_running=is_running,
        outcome=runs.outcome(run) if run.requests else "",
        problem=(job and job.error) or run.problem,
        needed=None if is_running else estimate(game),
        obstacle=model_obstacle(game),
        is_owner=acts_as(request, Role.OWNER, game),
        list_url=admin_url(PreparedQuestion, game=game.pk),
    )


def _start(request: HttpRequest, game: Game) -> None:
    needed = estimate(game)
    if needed.tokens.cost > max(ids_in([request.POST.get("shown")]), default=0):
        raise Conflict("The cost has gone up since this page showed it. Nothing was sent.")
    runs.start_preparing(game, needed, by=request.user)


def _stop(request: HttpRequest, game: Game) -> None:
    runs.stop_preparing(game, by=request.user)


def _switch(request: HttpRequest, game: Game) -> None:
    runs.set_automatic(game, request.POST.get("automatic") == "on", by=request.user)


def _posted(operation: Callable[[HttpRequest, Game], None]) -> View:
    @require_POST
    def view(request: HttpRequest) -> HttpResponse:
        game = edited_game_or_404(request, request.GET.get("game"))
        try:
            operation(request, game)
        except RulesiteError as error:
            messages.error(request, str(error))
        return HttpResponseRedirect(admin_url(PreparedQuestion, "prepare", game=game.pk))

    return view


VIEWS: dict[str, View] = {
    "prepare": prepare_view,
    "start": _posted(_start),
    "stop": _posted(_stop),
    "automatic": _posted(_switch),
}
