import pytest

from tests.browsing import PATIENCE
from tests.rulesite.site.fans import WIDTHS, Fan
from tests.sites import serving

pytestmark = pytest.mark.slow

CORE = "/games/saltwind/rules/core/second-edition"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo")) as site:
        yield site


@pytest.fixture(params=WIDTHS)
def fan(request, page, site):
    """The phone is in dark mode, so that both sets of colours are checked."""
    page.emulate_media(color_scheme="dark" if request.param == WIDTHS[0] else "light")
    return Fan(page, site, request.param)


def test_fan_asks_rates_shares_and_follows_up(fan, page):
    fan.open("/")
    page.select_option("select", "chess")
    fan.ask("Can I castle while in check?")
    assert fan.text(".citation mark").startswith("A player may not castle while the king is in check")

    page.get_by_text("How this was found").click()
    assert page.locator(".trace li").first.is_visible()
    page.get_by_role("link", name="Link to share").click()
    assert fan.clipboard() == page.url
    page.get_by_role("button", name="No", exact=True).click()
    page.get_by_label("What was wrong?").fill("Too long")
    page.keyboard.press("Enter")
    page.get_by_text("The editors will see that").wait_for()

    page.get_by_label("Ask a follow-up").fill("1.2")
    page.keyboard.press("Enter")
    assert fan.text(".answer + .answer .citation .prose").startswith("White moves first.")
    assert page.locator(".follow-up").count() == 1
    fan.look()


def test_fan_reads_a_chapter_with_its_errata_and_references(fan, page):
    fan.open("/games/saltwind/")
    fan.go("Cards and Keywords")

    page.get_by_text("see the printed wording").click()
    assert "at most five ships" in fan.text(".printed .prose")
    page.locator("a.xref").first.click()
    assert fan.text(".peek .prose") == "A ship cannot go on a voyage in the turn in which it was played."
    fan.look()
    page.get_by_role("button", name="Copy citation 6.1").click()
    assert fan.clipboard().splitlines() == [
        "“A ship stays in play until it sinks. You may have at most six ships in play.”",
        "Saltwind, Core Rules (Second edition), 6.1, as corrected by the erratum of Aug. 1, 2025",
        f"{fan.root}{CORE}/6.1",
    ]

    fan.go("6.1")
    fan.go("Suggest a ruling")
    page.get_by_label("The ruling that you suggest").fill("Sunk ships do not count.")
    fan.press("Send to the editors")
    assert fan.text("h1") == "Thank you"


def test_unticked_book_is_remembered_without_asking(fan, page):
    fan.open("/games/saltwind/")
    with page.expect_response("**/suggestions?*"):
        page.get_by_label("Tournament Rules").uncheck()

    fan.open(f"{CORE}/1")
    fan.ask("1.2")

    assert fan.text(".citation .prose") == "The first player to have 10 cargo wins the game."


def test_every_other_page_is_sound(fan):
    fan.open("/games/saltwind/cards/")
    fan.go("Iron Heron")
    fan.go("Rulings", within=".tabs")
    fan.go("Link to this ruling")
    fan.go("Glossary", within=".tabs")
    fan.go("Swift")
    fan.go("Search for this term")
    fan.go("Rules", within=".tabs")
    fan.go("First edition")
    fan.go("Changes", within=".tabs")
    for tab in ("Errata", "Bans", "Patch notes"):
        fan.go(tab, within=".chips")
    fan.go("The second edition")
    fan.open("/games/saltwind/changes/core/?renumberings=1")
    fan.go("5.3")
    fan.go("History")
    fan.ask("1.2")
    fan.ask("Who won the cup in 1998?")
    fan.open("/games/saltwind/qr/?as_of=2025-01-01")


def test_keyboard_alone_is_enough(fan, page):
    keys = page.keyboard
    fan.open("/games/saltwind/")
    keys.press("/")
    keys.insert_text("6.4")  # at once, so that no reply to a part of it can replace the list later
    page.get_by_role("option").wait_for()
    keys.press("ArrowDown")
    fan.look()
    with page.expect_navigation():
        keys.press("Enter")
    assert page.url.endswith(f"{CORE}/6.4")

    keys.press("Tab")
    assert fan.text(":focus") == "Skip to the content"
    keys.press("Enter")
    fan.tab_to("button.copy")
    keys.press("Enter")
    assert fan.clipboard().endswith("/6.4")
    fan.tab_to("a.xref")
    keys.press("Enter")
    page.locator(".peek:focus").wait_for()
    fan.tab_to(".peek summary")
    keys.press("Enter")
    assert "cited as 4.2" in fan.text(".peek .ruling")
    keys.press("Escape")
    assert (page.locator(".peek").count(), fan.text(":focus")) == (0, "4.3")


def test_site_works_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False, base_url=site.url) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto("/")
        page.select_option("select", "saltwind")
        page.fill("#q", "6.4")
        page.keyboard.press("Enter")
        page.locator("a.xref").click()

        page.wait_for_url(f"**{CORE}/4.3")
        assert not page.get_by_text("Copy citation").is_visible()


def test_printed_chapter_has_its_text_and_attribution_but_no_controls(page, site):
    page.goto(f"{site.url}{CORE}/6")
    page.emulate_media(media="print")

    assert page.locator(":is(form, button, .tabs, .sidebar):visible").count() == 0
    assert page.get_by_text("invented for the Rulesite demo").is_visible()
    assert page.locator(".rule:visible").count() == 5
