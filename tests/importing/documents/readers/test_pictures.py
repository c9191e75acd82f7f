import base64
import io
import zipfile

import pytest
from PIL import Image

from importing.documents.outline import build_outline
from importing.documents.readers import pictures, read_chapters, read_document
from tests.importing.documents.outline.importing import outline_of, sections, texts
from tests.importing.documents.readers.test_word import docx, paragraph, run


def png(width=300, height=200, colour="teal"):
    Image.new("RGB", (width, height), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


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
    coin = f'<img src="{embedded(png(20, 20))}">'

    outline = page(f'<p>Pay {coin} or {coin}.</p><img src="{embedded(png(600, 4))}">')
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
    [(png(1500, 1000), "has over 1 million pixels"), (png()[:60], "is damaged")],
    ids=["large", "cut"],
)
def test_a_picture_that_cannot_be_used_is_left_out_with_the_reason(monkeypatch, data, problem):
    monkeypatch.setattr(pictures, "MAX_PICTURE_PIXELS", 1_000_000)

    [warning] = page(f'<img src="{embedded(data)}">').warnings

    assert warning.startswith(f"A picture {problem}")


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


def drawing(points):
    size = f'cx="{points * 12700}" cy="{points * 12700}"'
    return (
        '<w:r><w:drawing xmlns:d="urn:d" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/'
        f'relationships"><d:extent {size}/><d:docPr descr="A pond"/><d:blip r:embed="one"/></w:drawing></w:r>'
    )


def test_a_word_file_has_figures_with_captions_and_icons():
    body = f"<w:p>{run('1.1 Pay ')}{drawing(12)}{run(' to sail.')}</w:p><w:p>{drawing(150)}</w:p>"
    file = io.BytesIO(
        docx(body + paragraph("The board", '<w:pStyle w:val="Caption"/>') + paragraph("1.2 Go."))
    )
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("word/media/a.png", png())
        archive.writestr("word/_rels/document.xml.rels", '<R><L Id="one" Target="media/a.png"/></R>')

    outline = build_outline(read_document("rules.docx", file.getvalue()))
    [code] = outline.icons

    assert texts(outline) == {"1.1": f"Pay {code} to sail.", "1.2": "Go."}
    assert figures(outline) == {"1.1": [("The board", "A pond")], "1.2": []}
