import pytest

from assistant.answers.asked import Asked
from assistant.answers.contrast import ask_otherwise
from assistant.search.languages import Languages

ENGLISH = Languages(("en",))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Can a guard take a thief?", "Can a thief take a guard?"),
        ("Can a guard take a thief?", "Can I take a guard?"),
        ("What can block a flier?", "What can a flier block?"),
        ("Can I put two riders on one horse?", "Can I put one rider on two horses?"),
        ("What if I can pay?", "What if I can’t pay?"),
        ("What if I can't pay and have no cards?", "What if I can't pay and have cards?"),
        ("Can I build with a permit?", "Can I build without a permit?"),
        ("Can I trade before rolling?", "Can I trade after rolling?"),
        ("Can I attack on turn one?", "Can I attack on turn 2?"),
        ("How do I trade?", "Do I have to trade?"),
        ("Can I win with a tower?", "Can I win with two towers?"),
        ("What if my die lands in the tray?", "What if my die lands out of the tray?"),
        ("How does the guard take?", "Can you take the guard?"),
    ],
)
def test_questions_that_share_their_keywords_may_ask_different_things(one, other):
    assert ask_otherwise(one, other, ENGLISH) and ask_otherwise(other, one, ENGLISH)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Can a guard take a thief?", "Can a thief be taken by a guard?"),
        ("Who rolls the dice if a player leaves?", "If a player leaves, who rolls the dice?"),
        ("Can I trade?", "Why can't I trade?"),
        ("What if I cannot pay?", "What happens if I don't pay?"),
        ("What's my health total?", "What is my total health?"),
        ("Can I hold one card?", "Can I hold a card?"),
        ("Can I hold six cards?", "Can you hold 6 cards?"),
        ("How much does a road cost?", "What is the cost of a road?"),
    ],
)
def test_a_rewording_asks_the_same(one, other):
    assert not ask_otherwise(one, other, ENGLISH)


@pytest.mark.parametrize(
    ("question", "prepared", "changes"),
    [
        ("How far can a thief move?", "How far can a guard move?", True),
        ("How long is a siege?", "How long is a siege round?", True),
        ("Can a guard move?", "Can a guard move while it is wounded?", True),
        ("How far can a guard move?", "How far can a guard walk?", False),
        ("How long is a siege round?", "How many minutes is a siege round?", False),
        ("How many guards does a player get?", "How many guards do I get?", False),
    ],
)
def test_a_word_that_a_prepared_question_shares_with_its_rule_is_its_subject(question, prepared, changes):
    rule = "A guard or thief moves 2 spaces unless it is wounded. A siege round lasts 5 minutes."

    assert Asked(question, ENGLISH).changes_subject(Asked(prepared, ENGLISH), rule) == changes
