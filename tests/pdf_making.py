"""Makes PDFs for tests."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import pypdfium2 as pdfium
import reportlab
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 612, 792
PLAIN, BOLD, ITALIC = "Helvetica", "Helvetica-Bold", "Helvetica-Oblique"
EMBEDDED = "Vera"
pdfmetrics.registerFont(TTFont(EMBEDDED, str(Path(reportlab.__file__).parent / "fonts" / "Vera.ttf")))

Drawing = Callable[[Canvas], object]


def make_pdf(pages: Sequence[Sequence[str]], **options) -> bytes:
    """One printed line for each string, up to 48 a page. "" leaves a gap, "# " and "## " make bold
    headings, and leading spaces indent. Options are those of `draw_pdf`."""
    return draw_pdf(*(lambda canvas, lines=lines: write(canvas, lines) for lines in pages), **options)


def draw_pdf(*pages: Drawing, size=(WIDTH, HEIGHT), title: str = "", encrypt=None) -> bytes:
    """Each page is a function that draws on a reportlab canvas. `encrypt` may be a password."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=size, encrypt=encrypt, invariant=True)
    canvas.setTitle(title)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def write(canvas: Canvas, lines: Sequence[str], x=72.0, top=72.0, size=10.0, font=PLAIN) -> None:
    """Lines as in `make_pdf`, the first with its baseline `top` points below the top of a letter page."""
    for line in lines:
        text = line.lstrip()
        scale = 1.6 if text.startswith("# ") else 1.3 if text.startswith("## ") else 1
        canvas.setFont(BOLD if scale > 1 else font, size * scale)
        indent = (len(line) - len(text)) * size / 2
        top += size * (scale - 1)
        canvas.drawString(x + indent, HEIGHT - top, text.partition(" ")[2] if scale > 1 else text)
        top += size * 1.3


def scan(data: bytes, only: Sequence[int] | None = None, turned: int = 0) -> bytes:
    """The same PDF with pictures in place of its pages, or of `only` these pages, counted from 1."""
    source, result = pdfium.PdfDocument(data), pdfium.PdfDocument.new()
    for index, page in enumerate(source):
        if only is not None and index + 1 not in only:
            result.import_pages(source, [index])
            continue
        picture = page.render(scale=200 / 72, grayscale=True).to_pil()
        picture = picture.rotate(turned, expand=True, fillcolor="white")
        size = (picture.width * 72 / 200, picture.height * 72 / 200)
        sheet = draw_pdf(lambda c, p=picture, s=size: c.drawImage(ImageReader(p), 0, 0, *s), size=size)
        result.import_pages(pdfium.PdfDocument(sheet))
    file = io.BytesIO()
    result.save(file)
    return file.getvalue()


def put(canvas: Canvas, text: str, x: float, top: float, size=10.0, font=PLAIN) -> float:
    """One string, with its baseline `top` points below the top of a letter page. Returns where it ends."""
    canvas.setFont(font, size)
    canvas.drawString(x, HEIGHT - top, text)
    return x + canvas.stringWidth(text, font, size)


def prose(subject: str, lines: int) -> list[str]:
    """A paragraph about 190 points wide, in which no line is like another."""
    middle = [f"and the {subject} then sails on for {count} miles" for count in range(11, lines + 9)]
    return [f"The {subject} leaves the harbour at first light", *middle, f"until the {subject} is home."]
