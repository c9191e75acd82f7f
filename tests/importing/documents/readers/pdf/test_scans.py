import pypdfium2 as pdfium
import pytest
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics

from corpus.errors import InvalidInput
from importing.documents.readers.pdf import read_pdf, scans
from tests.pdf_making import EMBEDDED, HEIGHT, WIDTH, draw_pdf, make_pdf, prose, scan, write

SLOOP, BARGE, FERRY = prose("sloop", 8), prose("barge", 8), prose("ferry", 8)
needs_tesseract = pytest.mark.usefixtures("tesseract")


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@needs_tesseract
def test_only_the_scanned_pages_of_a_mixed_book_are_recognised_and_flagged():
    document = read_pdf("rules.pdf", scan(make_pdf([SLOOP, ["# Barges", "", *BARGE]]), only=[2]))

    assert [(line.text, line.page, line.ocr) for line in document.lines] == [
        *((text, 1, False) for text in SLOOP),
        *((text, 2, True) for text in ["Barges", *BARGE]),
    ]
    heading, *body = document.lines[8:]
    assert len({line.size for line in body}) == 1
    assert heading.size > 1.3 * body[0].size
    assert document.warnings == ["The text of page 2 was recognised from pictures (OCR). Proofread it."]


@needs_tesseract
@pytest.mark.slow
@pytest.mark.parametrize("turned", [0, 2, -1, 90, 180])
def test_a_crooked_or_sideways_scan_is_read_column_by_column(turned):
    data = draw_pdf(lambda canvas: (write(canvas, SLOOP), write(canvas, BARGE, 320)))

    assert [line.text for line in read_pdf("rules.pdf", scan(data, turned=turned)).lines] == SLOOP + BARGE


@needs_tesseract
@pytest.mark.slow
def test_a_page_whose_font_names_no_letters_is_read_from_its_picture(monkeypatch):
    monkeypatch.setattr(rl_config, "pageCompression", 0)
    monkeypatch.setattr(pdfmetrics.getFont(EMBEDDED), "_asciiReadable", False)
    data = draw_pdf(lambda canvas: write(canvas, SLOOP, font=EMBEDDED)).replace(b"/ToUnicode", b"/NoUnicode")

    assert [(line.text, line.ocr) for line in read_pdf("rules.pdf", data).lines] == [(t, True) for t in SLOOP]


def test_without_tesseract_a_scan_is_refused_with_what_to_install(no_tesseract):
    with pytest.raises(InvalidInput, match=r"rules\.pdf is a scan.*apt install tesseract-ocr"):
        read_pdf("rules.pdf", scan(make_pdf([SLOOP])))


def test_without_tesseract_a_mixed_book_says_which_pages_were_not_read(no_tesseract):
    document = read_pdf("rules.pdf", scan(make_pdf([SLOOP, BARGE, FERRY]), only=[2]))

    assert [line.text for line in document.lines] == SLOOP + FERRY
    [hold] = document.holds
    assert hold.startswith("The scanned text of page 2 was not read. Install Tesseract")


def test_a_searchable_scan_is_read_from_its_hidden_text_and_flagged(no_tesseract):
    picture = pdfium.PdfDocument(make_pdf([SLOOP]))[0].render(scale=2).to_pil()

    def page(canvas):
        canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
        canvas.setFontSize(10)
        for at, line in enumerate(SLOOP):
            canvas.drawString(72, HEIGHT - 72 - 13 * at, line, mode=3)

    document = read_pdf("rules.pdf", draw_pdf(page))

    assert [(line.text, line.ocr) for line in document.lines] == [(text, True) for text in SLOOP]
    assert document.left_out == []


@needs_tesseract
def test_too_many_scanned_pages_are_refused_before_any_is_recognised(monkeypatch):
    monkeypatch.setattr(scans, "MAX_SCANNED_PAGES", 1)

    with pytest.raises(InvalidInput, match="has 2 scanned pages, and the limit is 1"):
        read_pdf("rules.pdf", scan(make_pdf([SLOOP, BARGE])))


@needs_tesseract
@pytest.mark.slow
def test_a_ruled_table_in_a_scan_keeps_its_cells():
    rows = [("Boat", "Home port"), ("Sloop", "North quay"), ("Barge", "Old canal"), ("Ferry", "South quay")]

    def page(canvas):
        canvas.grid([66, 160, 280], [HEIGHT - 186 - 22 * at for at in range(5)])
        for at, (boat, port) in enumerate(rows):
            write(canvas, [boat], 72, 200 + 22 * at)
            write(canvas, [port], 166, 200 + 22 * at)

    document = read_pdf("rules.pdf", scan(draw_pdf(page)))

    assert [line.text for line in document.lines] == [f"| {boat} | {port} |" for boat, port in rows]
