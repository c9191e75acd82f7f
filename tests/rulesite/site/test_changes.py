import pytest
from lxml import etree

from tests.making import add_card, add_erratum, add_ruling, lineage, publish

ATOM = {"a": "http://www.w3.org/2005/Atom"}
SHIPS = "Each player starts the game with {} ships in the harbour."


@pytest.fixture(autouse=True)
def editions(book):
    publish(book, "2024", {"1.1": SHIPS.format("two"), "1.2": "Draw a card."}, "2024-01-01")
    publish(
        book, "2025", {"1.1": SHIPS.format("three"), "1.2": "Untap.", "1.3": "Draw a card."}, "2025-01-01"
    )


def test_diff_marks_words_and_folds_renumberings_away(read):
    page = read("changes/").submit("form.compare")

    assert page.texts(".change .meta") == ["1.1 Reworded", "1.2 Added"]
    assert (page.texts("del"), page.texts("ins")) == (["two"], ["three"])
    assert page.follow("Show 1 renumbering").texts(".change .meta")[-1] == "1.3 Renumbered was 1.2"


def test_diff_of_a_long_list_leaves_out_most_of_what_is_the_same(book, read):
    kinds = [f"Kind{number}" for number in range(300)]
    publish(book, "a", {"1.1": ", ".join(kinds)}, "2025-02-01")
    publish(book, "b", {"1.1": ", ".join([*kinds, "Newt"])}, "2025-03-01")

    text = read("changes/rules/").text(".redline")

    assert "Kind150" not in text and "[…]" in text and text.endswith("Kind299, Newt")


def test_history_follows_a_rule_through_its_numbers(read):
    page = read("rules/rules/2024/1.2").follow("History")

    assert page.texts(".change .title") == ["1.3", "1.2"]
    assert page.texts(".change .badge") == ["Renumbered", "In force", "First printed"]


def test_feed_lists_the_newest_first_with_absolute_links(book, client):
    ruling = add_ruling(book, "1.3", question="Must I\x0b draw?", answer="<b>Yes</b>", date="2025-02-01")
    erratum = add_erratum(lineage(book, "1.1"), "three", "four", "2025-03-01", "2025-04-01")

    feed = etree.fromstring(client.get("/games/skirmish/feed.atom").content)

    entries = [
        (entry.findtext("a:title", namespaces=ATOM), entry.find("a:link", ATOM).get("href"))
        for entry in feed.findall("a:entry", ATOM)
    ]
    home = "http://testserver/games/skirmish"
    assert entries == [
        ("Erratum revoked: 1.1", f"{home}/errata/{erratum.pk}/"),
        ("Erratum: 1.1", f"{home}/errata/{erratum.pk}/"),
        ("Ruling: Must I draw?", f"{home}/rulings/{ruling.pk}/"),
        ("Edition: Rules, 2025", f"{home}/changes/rules/?from=2024&to=2025"),
        ("Edition: Rules, 2024", f"{home}/rules/rules/2024/"),
    ]
    assert "&lt;b&gt;Yes&lt;/b&gt;" in feed.xpath("//a:summary/text()", namespaces=ATOM)
    assert len(set(feed.xpath("a:entry/a:id/text()", namespaces=ATOM))) == 5


def test_sitemap_lists_what_is_in_force_and_all_of_it_opens(book, client):
    add_card(book.game, "Heron & Co")
    assert "Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").text

    [sitemap] = etree.fromstring(client.get("/sitemap.xml").content).xpath("//*[local-name()='loc']/text()")
    addresses = etree.fromstring(client.get(sitemap).content).xpath("//*[local-name()='loc']/text()")

    assert [address.removeprefix("http://testserver/games/skirmish/") for address in addresses] == [
        "",
        "rules/rules/2025/",
        *(f"rules/rules/2025/1.{number}" for number in (1, 2, 3)),
        "cards/heron-co",
    ]
    assert {client.get(address).status_code for address in addresses} == {200}
