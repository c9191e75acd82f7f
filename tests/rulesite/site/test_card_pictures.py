"""Where readers see a card's picture."""

import pytest

from corpus.actions.card_pictures import hide_picture, link_picture
from corpus.actors import OPERATOR
from tests.importing.scenes import change
from tests.making import add_card, add_member, add_ruling, publish
from tests.picturing import opened, png, run_fetches


@pytest.fixture
def card(book, host):
    publish(book, "2026", {"1": "Boats sail at dawn."})
    card = add_card(book.game, "Skiff", "It carries two nets.")
    host.files["/skiff.png"] = png("red", (500, 700))
    link_picture(card, f"{host.url}/skiff.png", by=OPERATOR)
    return card


def pictures(page):
    return [image.get("src") for image in page.all("img")]


def test_it_shows_wherever_the_card_does_as_the_sites_own_copy(book, card, read, peek, client, host):
    ruling = add_ruling(book, cards=[card], question="May it sail twice?")

    def everywhere():
        urls = "cards/skiff", "cards/", f"rulings/{ruling.pk}/", "search?q=carries+nets&kind=card"
        asked = read("ask?q=What+does+Skiff+do")
        pages = [*map(read, urls), asked, peek("cards/skiff"), peek("suggestions?q=ski")]
        assert [(page.status, host.url in page.response.text) for page in pages] == [(200, False)] * 7
        return list(map(pictures, pages))

    assert everywhere() == [[]] * 7
    run_fetches()
    card.refresh_from_db()
    url = f"/games/skirmish/card-pictures/{card.shown_picture}.webp"

    assert everywhere() == [[url]] + [[f"{url}?size=small"]] * 6
    assert client.get("/api/v1/games/skirmish/cards/skiff").json()["image_url"].endswith(url)
    assert [opened(client.get(url, query).content).size for query in ({}, {"size": "small"})] == [
        (500, 700),
        (200, 280),
    ]

    hide_picture(card, by=OPERATOR)
    assert everywhere() == [[]] * 7
    assert [client.get(url, query).status_code for query in ({}, {"size": "small"})] == [404, 404]


def test_a_members_only_game_shows_it_to_members_alone(game, card, read, client):
    run_fetches()
    [url] = pictures(read("cards/"))
    assert client.get(url).status_code == 200

    change(game, visibility="members")

    assert client.get(url).status_code == 404
    client.force_login(add_member(game, "contributor"))
    response = client.get(url)
    assert (response.status_code, "private" in response["Cache-Control"]) == (200, True)
