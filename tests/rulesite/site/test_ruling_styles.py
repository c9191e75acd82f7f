"""The emphasis and links that a ruling's file had, on our pages."""

import pytest

from corpus.actors import OPERATOR
from rulings.actions.history import revert_item
from rulings.actions.rulings import save_ruling
from rulings.models import Ruling
from tests.importing.scenes import change, ingest
from tests.making import add_card, publish

RULES = {"1": ("Setup", "Take a boat."), "2": ("Sailing", "Move one boat.")}


@pytest.fixture
def imported(book):
    publish(book, "2023", RULES)
    add_card(book.game, "Heron", code="001")
    add_card(book.game, "Tug", code="002")

    def imported(answer, question="Well?"):
        ingest("faq.json", [{"id": "a", "card": "Heron", "question": question, "answer": answer}])
        return Ruling.objects.get()

    return imported


def links(page, selector):
    return [
        (one.text_content(), one.get("href").split("/skirmish/")[-1]) for one in page.all(f"{selector} a")
    ]


def test_question_and_answer_keep_their_emphasis_and_lead_to_our_pages(imported, read):
    ruling = imported("**Only [at sea](/rules#Sailing).**", "May a *heavy* [Tug](/card/002) pull it?")

    for page, question in ((read("cards/001"), ".question"), (read(f"rulings/{ruling.pk}"), "h1")):
        assert page.texts(f"{question} em") == ["heavy"]
        assert links(page, question) == [("Tug", "cards/002")]
        assert page.texts(".ruling .prose strong") == ["Only", "at sea", "."]
        assert page.follow("at sea").text("h1").endswith("Sailing")


def test_a_link_follows_its_rule_to_a_new_number(imported, book, read):
    imported("See [the rule](/rules#Sailing).")
    publish(book, "2024", {"1": RULES["1"], "2": ("Tides", "The water rises."), "3": RULES["2"]})

    assert read("rulings/").follow("the rule").text("h1").endswith("Sailing")


def test_a_card_that_is_linked_twice_is_listed_once(imported, read, client):
    ruling = imported("[Heron](/card/001) beats [Tug](/card/002), and [it](/card/002) sinks.")

    assert links(read("rulings/"), ".prose") == [
        ("Heron", "cards/001"),
        ("Tug", "cards/002"),
        ("it", "cards/002"),
    ]
    sent = client.get(f"/api/v1/games/skirmish/rulings/{ruling.pk}").json()
    assert [link["text"] for link in sent["links"]] == sent["cards"] == ["Heron", "Tug"]
    assert (sent["answer"], "styling" in sent) == ("Heron beats Tug, and it sinks.", False)


def test_another_sites_page_is_linked_and_what_we_lack_is_plain(imported, read):
    imported("Ask [the judge](https://example.org/a) about [Raft](/card/999) in [fog](/rules#Fog).")

    page = read("rulings/")

    assert page.text(".ruling .prose") == "Ask the judge about Raft in fog."
    assert [(one.get("href"), one.get("rel")) for one in page.all(".ruling .prose a")] == [
        ("https://example.org/a", "nofollow ugc noreferrer")
    ]


def test_what_people_wrote_stays_text(imported, read):
    ruling = imported('**<script>x()</script>** <a href="javascript:x()">here</a> and there')
    hostile = {"part": "answer", "words": "there", "nth": 0, "style": "link", "address": "javascript:x()"}
    Ruling.objects.update(formatting=[*ruling.formatting, hostile])  # as an edited export might have it

    page = read("rulings/")

    assert page.text(".ruling .prose") == "<script>x()</script> here and there"
    assert page.all(".ruling script") == page.all(".ruling .prose a") == []


def test_a_rewording_keeps_the_styles_of_the_words_that_stay(imported, read):
    ruling = imported("A *heavy* [Tug](/card/002) is **slow**.")

    ruling.answer = "Note: any heavy Tug is quick."
    save_ruling(ruling, by=OPERATOR)

    page = read("rulings/")
    assert (page.texts(".prose em"), page.texts(".prose strong")) == (["heavy"], [])
    assert links(page, ".prose") == [("Tug", "cards/002")]


def test_reverting_brings_back_the_emphasis_of_that_version(imported, read):
    first = change(imported("It is **slow**."), topic="Speed").history.first()

    revert_item(imported("It is *quick*."), first.history_id, by=OPERATOR)

    assert read("rulings/").texts(".prose strong") == ["slow"]


def test_a_cited_rule_with_no_number_goes_by_its_title(game, read):
    ingest("rules.md", "# Harbour\n\n## Setting out\n\nTake a boat.\n\n## Your turn\n\nMove one boat.\n")
    ingest("faq.json", [{"question": "When?", "answer": "In [order](/rules#Your_turn)."}])

    assert read("rulings/").texts(".ruling .about a") == ["Your turn", "Link"]
