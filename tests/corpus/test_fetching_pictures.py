"""Cards' pictures that are at an address."""

import pytest

from corpus import fetching_pictures
from corpus.actions.card_pictures import fetch_again, hide_picture, link_picture, use_listed_picture
from corpus.actions.games import delete_game
from corpus.actions.items import delete_item
from corpus.actors import OPERATOR
from corpus.models import Game, Job, Picture, Printing
from tests.importing.scenes import change, ingest, plan, undo
from tests.making import add_card, command
from tests.picturing import picture_on, png, run_fetches, shown


@pytest.fixture
def listing(game, host):
    """Imports a card for each of the host's files, with ids from 1."""

    def listing(*names):
        rows = [f"{n},Boat {n},Holds {n} nets.,{host.url}/{name}.png\n" for n, name in enumerate(names, 1)]
        return ingest("cards.csv", "".join(["id,name,text,image\n", *rows]))

    return listing


def test_each_address_is_fetched_once_and_after_the_import(game, host, listing):
    [note] = listing("red", "blue", "red").warnings
    assert ("fetched in the background" in note, host.asked) == (True, [])

    run_fetches()
    again = listing("red", "blue", "red")
    assert (plan(again), again.warnings) == ([], [])
    change(game.cards.get(code="1"), text="Holds more.")
    run_fetches(hours_later=24)

    assert shown(game) == {"1": "red", "2": "blue", "3": "red"}
    assert host.asked == ["/red.png", "/blue.png"]
    assert not Job.objects.filter(name=fetching_pictures.FETCH).exists()


def test_a_new_address_replaces_the_picture_until_it_is_undone(game, host, listing):
    listing("red")
    run_fetches()
    listing("blue")
    assert shown(game) == {"1": "red"}
    run_fetches()
    assert shown(game) == {"1": "blue"}

    undo()
    run_fetches()
    assert shown(game) == {"1": "red"}
    undo()
    assert shown(game) == {}
    listing("red")
    run_fetches()

    assert (shown(game), host.asked) == ({"1": "red"}, ["/red.png", "/blue.png"])


def test_an_import_that_is_undone_at_once_fetches_nothing(host, listing):
    listing("red")
    undo()
    run_fetches()

    assert host.asked == []


def test_missing_and_broken_pictures_are_asked_for_once_and_hold_nothing_up(game, host, listing):
    host.files["/page.png"] = b"<html>Log in</html>"
    listing("page", *"abcdef", "red")

    run_fetches()
    assert shown(game)["8"] == "red"
    run_fetches(hours_later=24)

    assert len(host.asked) == 8
    assert [one.error for one in game.picture_addresses.order_by("pk")[:2]] == [
        f"The file at {host.url}/page.png is damaged, or is not a PNG, JPEG, WebP or GIF picture.",
        f"Could not fetch {host.url}/a.png: the server answered 404 Not Found.",
    ]


def test_a_failure_is_tried_twice_more_and_then_only_at_an_editors_wish(game, host, listing):
    host.files["/red.png"] = 503
    listing("red")
    asked = []
    for hours in (0, 0.1, 0.1, 5, 2, 100):
        run_fetches(hours)
        asked.append(len(host.asked))
    assert asked == [1, 1, 2, 2, 3, 3]

    host.files["/red.png"] = png("red")
    fetch_again(game, game.cards.all(), by=OPERATOR)
    run_fetches()

    assert (shown(game), game.picture_addresses.get().error) == ({"1": "red"}, "")


@pytest.mark.parametrize(("status", "requests"), [(500, 5), (429, 1)])
def test_a_host_in_trouble_is_left_alone_for_a_while(game, host, listing, status, requests):
    host.files = {f"/{name}.png": status for name in "abcdefgh"}
    listing(*"abcdefgh")
    run_fetches()
    assert len(host.asked) == requests

    host.files = dict.fromkeys(host.files, png("red"))
    run_fetches(hours_later=1)

    assert set(shown(game).values()) == {"red"}


def test_a_long_list_is_fetched_in_turns_with_a_pause_after_each(game, listing, monkeypatch):
    class Clock:
        now = 0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    monkeypatch.setattr(fetching_pictures, "time", Clock())
    monkeypatch.setattr(fetching_pictures, "PAUSE", fetching_pictures.TURN / 2)
    listing("red", "blue", "green")

    fetching_pictures.fetch_pictures(game.pk)
    assert shown(game) == {"1": "red", "2": "blue", "3": None}
    run_fetches()
    assert shown(game)["3"] == "green"


def test_a_private_address_is_refused_unless_the_operator_allows_it(game, host, listing, settings):
    settings.FETCH_ALLOW = []
    listing("red")
    run_fetches()

    assert host.asked == []
    assert "is a private address" in game.picture_addresses.get().error


def test_with_fetching_off_nothing_is_asked_and_what_was_fetched_stays(game, host, listing, settings):
    listing("red")
    run_fetches()
    settings.FETCH_PICTURES = False

    listing("red", "blue", "red")
    run_fetches()

    assert (shown(game), host.asked) == ({"1": "red", "2": None, "3": "red"}, ["/red.png"])


def test_a_list_at_an_address_has_its_pictures_beside_it(game, host):
    host.files["/lists/cards.csv"] = b"id,name,text,image\n1,Skiff,Sails.,../red.png\n"

    command("ingest", f"{host.url}/lists/cards.csv", "--game", game.slug)
    run_fetches()

    assert shown(game) == {"1": "red"}


def test_nothing_is_fetched_for_a_card_that_has_a_file_or_hides_its_picture(game, host, listing):
    listing("red", "blue")
    picture_on(game.cards.get(code="1"), "yellow")
    hide_picture(game.cards.get(code="2"), by=OPERATOR)
    run_fetches()
    assert (shown(game), host.asked) == ({"1": "yellow", "2": None}, [])

    use_listed_picture(game.cards.get(code="1"), by=OPERATOR)
    hide_picture(game.cards.get(code="2"), by=OPERATOR, hidden=False)
    run_fetches()

    assert shown(game) == {"1": "red", "2": "blue"}


def test_an_editors_address_wins_and_one_that_fails_loses_no_picture(game, host, listing):
    listing("red")
    picture_on(game.cards.get(), "yellow")
    seen = []
    for name in ("typo", "blue"):
        link_picture(game.cards.get(), f"{host.url}/{name}.png", by=OPERATOR)
        listing("green")
        run_fetches()
        seen.append(shown(game)["1"])

    assert (seen, host.asked) == (["yellow", "blue"], ["/typo.png", "/blue.png"])


def test_a_picture_goes_with_the_printing_that_gave_its_address(game, listing):
    listing("red")
    run_fetches()

    delete_item(Printing.objects.get(), by=OPERATOR)
    run_fetches()

    assert shown(game) == {"1": None}


def test_an_export_brings_what_was_fetched_and_the_new_site_fetches_only_the_rest(
    game, host, listing, tmp_path
):
    listing("red")
    run_fetches()
    listing("red", "blue")
    command("export", tmp_path / "out", "--game", game.slug)
    delete_game(game, by=OPERATOR)
    assert not Picture.objects.exists()

    command("ingest", tmp_path / "out")
    assert shown(Game.objects.get()) == {"1": "red", "2": None}
    run_fetches()
    command("ingest", tmp_path / "out")
    run_fetches()

    assert (shown(Game.objects.get()), host.asked) == ({"1": "red", "2": "blue"}, ["/red.png", "/blue.png"])


def test_a_backup_holds_the_pictures_and_what_is_yet_to_be_fetched(
    transactional_db, game, host, listing, tmp_path
):
    listing("red")
    run_fetches()
    listing("red", "blue")
    picture_on(add_card(game, "Raft"), "yellow")
    command("backup", tmp_path / "site.zip")
    delete_game(game, by=OPERATOR)

    command("restore", tmp_path / "site.zip", "--replace")
    run_fetches()

    assert shown(Game.objects.get()) == {"1": "red", "2": "blue", "raft": "yellow"}
    assert host.asked == ["/red.png", "/blue.png"]
