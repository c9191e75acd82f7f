"""Downloading the chosen rows as a spreadsheet."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from corpus.models import Game


def download(
    request: HttpRequest, rows: QuerySet[Any], as_csv: Callable[[Game, QuerySet[Any]], str]
) -> HttpResponse | None:
    games = list(Game.objects.filter(pk__in=rows.values("game")))
    if len(games) != 1:
        messages.error(request, "A spreadsheet holds one game. Choose rows of one game only.")
        return None
    name = f"{games[0].slug}-{rows.model._meta.verbose_name_plural}.csv"
    text = as_csv(games[0], rows.model.objects.filter(pk__in=rows.values("pk")))
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type="text/csv; charset=utf-8", headers=headers)
