"""What the first release stored opens whole, and its imports can still be corrected and undone.

That release wrote the archives in version-1/, from the files beside them and storms.md. Never regenerate
them. Its editor corrected log.csv and storms.md, published and relabelled the latter, deleted rule 1.1,
moved 1.3, reworded 2.3 and one ruling, and left a game, "secret", with only a draft.
"""

import json
import zipfile
from pathlib import Path

import pytest

from tests.importing.scenes import ingest, outline
from tests.making import command

FROZEN = Path(__file__).with_name("version-1")
CORRECTED = {
    "1": "Setting out",
    "1.3": "The captain who sailed most recently goes first.",
    "1.2": "Each captain takes six crates from the quay.",
    "2": "Sailing",
    "2.1": "On your turn move your ship up to three spaces.",
    "2.2": "A ship may never end its move on a reef.",
    "2.3": "The first captain to deliver ten crates wins at once.",
}
STORY = f"""
import json, pathlib
from corpus.models import *
from rulings.models import *
from tests.importing.scenes import *
def text(name): return pathlib.Path({str(FROZEN)!r}, name).read_text("utf-8")
def cards(ruling): return map(str, ruling.citations.filter(kind="card"))
def rulings(): return [[one.answer, one.authority, *cards(one)] for one in Ruling.objects.order_by("pk")]
old = {{one.name: one for one in Import.objects.filter(game__slug="harbour")}}
told = {{"listed": [game.slug for game in Game.objects.listed_for(None)]}}
told["origins"] = [one.history_origin for one in Ruling.objects.order_by("pk")[0].history.all()]
ingest("fixed.md", text("rules.md").replace("five", "six"), game="harbour", edition="First")
told["book"] = list(outline("First").items())
ingest("pieces v2.csv", text("pieces.csv").replace("one space", "two spaces"), game="harbour")
told["tug"] = list(Card.objects.values_list("text", "extra_text").get(name="Tug"))
undo(old["storms-fixed.md"])
storms = Edition.objects.get(book__slug="storms")
told["storms"] = [storms.label, storms.status, outline("2026")["1.2"]]
undo(old["log-corrected.csv"])
told["uncorrected"] = rulings()
ingest("log.csv", text("log.csv").replace("Nobody.", "The elder."), game="harbour")
told["corrected"] = rulings()
undo()
told["conflicts"] = plan(undo(old["log.csv"], keep_changes=True), "conflict")
told["left"] = rulings()
undo(old["storms.md"])
told["books"] = list(Book.objects.filter(game__slug="harbour").values_list("slug", flat=True))
print(json.dumps(told))
"""


@pytest.mark.slow
@pytest.mark.parametrize("archive", ["data.zip", "backup.zip"])
def test_a_released_site_goes_on_as_if_nothing_had_changed(real_site, archive):
    if archive == "data.zip":
        zipfile.ZipFile(FROZEN / archive).extractall(real_site.data)
    else:
        real_site.run("restore", FROZEN / archive)

    assert real_site.json("search", "reef", "--game", "harbour")["results"]
    assert json.loads(real_site.python(STORY).splitlines()[-1]) == {
        "listed": ["harbour"],
        "origins": ["editor", "import"],
        "book": [list(pair) for pair in CORRECTED.items()],
        "tug": ["Pull another ship two spaces.", []],
        "storms": ["2026", "published", "Lightning sinks the tallest ship at sea."],
        "uncorrected": [["Yes, to wait.", "official"], ["No.", "official", "Tug"], ["Nobody.", "official"]],
        "corrected": [["Yes, to wait.", "official"], ["No.", "official", "Tug"], ["The elder.", "official"]],
        "conflicts": [["conflict", "May I move zero spaces?", "answer", "Yes, to wait.", "Yes."]],
        "left": [["Yes, to wait.", "official"]],
        "books": ["rules"],
    }


def test_a_released_export_still_knows_its_files_from_its_editors_work(db, tmp_path):
    zipfile.ZipFile(FROZEN / "export.zip").extractall(tmp_path)
    command("ingest", tmp_path / "export")
    book, log, exported = (
        (folder / name).read_text("utf-8")
        for folder, name in ((FROZEN, "rules.md"), (FROZEN, "log.csv"), (tmp_path, "export/rulings.csv"))
    )

    ingest("fixed.md", book.replace("five", "six"), game="harbour", edition="First")
    untouched = ingest("rulings.csv", exported, game="harbour")
    edited = ingest("rulings.csv", exported.replace('"No."', '"Never."'), game="harbour")
    again = ingest("log.csv", log, game="harbour", official=True)

    assert list(outline("First").items()) == list(CORRECTED.items())
    assert (untouched.changes, [one.after for one in edited.changes]) == ([], ["Never."])
    assert [one.after for one in again.changes] == ["2.2; Tug", "Nobody."]
