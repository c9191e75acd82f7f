from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.search.passages import LONGEST, SIZE, cut, heads_passages, rule_passages
from corpus.tree import tree_of
from tests.making import publish


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(["word ", "End. ", "\n", "\n\n", "字", "| a |\n"]), st.integers(1, 400))
    )
)
def test_cutting_loses_nothing_and_bounds_every_stretch(runs):
    text = "".join(unit * count for unit, count in runs[:12])

    stretches = cut(text)

    assert "".join("".join(stretches).split()) == "".join(text.split())
    assert all(stretch in text and len(stretch) <= LONGEST + SIZE // 4 for stretch in stretches)


def test_the_lead_in_of_a_long_list_heads_each_of_its_passages(book):
    items = {f"1.1{letter}": f"{letter * 200}." for letter in "abc"}
    tree = tree_of(publish(book, "1", {"1": ("Fouls", ""), "1.1": "It is a foul to:", **items}))

    found = [
        passage
        for head in filter(heads_passages, tree.rules)
        for passage in rule_passages(head, lambda rule: rule.printed)
    ]

    assert [(one.heading, one.rule.ref, [piece.rule.ref for piece in one.pieces]) for one in found] == [
        ("Fouls", "1.1", ["1.1", "1.1a", "1.1b"]),
        ("Fouls", "1.1c", ["1.1", "1.1c"]),
    ]
