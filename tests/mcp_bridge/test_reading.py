import json
from pathlib import Path

from assistant.catalogue import all_tools
from assistant.tools.registry import FOR_EDITORS
from corpus.jobs import drain
from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit
from rulesite.demo import load_demo
from tests.making import add_book, add_card, add_erratum, add_game, add_ruling, lineage, publish
from tests.snapshots import assert_as_kept, shape_of

RULES = {
    "4": ("Moving", ""),
    "4.1": ("Running", "A runner moves 3½’ each turn, as rule 5 allows."),
    "4.1a": "A tired runner stays put.",
    "5": ("Resting", "Rest at dusk."),
}


def test_tools_are_listed_by_the_data_that_the_public_can_read(agent):
    core = ["search_rules", "get_section", "list_sections", "list_rulings", "list_games"]
    add_card(add_game("secret", visibility="members"), "Hidden Scout")
    assert list(agent.tools()) == core

    book = add_book(add_game())
    publish(book, "2025", RULES)
    add_card(book.game, "Scout")

    assert list(agent.tools()) == [*core, "list_sources", "get_cards", "ask"]
    assert agent.tools()["search_rules"].description.endswith("With no `game`, this site reads skirmish.")


def test_the_tools_are_described_and_their_schemas_are_as_kept(agents):
    load_demo()
    tools = agents.to(build_server(Visit(editing=True), "0")).tools()

    for tool in tools.values():
        parts = [tool.input_schema, *tool.input_schema.get("$defs", {}).values()]
        assert all(one.get("description") for part in parts for one in part["properties"].values()), tool.name
        assert tool.output_schema["type"] == "object"
    writing = [name for name, tool in tools.items() if not tool.annotations.read_only_hint]
    assert writing == ["ingest_rulebook", "propose_ruling", "propose_changes", "save_prepared_questions"]
    assert tools.keys() - {tool.name for tool in all_tools()} == FOR_EDITORS
    described = {name: tool.model_dump(by_alias=True, exclude_none=True) for name, tool in tools.items()}
    assert_as_kept(shape_of(described), Path(__file__).with_name("tools.json"))


def test_two_calls_lead_from_a_question_to_the_rule_with_its_erratum_and_ruling(agent, book):
    publish(book, "2025", RULES)
    add_erratum(lineage(book, "4.1"), "each turn", "each round")
    add_ruling(book, cites="4.1a", answer="Even with a tailwind.")
    drain()

    hit = agent.call("search_rules", query="does a tired runner stay put?", kinds="section")["results"][0]
    section = agent.call("get_section", section_id=hit["section_id"])

    assert section["text"] == "A runner moves 3½’ each round, as rule 5 allows."
    assert section["url"] == "http://localhost/games/skirmish/rules/rules/2025/4.1"
    assert section["children"] == [{"ref": "4.1a", "text": "A tired runner stays put."}]
    assert (section["parent"]["ref"], section["references"]) == ("4", [{"ref": "5", "title": "Resting"}])
    assert [erratum["before"] for erratum in section["errata"]] == ["each turn"]
    assert [ruling["answer"] for ruling in section["rulings"]] == ["Even with a tailwind."]


def test_characters_arrive_unescaped(agent, agents, book):
    publish(book, "2025", RULES)
    call = {"name": "get_section", "arguments": {"section_id": "4.1"}}

    sent = agents.request(
        "POST", "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    )

    for text in (
        sent.text,
        agent.text("search_rules", query="runner"),
        agent.read("rulesite://games/skirmish/sections/4.1"),
    ):
        assert "3½’" in text
        assert "\\u" not in text


def test_a_whole_chapter_and_every_ruling_come_in_bounded_parts(agent, book):
    rules = {f"1.{n}": f"Rule {n} says this. " + "It goes on at length. " * 20 for n in range(1, 101)}
    publish(book, "2025", {"1": ("Everything", ""), **rules})
    answers = {add_ruling(book, answer=f"Ruling {n}. " + "So it is. " * 200).answer for n in range(20)}

    def follow(tool, key, **arguments):
        items = []
        while True:
            text = agent.text(tool, **arguments, offset=len(items))
            assert len(text) < 20_000
            items += (reply := json.loads(text))[key]
            if "more" not in reply:
                return items
            assert f"offset={len(items)}" in reply["more"]

    assert [child["ref"] for child in follow("get_section", "children", section_id="1")] == list(rules)
    assert {ruling["answer"] for ruling in follow("list_rulings", "results", limit=10**6)} == answers
    assert len(agent.text("get_section", section_id=["1", *list(rules)[:9]])) < 40_000


def test_the_contents_have_every_heading_and_no_deep_items(agent, book):
    publish(book, "2025", RULES | {"4.1b": ("Sprinting", "Twice as far.")})

    listed = agent.call("list_sections")["results"]

    assert [entry["ref"] for entry in listed] == ["4", "4.1", "4.1b", "5"]


def test_errors_tell_the_agent_what_to_do(agent, book, monkeypatch):
    publish(book, "2025", RULES)

    assert agent.error("get_section", section_id="4.1c").startswith(
        "Skirmish has no rule “4.1c”. Did you mean 4.1"
    )
    assert "section_id: Field required; ref: Extra" in agent.error("get_section", ref="4.1")
    assert "k: Input should be less than or equal to 50" in agent.error("search_rules", query="run", k=900)
    assert "YYYY-MM-DD" in agent.error("list_sections", as_of="someday")
    assert "null character" in agent.error("list_rulings", topic="a\0")
    assert "Did you mean get_section" in agent.error("get_sections")
    assert "is for editors" in agent.error("propose_ruling", answer="Yes.")

    monkeypatch.setattr("assistant.lookups.games.list_games", lambda *_: {}["/a/private/path"])
    assert agent.error("list_games") == "Something went wrong on the server, and was logged."


def test_arguments_are_taken_as_agents_send_them(agent, book):
    publish(book, "2025", RULES)

    assert agent.call("get_section", section_id=5, book=None, offset=None)["ref"] == "5"
    assert agent.call("get_section", section_id='["4.1a", "5"]')["others"][0]["ref"] == "5"


def test_instructions_resources_and_the_prompt(agent, book):
    publish(book, "2025", RULES)
    uris = [resource.uri for resource in agent.do("list_resources").resources]
    templates = [one.uri_template for one in agent.do("list_resource_templates").resource_templates]

    assert "search_rules" in agent.client.instructions
    assert [agent.read(uri).partition("\n")[0] for uri in uris[:3]] == [
        "# Answering a rules question",
        "# Asking which game or book",
        "# Adding a rulebook",
    ]
    assert json.loads(agent.read(uris[3]))["results"][0]["title"] == "Moving"
    assert templates
    for template in templates:
        uri = template.format(game="skirmish", book="rules", ref="Rule%205")
        assert json.loads(agent.read(uri))["text"] == "Rest at dusk."
    assert "Did you mean" in agent.refusal("read_resource", "rulesite://games/skirmish/sections/4.9")
    assert "There is no resource" in agent.refusal("read_resource", "rulesite://guides/../server")

    [message] = agent.do("get_prompt", "rules_question", {"question": "Can I {rest}?"}).messages
    assert message.content.text.endswith("The question: Can I {rest}?")
    assert "needs a question" in agent.refusal("get_prompt", "rules_question", {})
