import pytest

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.models import ChangeEvent, Printing
from importing.undo import undo_import
from rulings.actions.rulings import withdraw_ruling
from rulings.models import Ruling
from tests.importing.scenes import change
from tests.importing.tables.reading_back import cards_of, counts, plan_of, rules_of
from tests.making import add_member, publish

FAQ = "question,answer,rules,cards\nCan I redraw my hand?,No.,1.1,Ember\nWho goes first?,The youngest.,2.3,\n"
EVERYTHING = {
    "cards.csv": "id,name,text,set\nA-1,Ember,Deal 3 damage.,Alpha\n",
    "terms.csv": "term,definition,rule\nHand,The cards you hold.,1.1\n",
    "errata.csv": "card,before,after\nEmber,3,2\n",
    "bans.csv": "card,format,status\nEmber,Open,banned\n",
    "faq.csv": FAQ,
}


def edit(game, **fields):
    return change(game.rulings.order_by("pk").first(), **fields)


def test_the_same_files_twice_change_nothing(ingest, game, rules):
    ingest(EVERYTHING)
    game.refresh_from_db()
    before = game.stamp, ChangeEvent.objects.count(), Ruling.history.count(), game.imports.count()

    report = ingest(EVERYTHING)

    game.refresh_from_db()
    assert (game.stamp, ChangeEvent.objects.count(), Ruling.history.count(), game.imports.count()) == before
    assert set(counts(report).values()) == {"1 unchanged", "2 unchanged"}


@pytest.mark.parametrize("name", ["faq.csv", "faq-corrected.csv"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("No.", "Only once a game."),
        ("redraw", "re-draw"),
        ("Ember", "Frost"),
        ("1.1", "2.3"),
        (",Ember", ","),
    ],
)
def test_a_corrected_file_updates_in_place(ingest, game, rules, cards, name, old, new):
    ingest("faq.csv", FAQ)
    ids = list(game.rulings.order_by("pk").values_list("pk", flat=True))

    report = ingest(name, FAQ.replace(old, new))

    assert (counts(report), report.warnings) == ({"rulings": "1 updated, 1 unchanged"}, [])
    assert list(game.rulings.order_by("pk").values_list("pk", flat=True)) == ids
    ruling = game.rulings.get(pk=ids[0])
    names = [citation.cited_as for citation in ruling.citations.filter(kind="card")]
    row = ",".join([ruling.question, ruling.answer, *rules_of(ruling), "".join(names)])
    assert row == FAQ.replace(old, new).splitlines()[1]
    assert ruling.history.count() == 2


def test_the_publishers_number_identifies_a_ruling_whatever_else_changes(ingest, game):
    ingest("march.csv", "no.,question,answer\nQ119,Does it stack?,No.\n")
    ingest(
        "april.json", [{"number": "q 119", "question": "Are two copies cumulative?", "answer": "They are."}]
    )

    assert game.rulings.get().answer == "They are."


def test_two_lists_that_both_count_from_one_stay_apart(ingest, game):
    ingest("base.csv", "no,question,answer\nQ1,Who goes first?,The youngest.\nQ2,Can I pass?,Yes.\n")
    ingest("seas.csv", "no,question,answer\nQ1,Do ships block ports?,No.\nQ2,Is a lake a sea?,Never.\n")
    ingest("base.csv", "no,question,answer\nQ1,Who starts?,The oldest.\nQ2,Can I pass?,Yes.\n")

    assert [r.answer for r in game.rulings.order_by("pk")] == ["The oldest.", "Yes.", "No.", "Never."]


def test_another_sources_answer_is_another_ruling(ingest, game):
    ingest("publisher.csv", "question,answer\nCan I pass?,Yes.\n", official=True)
    ingest("forum.csv", "question,answer\nCan I pass?,Only once.\n")

    assert [(r.authority, r.answer) for r in game.rulings.by_authority()] == [
        ("official", "Yes."),
        ("community", "Only once."),
    ]


def test_an_editors_change_is_kept_and_reported_while_the_rest_is_updated(ingest, game, rules, cards):
    ingest("faq.csv", FAQ)
    ruling = edit(game, answer="No, never.")

    report = ingest("faq.csv", FAQ.replace("No.,1.1", "Once.,2.3"))

    ruling.refresh_from_db()
    assert (ruling.answer, rules_of(ruling)) == ("No, never.", ["2.3"])
    assert plan_of(report) == [
        ("conflict", "answer", "No, never.", "Once."),
        ("updated", "citations", "1.1; Ember", "2.3; Ember"),
    ]


def test_overwrite_takes_the_files_and_says_so(ingest, game, rules, cards):
    ingest("faq.csv", FAQ)
    ruling = edit(game, answer="No, never.")

    report = ingest("faq.csv", FAQ, overwrite=True)

    assert [version.answer for version in ruling.history.all()] == ["No.", "No, never.", "No."]
    assert plan_of(report) == [("overwritten", "answer", "No, never.", "No.")]


def test_an_editors_citations_and_withdrawal_survive(ingest, game, rules, cards):
    ingest("faq.csv", FAQ)
    ruling = withdraw_ruling(edit(game, cards=[game.cards.get(name="Frost")]), by=OPERATOR, reason="Wrong")

    report = ingest("faq.csv", FAQ)

    ruling.refresh_from_db()
    assert (ruling.status, ruling.status_note, cards_of(ruling)) == ("withdrawn", "Wrong", ["A-2"])
    assert counts(report) == {"rulings": "2 unchanged"}
    assert report.changes == []


def test_an_editors_card_text_and_nicknames_survive(ingest, game):
    ingest("cards.csv", "name,text,cost,aliases\nEmber,Burn.,1,Spark\n")
    card = game.cards.get()
    card.text, card.aliases = "Burn it.", ["Spark", "Red one"]
    save_item(card, by=OPERATOR)

    report = ingest("cards.csv", "name,text,cost,aliases\nEmber,Scorch.,2,Cinder\n")

    card.refresh_from_db()
    assert (card.text, card.stats, card.aliases) == ("Burn it.", {"cost": 2}, ["Red one", "Cinder"])
    assert plan_of(report, "conflict") == [("conflict", "text", "Burn it.", "Scorch.")]


def test_an_undated_row_keeps_its_rule_after_a_renumbering(ingest, game, book):
    files = {
        "faq.csv": "rule,answer\n4.1,Just one.\n",
        "errata.csv": "rule,before,after\n4.1,a card,one card\n",
    }
    publish(book, "2025", {"4.1": "Draw a card."})
    ingest(files)
    publish(book, "2026", {"4.1": "Untap.", "4.2": "Draw a card."}, effective="2026-01-01")

    report = ingest(files)

    assert counts(report) == {"errata": "1 unchanged", "rulings": "1 unchanged"}
    assert rules_of(game.rulings.get()) == ["4.2"]


def test_a_column_that_is_left_out_takes_nothing_away(ingest, game, rules, cards):
    ingest(
        "faq.csv", "no,question,answer,rules,cards,date\nQ5,Redraw?,No.,1.1,Ember,2026-01-02\n", official=True
    )
    ingest("faq.csv", "no,answer\nQ5,Once.\n")

    ruling = game.rulings.get()
    assert (ruling.question, ruling.answer, ruling.authority) == ("Redraw?", "Once.", "official")
    assert (rules_of(ruling), cards_of(ruling), ruling.kind) == (["1.1"], ["A-1"], "card")


def test_a_row_that_has_gone_is_kept_and_reported(ingest, game, rules, cards):
    ingest("faq.csv", FAQ)

    report = ingest("faq.csv", FAQ.rsplit("Who", 1)[0])

    assert game.rulings.count() == 2
    assert report.warnings[0].startswith(
        "faq.csv: no longer has 1 of the rulings that it had, such as “Who goes"
    )


def test_a_draft_is_published_by_importing_it_again(ingest, game):
    ingest("faq.csv", FAQ, draft=True)
    assert {ruling.status for ruling in game.rulings.all()} == {"draft"}

    ingest("faq.csv", FAQ)
    assert {ruling.status for ruling in game.rulings.all()} == {"published"}


def test_a_contributors_draft_import_cannot_change_what_readers_see(ingest, game, rules, cards):
    contributor = add_member(game, "contributor")
    ingest("faq.csv", FAQ)

    report = ingest("faq.csv", FAQ.replace("No.", "Yes."), by=contributor, draft=True)

    assert game.rulings.order_by("pk").first().answer == "No."
    assert plan_of(report) == [("held", "answer", "No.", "Yes.")]
    with pytest.raises(InvalidInput, match="holds cards, which cannot be drafts"):
        ingest("cards.csv", "name,text\nEmber,You win.\n", by=contributor, draft=True)


def test_a_dry_run_reports_and_saves_nothing(ingest, game, rules):
    report = ingest(EVERYTHING, dry_run=True)

    assert counts(report)["rulings"] == "2 added"
    assert (game.rulings.count(), game.cards.count(), game.formats.count()) == (0, 0, 0)


def test_imports_are_undone_one_after_the_other(ingest, game, rules):
    ingest(EVERYTHING)
    ingest(
        {
            name: text.replace("No.,1.1", "Yes.,2.3").replace("Alpha", "Beta")
            for name, text in EVERYTHING.items()
        }
    )
    correction, first = game.imports.all()[:2]

    undo_import(correction, by=OPERATOR)
    ruling = game.rulings.order_by("pk").first()
    assert (ruling.answer, rules_of(ruling), Printing.objects.get().set_name) == ("No.", ["1.1"], "Alpha")

    undo_import(first, by=OPERATOR)
    for items in (game.rulings, game.cards, game.errata, game.terms, game.legality, game.formats):
        assert not items.exists()
