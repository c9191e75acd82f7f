"""Reprints, dated wordings, faces and stats."""

from datetime import timedelta
from itertools import permutations

import pytest

from assistant.citations.citing import cite_card
from assistant.lookups.cards import get_card
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from importing.undo import undo_import
from rulings.actions.history import revert_item
from tests.importing.tables.reading_back import card_text, cards_of, counts, plan_of
from tests.making import scope
from tests.picturing import picture_on

BOAT = {
    "code": "001",
    "name": "Boat",
    "type_code": "asset",
    "text": "Move 1.",
    "pack_code": "first",
    "cost": 2,
}
REPRINT = {"code": "101", "duplicate_of": "001", "pack_code": "second"}
REWORDED = REPRINT | {"text": "Move 2.", "errata_date": "2026-07-14"}


def test_a_row_that_points_at_its_original_is_a_printing(ingest, game):
    early = ingest("second.json", [REPRINT])
    assert "it reprints 001, which is not among the cards" in early.warnings[0]

    ingest("first.json", [BOAT])

    card = get_card(scope(game), "101")
    assert (card.id, card.text, card.rewordings) == ("001", "Move 1.", [])
    assert [(one.code, one.set_name) for one in card.printings] == [("001", "first"), ("101", "second")]


@pytest.mark.parametrize("step", [0, 1, -1])
def test_a_reprints_wording_holds_from_its_date(ingest, game, step):
    files = {"first.json": [BOAT], "second.json": [REWORDED]}
    for batch in [{name: rows} for name, rows in files.items()][::step] if step else [files]:
        ingest(batch)

    assert [ingest(name, rows).changes for name, rows in files.items()] == [[], []]
    assert [card_text(game, "001", day) for day in ("2026-07-13", "2026-07-14")] == ["Move 1.", "Move 2."]
    [change] = get_card(scope(game), "Boat").rewordings
    assert (str(change.date), change.before, change.after) == ("2026-07-14", "Move 1.", "Move 2.")


@pytest.mark.parametrize("both_wait", [False, True])
def test_a_reprint_may_wait_for_another_reprint(ingest, game, both_wait):
    ingest(
        "later.json", [*[REPRINT] * both_wait, {"code": "201", "duplicate_of": "101", "pack_code": "third"}]
    )

    ingest("first.json", [BOAT, *[REPRINT] * (not both_wait)])

    assert [one.code for one in game.cards.get().printings.all()] == ["001", "101", "201"]


def test_a_reprint_waits_no_longer_once_its_import_is_undone(ingest, game):
    ingest("second.json", [REPRINT])
    undo_import(game.imports.get(), by=OPERATOR)

    ingest("first.json", [BOAT])

    assert [one.code for one in game.cards.get().printings.all()] == ["001"]


def test_a_reprint_does_not_overwrite_an_editor(ingest, game):
    ingest("first.json", [BOAT])
    card = game.cards.get()
    card.text = "Move one."
    save_item(card, by=OPERATOR)

    report = ingest("second.json", [REWORDED])

    assert plan_of(report, "conflict") == [("conflict", "text", "Move one.", "Move 2.")]
    assert (card_text(game, "001", "2020-01-01"), game.cards.get().wordings) == ("Move one.", [])


def test_an_undated_list_rewords_from_today_and_can_be_undone(ingest, game):
    ingest("cards.json", [BOAT])
    ingest("cards.json", [BOAT | {"text": "Move 9.", "cost": 3}])
    ingest("cards.json", [BOAT | {"text": "Move 2.", "cost": 3}])

    before, now = (get_card(scope(game, as_of=day), "Boat") for day in (today() - timedelta(1), None))
    assert [(card.text, card.stats["cost"]) for card in (before, now)] == [("Move 1.", 2), ("Move 2.", 3)]
    assert ([one.label for one in now.rewordings], before.rewordings) == (["Text", "Cost"], [])
    for record in game.imports.order_by("-pk")[:2]:
        undo_import(record, by=OPERATOR)
    assert game.cards.values_list("text", "wordings").get() == ("Move 1.", [])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_dated_lists_may_arrive_in_any_order(ingest, game, order):
    for n in order:
        ingest("cards.json", [BOAT | {"text": f"Move {n}."}], effective=f"202{n}-01-01")

    assert [card_text(game, "001", f"202{n}-06-01") for n in range(3)] == ["Move 0.", "Move 1.", "Move 2."]


def test_an_older_list_is_not_taken_for_one_that_a_newer_list_has_confirmed(ingest, game):
    ingest("cards.json", [BOAT], effective="2020-01-01")
    ingest("cards.json", [BOAT], effective="2022-01-01")
    ingest("cards.json", [BOAT | {"text": "Move 5."}], effective="2021-01-01")

    assert [card_text(game, "001", f"202{n}-06-01") for n in range(3)] == ["Move 1.", "Move 5.", "Move 1."]


def test_each_face_keeps_its_stats_and_no_raw_name_is_quoted(ingest, game):
    faces = [
        {
            "name": "Day",
            "mana_cost": "{2}",
            "oracle_text": "Heal.",
            "flavor_text": "So warm.",
            "artist": "Ash",
        },
        {"name": "Night", "loyalty": "4", "type_line": "Spirit", "oracle_text": "Hide."},
    ]
    ingest(
        "cards.json",
        [{"name": "Day // Night", "type_line": "Spirit", "color_identity": ["G"], "card_faces": faces}],
    )

    card = get_card(scope(game), "Night")

    assert [[(one.label, one.kind, one.value) for one in face.facts] for face in card.faces] == [
        [("Mana cost", "word", "{2}"), ("Flavor text", "flavour", "So warm.")],
        [("Loyalty", "number", "4")],
    ]
    assert cite_card(scope(game), card).quote.splitlines()[-3:] == [
        "Color identity: G",
        "Day: Mana cost: {2}",
        "Night: Loyalty: 4",
    ]


def test_notes_stay_hidden_while_any_import_has_them(ingest, game):
    header = "name,text,cost,playtest verdict\n"
    report = ingest("a.csv", f"{header}Boat,Sail.,1,weaken this in the next set\n")
    ingest("b.csv", f"{header}Net,Catch.,2,far too strong at three\n")
    undo_import(game.imports.earliest("pk"), by=OPERATOR)

    assert report.warnings[0].endswith("under Stats: playtest_verdict.")
    assert "strong" not in get_card(scope(game), "Net").model_dump_json()


def test_names_with_an_ampersand_and_escaped_tags(ingest, game):
    ingest(
        "cards.csv", "id,name,text\nA-1,Salt & Pepper,Season &lt;i&gt;one&lt;/i&gt; [[Fish]] if 1 &lt; 2.\n"
    )
    ingest("rulings.csv", "card,question,answer\nSalt and Pepper,Twice?,No.\n")

    assert card_text(game, "A-1") == "Season one Fish if 1 < 2."
    assert cards_of(game.rulings.get()) == ["A-1"]


def test_one_page_of_a_list_says_so(ingest):
    report = ingest("page.json", {"object": "list", "has_more": True, "data": [BOAT]})

    assert "is only one page of a longer list" in report.warnings[0]


def test_errata_that_are_instructions(ingest, game):
    ingest("cards.json", [BOAT, BOAT | {"code": "002", "name": "Net"}])
    rows = [
        {"code": ["001"], "text": "Replace “Move 1” with “Move 3”."},
        {"code": ["002"], "text": "It has no symbol."},
    ]

    report = ingest("errata.json", {"cards": [{"set_code": "first", "cards": rows}]})

    assert counts(report) == {"errata": "2 added"}
    assert card_text(game, "001") == "Move 3."
    assert [(one.state, one.after) for one in get_card(scope(game), "Net").errata] == [
        ("conflict", "It has no symbol.")
    ]


def test_reverting_a_card_takes_back_the_rewording_and_the_picture(ingest, game):
    ingest("cards.json", [BOAT])
    ingest("cards.json", [BOAT | {"text": "Move 2."}])
    picture_on(card := game.cards.get())

    revert_item(card, card.history.earliest().history_id, by=OPERATOR)

    assert game.cards.values_list("text", "wordings", "picture").get() == ("Move 1.", [], "")


def test_an_undated_list_that_brings_back_an_old_wording_says_so(ingest):
    ingest("cards.json", [BOAT])
    assert ingest("cards.json", [BOAT | {"text": "Move 2."}], effective="2025-01-01").warnings == []

    (warning,) = ingest("cards.json", [BOAT]).warnings

    assert "“Boat” goes back, from today, to the wording that it had until 2025-01-01" in warning
    assert ingest("cards.json", [BOAT | {"text": "Move 3."}]).warnings == []


def test_a_hint_is_given_once_for_several_files(ingest):
    report = ingest({f"{name}.csv": f"question,answer,mood\n{name}?,Yes.,calm\n" for name in ("Why", "How")})

    assert [remedy.needs for remedy in report.remedies] == ["mapping"]


def test_a_link_whose_address_was_linked_again_is_one_link(game, ingest):
    ingest("faq.json", [{"question": "When?", "answer": "See [Timing]( [example.org](/rules#Timing) )."}])

    assert game.rulings.get().answer == "See Timing."


@pytest.mark.parametrize(
    ("cards", "labels"),
    [
        ({"01": {"area": "far_shore", "cost": 1}, "02": {"area": "Dock."}}, ["Far shore", "Dock"]),
        ({"01": {"cost": 1}, "02": {"cost": 3}}, ["cost 1", "cost 3"]),
        ({"AB1-01": {"cost": 1}, "AB1-02": {"cost": 3}}, ["AB1-01", "AB1-02"]),
        ({"01": {"xp": 0}, "02": {"xp": 2, "subname": "Refitted"}}, ["0", "Refitted"]),
        ({"01": {"type_code": "enemy"}, "02": {}, "03": {"cost": 3}}, ["Enemy", "02", "cost 3"]),
        ({"01": {"back_name": "Wreck"}, "02": {"back_name": "Raft"}}, ["01", "02"]),
    ],
)
def test_namesakes_get_a_serial_number_only_if_nothing_else_differs(ingest, game, cards, labels):
    ingest("cards.json", [BOAT | own | {"code": code, "text": f"Do {code}."} for code, own in cards.items()])

    assert [card.qualifier for card in game.cards.all()] == labels
    assert [get_card(scope(game), f"Boat ({label})").id for label in labels] == [*cards]
