import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.actions.tokens import revoke_token
from corpus.jobs import drain
from rulings.models import Ruling
from tests.making import add_card, add_member, add_ruling, publish

DRAW = "At the start of your turn, draw a card."


@pytest.fixture(autouse=True)
def _rules(book):
    publish(book, "2025", {"4.1": DRAW})


def upload(api, name, text, status=202, **options):
    response = api.client.post(
        api.root + "imports", {"file": SimpleUploadedFile(name, text.encode()), **options}
    )
    assert response.status_code == status, response.content
    drain()
    return api.get(f"/api/v1/imports/{response.json()['id']}") if status == 202 else None


def test_a_contributor_drafts_and_an_editor_publishes_and_withdraws(api, game):
    contributor, editor = api.with_role("contributor"), api.with_role("editor")
    add_card(game, "Scout")
    api.post("rulings", 401, answer="Yes.")
    contributor.post("rulings", 403, answer="Yes.", status="published")

    draft = contributor.post(
        "rulings", 201, question="Must I?", answer="Yes.", rules=["rule 4.1"], cards=["scout"]
    )
    address = f"rulings/{draft['id']}"
    assert (api.results("rulings"), contributor.results("drafts/rulings")) == ([], [draft])

    editor.patch(address, status="published", reason="Checked")
    [ruling] = api.results("rulings", section="4.1")
    assert (ruling["question"], ruling["cards"], ruling["kind"]) == ("Must I?", ["Scout"], "card")
    contributor.patch(address, 403, answer="No.")

    editor.patch(address, status="withdrawn")
    api.get(address, 404)
    assert [(one.history_user, one.history_change_reason) for one in Ruling.history.all()][1:] == [
        (editor.user, "Checked"),
        (contributor.user, ""),
    ]


def test_a_wrong_ruling_is_refused_whole(api):
    editor = api.with_role("editor")

    assert "4.1" in editor.post("rulings", 400, answer="Yes.", rules=["4.2"])["message"]
    assert (
        "source_url" in editor.post("rulings", 400, answer="Yes.", source_url="javascript:alert(1)")["fields"]
    )
    assert "official" in editor.post("rulings", 400, answer="Yes.", official=True)["fields"]
    assert not Ruling.objects.exists()


def test_a_change_to_an_outdated_version_is_a_conflict(api, book):
    editor, address = api.with_role("editor"), f"rulings/{add_ruling(book).pk}"
    editor.patch(address, answer="First.", version=1)

    assert "changed this ruling" in editor.patch(address, 409, answer="Second.", version=1)["message"]
    assert api.get(address)["answer"] == "First."


def test_a_revoked_token_and_a_browser_session_cannot_write(api, game):
    editor = api.with_role("editor")
    revoke_token(editor.user.api_tokens.get(), by=editor.user)
    api.client.force_login(add_member(game, "owner"))

    editor.post("rulings", 401, answer="Yes.")
    api.post("rulings", 401, answer="Yes.")
    assert api.results("review") == []


def test_an_erratum_flags_a_ruling_which_is_then_confirmed_and_superseded(api, book):
    editor, ruling = api.with_role("editor"), add_ruling(book, cites="4.1")
    assert "before" in editor.post("errata", 400, rule="4.1", before="two cards", after="three")["fields"]
    erratum = editor.post("errata", 201, rule="4.1", before="a card", after="two cards")
    assert api.get("sections/4.1")["text"] == DRAW
    assert editor.results("drafts/errata") == [erratum] == [editor.get(f"errata/{erratum['id']}/stored")]
    assert editor.get(f"rulings/{ruling.pk}/stored")["version"] == ruling.version

    assert editor.patch(f"errata/{erratum['id']}", draft=False)["state"] == "applied"
    [queued] = editor.results("review")
    assert [(doubt["was"], doubt["now"]) for doubt in queued["doubts"]] == [
        (DRAW, api.get("sections/4.1")["text"])
    ]

    assert not editor.post(f"rulings/{ruling.pk}/confirm")["needs_review"]
    newer = editor.post("rulings", 201, answer="Draw both at once.", rules=["4.1"])
    assert (
        editor.post(f"rulings/{ruling.pk}/supersede", replacement=newer["id"])["superseded_by"] == newer["id"]
    )
    assert [one["answer"] for one in api.results("rulings")] == ["Draw both at once."]


def test_a_contributors_import_is_a_draft_until_an_editor_publishes_it(api):
    contributor, editor = api.with_role("contributor"), api.with_role("editor")
    text = f"4.1 Untap your units.\n\n4.2 {DRAW}\n"
    upload(contributor, "2026.txt", text, 403)

    state = upload(contributor, "2026.txt", text, draft="true")
    assert (state["status"], state["report"]["editions"][0]["changes"]) == ("done", {"added": 1, "moved": 1})
    api.get("sections/4.2", 404)

    contributor.patch("books/rules/editions/2026", 403, published=True)
    editor.patch("books/rules/editions/2026", published=True)
    assert api.get("sections/4.2")["text"] == DRAW

    assert editor.post(f"/api/v1/imports/{state['id']}/undo")["status"] == "undone"
    assert api.get("sections/4.1")["text"] == DRAW


def test_a_failed_import_says_why_and_no_import_names_a_path(api, tmp_path):
    editor = api.with_role("editor")
    (tmp_path / "rules.txt").write_text("1.1 A secret.", encoding="utf-8")

    assert "rules.pdf" in upload(editor, "rules.pdf", "%PDF-1.4 and no more")["error"]
    for address in (str(tmp_path / "rules.txt"), (tmp_path / "rules.txt").as_uri()):
        queued = editor.post("imports", 202, url=address, book="secrets")
        drain()
        assert editor.get(f"/api/v1/imports/{queued['id']}")["status"] == "failed"


def test_a_plan_is_shown_then_imported_and_its_undoing_is_shown_too(api):
    editor, sheet = api.with_role("editor"), "question,answer\nTwice?,No.\nWhy?,Because.\n"
    upload(editor, "log.csv", sheet)

    shown = upload(editor, "log.csv", sheet.replace("No.", "Once."), dry_run="true")["report"]
    done = upload(editor, "log.csv", sheet.replace("No.", "Once."), plan=shown["plan"])
    undoing = editor.post(f"/api/v1/imports/{done['id']}/undo", dry_run=True)

    assert [(one["before"], one["after"]) for one in shown["changes"]] == [("No.", "Once.")]
    assert (done["report"]["changes"], done["report"]["dry_run"]) == (shown["changes"], False)
    assert (undoing["status"], [one["after"] for one in undoing["changes"]]) == ("done", ["No."])
    assert editor.get(f"/api/v1/imports/{done['id']}", offset=1)["report"]["changes"] == []


def test_a_refusal_has_a_code_and_remedies(api):
    refusal = upload(api.with_role("editor"), "log.csv", "answer,date\nNo.,03/04/2026\n")["refusal"]

    assert refusal["code"] == "ambiguous_date"
    assert [one["options"] for one in refusal["remedies"]] == [{"date_order": "dmy"}, {"date_order": "mdy"}]


def test_a_request_over_a_limit_is_told_the_limit(api):
    editor = api.with_role("editor")
    files = [SimpleUploadedFile(f"{number}.md", b"Words.") for number in range(1001)]

    refusal = editor.post("rulings", 413, answer="a" * 11 * 2**20)
    too_many = editor.client.post(editor.root + "imports", {"file": files})

    assert (refusal["code"], "10 MB" in refusal["message"]) == ("too_large", True)
    assert (too_many.status_code, "1,000 files" in too_many.json()["error"]["message"]) == (400, True)
