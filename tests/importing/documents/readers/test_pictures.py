import base64
import io
import zipfile

import pytest
from PIL import Image

from importing.documents.outline import build_outline
from importing.documents.readers import pictures, read_chapters, read_document
from tests.importing.documents.outline.importing import outline_of, sections, texts
from tests.importing.documents.readers.test_word import docx, paragraph, run
from tests.picturing import png


def embedded(data):
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"


def figures(outline):
    return {
        ref: [(figure["caption"], figure["description"]) for figure in node.figures]
        for ref, node in sections(outline).items()
    }


def page(content):
    return outline_of(f"<h2>Setup</h2><p>Lay it out.</p>{content}<h2>Play</h2><p>Go.</p>", "rules.html")


@pytest.mark.parametrize("order", ["{image}{caption}", "{caption}{image}"])
def test_a_web_pages_figure_has_its_caption_and_description(order):
    parts = order.format(
        image=f'<img src="{embedded(png())}" alt="A pond">', caption="<figcaption>The board</figcaption>"
    )

    outline = page(f"<figure>{parts}</figure>")

    assert figures(outline) == {"setup": [("The board", "A pond")], "play": []}
    assert texts(outline)["setup"] == "Lay it out."


def test_a_small_picture_in_a_sentence_is_an_icon_and_a_spacer_is_nothing():
    coin = f'<img src="{embedded(png(size=(20, 20)))}">'

    outline = page(f'<p>Pay {coin} or {coin}.</p><img src="{embedded(png(size=(600, 4)))}">')
    [code] = outline.icons

    assert texts(outline)["setup"].endswith(f"Pay {code} or {code}.")
    assert outline.pictures == []


def test_chapters_find_the_pictures_that_were_given_with_them():
    chapters = [
        ("book/1.md", b"# Setup\n\nLay it out.\n\n![A pond](../art/the%20pond.png)\n\nFigure 1: The board"),
        ("book/2.md", b'# Play\n\n![](boat.png "A boat")\n\nGo.'),
    ]
    given = [("art/the pond.png", png()), ("book/boat.png", png(colour="red")), ("boat.png", b"")]

    outline = build_outline(read_chapters(chapters, pictures=given))

    assert figures(outline) == {"setup": [("Figure 1: The board", "A pond")], "play": [("A boat", "")]}


@pytest.mark.parametrize(
    ("markup", "is_doubted"),
    [
        ('<p>Take three <img src="coin.png"> and one boat.</p>', True),
        ('<table><tr><td>Ferry</td><td>Pay two <img src="coin.png">.</td></tr></table>', True),
        ('<p>Take three <img src="coin.png" alt="coin"> and one boat.</p>', False),
        ('<p><img src="board.png">Lay out the board.</p>', False),
    ],
)
def test_a_missing_picture_is_a_doubt_where_it_leaves_a_hole_in_a_sentence(markup, is_doubted):
    outline = outline_of(f"<h2>Setup</h2>{markup}<h2>Play</h2><p>Take turns.</p>", "rules.html")

    assert [bool(node.doubts) for node in outline.roots] == [is_doubted, False]


def test_a_path_that_a_document_names_is_never_opened(tmp_path):
    (path := tmp_path / "pond.png").write_bytes(png())

    outline = page(f'<img src="{path}" alt="A pond">')

    assert outline.pictures == []
    assert outline.warnings == [
        "The picture “A pond” is not among the files that were given, and was left out."
    ]


@pytest.mark.parametrize(
    ("data", "problem"),
    [(png(size=(1500, 1000)), "has over 1 million pixels"), (png()[:60], "is damaged")],
    ids=["large", "cut"],
)
def test_a_picture_that_cannot_be_used_is_left_out_with_the_reason(monkeypatch, data, problem):
    monkeypatch.setattr(pictures, "MAX_PICTURE_PIXELS", 1_000_000)

    [warning] = page(f'<img src="{embedded(data)}">').warnings

    assert warning.startswith(f"A picture {problem}")


@pytest.mark.parametrize("gap", ["", "\n"], ids=["on one line", "on several"])
def test_an_svg_drawing_in_markdown_is_drawn(gap):
    svg = gap.join(['<svg viewBox="0 0 200 100">', '<rect width="200" height="100" fill="blue"/>', "</svg>"])

    outline = outline_of(f"## Setup\n\nLay it out.\n\n{svg}\n<Blocker> stays.\n\n## Play\n\nGo.", "rules.md")

    assert texts(outline)["setup"] == "Lay it out.\n\n<Blocker> stays."
    assert Image.open(io.BytesIO(outline.pictures[0].data)).getpixel((9, 9)) == pytest.approx(
        (0, 0, 255), abs=9
    )


@pytest.mark.parametrize("inline", [True, False])
def test_an_svg_drawing_is_a_figure_without_the_files_that_it_names(inline, tmp_path):
    (path := tmp_path / "red.png").write_bytes(png(colour="red"))
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">'
        '<circle cx="100" cy="50" r="30" fill="blue"/>'
        f'<text x="5" y="15">Buoy</text><image href="{path}" width="200" height="100"/></svg>'
    )
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"

    outline = page(svg if inline else f'<img src="{address}" alt="Buoy">')

    assert figures(outline) == {"setup": [("", "Buoy")], "play": []}
    assert texts(outline)["setup"] == "Lay it out."
    assert Image.open(io.BytesIO(outline.pictures[0].data)).getpixel((200, 100)) == pytest.approx(
        (0, 0, 255), abs=9
    )


def drawing(points, crop=""):
    size = f'cx="{points * 12700}" cy="{points * 12700}"'
    return (
        '<w:r><w:drawing xmlns:d="urn:d" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/'
        f'relationships"><d:extent {size}/><d:docPr descr="A pond"/><d:blip r:embed="one"/>'
        f"{crop}</w:drawing></w:r>"
    )


def word_outline(body, picture):
    file = io.BytesIO(docx(body))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("word/media/a.png", picture)
        archive.writestr("word/_rels/document.xml.rels", '<R><L Id="one" Target="media/a.png"/></R>')
    return build_outline(read_document("rules.docx", file.getvalue()))


def test_a_word_file_has_figures_with_captions_and_icons():
    body = f"<w:p>{run('1.1 Pay ')}{drawing(12)}{run(' to sail.')}</w:p><w:p>{drawing(150)}</w:p>"
    body += paragraph("The board", '<w:pStyle w:val="Caption"/>') + paragraph("1.2 Go.")

    outline = word_outline(body, png())
    [code] = outline.icons

    assert texts(outline) == {"1.1": f"Pay {code} to sail.", "1.2": "Go."}
    assert figures(outline) == {"1.1": [("The board", "A pond")], "1.2": []}


OLDER_MARKUP = (
    '<w:r><w:pict xmlns:v="urn:v" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/'
    'relationships"><v:shape><v:imagedata r:id="one" cropleft=".5" cropbottom="16384f"/></v:shape>'
    "</w:pict></w:r>"
)


@pytest.mark.parametrize(
    "cropped",
    [
        drawing(150, '<d:srcRect l="50000" t="-900" b="25000"/>'),
        drawing(150, '<d:srcRect l="50%" b="25%"/>'),
        OLDER_MARKUP,
    ],
    ids=["usual", "strict", "older"],
)
def test_what_words_crop_hides_is_not_in_the_figure(cropped):
    picture = Image.new("RGB", (300, 200), "red")
    picture.paste("blue", (150, 0, 300, 150))
    picture.save(file := io.BytesIO(), "PNG")
    body = f"{paragraph('1.1 Sail.')}<w:p>{cropped}</w:p>{paragraph('1.2 Go.')}<w:p>{drawing(150)}</w:p>"

    part, whole = (Image.open(io.BytesIO(one.data)) for one in word_outline(body, file.getvalue()).pictures)

    assert (part.size, whole.size) == ((150, 150), (300, 200))
    assert part.getchannel("R").getextrema()[1] < 20


def test_a_picture_alone_in_a_word_tables_cell_is_an_icon_or_else_a_doubt():
    def table(points):
        cells = f"<w:tc><w:p>{drawing(points)}</w:p></w:tc><w:tc>{paragraph('2 points')}</w:tc>"
        return f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"

    outline = word_outline(paragraph("1.1 Score.") + table(12) + paragraph("1.2 Sail.") + table(150), png())
    [code], (small, large) = outline.icons, sections(outline).values()

    assert (small.text, small.doubts) == (f"Score.\n\n| {code} | 2 points |", [])
    assert (len(large.figures), [doubt[:20] for doubt in large.doubts]) == (1, ["A picture in a table"])


@pytest.mark.parametrize("title", ["", "# Pond Race\n\n"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_heading_over_only_a_picture_is_a_section(title, place):
    parts = ["## Setup\n\nLay it out.", "## Play\n\nGo."]
    parts.insert(place, f"## Scoring\n\n![The track]({embedded(png())})")

    outline = outline_of(title + "\n\n".join(parts), "rules.md")

    assert figures(outline) == {"setup": [], "play": [], "scoring": [("", "The track")]}
    assert (outline.roots[place].ref, outline.title) == ("scoring", title.strip("# \n"))


def test_a_title_over_a_picture_is_still_the_title():
    book = f"# Pond Race\n\n![]({embedded(png())})\n\n## Setup\n\nLay it out.\n\n## Play\n\nGo."

    outline = outline_of(book, "rules.md")

    assert (outline.title, list(sections(outline))) == ("Pond Race", ["setup", "play"])


def test_a_figure_stays_where_it_is_printed_when_another_section_names_it():
    board = f'![]({embedded(png())} "Figure 1: The board")'

    outline = outline_of(f"## Setup\n\nAs shown below.\n\n{board}\n\n## End\n\nSee Figure 1.", "rules.md")

    assert figures(outline) == {ref: [("Figure 1: The board", "")] for ref in ("setup", "end")}
