from collections import Counter
from functools import cache

import pytest

from corpus.matching import Item, match_sections
from importing.documents.outline import build_outline
from importing.documents.outline.nodes import walk
from importing.documents.readers import read_document
from tests.corpus.matching.revising import revise, share_right

pytestmark = pytest.mark.slow


@cache
def edition(path):
    outline = build_outline(read_document(path.name, path.read_bytes()))
    return [
        Item(node.ref, node.title, node.text, parent and parent.ref) for node, parent in walk(outline.roots)
    ]


def unique_texts(items):
    counts = Counter(item.text for item in items)
    return {item.text: item.ref for item in items if item.text and counts[item.text] == 1}


def test_a_magic_rule_moves_away_and_back(data):
    september, november, january = (
        edition(data / "mtg" / f"{day}.txt") for day in ("2025-09-19", "2025-11-14", "2026-01-16")
    )
    first, second = match_sections(september, november), match_sections(november, january)

    assert (first["702.124m"], second["702.124k"]) == ("702.124k", "702.124m")
    assert first["603.2e"] == "603.2f"


def test_every_unique_unchanged_riftbound_rule_keeps_its_identity(data):
    old, new = (edition(data / "riftbound" / f"CR-v{version}.txt") for version in ("1.3", "1.4"))
    before, after = unique_texts(old), unique_texts(new)
    unchanged = {after[text]: before[text] for text in before.keys() & after.keys()}

    found = match_sections(old, new)

    assert {ref: found.get(ref) for ref in unchanged} == unchanged
    assert unchanged["108.7.e"] == "108.7.d"
    assert sum(ref != was for ref, was in unchanged.items()) > 200


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "book", ["mtg/2026-01-16.txt", "riftbound/CR-v1.4.txt", "ultimate/*.pdf", "nba/2025-26.pdf"]
)
def test_a_real_book_renumbered_and_reworded_at_random_is_matched(data, book, seed):
    old = edition(next(data.glob(book)))
    new, truth = revise(old, seed)
    assert share_right(match_sections(old, new), truth) >= 0.99
