from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.dates import today
from corpus.models import Edition, Import, Lineage
from tests.editing import address, desk
from tests.making import add_erratum, add_game, add_ruling, lineage, publish
from tests.rulesite.admin.studio.scenes import cited, in_review, problems, rules_of, upload

OLD = {
    "1": "Each player draws five cards.",
    "2": "A tired unit cannot attack.",
    "3": "Walls block every kind of movement.",
}
NEW = {
    "1": "Each player draws six cards.",
    "2": "Nothing may pass a barrier, on foot or otherwise.",
    "3": "A tired unit cannot attack.",
}


@pytest.fixture
def old(book):
    return publish(book, "2025", OLD)


@pytest.fixture
def draft(book, old):
    return publish(book, "2026", NEW, draft=True)


def headings(page):
    return page.texts("//article//h3")


def match(editor, edition, ref):
    return editor.open(address(edition, "match"), section=edition.sections.get(ref=ref).pk)


def test_the_diff_folds_renumberings_and_names_the_rulings_for_review(editor, book, draft):
    add_ruling(book, cites="1", question="Five?")
    add_ruling(book, cites="2", question="Tired?")

    page = editor.edit(draft, "changes")

    assert headings(page) == ["Edited 1", "Added 2", "Removed 3"]
    assert (page.texts("//article[1]//del"), page.texts("//article[1]//ins")) == (["five"], ["six"])
    assert page.texts("//*[@id='fallout']//*[self::summary or self::li]") == [
        "1 ruling will go to review",
        "Five? Community",
    ]
    assert headings(page.follow("1 only renumbered")) == ["Renumbered 2 → 3"]


def test_a_missed_match_is_corrected_from_either_side(editor, book, old, draft):
    ruling = add_ruling(book, cites="3")

    page = editor.edit(draft, "changes").follow("Not gone?").press("Save the match", ref="2")

    assert page.messages == ["2 now carries on the earlier 3."]
    assert headings(page) == ["Edited 1", "Edited 3 → 2"]
    assert (cited(ruling, old), cited(ruling, draft)) == (["3"], ["2"])
    assert not Lineage.objects.filter(sections=None).exists()


def test_taking_a_match_makes_its_holder_new_and_later_editions_follow(editor, book, old):
    middle = publish(book, "2026", NEW, effective="2026-01-01")
    last = publish(book, "2027", NEW | {"4": "The end."}, effective="2026-06-01")
    on_old, on_new = add_ruling(book, cites="2", date="2025-06-01"), add_ruling(book, cites="3")

    match(editor, middle, "2").press("Save the match", choice=old.sections.get(ref="2").pk)

    assert [cited(on_old, one) for one in (old, middle, last)] == [["2"], ["2"], ["2"]]
    assert [cited(on_new, one) for one in (old, middle, last)] == [[], ["3"], ["3"]]


def test_unmatching_leaves_each_ruling_and_erratum_with_the_wording_it_was_about(editor, book, old):
    earlier = add_ruling(book, cites="1")
    new = publish(book, "2026", NEW)
    erratum, later = add_erratum(lineage(book, "1"), "six", "seven"), add_ruling(book, cites="1")

    match(editor, new, "1").press("Save the match", choice="none")

    assert (cited(earlier, old), cited(earlier, new)) == (["1"], [])
    assert (cited(later, old), cited(later, new)) == ([], ["1"])
    assert list(lineage(book, "1").errata.all()) == [erratum]
    assert in_review(book.game) == [earlier]


def test_the_second_editor_of_a_match_is_told(editor, colleague, draft):
    late = match(colleague, draft, "2")
    match(editor, draft, "2").press("Save the match", ref="3")

    late = late.press("Save the match", ref="1")

    assert problems(late) == ["Someone else changed this match after you opened it. Look at it again."]


def test_publishing_ahead_then_unpublishing_then_deleting(editor, book, old, draft):
    publish(book, "2024", OLD | {"4": "Gone."}, effective="2024-01-01")
    soon = today() + timedelta(days=30)

    page = editor.edit(draft, "publish").press("Publish", when="date", date=soon)

    assert "It takes effect by itself on" in page.messages[0]
    assert page.texts("//*[@id='editions']//*[contains(@class, 'rs-badge')]") == [
        "Upcoming",
        "In force",
        "Past",
    ]
    assert list(Edition.objects.on(soon)) == [draft]
    page = page.follow("Unpublish").press("Unpublish")
    assert page.of_class("rs-heading") == ["Rules, 2026 Draft"]
    page.follow("Delete").press("Delete")
    assert [row[:3] for row in editor.open("corpus/edition/").rows] == [
        ["2024", "Rules", "In force since Jan. 1, 2024"],
        ["2025", "Rules", "Past since Jan. 1, 2024"],
    ]


def test_a_first_edition_has_always_been_in_force_and_a_later_one_starts_today(editor, book):
    for label, rules in (("2025", OLD), ("2026", NEW)):
        editor.edit(publish(book, label, rules, draft=True), "publish").press("Publish")

    assert list(Edition.objects.order_by("pk").values_list("effective_date", flat=True)) == [None, today()]


def test_what_changed_after_the_last_look_is_not_published(editor, colleague, draft):
    page = editor.edit(draft, "publish")
    match(colleague, draft, "2").press("Save the match", ref="3")

    page = page.press("Publish")

    assert problems(page) == [
        "Someone changed this edition after you opened the page. Look it over, then publish."
    ]
    assert page.press("Publish").messages == ["Published Rules, 2026. It is in force."]


def test_label_and_date_can_be_changed(editor, draft):
    page = editor.post(editor.edit(draft).follow("Change its label or date").url, label="Second")

    assert page.of_class("rs-heading") == ["Rules, Second Draft"]


def test_a_contributor_cannot_publish_or_unpublish(game, old, draft):
    contributor = desk(game, "contributor")

    assert contributor.post(address(draft, "publish"), when="today", stamp=draft.stamp).status == 403
    assert "You need the editor role" in contributor.post(address(old, "unpublish")).text
    assert contributor.post(address(old, "details"), label="x").status == 403
    assert list(Edition.objects.published()) == [old]


def test_nothing_of_another_game_opens(editor, draft):
    upload(editor, {"faq.csv": "question,answer\nWhy?,Because."})
    outsider, record = desk(add_game("other"), "owner"), Import.objects.first()
    views = [
        "change",
        "details",
        "outline",
        "mend",
        "changes",
        "match",
        "publish",
        "unpublish",
        "next",
        "write",
    ]
    urls = [address(draft, view) for view in [*views, "delete", "history"]]
    urls += [address(record, view) for view in ("change", "undo", "discard", "publish", "alone")]
    urls.append(f"corpus/import/batch/?id={record.pk}")

    assert {outsider.post(url).status for url in urls} == {404}
    assert outsider.open("corpus/edition/").rows == outsider.open("corpus/import/").rows == []


def test_the_outline_finds_a_rule_by_number(editor, draft):
    page = editor.open(address(draft, "outline"), find="rule 3")

    assert page.of_class("rs-here") == ["3 A tired unit cannot attack. Mend"]
    assert f"open={rules_of(draft)[2].id}" in page.url


@pytest.mark.parametrize("url", ["corpus/edition/", "corpus/import/"])
def test_a_longer_list_takes_no_more_queries(editor, book, old, url):
    def queries():
        editor.open(url)
        with CaptureQueriesContext(connection) as captured:
            editor.open(url)
        return len(captured)

    few = queries()
    for year in range(2026, 2030):
        publish(book, str(year), OLD | {"9": f"Since {year}."})

    assert queries() == few


def test_backdating_warns_that_an_undated_edition_counts_as_the_earliest(editor, draft):
    page = editor.edit(draft, "publish")

    assert "2025 has no date, so it counts as the earlier of the two." in page.text
    assert page.html.xpath("//*[@name='when']/@value") == ["today", "date"]
