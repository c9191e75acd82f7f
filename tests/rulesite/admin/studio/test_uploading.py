from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.actions.editions import publish_edition
from corpus.actors import OPERATOR
from corpus.fetch import Fetched
from corpus.models import Edition, Game, Import, SourceFile
from rulings.models import Ruling
from tests.editing import administrator, desk
from tests.importing.scenes import change
from tests.making import add_book, add_game, add_ruling, publish
from tests.rulesite.admin.studio.scenes import FIRST, SECOND, cited, finish, problems, texts, upload

EXPANSION = "# 1. Storms\n\n1.1. Roll the weather die every round.\n\n1.2. Lightning sinks one random ship.\n"
FAQ = "Q1: May I keep my hand?\nA: Yes, always.\n\nQ2: Who starts?\nA: The youngest.\n"


def published(editor):
    upload(editor, {"2025.md": FIRST})
    return publish_edition(Edition.objects.latest("pk"), by=OPERATOR)


def test_a_rulebook_starts_a_new_game_as_a_draft_with_its_report(db):
    text = FIRST + "\n2.3. Retreat as in rule 9.9.\n"
    front = "---\nauthor: Ann\n---\n"

    page = upload(administrator(), {"2025.md": front + text}, new_game="Harbour", visibility="members")

    edition = Edition.objects.get()
    assert (str(edition.book.game), edition.book.game.visibility) == ("Harbour", "members")
    assert (edition.label, edition.status, len(texts(edition))) == ("2025", "draft", 7)
    assert page.texts("//*[@id='dangling']//a") == ["2.3 refers to 9.9"]
    assert page.of_class("st-left-out") == ["Left out: file properties 1 author: Ann"]


def test_progress_shows_with_and_without_scripts(editor):
    page = editor.open("corpus/import/add/").press("Import", source="text", text=FIRST)
    Import.objects.update(status="running", step="Reading pages", done=3, total=76)

    page = editor.open(page.url)
    assert page.texts("//*[@role='status'][@class='rs-note']") == ["Reading pages: 3 of 76"]
    assert page.html.xpath("//noscript/meta[@http-equiv='refresh']")
    assert page.html.xpath("//*[@id='progress']/@hx-get") == [page.url]
    finish(page)
    assert editor.client.get(page.url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    ("several", "expected"),
    [
        ("chapters", [("rules", 9)]),
        ("books", [("base", 6), ("storms", 3)]),
    ],
)
def test_several_documents(editor, several, expected):
    storms = EXPANSION.replace("# 1", "# 3").replace("\n1.", "\n3.")

    upload(editor, {"storms.md": storms, "base.md": FIRST}, several=several)

    assert [(one.book.slug, one.sections.count()) for one in Edition.objects.order_by("pk")] == expected


def test_several_editions_and_a_table_are_followed_on_one_page(editor):
    files = {"1.10.md": SECOND, "1.9.md": FIRST, "faq.csv": "question,answer\nWhy?,Because."}

    page = upload(editor, files, several="editions")

    assert page.texts("//*[@id='progress']//p") == [
        "Edition 1.9: added, 6 sections",
        "Edition 1.10: added, 7 sections",
        "Rulings: 1 added",
    ]
    assert not Ruling.objects.exists()


def test_an_address_is_fetched_by_the_job(editor, monkeypatch):
    monkeypatch.setattr("importing.files.fetch", lambda url, **_: Fetched(url, "2025.md", "", FIRST.encode()))

    upload(editor, source="url", url="https://rules.example/2025.md", edition="First")

    assert [str(one.label) for one in Edition.objects.all()] == ["First"]


def test_a_pasted_faq_arrives_as_drafts_to_publish_together(editor):
    page = upload(editor, source="text", text=FAQ, official="on")
    assert page.texts("//*[@id='drafts']//a") == ["Q1 May I keep my hand?", "Q2 Who starts?"]

    assert page.press("Publish all 2").messages == ["Published 2 drafts."]
    assert set(Ruling.objects.values_list("status", "authority")) == {("published", "official")}


@pytest.mark.parametrize("text", ["Question\tAnswer\nWhy?\tBecause.", "question,answer\nWhy?,Because."])
def test_pasted_cells_are_a_table(editor, text):
    finish(upload(editor, source="text", text=text).press("Import now"))

    assert list(Ruling.objects.values_list("question", "answer", "status")) == [
        ("Why?", "Because.", "published")
    ]


def test_a_strange_table_is_settled_in_the_form_and_then_undone(editor, book):
    edition = publish(book, "2025", {"1.1": "Draw a card."})
    page = upload(editor, {"sheet.csv": "Alpha,Beta,Gamma,Delta\nHow many,One.,1.1,03/04/2025\n"})
    assert page.texts("//*[@id='cause']")[0].startswith("sheet.csv: cannot tell what this table holds")

    page = finish(page.press("Check again", kind="rulings"))
    columns = {"question": "Alpha", "answer": "Beta", "rules": "Gamma", "date": "Delta"}
    page = finish(page.press("Check again", **{f"column_{name}": one for name, one in columns.items()}))
    assert page.texts("//*[@id='remedies']/button") == ["Read the day first", "Read the month first"]
    page = finish(page.press("Check again", date_order="dmy", official="on"))
    assert (page.texts("//*[@id='tallies']/li"), Ruling.objects.count()) == (["Rulings: 1 added"], 0)
    page = finish(page.press("Import now"))

    ruling = Ruling.objects.get()
    assert (ruling.question, ruling.date, ruling.authority) == ("How many", date(2025, 4, 3), "official")
    assert cited(ruling, edition) == ["1.1"]
    assert page.follow("Undo this import").press("Undo the import").messages == [
        "Undid the import of sheet.csv: 1 change."
    ]
    assert not Ruling.objects.exists()


def test_one_file_of_many_can_be_taken_by_itself(editor):
    page = upload(editor, {"faq.csv": "question,answer\nWhy?,Because.", "odd.csv": "Alpha,Beta\nx,y\n"})

    page = finish(page.press("Take this file by itself", nth=1))

    assert page.of_class("rs-heading") == ["odd.csv Not imported"]


def test_a_file_taken_by_itself_stays_with_a_game_that_has_a_new_short_name(editor, game):
    page = upload(editor, {"faq.csv": "question,answer\nWhy?,Because.", "more.csv": "term,definition\nA,B\n"})
    game.refresh_from_db()
    game.slug, game.name = "renamed", "Renamed"
    game.save()

    page = finish(page.press("Take this file by itself"))

    assert page.of_class("rs-heading") == ["faq.csv Ready to import"]
    assert game.imports.count() == 2


def test_a_file_that_shares_no_text_is_placed_without_uploading_again(editor, game):
    published(editor)
    page = upload(editor, {"storms.md": EXPANSION})
    assert page.texts("//*[@id='cause']")[0].endswith("so it may be an expansion or another game.")

    finish(page.press("Add it as a book of its own, “Storms”"))

    assert list(game.books.values_list("slug", "kind")) == [("rules", "core"), ("storms", "expansion")]


@pytest.mark.parametrize(
    ("remedy", "expected"),
    [
        ("Add it as a new edition, “2025 (2)”", [("2025", "published", 6), ("2025 (2)", "draft", 7)]),
        ("Correct “2025” in place, which readers see at once", [("2025", "published", 7)]),
    ],
)
def test_a_different_file_of_the_same_name(editor, remedy, expected):
    published(editor)

    page = finish(upload(editor, {"2025.md": SECOND}).press(remedy))
    if "in place" in remedy:
        assert page.texts("//*[@id='plan']//ins") == ["six", "2.2", "2.3"]
        finish(page.press("Import now"))

    assert [
        (one.label, one.status, one.sections.count()) for one in Edition.objects.order_by("pk")
    ] == expected


def test_the_second_editor_to_repeat_an_import_is_told(editor, colleague):
    page = upload(editor, {"faq.csv": "question,answer\nWhy?,Because."})
    late = colleague.open(page.url)
    finish(page.press("Import now"))

    assert late.press("Import now").messages == ["This import has already been started again."]
    assert Import.objects.get().status == "done"


def test_a_failed_import_is_discarded_with_its_file(editor):
    page = upload(editor, {"rules.pdf": "Not found"})
    assert page.texts("//*[@id='cause']")[0].startswith("rules.pdf is damaged, or is not a PDF file.")

    page.follow("Discard").press("Discard")

    assert (Import.objects.count(), SourceFile.objects.count()) == (0, 0)


def test_undo_is_refused_while_a_ruling_cites_the_book(editor):
    add_ruling(published(editor).book, cites="1.1")

    page = editor.edit(Import.objects.get(), "undo")

    assert "it is cited by 1 ruling" in page.text
    assert "it is cited by 1 ruling" in editor.post(page.url).messages[0]
    assert Edition.objects.count() == 1


def test_a_contributor_imports_drafts_only(game):
    page = upload(desk(game, "contributor"), {"faq.csv": "question,answer\nWhy?,Because."})

    page = finish(page.press("Import now", draft=None))
    page.desk.post(f"corpus/import/{Import.objects.get().pk}/publish/")

    assert Ruling.objects.get().status == "draft"


def test_bad_input_is_explained_and_nothing_is_queued(editor, game):
    other = add_book(add_game("secret"))
    form = editor.open("corpus/import/add/")

    assert "Secret" not in form.text
    assert problems(form.press("Import")) == ["Choose a file, give an address or paste some text."]
    assert problems(form.press("Import", files=[SimpleUploadedFile("a.md", b"")])) == ["a.md is empty."]
    for fields in ({"game": other.game_id}, {"book": other.pk}, {"game": "new", "new_game": "Mine"}):
        assert problems(form.press("Import", text=FIRST, **fields))[0].startswith("Select a valid choice.")
    assert (Import.objects.count(), Game.objects.count()) == (0, 2)


def test_a_file_sent_to_the_wrong_game_goes_to_the_right_one(game):
    root, other = administrator(), add_game("weather")
    upload(root, {"2025.md": FIRST}, game=game.pk)

    finish(upload(root, {"storms.md": EXPANSION}, game=game.pk).press("Import again", game="weather"))

    assert Edition.objects.get(label="storms").book.game == other


def test_a_corrected_faq_waits_as_a_plan_with_its_conflicts(editor):
    upload(editor, source="text", text=FAQ).press("Publish all 2")
    change(Ruling.objects.get(number="Q2"), answer="The oldest.")

    page = upload(editor, source="text", text=FAQ.replace("always", "once").replace("youngest", "tallest"))

    assert page.texts("//*[@data-outcome='conflict']//dd") == ["The oldest.", "The tallest."]
    assert page.texts("//*[@data-outcome='updated']//ins") == ["once"]
    page = finish(page.press("Import now"))
    assert list(Ruling.objects.order_by("pk").values_list("answer", flat=True)) == [
        "Yes, once.",
        "The oldest.",
    ]
    finish(finish(page.press("Let the file win over the site…")).press("Import now"))
    assert Ruling.objects.get(number="Q2").answer == "The tallest."


def test_undoing_keeps_later_work_unless_its_loss_was_shown(editor):
    finish(upload(editor, {"faq.csv": "question,answer\nWhy?,Because.\nHow?,So."}).press("Import now"))
    page = editor.edit(Import.objects.get(), "undo")
    change(Ruling.objects.get(answer="So."), answer="Thus.")

    page = page.press("Undo the import")
    assert ("since you were shown" in page.messages[0], Ruling.objects.count()) == (True, 2)
    assert page.follow("later work lost too").texts("//*[@data-outcome='overwritten']//del") == ["Thus"]

    assert page.press("Undo the import").messages == [
        "Undid the import of faq.csv: 1 change. 1 thing stayed, as later work."
    ]
    assert Ruling.objects.get().answer == "Thus."


def test_an_edition_is_read_again_through_a_plan(editor):
    edition = published(editor)
    change(edition.sections.get(ref="1.2"), text="The oldest starts.")
    Edition.objects.update(source=SourceFile.objects.keep(FIRST.replace("five", "six").encode()))

    page = finish(editor.edit(edition).follow("Read its file again").press("Show what would change"))
    assert page.texts("//*[@id='plan']//ins") == ["six"]
    finish(page.press("Import now"))

    assert (texts(edition)["1.2"], "six cards" in texts(edition)["1.1"]) == ("The oldest starts.", True)
