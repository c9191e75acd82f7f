"""Search shows what is published and in force on the day, however far behind its index is."""

import pytest

from corpus.actions.editions import publish_edition, unpublish_edition
from corpus.actions.items import delete_item, save_item
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.models import Job
from rulings.actions.errata import save_erratum
from rulings.actions.rulings import publish_ruling, supersede_ruling, withdraw_ruling
from tests.making import add_card, add_erratum, add_ruling, lineage, publish

pytestmark = pytest.mark.usefixtures("edition")


def texts(hits):
    return [hit.text for hit in hits]


def test_a_ruling_is_found_from_publication_until_withdrawal(book, find):
    ruling = add_ruling(book, "2.1", answer="Swamps count too.", status="draft", number="Q1")
    assert find("swamps") == find("Q1") == []

    publish_ruling(ruling, by=OPERATOR)
    hit, cited = find("swamps")
    assert (cited.kind, cited.ref) == ("section", "2.1")
    assert (hit.kind, hit.id, hit.cites, hit.refs) == ("ruling", str(ruling.pk), ["2.1"], [])

    withdraw_ruling(ruling, by=OPERATOR)
    assert find("swamps", stale=True) == []
    assert find("swamps") == []


def test_only_the_superseding_ruling_is_found(book, find):
    old = add_ruling(book, answer="Swamps count.", date="2020-01-01")
    find("swamps")
    supersede_ruling(old, add_ruling(book, answer="Swamps do not count.", date="2021-01-01"), by=OPERATOR)

    assert find("swamps", stale=True) == []
    assert texts(find("swamps")) == ["Swamps do not count."]
    assert texts(find("swamps", as_of="2020-06-01")) == ["Swamps count."]


def test_an_erratum_changes_what_is_found_between_its_dates(book, find):
    add_erratum(lineage(book, "2.1"), "forest", "swamp", effective="2020-03-01", revoked="2020-06-01")
    printed = "A soldier hidden in a forest strikes before the attacker does."

    assert texts(find("forest")) == texts(find("forest", as_of="2020-02-29")) == [printed]
    assert find("swamp") == find("swamp", as_of="2020-06-01") == []
    assert find("forest", as_of="2020-03-01") == []
    assert set(texts(find("swamp", as_of="2020-05-31"))) == {printed.replace("forest", "swamp"), "swamp"}


def test_a_stale_index_never_shows_replaced_wording(book, find):
    add_erratum(lineage(book, "2.1"), "forest", "swamp")

    assert texts(find("forest", stale=True)) == [
        "A soldier hidden in a swamp strikes before the attacker does."
    ]


def test_an_erratum_moved_to_another_card_leaves_the_first(game, find):
    first, second = add_card(game, "Archer", "Deal fire damage."), add_card(game, "Mage", "Resist fire.")
    erratum = add_erratum(first, "fire", "frost")
    assert [hit.title for hit in find("frost", kinds=["card"])] == ["Archer"]

    erratum.card = second
    save_erratum(erratum, by=OPERATOR)

    assert [hit.title for hit in find("frost", kinds=["card"])] == ["Mage"]
    assert [hit.title for hit in find("fire", kinds=["card"])] == ["Archer"]


def test_a_future_edition_takes_effect_without_a_job(book, rules, find):
    publish(book, "2999", rules | {"2.2": ("Retreat", "A defeated army surrenders.")}, effective="2999-01-01")

    assert find("surrenders") == find("surrenders", as_of="2998-12-31") == []
    assert not Job.objects.exists()
    assert [hit.edition for hit in find("surrenders", as_of="2999-01-01", stale=True)] == ["2999"]
    assert find("province", as_of="2999-01-01", stale=True) == []


def test_a_draft_or_unpublished_edition_is_never_found(book, rules, find):
    draft = publish(book, "2026", rules | {"6": "Dragons burn castles."}, draft=True)
    assert find("dragons") == []
    assert "6" not in [hit.ref for hit in find("6")]

    draft = publish_edition(draft, by=OPERATOR)
    assert texts(find("dragons")) == ["Dragons burn castles."]
    assert find("6")[0].ref == "6"

    unpublish_edition(draft, by=OPERATOR)
    assert find("dragons", stale=True) == []


def test_edits_and_deletions_are_searchable(game, edition, find):
    heading = edition.sections.get(ref="2")
    heading.title = "Skirmishes"
    save_item(heading, by=OPERATOR)
    assert {hit.title for hit in find("about skirmishes")} == {"Skirmishes > Ambush", "Skirmishes > Retreat"}

    delete_section(edition.sections.get(ref="1.1"), by=OPERATOR)
    assert [hit.refs for hit in find("grain", stale=True)] == [["1.2"]]
    assert find("draw") == []

    card = add_card(game, "Archer", "Shoots arrows.")
    assert len(find("arrows")) == 1
    delete_item(card, by=OPERATOR)
    assert find("arrows", stale=True) == []


def test_a_deprecated_rule_is_not_found(edition, find):
    section = edition.sections.get(ref="2.2")
    section.deprecated = True
    save_item(section, by=OPERATOR)

    assert find("province", stale=True) == find("2.2") == []
