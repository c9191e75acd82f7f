"""Which tools there are: the built-in ones, and those that `RULESITE_TOOLS` names."""

from collections.abc import Collection, Sequence

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.lookups.games import Content
from assistant.tools import cards, games, rules, rulings, searching
from assistant.tools.definition import Tool

BUILT_IN = [
    searching.search_rules,
    rules.get_section,
    rules.list_sections,
    rulings.list_rulings,
    games.list_games,
    games.list_sources,
    rulings.list_errata,
    cards.list_banlist,
    games.list_patch_notes,
    cards.get_cards,
    rules.get_term,
    games.compare_editions,
]
# The names of those that `mcp_bridge` adds for editors.
WRITING = {"ingest_rulebook", "propose_ruling", "propose_changes", "save_prepared_questions"}
FOR_EDITORS = {*WRITING, "get_imports", "list_review_queue", "list_inbox", "list_unprepared_passages"}


def with_own_tools(built_in: Sequence[Tool]) -> list[Tool]:
    tools = {one.name: one for one in built_in}
    for path in settings.ANSWER_TOOLS:
        own = _load(path)
        taken = tools.get(own.name)
        if own.name == "ask" and not taken:  # The language model is never offered the site's own answer.
            continue
        if own.name in (*FOR_EDITORS, "read_reference") or (taken and taken not in built_in):
            raise ImproperlyConfigured(f"RULESITE_TOOLS: the name of {path} is taken. Rename it.")
        if taken and not own.replaces:
            raise ImproperlyConfigured(
                f"RULESITE_TOOLS: {path} has the name of a built-in tool. Rename it, or pass replaces=True."
            )
        if own.replaces and not taken:
            raise ImproperlyConfigured(
                f"RULESITE_TOOLS: there is no built-in {own.name} for {path} to replace."
            )
        tools[own.name] = own
    return list(tools.values())


def tools_with(data: Collection[Content]) -> list[Tool]:
    """Those that have something to read."""
    return [one for one in with_own_tools(BUILT_IN) if one.needs is None or one.needs in data]


def _load(path: str) -> Tool:
    try:
        found = import_string(path)
    except ImportError as error:
        raise ImproperlyConfigured(
            f"RULESITE_TOOLS names {path!r}, which cannot be imported: {error}."
        ) from error
    if not isinstance(found, Tool):
        raise ImproperlyConfigured(
            f"RULESITE_TOOLS names {path!r}, which needs the decorator assistant.tools.tool."
        )
    return found
