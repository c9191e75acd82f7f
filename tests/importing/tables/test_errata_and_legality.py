from datetime import date

import pytest

from corpus.dates import today
from corpus.errors import InvalidInput
from rulings.in_force import RulesInForce
from rulings.review import errata_to_review
from tests.importing.tables.reading_back import card_text, counts, rule_text, standing


def test_an_erratum_holds_from_its_date_until_it_is_revoked(ingest, game, rules):
    ingest(
        "changes.csv",
        "Rule,Old text,New text,Effective,Revoked,Reason\n1.1,five,six,1 Mar 2026,1 Jun 2026,Test\n",
    )

    texts = [rule_text(game, "1.1", day) for day in ("2026-02-28", "2026-03-01", "2026-06-01")]
    assert texts == ["Draw five cards.", "Draw six cards.", "Draw five cards."]


def test_an_erratum_that_does_not_fit_is_kept_reported_and_queued(ingest, game, cards):
    report = ingest("errata.csv", "card,before,after\nEmber,4 damage,3 damage\nFrost,Melt,Thaw\n")

    assert (card_text(game, "A-1"), card_text(game, "A-2")) == ("Deal 3 damage.", "Freeze a unit.")
    assert report.warnings == [
        "errata.csv, row 3: does not fit the text of Frost, so it is shown beside it, for review."
    ]
    assert [item.erratum.before for item in errata_to_review(RulesInForce(game, today()))] == ["Melt"]


def test_an_erratum_that_is_listed_twice_or_imported_twice_applies_once(ingest, game, cards):
    errata = "card,before,after\nFrost,a unit,a unit or two\nA-2,a unit,a unit or two\n"
    ingest("errata.csv", errata)
    ingest("copy.csv", errata)

    assert (game.errata.count(), card_text(game, "A-2")) == (1, "Freeze a unit or two.")


@pytest.mark.parametrize(
    ("old", "new"), [("six", "seven"), ("03-01", "04-01"), ("fiv,", "five,"), ("1.1", "2.3")]
)
def test_a_corrected_erratum_replaces_the_first(ingest, game, rules, old, new):
    errata = "rule,before,after,date\n1.1,fiv,six,2026-03-01\n"
    ingest("errata.csv", errata)

    assert counts(ingest("errata.csv", errata.replace(old, new))) == {"errata": "1 updated"}


def test_an_erratum_waits_for_its_card(ingest, game):
    report = ingest("errata.csv", "card id,name,before,after\nA-5,Strike,1,4\n")
    ingest("cards.csv", "id,name,text\nA-4,Strike,Deal 1 damage.\nA-5,Strike,Draw 1 card.\n")

    assert "row 2: there is no card “Strike (A-5)”" in report.warnings[0]
    assert (card_text(game, "A-4"), card_text(game, "A-5")) == ("Deal 1 damage.", "Draw 4 card.")


def test_bans_have_a_format_two_dates_and_an_end(ingest, game, cards):
    ingest(
        "list.csv",
        "Card,Format,Status,Announced,Effective\n"
        'Ember,"Open, Draft",Banned,2026-01-01,2026-01-10\n'
        "Frost,Open,Restricted,,2026-01-10\n"
        "Ember,Open,Unbanned,2026-03-01,2026-03-10\n",
    )

    assert standing(game, "2026-01-09") == []
    assert standing(game, "2026-03-09") == [
        ("Draft", "A-1", "banned"),
        ("Open", "A-1", "banned"),
        ("Open", "A-2", "restricted"),
    ]
    assert ("Open", "A-1", "legal") in standing(game, "2026-03-10")
    assert game.legality.order_by("pk").first().announced_date == date(2026, 1, 1)


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("banned.csv", "Card\nEmber\n", "banned"),
        ("restricted-list.csv", "Card,Date\nEmber,2026-01-01\n", "restricted"),
        ("x.csv", "Card,Suspended\nEmber,yes\n", "suspended"),
        ("x.csv", "Card,Banned on,Unbanned on\nEmber,2026-01-01,2026-02-01\n", "legal"),
        ("x.csv", "Card,Status Active,Date\nEmber,Yes,2026-01-01\nEmber,No,2026-02-01\n", "legal"),
    ],
)
def test_shapes_of_ban_list(ingest, game, cards, name, content, status):
    ingest(name, content, format="Open")

    assert standing(game) == [("Open", "A-1", status)]


def test_a_list_that_names_no_format_asks_for_one(ingest, cards):
    with pytest.raises(InvalidInput, match=r"^bans\.csv does not say which format it is for"):
        ingest("bans.csv", "card,status\nEmber,banned\nFrost,banned\n")


def test_a_misspelt_status_is_not_taken_for_a_ban(ingest, cards):
    with pytest.raises(InvalidInput, match=r"row 3: the status “baned” is not known \(perhaps “banned”"):
        ingest("bans.csv", "card,format,status\nEmber,Open,banned\nFrost,Open,baned\n")


def test_another_column_tells_namesakes_apart_and_without_it_none_is_banned(ingest, game, cards):
    report = ingest("bans.csv", "card,card color,format\nStrike,Blue,Open\nStrike,,Draft\n")

    assert standing(game) == [("Draft", "Strike", "banned"), ("Open", "A-5", "banned")]
    assert report.warnings[0].startswith("bans.csv, row 3: 2 cards are called “Strike”")


def test_a_ban_list_may_come_before_its_cards_and_be_corrected(ingest, game):
    bans = "card id,card,card color,format,date\nA-4,Strike,Red,Open,2026-01-01\n"
    bans += "A-5,Strike,Blue,Open,2026-01-01\n"
    ingest("bans.csv", bans)
    ingest("cards.csv", "id,name,text\nA-4,Strike,Hit.\nA-5,Strike,Miss.\n")
    assert standing(game) == [("Open", "A-4", "banned"), ("Open", "A-5", "banned")]

    report = ingest("bans.csv", bans.replace("Blue,Open,2026-01-01", "Blue,Open,2026-01-02"))
    assert counts(report) == {"legality entries": "1 updated, 1 unchanged"}


def test_a_card_with_no_status_among_cards_that_have_one_is_not_banned(ingest, game, cards):
    report = ingest("list.csv", "card,format,status\nEmber,Open,banned\nFrost,Open,\n")

    assert standing(game) == [("Open", "A-1", "banned")]
    assert report.warnings == ["list.csv, row 3: left out, because it has no status, though other rows have."]


def test_a_list_of_what_is_banned_now_keeps_the_first_date_and_lifts_who_left(ingest, game, cards):
    ingest("banned.csv", "card\nEmber\nFrost\n", format="Open", effective="2026-01-01")
    report = ingest("banned.csv", "card\nEmber\nA-3\n", format="Open", effective="2026-02-01")

    assert standing(game, "2026-01-15") == [("Open", "A-1", "banned"), ("Open", "A-2", "banned")]
    assert counts(report) == {"legality entries": "2 added, 1 unchanged"}
    assert standing(game) == [("Open", "A-1", "banned"), ("Open", "A-2", "legal"), ("Open", "A-3", "banned")]


def test_an_erratum_that_is_issued_again_after_its_revocation_is_another(ingest, game, rules):
    ingest("errata.csv", "rule,before,after,date,revoked\n1.1,five,six,2026-01-01,2026-02-01\n")
    ingest("errata.csv", "rule,before,after,date\n1.1,five,six,2026-03-01\n")

    assert [rule_text(game, "1.1", f"2026-0{month}-15").split()[1] for month in (1, 2, 3)] == [
        "six",
        "five",
        "six",
    ]


def test_an_erratum_with_no_new_wording_says_that_it_strikes_out(ingest, game, rules):
    report = ingest("errata.csv", "rule,before,after\n1.1,five,\n")

    assert rule_text(game, "1.1") == "Draw cards."
    assert report.warnings == ["errata.csv, row 2: has no new wording, so it strikes out “five”."]


def test_an_unban_has_its_date_in_every_format_of_its_row(ingest, game, cards):
    ingest("bans.csv", 'card,format,status,until\nEmber,"Open, Duel",unbanned,2026-03-01\n')

    assert [entry.effective_date for entry in game.legality.all()] == [date(2026, 3, 1)] * 2


@pytest.mark.parametrize("content", ["card,text\nEmber,Costs 1 more.\n", "name,xp,text\nEmber,1,Once.\n"])
def test_a_formats_changes_are_not_taken_for_the_cards_own_text(ingest, game, cards, content):
    with pytest.raises(InvalidInput, match="cannot tell what this table holds"):
        ingest("spring.csv", content, format="Open")
    ingest("spring.csv", content, format="Open", kind="legality")

    assert standing(game) == [("Open", "A-1", "restricted")]
    assert card_text(game, "A-1") == "Deal 3 damage."
