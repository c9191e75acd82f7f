from hypothesis import given
from hypothesis import strategies as st

from corpus.matching import word_diff


def pieces(old, new):
    return [(piece.op, piece.text) for piece in word_diff(old, new)]


def test_a_rewritten_phrase_is_one_removal_and_one_addition():
    assert pieces("Draw two more cards.", "Draw a single extra card.") == [
        ("same", "Draw "),
        ("removed", "two more cards"),
        ("added", "a single extra card"),
        ("same", "."),
    ]


def test_a_rule_number_changes_as_a_whole():
    assert pieces("See 4.1.a.", "See 4.2.a.") == [
        ("same", "See "),
        ("removed", "4.1.a"),
        ("added", "4.2.a"),
        ("same", "."),
    ]


def test_unchanged_and_empty_text():
    assert pieces("Untap.\n\nDraw.", "Untap.\n\nDraw.") == [("same", "Untap.\n\nDraw.")]
    assert pieces("", "Untap.") == [("added", "Untap.")]
    assert pieces("", "") == []


@given(st.text("ab .\n’½"), st.text("ab .\n’½"))
def test_the_pieces_join_up_to_each_side(old, new):
    diff = word_diff(old, new)
    assert "".join(piece.text for piece in diff if piece.op != "added") == old
    assert "".join(piece.text for piece in diff if piece.op != "removed") == new


def test_a_symbol_changes_as_a_whole():
    changed = [
        piece.text for piece in word_diff("Pay {W} or [click].", "Pay {E} or [credit].") if piece.op != "same"
    ]
    assert changed == ["{W}", "{E}", "[click]", "[credit]"]
