"""The tools that outside agents get: the read tools, and the site's own answer."""

from assistant.answers.as_tool import ask
from assistant.lookups.games import contents
from assistant.tools import Tool
from assistant.tools.registry import BUILT_IN, with_own_tools
from corpus.actors import Actor
from corpus.models import Game


def all_tools() -> list[Tool]:
    return with_own_tools([*BUILT_IN, ask])


def listed_tools(reader: Actor) -> list[Tool]:
    """What MCP lists: the core tools, and those with data behind them in a game that the reader can open."""
    core = {one.name for one in BUILT_IN if one.core}
    data = contents(Game.objects.readable_by(reader))
    return [one for one in all_tools() if one.name in core or one.needs is None or one.needs in data]
