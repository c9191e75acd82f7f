import base64
import json

import pytest

from corpus.jobs import drain
from corpus.models import Edition, Import
from rulings.models import Ruling
from tests.making import add_erratum, add_member, add_ruling, lineage, publish

RULES = {"1": ("Setting up", ""), "1.1": "Shuffle the deck well.", "1.2": "Draw six cards."}
TEXT = "1. Setting up\n\n1.1 Shuffle the deck well.\n\n1.2 Draw five cards each.\n"


@pytest.fixture
def as_role(agents, book):
    publish(book, "2025", RULES)
    return lambda role: agents.here("/mcp/editor", add_member(book.game, role))


def imported(agent, *books, **arguments):
    queued = agent.call("ingest_rulebook", books=list(books), wait=0, **arguments)
    ids = [job["id"] for job in queued["results"]]
    assert queued["more"] == f"Call get_imports with ids={ids} for the rest."
    drain()
    return agent.call("get_imports", ids=ids)["results"]


def test_several_books_become_drafts_and_a_bad_one_fails_alone(as_role, book):
    contributor = as_role("contributor")
    damaged = base64.b64encode(b"%PDF-1.4 and no more").decode()

    first, second, third = imported(
        contributor,
        {"text": TEXT, "book": "rules", "edition": 2026, "effective": "2026-01-01"},
        {"base64": damaged, "filename": "siege.pdf", "book": "siege"},
        {"base64": base64.b64encode(TEXT.encode()).decode(), "filename": "cup.txt", "book": "cup"},
    )

    assert [job["status"] for job in (first, second, third)] == ["done", "failed", "done"]
    assert first["report"][1].startswith("Book rules, edition 2026: added (a draft")
    assert second["error"].startswith("siege.pdf")
    assert set(Edition.objects.filter(status="draft").values_list("label", flat=True)) == {"2026", "cup"}
    assert contributor.call("get_section", section_id="1.2")["text"] == "Draw six cards."


def test_not_even_an_owner_changes_what_is_published(as_role, book):
    owner = as_role("owner")

    [job] = imported(owner, {"text": TEXT, "book": "rules", "edition": "2025"})

    assert job["error"].endswith("so a draft cannot replace it.")
    assert job["remedies"] == [
        'Add it as a new edition, “2025 (2)”: call again with book="rules", edition="2025 (2)".',
        "Correct “2025” in place, which readers see at once: "
        "an editor can, on the import's page in the admin.",
    ]
    same = {"text": json.dumps(RULES), "filename": "2025.txt", "effective": "2020-01-01"}
    redated, rekinded = imported(owner, same, {"text": TEXT, "book": "rules", "kind": "expansion"})
    assert redated["error"].endswith("a draft import cannot change its date.")
    assert rekinded["error"].endswith("a draft import cannot change its kind.")
    assert "that you may change or add" in owner.error("ingest_rulebook", game="new", books=[{"text": TEXT}])
    assert "Extra inputs" in owner.error("propose_ruling", answer="Yes.", status="published")


def test_a_remote_caller_cannot_name_a_path(as_role, tmp_path):
    (path := tmp_path / "rules.txt").write_text(TEXT, encoding="utf-8")
    editor = as_role("editor")

    assert "path: Extra inputs" in editor.error("ingest_rulebook", books=[{"path": str(path)}])
    assert "exactly one of: url, text, base64." in editor.error(
        "ingest_rulebook", books=[{"text": TEXT}, {"filename": str(path)}]
    )
    assert "is damaged" in editor.error("ingest_rulebook", books=[{"base64": "½", "filename": "a.pdf"}])
    assert not Import.objects.filter(status="queued").exists()
    jobs = imported(editor, {"url": str(path)}, {"url": path.as_uri()})
    assert [job["status"] for job in jobs] == ["failed", "failed"]
    assert Edition.objects.count() == 1


def test_a_proposal_is_a_draft_that_waits_in_the_queue_behind_doubted_rulings(as_role, book):
    doubted = add_ruling(book, cites="1.2", answer="Six, not seven.")
    add_erratum(lineage(book, "1.2"), "six", "five")
    editor = as_role("editor")

    assert "to cite. Did you mean" in editor.error("propose_ruling", answer="Twice.", rules=["1.11"])
    proposal = editor.call("propose_ruling", question="How well?", answer="Twice.", rules=["1.1"])

    saved = Ruling.objects.get(pk=proposal["id"])
    assert (saved.status, saved.authority, str(saved.created_by)) == ("draft", "community", "skirmish-editor")
    assert proposal["admin_url"] == f"http://localhost/admin/rulings/ruling/{saved.pk}/change/"
    assert [ruling["id"] for ruling in editor.call("list_rulings")["results"]] == [doubted.pk]
    first, second = (editor.call("list_review_queue", offset=at, limit=1) for at in (0, 1))
    assert first["results"][0]["doubts"] == [
        {"cited_as": "1.2", "ref": "1.2", "was": "Draw six cards.", "now": "Draw five cards."}
    ]
    assert first["more"] == "Showing 1 to 1 of 2. Repeat with offset=1 for more."
    assert [(one["id"], one["why"]) for one in second["results"]] == [(saved.pk, "draft")]


def test_an_faq_becomes_draft_rulings_and_a_table_a_plan(as_role):
    editor = as_role("editor")

    faq, table = imported(
        editor,
        {"text": "Q: May I redraw?\nA: Once.\n\nQ: Who deals?\nA: The host.\n"},
        {"text": "name,type,text\nEmber,Spell,Burn.\n"},
    )

    assert (list(Ruling.objects.values_list("status", flat=True)), Edition.objects.count()) == (
        ["draft"] * 2,
        1,
    )
    assert ("Rulings: 2 added" in faq["report"], "Added: card Ember" in table["report"]) == (True, True)
    assert editor.call("get_imports", ids=[faq["id"]], offset=1)["results"][0]["report"] == [
        "Added: ruling Who deals?: The host.",
        "Changes 1 to 2, of 2.",
    ]
    assert not Import.objects.get(pk=table["id"]).game.cards.exists()
