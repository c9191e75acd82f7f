import datetime
import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from assistant.lookups import games
from assistant.lookups.changes import Diff, compare_editions
from assistant.lookups.events import Event, list_events
from assistant.lookups.paging import Listing, listing
from rulesite.api.operations import Endpoint, operation
from rulesite.api.queries import Paged, Query


class DiffQuery(Paged):
    old: str | None = Field(
        None, alias="from", description="An edition's label. By default, the one before `to`."
    )
    new: str | None = Field(None, alias="to", description="By default, the edition in force.")
    renumberings: bool = Field(True, description="False leaves out rules of which only numbers changed.")


def _with_plus(time: str) -> str:
    """The plus of an offset arrives as a space, unless it was percent-encoded."""
    return re.sub(r"(:[\d.]+) (\d\d:?\d\d)$", r"\1+\2", time)


class ChangesQuery(Paged):
    since: Annotated[datetime.datetime | None, BeforeValidator(_with_plus)] = Field(
        None, description="Only those after this time, or this day's start."
    )
    after: int = Field(0, ge=0, description="Only those after the event with this id.")


class Games(Endpoint):
    @operation("list_games")
    def get(self, query: Paged) -> Listing[games.Game]:
        """The site's games"""
        return listing(games.list_games(self.request.user, self.origin), query.window, list)


class Game(Endpoint):
    @operation("get_game")
    def get(self, query: Query) -> games.Game:
        """One game"""
        return games.describe_game(self.scope(query).game, self.origin)


class Books(Endpoint):
    @operation("list_books")
    def get(self, query: Paged) -> Listing[games.Book]:
        """A game's books, each with its editions"""
        return listing(games.list_books(self.scope(query)), query.window, list)


class Book(Endpoint):
    @operation("get_book")
    def get(self, query: Query) -> games.Book:
        """One book"""
        return games.list_books(self.scope(query))[0]


class Editions(Endpoint):
    @operation("list_editions")
    def get(self, query: Paged) -> Listing[games.Edition]:
        """A book's published editions, the newest first"""
        return listing(games.list_books(self.scope(query))[0].editions, query.window, list)


class EditionDiff(Endpoint):
    @operation("compare_editions")
    def get(self, query: DiffQuery) -> Diff:
        """What changed between two editions

        Rules that did not change are left out.
        """
        scope = self.scope(query)
        return compare_editions(
            scope, query.old, query.new, renumberings=query.renumberings, window=query.window
        )


class Changes(Endpoint):
    @operation("list_changes")
    def get(self, query: ChangesQuery) -> Listing[Event]:
        """What editors have changed, the oldest first

        For bots and mirrors. An item dated ahead is listed in its day's first hour, or at once for members.
        """
        return list_events(self.scope(query), since=query.since, after=query.after, window=query.window)
