"""Real processes: the `start` and `mcp` commands, and clients old and new."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.agents import Agents
from tests.sites import serving

RULES = "1. Setting up\n\n1.1 Shuffle the deck.\n\n1.2 Stand 3½’ apart.\n"

# Each tool, its arguments, and words that its reply must have.
READS = {
    "search_rules": ({"query": "two ships sink each other"}, "both can sink"),
    "get_section": ({"section_id": "4.3", "book": "core"}, "A ship cannot go on a voyage"),
    "list_sections": ({}, "Voyages"),
    "list_rulings": ({"section": "4.3", "book": "core"}, '"cited_as":"4.2"'),
    "list_games": ({}, '"slug":"chess"'),
    "list_sources": ({}, "Tournament Rules"),
    "list_errata": ({}, "2025-08-01"),
    "list_banlist": ({}, '"status":"banned"'),
    "list_patch_notes": ({}, '"count":1'),
    "get_cards": ({"names": "Herring Skiff"}, '"name":"Herring Skiff"'),
    "get_term": ({"term": "Swift"}, '"name":"Swift"'),
    "compare_editions": ({}, '"new":"Second edition"'),
    "ask": ({"question": "What does rule 4.3 say?"}, "A ship cannot go on a voyage"),
}

OLD_CLIENT = """
import asyncio, importlib.metadata, json, os, sys
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamablehttp_client

async def use(transport):
    async with transport as (incoming, outgoing, *_), ClientSession(incoming, outgoing) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
        rule = {"section_id": "4.3", "game": "saltwind", "book": "core"}
        found = await session.call_tool("get_section", rule)
        unclear = await session.call_tool("list_sections", {})
        return [len(tools), found.structuredContent["text"], unclear.content[0].text[:11]]

url, command, *arguments = sys.argv[1:]
environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
server = StdioServerParameters(command=command, args=[*arguments, "mcp"], env=environment)
results = [asyncio.run(use(streamablehttp_client(url))), asyncio.run(use(stdio_client(server)))]
print(json.dumps([importlib.metadata.version("mcp"), *results]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("mcp")) as site:
        yield site


@pytest.fixture
def clients():
    with Agents() as made:
        yield made


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_every_tool_works(site, clients, transport):
    if transport == "stdio":
        agent, source = clients.over_stdio(site, "--editor"), {"path": str(site.write("cup.txt", RULES))}
    else:
        token = site.run("token", "admin").strip()
        agent, source = clients.over_http(site, "/mcp/editor", token), {"text": RULES}
    progress = []

    async def note(done, total, message):
        progress.append(done)

    for tool, (arguments, words) in READS.items():
        game = {} if tool == "list_games" else {"game": "saltwind"}
        agent.call(tool, **arguments, **game)
        assert words in agent.text(tool, **arguments, **game), tool
    importing = {"game": "chess", "books": [source | {"book": transport}], "wait": 50}
    [job] = agent.do("call_tool", "ingest_rulebook", importing, progress_callback=note).structured_content[
        "results"
    ]
    proposal = agent.call("propose_ruling", game="chess", answer=f"Over {transport}.", submit=True)

    assert job["status"] == "done"
    assert progress == list(range(1, len(progress) + 1)) != []
    assert agent.call("get_imports", ids=[job["id"]])["results"] == [job]
    assert agent.call("list_review_queue", game="chess")["results"][0]["id"] == proposal["id"]
    assert list(agent.tools()) == [
        *READS,
        "ingest_rulebook",
        "get_imports",
        "propose_ruling",
        "propose_changes",
        "list_review_queue",
        "list_inbox",
        "list_unprepared_passages",
        "save_prepared_questions",
    ]


@pytest.mark.slow
def test_a_new_site_writes_nothing_but_protocol_and_stops_when_its_input_ends(real_site):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "list_sections"}},
    ]

    printed = real_site.run(
        "mcp", input="".join(json.dumps({"jsonrpc": "2.0", **one}) + "\n" for one in messages)
    )

    greeting, reply = map(json.loads, printed.splitlines())
    assert greeting["result"]["serverInfo"]["name"] == "rulesite"
    assert reply["result"]["content"][0]["text"].startswith("This site has no games yet.")


@pytest.mark.slow
def test_a_client_for_a_single_book_server_works_unchanged(real_site, clients, data):
    real_site.start(demo=True)
    real_site.run("ingest", data / "nba" / "2025-26.pdf", "--game", "nba")

    for agent in (clients.over_stdio(real_site, mode="legacy"), clients.over_http(real_site, mode="legacy")):
        hits = agent.call("search_rules", query="defensive three seconds", k=3)["results"]
        assert (len(hits), hits[0]["section_id"]) == (3, "R10-VII")
        assert agent.call("get_section", section_id="R10-VII")["title"] == "Defensive Three-Second Rule"
        contents = agent.call("list_sections")
        assert {"R7-IV", "R12A-V", "C-II-L"} <= {entry["ref"] for entry in contents["results"]}
        assert "more" not in contents


@pytest.mark.slow
def test_stdio_reads_as_the_public_or_with_an_accounts_roles(real_site, clients):
    real_site.run("ingest", real_site.write("rules.txt", RULES), "--game", "club")
    real_site.python(
        "from corpus.models import Game; from django.contrib.auth.models import User;"
        "Game.objects.update(visibility='members'); User.objects.create_user('stranger')"
    )

    assert clients.over_stdio(real_site).call("list_games")["results"] == []
    stranger = clients.over_stdio(real_site, "--editor", "stranger")
    assert "no game called" in stranger.error("propose_ruling", game="club", answer="Yes.")
    assert "3½’" in clients.over_stdio(real_site, "--editor").text("get_section", section_id="1.2")
    assert "no active user called “nobody”" in real_site.refusal("mcp", "--editor", "nobody")


@pytest.mark.slow
@pytest.mark.models
def test_the_first_search_after_the_handshake_goes_by_meaning(make_site, clients):
    site = make_site(RULESITE_MODELS="on")
    site.run(
        "ingest", site.write("rules.txt", RULES + "\n2. Injuries\n\n2.1 Call a doctor.\n"), "--game", "club"
    )

    found = clients.over_stdio(site).call("search_rules", query="somebody got hurt")

    assert (found["results"][0]["section_id"], found.get("notice")) == ("2", None)


@pytest.mark.slow
def test_a_1x_client_connects_over_both_transports(site, tmp_path):
    installer = (
        ["pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]
    )
    old = ["mcp==1.12.4", "pydantic<2.12"]  # It imports a private name that Pydantic has since dropped.
    subprocess.run([sys.executable, "-m", *installer, "-q", "--target", tmp_path, *old], check=True)

    done = subprocess.run(
        [sys.executable, "-c", OLD_CLIENT, f"{site.url}/mcp", *site.program],
        env=site.env | {"PYTHONPATH": str(tmp_path), "NO_PROXY": "127.0.0.1"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )

    assert done.returncode == 0, done.stderr
    seen = [len(READS), "A ship cannot go on a voyage in the turn in which it was played.", "Which game?"]
    assert json.loads(done.stdout) == ["1.12.4", seen, seen]
