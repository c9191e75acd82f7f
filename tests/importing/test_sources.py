"""A list remembers how it was read and what it said."""

import json
from datetime import date

import pytest

from corpus.actions.items import delete_item
from corpus.actors import OPERATOR
from corpus.errors import Conflict, InvalidInput
from corpus.models import Import
from rulings.actions.errata import revoke_erratum
from rulings.actions.rulings import withdraw_ruling
from rulings.spreadsheets import rulings_csv
from tests.importing.scenes import BOOK, as_bytes, change, ingest, plan
from tests.importing.tables.reading_back import cards_of, rules_of
from tests.making import add_card, add_member, add_ruling, command, lineage, publish

PIECES = (
    "Name,Type,Cost,How it works\nScarecrow,Guard,3,Chase two crows away.\nLadder,Tool,1,Reach a tall tree.\n"
)
LOG = "question,answer\nCan I pick twice?,No.\nDo crows eat seeds?,Only ripe fruit.\nMay I trade?,Yes.\n"


def test_a_corrected_copy_needs_no_choice_made_twice(game):
    ingest("pieces.csv", PIECES, mapping={"text": "How it works"})
    ingest(
        "calls.csv",
        "Ask,Says,When\nWhy?,Because.,03/04/2026\nHow?,So.,05/04/2026\n",
        official=True,
        date_order="dmy",
        mapping={"question": "Ask", "answer": "Says", "date": "When"},
    )

    report = ingest("pieces-corrected.csv", PIECES.replace("two", "three"))
    ingest(
        "april.csv", "Ask,Says,When\nWhy?,Because.,03/04/2026\nHow?,Thus.,05/04/2026\nWho?,You.,06/04/2026\n"
    )

    assert plan(report) == [
        ("updated", "Scarecrow", "text", "Chase two crows away.", "Chase three crows away.")
    ]
    assert report.recalled == ["pieces-corrected.csv is read as pieces.csv was: text from “How it works”."]
    assert game.cards.values_list("text", "extra_text", "stats").get(name="Scarecrow") == (
        "Chase three crows away.",
        [],
        {"cost": 3},
    )
    assert list(game.rulings.order_by("pk").values_list("answer", "authority", "date")) == [
        ("Because.", "official", date(2026, 4, 3)),
        ("Thus.", "official", date(2026, 4, 5)),
        ("You.", "official", date(2026, 4, 6)),
    ]


def test_a_choice_given_now_replaces_the_one_remembered(game):
    ingest("log.csv", LOG, official=True)

    ingest("log.csv", LOG, official=False)
    ingest("log.csv", LOG + "Is it fun?,Very.\n")

    assert set(game.rulings.values_list("authority", flat=True)) == {"community"}


@pytest.mark.parametrize(
    ("name", "first"), [("Pasted 2026-05-01.txt", 1), ("Pasted 2026-05-01.txt", 7), ("faq.txt", 1)]
)
def test_an_unrelated_list_of_the_same_name_overwrites_nothing(game, name, first):
    ingest(
        name, f"Q{first}: Can I pick twice?\nA: No.\n\nQ{first + 1}: May I trade?\nA: Yes.\n", official=True
    )

    ingest(
        name, f"Q{first}: Is hail permanent?\nA: It melts.\n\nQ{first + 1}: Who owns a well?\nA: Nobody.\n"
    )

    assert list(game.rulings.order_by("pk").values_list("answer", "authority")) == [
        ("No.", "official"),
        ("Yes.", "official"),
        ("It melts.", "community"),
        ("Nobody.", "community"),
    ]


def test_where_the_source_is_unclear_it_asks_and_saves_nothing(game):
    ingest("log.csv", LOG, official=True)
    mostly_new = "question,answer\nMay I trade?,Yes.\nIs hail permanent?,No.\nWho digs?,Anyone.\n"

    with pytest.raises(Conflict) as refused:
        ingest("log 2.csv", mostly_new)

    assert (refused.value.code, game.rulings.count()) == ("unclear_source", 3)
    assert [remedy.options for remedy in refused.value.remedies] == [{"source": "log"}, {"source": "new"}]
    ingest("log 2.csv", mostly_new, source="log")
    assert game.rulings.get(question="Who digs?").authority == "official"


def test_one_formats_bans_are_not_taken_for_anothers(game):
    ingest("spring.csv", "card,status\nLadder,banned\nScarecrow,banned\n", format="Spring")

    with pytest.raises(InvalidInput, match="which format"):
        ingest("autumn.csv", "card,status\nLadder,banned\nScarecrow,banned\nWell,banned\n")
    ingest("spring (corrected).csv", "card,status\nLadder,banned\nScarecrow,banned\nHoe,banned\n")

    assert list(game.legality.values_list("format__name", flat=True)) == ["Spring"] * 3


def test_a_dropped_row_is_listed_under_any_name_until_it_is_withdrawn(game):
    rows = [line.split(",") for line in LOG.splitlines()]
    ingest("log.xlsx", as_bytes("log.xlsx", rows))
    shorter = as_bytes("log.xlsx", rows[:-1])

    assert plan(ingest("log (corrected).xlsx", shorter)) == [("gone", "May I trade?", "", "Yes.", "")]
    withdraw_ruling(game.rulings.get(answer="Yes."), by=OPERATOR)
    assert plan(ingest("log (corrected).xlsx", shorter)) == []


@pytest.mark.parametrize(
    "sheet", ["question,answer,rule\nTwice?,No.,1.2a\n", "question,answer\nTwice?,No: see rule 1.2a.\n"]
)
def test_an_undated_sheet_is_no_news_after_a_renumbering(game, book, sheet):
    publish(book, "2025", {"1.2": "Pick fruit.", "1.2a": "Only once in a turn."})
    ingest("log.csv", sheet)
    publish(
        book,
        "2026",
        {"1.2": "Water a tree.", "1.3": "Pick fruit.", "1.3a": "Only once in a turn."},
        effective="2026-01-01",
    )

    report = ingest("log.csv", sheet)

    assert (report.changes, report.warnings, rules_of(game.rulings.get())) == ([], [], ["1.3a"])


def test_what_an_editor_deleted_stays_deleted_until_the_file_is_to_win(game):
    ingest("log.csv", LOG)
    delete_item(game.rulings.get(answer="No."), by=OPERATOR)

    assert [one.outcome for one in ingest("log.csv", LOG).changes] == ["kept"]
    assert [one.outcome for one in ingest("log.csv", LOG.replace("No.", "Never.")).changes] == ["conflict"]
    assert game.rulings.count() == 2
    ingest("log.csv", LOG, overwrite=True)
    assert game.rulings.count() == 3


def test_stats_and_targets_merge_one_by_one(game, book):
    publish(book, "2025", {"1.1": "Pick one fruit.", "1.2": "Pick one weed.", "1.3": "Pick one seed."})
    ingest("pieces.csv", "name,text,cost,reach\nLadder,Climb.,1,2\n")
    ingest("errata.csv", "rule,before,after\n1.1,one,two\n")
    change(game.cards.get(), stats={"cost": 5, "reach": 2})
    change(game.errata.get(), lineage=lineage(book, "1.2"))

    ingest("pieces.csv", "name,text,cost,reach\nLadder,Climb.,1,3\n")
    report = ingest("errata.csv", "rule,before,after\n1.3,one,two\n")

    assert game.cards.get().stats == {"cost": 5, "reach": 3}
    assert (game.errata.get().lineage, [one.outcome for one in report.changes]) == (
        lineage(book, "1.2"),
        ["conflict"],
    )


def test_an_untouched_export_changes_nothing_whatever_the_site_has_done(game, book):
    ingest("log.csv", LOG)
    exported, ladder = rulings_csv(game), add_card(game, "Ladder")
    first, second, third = game.rulings.order_by("pk")
    withdraw_ruling(first, by=OPERATOR)
    change(second, cards=[ladder], answer="Seeds too.")
    delete_item(third, by=OPERATOR)
    before = rulings_csv(game)

    report = ingest("rulings.csv", exported)

    assert ([one.outcome for one in report.changes], rulings_csv(game)) == (["kept"], before)


def test_an_edited_export_merges_with_the_site_column_by_column(game, book):
    ruling, ladder = (
        add_ruling(book, question="Twice?", answer="No.", topic="Picking"),
        add_card(game, "Ladder"),
    )
    edited = rulings_csv(game).replace("published", "withdrawn").replace("Picking", "Harvest")
    change(ruling, topic="Turns", cards=[ladder])

    report = ingest("rulings.csv", edited)

    ruling.refresh_from_db()
    assert (ruling.status, ruling.topic, cards_of(ruling)) == ("withdrawn", "Turns", ["ladder"])
    assert plan(report, "conflict") == [("conflict", "Twice?", "topic", "Turns", "Harvest")]


def test_an_older_export_loses_no_edit_whatever_its_reason_says(game, tmp_path):
    ingest("rules.md", BOOK)
    ingest("log.csv", LOG)
    command("export", tmp_path / "older", "--game", game.slug)
    change(game.rulings.get(answer="No."), "Imported from the forum", answer="Not ever.")
    delete_item(game.rulings.get(answer="Yes."), by=OPERATOR)
    ingest("log.csv", LOG.replace("Only ripe", "Any"))
    command("export", tmp_path / "newer", "--game", game.slug)
    before = rulings_csv(game)

    report = command("ingest", tmp_path / "older")

    assert rulings_csv(game) == before
    assert "answer: [-Not ever-]{+No+}." in report
    command("ingest", tmp_path / "newer")
    command("ingest", tmp_path / "older")
    assert game.rulings.filter(answer="Not ever.").exists()


def test_a_dry_run_gives_every_change_as_json(game, tmp_path):
    ingest("log.csv", LOG)
    (path := tmp_path / "log.csv").write_text(LOG.replace("No.", "Once."), "utf-8")

    [report] = json.loads(command("ingest", path, "--dry-run", "--json"))["imports"]

    assert report["changes"] == [
        {
            "kind": "ruling",
            "item": "Can I pick twice?",
            "field": "answer",
            "before": "No.",
            "after": "Once.",
            "outcome": "updated",
        }
    ]
    assert "answer: [-No-]{+Once+}." in command("ingest", path, "--dry-run")
    assert (game.rulings.filter(answer="No.").count(), Import.objects.count()) == (1, 1)


def test_a_plan_that_is_out_of_date_is_shown_again_and_not_applied(game):
    ingest("log.csv", LOG)
    corrected = LOG.replace("No.", "Once.")
    shown = ingest("log.csv", corrected, dry_run=True, overwrite=True)
    change(game.rulings.get(answer="Yes."), answer="With neighbours.")

    again = ingest("log.csv", corrected, overwrite=True, plan=shown.plan)

    assert (again.dry_run, game.rulings.filter(answer__in=["No.", "With neighbours."]).count()) == (True, 2)
    assert not ingest("log.csv", corrected, overwrite=True, plan=again.plan).dry_run
    assert game.rulings.filter(answer__in=["Once.", "Yes."]).count() == 2


def test_an_edit_between_planning_and_writing_is_planned_for(game):
    ingest("log.csv", LOG)
    ruling = game.rulings.get(answer="No.")

    def edit_meanwhile(step, *_):
        if step == "Saving":
            change(ruling, answer="Never.")

    report = ingest("log.csv", LOG.replace("No.", "Once."), progress=edit_meanwhile)

    assert plan(report) == [("conflict", "Can I pick twice?", "answer", "Never.", "Once.")]


def test_prepared_questions_come_from_a_table_once(game):
    ingest("rules.md", BOOK)
    table = "question,rules\nHow many seeds do I get?,1.2\nWho goes first?,1.3; 1.1\nWhat is a bee?,9.9\n"

    report = ingest("asked.csv", table, kind="questions")
    change(game.prepared_questions.first(), text="How many seeds?")

    assert report.warnings == ["asked.csv, row 4: left out, because there is no rule 9.9."]
    assert ingest("asked.csv", table).changes == []
    assert list(game.prepared_questions.values_list("text", "written_by")) == [
        ("How many seeds?", "model"),
        ("Who goes first?", "model"),
    ]


def statuses(game):
    return list(game.rulings.order_by("pk").values_list("status", flat=True))


def test_a_file_with_no_status_publishes_nothing_that_was_kept_back(game):
    ingest("log.csv", "question,answer,status\nTwice?,No.,withdrawn\nTrade?,Yes.,draft\n")
    ingest("errata.csv", "rule,before,after,status\n1.1,one,two,draft\n")

    ingest("log.csv", "question,answer\nTwice?,No.\nTrade?,Yes.\n")
    ingest("errata.csv", "rule,before,after\n1.1,one,two\n")

    assert (statuses(game), game.errata.get().is_draft) == (["withdrawn", "draft"], True)


def test_drafts_that_editors_have_sorted_out_stay_as_they_left_them(game):
    ingest("log.csv", LOG, draft=True)
    first, second, _ = game.rulings.order_by("pk")
    change(first, status="published")
    change(change(second, status="published"), status="draft")

    for draft in (True, False):
        ingest("log.csv", LOG + "Is it fun?,Very.\n" * (not draft), draft=draft)

    assert statuses(game) == ["published", "draft", "draft", "published"]


def test_a_contributor_does_not_change_how_a_list_is_read(game):
    sheet = "question,answer,private\nTwice?,No.,Bob disagrees\nTrade?,Yes.,Ask Ann\n"
    ingest("log.csv", sheet, official=True)

    ingest("log.csv", sheet, by=add_member(game, "contributor"), draft=True, mapping={"answer": "private"})

    assert ingest("log.csv", sheet).changes == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "id,name,text\n1,Owl,Flying.\n2,Fire Drake,Burn.\n",
            "id,name,text\n1,Gull,Flying.\n2,Ice Drake,Chill.\n",
        ),
        (
            "no,question,answer\nQ1,Can I play a unit in combat?,No.\nQ2,Why?,So.\n",
            "no,question,answer\nQ1,Can I play a spell in combat?,Yes.\nQ2,How?,Thus.\n",
        ),
        (
            "rule,before,after,date\n1.1,four,five,2026-01-01\n",
            "rule,before,after,date\n1.1,four,six,2026-06-01\n",
        ),
    ],
    ids=["cards", "rulings", "errata"],
)
def test_a_look_alike_in_another_months_list_replaces_nothing(game, first, second):
    ingest("list-jan.csv", first)

    assert {one.outcome for one in ingest("list-jun.csv", second).changes} - {"gone"} == {"added"}


def test_of_two_like_lists_a_correction_continues_its_own_or_asks(game):
    bans = "card,status\nLadder,banned\nHoe,banned\n"
    ingest("bans-2025.csv", bans, format="Old")
    ingest("bans-2026.csv", bans + "Well,banned\n", format="New")

    report = ingest("bans-2026 corrected.csv", bans + "Well,banned\nHive,banned\n")

    assert [one.item for one in report.changes] == ["Hive: banned in New"]
    with pytest.raises(Conflict, match="that list again"):
        ingest("bans.csv", bans)


def test_a_deleted_ruling_stays_deleted_if_its_row_is_reworded_or_leaves_and_returns(game):
    ingest("log.csv", LOG)
    delete_item(game.rulings.get(answer="Only ripe fruit."), by=OPERATOR)

    ingest("log.csv", LOG.replace("Do crows eat seeds?,Only ripe fruit.\n", ""))

    assert [one.outcome for one in ingest("log.csv", LOG.replace("seeds", "the seeds")).changes] == [
        "conflict"
    ]


def test_a_date_in_the_options_is_that_of_the_new_rows(game):
    errata = "rule,before,after\n1.1,one,two\n1.2,four,five\n"
    ingest("errata.csv", errata, effective=date(2026, 1, 1))
    revoke_erratum(game.errata.first(), by=OPERATOR, day=date(2026, 2, 1))

    ingest("errata.csv", errata + "1.3,red,ripe\n", effective=date(2026, 3, 1))

    assert [(one.effective_date.month, bool(one.revoked_date)) for one in game.errata.all()] == [
        (1, True),
        (1, False),
        (3, False),
    ]


def test_a_stat_without_a_column_stays(game):
    ingest("pieces.csv", "name,text,cost,reach\nLadder,Climb.,1,2\n")
    ingest("pieces.csv", "name,text,cost\nLadder,Climb.,3\n")

    assert game.cards.get().stats == {"cost": 3, "reach": 2}


def test_a_row_copied_in_an_export_is_a_new_ruling_and_the_export_can_win(game, book):
    ruling = add_ruling(book, question="Twice?", answer="No.")
    header, row = rulings_csv(game).splitlines()

    ingest("rulings.csv", "\n".join([header, row.replace("Twice?", "Thrice?").replace("No.", "Never."), row]))
    change(ruling, answer="Once.")
    ingest("rulings.csv", f"{header}\n{row}", overwrite=True)

    assert list(game.rulings.order_by("pk").values_list("question", "answer")) == [
        ("Twice?", "No."),
        ("Thrice?", "Never."),
    ]


def test_an_export_knows_how_its_lists_are_read(game, tmp_path):
    ingest("pieces.csv", PIECES, mapping={"text": "How it works"})
    command("export", tmp_path, "--game", game.slug)
    command("ingest", tmp_path, "--game", "copy")

    assert [one.field for one in ingest("pieces.csv", PIECES.replace("two", "ten"), game="copy").changes] == [
        "text"
    ]
