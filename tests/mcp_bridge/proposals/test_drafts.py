"""Proposed rulings and imports, which are drafts and plans with pages of their own too."""

from assistant.answers import ask
from assistant.models import Proposal
from assistant.proposals.base import MOVED
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Edition, Import
from importing.undo import undo_import
from rulings.actions.rulings import publish_ruling
from rulings.models import Ruling
from tests.making import add_card, add_erratum, add_member, add_ruling, lineage, publish, scope

RULING = {"question": "How well?", "answer": "Twice.", "rules": ["1.1"]}
BOOK = {"text": "1. Setting up\n\n1.1 Shuffle the deck well.\n\n1.2 Draw five cards.\n", "edition": "2026"}
CARDS = {"text": "name,type,text\nEmber,Spell,Burn.\n", "filename": "cards.csv"}
FAQ = {"text": "Q: May I redraw?\nA: Once.\n\nQ: Who deals?\nA: The host.\n", "official": True}


def published(office):
    return sorted(one["answer"] for one in office.agent.call("list_rulings")["results"])


def test_a_ruling_sent_twice_is_one_draft_before_and_after_it_is_accepted(office):
    first, second = (office.agent.call("propose_ruling", **RULING) for _ in range(2))

    assert second == first | {"more": "It was sent before, so nothing was added."}
    assert (published(office), office.accept_all()) == ([], ["Accepted 1 proposal."])
    third = office.agent.call("propose_ruling", **RULING | {"question": "how  well?"})
    assert (third["id"], third["status"], third["proposal"]["status"]) == (
        first["id"],
        "published",
        "accepted",
    )
    assert "only drafts" in office.agent.error("propose_ruling", id=first["id"], answer="Never.")
    assert published(office) == ["Twice."]


def test_a_persons_ruling_is_neither_repeated_nor_edited_but_another_card_gets_its_own(office):
    theirs = add_ruling(office.book, question="How well?", answer="Twice.", status="draft")

    assert office.agent.call("propose_ruling", **RULING)["more"].startswith(
        "The site has this ruling already"
    )
    assert "not your draft" in office.agent.error("propose_ruling", id=theirs.pk, answer="Never.")
    assert office.agent.call("propose_ruling", **RULING, cards=["Scout"])["id"] != theirs.pk


def test_an_agent_edits_its_draft_until_a_person_does(office, agents):
    pk = office.agent.call("propose_ruling", **RULING)["id"]
    page = office.page()
    other = agents.here("/mcp/editor", add_member(office.game, "owner"))

    edited = office.agent.call("propose_ruling", id=pk, answer="Three times.")
    late = office.agent.call("propose_ruling", **RULING)

    assert (edited["cites"][0]["ref"], late["id"], Ruling.objects.get().answer) == ("1.1", pk, "Three times.")
    assert page.press("Accept").messages[0].endswith("Look at it again.")
    assert "not your draft" in other.error("propose_ruling", id=pk, answer="Never.")
    office.desk.edit(Ruling.objects.get()).save(answer="Seven times.")
    assert "a person has edited it" in office.agent.error("propose_ruling", id=pk, answer="Never.")
    office.propose(withdraw=[edited["proposal"]["id"]])
    assert (Ruling.objects.get().answer, office.waiting()) == ("Seven times.", [])


def test_a_rejected_ruling_stays_rejected_until_it_is_reopened_and_one_taken_back_is_gone(office):
    office.agent.call("propose_ruling", **RULING)
    office.page().press("Reject")

    again = office.agent.call("propose_ruling", **RULING)

    assert (again["status"], again["proposal"]["status"], office.waiting()) == ("withdrawn", "rejected", [])
    office.desk.edit(Proposal.objects.get()).press("Reopen")
    assert office.waiting() == ["How well?"]
    office.propose(withdraw=[again["proposal"]["id"]])
    assert not Ruling.objects.exists()
    assert office.agent.call("propose_ruling", **RULING)["proposal"]["status"] == "waiting"


def test_a_ruling_on_a_rule_that_has_changed_since_is_held_back(office):
    office.agent.call("propose_ruling", **RULING)
    add_erratum(lineage(office.book, "1.1"), "well", "once")

    assert office.accept_all()[0].endswith(MOVED)
    office.agent.call("propose_ruling", **RULING)
    assert office.accept_all() == ["Accepted 1 proposal."]


def test_a_draft_and_the_question_that_it_answers_are_accepted_together(office):
    ask(scope(office.game), "Is a riffle enough?")
    pk = office.agent.call("propose_ruling", question="Is a riffle enough?", answer="Yes.")["id"]
    office.propose(questions=[{"id": office.inbox("questions")[0]["id"], "ruling": pk}])

    assert (office.accept_all(), office.inbox("questions")) == (["Accepted 2 proposals."], [])


def test_what_an_editor_settles_on_its_own_page_stops_waiting(office):
    office.agent.call("propose_ruling", **RULING)
    book, cards, faq = (office.send(**file) for file in (BOOK, CARDS, FAQ))
    page = office.page()
    assert len(office.waiting()) == 4
    for row in (Ruling.objects.get(answer="Twice."), Import.objects.get(pk=cards["id"])):
        assert "ann’s agent proposed this. The proposal is waiting." in office.desk.edit(row).text

    publish_ruling(Ruling.objects.get(answer="Twice."), by=OPERATOR)
    office.desk.edit(Import.objects.get(pk=book["id"]).edition, "publish").press("Publish")
    office.desk.edit(Import.objects.get(pk=cards["id"])).press("Import now")
    undo_import(Import.objects.get(pk=faq["id"]), by=OPERATOR)
    drain()

    assert office.waiting() == []
    assert {one["proposal"]["status"] for one in office.inbox("proposals")} == {"settled"}
    assert page.press("Accept").messages[0].endswith("is no longer needed, so nothing was done.")


def test_files_sent_twice_are_imported_once_and_wait_as_proposals(office):
    bans = {"text": "card,status\nScout,banned\n", "filename": "bans.csv", "format": "Standard"}
    files, count = [BOOK, CARDS, FAQ, bans], Import.objects.count()

    first, second = (office.agent.call("ingest_rulebook", books=files, wait=0) for _ in range(2))
    drain()
    third = office.agent.call("ingest_rulebook", books=files, wait=0)

    assert first["results"] == second["results"] and "not imported again" in third["more"]
    assert (Import.objects.count() - count, len(office.waiting())) == (4, 4)
    assert (published(office), office.game.cards.count(), office.game.legality.count()) == ([], 1, 0)
    assert office.accept_all()[0] == "Accepted 4 proposals."
    assert (published(office), office.game.cards.count()) == (["Once.", "The host."], 2)
    assert office.agent.call("list_banlist")["results"][0]["format"] == "Standard"
    assert office.agent.call("get_section", section_id="1.2")["text"] == "Draw five cards."
    assert (office.send(**CARDS)["proposal"]["status"], office.waiting()) == ("settled", [])


def test_a_plan_that_the_site_has_outrun_comes_back_as_the_new_plan(office):
    office.send(text="name,type,text\nEmber,Spell,Burn.\nFrost,Spell,Chill.\n")
    add_card(office.game, "Ember", "Glow.")

    office.accept_all()

    assert office.game.cards.count() == 2
    assert "The site has changed since that plan was made" in office.page().text
    office.accept_all()
    assert (office.game.cards.count(), office.waiting()) == (3, [])


def test_an_accepted_plan_whose_job_fails_comes_back_with_the_reason(office):
    office.send(**CARDS)
    office.page().press("Accept")
    office.desk.user.memberships.update(role="contributor")
    drain()
    office.desk.user.memberships.update(role="editor")

    [notice] = office.page().of_class("rs-notice")

    assert notice.startswith("The import failed: You need the editor role")
    assert office.page().press("Reject").messages == ["Rejected 1 proposal."]


def test_a_rejected_file_is_not_proposed_again_and_a_dry_run_proposes_nothing(office):
    job = office.send(**CARDS)
    office.page().press("Reject")
    office.agent.call("ingest_rulebook", books=[BOOK], dry_run=True, wait=0)

    again = office.send(**CARDS)

    assert (again["id"], again["proposal"]["status"], office.waiting()) == (job["id"], "rejected", [])


def test_a_corrected_book_replaces_its_proposal_and_is_held_back_by_a_later_edition(office):
    office.send(**BOOK)
    office.send(**BOOK | {"text": BOOK["text"].replace("five", "four")})
    assert len(office.waiting()) == 1

    publish(office.book, "2027", {"1.1": "Shuffle the deck well.", "1.2": "Draw two cards."})

    assert office.accept_all()[0].endswith(MOVED)
    assert Edition.objects.get(label="2026").status == "draft"


def test_an_agent_edits_a_draft_from_its_own_faq(office):
    office.send(**FAQ)
    draft = Ruling.objects.get(answer="Once.")

    for rules in (["1.1"], ["1.2"]):
        office.agent.call("propose_ruling", id=draft.pk, rules=rules, answer="Just once.")
    label, words = office.page().texts("//article//dl/*[contains(., 'redraw') or contains(., 'once')]")
    assert (label, words.startswith("Just once. Cites 1.2")) == ("Official: May I redraw?", True)
    office.accept_all()

    [ruling] = office.agent.call("list_rulings", section="1.2")["results"]
    assert (ruling["answer"], ruling["authority"]) == ("Just once.", "official")


def test_a_new_games_first_book_waits_in_that_game(agents, admin_user):
    agent = agents.here("/mcp/editor", admin_user)
    for _ in range(2):
        agent.call("ingest_rulebook", game="Joust", books=[BOOK], wait=0)
    drain()

    assert Proposal.objects.waiting().get().game.slug == "joust"
    assert agents.here().call("list_games")["results"] == []
