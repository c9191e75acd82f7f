"""Roles, conflicts, history and deletion, which every surface gets from the write operations."""

import pytest

from assistant.lookups.games import list_games
from assistant.lookups.rulings import list_rulings
from assistant.lookups.scope import open_scope
from assistant.lookups.sections import get_section
from corpus.actions.editions import delete_book, delete_edition, publish_edition, unpublish_edition
from corpus.actions.games import delete_game
from corpus.actions.items import EditConflict, InvalidItem, delete_item, save_item
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.errors import Conflict, Forbidden, NotFound, Throttled
from corpus.models import Card, Game, Section, SourceFile, Term
from rulesite.demo import load_demo
from rulings.actions.history import revert_item
from rulings.actions.rulings import confirm_ruling, publish_ruling, save_ruling, withdraw_ruling
from rulings.actions.submissions import accept_submission, submit
from rulings.models import Ruling, Submission
from tests.making import (
    add_book,
    add_card,
    add_erratum,
    add_game,
    add_member,
    add_ruling,
    lineage,
    publish,
    scope,
)

RULES = {"1.1": "Draw a card.", "1.2": "Move a unit."}
ROLES = [None, "contributor", "editor", "owner"]

WRITES = {
    "write a draft": (
        "contributor",
        lambda book, by: save_ruling(Ruling(game=book.game, answer="No."), by=by),
    ),
    "mend a draft": (
        "contributor",
        lambda book, by: save_item(Section.objects.filter(edition__label="next")[0], by=by),
    ),
    "publish a ruling": ("editor", lambda book, by: publish_ruling(add_ruling(book, status="draft"), by=by)),
    "withdraw a ruling": ("editor", lambda book, by: withdraw_ruling(add_ruling(book), by=by)),
    "confirm a ruling": ("editor", lambda book, by: confirm_ruling(add_ruling(book), by=by)),
    "edit a section": (
        "editor",
        lambda book, by: save_item(Section.objects.filter(edition__label="now")[0], by=by),
    ),
    "add an alias": ("editor", lambda book, by: save_item(lineage(book, "1.1"), by=by)),
    "publish an edition": (
        "editor",
        lambda book, by: publish_edition(book.editions.get(label="next"), by=by),
    ),
    "unpublish it": ("editor", lambda book, by: unpublish_edition(book.editions.get(label="now"), by=by)),
    "delete a book": ("editor", lambda book, by: delete_book(book, by=by)),
    "change the game": ("owner", lambda book, by: save_item(book.game, by=by)),
    "delete the game": ("owner", lambda book, by: delete_game(book.game, by=by)),
}


@pytest.mark.parametrize("name", WRITES)
def test_a_write_takes_its_role_in_that_very_game(book, name):
    publish(book, "now", RULES)
    publish(book, "next", RULES | {"1.3": "Rest."}, draft=True)
    needed, write = WRITES[name]
    below = ROLES[ROLES.index(needed) - 1]

    for refused in (add_member(book.game, below) if below else None, add_member(add_game("other"), "owner")):
        with pytest.raises(Forbidden):
            write(book, refused)
    write(book, add_member(book.game, needed))


def test_an_item_cannot_point_into_another_game_or_move_to_one(book):
    publish(book, "now", RULES)
    other = add_game("other")
    card = add_card(book.game, "Scout")

    with pytest.raises(InvalidItem, match="another game"):
        save_item(Term(game=other, name="Draw", lineage=lineage(book, "1.1")), by=OPERATOR)
    with pytest.raises(InvalidItem, match="another game"):
        add_ruling(add_book(other), cards=[card])
    card.game = other
    with pytest.raises(Forbidden):
        save_item(card, by=add_member(other, "owner"))


def test_the_second_of_two_editors_is_told_who_came_first(book):
    edition = publish(book, "now", RULES)
    first, second = edition.sections.get(ref="1.1"), edition.sections.get(ref="1.1")
    first.text, second.text = "Draw two cards.", "Draw three cards."
    save_item(first, by=add_member(book.game, "editor", "ada"))

    with pytest.raises(EditConflict, match="ada changed this section") as conflict:
        save_item(second, by=OPERATOR)

    assert conflict.value.current.text == get_section(scope(book.game), "1.1").text == "Draw two cards."


def test_a_section_reverts_to_its_imported_wording(book):
    section = publish(book, "now", RULES).sections.get(ref="1.1")
    section.text = "Draw nothing."
    save_item(section, by=OPERATOR, reason="A slip")

    revert_item(section, section.history.last().history_id, by=OPERATOR)

    assert get_section(scope(book.game), "1.1").text == "Draw a card."
    assert [entry.history_change_reason[:8] for entry in section.history.all()] == [
        "Reverted",
        "A slip",
        "As impor",
    ]


def test_a_ruling_reverts_with_its_citations_and_stays_published(book):
    publish(book, "now", RULES)
    ruling = add_ruling(book, cites="1.1", answer="First.", status="draft")
    ruling.answer, ruling.status = "Second.", "published"
    save_ruling(ruling, by=OPERATOR, rules=[lineage(book, "1.2")])

    revert_item(ruling, ruling.history.last().history_id, by=OPERATOR)

    assert [(one.answer, one.cites[0].ref) for one in list_rulings(scope(book.game)).results] == [
        ("First.", "1.1")
    ]


def test_what_is_cited_cannot_be_deleted(book):
    edition = publish(book, "now", RULES)
    card = add_card(book.game, "Scout", "Flies.")
    add_ruling(book, cites="1.1")
    add_erratum(card, "Flies", "Swims")

    with pytest.raises(Conflict, match="1 erratum"):
        delete_item(card, by=OPERATOR)
    with pytest.raises(Conflict, match="1 ruling"):
        delete_section(edition.sections.get(ref="1.1"), by=OPERATOR)
    with pytest.raises(Conflict, match="1 ruling"):
        delete_edition(edition, by=OPERATOR)
    assert (Card.objects.count(), Section.objects.count()) == (1, 2)


def test_deleting_a_game_leaves_nothing_of_it(db):
    for game in load_demo():
        delete_game(game, by=OPERATOR)

    for model in (Game, Section, Ruling, SourceFile):
        assert not model.objects.exists()
    assert not Ruling.history.exists()


@pytest.mark.parametrize(
    ("fields", "public", "member"),
    [
        ({"visibility": "public"}, "listed", "listed"),
        ({"visibility": "unlisted"}, "opens", "listed"),
        ({"visibility": "members"}, "hidden", "listed"),
        ({"archived": True}, "hidden", "hidden"),
    ],
)
def test_who_sees_a_game(db, fields, public, member):
    game = add_game(**fields)

    def seen_by(reader):
        try:
            open_scope(game.slug, reader=reader)
        except NotFound:
            return "hidden"
        return "listed" if list_games(reader) else "opens"

    assert (seen_by(None), seen_by(add_member(game, "contributor"))) == (public, member)


def test_a_suggestion_waits_for_a_moderator_and_becomes_a_community_ruling(book, monkeypatch):
    monkeypatch.setattr("corpus.throttling.Limit._key", lambda limit, who: who)
    publish(book, "now", RULES)

    def suggest():
        suggestion = Submission(
            game=book.game, kind="ruling", text="Face down.", lineage=lineage(book, "1.1")
        )
        return submit(suggestion, reader=None, visitor="a-fan")

    first, *_ = [suggest() for _ in range(10)]
    with pytest.raises(Throttled):
        suggest()
    assert list_rulings(scope(book.game)).count == 0

    accept_submission(first, by=add_member(book.game, "editor"), publish=True)

    assert [one.authority for one in list_rulings(scope(book.game), section="1.1").results] == ["community"]
    with pytest.raises(Conflict):
        accept_submission(first, by=OPERATOR)
