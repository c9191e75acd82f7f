import io

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import HEIGHT, draw_pdf, prose, put, write

WHOLE = (0, 0), (-1, -1)
HEAD = ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")
STYLES = {
    "grid": [("GRID", *WHOLE, 0.5, "black")],
    "inner lines": [("INNERGRID", *WHOLE, 0.5, "black")],
    "lines between rows": [("LINEBELOW", *WHOLE, 0.5, "black")],
    "stripes": [("ROWBACKGROUNDS", *WHOLE, ["white", "lightgrey"])],
    "plain": [],
}


def paragraph(text):
    return Paragraph(text, getSampleStyleSheet()["BodyText"])


def lines_of(*story):
    SimpleDocTemplate(file := io.BytesIO()).build(list(story))
    return read_pdf("rules.pdf", file.getvalue()).lines


@pytest.mark.parametrize("align", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("style", STYLES)
def test_a_table_keeps_its_rows_with_wrapped_and_empty_cells(style, align):
    long = "Sails two spaces, or three when the wind is behind it. May not enter a canal."
    rows = [
        ["Boat", "Cost", "Effect"],
        ["Sloop", "3", paragraph(long)],
        ["Punt", "", "None"],
        ["Barge", "12", "A|B"],
    ]
    table = Table(rows, [70, 50, 170], style=[HEAD, ("VALIGN", *WHOLE, align), *STYLES[style]], hAlign="LEFT")
    before, after = "Each boat has a cost, which its owner pays to the bank.", "No boat is ever sold."

    lines = lines_of(paragraph(before), table, paragraph(after))

    assert [(line.text, line.table, line.starts_block) for line in lines] == [
        (before, False, False),
        ("| Boat | Cost | Effect |", True, True),
        (f"| Sloop | 3 | {long} |", True, False),
        ("| Punt |  | None |", True, False),
        ("| Barge | 12 | A\\|B |", True, False),
        (after, False, True),
    ]


@pytest.mark.parametrize("style", ["grid", "plain"])
def test_a_table_over_several_pages_is_one_table_with_one_head(style):
    rows = [["Roll", "Coins"], *([str(roll), str(roll * 7 % 10)] for roll in range(1, 111))]

    lines = lines_of(Table(rows, [80, 80], style=[HEAD, *STYLES[style]], repeatRows=1))

    assert [line.text for line in lines] == [f"| {roll} | {coins} |" for roll, coins in rows]
    assert [line.starts_block for line in lines] == [True] + [False] * 110


def test_a_cell_that_spans_others_is_filed_under_the_first():
    rows = [["Tolls for each port", ""], ["North", "2"], ["South", "3"]]

    lines = lines_of(Table(rows, [50, 50], style=[*STYLES["grid"], ("SPAN", (0, 0), (1, 0))]))

    assert [line.text for line in lines] == ["| Tolls for each port |  |", "| North | 2 |", "| South | 3 |"]


def test_numbered_rules_set_in_a_grid_are_still_rules():
    rules = [
        [f"1.{at}", f"The {boat} may not leave the harbour."] for at, boat in enumerate(("sloop", "punt"), 1)
    ]

    assert [line.text for line in lines_of(Table(rules, style=STYLES["grid"]))] == [
        " ".join(r) for r in rules
    ]


def test_framed_columns_of_prose_are_no_table():
    left, right = prose("sloop", 12), prose("barge", 12)

    def page(canvas):
        canvas.grid([60, 300, 540], [HEIGHT - 130, HEIGHT - 160, HEIGHT - 340])
        for x, title, story in ((72, "Sloops", left), (312, "Barges", right)):
            put(canvas, title, x, 150)
            write(canvas, story, x, 176)

    assert [line.text for line in read_pdf("rules.pdf", draw_pdf(page)).lines] == [
        "Sloops",
        *left,
        "Barges",
        *right,
    ]


def test_an_unruled_table_of_sentences_keeps_its_rows():
    pairs = ("sloop", "barge"), ("ferry", "yawl"), ("ketch", "skiff")
    rows = [[prose(boat, 2) for boat in pair] for pair in pairs]

    def page(canvas):
        for at, (left, right) in enumerate(rows):
            write(canvas, left, 72, 150 + 45 * at)
            write(canvas, right, 320, 150 + 45 * at)

    assert [line.text for line in read_pdf("rules.pdf", draw_pdf(page)).lines] == [
        f"| {' '.join(left)} | {' '.join(right)} |" for left, right in rows
    ]


def test_lines_between_the_rows_show_where_cells_end_in_a_table_drawn_by_column():
    rows = [["Boat", "Cost"], ["Sloop", "3"], ["Royal\nBarge", "5"], ["Ferry", "4"], ["Yawl", "2"]]

    def page(canvas):
        for column in range(2):
            top = 150
            for row in rows:
                write(canvas, row[column].split("\n"), 72 + 120 * column, top)
                top += 13 * len(row[0].split("\n"))
                canvas.line(70, HEIGHT - top + 10, 300, HEIGHT - top + 10)

    assert [line.text for line in read_pdf("rules.pdf", draw_pdf(page)).lines] == [
        f"| {' '.join(boat.split())} | {cost} |" for boat, cost in rows
    ]


def test_a_contents_page_is_lines_that_end_in_their_page_numbers():
    entries = [["Setting up", "2"], ["Moving", "2"], ["Trading", "5"], ["Winning", "11"]]

    assert [line.text for line in lines_of(Table(entries, [300, 40]))] == [
        " ".join(entry) for entry in entries
    ]


def test_a_list_in_two_columns_is_no_table():
    left, right = ["• 4 boats", "• 30 coins", "• 2 dice"], ["• 1 board", "• 12 flags", "• 1 bag"]
    data = draw_pdf(lambda canvas: (write(canvas, left, top=200), write(canvas, right, 250, 200)))

    assert [line.text for line in read_pdf("rules.pdf", data).lines] == left + right
