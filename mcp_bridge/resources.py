"""The guides, the tables of contents and each section as resources, and the prompts."""

import re
from importlib.resources import files
from urllib.parse import unquote

from mcp import types

from assistant.storable import storable
from corpus.errors import InvalidInput, NotFound
from corpus.models import Game
from mcp_bridge import preparing
from mcp_bridge.listing import find_tool
from mcp_bridge.visits import Visit

MAX_GAMES = 100

GUIDES = {
    "answering": "How to answer a rules question: what to call, what outranks what, and how to cite.",
    "choosing": "How to ask the user which game or book they mean.",
    "adding-a-rulebook": "How to add a rulebook or a new edition to this site.",
}

TEMPLATES = [
    types.ResourceTemplate(
        name="section",
        title="A rule",
        uri_template="rulesite://games/{game}/sections/{ref}",
        description="A section in force, with the rules under it, its errata and its rulings.",
        mime_type="application/json",
    ),
    types.ResourceTemplate(
        name="book-section",
        title="A rule of one book",
        uri_template="rulesite://games/{game}/books/{book}/sections/{ref}",
        description="The same, where several of the game's books have that ref.",
        mime_type="application/json",
    ),
]

_GAME = types.PromptArgument(name="game", description="Leave it out if the site has only one.")
PROMPT = types.Prompt(
    name="rules_question",
    title="Ask a rules question",
    description="Answer a rules question from the text in force, with citations.",
    arguments=[types.PromptArgument(name="question", description="In your own words.", required=True), _GAME],
)

PREPARING = types.Prompt(
    name="prepare_questions",
    title="Prepare a game's questions",
    description="Write the questions that fans would ask of each passage, so that search knows their words.",
    arguments=[_GAME],
)
# Each has the guide of its name.
JOBS = [
    types.Prompt(
        name="release_day",
        title="Release day",
        description="Import a release, and propose its errata, its bans and what becomes of each ruling.",
        arguments=[_GAME, types.PromptArgument(name="release", description="Its files, links or notes.")],
    ),
    types.Prompt(
        name="weekly_inbox",
        title="The weekly inbox",
        description="Propose what to do with readers' questions and submissions, and doubtful sections.",
        arguments=[_GAME],
    ),
]

_SECTIONS = re.compile(r"rulesite://games/([^/]+)(?:/books/([^/]+))?/sections(?:/(.+))?", re.DOTALL)


def guide(name: str) -> str:
    return (files("mcp_bridge") / "guides" / f"{name}.md").read_text(encoding="utf-8")


def list_resources(visit: Visit) -> list[types.Resource]:
    guides = [
        types.Resource(
            name=name, uri=f"rulesite://guides/{name}", description=about, mime_type="text/markdown"
        )
        for name, about in GUIDES.items()
    ]
    return guides + [
        types.Resource(
            name=f"{game.slug}-contents",
            title=f"{game.name}: contents",
            uri=f"rulesite://games/{game.slug}/sections",
            description="The table of contents. Add /REF to its URI for a section.",
            mime_type="application/json",
        )
        for game in Game.objects.listed_for(visit.reader)[:MAX_GAMES]
    ]


def read_resource(visit: Visit, uri: str) -> types.TextResourceContents:
    if uri.startswith("rulesite://guides/") and (name := uri.removeprefix("rulesite://guides/")) in GUIDES:
        return types.TextResourceContents(uri=uri, mime_type="text/markdown", text=guide(name))
    if not (match := _SECTIONS.fullmatch(uri)):
        raise NotFound(f"There is no resource {uri[:200]}. A section is {TEMPLATES[0].uri_template}.")
    game, book, ref = storable([unquote(part) for part in match.groups("")])
    arguments = {"game": game, "book": book} | ({"section_id": ref} if ref else {})
    reply = find_tool(visit, "get_section" if ref else "list_sections").call(arguments, visit)
    return types.TextResourceContents(uri=uri, mime_type="application/json", text=reply.model_dump_json())


def list_prompts(visit: Visit) -> list[types.Prompt]:
    return [PROMPT, PREPARING, *JOBS] if visit.editing else [PROMPT]


def get_prompt(visit: Visit, name: str, arguments: dict[str, str]) -> types.GetPromptResult:
    prompts = {prompt.name: prompt for prompt in list_prompts(visit)}
    if name not in prompts:
        raise NotFound(f"There is no prompt “{name[:80]}”.", list(prompts))
    game = f"The game is {arguments['game']}.\n" if arguments.get("game") else ""
    if prompts[name] is PREPARING:
        text = f"{preparing.LOOP}\n{game}"
    elif prompts[name] in JOBS:
        release = f"The release: {arguments['release']}\n" if arguments.get("release") else ""
        text = f"{guide(name.replace('_', '-'))}\n{game}{release}"
    elif question := arguments.get("question", "").strip():
        text = f"{guide('answering')}\n{game}The question: {question}"
    else:
        raise InvalidInput(f"{name} needs a question.")
    return types.GetPromptResult(
        description=prompts[name].description,
        messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))],
    )


def complete(visit: Visit, argument: types.CompletionArgument) -> types.Completion:
    if argument.name != "game":
        return types.Completion(values=[])
    games = Game.objects.listed_for(visit.reader).filter(slug__istartswith=storable(argument.value))
    return types.Completion(values=list(games.values_list("slug", flat=True)[:MAX_GAMES]))
