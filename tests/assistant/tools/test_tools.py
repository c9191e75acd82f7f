import json
import re
from pathlib import Path

import pytest

import rulesite.demo
from assistant.catalogue import all_tools, listed_tools
from assistant.lookups.search import search
from assistant.tools import Caller
from corpus.errors import Ambiguous, InvalidInput, NotFound
from corpus.jobs import drain
from tests.making import add_card, add_ruling, command, publish, scope


def use(name, **arguments):
    [tool] = [one for one in all_tools() if one.name == name]
    text = tool.call(arguments, Caller()).model_dump_json()
    assert len(text) < 26_000
    tool.reply.model_validate_json(text)
    return json.loads(text)


def read_on(name, argument, **arguments):
    """Each reply in turn, doing what the last one said."""
    while True:
        yield (reply := use(name, **arguments))
        if not (hint := re.search(rf" {argument}=(\d+)", reply.get("more", ""))):
            return
        arguments[argument] = int(hint[1])


def test_every_parameter_is_described():
    undescribed = [
        (tool.name, name)
        for tool in all_tools()
        for name, field in tool.arguments.model_fields.items()
        if not field.description
    ]

    assert undescribed == []


def test_only_the_core_tools_are_listed_where_there_is_no_data(db):
    names = [tool.name for tool in listed_tools(None)]

    assert names == ["search_rules", "get_section", "list_sections", "list_rulings", "list_games"]


def test_each_tool_reads_the_demo(db):
    command("ingest", Path(rulesite.demo.__file__).parent / "saltwind")

    assert len(listed_tools(None)) == 13
    [hit] = use("search_rules", query="sea legs", k=1)["results"]
    assert "4.3" in hit["refs"] and hit["ruling_count"] >= 1
    section = use("get_section", section_id="4.3")
    assert (section["parent"]["ref"], section["previous"]["ref"]) == ("4", "4.2")
    assert section["rulings"][0]["cites"] == [{"ref": "4.3", "cited_as": "4.2", "book": "core"}]
    assert not {"children", "errata", "truncated", "more"} & section.keys()
    assert (
        "Today this rule is 4.3" in use("get_section", section_id="4.2", edition="First edition")["warning"]
    )
    assert [entry["ref"] for entry in use("list_sections", parent="2", book="core")["results"]][:3] == [
        "2.1",
        "2.2",
        "2.3",
    ]
    assert use("list_rulings", authority="community")["count"] == 2
    assert [game["slug"] for game in use("list_games")["results"]] == ["saltwind"]
    assert [book["kind"] for book in use("list_sources")["books"]] == ["core", "tournament"]
    assert use("list_errata")["count"] == 2
    assert use("list_banlist", status="banned", as_of="2025-01-01")["results"][0]["card"] == "Ghost Clipper"
    assert "unknown" in use("list_banlist", card="Spice Galleon")["more"]
    assert use("list_patch_notes", card="Endless Tide")["results"][0]["title"] == "The second edition"
    cards = use("get_cards", names=["smuggler", "Zzz"])
    assert cards["results"][0]["rulings"][0]["number"] == "Q4" and "no card called “Zzz”" in cards["more"]
    assert use("get_term", term="fogbound")["results"][0]["name"] == "Fogbound"
    assert use("compare_editions")["results"][0]["new_ref"] == "2.3"
    assert use("ask", question="Is Endless Tide legal?")["stage"] == "legality"

    with pytest.raises(Ambiguous, match=r"book core.*book tournament"):
        use("get_section", section_id="1.2")
    with pytest.raises(NotFound, match="Did you mean 4"):
        use("get_section", section_id="4.99")
    with pytest.raises(InvalidInput, match="k: Input should be"):
        use("search_rules", query="wind", k=0)
    several = use("get_section", section_id=["4.3", "4.99", 4.4])
    assert several["others"][0]["ref"] == "4.4" and "no rule “4.99”" in several["more"]


def test_a_whole_chapter_comes_in_bounded_parts(book):
    rules = {f"1.{number}": f"Rule {number} is 3½’ long. " * 20 for number in range(1, 201)}
    publish(book, "1", {"1": ("All", ""), **rules})

    parts = list(read_on("get_section", "offset", section_id="1"))

    assert len(parts) > 3 and "3½’" in parts[0]["children"][0]["text"]
    assert [child["ref"] for part in parts for child in part["children"]] == list(rules)
    listed = [entry["ref"] for part in read_on("list_sections", "offset") for entry in part["results"]]
    assert listed == ["1", *rules]


def test_every_ruling_and_one_very_long_text_can_be_read_to_the_end(book):
    text = " ".join(f"word{number}" for number in range(5000))
    publish(book, "1", {"1.1": text})
    ids = [add_ruling(book, "1.1", answer=f"{number} " + "Yes. " * 600).pk for number in range(12)]

    assert [one["id"] for part in read_on("list_rulings", "offset") for one in part["results"]] == ids
    parts = list(read_on("get_section", "text_offset", section_id="1.1"))
    assert "".join(part["text"].strip("…") for part in parts) == text
    assert "list_rulings with section=1.1 has all 12" in parts[0]["more"]


@pytest.mark.parametrize(("sentences", "is_whole"), [(60, True), (400, False)])
def test_a_long_ruling_as_a_hit_is_whole_or_says_that_it_is_cut(book, sentences, is_whole):
    publish(book, "1", {"1.1": "Draw."})
    filler = " ".join(f"Case {number} was heard." for number in range(sentences))
    answer = f"It depends. {filler} A kraken is no ship. {filler} So the verdict is no."
    add_ruling(book, "1.1", question="Can it dock?", answer=answer)
    drain()

    [hit] = use("search_rules", query="kraken", kinds=["ruling"])["results"]
    [short] = search(scope(book.game), "kraken", kinds=["ruling"]).results

    assert (hit["text"] == answer, "truncated" in hit) == (is_whole, not is_whole)
    assert short.truncated and "[…]" in short.text and "A kraken is no ship." in short.text
    assert short.text.startswith("It depends.") and short.text.endswith("So the verdict is no.")


def test_a_card_as_a_hit_labels_its_other_boxes_and_has_no_flavour(game):
    boxes = [["flavor", "It never sleeps."], ["back_text", "Sink a ship."]]
    add_card(game, "Kraken", "Draw a card.", type_line="Beast", extra_text=boxes)
    drain()

    [hit] = use("search_rules", query="Kraken")["results"]

    assert hit["text"] == "Beast\nDraw a card.\nBack text: Sink a ship."
