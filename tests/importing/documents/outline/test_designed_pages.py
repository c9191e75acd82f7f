"""Habits of designed books, on pages drawn for the purpose."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.importing.documents.outline.importing import drawn, shape, texts
from tests.pdf_making import BOLD, HEIGHT, ITALIC, WIDTH, prose, put, write

SLOOP, BARGE, FERRY = (prose(boat, 6) for boat in ("sloop", "barge", "ferry"))


def opening(canvas):
    write(canvas, ["# Sailing", *SLOOP, "", "# Trading", *BARGE])


def titled(title, lines):
    def page(canvas):
        canvas.setFont(BOLD, 13)
        canvas.drawCentredString(WIDTH / 2, HEIGHT - 72, title)
        write(canvas, lines, top=100)

    return page


def test_a_title_of_its_own_kind_centred_on_a_page_is_no_subheading():
    assert shape(drawn(opening, titled("Storms", FERRY)).roots) == "sailing trading storms"


def test_a_series_of_such_titles_are_subheadings():
    outline = drawn(opening, titled("Wool", FERRY), titled("Salt", prose("yawl", 6)), opening)

    assert "{wool salt}" in shape(outline.roots)


def test_a_list_in_two_columns_keeps_its_order_and_its_wrapped_item():
    def page(canvas):
        wide = "Every boat that leaves the harbour must fly one of these flags from the top of its mast."
        write(canvas, ["# Flags", wide])
        for n, name in enumerate(("Red", "Blue", "Green", "Striped")):
            put(canvas, f"• {name}", 72, 120 + 22 * n)
        put(canvas, "Pennant", 79, 198)
        for n, name in enumerate(("Black", "White", "Gold")):
            put(canvas, f"• {name}", 250, 120 + 22 * n)
        write(canvas, [wide], top=216)

    items = texts(drawn(page, opening))["flags"].split("\n\n")[1:-1]

    assert [item[2:] for item in items] == [
        "Red",
        "Blue",
        "Green",
        "Striped Pennant",
        "Black",
        "White",
        "Gold",
    ]


def test_a_note_in_italics_is_a_paragraph_of_its_own():
    def page(canvas):
        write(canvas, ["# Tolls", *FERRY[:-1], "until the ferry is home and has paid its toll."])
        put(canvas, "Important: A pilot pays no toll.", 72, 169, font=ITALIC)

    assert texts(drawn(page, opening))["tolls"].endswith("toll.\n\nImportant: A pilot pays no toll.")


@pytest.mark.parametrize(("grey", "kept"), [(0.9, False), (0.7, True)])
def test_a_line_too_pale_to_read_is_an_ornament(grey, kept):
    def page(canvas):
        canvas.drawImage(ImageReader(Image.new("RGB", (8, 8), "white")), 0, 0, WIDTH, HEIGHT)
        opening(canvas)
        canvas.setFillGray(grey)
        put(canvas, "Fair winds and following seas", 72, 400, 12)

    assert ("Fair winds" in " ".join(texts(drawn(page)).values())) == kept
