import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.actions.rows import write_rows
from corpus.authoring.compiling import Dangling, Manuscript
from corpus.authoring.decompiling import manuscript_of
from corpus.errors import InvalidInput
from corpus.models import Edition
from corpus.rows import Row
from corpus.tree import tree_of
from tests.making import command, publish


def outline(markdown):
    return [(row.ref, row.parent, row.title, row.printed) for row in Manuscript(markdown).rows.values()]


def stored(edition):
    return [
        (one.ref, one.parent and one.parent.ref, one.title, one.printed) for one in tree_of(edition).rules
    ]


def test_headings_and_items_are_numbered_whatever_was_typed():
    assert outline(
        "# Setup\nBefore play.\n\n1. Shuffle\nthe **deck**.\n1. Draw.\n  a. Five cards.\n  a. Or six.\n"
        "7. **Mulligans**\n   Once.\n   (a) Reveal.\n\n# The turn\n## Dawn\n1. Untap."
    ) == [
        ("1", None, "Setup", "Before play."),
        ("1.1", "1", "", "Shuffle the deck."),
        ("1.2", "1", "", "Draw."),
        ("1.2a", "1.2", "", "Five cards."),
        ("1.2b", "1.2", "", "Or six."),
        ("1.3", "1", "Mulligans", "Once."),
        ("1.3(a)", "1.3", "", "Reveal."),
        ("2", None, "The turn", ""),
        ("2.1", "2", "Dawn", ""),
        ("2.1.1", "2.1", "", "Untap."),
    ]


def test_a_paragraph_belongs_to_the_item_that_it_is_indented_under():
    assert outline("1. Draw.\n   a. Five.\n\n   Then shuffle.\n\n1. Play.\n\nOr pass.") == [
        ("1", None, "", "Draw.\n\nThen shuffle."),
        ("1a", "1", "", "Five."),
        ("2", None, "", "Play.\n\nOr pass."),
    ]


def test_a_lone_top_heading_is_the_title_and_settings_steer_the_count():
    markdown = "# Harbour\n## Setup\n## Credits {-}\n## Play {from=10}\n## Extras {ref=A}\n1. More.\n## End"

    assert [ref for ref, *_ in outline(markdown)] == ["harbour", "1", "credits", "10", "A", "A.1", "11"]


def test_game_text_bullets_tables_and_examples_are_kept():
    [row] = Manuscript(
        "1. A */* unit has <Repair: 1>, [click] and {T}.\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "See [the list](https://example.org/list).\n\nExample: Like so."
    ).rows.values()

    assert row.text == (
        "A */* unit has <Repair: 1>, [click] and {T}.\n- one\n- two\n\n| a | b |\n| 1 | 2 |\n\n"
        "See the list (https://example.org/list)."
    )
    assert row.examples == ["Example: Like so."]


def test_references_stand_for_numbers_and_typed_numbers_become_references():
    markdown = "# Setup\n1. Draw five. {#hand}\n1. Shuffle well.\n# Play\n1. As in rule [#hand], or see 1.2."
    markdown += "\n1. Repeat [the setup](#setup). See rule 9.9."
    manuscript = Manuscript(markdown)

    assert [text for *_, text in outline(markdown)[-2:]] == [
        "As in rule 1.1, or see 1.2.",
        "Repeat the setup (see rule 1). See rule 9.9.",
    ]
    assert manuscript.dangling() == [Dangling(6, "9.9")]
    assert manuscript.linked() == markdown.replace("well.", "well. {#shuffle-well}").replace(
        "see 1.2", "see [#shuffle-well]"
    )


@pytest.mark.parametrize(
    ("markdown", "problem"),
    [
        ("1. A {#draw}\n1. See [#drew].", "Line 2: no rule is called #drew. Did you mean #draw?"),
        ("1. A {#x}\n1. B {#x}", "Line 2: the rule on line 1 is #x too."),
        ("1. A\n1. B {ref=1}", "Line 2: this rule and the one on line 1 would both be 1."),
        ("# End\n# End\n1. See [#end].", "Line 3: #end may mean the heading on line 1 and 2."),
        ("1. A {from=c}", "Line 1: {from=…} takes a number"),
        ("".join(f"{'  ' * n}1. A\n" for n in range(20)), "Line 14: rules may be nested 12 levels deep"),
    ],
)
def test_a_mistake_names_its_line(markdown, problem):
    with pytest.raises(InvalidInput) as refusal:
        Manuscript(markdown)

    assert str(refusal.value).startswith(problem)


def test_an_imported_edition_reads_back_with_its_own_refs(book):
    rules = {
        "7": ("Combat", ""),
        "7.1": "Attack.",
        "7.1k": "See rule 7.3.",
        "7.1m": "2. Block",
        "7.3": "End.",
    }
    edition = publish(book, "2025", rules | {"R9-IV": ("Fouls", "Six.")})

    assert manuscript_of(edition) == (
        "# Combat {from=7}\n\n1. Attack.\n\n   a. {from=k} See rule [#end].\n\n   a. {from=m} 2\\. Block\n\n"
        "1. {from=3} End. {#end}\n\n# Fouls {ref=R9-IV}\n\nSix.\n"
    )
    assert outline(manuscript_of(edition)) == stored(edition)


_WORDS = [
    "#",
    "1.",
    "a.",
    "(a)",
    "*x*",
    "**y**",
    "_",
    "`",
    "\\",
    "[#x]",
    "[a](b)",
    "{#x}",
    "{-}",
    "-",
    "|",
    "é",
]
_LINES = st.lists(st.sampled_from([*_WORDS, "word", "rule 2", "|---|"]), min_size=1, max_size=4).map(" ".join)
_TEXTS = st.lists(st.lists(_LINES, min_size=1, max_size=3).map("\n".join), max_size=2).map("\n\n".join)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(contents=st.lists(st.tuples(st.just("") | _LINES, _TEXTS), min_size=1, max_size=3))
def _reads_back(edition, contents):
    rows = [Row(str(n), label=str(n), title=title, text=text) for n, (title, text) in enumerate(contents, 1)]
    write_rows(edition, rows, by=None, reason="")

    assert outline(manuscript_of(edition)) == stored(edition)


@pytest.mark.slow
def test_text_that_looks_like_markdown_reads_back_unchanged(book):
    _reads_back(publish(book, "2025", {"1": "Draw."}, draft=True))


@pytest.mark.slow
@pytest.mark.parametrize("path", ["mtg/2026-01-16.txt", "riftbound/CR-v1.4.txt", "nba/2025-26.pdf", "srd"])
def test_a_real_book_reads_back_unchanged(db, data, path):
    command("ingest", data / path, "--game", "real", "--draft")
    edition = Edition.objects.get()

    assert outline(manuscript_of(edition)) == stored(edition)
