import pytest

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.models import Format, Legality, Printing, Symbol
from rulings.actions.rulings import supersede_ruling, withdraw_ruling
from tests.making import add_book, add_card, add_erratum, add_ruling, day, lineage, publish


def test_every_printing_shows_the_erratum_and_the_rulings(book, read):
    card = add_card(book.game, "Heron", "Deal 1 damage.", code="A/01")
    add_erratum(card, "1 damage", "2 damage", "2025-01-01")
    add_ruling(book, cards=[card], date="2025-02-01")
    save_item(Printing(card=card, code="B-77", set_name="Reprints"), by=OPERATOR)

    for page in (read("cards/").follow("Heron"), read("cards/B-77")):
        assert page.text(".card .prose.large") == "Deal 2 damage."
        assert page.text(".printed .prose") == "Deal 1 damage."
        assert page.text(".ruling .prose") == "Yes, it does."
        assert page.text(".ruling time") == "Feb. 1, 2025"


def test_symbols_get_their_glyph_and_meaning_and_unknown_ones_stay(game, read):
    save_item(Symbol(game=game, code="{E}", glyph="↷", meaning="exhaust"), by=OPERATOR)
    add_card(game, "Heron", "{E}, {T}: <Repair: 1>")

    page = read("cards/heron")

    assert page.text(".card .prose") == "↷, {T}: <Repair: 1>"
    assert page.all(".card .prose .symbol")[0].get("aria-label") == "exhaust"
    assert page.text(".legend") == "↷ {E} exhaust"


def test_name_that_two_cards_share_offers_both(game, read):
    add_card(game, "Heron", code="A-1", type_line="Ship")
    add_card(game, "Heron", "It flies.", code="A-2", type_line="Bird")

    assert read("cards/Heron").follow("Heron (Bird)").text(".card .prose") == "It flies."
    assert read("cards/").texts(".tiles b") == ["Heron (Ship)", "Heron (Bird)"]


def test_bans_are_listed_and_filtered(game, read):
    open_play, duel = (save_item(Format(game=game, name=name, slug=name), by=OPERATOR) for name in "ab")
    heron, tide = add_card(game, "Heron"), add_card(game, "Tide")
    for card, format, status, start in [
        (heron, open_play, "banned", "2024-01-01"),
        (heron, open_play, "legal", "2025-01-01"),
        (tide, duel, "banned", "2025-01-01"),
    ]:
        entry = Legality(game=game, card=card, format=format, status=status, effective_date=day(start))
        save_item(entry, by=OPERATOR)

    assert read("bans/").submit("main form", status="banned").texts(".news .title") == ["Tide"]
    assert read("bans/?status=banned&as_of=2024-06-01").texts(".news .title") == ["Heron"]
    card = read("cards/heron")
    assert card.texts(".legality li") == ["Legal a From Jan. 1, 2025"]
    assert "Nothing is on record for the other formats." in card.text()
    assert card.follow("History").texts(".news .badge") == ["Banned", "Past", "Legal"]


def test_superseded_ruling_says_what_replaced_it(book, read):
    publish(book, "1", {"1.1": "Ships may retreat."})
    old = add_ruling(book, "1.1", answer="A retreat is free.", date="2024-01-01")
    new = add_ruling(book, "1.1", answer="A retreat costs one wind.", date="2025-01-01")
    supersede_ruling(old, new, by=OPERATOR)

    page = read(f"rulings/{old.pk}/")

    assert page.text(".notice").startswith("This ruling has been superseded")
    assert page.follow("that replaced it").url == f"/games/skirmish/rulings/{new.pk}/"
    for url in ("rulings/", "rules/rules/1/1.1", "search?q=retreat", "ask?q=1.1", "changes/"):
        text = read(url).text()
        assert ("is free" in text, "costs one wind" in text) == (False, True), url

    new.refresh_from_db()
    withdraw_ruling(new, by=OPERATOR)
    assert "costs one wind" not in read(f"rulings/{old.pk}/").text()


def test_ruling_shows_its_authority_and_credits_its_source(book, read):
    add_ruling(
        book, answer="**Yes.**", authority="official", source_name="FAQ", source_url="https://a.example/"
    )
    add_ruling(book, answer="Probably.")

    page = read("rulings/")

    assert page.texts(".ruling .badge") == ["Official ruling", "Community ruling"]
    assert (page.link("FAQ"), page.text(".ruling strong")) == ("https://a.example/", "Yes.")
    assert page.submit("main form", authority="community").texts(".ruling .prose") == ["Probably."]


def test_long_list_is_paged_and_keeps_its_filter(book, read):
    for number in range(27):
        add_ruling(book, answer=f"Ruling {number}.", authority="official" if number else "community")

    second = read("rulings/?authority=official").follow("Next")

    assert second.texts(".ruling .prose") == ["Ruling 26."]
    assert read("rulings/?page=99").follow("Previous").text(".pager span") == "Page 2 of 2"


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("rulings/?page=-1", 200),
        ("rulings/?page=" + "9" * 5000, 200),
        ("rulings/?page=999999999999", 200),
        ("rulings/?authority=mine", 400),
        ("rulings/?card=%00", 200),
        ("rulings/" + "9" * 30 + "/", 404),
        ("cards/%00", 404),
        ("rule/%00/", 404),
        ("rules/rules/1/1.1?offset=99", 200),
        ("rules/?as_of=soon", 400),
        ("?as_of=0001-01-01", 200),
        ("changes/?as_of=9999-12-31", 200),
        ("changes/rules/", 404),
        ("bans/?format=none", 404),
        ("search?q=ships&kind=song", 400),
        ("ask?q=" + "a" * 1001, 400),
        ("ask?q=%01", 400),
        ("answers/none/", 404),
        ("contribute?ruling=x", 404),
        ("/games/nothing/", 404),
        ("/nothing", 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_address_gets_a_page_with_a_way_on(book, read, url, status):
    publish(book, "1", {"1.1": "Ships may retreat."})

    page = read(url)

    assert page.status == status
    assert page.text("h1") and page.all("main a")


def test_a_deprecated_rule_is_called_so_though_another_book_has_its_number(book, read):
    rule = publish(book, "2025", {"2.1": "Draw a card."}).sections.get()
    publish(add_book(book.game, "events"), "2025", {"2.1": "Bring a deck list."})
    add_erratum(rule.lineage, "a card", "two cards", "2025-03-01")
    rule.deprecated = True
    save_item(rule, by=OPERATOR)

    assert (
        read(f"ask?q={book.name} 2.1").text(".answer .lead")
        == "Rule 2.1 is deprecated and no longer applies."
    )
    assert "A rule that is no longer in force" in read("changes/").texts(".news a")


def test_an_answer_says_once_that_its_ruling_may_be_out_of_date(book, read):
    publish(book, "2025", {"1": "Draw a card."})
    add_ruling(book, "1", question="How many do I draw?", date="2025-01-01")
    add_erratum(lineage(book, "1"), "a card", "two cards", "2025-03-01")

    assert read("ask?q=How many do I draw?").text().count("has changed since") == 1


def test_the_ban_list_shows_an_announced_ban_as_upcoming_and_no_other_to_come(game, read):
    standard = save_item(Format(game=game, name="Standard", slug="standard"), by=OPERATOR)
    for name, announced, start in [
        ("Tide", None, "2025-01-01"),
        ("Heron", "2025-01-01", "2999-01-01"),
        ("Gull", "2998-01-01", "2999-01-01"),
        ("Tern", None, "2999-01-01"),
    ]:
        dates = {"announced_date": announced and day(announced), "effective_date": day(start)}
        save_item(Legality(game=game, card=add_card(game, name), format=standard, **dates), by=OPERATOR)

    page = read("bans/")

    assert page.texts(".news .title") == ["Heron", "Tide"]
    assert page.texts(".news .badge") == ["Banned", "Upcoming", "Banned"]
