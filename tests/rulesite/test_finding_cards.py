"""Namesakes, partial names, filters and stats, on every surface."""

import pytest

from assistant.answers import ask
from assistant.citations.rereading import reread
from assistant.lookups.cards import Selection, get_card, list_briefly
from assistant.lookups.suggestions import suggest
from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.errors import Ambiguous, InvalidInput
from corpus.folding import fingerprint
from corpus.models import Format, Legality, Printing
from tests.assistant.tools.test_tools import use
from tests.editing import desk
from tests.making import add_card, add_erratum, add_ruling, day, publish, scope
from tests.rulesite.api.conftest import api  # noqa: F401
from tests.rulesite.site.conftest import read  # noqa: F401


def ban(card, name, status="banned", **fields):
    game = card.game
    found = game.formats.filter(name=name).first() or save_item(
        Format(game=game, name=name, slug=name.lower().replace(" ", "-")), by=OPERATOR
    )
    save_item(Legality(game=game, format=found, card=card, status=status, **fields), by=OPERATOR)


@pytest.fixture
def fleet(game):
    def card(code, name, type_line, **stats):
        return add_card(game, name, f"It is {code}.", code=code, type_line=type_line, stats=stats)

    card("1", "Long Oar", "asset", xp=0, cost=10, guild_code="rower", traits="Tool. Wooden.")
    oar = card("2", "Long Oar", "asset", xp=3, cost=2, guild_code="rower", guild2_code="fisher")
    lantern = card("3", "Storm Lantern", "event", cost="X", guild_code="fisher", is_unique=True)
    card("4", "Net", "Asset — Tool", cost=4, guild_code="fisher")
    save_item(Printing(card=lantern, code="N-3", set_name="Night Tides"), by=OPERATOR)
    ban(oar, "House List", "restricted", label="chained", amount="+2 xp", effective_date=day("2025-01-01"))
    ban(lantern, "House List")
    return game


def found(game, *where, sort="", **options):
    return "".join(
        card.id for card in list_briefly(scope(game, **options), Selection(where=where, sort=sort)).results
    )


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["guild:Fisher"], "243"),
        (["guild:fisher", "list:house"], "23"),
        (["cost:2..4"], "24"),
        (["cost:4.."], "14"),
        (["cost:>2"], "14"),
        (["cost:>=4"], "14"),
        (["cost:< 4"], "2"),
        (["cost:<=4"], "24"),
        (["cost:x"], "3"),
        (["XP:0"], "1"),
        (["traits:wooden"], "1"),
        (["unique:yes"], "3"),
        (["unique:no, type:asset"], "124"),
        (["set:night tides"], "3"),
        (["banned:House List"], "3"),
        (["status:chained"], "2"),
        (["legal:House List"], ""),
    ],
)
def test_filters(fleet, where, ids):
    assert found(fleet, *where) == ids


def test_filters_and_sorting_go_by_what_is_in_force(fleet):
    add_erratum(fleet.cards.get(code="1"), "10", "1", "2025-06-01", field="cost")

    assert (found(fleet, sort="cost"), found(fleet, sort="cost", as_of="2025-01-01")) == ("1243", "2413")
    assert (found(fleet, sort="-xp"), found(fleet, sort="-cost")) == ("2143", "4213")
    assert found(fleet, "list:house", as_of="2024-01-01") == "3"


@pytest.mark.parametrize("where", ["colour:red", "cost", "list:nowhere"])
def test_a_filter_that_means_nothing_is_refused(fleet, where, api, read):  # noqa: F811
    with pytest.raises(InvalidInput):
        found(fleet, where)
    page = read(f"cards/?where={where}")
    assert (page.status, page.text(".empty")) == (400, api.get("cards", 400, where=where)["message"])


def test_one_call_lists_a_guilds_cards_on_the_list(fleet, api):  # noqa: F811
    reply = use("get_cards", where=["guild:rower", "list:House List"])
    [card] = reply["results"]
    assert (card["label"], card["legality"][0]["label"], card["legality"][0]["amount"]) == (
        "Long Oar (3)",
        "chained",
        "+2 xp",
    )
    assert "text" not in use("get_cards", where=["type:asset"], brief=True)["results"][0]

    listed = api.get("cards?where=guild:fisher&where=cost:2..4&sort=-cost&brief=true")["results"]
    assert [(one["label"], "text" in one) for one in listed] == [("Net", False), ("Long Oar (3)", False)]
    assert api.get("cards?where=xp:3")["results"][0]["text"] == "It is 2."
    assert [one["date"] for one in api.get("legality/versions")["results"]] == ["2025-01-01", None]


def test_namesakes_are_told_apart_wherever_they_are_named(fleet, book, read):  # noqa: F811
    add_ruling(book, cards=[fleet.cards.get(code="2")])
    labels = ["Long Oar (0)", "Long Oar (3)"]

    assert [one.text for one in suggest(scope(fleet), "long")] == labels
    assert [one.text for one in suggest(scope(fleet), "long oar 3")] == labels[1:]
    assert [choice.label for choice in ask(scope(fleet), "Long Oar").choices] == labels
    assert ask(scope(fleet), "What does Long Oar (3) do?").citations[0].title == labels[1]
    assert labels[1] in read("bans/").texts(".news .title")
    assert read("bans/versions/").texts(".news .title") == [labels[1], "Storm Lantern"]
    assert read("rulings/").texts(".about a")[0] == labels[1]
    with pytest.raises(Ambiguous):
        get_card(scope(fleet), "Long Oar")

    delete_item(fleet.cards.get(code="1"), by=OPERATOR)
    assert get_card(scope(fleet), "Long Oar").label == "Long Oar"


def test_a_part_of_a_name_will_do_where_it_fits_one_card(fleet, book, read):  # noqa: F811
    add_ruling(book, cards=[fleet.cards.get(code="3")])

    assert (
        ask(scope(fleet), "is lantern legal in house list").text == "Storm Lantern is banned in House List."
    )
    assert ask(scope(fleet), "is lantern on the house list").status == "answered"
    assert ask(scope(fleet), "is a lantern allowed").stage != "legality"
    assert read("bans/?card=lantern").texts(".news .title") == ["Storm Lantern"]
    assert len(read("rulings/?card=lantern").all(".ruling")) == 1


def test_many_formats_make_one_table_with_bans_first(fleet, read):  # noqa: F811
    for name, status in {"A": "legal", "B": "not_legal", "C": "legal", "D": "banned"}.items():
        ban(fleet.cards.get(code="4"), name, status)

    answer = ask(scope(fleet), "is net banned")

    assert answer.text.splitlines()[:3] == [
        "Net is banned in D.",
        "Net is legal in A, C.",
        "Net is not legal in B.",
    ]
    [citation] = answer.citations
    assert reread(scope(fleet), citation) == citation
    assert read("").submit("form.ask", q="is net banned").texts(".standings td") == ["D", "A, C", "B"]


def test_after_an_erratum_to_its_name_both_names_work_and_the_new_one_shows(fleet, read):  # noqa: F811
    add_erratum(fleet.cards.get(code="3"), "Storm Lantern", "Gale Lamp", "2025-01-01", field="name")

    for name in ("Storm Lantern", "Gale Lamp"):
        assert get_card(scope(fleet), name).label == "Gale Lamp"
        assert ask(scope(fleet), f"is {name} banned").text == "Gale Lamp is banned in House List."
        assert [one.text for one in suggest(scope(fleet), name[:5])] == ["Gale Lamp"]
        assert read(f"cards/?name={name}").texts(".tiles b") == ["Gale Lamp"]
    assert get_card(scope(fleet, as_of="2024-01-01"), "3").label == "Storm Lantern"


def test_an_editor_labels_orders_and_hides_stats(fleet, read):  # noqa: F811
    form = desk(fleet).open("corpus/card/stats/", game=fleet.pk)
    names = {name: fingerprint(name)[:12] for name in ("cost", "traits", "guild_code")}
    edits = {
        f"{names['cost']}-label": "Price",
        f"{names['traits']}-order": "-1",
        f"{names['guild_code']}-hidden": "on",
    }

    form.save(**edits)

    assert read("cards/1").texts(".stats dt") == ["Traits", "Price", "XP"]
    assert found(fleet, "price:10") == "1"
    assert found(fleet, "guild:rower") == ""


def test_an_editor_edits_faces_and_a_formats_statuses(fleet):
    card, house = fleet.cards.get(code="4"), fleet.formats.get()

    editor = desk(fleet)
    editor.edit(card).save(faces="# Cast | Tool\ncost: 1\n# Hauled\nweight: 3")
    assert editor.edit(house).save(statuses="chained: bad").errors
    editor.edit(house).save(statuses="Chained: banned")

    assert [(face.name, face.facts[0].value) for face in get_card(scope(fleet), "4").faces] == [
        ("Cast", "1"),
        ("Hauled", "3"),
    ]
    assert found(fleet, "banned:house") == "23"


def test_one_of_two_colours_will_do_and_a_comparison_needs_a_number(fleet):
    add_card(fleet, "Buoy", "It floats.", code="5", stats={"colour": "Red/Blue"})

    assert [found(fleet, f"colour:{one}") for one in ("red", "Blue", "red/blue")] == ["5"] * 3
    with pytest.raises(InvalidInput, match="Compare with a number"):
        found(fleet, "cost:>x")


def test_filters_typed_in_the_address_show_as_chosen(fleet, client):
    page = client.get(scope(fleet).links.home() + "cards/?where=guild:fisher&where=list:house").text

    assert page.count('" selected>') == 2
    assert page.count('<details class="choose" open>') == 1


def test_cards_that_share_a_part_of_a_name_are_not_called_by_it(fleet):
    with pytest.raises(Ambiguous, match="2 cards match “oar”"):
        get_card(scope(fleet), "oar")


def test_a_question_about_a_part_of_a_name_gets_its_card_unless_the_game_uses_the_words(fleet, book):
    for name in ("Captain Ada Marsh", "High Tide Bell", "Drifting Hulk"):
        add_card(fleet, name, "It floats.")
    add_card(fleet, "Raft", "It is drifting.")
    publish(book, "2025", {"1": "At high tide, every boat moves."})

    def card_of(question):
        answer = ask(scope(fleet), question)
        return answer.citations[0].title if answer.stage == "card" else None

    assert [*map(card_of, ["Captain Ada", "what does lantern do?"])] == ["Captain Ada Marsh", "Storm Lantern"]
    others = ["high tide", "what does drifting do", "lantern", "what does a lantern do", "what does lant do"]
    assert [*map(card_of, others)] == [None] * 5
