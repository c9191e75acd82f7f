import io

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader

from importing.documents.readers import pictures
from importing.documents.readers.lines import ICON
from tests.importing.documents.outline.importing import drawn, outline_of, sections
from tests.pdf_making import BOLD, HEIGHT, ITALIC, WIDTH, draw_pdf, prose, put, write

SLOOP, BARGE = prose("sloop", 5), prose("barge", 5)


def photo(canvas, top=170, colour="teal"):
    canvas.drawImage(ImageReader(Image.new("RGB", (60, 40), colour)), 72, HEIGHT - top - 120, 180, 120)


def diagram(canvas, top=170):
    canvas.rect(72, HEIGHT - top - 120, 180, 120)
    canvas.line(162, HEIGHT - top, 162, HEIGHT - top - 120)
    canvas.line(72, HEIGHT - top - 60, 252, HEIGHT - top - 60)
    canvas.circle(162, HEIGHT - top - 60, 20)
    for x, y, label in ((80, 20, "North quay"), (190, 20, "Buoy"), (80, 110, "Canal"), (190, 110, "Reef")):
        put(canvas, label, x, top + y, 9)


def chapters(*between):
    def page(canvas):
        for draw in between:
            draw(canvas)
        canvas.setFillColor("black")
        write(canvas, ["# Sailing", *SLOOP])
        write(canvas, ["# Trading", *BARGE], top=360)

    return page


def captions(outline):
    return {ref: [figure["caption"] for figure in node.figures] for ref, node in sections(outline).items()}


@pytest.mark.parametrize("draw", [photo, diagram])
def test_a_figure_sits_with_its_rule_and_its_words_stay_out_of_the_text(draw):
    outline = drawn(chapters(draw, lambda canvas: put(canvas, "Figure 1: The harbour", 72, 305, 9, ITALIC)))

    assert captions(outline) == {"sailing": ["Figure 1: The harbour"], "trading": []}
    assert sections(outline)["sailing"].text == " ".join(SLOOP)
    [picture], [figure] = outline.pictures, sections(outline)["sailing"].figures
    assert (figure["picture"], figure["page"]) == (picture.digest, 1)
    assert picture.width / picture.height == pytest.approx(1.5, abs=0.1)


def test_a_diagrams_labels_describe_it():
    [figure] = sections(drawn(chapters(diagram)))["sailing"].figures

    assert figure["description"] == "North quay · Buoy · Canal · Reef"


def test_a_figure_goes_to_the_rule_that_names_it_too():
    outline = drawn(
        chapters(photo, lambda canvas: put(canvas, "Illustration C", 72, 305)),
        lambda canvas: write(canvas, ["# Storms", "Move every boat as Illustration C shows."]),
    )

    assert captions(outline) == {"sailing": ["Illustration C"], "trading": [], "storms": ["Illustration C"]}


@pytest.mark.parametrize(("colour", "shapes"), [("teal", [[3], [], []]), ("red", [[1.5], [], [1.5]])])
def test_a_figure_that_goes_on_across_the_fold_is_one(colour, shapes):
    def half(left, colour):
        picture = Image.new("RGB", (210, 140), colour)
        for across in range(-140, 210, 10):
            ImageDraw.Draw(picture).line((across, 0, across + 140, 140), "black", 2)
        return lambda canvas: canvas.drawImage(ImageReader(picture), left, HEIGHT - 310, 210, 140)

    def storms(canvas):
        half(0, colour)(canvas)
        write(canvas, ["# Storms", *prose("ketch", 5)])

    outline = drawn(chapters(half(WIDTH - 210, "teal")), storms)

    shape = {picture.digest: round(2 * picture.width / picture.height) / 2 for picture in outline.pictures}
    assert [[shape[one["picture"]] for one in node.figures] for node in outline.roots] == shapes


def test_a_picture_that_is_part_of_the_background_is_found_and_the_background_is_not():
    ground = Image.new("RGB", (WIDTH, HEIGHT), "wheat")
    ImageDraw.Draw(ground).rectangle((20, 20, WIDTH - 20, HEIGHT - 20), outline="brown", width=6)
    ImageDraw.Draw(ground).ellipse((80, 180, 200, 300), fill="navy")

    [picture] = drawn(chapters(lambda c: c.drawImage(ImageReader(ground), 0, 0, WIDTH, HEIGHT))).pictures

    assert picture.width == pytest.approx(120 * 2.5, rel=0.15)


def test_logos_banners_and_panels_are_no_figures():
    def page(title):
        def draw(canvas):
            canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), "red")), 520, HEIGHT - 70, 40, 40)
            canvas.setFillColor("lightblue")
            canvas.roundRect(60, HEIGHT - 215, 300, 34, 8, fill=1)
            canvas.roundRect(60, HEIGHT - 320, 300, 95, 8, fill=1)
            canvas.setFillColor("black")
            put(canvas, title, 72, 204, 16, BOLD)
            write(canvas, prose(title.lower(), 5), top=245)

        return draw

    outline = drawn(*map(page, ("Sloop", "Barge", "Ferry")))

    assert (outline.pictures, list(sections(outline))) == ([], ["sloop", "barge", "ferry"])


def test_figures_over_the_limit_are_left_out_with_a_warning(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_FIGURES", 1)

    outline = drawn(chapters(photo), chapters(lambda canvas: photo(canvas, 190, "navy")))

    assert len(outline.pictures) == 1
    assert outline.warnings == ["The book has more figures than the limit, so those on page 2 were left out."]


@pytest.mark.parametrize(("rotation", "corner"), [(0, (72 / 612, 353 / 792)), (90, (360 / 792, 72 / 612))])
def test_a_section_knows_where_it_is_on_the_page_as_shown(rotation, corner):
    pdf = pdfium.PdfDocument(draw_pdf(chapters()))
    pdf[0].set_rotation(rotation)
    pdf.save(file := io.BytesIO())

    boxes = sections(outline_of(file.getvalue(), "rules.pdf"))["trading"].boxes

    assert [min(box[edge] for box in boxes) for edge in ("left", "top")] == pytest.approx(corner, abs=0.01)


def test_drawn_icons_stand_in_their_sentences_and_the_same_one_has_the_same_code():
    def page(canvas):
        for top, x, colour in ((200, 72, "gold"), (230.4, 90.7, "gold"), (260, 72, "red")):
            end = put(canvas, "Pay 2", x, top)
            canvas.setFillColor(colour)
            canvas.circle(end + 8, HEIGHT - top + 3, 5, fill=1)
            canvas.setFillColor("black")
            put(canvas, "to the bank.", end + 16, top)

    outline = drawn(page)
    [node] = outline.roots
    gold, again, red = ICON.findall(node.text)

    assert node.text.startswith(f"Pay 2 {gold} to the bank.")
    assert gold == again != red
    assert (set(outline.icons), node.doubts) == ({gold, red}, [])


def test_a_picture_rounded_to_another_width_is_the_same_icon():
    coin = Image.new("RGBA", (48, 48))
    ImageDraw.Draw(coin).ellipse((2, 2, 46, 46), fill="orange", outline="black", width=4)

    def page(canvas):
        for top, width in ((200, 11.25), (230, 10.2)):
            end = put(canvas, "Pay 2", 72, top)
            canvas.drawImage(ImageReader(coin), end + 3, HEIGHT - top - 1, width, 11.25, mask="auto")
            put(canvas, "to the bank.", end + 17, top)

    assert len(drawn(page).icons) == 1


def test_a_letter_of_an_icon_font_is_an_icon_and_never_the_letter():
    def page(canvas):
        put(canvas, " to sail.", put(canvas, "w", put(canvas, "Pay 2 ", 72, 200), 200, font=BOLD), 200)

    outline = outline_of(draw_pdf(page).replace(BOLD.encode(), b"Harbour-Icons1"), "rules.pdf")
    [code] = outline.icons

    assert outline.roots[0].text == f"Pay 2 {code} to sail."


def test_a_letter_that_is_too_wide_to_be_one_is_an_icon_whatever_its_font_is_called():
    def page(canvas):
        end = put(canvas, "1.1 Pay one ", 72, 100)
        letter = canvas.beginText(end, HEIGHT - 100)
        letter.setFont("Courier", 10)
        letter.setHorizScale(170)
        letter.textOut("a")
        letter.setHorizScale(100)
        canvas.drawText(letter)
        put(canvas, " to the bank.", end + 11, 100)

    assert ICON.sub("@", sections(drawn(page))["1.1"].text) == "Pay one @ to the bank."


def test_an_ornament_before_a_number_and_a_pale_cell_are_no_icons():
    def page(canvas):
        for number in (1, 2, 3):
            canvas.setFillColor("black")
            canvas.circle(64, HEIGHT - 197 - 30 * number, 4.5, fill=1)
            end = put(canvas, f"1.{number} Boat {number} pays the toll.", 72, 200 + 30 * number)
            canvas.setFillColor("whitesmoke")
            canvas.rect(end + 4, HEIGHT - 203 - 30 * number, 20, 14, stroke=0, fill=1)

    outline = drawn(page)

    assert (list(sections(outline)), outline.icons) == (["1.1", "1.2", "1.3"], {})


def small(canvas, x, top, colour):
    canvas.drawImage(ImageReader(Image.new("RGB", (9, 9), colour)), x, HEIGHT - top - 50, 50, 50)


def test_pictures_with_words_between_them_are_one_figure():
    def table(canvas):
        for top, colour, worth in ((170, "teal", "= 1 coin"), (250, "navy", "= 2 coins")):
            small(canvas, 72, top - 10, colour)
            small(canvas, 72, top + 20, colour)
            put(canvas, worth, 145, top + 28)
            small(canvas, 210, top, "gold")

    node = sections(drawn(chapters(table)))["sailing"]

    assert node.text == " ".join(SLOOP)
    assert [figure["description"] for figure in node.figures] == ["= 1 coin · = 2 coins"]


def test_a_count_under_a_picture_stays_in_the_text_and_heads_nothing():
    def counts(canvas):
        for top, count in ((160, "1 Harbour Board"), (245, "2 Tide Cards")):
            small(canvas, 72, top, "teal")
            put(canvas, count, 72, top + 62, font=BOLD)

    nodes = sections(drawn(chapters(counts)))

    assert list(nodes) == ["sailing", "trading"]
    assert nodes["sailing"].text.endswith("1 Harbour Board\n\n2 Tide Cards")


def card(canvas, x, top, colour):
    canvas.drawImage(ImageReader(Image.new("RGB", (30, 40), colour)), x, HEIGHT - top - 70, 50, 70)


def figure_counts(outline):
    return {ref: len(node.figures) for ref, node in sections(outline).items()}


def test_like_pictures_beside_as_many_headings_are_one_for_each():
    def page(canvas):
        for top, colour in ((80, "teal"), (180, "red"), (280, "navy")):
            card(canvas, 300, top, colour)
        write(canvas, ["## Sloops", *prose("sloop", 10)], top=90)
        write(canvas, ["## Barges", *prose("barge", 2)], top=245)
        write(canvas, ["## Ferries", *prose("ferry", 5)], top=300)

    assert figure_counts(drawn(page)) == {"sloops": 1, "barges": 1, "ferries": 1}


def test_a_picture_over_a_heading_at_the_top_of_a_column_closes_the_column_before():
    def page(canvas):
        write(canvas, ["# Sailing", *prose("sloop", 20)])
        card(canvas, 380, 72, "teal")
        write(canvas, ["# Trading", *prose("barge", 12)], x=330, top=170)

    assert figure_counts(drawn(page)) == {"sailing": 1, "trading": 0}


@pytest.mark.parametrize(("words", "count"), [("© Harbour Games", 0), ("The flag of a pilot", 1)])
def test_a_picture_beside_the_imprint_is_a_logo(words, count):
    def last(canvas):
        write(canvas, ["# Storms", *prose("ferry", 5), "", f"{words} and of all of its many boats."])
        card(canvas, 340, 130, "teal")

    assert figure_counts(drawn(chapters(), last))["storms"] == count


def test_a_title_over_a_picture_does_not_head_a_separate_text_in_the_next_column():
    def page(canvas):
        write(canvas, ["# Sailing", *prose("sloop", 12)])
        write(canvas, ["# Cargo"], top=270)
        card(canvas, 72, 290, "teal")
        write(canvas, ["# Trading", *prose("barge", 8)], x=330, top=230)
        write(canvas, prose("ferry", 6), x=330)

    nodes = sections(drawn(page))

    assert "ferry" in nodes["sailing"].text
    assert (nodes["cargo"].text, len(nodes["cargo"].figures)) == ("", 1)
