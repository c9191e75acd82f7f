"""Bookmarks, tags, annotations and the order of drawing."""

import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from importing.documents.readers.pdf import read_pdf
from tests.importing.documents.outline.importing import drawn, outline_of, sections, shape, texts
from tests.pdf_making import BOLD, HEIGHT, PLAIN, make_pdf, prose, put, write

SLOOP, BARGE, FERRY = (prose(boat, 4) for boat in ("sloop", "barge", "ferry"))


def bookmarked(*bookmarks):
    def page(canvas):
        write(canvas, ["Boats", *SLOOP, "", "Barges", *BARGE, "", "Ports", *FERRY])
        for number, (title, level) in enumerate(bookmarks):
            canvas.bookmarkPage(str(number))
            canvas.addOutlineEntry(title, str(number), level)

    return drawn(page)


def test_bookmarks_give_the_headings_and_their_levels():
    assert shape(bookmarked(("Boats", 0), ("Barges", 1), ("Ports", 0)).roots) == "boats {barges} ports"


def test_a_bookmark_that_leads_to_nothing_is_a_doubt():
    outline = bookmarked(("Boats", 0), ("Barges", 0), ("Storms", 0), ("Ports", 0))

    assert sections(outline)["boats"].doubts == [
        "The bookmark “Storms” leads to page 1, where no such heading was read."
    ]


def test_bookmarks_that_only_number_the_slides_are_ignored():
    outline = bookmarked(("Slide 1", 0), ("Slide 2", 0))

    assert [node.doubts for node in sections(outline).values() if node.doubts] == []


def test_tags_tell_a_heading_that_its_type_does_not():
    lines = [("H1", "Boats"), ("P", SLOOP[0]), ("P", SLOOP[-1]), ("H1", "Ports"), ("P", "Pay the toll.")]
    content = "".join(
        f"/{tag} <</MCID {n}>> BDC BT /F 10 Tf 72 {700 - 13 * n} Td ({text}) Tj ET EMC\n"
        for n, (tag, text) in enumerate(lines)
    )
    elements = " ".join(f"{6 + n} 0 R" for n in range(len(lines)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R/MarkInfo<</Marked true>>/StructTreeRoot 5 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/StructParents 0"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(content)}>>\nstream\n{content}endstream",
        f"<</Type/StructTreeRoot/K[{elements}]/ParentTree<</Nums[0[{elements}]]>>>>",
        *(f"<</Type/StructElem/S/{tag}/P 5 0 R/Pg 3 0 R/K {n}>>" for n, (tag, _) in enumerate(lines)),
    ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))

    outline = outline_of(f"%PDF-1.7\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode(), "rules.pdf")

    assert shape(outline.roots) == "boats ports"


def test_boxes_side_by_side_keep_their_own_headings():
    def page(canvas):
        write(canvas, ["# Setup", *SLOOP])
        canvas.setFont(BOLD, 16)
        canvas.drawCentredString(300, HEIGHT - 180, "Small games")
        for x, players, count in ((180, 2, "six"), (420, 3, "four")):
            lines = [f"With {players} players", f"Put {count} shells of every colour back in", "the box."]
            for at, line in enumerate(lines):
                canvas.setFont(PLAIN if at else BOLD, 10)
                canvas.drawCentredString(x, HEIGHT - 210 - 12 * at, line)

    found = texts(drawn(page))

    assert found["with-2-players"] == "Put six shells of every colour back in the box."
    assert found["with-3-players"] == "Put four shells of every colour back in the box."


def test_a_word_on_a_coloured_band_is_kept():
    def page(canvas):
        start = canvas.stringWidth("You may ", PLAIN, 10) + 72
        canvas.setStrokeColor("yellow")
        canvas.setLineWidth(11)
        canvas.line(start, HEIGHT - 197, start + 14, HEIGHT - 197)
        put(canvas, "You may not cast a net.", 72, 200)

    assert drawn(page).roots[0].text == "You may not cast a net."


def annotate(canvas, kind, left, right, top=200, **entries):
    box = PDFArray([left, HEIGHT - top - 3, right, HEIGHT - top + 10])
    canvas._addAnnotation(
        PDFDictionary({"Type": PDFName("Annot"), "Subtype": PDFName(kind), "Rect": box, **entries})
    )


@pytest.mark.parametrize(
    ("kind", "entries"), [("StrikeOut", {}), ("Redact", {}), ("Square", {"IC": PDFArray([0, 0, 0])})]
)
def test_a_word_that_an_annotation_deletes_is_left_out_with_a_doubt(kind, entries):
    def page(canvas):
        start = put(canvas, "A goal scores ", 72, 200)
        end = put(canvas, "three", start, 200)
        put(canvas, " two points.", end, 200)
        annotate(canvas, kind, start - 1, end + 1, **entries)

    [node] = drawn(page).roots

    assert (node.text, len(node.doubts)) == ("A goal scores two points.", 1)


@pytest.mark.parametrize("kind", ["Caret", "FreeText"])
def test_a_typed_correction_is_read_in_its_place_with_a_doubt(kind):
    def page(canvas):
        start = put(canvas, "A goal scores ", 72, 200)
        end = put(canvas, "three", start, 200)
        put(canvas, " points.", end, 200)
        annotate(canvas, "StrikeOut", start, end)
        annotate(canvas, kind, start, end, Contents=PDFString("two"))

    [node] = drawn(page).roots

    assert node.text == "A goal scores two points."
    assert "Words were typed onto page 1 as a correction." in node.doubts


@pytest.mark.parametrize("title", ["PowerPoint-Präsentation", "Presentation1", "Dokument 2", "Untitled-1"])
def test_a_programs_default_title_is_not_the_books(title):
    assert read_pdf("rules.pdf", make_pdf([SLOOP], title=title)).title == ""
