import pytest

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import BOLD, PLAIN, draw_pdf, make_pdf, prose, put, write

BOATS = ["sloop", "barge", "ferry", "yawl", "ketch", "skiff", "punt", "dhow"]
BODY = [line for boat in BOATS for line in prose(boat, 8)]


def book(furniture, top=110):
    def page(number):
        return lambda canvas: (furniture(canvas, number), write(canvas, prose(BOATS[number - 1], 8), top=top))

    return read_pdf("rules.pdf", draw_pdf(*map(page, range(1, 9))))


def texts(items):
    return [item.text for item in items]


@pytest.mark.parametrize("style", ["{}", "- {} -", "Page {} of 8", "{} / 8", "Harbour Rules | {}"])
@pytest.mark.parametrize("top", [40, 750])
def test_page_numbers_are_dropped_and_listed(style, top):
    document = book(lambda canvas, number: put(canvas, style.format(number), 280, top))

    assert texts(document.lines) == BODY
    assert [(item.page, item.text) for item in document.left_out] == [
        (n, style.format(n)) for n in range(1, 9)
    ]


@pytest.mark.parametrize(
    "head",
    [
        lambda number: "Harbour Rules",
        lambda number: "Harbour Rules" if number % 2 else "Second Edition",
        lambda number: ["Moving", "Trading", "Trading", "Trading", "Storms", "Storms", "Ports", "Ports"][
            number - 1
        ],
        lambda number: f"Rule {number}.1 to {number}.4(b)",
        lambda number: (
            f"{number + 20} {BOATS[number - 1].title()}s" if number % 2 else f"Rules {number + 20}"
        ),
    ],
    ids=["constant", "alternating", "by chapter", "like a rule", "with the page number"],
)
def test_running_heads_are_dropped_and_listed(head):
    document = book(lambda canvas, number: put(canvas, head(number), 72, 70, 9, BOLD))

    assert texts(document.lines) == BODY
    assert [(item.reason, item.text) for item in document.left_out] == [
        ("running head", head(number)) for number in range(1, 9)
    ]


def test_a_foot_of_several_lines_a_thumb_tab_and_a_watermark_all_go():
    def furniture(canvas, number):
        put(canvas, "Copyright the Harbour Club. All rights reserved.", 72, 738, 8)
        put(canvas, f"Page {number}", 72, 748, 8)
        put(canvas, "BOATS", 570, 400, 8)
        canvas.saveState()
        canvas.rotate(45)
        canvas.setFillGray(0.8)
        put(canvas, "DRAFT", 400, 700, 70)
        canvas.restoreState()

    assert texts(book(furniture).lines) == BODY


@pytest.mark.parametrize(
    ("heading", "size", "font"),
    [
        ("Rule {}", 16, BOLD),
        ("Rule {}", 10, BOLD),
        ("{}. The {}", 10, BOLD),
        ("{} The {}", 10, PLAIN),
        ("{}", 30, BOLD),
    ],
)
def test_a_heading_at_the_top_of_every_page_is_text(heading, size, font):
    document = book(lambda canvas, n: put(canvas, heading.format(n, BOATS[n - 1]), 72, 80, size, font))

    assert document.left_out == []


def test_text_that_starts_at_the_very_top_of_the_paper_is_kept():
    document = book(lambda canvas, number: put(canvas, f"4.{number} Boats may not", 72, 30), top=43)

    assert document.left_out == []


def test_a_sentence_that_ends_several_pages_is_kept():
    document = book(
        lambda canvas, n: n < 4 and put(canvas, "Penalty: the boat loses its next turn.", 72, 700)
    )

    assert document.left_out == []


def test_double_spaced_text_loses_nothing():
    lines = [
        spaced for line in prose("sloop", 96) for spaced in (line.title() if "1 m" in line else line, "")
    ]

    document = read_pdf("rules.pdf", make_pdf([lines[at : at + 48] for at in range(0, 192, 48)]))

    assert texts(document.lines) == lines[::2]


def test_a_large_title_repeated_on_its_chapters_pages_is_kept_once():
    document = book(
        lambda canvas, number: put(canvas, "Moving" if number < 5 else "Trading", 72, 80, 18, BOLD)
    )

    assert texts(document.lines) == ["Moving", *BODY[:32], "Trading", *BODY[32:]]


def test_a_part_whose_only_title_is_its_running_head_keeps_it_once():
    document = book(lambda canvas, number: put(canvas, "Rules" if number < 7 else "Index", 72, 50, font=BOLD))

    assert texts(document.lines) == [*BODY[:48], "Index", *BODY[48:]]


def test_tabs_for_all_the_chapters_down_the_side_of_each_page_go():
    tabs = ["Setup", "Moves", "Trade", "Storms", "End"]

    document = book(
        lambda canvas, _: [put(canvas, tab, 570, 200 + 60 * at, 8) for at, tab in enumerate(tabs)]
    )

    assert texts(document.lines) == BODY
    assert texts(document.left_out) == tabs * 8
