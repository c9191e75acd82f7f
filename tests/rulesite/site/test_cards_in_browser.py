import pytest

from tests.picturing import png
from tests.rulesite.site.fans import Fan
from tests.sites import serving

pytestmark = pytest.mark.slow

CARDS = """code,name,type,xp,guild,text,image
401,Long Oar,Tool,0,Rower,Move 1 more square.,401.png
402,Long Oar,Tool,3,Rower,Move 2 more squares.,402.png
403,Eel Trap,Tool,3,Fisher,Catch one shell at dusk.,
"""
RULINGS = """card,question,answer
Long Oar (3),May it move me backwards?,"Yes, both squares."
Long Oar (0),May I use it twice?,No.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    (files / "cards.csv").write_text(CARDS)
    (files / "rulings.csv").write_text(RULINGS)
    for code, colour in ((401, "teal"), (402, "maroon")):
        (files / f"{code}.png").write_bytes(png(colour, (500, 700)))
    with serving(tmp_path_factory.mktemp("site"), ("ingest", files, "--game", "tides")) as site:
        yield site


def test_a_fan_finds_a_namesake_by_filter_and_reads_its_rulings(page, site):
    fan = Fan(page, site, 375)
    fan.open("/games/tides/cards/")

    page.get_by_text("Filter and sort").click()
    page.get_by_label("XP").first.select_option("3")
    page.get_by_label("Guild").first.select_option("Rower")
    fan.press("Filter")
    assert page.locator(".tiles b").all_inner_texts() == ["Long Oar (3)"]
    fan.go("Long Oar (3)")

    assert page.locator(".ruling .prose").all_inner_texts() == ["Yes, both squares."]
    assert (
        page.locator(".card-picture img").evaluate(
            "picture => picture.decode().then(() => picture.naturalWidth)"
        )
        == 500
    )
    fan.go("Long Oar (0)")
    assert fan.text(".ruling .question") == "May I use it twice?"
