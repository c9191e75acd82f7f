import pytest
from mcp import types

from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit
from tests.making import add_book, add_game, publish

CHOICES = """\
Which game? Unless the conversation makes it clear, ask the user. Then repeat the call with one of these:
- game="joust": Joust
- game="skirmish": Skirmish"""


class User:
    def __init__(self, action="accept", **picks):
        self.action, self.picks, self.asked = action, picks, []

    async def __call__(self, context, form):
        [(field, choice)] = form.requested_schema["properties"].items()
        self.asked.append((form.message, choice["enumNames"]))
        return types.ElicitResult(action=self.action, content={field: self.picks.get(field, "")})


@pytest.fixture(autouse=True)
def two_games(agents, book):
    publish(book, "2025", {"100.1": "Shuffle."})
    publish(add_book(book.game, "tournament"), "2025", {"100.1": "Be on time."})
    add_game("joust")


@pytest.fixture
def connect(agents):
    """A client that has a session, as over stdio, or one that has none."""
    return lambda way, **options: (
        agents.to(build_server(Visit(), "0"), **options) if way == "session" else agents.here(**options)
    )


@pytest.mark.parametrize(("way", "mode"), [("session", "auto"), ("session", "legacy"), ("http", "auto")])
def test_the_user_picks_the_game_and_then_the_book(connect, way, mode):
    user = User(game="skirmish", book="tournament")

    section = connect(way, mode=mode, elicitation_callback=user).call("get_section", section_id="100.1")

    assert section["text"] == "Be on time."
    assert user.asked == [
        ("Which game?", ["Joust", "Skirmish"]),
        ("2 books have a rule 100.1.", ["Rules 100.1", "Tournament 100.1"]),
    ]


def test_the_choices_come_back_where_the_user_cannot_be_asked_or_picks_none(connect):
    assert connect("http", mode="legacy", elicitation_callback=User()).error("list_sections") == CHOICES
    for mode in ("auto", "legacy"):
        for user in (None, User("decline"), User("cancel"), User(game="not offered")):
            assert connect("session", mode=mode, elicitation_callback=user).error("list_sections") == CHOICES
