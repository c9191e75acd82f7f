"""What the admin's scripts do, on a phone, with no request to another site."""

import pytest
from playwright.sync_api import expect

from rulings.models import Submission
from tests.making import add_card, add_member, add_ruling, publish

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

RULES = {"1": ("Turns", ""), "1.1": "Draw one card at the start of your turn, before anything else happens."}


@pytest.fixture
def phone(page, live_server, game):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 375, "height": 700})
    add_member(game, "editor", "edith")
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Username").fill("edith")
    page.get_by_label("Password").fill("password")
    page.get_by_role("button", name="Log in").click()
    yield page
    assert [url for url in requested if not url.startswith((live_server.url, "data:"))] == []


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_the_tree_to_a_published_ruling(phone, game, book):
    publish(book, "2025", RULES)
    card = add_card(game, "Éclaireur", "It scouts ahead.")

    phone.locator("#content").get_by_role("link", name="Sections").click()
    phone.get_by_role("button", name="What is under 1").click()
    phone.get_by_role("link", name="Draw one card").click()
    phone.get_by_role("link", name="Add a ruling").click()
    phone.get_by_label("Answer").fill("It draws *first*.")
    phone.locator("#id_cards + .select2 input").press_sequentially("eclair")
    phone.locator(".select2-results").get_by_text("Éclaireur").click()

    expect(phone.locator("#preview .rs-text")).to_have_text([RULES["1.1"], "It scouts ahead."])
    expect(phone.locator("#preview em")).to_have_text("first")
    assert fits(phone)
    phone.get_by_role("button", name="Save and publish").click()
    expect(phone.locator("#result_list .rs-good")).to_have_text("In force")
    assert list(game.rulings.about(card).values_list("answer", flat=True)) == ["It draws *first*."]


def test_the_queue_is_cleared_in_bulk(phone, live_server, book):
    publish(book, "2025", RULES)
    add_ruling(book, cites="1.1")
    add_ruling(book, cites="1")
    publish(book, "2026", RULES | {"1.1": RULES["1.1"].replace("one card", "two cards")})

    phone.goto(f"{live_server.url}/admin/review/")
    phone.get_by_label("2 rulings").check()
    assert fits(phone)
    phone.get_by_role("button", name="All ticked are still correct").click()

    expect(phone.locator(".rs-empty h2")).to_have_text("Nothing to review")


def test_enter_decides_nothing_and_a_double_click_saves_once(phone, live_server, game):
    submission = Submission.objects.create(game=game, kind="ruling", text="I think so.")
    sent = []
    phone.on("request", lambda request: request.is_navigation_request() and sent.append(request.method))
    phone.goto(f"{live_server.url}/admin/rulings/submission/")

    phone.get_by_label(f"Choose submission {submission.pk}").check()
    phone.keyboard.press("Enter")
    phone.get_by_role("button", name="Edit first").click()
    expect(phone.get_by_label("Answer")).to_have_value("I think so.")
    phone.go_back()
    phone.get_by_role("button", name="Edit first").click()
    phone.get_by_role("button", name="Save and publish").dblclick()

    expect(phone.locator(".rs-empty h2")).to_have_text("Nothing is waiting")
    assert (sent.count("POST"), game.rulings.get().answer) == (3, "I think so.")
