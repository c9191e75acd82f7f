"""A failure as a page that says what happened and where to go next."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from corpus.errors import Ambiguous, NotFound, RulesiteError, Throttled
from rulesite.site.visits import Visit


def problem_page(request: HttpRequest, error: RulesiteError, visit: Visit | None) -> HttpResponse:
    message, choices = str(error), []
    if isinstance(error, NotFound):
        message = message.removesuffix(f" Did you mean {', '.join(error.suggestions)}?")
        choices = [
            (name, visit.url("ask", q=name) if visit else f"/games/{name}/") for name in error.suggestions
        ]
    elif isinstance(error, Ambiguous):
        message = error.problem
        choices = [
            (choice.label, _chosen(choice.field, choice.value, request, visit)) for choice in error.choices
        ]
    titles = {404: _("Not found"), 409: _("Which one?"), 429: _("Please wait a moment")}
    context = {
        "title": titles.get(error.status, _("That did not work")),
        "message": message,
        "choices": choices,
        "is_guess": isinstance(error, NotFound),
        "noindex": True,
        "visit": visit,
        "game": visit and visit.game,
    }
    response = render(request, "site/problem.html", context, status=error.status)
    if isinstance(error, Throttled):
        response["Retry-After"] = str(error.retry_after)
    return response


def _chosen(field: str, value: str, request: HttpRequest, visit: Visit | None) -> str:
    if visit is None:
        return f"/games/{value}/"
    query = request.GET.copy()
    if field == "card" and "card" not in query:
        return visit.scope.links.card(value)
    query[field] = value
    return f"?{query.urlencode()}"
