"""Proposals on the rules and cards of imports that no editor has accepted yet."""

from datetime import date

import pytest

from corpus.models import Legality
from rulings.doubtful import rulings_to_review
from rulings.in_force import RulesInForce
from rulings.models import Ruling
from tests.making import add_ruling, lineage

# 1.2 is new, and the old 1.2 is now 1.3, reworded.
BOOK = (
    "1. Setting up\n\n1.1 Shuffle the deck well.\n\n1.2 Roll a die for the first turn.\n\n"
    "1.3 Draw seven cards, then discard one.\n"
)
CARDS = "name,type,text\nLookout,Unit,See the top card.\nRunner,Unit,Move twice.\n"
LATER = date(2999, 1, 1)


def release(office, **options):
    office.send(text=BOOK, book="rules", edition="Next", **options)


def cited(ruling, rules):
    return {(one.cited_as, rules.locate(one.lineage_id).text) for one in ruling.citations.all()}


@pytest.mark.parametrize("start", [None, LATER])
def test_proposals_on_a_draft_edition_are_accepted_with_it(office, game, book, start):
    release(office, effective=start and str(start))
    ruling = {"question": "Who starts?", "answer": "See rule 1.2.", "rules": ["1.3"]}
    draft = office.agent.call("propose_ruling", **ruling, edition="Next")
    office.agent.call("propose_ruling", id=draft["id"], rules=["1.2", "1.3"])
    office.propose(errata=[{"rule": "1.3", "before": "seven", "after": "eight"}], edition="Next")
    office.propose(aliases=[{"rule": "1.2", "alias": "roll-off"}], edition="Next")
    page = office.page()

    assert page.of_class("rs-notice") == ["It can be accepted once Rules, Next is published."] * 3
    assert "Cites 1.2 Roll a die" in page.text
    assert office.accept_all() == ["Accepted 4 proposals."]
    rules, saved = RulesInForce(game, LATER), Ruling.objects.get()
    [rolling], [drawing] = rules.find("1.2"), rules.find("1.3")
    assert cited(saved, rules) == {("1.2", rolling.text), ("1.3", drawing.text)}
    assert (saved.is_public, saved.date, game.errata.get().effective_date) == (True, start, start)
    assert rules.wording(drawing).text == "Draw eight cards, then discard one."
    assert book.lineages.get(pk=rolling.lineage_id).aliases == ["roll-off"]


def test_a_ruling_on_a_reworded_rule_is_right_for_the_new_wording(office, game):
    release(office, effective=str(LATER))
    office.agent.call("propose_ruling", answer="Keep six.", rules=["1.3"], edition="Next")

    assert office.accept_all() == ["Accepted 2 proposals."]
    assert not rulings_to_review(RulesInForce(game, LATER))


def test_a_number_that_a_waiting_edition_gives_to_another_rule_is_not_guessed(office, book):
    drawing = lineage(book, "1.2")
    release(office, effective=str(LATER))
    ruling = {"answer": "Roll once.", "rules": ["1.2"]}

    assert "Give `edition`: “Next”" in office.agent.error("propose_ruling", **ruling, date=str(LATER))
    assert "Give `edition`" in office.propose(aliases=[{"rule": "1.3", "alias": "hand"}])["error"]
    assert "starts on 2999" in office.agent.error(
        "propose_ruling", **ruling, edition="Next", date="2025-05-01"
    )
    assert office.propose(aliases=[{"rule": "1.1", "alias": "riffle"}])["how"] == "new"
    for meant in ({"edition": "2025"}, {"date": "2025-05-01", "question": "Then?"}):
        draft = office.agent.call("propose_ruling", **ruling, **meant)
        assert Ruling.objects.get(pk=draft["id"]).citations.get().lineage == drawing


def test_a_citation_waits_until_its_edition_is_in_force(office, book):
    release(office, effective=str(LATER))
    office.propose(citations=[{"ruling": add_ruling(book).pk, "rules": ["1.2"]}], edition="Next")

    accepted, refused = office.accept_all()

    assert (accepted, "from 2999-01-01" in refused) == ("Accepted 1 proposal.", True)


@pytest.mark.parametrize("cards_first", [False, True])
def test_rulings_bans_and_errata_name_the_cards_of_a_waiting_list(office, game, cards_first):
    office.send(text=CARDS, filename="new.csv")
    ruling = {"question": "Does it stack?", "answer": "No."}
    slip = office.agent.call("propose_ruling", **ruling, cards=["Scout", "Runner"])
    office.agent.call("propose_ruling", id=slip["id"], cards=["lookout"])
    office.agent.call("propose_ruling", **ruling, cards=["Runner"])
    office.propose(legality=[{"card": "runner", "format": "Standard", "status": "banned"}])
    erratum = {"card": "Runner", "before": "twice", "after": "once"}

    assert "has no card" in office.agent.error("propose_ruling", **ruling, cards=["Walker"])
    assert "as a table" in office.propose(errata=[erratum])["error"]
    if cards_first:
        office.page().press("Accept")
    office.send(text="card,before,after\nRunner,twice,once\n", filename="errata.csv")
    assert office.accept_all()[0] == f"Accepted {5 - cards_first} proposals."
    assert [[one.card.name for one in each.citations.all()] for each in Ruling.objects.order_by("pk")] == [
        ["Lookout"],
        ["Runner"],
    ]
    assert Legality.objects.get().card == game.errata.get().card == game.cards.get(name="Runner")
    assert office.waiting() == []


def test_a_new_book_that_is_only_a_draft_can_be_named_by_members_alone(office, agents, game):
    release(office)
    office.send(text="1. Diving\n\n1.1 Hold your breath.\n", book="deep", kind="expansion", edition="Next")
    ruling = {"answer": "For one turn.", "rules": ["1.1"], "edition": "Next"}
    assert 'book="deep"' in office.agent.error("propose_ruling", **ruling)

    office.agent.call("propose_ruling", **ruling, book="deep")
    alias = office.propose(aliases=[{"rule": "1.1", "alias": "gulp"}], edition="Next", book="deep")

    assert alias["how"] == "new"
    assert office.agent.call("list_review_queue", edition="Next", book="deep")["count"] == 1
    assert office.agent.call("search_rules", query="breath", book="deep")["results"] == []
    assert office.agent.call("list_sections", book="deep")["count"] == 0
    assert "no book called" in agents.here().error("list_sections", book="deep")
    assert office.accept_all() == ["Accepted 4 proposals."]
    assert Ruling.objects.get().citations.get().lineage == lineage(game.books.get(slug="deep"), "1.1")


FAQ = (
    "Q: Who starts?\nA: Roll for it, as rule 1.2 says.\n\nQ: May I keep seven?\nA: No, see rule 1.3.\n\n"
    "Q: May I cut?\nA: Yes.\n\n# Errata\n\nRule 1.2: “a die” should read “two dice”.\n"
)


@pytest.mark.parametrize("start", [None, str(LATER)])
def test_files_sent_with_an_edition_use_its_numbers_and_wait_for_it(office, game, start):
    release(office, effective=start)
    office.send(text=FAQ, filename="faq.md", effective=start)
    table = office.send(text="rule,before,after\n1.3,seven,eight\n", filename="errata.csv", effective=start)
    office.send(text=CARDS, filename="new.csv", effective=start)

    assert not [line for line in table["report"] if line.startswith("Note")]
    assert office.page().of_class("rs-notice") == ["It can be accepted once Rules, Next is published."] * 2
    assert office.accept_all()[0] == "Accepted 4 proposals."
    rules = RulesInForce(game, LATER)
    [rolling], [drawing] = rules.find("1.2"), rules.find("1.3")
    assert cited(Ruling.objects.get(question="Who starts?"), rules) == {("1.2", rolling.text)}
    assert cited(Ruling.objects.get(question="May I keep seven?"), rules) == {("1.3", drawing.text)}
    assert rules.wording(rolling).text == "Roll two dice for the first turn."
    assert rules.wording(drawing).text == "Draw eight cards, then discard one."
    assert office.waiting() == []


def test_a_file_from_before_a_waiting_edition_keeps_the_numbers_of_its_day(office, game, book):
    release(office, effective=str(LATER))
    office.send(text="1. Diving\n\n1.2 Hold your breath.\n", book="deep", effective=str(LATER))
    office.send(text="rule,before,after\n1.2,six,five\n", filename="errata.csv")

    assert office.page().of_class("rs-notice") == []
    office.accept_all()
    assert game.errata.get().lineage == book.editions.get(label="2025").sections.get(ref="1.2").lineage


def test_naming_one_waiting_edition_does_not_guess_at_the_numbers_of_another(office):
    release(office)
    office.send(text="1. Diving\n\n1.1 Hold your breath.\n\n1.2 Come up.\n", book="deep", edition="First")
    ruling = {"answer": "Roll first.", "edition": "First"}

    assert "`edition`: “Next”" in office.agent.error("propose_ruling", **ruling, rules=["rules: 1.2"])
    assert "`edition`: “Next”" in office.agent.error("propose_ruling", **ruling, rules=["1.3"])
    office.agent.call("propose_ruling", **ruling, rules=["rules: 1.1", "deep: 1.2"])


def test_a_card_list_comes_back_if_its_new_card_would_now_be_a_namesake(office, game):
    office.send(text="name,type,cost,text\nOar,Item,2,Paddle hard.\n", filename="promo.csv")
    office.send(
        text="name,type,cost,text\nOar,Item,1,Row.\nKeel,Item,3,Float.\nJib,Item,1,Sail.\n",
        filename="set.csv",
    )

    office.accept_all()

    assert game.cards.filter(name="Oar").count() == 1
    assert "Added: card Oar (another of that name)" in office.page().text
    office.accept_all()
    assert game.cards.filter(name="Oar").count() == 2
