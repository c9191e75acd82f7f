from datetime import date

import pytest

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.models import Section, Term
from tests.making import add_book, add_erratum, add_ruling, command, lineage, publish
from tests.pdf_making import make_pdf

OLD = {"4": ("The Turn", ""), "4.1": "Draw a card."}
NEW = {"4": ("The Turn", ""), "4.1": "Untap.", "4.2": "Draw a card."}


@pytest.fixture
def renumbered(book):
    publish(book, "2024", OLD, "2024-01-01")
    add_ruling(book, "4.1", question="Must I draw?", answer="Yes, see rule 4.1.", date="2024-06-01")
    publish(book, "2025", NEW, "2025-01-01")


def test_chapter_gives_every_rule_an_anchor_and_a_citation(renumbered, read):
    page = read("rules/").follow("The Turn")

    assert page.text("h1") == "4 The Turn"
    assert [rule.get("id") for rule in page.all(".rule")] == ["rule-4.1", "rule-4.2"]
    assert [(one.get("data-citation"), one.get("data-copy")) for one in page.all(".rule .copy")] == [
        ("Skirmish, Rules (2025), 4.1", "/games/skirmish/rules/rules/2025/4.1"),
        ("Skirmish, Rules (2025), 4.2", "/games/skirmish/rules/rules/2025/4.2"),
    ]


def test_ruling_shows_under_its_rules_new_number(renumbered, read):
    assert read("rules/rules/2025/4.1").all(".ruling") == []
    page = read("rules/rules/2025/4.2")
    assert page.text(".ruling .about") == "4.2 (cited as 4.1) Link"
    assert page.text(".ruling .prose") == "Yes, see rule 4.1 (now 4.2)."
    assert page.all(".ruling .prose a")[0].get("href") == "/games/skirmish/rules/rules/2025/4.2"


def test_saved_link_keeps_its_wording_and_leads_to_the_current_number(renumbered, read):
    page = read("rules/rules/2024/4.1")

    assert page.text(".focus .prose.large") == "Draw a card."
    assert page.text(".notice") == "Edition 2024 is no longer in force. This rule is now 4.2"
    assert page.follow("now 4.2").url == "/games/skirmish/rules/rules/2025/4.2"
    assert page.follow("Link that follows").url == "/games/skirmish/rules/rules/2025/4.2"


def test_removed_rule_says_so(book, read):
    publish(book, "2024", NEW, "2024-01-01")
    publish(book, "2025", OLD, "2025-01-01")

    page = read("rules/rules/2024/4.1").follow("Link that follows")

    assert page.text(".notice").endswith("The edition in force does not have this rule.")


def test_date_chooses_the_edition_and_stays_with_the_reader(renumbered, read):
    contents = read("rules/").submit("main form", as_of="2024-06-01")
    rule = contents.follow("The Turn").follow("4.1")

    assert rule.url == "/games/skirmish/rules/rules/2024/4.1?as_of=2024-06-01"
    assert rule.all(".notice") == []
    assert rule.follow("Back to today").url == "/games/skirmish/rules/rules/2025/4.2"


def test_reference_to_a_missing_rule_is_plain_text(book, read, peek):
    publish(book, "1", {"2.2": "Shuffle.", "2.3": "First see rule 2.2, then see rule 9.9."})

    page = read("rules/rules/1/2.3")

    assert page.text(".focus .prose") == "First see rule 2.2, then see rule 9.9."
    [link] = page.all(".focus .prose a")
    assert peek(link.get("href")).text("body") == "2.2Rules Shuffle."


def test_glossary_term_is_linked_once_and_opens_in_place(book, read, peek):
    publish(book, "1", {"1": ("Play", ""), "1.1": "Ships need a safe harbour.", "1.2": "Leave the harbour."})
    save_item(Term(game=book.game, name="Safe Harbour", definition="A port of your own."), by=OPERATOR)
    save_item(Term(game=book.game, name="Harbour", definition="Any port."), by=OPERATOR)
    save_item(Term(game=book.game, name="Ship", definition="A hull."), by=OPERATOR)

    page = read("rules/rules/1/1")

    assert page.texts("a.term") == ["Ships", "safe harbour", "harbour"]
    assert peek(page.link("safe harbour")).text(".prose") == "A port of your own."


def test_term_with_a_footnotes_mark_is_linked_whole(book, read):
    publish(book, "1", {"1": "Ships need a safe harbour."})
    save_item(Term(game=book.game, name="Safe Harbour†", definition="A port of your own."), by=OPERATOR)
    save_item(Term(game=book.game, name="Harbour", definition="Any port."), by=OPERATOR)

    assert read("rules/rules/1/1").texts("a.term") == ["safe harbour"]


def test_term_that_the_book_capitalises_is_not_an_everyday_word(book, read):
    publish(book, "1", {"1": "In that case, draw.", "2": "You may solve a Case."})
    save_item(Term(game=book.game, name="Case", definition="A kind of card."), by=OPERATOR)

    assert read("rules/rules/1/1").texts("a.term") == []
    assert read("rules/rules/1/2").texts("a.term") == ["Case"]


def test_revoked_erratum_applies_only_between_its_dates(book, read):
    publish(book, "1", {"3.1": "Draw two cards."})
    add_erratum(lineage(book, "3.1"), "two", "three", "2025-03-01", "2025-06-01")

    today, april = read("rules/rules/1/3.1"), read("rules/rules/1/3.1?as_of=2025-04-01")

    assert (today.text(".prose.large"), today.all(".printed")) == ("Draw two cards.", [])
    assert (april.text(".prose.large"), april.text(".prose.large ins")) == ("Draw three cards.", "three")
    assert april.texts(".printed .prose")[0] == "Draw two cards."
    assert "From March 1, 2025 Revoked from June 1, 2025" in today.follow("History").text(".erratum")


def test_number_that_two_books_share_offers_both(book, read):
    publish(book, "1", {"100.1": "Two players play."})
    publish(add_book(book.game, "events", kind="tournament"), "1", {"100.1": "Rounds last an hour."})
    add_ruling(book, "100.1")

    answer, rulings = read("ask?q=100.1"), read("rulings/?section=100.1")

    assert answer.texts(".choices a") == ["Rules 100.1", "Events (tournament rules) 100.1"]
    assert answer.follow("Events").text(".citation .prose") == "Rounds last an hour."
    assert (rulings.status, rulings.texts(".choices a")) == (409, ["Rules 100.1", "Events 100.1"])
    assert rulings.follow("Rules 100.1").text(".ruling .prose") == "Yes, it does."
    assert read("suggestions?q=100.1").texts("small") == ["Rules", "Events"]


def test_long_chapter_lists_its_parts_instead_of_sending_them(book, read):
    rules = {"7": ("Keywords", "")}
    for part in range(1, 4):
        rules[f"7.{part}"] = (f"Part {part}", "")
        rules |= {f"7.{part}.{item}": "Some words of a rule. " * 60 for item in range(1, 31)}
    publish(book, "1", rules)

    page = read("rules/rules/1/7")

    assert page.texts(".rule") == ["7.1 Part 1", "7.2 Part 2", "7.3 Part 3"]
    assert len(page.follow("Part 2").all(".rule")) == 30


def test_rules_left_out_of_a_long_chapter_unfold_in_place(book, read, peek):
    long = {f"7.2.{item}": "Some words of a rule. " * 60 for item in range(1, 71)}
    publish(book, "1", {"7": ("Play", ""), "7.1": "Either:", "7.1.1": "draw.", "7.2": "Or:"} | long)

    unfolded = peek(read("rules/rules/1/7").link("Read the rule under this one") + "?unfold=1")

    assert unfolded.texts(".rule .prose") == ["draw."]


def test_long_flat_chapter_is_read_in_parts_and_loses_nothing(book, read):
    rules = {f"7.{item}": "Some words of a rule. " * 60 for item in range(1, 71)}
    publish(book, "1", {"7": ("Keywords", "")} | rules)

    first = read("rules/rules/1/7")
    second = first.follow("Continue reading")

    assert first.texts(".rule .ref") + second.texts(".rule .ref") == list(rules)


@pytest.mark.parametrize("ref", ["3.02(a)", "a/b", "50% ?#&", "§ 4", "規則"])
def test_ref_may_hold_any_character(book, read, ref):
    publish(book, "1", {ref: "Odd, but a rule."})

    assert read("rules/").follow("Odd").text(".focus .prose") == "Odd, but a rule."


def test_deprecated_rule_opens_only_with_a_warning(book, read):
    publish(book, "1", NEW)
    section = Section.objects.get(ref="4.1")
    section.deprecated = True
    save_item(section, by=OPERATOR)

    assert read("rules/rules/1/4").texts(".rule .ref") == ["4.2"]
    assert read("rules/rules/1/4.1").text(".notice") == "This rule is deprecated and no longer applies."


def test_upcoming_edition_says_when_it_starts(book, read):
    publish(book, "Next", OLD, date(2999, 1, 1))

    assert read("rules/rules/").text(".notice") == "Edition Next takes effect on Jan. 1, 2999."


def test_missing_rule_offers_its_neighbours(renumbered, read):
    page = read("rules/rules/2025/4.3")

    assert (page.status, page.text(".lede")) == (404, "Rules has no rule “4.3”.")
    assert page.follow("4.2").text(".citation.first .prose") == "Draw a card."


def test_printed_page_shows_only_where_the_owner_allows_it(game, read, client, tmp_path):
    source = tmp_path / "2025.pdf"
    source.write_bytes(
        make_pdf([["1. Setup", "1.1 Shuffle the deck.", "1.2 Deal five."], ["2. Play", "2.1 Draw a card."]])
    )
    command("ingest", source, "--game", game.slug)
    picture = "/games/skirmish/source/rules/2025/2.png"
    assert "Page 2" in read("rules/rules/2025/2.1").text(".focus .meta")
    assert client.get(picture).status_code == 404

    game.refresh_from_db()
    game.show_source_pages = True
    save_item(game, by=OPERATOR)

    for start in ("rules/rules/2025/2.1", "ask?q=2.1"):
        assert read(start).follow("See page 2 as printed").all("main img")[0].get("src") == picture
    response = client.get(picture)
    assert response.content.startswith(b"\x89PNG")
    assert client.get(picture, headers={"If-None-Match": response["ETag"]}).status_code == 304
    assert client.get(picture.replace("2.png", "3.png")).status_code == 404


def test_a_books_words_are_marked_with_its_language_and_the_page_with_the_sites(game, read):
    german = add_book(game, "regeln", language="de")
    publish(german, "1", {"1": ("Der Zug", ""), "1.1": "Ziehe eine Karte."})

    page = read("rules/").follow("Der Zug")

    assert [one.text_content().strip() for one in page.root.xpath("//main//*[@lang='de']")] == [
        "1 Der Zug",
        "Ziehe eine Karte.",
    ]
    assert page.root.xpath("//html/@lang") == ["en"]
