import pytest

from importing.documents.outline.nodes import walk
from tests.importing.documents.damaging import outcomes, share_flagged
from tests.importing.documents.outline.importing import outline_of, sections
from tests.importing.documents.outline.test_real_books import imported
from tests.pdf_making import draw_pdf, make_pdf, prose, put, write

SLOOP, BARGE, FERRY = (prose(boat, 6) for boat in ("sloop", "barge", "ferry"))


def rules(*numbers):
    return [f"{number} A boat that carries cargo {n} pays the toll." for n, number in enumerate(numbers)]


def read(data):
    return outline_of(data, "rules.pdf")


def doubts(outline):
    return {ref: node.doubts for ref, node in sections(outline).items() if node.doubts}


def test_a_sound_book_has_no_doubts():
    outline = read(make_pdf([rules("1.1", "1.2", "1.3"), rules("1.4", "2.1", "2.2")]))

    assert (doubts(outline), outline.holds) == ({}, [])


def test_a_gap_in_the_numbers_is_a_doubt_about_the_rule_before_it():
    outline = read(make_pdf([rules("1.1", "1.2", "1.4", "1.5")]))

    assert doubts(outline) == {"1.2": ["The numbers jump from 1.2 to 1.4 on page 1. A rule may be missing."]}
    assert outline.holds == []


def test_letters_that_look_like_digits_may_be_skipped():
    assert doubts(read(make_pdf([rules("1.1", *(f"1.1{letter}" for letter in "abcdefghijkmnp"))]))) == {}


@pytest.mark.parametrize(
    "pages",
    [
        [rules("1.1", "1.2"), [], rules("1.7", "1.8")],
        [["# Sailing", *SLOOP[:3]], [], ["# Trading", *BARGE]],
        [["# About", *SLOOP], [], ["# 3. Tolls", *rules("3.1", "3.2")]],
    ],
    ids=["numbers are missing", "a sentence breaks off", "the first chapters are missing"],
)
def test_an_empty_page_where_the_rules_break_off_keeps_the_book_a_draft(pages):
    assert read(make_pdf(pages)).holds == ["No text was found on page 2, and the rules break off there."]


def test_a_blank_page_between_chapters_is_no_doubt():
    outline = read(make_pdf([["# Sailing", *SLOOP], [], ["# Trading", *BARGE]]))

    assert (doubts(outline), outline.holds) == ({}, [])


def test_a_gap_where_a_word_would_fit_is_a_doubt():
    def page(canvas):
        write(canvas, ["# Sailing", *SLOOP])
        put(canvas, "enter the canal by night.", put(canvas, "A large boat may", 72, 156) + 20, 156)

    assert doubts(read(draw_pdf(page, lambda canvas: write(canvas, ["# Trading", *BARGE])))) == {
        "sailing": ["There is a gap between “may” and “enter” on page 1. A word or a symbol may be missing."]
    }


def test_a_footer_that_was_taken_for_text_is_a_doubt():
    pages = [
        [f"# {boat.title()}s", *prose(boat, 4 + n), "Harbour Press edition"]
        for n, boat in enumerate(("sloop", "barge", "ferry"))
    ]

    assert doubts(read(make_pdf(pages)))["barges"] == [
        "“Harbour Press edition” on page 2 is at the edge of 3 pages, and may be no rule."
    ]


def test_a_sentence_that_the_file_continues_elsewhere_is_a_doubt():
    def page(canvas):
        write(canvas, ["# Sailing", *SLOOP[:3]], 320)
        write(canvas, [*SLOOP[3:], "", "# Trading", *BARGE])

    outline = read(
        draw_pdf(lambda c: write(c, ["# Setup", *FERRY]), page, lambda c: write(c, ["# End", *FERRY]))
    )

    assert list(doubts(outline)) == ["setup", "sailing"]


def test_an_entry_of_the_contents_with_no_section_is_a_doubt():
    titles = ["Setup", "Sailing", "Trading", "Storms", "Tolls", "Winning"]
    contents = "\n".join(f"{title} ........ {n}" for n, title in enumerate(titles, 2))
    body = "\n\n".join(f"# {title}\n\nDo as the card says." for title in titles if title != "Storms")

    assert doubts(outline_of(f"# Contents\n\n{contents}\n\n{body}", "rules.md")) == {
        "trading": ["The contents list “Storms” after this, but no such section was found."]
    }


def test_a_repeated_number_is_a_doubt_in_any_format():
    assert list(doubts(outline_of("\n".join(rules("1.1", "1.2", "1.2", "1.3"))))) == ["1.2~2"]


@pytest.mark.slow
@pytest.mark.parametrize("file", ["nba/2025-26.pdf", "mtg/2026-01-16.pdf", "ultimate/wfdf-2021-2024.pdf"])
def test_few_sections_of_a_good_book_are_doubted(data, file):
    outline = imported(data / file)
    nodes = [node for node, _ in walk(outline.roots)]

    assert sum(bool(node.doubts) for node in nodes) <= 0.02 * len(nodes)
    assert outline.holds == []


@pytest.mark.slow
def test_nine_tenths_of_seeded_damage_is_flagged(data):
    assert share_flagged(outcomes((data / "nba/2025-26.pdf").read_bytes(), range(9, 69), seeds=4)) >= 0.9


def test_text_that_is_read_in_another_order_than_it_is_drawn_says_what_to_check():
    def turned_round(canvas):
        write(canvas, BARGE, top=300)
        write(canvas, ["# Sailing", *SLOOP])

    plain = [
        lambda canvas, n=n: write(canvas, [f"# {n.title()}", *prose(n, 6)])
        for n in ("yawl", "ketch", "punt", "raft", "dhow")
    ]

    first, last = " ".join(BARGE[0].split()[:6]), " ".join(SLOOP[-1].split()[-6:])
    assert doubts(read(draw_pdf(turned_round, *plain))) == {
        "sailing": [
            f"Text may be out of order. Check that “{first}” on page 1 comes after “{last}”, "
            "and is under the right heading."
        ]
    }


@pytest.mark.parametrize(("number", "doubted"), [(3, False), (1, True)])
def test_steps_that_count_on_vouch_for_a_column_that_was_drawn_first(number, doubted):
    def page(canvas):
        write(canvas, [f"{number}. {FERRY[0]}", *FERRY[1:]], x=330)
        write(canvas, [f"1. {SLOOP[0]}", *SLOOP[1:], "", f"2. {BARGE[0]}", *BARGE[1:]])

    others = [lambda c, n=n: write(c, [f"# Part {n}", *prose(n, 6)]) for n in ("yawl", "junk", "dhow", "cog")]

    assert bool(doubts(read(draw_pdf(page, *others)))) == doubted
