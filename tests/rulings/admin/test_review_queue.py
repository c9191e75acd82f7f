from datetime import timedelta

import pytest

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.models import Section
from tests.editing import desk
from tests.making import add_erratum, add_ruling, lineage, publish

FIRST = {"1": "Draw one card in your turn.", "2": "A ship sails three spaces a turn.", "3": "Rest at night."}
SECOND = FIRST | {"1": "Draw two cards in your turn.", "2": "A ship sails four spaces a turn."}


@pytest.fixture
def rulings(book):
    publish(book, "2025", FIRST)
    return [add_ruling(book, cites=ref, question=f"About {ref}?") for ref in FIRST]


@pytest.fixture
def queue(book, rulings, editor):
    publish(book, "2026", SECOND)
    return editor.open("review/")


def waiting(page):
    return page.of_class("rs-question")


def ticks(page, name="ruling"):
    return page.html.xpath(f"//input[@name='{name}']/@value")


def reword(ref, text):
    section = Section.objects.get(edition__label="2026", ref=ref)
    section.text = text
    save_item(section, by=OPERATOR)


def test_the_queue_shows_each_ruling_beside_the_change_and_still_correct_clears_it(queue):
    assert waiting(queue) == ["About 1?", "About 2?"]
    assert queue.texts("//article//del") == ["one card", "three"]
    assert queue.texts("//article//ins") == ["two cards", "four"]

    after = queue.press("Still correct")

    assert (after.messages, waiting(after)) == (["Confirmed 1 ruling."], ["About 2?"])


def test_still_correct_confirms_only_the_wording_that_was_shown(queue):
    reword("1", "Draw no cards in your turn.")

    after = queue.press("All ticked are still correct", ruling=ticks(queue))

    assert after.messages == [
        "Confirmed 1 ruling.",
        "“About 1?”, or what it cites, changed after you opened the page. Look at it again.",
    ]
    assert after.texts("//article//ins") == ["no cards"]


def test_still_correct_does_not_cover_a_ruling_that_was_rewritten_meanwhile(queue, editor, rulings):
    editor.edit(rulings[0]).save(answer="Something else.")

    assert waiting(queue.press("Still correct")) == ["About 1?", "About 2?"]


def test_editing_from_the_queue_settles_the_ruling(queue, rulings):
    after = queue.follow("Edit").save(answer="Two, now.")

    rulings[0].refresh_from_db()
    assert (after.url, waiting(after), rulings[0].answer) == ("/admin/review/", ["About 2?"], "Two, now.")


def test_an_edit_does_not_confirm_a_wording_that_changed_behind_the_form(queue):
    form = queue.follow("Edit")
    reword("1", "Draw no cards in your turn.")

    refused = form.save(answer="Two, now.")

    assert refused.errors == [
        "“About 1?”, or what it cites, changed after you opened the page. Look at it again."
    ]
    assert (refused.value("answer"), refused.texts("//ins")) == ("Two, now.", ["no cards"])
    assert waiting(refused.save(answer="None, now.")) == ["About 2?"]


def test_rulings_are_withdrawn_together_with_one_reason(queue, game):
    after = queue.press("Withdraw ticked", ruling=ticks(queue)).press("Withdraw", why="Overtaken")

    assert "Nothing to review" in after.text
    assert (
        list(game.rulings.filter(status="withdrawn").values_list("status_note", flat=True))
        == ["Overtaken"] * 2
    )


def test_a_ruling_is_superseded_by_one_written_for_it(queue, rulings, game):
    after = queue.press("Supersede").follow("Write the replacement").save(answer="Two, now.")

    rulings[0].refresh_from_db()
    new = rulings[0].superseded_by
    assert (new.question, new.answer, new.status, new.date) == ("About 1?", "Two, now.", "published", today())
    assert [cited.cited_as for cited in new.citations.all()] == ["1"]
    assert waiting(after) == ["About 2?"]


@pytest.mark.parametrize("draft", [True, False])
def test_a_replacement_written_ahead_of_a_release_is_sound_under_it(book, rulings, editor, draft):
    start = today() + timedelta(days=30)
    edition = publish(book, "2026", SECOND, effective=start, draft=draft)
    form = editor.open("review/", edition=edition.pk).press("Supersede").follow("Write the replacement")
    [preview] = form.html.xpath("//*[@id='preview']/@hx-post")
    shown = editor.post(preview, game=book.game.pk, rules=form.value("rules"))
    assert shown.of_class("rs-text") == [SECOND["1"]]

    after = form.save(answer="Two, now.")

    assert (waiting(after), book.game.rulings.get(answer="Two, now.").date) == (["About 2?"], start)
    assert waiting(editor.open("review/")) == []


def test_several_are_superseded_by_one_that_exists(queue, rulings):
    after = queue.press("Supersede ticked", ruling=ticks(queue)).press("Supersede", replacement=rulings[2].pk)

    assert (after.messages, set(rulings[2].replaces.all())) == (["Superseded 2 rulings."], set(rulings[:2]))


@pytest.mark.parametrize("options", [{"effective": "2099-01-01"}, {"draft": True}])
def test_rulings_are_reviewed_ahead_of_an_edition(book, rulings, editor, options):
    publish(book, "next", SECOND, **options)
    now = editor.open("review/")
    ahead = now.follow("(draft)" if "draft" in options else "(upcoming)")
    assert (waiting(now), waiting(ahead)) == ([], ["About 1?", "About 2?"])

    cleared = ahead.press("Still correct").follow("Edit").save(answer="Either way.", right_today="on")

    assert (cleared.url, waiting(cleared), waiting(editor.open("review/"))) == (ahead.url, [], [])


def test_a_ruling_rewritten_for_an_upcoming_edition_is_in_review_until_then(book, rulings, editor):
    publish(book, "next", SECOND, effective="2099-01-01")

    ahead = editor.open("review/").follow("(upcoming)").follow("Edit").save(answer="As it will be.")

    assert (waiting(ahead), waiting(editor.open("review/"))) == (["About 2?"], ["About 1?"])


def test_an_erratum_that_no_longer_fits_is_kept_or_revoked(book, editor):
    publish(book, "2025", FIRST)
    kept = add_erratum(lineage(book, "1"), "one card", "a card")
    revoked = add_erratum(lineage(book, "2"), "three", "five")
    publish(book, "2026", SECOND)
    queue = editor.open("review/")
    assert "Draw two cards in your turn." in queue.text

    after = queue.press("Keep beside the text").press("Revoke").press("Revoke")

    for erratum in (kept, revoked):
        erratum.refresh_from_db()
    assert (kept.revoked_date, revoked.revoked_date, ticks(after, "erratum")) == (None, today(), [])


def test_a_contributor_cannot_review(queue, game):
    assert desk(game, "contributor").post("review/", confirm=ticks(queue)[0]).status == 403


def test_a_ruling_with_a_sound_citation_too_is_settled_by_one_edit(book, editor):
    publish(book, "2025", FIRST)
    add_ruling(book, cites=["1", "3"], question="About both?")
    publish(book, "2026", SECOND)

    after = editor.open("review/").follow("Edit").save(answer="Two, now.")

    assert (after.errors, after.url, waiting(after)) == ([], "/admin/review/", [])


def test_a_refused_save_does_not_say_that_a_sound_ruling_is_in_doubt(rulings, editor):
    refused = editor.edit(rulings[0]).save(answer="Two, now.", source_url="not an address")

    assert refused.errors
    assert "What it cites has changed" not in refused.text
