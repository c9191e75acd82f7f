"""Errata that quote words with icons among them."""

import pytest

from corpus.actions.items import InvalidItem
from corpus.actors import OPERATOR
from corpus.dates import today
from rulings.actions.errata import save_erratum
from rulings.in_force import RulesInForce
from rulings.models import Erratum
from rulings.review import errata_to_review
from tests.importing.scenes import ingest
from tests.importing.tables.reading_back import rule_text
from tests.making import lineage, publish

HIT, CRIT, TWIN, UNNAMED = (f"[icon-00000{n}]" for n in range(4))
TEXT = f"Cancel one {HIT} result, then spend 2 {UNNAMED}. Each {TWIN} deals damage."


@pytest.fixture
def rule(book):
    for code, name in {HIT: "hit", CRIT: "critical hit", TWIN: "hit", UNNAMED: ""}.items():
        book.game.symbols.create(code=code, meaning=name, picture="0" * 64)
    publish(book, "2025", {"1": ("Combat", TEXT)})
    return lineage(book, "1")


def by_an_editor(game, rule, before, after):
    save_erratum(Erratum(game=game, lineage=rule, before=before, after=after), by=OPERATOR)


def from_a_table(game, rule, before, after):
    ingest("errata.csv", f'rule,before,after\n1,"{before}","{after}"\n')


def from_an_faq(game, rule, before, after):
    for _ in range(2):
        ingest("errata.md", f"# Errata\n\nCombat: Replace “{before}” with “{after}”.\n", kind="errata")


@pytest.mark.parametrize("write", [by_an_editor, from_a_table, from_an_faq])
@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        ("one [hit] result", "one [Critical hit] result", HIT, CRIT),
        ("Each [hit] deals", "Every [hit] deals", "Each", "Every"),
        ("Cancel one result", "Cancel two results", f"one {HIT} result", f"two {HIT} results"),
        ("one result", "one [critical hit] result", HIT, CRIT),
        ("[hit] result, then spend 2. Each", "[hit] result, then spend 3. Each", "2 ", "3 "),
        ("Each deals", "Each never deals", "deals", "never deals"),
        ("damage", "[critical hit] damage", "damage", f"{CRIT} damage"),
    ],
)
def test_an_icon_is_quoted_by_its_name_or_left_out(game, rule, write, before, after, old, new):
    write(game, rule, before, after)

    assert rule_text(game, "1") == TEXT.replace(old, new)
    assert (game.errata.count(), errata_to_review(RulesInForce(game, today()))) == (1, [])


def test_icons_that_are_left_out_keep_their_spacing(game, book, rule):
    publish(book, "2026", {"1": ("Combat", f"{TEXT} Roll dice ({HIT}{CRIT}) twice.")})

    by_an_editor(game, rule, "dice () twice", "dice () once")

    assert rule_text(game, "1") == f"{TEXT} Roll dice ({HIT}{CRIT}) once."


def test_an_instruction_adds_words_beside_a_named_icon(game, rule):
    ingest("errata.md", "# Errata\n\nRule 1: Insert “or [critical hit]” after “one [hit]”.\n")

    assert rule_text(game, "1") == TEXT.replace(HIT, f"{HIT} or {CRIT}")


@pytest.mark.parametrize(
    ("before", "problem"), [("one [critical hit] result", "reads: “Cancel one .hit."), ("[hit]", "2 times")]
)
def test_another_icon_or_an_unclear_one_is_refused(game, rule, before, problem):
    with pytest.raises(InvalidItem, match=problem):
        by_an_editor(game, rule, before, "nothing")
