import csv
import io

import pytest

from corpus.actors import OPERATOR
from rulings.actions.rulings import save_ruling
from rulings.spreadsheets import errata_csv, rulings_csv
from tests.importing.scenes import change
from tests.importing.tables.reading_back import cards_of, counts, rules_of
from tests.making import add_book, add_erratum, add_game, add_ruling, lineage, publish

AWKWARD = [
    "=1+1",
    "**5\xa0m**",
    "+2 attack",
    "-1",
    "@all",
    "'=quoted",
    "'Tis so",
    'a;"=1',
    "<b>x</b> &amp; [y](/z)",
    "#NAME?",
    "3½’\n\nn/a",
]


def without_ids(exported):
    return [row[:-1] for row in csv.reader(io.StringIO(exported))]


def test_no_cell_can_run_and_the_text_comes_back(ingest, game, book):
    for text in AWKWARD:
        add_ruling(book, question=text, answer=text, topic=text.split()[0], source_name="=source")
    exported, copy = rulings_csv(game), add_game("copy")

    assert not [
        cell for row in without_ids(exported) for cell in row if cell.startswith(("=", "+", "-", "@"))
    ]
    ingest("rulings.csv", exported, game="copy")
    assert [(r.question, r.answer) for r in copy.rulings.order_by("pk")] == [(text, text) for text in AWKWARD]
    assert without_ids(rulings_csv(copy)) == without_ids(exported)


@pytest.fixture
def curated(game, rules, cards):
    events = add_book(game, "events")
    publish(events, "2025", {"1.1": "Bring sleeves."})
    named = list(game.cards.filter(code__in=["A-3", "A-5"]))
    ruling = add_ruling(rules, cites="2.1", cards=named, question="Both?", number="Q4", authority="official")
    save_ruling(ruling, by=OPERATOR, rules=[lineage(rules, "2.1"), lineage(events, "1.1")])
    add_ruling(rules, cites="2.10", answer="Not yet.", status="draft", date="2026-03-04")
    add_erratum(lineage(rules, "1.1"), "five", "+1", effective="2026-03-01", revoked="2026-06-01")
    add_erratum(named[1], "1 damage", "-1 health", note="Why", is_draft=True)
    return {"rulings.csv": rulings_csv(game), "errata.csv": errata_csv(game)}


def test_an_export_imported_into_its_own_game_changes_nothing(ingest, curated):
    report = ingest(curated)

    assert (counts(report), report.warnings) == ({"errata": "2 unchanged", "rulings": "2 unchanged"}, [])


def test_an_export_restores_citations_dates_and_drafts(ingest, game, curated):
    game.rulings.all().delete()
    game.errata.all().delete()

    ingest(curated)

    first = game.rulings.get(number="Q4")
    assert (cards_of(first), sorted(rules_of(first))) == (["A-3", "A-5"], ["1.1", "2.1"])
    assert without_ids(rulings_csv(game)) == without_ids(curated["rulings.csv"])
    assert without_ids(errata_csv(game)) == without_ids(curated["errata.csv"])


def test_an_export_can_be_edited_in_a_spreadsheet_and_brought_back(ingest, game, curated):
    edited = curated["rulings.csv"].replace("Not yet.", "A wholly new answer.").replace('"2.10"', '"2.3"')

    assert counts(ingest("edited.csv", edited)) == {"rulings": "1 updated, 1 unchanged"}
    assert rules_of(game.rulings.get(answer="A wholly new answer.")) == ["2.3"]
    assert counts(ingest("edited.csv", edited)) == {"rulings": "2 unchanged"}


def retyped(curated, word, rule, card):
    rulings = curated["rulings.csv"].replace("Not yet.", word).replace('"2.10"', f'"{rule}"')
    errata = curated["errata.csv"].replace("Why", word).replace("Strike (A-5)", card)
    return {"rulings.csv": rulings, "errata.csv": errata}


def edited_items(game):
    ruling, erratum = game.rulings.get(status="draft"), game.errata.get(is_draft=True)
    return ruling.answer, *rules_of(ruling), erratum.note, erratum.card.name


def test_a_cell_can_be_edited_again_and_again(ingest, game, curated):
    for word, rule, card in [
        ("Soon.", "2.3", "Ember"),
        ("Later.", "2.2", "Frost"),
        ("Soon.", "2.3", "Ember"),
    ]:
        assert {one.outcome for one in ingest(retyped(curated, word, rule, card)).changes} == {"updated"}
        assert edited_items(game) == (word, rule, word, card)
    assert ingest(curated).changes == []


def test_an_edit_on_the_site_since_the_cell_was_edited_stays(ingest, game, rules, curated):
    ingest(first := retyped(curated, "Soon.", "2.3", "Ember"))
    change(game.rulings.get(status="draft"), answer="Never.", rules=[lineage(rules, "2.1")])

    assert ingest(first).changes == []
    report = ingest(retyped(curated, "Later.", "2.2", "Ember"))
    assert [one.field for one in report.changes if one.outcome == "conflict"] == ["answer", "citations"]
    assert edited_items(game) == ("Never.", "2.1", "Later.", "Ember")


def test_another_editors_copy_of_the_export_conflicts(ingest, game, curated, admin_user):
    ingest(retyped(curated, "Soon.", "2.3", "Ember"))

    report = ingest(retyped(curated, "Later.", "2.2", "Frost"), by=admin_user)

    assert [one.outcome for one in report.changes] == ["conflict"] * 4
    assert edited_items(game) == ("Soon.", "2.3", "Soon.", "Ember")


def test_an_undated_ruling_is_exported_with_todays_number(game, book):
    publish(book, "2025", {"4.1": "Draw a card."})
    add_ruling(book, cites="4.1")
    publish(book, "2026", {"4.1": "Untap.", "4.2": "Draw a card."}, effective="2026-01-01")

    assert without_ids(rulings_csv(game))[1][3] == "4.2"


def test_a_rule_that_has_gone_is_not_exported_as_the_one_that_took_its_number(ingest, game, book):
    publish(book, "2025", {"4.1": "Draw a card.", "4.2": "Untap everything that you control."})
    ruling, erratum = add_ruling(book, cites="4.1"), add_erratum(lineage(book, "4.1"), "a card", "two")
    publish(book, "2026", {"4.1": "Untap everything that you control."}, effective="2026-01-01")
    exported = {"rulings.csv": rulings_csv(game), "errata.csv": errata_csv(game)}

    assert without_ids(exported["rulings.csv"])[1][3] == "formerly numbered “4.1”"
    assert counts(ingest(exported)) == {"errata": "1 unchanged", "rulings": "1 unchanged"}
    assert ruling.citations.get().lineage_id == game.errata.get().lineage_id == erratum.lineage_id
