"""A book in any numbering scheme, printed in any format, comes back as the tree it was."""

import random

import pytest

from importing.documents.outline.nodes import walk
from tests.importing.documents.outline.generating import FORMATS, SCHEMES, make_book
from tests.importing.documents.outline.importing import index_of, outline_of, sections

SEEDS = [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 3)) for seed in range(8 * len(SCHEMES))]


def written(rules, gap):
    return [
        (
            rule.label if rule.label[0] == "(" else rule.label.rstrip(".:)"),
            rule.title,
            gap.join(rule.paragraphs),
            rule.examples,
            written(rule.children, gap),
        )
        for rule in rules
    ]


def read(nodes, gap):
    return [(n.label, n.title, n.text.replace("\n\n", gap), n.examples, read(n.children, gap)) for n in nodes]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_format_gives_back_the_book(seed):
    book = make_book(seed)
    refs = set()

    for name, render in FORMATS.items():
        outline = outline_of(render(book), name)

        gap = " " if name.endswith(".pdf") else "\n\n"  # a printed page cannot show every paragraph's end
        assert read(outline.roots, gap) == written(book, gap), name
        assert (outline.coverage, outline.warnings, outline.dangling) == (1, [], []), name
        refs.add(tuple(sections(outline)))

    assert len(refs) == 1
    index = index_of(outline)
    assert [index.resolve(ref.swapcase()) for ref in sections(outline)] == list(sections(outline))


SCRAPS = [
    *(
        "1.",
        "2.",
        "3.",
        "1.1",
        "1.2",
        "2.1.",
        "1.1a",
        "100.",
        "100.1",
        "(a)",
        "(b)",
        "(i)",
        "(ii)",
        "a.",
        "I.",
        "II.",
    ),
    *(
        "Rule 1",
        "Rule 2",
        "Section I",
        "Appendix A",
        "A.1",
        "4b2)",
        "•",
        "#",
        "##",
        "-",
        "| a | b |",
        "Example:",
    ),
    *(
        "Glossary",
        "Contents",
        "Index",
        "SETUP",
        "Play",
        "**Bold.**",
        "Term: meaning.",
        "..... 4",
        "see rule",
        "7",
    ),
    *("Draw a card.", "and then", "well-", "\f", "=====", "    "),
]


@pytest.mark.parametrize("name", ["scraps.txt", "scraps.md"])
def test_any_jumble_keeps_all_its_text_under_distinct_refs(name):
    for seed in range(120):
        luck = random.Random(seed)
        lines = (" ".join(luck.choices(SCRAPS, k=luck.randint(0, 3))) for _ in range(luck.randint(0, 40)))

        outline = outline_of("\n".join([*lines, "The end."]), name)

        refs = [node.ref.casefold() for node, _ in walk(outline.roots)]
        assert refs and all(refs) and len(set(refs)) == len(refs), seed
        assert not [warning for warning in outline.warnings if "in no section" in warning], seed
