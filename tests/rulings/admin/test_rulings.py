import pytest

from corpus.admin.pages import admin_url
from rulings.models import Ruling
from tests.editing import address, administrator, desk
from tests.making import add_book, add_card, add_game, add_ruling, lineage, publish

ADD = "rulings/ruling/add/"


@pytest.fixture
def rules(book):
    publish(book, "2025", {"4": ("Turns", ""), "4.1": "Draw a card.", "4.2": "Untap, as 4.1 says."})
    return book


def cited(ruling):
    return [(one.kind, one.cited_as) for one in ruling.citations.all()]


def test_an_answer_is_all_that_a_ruling_needs(game):
    editor = desk(game)

    editor.post(ADD, answer="Yes.\r\nAlways.")

    ruling = game.rulings.get()
    assert (ruling.answer, ruling.status, ruling.authority) == ("Yes.\nAlways.", "draft", "community")
    assert ruling.created_by == editor.user


def test_an_editor_writes_and_publishes_a_ruling_from_its_rule(game, rules):
    card = add_card(game, "Éclaireur")
    form = desk(game).edit(rules.editions.get().sections.get(ref="4.1")).follow("Add a ruling")

    listed = form.press(
        "Save and publish", question="When?", answer="First.", authority="official", cards=card.pk
    )

    assert listed.rows == [["When?", "4.1, Éclaireur", "Published", "Official", "In force"]]
    assert cited(game.rulings.get()) == [("rule", "4.1"), ("card", "Éclaireur")]


def test_a_contributor_sends_a_draft_for_review_and_cannot_publish(game, rules):
    contributor = desk(game, "contributor")
    published = add_ruling(rules, cites="4.1")

    contributor.open(ADD).save(answer="Maybe.", status="in_review")
    sneaky = contributor.post(ADD, answer="Surely.", _publish="")

    assert sneaky.errors == ["You need the editor role in skirmish to do this. An owner can invite you."]
    assert list(game.rulings.order_by("pk").values_list("status", flat=True)) == ["published", "in_review"]
    assert "Your role lets you read this" in contributor.edit(published).text
    assert contributor.edit(published).texts("//select[@name='rules']/option") == ["4.1 Draw a card."]
    assert contributor.post(address(published), answer="No.").status == 403
    assert contributor.post(admin_url(Ruling, "withdraw", id=published.pk)).errors == sneaky.errors


def test_with_several_games_the_rule_tells_which_is_meant(game, rules):
    other, root = add_game("other"), administrator()
    rule = lineage(rules, "4.1")

    assert root.post(ADD, answer="Yes.").errors == ["Choose the game."]
    assert root.post(ADD, answer="Yes.", game=other.pk, rules=rule.pk).errors == [
        "Choose from Other. This belongs to another game."
    ]
    assert (
        root.post(ADD, answer="Yes.", game=game.pk, rules="9" * 30).errors[0]
        == "Choose from the list that opens as you type."
    )
    root.post(ADD, answer="Yes.", rules=rule.pk)
    assert Ruling.objects.get().game == game


def test_rules_complete_by_number_or_words_with_those_to_come(game, rules):
    publish(rules, "2099", {"4": ("Turns", ""), "4.1": "Sauté first.", "4.2": "Draw a card."}, "2099-01-01")
    publish(add_book(add_game("other")), "1", {"4.1": "Draw a secret."})
    editor = desk(game)

    assert editor.choices("corpus/lineage", game, "rule 4.1") == [
        "4.1 Draw a card.",
        "4.1 Sauté first. (upcoming edition 2099)",
    ]
    assert editor.choices("corpus/lineage", game, "DRAW") == ["4.1 Draw a card."]
    assert editor.choices("corpus/lineage", game, "saute") == ["4.1 Sauté first. (upcoming edition 2099)"]


def test_a_citation_that_was_not_found_is_shown_and_can_be_removed(game, rules):
    ruling, editor = add_ruling(rules, cites=["4.1", "9.9"]), desk(game)
    listed = editor.open("").follow("1 ruling cites something that was not found")
    assert listed.rows[0][1] == "4.1, 9.9?"

    editor.edit(ruling).save(answer="Edited.")
    assert cited(ruling) == [("rule", "4.1"), ("rule", "9.9")]
    editor.edit(ruling).save(drop=ruling.citations.get(cited_as="9.9").pk)
    assert cited(ruling) == [("rule", "4.1")]


def test_the_preview_shows_the_ruling_with_what_it_cites_and_saves_nothing(game, rules):
    preview = desk(game).post("rulings/ruling/preview/", answer="**Yes** <b>", rules=lineage(rules, "4.1").pk)

    assert (preview.texts("//strong"), preview.of_class("rs-prose")) == (["Yes"], ["Yes <b>"])
    assert preview.of_class("rs-text") == ["Draw a card."]
    assert not game.rulings.exists()


def test_history_tells_who_and_why_and_reverts_text_and_citations(game, rules):
    ruling, editor = add_ruling(rules, cites="4.1", answer="Yes, once."), desk(game, username="edith")
    editor.edit(ruling).save(answer="Yes, twice.", rules=lineage(rules, "4.2").pk, why="Judges agreed")

    history = editor.edit(ruling, "history")
    assert history.texts("//article[1]//strong") == ["edith"]
    assert history.of_class("rs-question") == ["Judges agreed"]
    assert history.texts("//article[1]//dt") == ["Answer", "Rules"]
    assert (history.texts("//del")[0], history.texts("//ins")[0]) == ("once", "twice")

    editor.edit(ruling, "history").press("Revert to this")
    ruling.refresh_from_db()
    assert (ruling.answer, cited(ruling)) == ("Yes, once.", [("rule", "4.1")])
    assert history.press("Revert to this").messages == [
        "Nothing was reverted. edith changed this ruling after you opened it."
    ]


def test_the_second_of_two_editors_is_told_and_neither_loses_anything(game, rules):
    ruling = add_ruling(rules, cites="4.1", question="When?", answer="Early.", date="2025-03-01")
    first, second = desk(game, username="ann").edit(ruling), desk(game, username="bob").edit(ruling)
    first.save(question="When, exactly?", answer="At dawn.", rules=lineage(rules, "4.2").pk, date="")

    told = second.save(answer="At noon.", topic="Timing")

    assert told.errors == [
        "ann changed this ruling after you opened it. Yours is not saved yet: look it over, then save again."
    ]
    assert told.texts("//*[@id='conflict']//dl//*[self::dt or self::del or self::ins]") == [
        "Answer",
        "dawn",
        "noon",
    ]
    assert game.rulings.get().answer == "At dawn."
    told.save()
    ruling.refresh_from_db()
    assert (ruling.question, ruling.answer, ruling.topic, ruling.date) == (
        "When, exactly?",
        "At noon.",
        "Timing",
        None,
    )
    assert cited(ruling) == [("rule", "4.2")]


def test_rulings_are_published_withdrawn_and_downloaded_in_bulk(game, rules):
    drafts, editor = [add_ruling(rules, status="draft", answer=word) for word in ("One", "Two")], desk(game)

    assert editor.act(Ruling, "publish", drafts).messages == ["Published 2 rulings."]
    assert editor.act(Ruling, "withdraw", drafts[:1]).messages == ["Withdrew 1 ruling."]
    assert dict(game.rulings.values_list("answer", "status")) == {"One": "withdrawn", "Two": "published"}
    sheet = editor.act(Ruling, "export", drafts[1:]).response
    assert sheet["Content-Disposition"] == 'attachment; filename="skirmish-rulings.csv"'
    assert (b"Two" in sheet.content, b"One" in sheet.content) == (True, False)


def test_a_ruling_is_found_by_the_card_that_it_cites(game, rules):
    add_ruling(rules, cards=[add_card(game, "Éclaireur")], answer="It flies.")
    add_ruling(rules, answer="It swims.")

    assert [row[0] for row in desk(game).open("rulings/ruling/", q="eclaireur").rows] == ["It flies."]
