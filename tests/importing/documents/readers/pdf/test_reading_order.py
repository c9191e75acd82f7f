import random

import pytest

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import BOLD, HEIGHT, ITALIC, WIDTH, draw_pdf, prose, put, write

SLOOP, BARGE, FERRY, YAWL = (prose(boat, 6) for boat in ("sloop", "barge", "ferry", "yawl"))


def texts(*pages, **options):
    return [line.text for line in read_pdf("rules.pdf", draw_pdf(*pages, **options)).lines]


@pytest.mark.parametrize("drawn", ["by column", "right first", "by row", "shuffled"])
@pytest.mark.parametrize("columns", [[SLOOP, BARGE], [SLOOP, BARGE, FERRY]], ids=["two", "three"])
def test_each_column_is_read_top_to_bottom_however_the_page_was_drawn(columns, drawn):
    places = [(column, row) for column in range(len(columns)) for row in range(6)]
    if drawn == "right first":
        places.sort(key=lambda place: -place[0])
    elif drawn == "by row":
        places.sort(key=lambda place: place[1])
    elif drawn == "shuffled":
        random.Random(1).shuffle(places)

    def page(canvas):
        put(canvas, "Sailing, and how each of the boats gets to its home", 30, 100, 20, BOLD)
        for column, row in places:
            put(canvas, columns[column][row], 30 + 182 * column, 130 + 12 * row, 9)

    assert texts(page)[1:] == [line for column in columns for line in column]


@pytest.mark.parametrize("headings_last", [False, True])
def test_columns_start_afresh_under_a_heading_too_short_to_cross_them(headings_last):
    def page(canvas):
        for top, title, left, right in ((100, "Moving", SLOOP, BARGE), (230, "Trading", FERRY, YAWL)):
            if not headings_last:
                put(canvas, title, 72, top, 16, BOLD)
            write(canvas, left, 72, top + 24)
            write(canvas, right, 320, top + 24)
        if headings_last:
            put(canvas, "Moving", 72, 100, 16, BOLD)
            put(canvas, "Trading", 72, 230, 16, BOLD)

    assert texts(page) == ["Moving", *SLOOP, *BARGE, "Trading", *FERRY, *YAWL]


def test_headings_that_happen_to_be_level_stay_in_their_columns():
    left, right = [*SLOOP, "", "# Barges", *BARGE], [*FERRY, "", "# Yawls", *YAWL]

    assert texts(lambda canvas: (write(canvas, left), write(canvas, right, 320))) == [
        *[*SLOOP, "Barges", *BARGE],
        *[*FERRY, "Yawls", *YAWL],
    ]


def test_a_sentence_runs_on_from_the_foot_of_one_column_to_the_head_of_the_next():
    story = prose("sloop", 12)
    data = draw_pdf(lambda canvas: (write(canvas, story[:6]), write(canvas, story[6:], 320)))

    lines = read_pdf("rules.pdf", data).lines

    assert [(line.indent, line.starts_block, line.short) for line in lines] == [
        *[(0, False, False)] * 11,
        (0, False, True),
    ]


def test_a_spread_is_read_as_two_pages_without_their_numbers():
    def spread(number):
        def page(canvas):
            for at, column in enumerate((SLOOP, BARGE, FERRY, YAWL)):
                write(canvas, column, 60 + 290 * at, 150)
            put(canvas, str(2 * number), 40, 760)
            put(canvas, str(2 * number + 1), 1170, 760)

        return page

    assert texts(*map(spread, (1, 2, 3)), size=(2 * WIDTH, HEIGHT)) == [*SLOOP, *BARGE, *FERRY, *YAWL] * 3


def test_a_sidebar_does_not_break_into_the_text_beside_it():
    story, tip = prose("sloop", 10), ["Tip: keep a coin", "for the ferry."]

    def page(canvas):
        write(canvas, story[:4])
        write(canvas, tip, 290, 124, font=ITALIC)
        write(canvas, story[4:], top=124)

    assert texts(page) == [*story, *tip]


def test_a_footnote_waits_until_the_paragraph_ends_on_the_next_page():
    story = prose("sloop", 12)

    def first(canvas):
        write(canvas, story[:8], top=560)
        put(canvas, "* Except in winter.", 72, 690, 7)

    assert texts(first, lambda canvas: write(canvas, [*story[8:], "", *BARGE])) == [
        *story,
        "* Except in winter.",
        *BARGE,
    ]


@pytest.mark.parametrize("numbers", [("1.1", "1.2", "1.3"), ("1", "2", "3"), ("Rule 1", "Rule 2", "Rule 3")])
def test_numbers_that_hang_in_the_margin_are_no_column(numbers):
    def page(canvas):
        for at, number in enumerate(numbers):
            put(canvas, number, 72, 150 + 90 * at)
        for at, paragraph in enumerate((SLOOP, BARGE, FERRY)):
            write(canvas, paragraph, 140, 150 + 90 * at)

    assert texts(page) == [
        line
        for number, (first, *rest) in zip(numbers, (SLOOP, BARGE, FERRY), strict=True)
        for line in (f"{number} {first}", *rest)
    ]


def test_headings_in_the_margin_come_before_their_own_paragraphs():
    def page(canvas):
        write(canvas, [*SLOOP, "", *BARGE], 180, 150)
        put(canvas, "Sloops", 72, 150, font=BOLD)
        put(canvas, "Barges", 72, 150 + 7 * 13, font=BOLD)

    assert texts(page) == ["Sloops", *SLOOP, "Barges", *BARGE]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_reads_like_an_upright_one(degrees):
    def page(canvas):
        canvas.translate(400, 400)
        canvas.rotate(degrees)
        canvas.translate(-400, -400)
        write(canvas, SLOOP, 72, 200)
        write(canvas, BARGE, 320, 200)

    assert texts(page, size=(800, 800)) == [*SLOOP, *BARGE]
