"""Games, books, cards, terms, bans and patch notes."""

import pytest
from django.contrib.admin.models import LogEntry
from django.utils.formats import date_format

from corpus.admin.searching import matching
from corpus.dates import today
from corpus.models import Card, Game
from rulesite.demo import load_demo
from tests.editing import address, administrator, desk
from tests.making import add_book, add_card, add_erratum, add_ruling, lineage, publish


def test_a_name_is_all_that_a_game_needs(db):
    root = administrator()

    root.post("corpus/game/add/", name="Sky Pirates")

    game = Game.objects.get()
    assert (game.slug, game.visibility, game.piece_name) == ("sky-pirates", "public", "card")
    assert list(game.memberships.values_list("user", "role")) == [(root.user.pk, "owner")]
    assert root.post("corpus/game/add/", name="Sky pirates").errors == ["Game with this Slug already exists."]


def test_only_an_owner_changes_or_archives_a_game(game):
    editor, owner = desk(game), desk(game, "owner")

    assert editor.post(address(game), name="Mine").status == 403
    assert editor.post(address(game, "archive")).status == editor.open("corpus/game/add/").status == 403
    owner.edit(game).save(visibility="members")
    archiving = owner.edit(game).follow("Archive")
    archiving.press("Archive")
    archiving.press("Archive")

    game.refresh_from_db()
    assert (game.visibility, game.archived) == ("members", True)
    owner.edit(game).follow("Bring back").press("Bring back")
    assert not Game.objects.get().archived


@pytest.mark.slow
def test_the_demo_is_deleted_only_once_its_name_is_typed(db):
    load_demo()
    root, game = administrator(), Game.objects.get(slug="saltwind")
    root.edit(game.rulings.first()).save(topic="Edited")

    assert root.edit(game, "delete").press("Delete", confirm="yes").status == 200
    assert Game.objects.count() == 2
    root.edit(game, "delete").press("Delete", confirm="saltwind")

    assert [one.slug for one in Game.objects.all()] == ["chess"]
    assert not LogEntry.objects.exists()


def test_an_owner_who_deletes_their_only_game_lands_on_the_dashboard(game):
    after = desk(game, "owner").post(address(game, "delete"), confirm="skirmish")

    assert (after.url, after.messages) == ("/admin/", ["Deleted “Skirmish”."])


def test_what_is_cited_is_not_deleted_singly_or_in_bulk(game, book):
    publish(book, "2025", {"1": "Draw."})
    cited, spare, editor = add_card(game, "Scout"), add_card(game, "Spare"), desk(game)
    add_ruling(book, cites="1", cards=[cited], question="Why?")
    reason = "cannot be deleted: it is cited by 1 ruling, such as “Why?”. Change or delete those first."

    assert editor.edit(cited, "delete").of_class("rs-notice") == [f"“Scout” {reason}"]
    assert editor.post(address(book, "delete")).of_class("rs-notice") == [f"“Rules” {reason}"]
    after = editor.act(Card, "delete_selected", [cited, spare]).press("Delete")

    assert after.messages == ["Deleted 1 card.", f"“Scout” {reason}"]
    assert (list(game.cards.all()), game.books.count()) == ([cited], 1)


def test_a_cards_stats_and_boxes_are_edited_as_text(game):
    stats = {"cost": 2, "number": "007", "colours": ["red", "blue"], "foil": True}
    card = add_card(game, "Scout", stats=stats, extra_text=[["Flavour", "Far.\n\nFarther."]])
    form = desk(game).edit(card)

    assert form.save(stats="cost 3").errors == ["“cost 3” needs a name and a colon, as in “cost: 3”."]
    form.save(
        stats=form.value("stats").replace("2", "3").replace("blue", "green"),
        extra_text=form.value("extra_text") + "\n# Reminder\nIt flies.",
    )

    card.refresh_from_db()
    assert card.stats == stats | {"cost": 3, "colours": ["red", "green"]}
    assert card.extra_text == [["Flavour", "Far.\n\nFarther."], ["Reminder", "It flies."]]


def test_a_ban_with_its_format_and_patch_note(game, book):
    publish(book, "2025", {"1": "Draw."})
    card, rule, editor = add_card(game, "Scout"), lineage(book, "1"), desk(game)

    editor.post("corpus/format/add/", name="Open Sea")
    editor.post("corpus/patchnote/add/", title="Spring update", rules=rule.pk, cards=card.pk)
    listed = (
        editor.edit(card).follow("Ban or restrict").save(format=game.formats.get().pk, reason="Too fast.")
    )

    assert (listed.rows, game.legality.get().reason) == (
        [["Scout", "Banned", "Open Sea", f"In force since {date_format(today())}"]],
        "Too fast.",
    )
    note = game.patch_notes.get(slug="spring-update")
    assert (list(note.rules.all()), list(note.cards.all())) == ([rule], [card])


def test_another_book_becomes_the_default(game, book):
    desk(game).edit(add_book(game, "second")).save(is_default="on")

    assert dict(game.books.values_list("slug", "is_default")) == {"rules": False, "second": True}


def test_a_version_that_names_something_deleted_is_not_brought_back(game):
    editor = desk(game)
    editor.post("corpus/patchnote/add/", title="Spring")
    erratum = add_erratum(
        add_card(game, "Scout", "It flies."), "flies", "swims", patch_note=game.patch_notes.get()
    )
    editor.edit(erratum).save(patch_note="")
    editor.post(address(game.patch_notes.get(), "delete"))

    assert editor.edit(erratum, "history").press("Revert to this").messages == [
        "Nothing was reverted. That version's patch note has been deleted since."
    ]


def test_terms_fan_words_symbols_and_printings_take_few_fields(game):
    editor, card = desk(game), add_card(game, "Scout")

    editor.post("corpus/term/add/", name="Key", aliases="clé")
    editor.post("corpus/vocabularyentry/add/", use="lane", instead_of="paint\r\nthe café")
    editor.post("corpus/symbol/add/", code="{T}", meaning="tap")
    editor.post("corpus/book/add/", name="Core Rules")
    editor.edit(card).follow("Add a printing").save(code="S-1")

    assert editor.open("corpus/term/", q="CLE").rows[0][0] == "Key"
    assert editor.open("corpus/vocabularyentry/", q="cafe").rows == [["lane", "paint, the café"]]
    assert (game.symbols.get().code, card.printings.get().code) == ("{T}", "S-1")
    assert list(game.books.values_list("slug", "is_default")) == [("core-rules", True)]


@pytest.mark.parametrize(
    ("text", "typed", "found"),
    [
        ("Éowyn’s Æther", "eowyn's æTHER", True),
        ("Pokemon", "POKÉMON", True),
        ("Cafe\u0301 noir", '"café noir"', True),
        ("Große Straße", "GROSSE", True),
        ("Strasse", "straße", True),
        ("ЖЁЛТЫЙ", "желтый", True),
        ("ガンダム 한국", "ガンダム 한국", True),
        ("a [click] \\ ^ 50%", "[click] \\ ^ 50%", True),
        ("702x19", "702.19", False),
        ("one two", '"two one"', False),
        ("plain", "(*+", False),
    ],
)
def test_search_ignores_case_and_accents_and_nothing_else(game, text, typed, found):
    add_card(game, "Card", text)

    assert matching(Card.objects.all(), ["text"], typed).exists() == found


def test_cards_complete_by_their_start_first(game):
    for name, code in [("Bold Éclaireur", ""), ("Éclaireur", "E-1"), ("Éclaireur", "E-2"), ("Other", "")]:
        add_card(game, name, code=code)

    assert desk(game).choices("corpus/card", game, "ecl") == [
        "Éclaireur (E-1)",
        "Éclaireur (E-2)",
        "Bold Éclaireur",
    ]
