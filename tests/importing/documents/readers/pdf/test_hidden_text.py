import io

import pypdfium2 as pdfium
import pytest

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import HEIGHT, draw_pdf, prose, put, write

STORY = prose("sloop", 4)
SECRET = "The banker always wins."


def read(draw):
    return read_pdf("rules.pdf", draw_pdf(lambda canvas: (write(canvas, STORY), draw(canvas))))


def panel(canvas, colour):
    canvas.setFillColor(colour)
    canvas.rect(60, HEIGHT - 310, 300, 30, stroke=0, fill=1)


def unpainted(canvas):
    canvas.drawString(72, HEIGHT - 300, SECRET, mode=3)


def white_on_white(canvas):
    canvas.setFillColor("white")
    put(canvas, SECRET, 72, 300)


def navy_on_navy(canvas):
    panel(canvas, "navy")
    put(canvas, SECRET, 72, 300)


def transparent(canvas):
    canvas.setFillAlpha(0)
    put(canvas, SECRET, 72, 300)


def off_the_page(canvas):
    put(canvas, SECRET, 700, 300)


def tiny(canvas):
    put(canvas, SECRET, 72, 300, 0.5)


def covered(canvas):
    put(canvas, SECRET, 72, 300)
    panel(canvas, "white")


def clipped(canvas):
    window = canvas.beginPath()
    window.rect(0, 0, 50, 50)
    canvas.clipPath(window, stroke=0)
    put(canvas, SECRET, 72, 300)


@pytest.mark.parametrize(
    "hide", [unpainted, white_on_white, navy_on_navy, transparent, off_the_page, tiny, covered, clipped]
)
def test_text_that_nobody_can_see_is_left_out_and_listed(hide):
    document = read(hide)

    assert [line.text for line in document.lines] == STORY
    assert [(item.reason, item.text, item.page) for item in document.left_out] == [
        ("invisible text", SECRET, 1)
    ]


def test_white_text_on_a_dark_panel_is_read():
    document = read(lambda canvas: (panel(canvas, "navy"), white_on_white(canvas)))

    assert [line.text for line in document.lines] == [*STORY, SECRET]


def test_a_correction_pasted_over_old_wording_replaces_it():
    def patch(canvas):
        covered(canvas)
        canvas.setFillColor("black")
        put(canvas, "A tie goes to the youngest.", 72, 300)

    assert [line.text for line in read(patch).lines] == [*STORY, "A tie goes to the youngest."]


@pytest.mark.parametrize(("colour", "shift"), [("black", 0), ("black", 0.3), ("white", 0), ("grey", 1.5)])
def test_text_printed_twice_is_read_once(colour, shift):
    def twice(canvas):
        canvas.setFillColor(colour)
        put(canvas, SECRET, 72 + shift, 300 + shift)
        canvas.setFillColor("black")
        put(canvas, SECRET, 72, 300)

    assert [line.text for line in read(twice).lines] == [*STORY, SECRET]


def test_a_printers_mark_outside_the_trimmed_page_is_left_out():
    pdf = pdfium.PdfDocument(draw_pdf(lambda canvas: (write(canvas, STORY), put(canvas, "Proof 3", 72, 12))))
    pdf[0].set_trimbox(24, 24, 588, 768)
    pdf.save(file := io.BytesIO())

    document = read_pdf("rules.pdf", file.getvalue())

    assert [line.text for line in document.lines] == STORY
    assert [(item.reason, item.text) for item in document.left_out] == [("printer's mark", "Proof 3")]


def test_struck_through_wording_is_left_out_with_a_warning_and_underlined_wording_stays():
    def amend(canvas):
        start = put(canvas, "Each player draws ", 72, 300)
        end = put(canvas, "three", start, 300)
        canvas.line(start, HEIGHT - 297, end, HEIGHT - 297)
        last = put(canvas, " four cards.", end, 300)
        canvas.line(end, HEIGHT - 301.5, last, HEIGHT - 301.5)

    document = read(amend)

    assert document.lines[-1].text == "Each player draws four cards."
    assert [(item.reason, item.text) for item in document.left_out] == [("struck-through text", "three")]
    assert document.warnings == ["Struck-through text on page 1 was taken to be deleted, and left out."]
