"""FAQs as card databases publish them."""

from collections import Counter
from datetime import date

import pytest

from corpus.dates import today
from corpus.jobs import drain
from rulings.doubtful import rulings_to_review
from rulings.guessing import guesses
from rulings.in_force import RulesInForce
from rulings.models import Citation
from rulings.suggesting import suggestions
from tests.importing.tables.reading_back import cards_of, counts, rules_of
from tests.making import command, publish


def test_faq_links(data, ingest, book):
    publish(book, "2023", {"1": ("Setup", "Take a boat."), "2": ("Your turn", "Move one boat.")})
    ingest("cards.json", [{"code": "001", "name": "Reed Boat", "text": "Sail."}])

    ingest("faq-links.json", (data.parent / "faults" / "faq-links.json").read_bytes())

    assert [(r.question, r.answer, cards_of(r), rules_of(r)) for r in book.game.rulings.order_by("pk")] == [
        ("", "A Wooden boat still obeys the turn order.", ["001"], ["2"]),
        ("May it move at night?", "Yes.", ["001"], []),
        ("May it move backwards?", "No.", ["001"], []),
    ]


def test_scryfalls_rulings_from_the_publisher_are_official(data, ingest, game):
    ingest("scryfall-rulings.jsonl", (data.parent / "faults" / "scryfall-rulings.jsonl").read_bytes())

    assert Counter(game.rulings.values_list("source_name", "authority")) == {
        ("wotc", "official"): 3,
        ("scryfall", "community"): 1,
    }


@pytest.mark.slow
def test_arkham_through_a_new_edition(data, ingest, game):
    arkham = data / "arkham"
    faq = {path.name: path.read_bytes() for path in sorted(arkham.glob("faq/*"))}
    command("ingest", arkham / "cards", "--game", game.slug)
    ingest("rules-2022.html", (arkham / "rules-2022.html").read_bytes(), effective=date(2022, 1, 1))

    assert counts(ingest(faq)) == {"rulings": "722 added"}
    assert not [one for one in game.rulings.all() if "**" in one.answer or "](/" in one.question + one.answer]
    assert Citation.objects.filter(kind="rule").exclude(link="").count() == 43
    # Two entries differ only in how their link is written, so they are one ruling on the cards of both.
    shared = game.rulings.get(answer__endswith="triggers during Step 3 of the Skill Test Timing.")
    assert {"Baseball Bat", "Rite of Seeking"} < {*shared.citations.values_list("card__name", flat=True)}

    ingest("rules-2024.html", (arkham / "rules-2024.html").read_bytes(), effective=date(2024, 2, 1))
    assert drain() == []

    rules = RulesInForce(game, today())
    assert "Read the rulebook entry for Permanent cards." in [
        r.ruling.answer for r in rulings_to_review(rules)
    ]
    assert len(suggestions(rules)) > 600
    assert 20 < len(guesses(rules)) < 200
    assert counts(ingest(faq)) == {"rulings": "722 unchanged"}
