"""Rulings follow their rule from edition to edition, and are doubted when its wording changes."""

from datetime import timedelta

import pytest
from django.utils import timezone

from assistant.lookups.rulings import get_ruling, list_rulings
from assistant.lookups.sections import get_section
from corpus.actions.editions import publish_edition, unpublish_edition
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import NotFound
from corpus.jobs import drain
from corpus.jobs.queue import sweep
from rulings.actions.rulings import confirm_ruling, save_ruling, supersede_ruling, withdraw_ruling
from rulings.doubtful import rulings_to_review
from rulings.in_force import RulesInForce
from tests.making import add_card, add_erratum, add_ruling, lineage, publish, scope

DRAW = "At the start of your turn, draw a card from the top of your deck."
DRAW_TWO = "At the start of your turn, draw two cards from the top of your deck."
UNTAP = "Untap every unit that you control."


def rulings(book, as_of=None, **filters):
    return list_rulings(scope(book.game, as_of=as_of, reader=OPERATOR), **filters).results


def flagged(book, as_of=None):
    return [ruling.needs_review for ruling in rulings(book, as_of)]


def test_ruling_follows_its_rule_to_a_new_number(book):
    publish(book, "2025", {"4.1": "Draw a card."})
    add_ruling(book, cites="4.1")
    publish(book, "2026", {"4.1": "Untap.", "4.2": "Draw a card."})

    assert rulings(book, section="4.1") == []
    [ruling] = rulings(book, section="4.2")
    assert [cite.model_dump() for cite in ruling.cites] == [
        {"ref": "4.2", "cited_as": "4.1", "book": "rules"}
    ]
    assert not ruling.needs_review


def test_old_edition_keeps_its_wording_and_points_to_the_current_number(book):
    publish(book, "2025", {"4.1": DRAW})
    publish(book, "2026", {"4.1": UNTAP, "4.2": DRAW_TWO})

    old = get_section(scope(book.game), "4.1", edition="2025")

    assert (old.text, old.in_force, old.current.ref) == (DRAW, False, "4.2")


def test_rewording_flags_the_ruling_until_an_editor_confirms_it(book):
    publish(book, "2025", {"4.1": DRAW})
    ruling = add_ruling(book, cites="4.1")
    publish(book, "2026", {"4.1": DRAW_TWO})

    [queued] = rulings_to_review(RulesInForce(book.game, today()))
    assert [(doubt.citation.checked_wording, doubt.now) for doubt in queued.doubts] == [(DRAW, DRAW_TWO)]
    assert flagged(book) == [True]

    confirm_ruling(ruling, by=OPERATOR)

    assert flagged(book) == [False]
    assert flagged(book, today() - timedelta(days=1)) == [False]


def test_renumbered_cross_references_and_items_flag_nothing(book):
    publish(
        book,
        "2025",
        {
            "4": ("Turns", ""),
            "4.1": DRAW,
            "4.2": "A player who cannot obey rule 4.1 loses.",
            "5": ("Units", ""),
        },
    )
    add_ruling(book, cites=["4", "4.2"])
    publish(
        book,
        "2026",
        {
            "3": ("Turns", ""),
            "3.1": "A player who cannot obey rule 3.2 loses.",
            "3.2": DRAW,
            "5": ("Units", ""),
        },
    )

    assert flagged(book) == [False]


def test_removing_a_rule_flags_its_rulings(book):
    publish(book, "2025", {"4.1": DRAW, "4.2": UNTAP})
    add_ruling(book, cites="4.1")
    publish(book, "2026", {"4.1": UNTAP})

    [ruling] = rulings(book)
    assert (ruling.needs_review, ruling.cites[0].ref) == (True, None)
    assert rulings(book, section="4.1") == []


def test_an_erratum_or_an_edit_flags_and_absorbing_the_erratum_does_not(book):
    edition = publish(book, "2025", {"4.1": DRAW, "4.2": UNTAP})
    on_draw = add_ruling(book, cites="4.1")
    add_ruling(book, cites="4.2")
    add_erratum(lineage(book, "4.1"), "a card", "two cards")
    assert flagged(book) == [True, False]

    confirm_ruling(on_draw, by=OPERATOR)
    section = edition.sections.get(ref="4.2")
    section.text = "Untap every unit that you own."
    save_item(section, by=OPERATOR)
    assert flagged(book) == [False, True]

    publish(book, "2026", {"4.1": DRAW_TWO, "4.2": UNTAP})
    assert flagged(book) == [False, False]


def test_an_erratum_on_a_card_flags_its_rulings(book):
    card = add_card(book.game, "Scout", "Draw a card.")
    add_ruling(book, cards=[card])
    add_erratum(card, "a card", "two cards")

    assert flagged(book) == [True]


def test_future_edition_takes_effect_by_itself_and_rulings_can_be_prepared(book):
    start = today() + timedelta(days=30)
    publish(book, "2026", {"4.1": DRAW})
    standing = add_ruling(book, cites="4.1")
    publish(book, "2027", {"4.1": UNTAP, "4.2": DRAW_TWO}, effective=start)
    add_ruling(book, cites="4.1", date=start, answer="Prepared.")
    assert (flagged(book), flagged(book, start)) == ([False], [False, True])

    confirm_ruling(standing, by=OPERATOR, rules=RulesInForce(book.game, start))

    assert (flagged(book), flagged(book, start)) == ([False], [False, False])
    assert [ruling.answer for ruling in rulings(book, start, section="4.1")] == ["Prepared."]


def test_unpublishing_puts_the_edition_before_back_in_force(book):
    publish(book, "2025", {"4.1": DRAW})
    add_ruling(book, cites="4.1")
    unpublish_edition(publish(book, "2026", {"4.1": DRAW_TWO}), by=OPERATOR)

    assert (get_section(scope(book.game), "4.1").text, flagged(book)) == (DRAW, [False])


def test_numbers_mean_the_edition_of_the_rulings_date(book):
    publish(book, "2025", {"4.1": DRAW}, effective="2025-01-01")
    publish(book, "2026", {"4.1": UNTAP, "4.2": DRAW}, effective="2026-01-01")
    for dated in ("2020-01-01", "2025-06-01", "2026-06-01", None):
        add_ruling(book, cites="4.1", date=dated, answer=str(dated))

    assert {ruling.answer: ruling.cites[0].ref for ruling in rulings(book)} == {
        "2020-01-01": "4.2",
        "2025-06-01": "4.2",
        "2026-06-01": "4.1",
        "None": "4.1",
    }


def test_an_older_edition_imported_late_corrects_the_rulings_of_its_time(book):
    publish(book, "2026", {"4.1": UNTAP, "4.2": DRAW}, effective="2026-01-01")
    add_ruling(book, cites="4.1", date="2025-06-01")
    publish(book, "2025", {"4.1": DRAW}, effective="2025-01-01")

    assert [(ruling.cites[0].ref, ruling.needs_review) for ruling in rulings(book)] == [("4.2", False)]


def test_unresolved_citation_is_kept_and_tried_again_at_publication(book):
    publish(book, "2025", {"4.1": DRAW})
    add_ruling(book, cites="4.2")
    draft = publish(book, "2026", {"4.1": DRAW, "4.2": UNTAP}, draft=True)
    assert [(cite.ref, cite.cited_as) for cite in rulings(book)[0].cites] == [(None, "4.2")]

    publish_edition(draft, by=OPERATOR)

    assert [ruling.needs_review for ruling in rulings(book, section="4.2")] == [False]


def test_undated_ruling_finds_its_rule_once_an_upcoming_edition_starts(book, monkeypatch):
    publish(book, "2025", {"4.1": DRAW})
    publish(book, "2026", {"4.1": DRAW, "7.1": UNTAP}, effective=today() + timedelta(days=30))
    add_ruling(book, cites="7.1")
    assert [(cite.ref, cite.cited_as) for cite in rulings(book)[0].cites] == [(None, "7.1")]

    later = timezone.now() + timedelta(days=30)
    monkeypatch.setattr(timezone, "now", lambda: later)
    sweep()
    drain()

    assert [ruling.needs_review for ruling in rulings(book, section="7.1")] == [False]


def test_a_number_in_the_prose_links_to_the_rule_that_was_meant_even_after_an_edit(book):
    publish(book, "2025", {"4.1": DRAW})
    ruling = add_ruling(book, answer="See rule 4.1.")
    publish(book, "2026", {"4.1": UNTAP, "4.2": DRAW})
    ruling.answer = "Yes: see rule 4.1."
    save_ruling(ruling, by=OPERATOR)

    [link] = rulings(book)[0].links
    assert (link.kind, link.text.removeprefix("rule "), link.target) == ("mention", "4.1", "4.2")


def test_superseded_ruling_gives_way_and_says_what_replaced_it(book):
    publish(book, "2025", {"4.1": DRAW})
    old = add_ruling(book, cites="4.1", answer="No.")
    new = add_ruling(book, cites="4.1", answer="Yes.", status="draft")

    supersede_ruling(old, new, by=OPERATOR)

    assert [ruling.answer for ruling in rulings(book)] == ["Yes."]
    assert [ruling.answer for ruling in rulings(book, today() - timedelta(days=1))] == ["No."]
    assert get_ruling(scope(book.game), old.pk).superseded_by == new.pk


@pytest.mark.parametrize("status", ["draft", "in_review", "withdrawn"])
def test_only_published_rulings_are_read(book, status):
    publish(book, "2025", {"4.1": DRAW})
    ruling = add_ruling(book, cites="4.1", status="published" if status == "withdrawn" else status)
    if status == "withdrawn":
        withdraw_ruling(ruling, by=OPERATOR)

    assert rulings(book) == get_section(scope(book.game), "4.1").rulings == []
    with pytest.raises(NotFound):
        get_ruling(scope(book.game), ruling.pk)


def test_official_rulings_come_first_and_a_section_lists_its_descendants(book):
    publish(book, "2025", {"4": ("Turns", ""), "4.1": DRAW})
    add_ruling(book, cites="4.1", date="2026-02-01")
    add_ruling(book, cites="4.1", date="2025-02-01", authority="official")

    assert [ruling.authority for ruling in rulings(book, section="4")] == ["official", "community"]
