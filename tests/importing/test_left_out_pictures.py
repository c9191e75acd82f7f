"""An import says which pictures it left out."""

import base64
import io

import docx
import pytest

from importing.documents.readers import pictures, read_chapters, read_document
from tests.making import command
from tests.picturing import png

TOO_LARGE = "has over 0 million pixels, and was left out"
EMBEDDED = f'<img src="data:image/png;base64,{base64.b64encode(png()).decode()}">'


@pytest.fixture(autouse=True)
def low_limit(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PICTURE_PIXELS", 1)


def test_word_pictures_without_names_are_known_by_the_text_near_them():
    book = docx.Document()
    book.add_picture(io.BytesIO(png()))
    book.add_paragraph("1.1 Lay out the board.")
    book.add_picture(io.BytesIO(png()))
    book.add_paragraph("1.2 Sail.").add_run().add_picture(io.BytesIO(png()))
    book.save(file := io.BytesIO())

    assert read_document("rules.docx", file.getvalue()).warnings == [
        f"Each of these pictures {TOO_LARGE}: at the start, near “1.1 Lay out the board.”, near “1.2 Sail.”."
    ]


@pytest.mark.parametrize("markup", ["{}", "<table><tr><td>{}</td><td>2</td></tr></table>"])
def test_so_is_one_that_a_web_page_embeds(markup):
    page = f"<h2>Setup</h2><p>Lay it out.</p>{markup.format(EMBEDDED)}"

    assert read_document("rules.html", page.encode()).warnings == [
        f"A picture {TOO_LARGE}: near “Lay it out.”."
    ]


def test_neither_missing_pictures_nor_a_short_alt_text_hide_an_oversize_one():
    text = "".join(f"![]({number}.png)\n\n" for number in range(52)) + "See ![map](map.png) first."

    document = read_chapters([("rules.md", text.encode())], pictures=[("map.png", png())])
    missing, oversize = document.warnings

    assert missing.endswith("“48.png”, “49.png”, and 2 more.")
    assert oversize == f"The picture “map” {TOO_LARGE}."
    assert document.lines[-1].text == "See [map] first."


def test_each_card_picture_is_named_as_its_list_names_it(game, tmp_path, monkeypatch):
    monkeypatch.setattr("corpus.pictures.MAX_UPLOAD_PIXELS", 1)
    monkeypatch.chdir(tmp_path)
    rows = [f"Boat {number},Sails.,{number}.png" for number in range(12)]
    (tmp_path / "cards.csv").write_text("\n".join(["name,text,image", *rows]))
    for number in range(12):
        (tmp_path / f"{number}.png").write_bytes(png())

    printed = command("ingest", "cards.csv", "--game", game.slug, "--kind", "cards")

    assert all(f"Boat {n} did not get its picture: {n}.png has over" in printed for n in range(12))
