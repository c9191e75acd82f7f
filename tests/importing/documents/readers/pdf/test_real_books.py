import re

import pytest

from importing.documents.readers.pdf import read_pdf


def read(data, name):
    return read_pdf(name, (data / name).read_bytes())


def text_of(document):
    return " ".join(line.text for line in document.lines)


def test_no_sentence_mixes_columns_captions_or_boxes(data):
    trains, miners = read(data, "boardgames/ticket-to-ride.pdf"), read(data, "boardgames/saboteur.pdf")

    for sentence in (
        "Double-Routes can be used. A player can claim either of the two routes between cities",
        "to New York, a player would need a set of three Blue Passenger Car cards.",
        "he records the points he receives by moving his Scoring Marker on the Scoring Track:",
        "| Route Length | Points Scored | | 1 | 1 | | 2 | 2 | | 3 | 4 |",
        "Object of the Game The object of the game is",
        "to each player ❺. Each player",
    ):
        assert sentence in text_of(trains)
    assert "End of a round When a player plays a path card so that it reaches" in text_of(miners)
    assert "2 saboteurs and 5 gold-diggers • 7 players: 3 saboteurs" in text_of(miners)
    assert [item.page for item in trains.left_out if "reprint 2015" in item.text] == [1, 2, 3, 4]
    assert trains.warnings == miners.warnings == []


def test_no_word_is_parted_after_a_ligature(data):
    words = re.findall(r"\w*ff\w*", text_of(read(data, "faqs/dune-imperium.pdf")))

    assert {"affects", "unaffected", "different"} <= set(words)
    assert not {"aff", "unaff", "diff"} & set(words)


def test_a_ruled_glossary_is_one_table_over_two_pages(data):
    rows = [line for line in read(data, "ultimate/wfdf-2021-2024.pdf").lines if line.table]

    assert rows[0].text == "| Act of throwing | See throwing motion. |"
    assert [row.starts_block for row in rows] == [True] + [False] * 38


@pytest.mark.slow
def test_heads_that_look_like_rules_and_white_markers_are_left_out(data):
    document = read(data, "mlb/2023.pdf")

    assert [line.text for line in document.lines if re.fullmatch(r"Rule \S+ to \S+", line.text)] == []
    assert [line.text for line in document.lines if line.page == 157 and line.text.startswith("(")] == [
        "(a) Consecutive Hitting Streaks",
        "(b) Consecutive-Game Hitting Streaks",
        "(c) Consecutive-Game Playing Streak",
        "(d) Suspended Games",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("season", ["2023-24", "2025-26"])
def test_a_sound_book_loses_only_its_page_numbers_hidden_text_and_figures_labels(data, season):
    document = read(data, f"nba/{season}.pdf")

    labels = [item for item in document.left_out if item.reason == "label of a figure"]
    others = [
        item.text for item in document.left_out if item.reason != "invisible text" and item not in labels
    ]
    assert others == [f"- {page} -" for page in range(2, 77)]
    assert {item.page for item in labels} <= {8, *range(72, 77)}  # the court, and the referees' signals
    assert document.warnings == []
