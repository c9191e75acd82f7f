"""Proofreading doubtful sections, and mending their figures."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus import pictures
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.admin.pages import admin_url
from rulings.actions.history import revert_item
from tests.editing import desk
from tests.making import add_game
from tests.picturing import doubt, figure_on, png, printed_edition


@pytest.fixture
def edition(book):
    edition = printed_edition(book)
    doubt(edition, "1.1", "1.2")
    return edition


def heading(page):
    return page.texts("//h3[contains(@class, 'rs-question')]")[0]


def test_an_editor_steps_through_the_doubts_beside_the_printed_page(game, edition):
    editor = desk(game)
    page = editor.open("").follow(f"Proofread 2 sections of {edition}")
    assert heading(page) == "1.1 1 of 2 to proofread"
    assert "Words may be missing" in page.text
    assert editor.client.get(page.html.xpath("//*[@id='sheets']//img/@src")[0])["Content-Type"] == "image/png"

    page = page.press("Save", text="Ships sail at noon.")
    assert heading(page) == "1.1 1 of 2 to proofread"
    page = page.press("Looks right y")
    assert heading(page) == "1.2 1 of 1 to proofread"
    assert "Nothing is waiting" in page.press("Looks right y", text="Rest in a port.").text

    assert list(edition.sections.values_list("text", "doubts"))[1:] == [
        ("Ships sail at noon.", []),
        ("Rest in a port.", []),
    ]


def test_a_mend_leads_back_to_proofreading(game, edition):
    page = desk(game).edit(edition, "proofread").follow("Next n")

    assert heading(page.follow("Merge m").press("Merge into 1.1")) == "1.1 1 of 1 to proofread"


def test_nobody_vouches_for_a_wording_that_they_have_not_seen(game, edition):
    page = desk(game).edit(edition, "proofread")
    section = edition.sections.get(ref="1.1")
    section.text = "Ships sail at midnight."
    save_item(section, by=OPERATOR)

    page = page.press("Looks right y", text="Ships sail at noon.")

    section.refresh_from_db()
    assert (section.text, len(section.doubts)) == ("Ships sail at midnight.", 1)
    assert "Ships sail at midnight." in page.text
    assert page.value("text") == "Ships sail at noon."


def test_only_those_who_may_change_an_edition_proofread_it_or_change_its_figures(game, edition):
    section = edition.sections.get(ref="1.1")
    picture = admin_url(game, "picture", digest=figure_on(section))
    urls = [admin_url(edition, "proofread"), admin_url(section, "figures")]
    contributor, stranger = desk(game, "contributor"), desk(add_game("other"), "owner")

    assert [contributor.client.post(url).status_code for url in urls] == [403, 403]
    for url in [*urls, picture, admin_url(edition, "page", page=1)]:
        assert stranger.client.get(url).status_code == 404, url


def test_an_editor_adds_describes_moves_and_removes_a_figure(game, edition):
    editor, (first, second) = desk(game), edition.sections.all()[1:]

    def figures():
        return [
            [(one["caption"], one["description"]) for one in s.figures] for s in edition.sections.all()[1:]
        ]

    upload = {"new-file": SimpleUploadedFile("port.png", png(size=(2800, 1400))), "new-caption": "Port"}
    page = editor.edit(first).follow("Figures").press("Add it", **upload)
    picture = game.pictures.get()
    assert (picture.width, picture.height, figures()) == (1400, 700, [[("Port", "")], []])

    page.save(**{f"{picture.digest}-description": "A quay", f"{picture.digest}-move_to": "9.9"})
    assert figures() == [[("Port", "")], []]
    page.save(**{f"{picture.digest}-description": "A quay", f"{picture.digest}-move_to": "1.2"})
    assert figures() == [[], [("Port", "A quay")]]

    editor.edit(second, "figures").press("Remove")
    assert figures() == [[], []]
    second.refresh_from_db()
    revert_item(second, second.history.all()[1].history_id, by=OPERATOR)
    assert figures() == [[], [("Port", "A quay")]]


@pytest.mark.parametrize(
    "data, problem",
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "or is not a PNG"),
        (png()[:-60], "is damaged"),
        (png(size=(1001, 1000)), "million pixels"),
        (png() + bytes(2**20), "is over 1 MB"),
    ],
    ids=["drawing", "cut short", "pixels", "bytes"],
)
def test_a_bad_picture_is_refused(game, edition, monkeypatch, data, problem):
    monkeypatch.setattr(pictures, "MAX_UPLOAD_PIXELS", 10**6)
    monkeypatch.setattr(pictures, "MAX_UPLOAD_BYTES", 2**20)
    page = desk(game).edit(edition.sections.first(), "figures")

    page = page.press("Add it", **{"new-file": SimpleUploadedFile("bad.png", data)})

    assert problem in page.text
    assert not game.pictures.exists()


@pytest.mark.slow
def test_proofreading_by_keyboard(live_server, game, edition, page):
    session = desk(game).client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(live_server.url + admin_url(edition, "proofread"))

    for keys in (["n"], ["p"], ["y"], ["e", "Control+End", "y", "Control+Enter"]):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)

    assert page.get_by_text("Nothing is waiting to be proofread").is_visible()
    assert edition.sections.get(ref="1.2").text == "Rest in port.y"
