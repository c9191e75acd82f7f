"""The draft editions that a file arrives with, and whose rule numbers it uses."""

from corpus.models import Edition, Game, Import
from importing.options import Options
from rulings.citations import Citer


def coming_editions(game: Game, options: Options) -> list[Edition]:
    brought = Import.objects.filter(pk__in=options.after).values("edition")
    drafts = Edition.objects.filter(book__game=game, pk__in=brought, status=Edition.Status.DRAFT)
    return list(drafts.select_related("book")) if options.after else []


def citer_for(game: Game, options: Options) -> Citer:
    return Citer(game, coming=coming_editions(game, options))
