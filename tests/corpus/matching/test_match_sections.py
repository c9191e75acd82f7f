import pytest

from corpus.matching import Item, match_sections
from tests.corpus.matching.revising import invented_book, revise, share_right


def book(rules):
    """Dotted refs give the tree; "Title|text" gives a title."""
    return [
        Item(ref, *(wording.split("|") if "|" in wording else ("", wording)), ref.rpartition(".")[0] or None)
        for ref, wording in rules.items()
    ]


def match(old, new):
    return match_sections(book(old), book(new))


def test_a_rule_is_followed_to_its_new_number():
    assert match({"4.1": "Draw a card."}, {"4.1": "Untap.", "4.2": "Draw a card."}) == {"4.2": "4.1"}


def test_the_same_number_is_not_enough():
    old = {"1": "Shuffle the deck.", "2": "A player may concede at any time.", "3": "Deal five cards."}
    assert match(old, old | {"2": "The youngest goes first."}) == {"1": "1", "3": "3"}


def test_a_short_rule_is_reworded_in_place():
    assert match({"4.1": "Draw a card."}, {"4.1": "Draw two cards."}) == {"4.1": "4.1"}


@pytest.mark.parametrize(
    ("old", "new", "matched"),
    [
        ("Draw one card.", "Each player draws two cards at the start of their turn.", True),
        ("Games last 40 minutes.", "A game is played in two halves of 25 minutes each.", True),
        ("A player may concede at any time.", "The youngest player goes first.", False),
        ("Attack.", "Defend.", False),
    ],
)
def test_a_lone_rule_rewritten_in_place_must_keep_some_of_its_words(old, new, matched):
    assert match({"1": old}, {"1": new}) == ({"1": "1"} if matched else {})


def test_a_rule_that_moved_is_not_taken_for_a_rewrite_of_its_old_place():
    old = {"1": "Setup|", "1.1": "Draw seven cards.", "2": "Play|", "2.1": "Pass."}
    new = {"1": "Setup|", "1.1": "Before anyone may draw, both of them shuffle their cards.", "2": "Play|"}
    assert match(old, new | {"2.1": "Pass.", "2.2": "Draw six cards."})["2.2"] == "1.1"


@pytest.mark.parametrize("seed", range(10))
def test_a_book_renumbered_and_reworded_at_random_is_matched(seed):
    old = invented_book(seed)
    new, truth = revise(old, seed, reworded=0.4)
    assert share_right(match_sections(old, new), truth) >= 0.99


def test_a_rule_is_moved_and_reworded():
    old = {"1": "Setup|", "1.1": "Each player starts with twenty life and seven cards.", "2": "Play|"}
    new = {
        "1": "Setup|",
        "1.1": "Shuffle.",
        "2": "Play|",
        "2.1": "Each player starts with thirty life and seven cards.",
    }
    assert match(old, new) == {"1": "1", "2": "2", "2.1": "1.1"}


def test_identical_rules_stay_with_their_parents():
    old = {"1": "Flying|", "1.1": "It does not stack.", "2": "Haste|", "2.1": "It does not stack."}
    new = {"1": "Guard|", "1.1": "It does not stack.", "2": "Haste|", "2.1": "It does not stack."}
    new |= {"3": "Flying|", "3.1": "It does not stack."}
    assert match(old, new) == {"2": "2", "2.1": "2.1", "3": "1", "3.1": "1.1"}


def test_renumbered_cross_references_do_not_hide_a_rule():
    assert match({"1": "See 7.1.a.", "2": "Pass."}, {"1": "Pass.", "2": "See 8.3.c."}) == {"1": "2", "2": "1"}


def test_a_retitled_heading_is_known_by_its_children():
    old = {"1": "Combat|", "1.1": "Declare attackers.", "1.2": "Assign damage."}
    new = {"1": "Trade|", "2": "Battles|", "2.1": "Declare attackers.", "2.2": "Assign damage."}
    assert match(old, new) == {"2": "1", "2.1": "1.1", "2.2": "1.2"}


def test_a_rewritten_section_is_known_by_its_heading():
    old = {"1": "Timeouts|Each side has six.", "2": "Overtime|Play five more minutes."}
    new = {"1": "Overtime|The next goal wins.", "2": "Timeouts|A coach may stop the clock twice."}
    assert match(old, new) == {"1": "2", "2": "1"}


def test_a_long_list_of_identical_rules_keeps_its_order():
    rules = {str(number): "Reserved." for number in range(200)}
    assert match(rules, rules) == {ref: ref for ref in rules}


def test_text_without_spaces_is_compared_by_character():
    assert match(
        {"1": "各プレイヤーはカードを七枚引く。"},
        {"1": "投了できる。", "2": "各プレイヤーはカードを五枚引く。"},
    ) == {"2": "1"}


def test_empty_editions():
    assert match({}, {"1": "Pass."}) == match({"1": "Pass."}, {}) == {}
