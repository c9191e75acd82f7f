from datetime import date

import pytest

from corpus.errors import InvalidInput
from tests.importing.tables.reading_back import cards_of, counts, rules_of
from tests.making import add_book, command, publish


def test_the_documented_columns(ingest, game, rules, cards):
    report = ingest(
        "faq.csv",
        "question,answer,rules,cards,official,source,url,date\n"
        'Can I redraw?,No.,"1.1, 2.3",Ember,yes,Head judge,https://example.org/1,2026-03-04\n',
    )

    ruling = game.rulings.get()
    assert (counts(report), report.warnings) == ({"rulings": "1 added"}, [])
    assert (ruling.question, ruling.answer, ruling.date) == ("Can I redraw?", "No.", date(2026, 3, 4))
    assert (ruling.authority, ruling.status, ruling.kind) == ("official", "published", "card")
    assert (ruling.source_name, ruling.source_url) == ("Head judge", "https://example.org/1")
    assert (rules_of(ruling), cards_of(ruling)) == (["1.1", "2.3"], ["A-1"])
    assert ruling.history.get().history_change_reason == "Imported from faq.csv"


@pytest.mark.parametrize(
    "content",
    [
        "card,ruling\nEmber,They resolve in order.\nFrost,They resolve in order.\n",
        'cards,ruling\n"Ember, Frost",They resolve in order.\n',
        "cards,ruling\nEmber; frost,They resolve in order.\n",
        "cards,ruling\nEmber and Frost,They resolve in order.\n",
        "card 1,card 2,ruling\nEmber,A-2,They resolve in order.\n",
    ],
)
def test_a_ruling_on_two_cards_is_stored_once_and_listed_under_both(ingest, game, cards, content):
    ingest("rulings.csv", content)

    ruling = game.rulings.get()
    for name in ("Ember", "Frost"):
        assert list(game.rulings.about(game.cards.get(name=name))) == [ruling]


def test_a_ruling_repeated_in_files_that_arrive_one_by_one(ingest, game, cards):
    files = {
        f"{name}.json": [{"card": name, "answer": "They resolve in order."}] for name in ("Ember", "Frost")
    }
    for name, content in [*files.items(), *files.items()]:
        report = ingest(name, content)

    assert cards_of(game.rulings.get()) == ["A-1", "A-2"]
    assert counts(report) == {"rulings": "1 unchanged"}


def test_the_same_words_under_two_topics_or_numbers_are_two_rulings(ingest, game):
    ingest("a.csv", "topic,question,answer\nPoison,Does it stack?,No.\nBurn,Does it stack?,No.\n")
    ingest("b.csv", "no,question,answer\nQ7,Is it optional?,Yes.\nQ8,Is it optional?,Yes.\n")

    assert game.rulings.count() == 4


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Mira, the Bold", ["A-3"]),
        ("Mira, the Bold, Ember", ["A-3", "A-1"]),
        ("Strike (Blue)", ["A-5"]),
        ("Strike (A-4)", ["A-4"]),
        ("Ember, the Second", ["?Ember, the Second"]),
        ("Ember; Nobody", ["A-1", "?Nobody"]),
    ],
)
def test_ways_to_name_cards(ingest, game, cards, cell, expected):
    ingest("faq.csv", f'cards,answer\n"{cell}",Yes.\n')

    assert cards_of(game.rulings.get()) == expected


def test_unknown_and_ambiguous_names_are_reported_by_row_and_never_guessed(ingest, game, rules, cards):
    publish(add_book(game, "events"), "2025", {"1.1": "Bring sleeves."})
    report = ingest("faq.csv", "card,rule,answer\nEmbre,,One.\n\nStrike,,Two.\n,9.9,Three.\n,1.1,Four.\n")

    kept = "It was kept as written, and will be tried again."
    assert report.warnings == [
        f"faq.csv, row 2: there is no card “Embre” (perhaps “Ember”). {kept}",
        f"faq.csv, row 4: 2 cards are called “Strike” (A-4, A-5), so give its id. {kept}",
        f"faq.csv, row 5: there is no rule 9.9. {kept}",
        f"faq.csv, row 6: rule 1.1 is in rules and events, so name its book. {kept}",
    ]
    cited = [cards_of(ruling) + rules_of(ruling) for ruling in game.rulings.order_by("pk")]
    assert cited == [["?Embre"], ["?Strike"], ["?9.9"], ["?1.1"]]


def test_a_name_and_an_id_that_disagree_attach_to_neither(ingest, game, cards):
    report = ingest("faq.csv", "card,card id,answer\nEmber,A-2,Yes.\n")

    assert cards_of(game.rulings.get()) == ["?Ember or A-2"]
    assert "row 2: A-2 is the id of “Frost”, not of “Ember”" in report.warnings[0]


def test_a_book_that_is_not_there_yet_is_waited_for(ingest, game, rules):
    report = ingest("faq.csv", "book,rule,answer\nevents,1.1,Yes.\n")
    assert "row 2: there is no book “events” (the game has: rules)" in report.warnings[0]

    events = add_book(game, "events")
    publish(events, "2025", {"1.1": "Bring sleeves."})
    assert game.rulings.get().citations.get().lineage.book == events
    ingest("faq.csv", "book,rule,answer\nevents,1.1,Yes.\n")
    assert game.rulings.get().citations.get().lineage.book == events


def test_citations_are_attached_when_their_cards_and_rules_arrive(ingest, game, book):
    faq = 'cards,rules,answer\n"Ember, Frost","1.1, 1.2",Yes.\n'
    ingest("faq.csv", faq)
    ingest("cards.csv", "id,name,text\nA-1,Ember,Burn.\nA-2,Frost,Chill.\n")
    publish(book, "2025", {"1.1": "Draw.", "1.2": "Play."})

    ruling = game.rulings.get()
    assert (cards_of(ruling), rules_of(ruling)) == (["A-1", "A-2"], ["1.1", "1.2"])
    report = ingest("faq.csv", faq)
    assert (counts(report), report.warnings) == ({"rulings": "1 unchanged"}, [])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Rule 1.1; §2.2", ["1.1", "2.2"]),
        ("1.1 and 2.2", ["1.1", "2.2"]),
        ("1.1 2.2", ["1.1", "2.2"]),
        ("2.2–2.10", ["2.2", "2.3", "2.10"]),
        ("see 1.1 (drawing)", ["1.1"]),
        ("rules: 1.1", ["1.1"]),
        ("2, 3", ["2", "3"]),
        ("1,1", ["1.1"]),
        ("2,3", ["?2.3 or 2,3"]),
        ("n/a", []),
    ],
)
def test_ways_to_list_rules(ingest, game, rules, cell, expected):
    ingest("faq.csv", f'rules,answer\n"{cell}",Yes.\n')

    assert rules_of(game.rulings.get()) == expected


@pytest.mark.parametrize(
    ("number", "expected", "said"),
    [
        (1.1, "1.1", ""),
        (2.0, "2", ""),
        (3.1, "3.10", "the number 3.1 was read as rule 3.10"),
        (2.1, "?2.1 or 2.10", "may be rule 2.1 or 2.10"),
        ("2.10", "2.10", ""),
        (date(2026, 1, 2), "?2026-01-02", "turned the rule number into the date"),
    ],
)
def test_a_rule_that_a_spreadsheet_turned_into_a_number(ingest, game, rules, number, expected, said):
    report = ingest("faq.xlsx", [["Rule", "Answer"], [number, "Yes."]])

    assert rules_of(game.rulings.get()) == [expected]
    assert said in report.warnings[0] if said else not report.warnings


def test_a_csv_that_may_have_lost_a_zero_says_so_unless_it_has_kept_another(ingest, game, rules):
    doubtful = ingest("a.csv", "rule,answer\n2.1,One.\n")
    sure = ingest("b.csv", "rule,answer\n2.1,Two.\n2.20,Three.\n")
    ingest("c.json", '[{"rule": 2.10, "answer": "Four."}]')

    assert doubtful.warnings == [
        "a.csv, row 2: cites 2.1 as written. If a spreadsheet dropped a zero, 2.10 was meant."
    ]
    assert sure.warnings == []
    assert [rules_of(ruling) for ruling in game.rulings.order_by("pk")] == [
        ["2.1"],
        ["2.1"],
        ["2.20"],
        ["2.10"],
    ]


def test_rule_numbers_mean_the_edition_of_the_rulings_date(ingest, game, book):
    publish(book, "2025", {"4.1": "Draw a card."})
    publish(book, "2026", {"4.1": "Untap.", "4.2": "Draw a card."}, effective="2026-01-01")
    ingest("faq.csv", "rule,answer,date\n4.1,Old.,2025-06-01\n4.1,New.,\n")

    assert [rules_of(ruling) for ruling in game.rulings.order_by("pk")] == [["4.2"], ["4.1"]]


@pytest.mark.parametrize(("flag", "blank"), [(False, "community"), (True, "official")])
def test_rulings_are_community_unless_the_data_or_the_flag_says_otherwise(ingest, game, flag, blank):
    ingest("faq.csv", "answer,official\nOne.,TRUE\nTwo.,no\nThree.,\nFour.,Official\n", official=flag)

    assert [r.authority for r in game.rulings.order_by("pk")] == ["official", "community", blank, "official"]


def test_web_markup_becomes_text_and_angle_brackets_stay(ingest, game):
    answer = (
        '<p>Pay 1<span class="icon icon-coin"></span> for <b>[Ember](/card/1)</b> &amp; <Guard: 1> <B>.</p>'
    )
    ingest("faq.json", [{"question": "Is 1 < 2 & <i>so</i> on?", "answer": answer.replace("<B>", "<U>")}])

    ruling = game.rulings.get()
    assert (ruling.question, ruling.answer) == (
        "Is 1 < 2 & so on?",
        "Pay 1[coin] for Ember & <Guard: 1> <U>.",
    )


def test_what_cannot_be_used_is_reported(ingest, game):
    report = ingest("faq.csv", "question,answer,url,mood\nOpen?,,,\nSafe?,Yes.,javascript:alert(1),calm\n")

    assert game.rulings.get().source_url == ""
    assert report.warnings == [
        "faq.csv: columns not read as part of the rulings: mood.",
        "faq.csv, row 2: left out, because it has no answer.",
        "faq.csv, row 3: “javascript:alert(1)” is not a web address (http or https), so it is not linked.",
    ]


def test_a_status_keeps_a_ruling_from_readers(ingest, game):
    ingest("faq.csv", "answer,status\nOne.,Active\nTwo.,Draft\nThree.,Obsolete\n")

    assert [ruling.status for ruling in game.rulings.order_by("pk")] == ["published", "draft", "withdrawn"]


def test_one_bad_file_leaves_nothing_half_written(ingest, game):
    with pytest.raises(InvalidInput, match=r"faq\.csv, row 3: “soon” is not a date"):
        ingest(
            {"cards.csv": "name,text\nEmber,Burn.\n", "faq.csv": "answer,date\nOne.,2026-01-01\nTwo.,soon\n"}
        )

    assert (game.cards.count(), game.rulings.count()) == (0, 0)


def test_the_number_of_queries_does_not_follow_the_rows(ingest, rules, cards, django_assert_max_num_queries):
    def faq(word):
        return "no,answer,rule,card\n" + "".join(f"Q{n},{word} {n}.,1.1,Ember\n" for n in range(2, 202))

    for word in ("Yes", "No"):
        with django_assert_max_num_queries(80):
            ingest("faq.csv", faq(word))


def test_a_workbooks_only_sheet_may_be_named_for_a_card(ingest, game, cards):
    ingest("faq.xlsx", {"Ember": [["Question", "Answer"], ["Twice?", "No."]]})

    assert cards_of(game.rulings.get()) == ["A-1"]


def test_a_folder_of_rulings_follows_the_card_list_that_is_named_before_it(game, tmp_path):
    (tmp_path / "cards.csv").write_text("id,name,type,text\nA-1,Ember,Spell,Deal 3 damage.\n")
    (tmp_path / "rulings").mkdir()
    (tmp_path / "rulings" / "Ember.csv").write_text("question,answer\nTwice?,No.\n")

    command("ingest", str(tmp_path / "cards.csv"), str(tmp_path / "rulings"), "--game", game.slug)

    assert cards_of(game.rulings.get()) == ["A-1"]


def test_a_field_that_is_left_unread_is_recalled_as_such(ingest):
    ingest("faq.csv", "question,answer,source\nTwice?,No.,Bob\n", mapping={"source": ""})

    report = ingest("faq.csv", "question,answer,source\nTwice?,No.,Bob\n")

    assert report.recalled == ["faq.csv is read as faq.csv was: source left unread."]


def test_any_declared_separator_allows_a_space_after_a_closing_quote(ingest, game):
    ingest("faq.csv", 'sep=-\nquestion-answer\n"Twice?" -No.\n')

    assert game.rulings.get().question == "Twice?"
