"""Whole books, typeset in a layout drawn by lot, must read back word for word."""

import io
import random

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, KeepTogether, PageTemplate, Paragraph, Table

from importing.documents.readers.pdf import read_pdf
from tests.pdf_making import BOLD, HEIGHT, PLAIN, WIDTH

WORDS = ["the", "a", "boat", "must", "sail", "coin", "port", "when", "first", "official", "of", "to", "is"]


def sentence(lot):
    return " ".join(lot.choices(WORDS, k=lot.randint(4, 16))).capitalize() + "."


def chapters(lot, font, size):
    """The flowables, each with its text."""
    leading, space = size * lot.choice([1.15, 1.3, 1.6]), lot.choice([0, 4, 8])
    type_ = {"fontName": font, "fontSize": size, "bulletFontName": font, "bulletFontSize": size}
    hang, numbering = (
        lot.choice([0, 30, 45]),
        lot.choice(["{chapter}.{rule}", "({letter})", "{chapter}0{rule}"]),
    )
    body = ParagraphStyle(
        "", leading=leading, spaceAfter=space, alignment=lot.choice([0, 4]), leftIndent=hang, **type_
    )
    heading = ParagraphStyle(
        "", fontName=BOLD, fontSize=size + 2, leading=size + 5, spaceBefore=10, keepWithNext=1
    )
    for chapter in range(1, 25):
        title = f"Rule {chapter} {lot.choice(WORDS).title()}"
        yield Paragraph(title, heading), title
        for rule in range(1, lot.randint(4, 10)):
            number = numbering.format(chapter=chapter, rule=rule, letter=chr(96 + rule))
            text = " ".join(sentence(lot) for _ in range(lot.randint(2, 5)))
            yield (
                Paragraph(text, body, number) if hang else Paragraph(f"{number} {text}", body),
                f"{number} {text}",
            )
        if lot.random() < 0.3:
            rows = [
                ["Boat", "Cost"],
                *([word.title(), str(lot.randint(1, 20))] for word in lot.sample(WORDS, 3)),
            ]
            style = [
                ("FONT", (0, 0), (-1, 0), BOLD),
                *[("GRID", (0, 0), (-1, -1), 0.5, "black")] * lot.randint(0, 1),
            ]
            table = Table(rows, style=style, spaceBefore=6, spaceAfter=6)
            yield KeepTogether(table), " ".join(f"| {name} | {cost} |" for name, cost in rows)


def typeset(seed):
    lot = random.Random(seed)
    font, size = lot.choice([PLAIN, "Times-Roman"]), lot.choice([9, 10, 11])
    columns, margin, gutter = lot.choice([1, 2, 3]), lot.choice([36, 54, 72]), lot.choice([10, 14, 24])
    head, foot = lot.choice(["", "Harbour Rules", "Rule {0}.2 to {0}.9"]), lot.choice(["", "{}", "Page {}"])
    width = (WIDTH - 2 * margin - gutter * (columns - 1)) / columns

    def furniture(canvas, document):
        canvas.setFont(font, size)
        canvas.drawString(margin, HEIGHT - margin + 14, head.format(document.page))
        canvas.drawCentredString(WIDTH / 2, margin - 20, foot.format(document.page))

    frames = [
        Frame(margin + at * (width + gutter), margin, width, HEIGHT - 2 * margin, 0, 0, 0, 0)
        for at in range(columns)
    ]
    story, texts = zip(*chapters(lot, font, size), strict=True)
    template = PageTemplate(frames=frames, onPage=furniture)
    BaseDocTemplate(file := io.BytesIO(), pagesize=(WIDTH, HEIGHT), pageTemplates=[template]).build(
        list(story)
    )
    return file.getvalue(), " ".join(texts)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 20))]
)
def test_a_book_reads_back_word_for_word(seed):
    data, text = typeset(seed)

    document = read_pdf("rules.pdf", data)

    assert [word for line in document.lines for word in line.text.split()] == text.split()
