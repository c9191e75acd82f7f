"""An editor looks after cards' pictures."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.actions.card_pictures import hide_picture
from corpus.actors import OPERATOR
from corpus.admin.pages import admin_url
from corpus.models import Card
from tests.editing import address, desk
from tests.importing.scenes import ingest
from tests.making import add_card, add_game
from tests.picturing import picture_on, png, run_fetches, shown
from tests.rulesite.admin.studio.scenes import problems


@pytest.fixture
def card(game):
    return add_card(game, "Skiff", "Sails.")


def upload(page, data):
    return page.press("Upload", **{"upload-file": SimpleUploadedFile("skiff.png", data)})


def link(page, url):
    return page.press("Use this address", **{"link-address": url})


def panel(editor, card):
    return editor.edit(card).texts("//aside/section[h2='Picture']/p")[0]


def test_uploading_hiding_and_removing(game, editor, card):
    assert panel(editor, card) == "It has none."

    page = upload(editor.edit(card).follow("Add a picture"), png("red", (1000, 1400)))
    assert (page.messages, shown(game)) == (["Saved the picture."], {"skiff": "red"})
    assert game.pictures.get().height == 800
    [source] = editor.edit(card).html.xpath("//aside//img/@src")
    assert editor.client.get(source)["Content-Type"] == "image/webp"
    editor.edit(card).save(text="Sails far.")
    assert shown(game) == {"skiff": "red"}

    page = editor.edit(card).follow("Change the picture").press("Hide it")
    assert shown(game) == {"skiff": None}
    assert panel(editor, card) == "Hidden from readers. No import brings it back."
    page = page.press("Show it")
    assert shown(game) == {"skiff": "red"}
    page.press("follow imports")
    assert shown(game) == {"skiff": None}
    history = editor.edit(card, "history").text
    assert ("Hid the picture" in history, "(hidden)" in history) == (True, True)


def test_an_address_that_fails_says_why_and_can_be_fetched_again(game, editor, card, host):
    url = f"{host.url}/skiff.png"
    link(editor.edit(card, "picture"), url)
    assert panel(editor, card) == f"Waiting to be fetched from {url}"
    run_fetches()
    assert panel(editor, card).endswith("the server answered 404 Not Found.")

    host.files["/skiff.png"] = png("blue")
    editor.edit(card, "picture").press("Fetch it again")
    run_fetches()
    assert (panel(editor, card), shown(game)) == (f"Fetched from {url}", {"skiff": "blue"})

    editor.edit(card, "picture").press("follow imports")
    assert (panel(editor, card), shown(game)) == ("It has none.", {"skiff": None})


def test_it_says_when_fetching_is_off(editor, card, host, settings):
    settings.FETCH_PICTURES = False

    page = link(editor.edit(card, "picture"), f"{host.url}/red.png")
    run_fetches()

    assert page.of_class("rs-warning") == ["This site’s operator has turned fetching off."]
    assert "RULESITE_FETCH_PICTURES" in editor.act(Card, "fetch_pictures", [card]).messages[0]
    assert host.asked == []


def test_what_is_no_picture_or_no_web_address_is_refused(editor, card):
    page = editor.edit(card, "picture")

    assert problems(upload(page, b"<svg/>")) == [
        "skiff.png is damaged, or is not a PNG, JPEG, WebP or GIF picture."
    ]
    assert problems(page.press("Upload", **{"upload-file": None})) == ["This field is required."]
    assert problems(link(page, "ftp://127.0.0.1/skiff.png")) == ["Enter a valid URL."]
    assert Card.objects.get().version == 1


def test_a_picture_that_someone_else_has_just_given_is_shown_before_it_is_replaced(game, editor, card):
    page = editor.edit(card, "picture")
    picture_on(card, "blue")

    page = upload(page, png("red"))
    assert problems(page) == ["Someone else changed this card after you opened it."]
    assert shown(game) == {"skiff": "blue"}

    upload(page, png("red"))
    assert shown(game) == {"skiff": "red"}


def test_a_double_click_uploads_once(editor, card):
    page = editor.edit(card, "picture")
    first = upload(page, png())

    assert upload(page, png()).messages == [*first.messages, "It was sent twice, and counted once."]


def test_only_the_games_editors_change_it(game, card):
    contributor, stranger = desk(game, "contributor"), desk(add_game("other"))
    picture_on(card)
    hiding = {"buttons-version": card.version, "buttons-do": "hide"}

    assert panel(contributor, card) == "Uploaded."
    assert "Change the picture" not in contributor.edit(card).text
    assert [one.post(address(card, "picture"), **hiding).status for one in (contributor, stranger)] == [
        403,
        404,
    ]
    assert not Card.objects.get().hides_picture


def test_the_list_finds_cards_with_no_picture_and_fetches_them_again(game, editor, host):
    images = {"Ark": f"{host.url}/red.png", "Barge": f"{host.url}/late.png", "Cog": "cog.png", "Dory": ""}
    ingest("cards.csv", "name,text,image\n" + "".join(f"{n},It is {n}.,{url}\n" for n, url in images.items()))
    hide_picture(game.cards.get(name="Dory"), by=OPERATOR)
    run_fetches()

    def listed(which):
        return [row[0] for row in editor.open("corpus/card/", picture=which).rows]

    assert (listed("none"), listed("hidden"), listed("shown")) == (["Barge", "Cog"], ["Dory"], ["Ark"])
    assert panel(editor, game.cards.get(name="Cog")).endswith("names cog.png, which was missing or broken.")
    host.files["/late.png"] = png()
    page = editor.act(Card, "fetch_pictures", game.cards.filter(name__in=listed("none")))
    assert page.messages == ["1 picture of Skirmish will be fetched."]
    run_fetches()
    assert listed("none") == ["Cog"]


@pytest.mark.slow
def test_choosing_a_file_in_a_browser_uploads_it_without_an_error(live_server, game, editor, card, page):
    editor.share_login(page, live_server)
    page.goto(live_server.url + admin_url(card, "picture"))

    page.set_input_files("[type=file]", {"name": "skiff.png", "mimeType": "image/png", "buffer": png("red")})
    with page.expect_navigation():
        page.get_by_role("button", name="Upload").click()

    assert (page.errors, shown(game)) == ([], {"skiff": "red"})
