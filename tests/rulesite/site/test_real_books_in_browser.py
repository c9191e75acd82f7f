import pytest

from tests.rulesite.site.fans import WIDTHS, Fan
from tests.sites import serving

pytestmark = pytest.mark.slow

SHOW_PAGES = "from corpus.models import Game; Game.objects.update(show_source_pages=True)"


@pytest.fixture(scope="module")
def site(tmp_path_factory, data):
    commands = [
        *(
            ("ingest", data / "mtg" / f"{day}.txt", "--game", "magic", "--effective", day)
            for day in ("2025-09-19", "2025-11-14")
        ),
        ("ingest", data / "nba" / "2025-26.pdf", "--game", "nba"),
        ("shell", "-c", SHOW_PAGES),
    ]
    with serving(tmp_path_factory.mktemp("real"), *commands) as site:
        yield site


@pytest.fixture(params=WIDTHS)
def fan(request, page, site):
    return Fan(page, site, request.param)


def test_magic_player_finds_trample_through_the_longest_chapter(fan, page):
    fan.open("/games/magic/")
    fan.go("Additional Rules")
    assert page.locator("*").count() < 1000
    fan.go("Keyword Abilities")
    assert page.locator("*").count() < 3000
    fan.go("702.19 Trample")

    page.get_by_role("link", name="510", exact=True).first.click()
    assert fan.text(".peek .title") == "510 Combat Damage Step"
    page.get_by_role("link", name="lethal damage").first.click()
    page.locator(".peek .title").get_by_text("Lethal Damage").wait_for()
    fan.look()


def test_magic_player_follows_an_old_link_and_sees_what_changed(fan):
    fan.open("/games/magic/rules/rules/2025-09-19/603.2f")
    wording = fan.text(".focus .prose")

    fan.go("This rule is now 603.2e")
    assert fan.text(".focus .prose") == wording
    fan.go("Changes", within=".tabs")
    fan.press("Compare")
    assert fan.text("h1") == "Changes from 2025-09-19 to 2025-11-14"
    fan.ask("702.19b")
    assert fan.text(".citation .prose").startswith("The controller of an attacking creature with trample")


def test_basketball_fan_asks_and_sees_the_printed_page(fan, page):
    fan.open("/games/nba/")
    fan.ask("How many minutes are overtime periods?")
    assert "All overtime periods of play will be five minutes." in fan.text(".citation mark")

    page.get_by_role("link", name="See page 21 as printed").first.click()
    page.wait_for_function("() => document.querySelector('.peek img')?.naturalWidth === 1400")
    fan.look()
    fan.go("page 21", within=".peek")
    fan.go("Rules", within=".tabs")
    fan.go("SHOT CLOCK")
    assert "24 seconds" in fan.text(".rule .prose")
