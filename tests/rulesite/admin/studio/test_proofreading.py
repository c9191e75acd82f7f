"""Proofreading doubtful sections, and mending their figures."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus import pictures
from corpus.actions.authoring import start_next_edition
from corpus.actions.figures import describe_figure
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.admin.pages import admin_url
from corpus.models import Section
from rulings.actions.history import revert_item
from tests.editing import desk
from tests.making import add_game, publish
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
    sheet = editor.client.get(address := page.html.xpath("//*[@id='sheets']//img/@src")[0])
    assert (sheet["Content-Type"], sheet["Cache-Control"]) == ("image/webp", "private, max-age=86400")
    assert edition.source_id[:12] in address

    page = page.press("Save", text="Ships sail at noon.")
    assert heading(page) == "1.1 1 of 2 to proofread"
    page = page.press("Looks right y")
    assert heading(page) == "1.2 1 of 1 to proofread"
    assert "Nothing is waiting" in page.press("Looks right y", text="Rest in a port.").text

    assert list(edition.sections.values_list("text", "doubts"))[1:] == [
        ("Ships sail at noon.", []),
        ("Rest in a port.", []),
    ]


def test_a_copied_editions_doubts_are_checked_against_the_page_that_it_came_from(game, edition):
    page = desk(game).edit(start_next_edition(edition, "2026", by=OPERATOR), "proofread")

    [address] = page.html.xpath("//*[@id='sheets']//img/@src")
    assert address.startswith(admin_url(edition, "page", page=1))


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


@pytest.mark.parametrize("button", ["Save", "Remove"])
def test_every_button_saves_what_was_typed_for_all_the_figures(game, edition, button):
    section = edition.sections.get(ref="1.1")
    digests = [figure_on(section, colour) for colour in ("red", "green", "blue")]
    typed = {f"{digest}-description": str(n) for n, digest in enumerate(digests)}

    desk(game).edit(section, "figures").press(button, **typed)

    section.refresh_from_db()
    assert [figure["description"] for figure in section.figures] == ["0", "1", "2"][button == "Remove" :]


def test_saving_figures_again_after_a_conflict_keeps_the_other_editors_words(game, edition):
    section = edition.sections.get(ref="1.1")
    digest = figure_on(section)
    page = desk(game).edit(section, "figures")
    describe_figure(edition.sections.get(ref="1.1"), digest, by=OPERATOR, caption="Port", description="")
    figure_on(section, "red", caption="Reef")

    page = page.save(**{f"{digest}-description": "A quay"})
    assert "changed this section after you opened it" in page.text
    assert (page.value(f"{digest}-caption"), page.value(f"{digest}-description")) == ("Port", "A quay")
    page.save()

    section.refresh_from_db()
    assert [(one["caption"], one["description"]) for one in section.figures] == [
        ("Port", "A quay"),
        ("Reef", ""),
    ]


def test_a_figure_is_not_moved_to_a_heading_that_two_sections_share(game, book):
    edition = publish(book, "2025", {"setup": ("Setup", "Deal."), "1": ("End", "Stop."), "2": ("End", "Go.")})
    digest = figure_on(section := edition.sections.get(ref="setup"))

    page = desk(game).edit(section, "figures").save(**{f"{digest}-move_to": "End"})

    assert "Several sections have that name. Give one of these: 1, 2." in page.text


def test_a_section_that_is_cited_by_its_heading_is_named_once():
    headed, numbered = Section(ref="end-game", title="End Game"), Section(ref="2", label="2", title="End")

    assert (str(headed), str(numbered)) == ("End Game", "2 End")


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
    desk(game).share_login(page, live_server)
    page.goto(live_server.url + admin_url(edition, "proofread"))

    for keys in (["n"], ["p"], ["y"], ["e", "Control+End", "y", "Control+Enter"]):
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)

    assert page.get_by_text("Nothing is waiting to be proofread").is_visible()
    assert edition.sections.get(ref="1.2").text == "Rest in port.y"


@pytest.mark.slow
def test_choosing_a_picture_does_not_fill_in_its_caption(live_server, game, edition, page):
    desk(game).share_login(page, live_server)
    page.goto(live_server.url + admin_url(edition.sections.get(ref="1.1"), "figures"))

    page.set_input_files("[name=new-file]", {"name": "port.png", "mimeType": "image/png", "buffer": png()})
    with page.expect_navigation():
        page.get_by_role("button", name="Add it").click()

    assert [figure["caption"] for figure in edition.sections.get(ref="1.1").figures] == [""]
