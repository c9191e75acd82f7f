"""An editor's release day, in a browser, against a site started the way a user starts it."""

import re

import pytest
from playwright.sync_api import expect

from tests.rulesite.admin.studio.scenes import FIRST, SECOND

RULINGS = """question,answer,rules
May I draw fewer cards?,"No, always five.",1.1
May I look at the deck while I shuffle?,No.,1.1
Can a tired unit block?,Yes.,2.1
"""


@pytest.mark.slow
def test_upload_diff_publish_and_clear_the_queue(real_site, page):
    real_site.run("ingest", real_site.write("2025.md", FIRST), "--game", "skirmish")
    real_site.run("ingest", real_site.write("faq.csv", RULINGS), "--game", "skirmish")
    real_site.python(
        "from django.contrib.auth.models import User; from corpus.models import Game\n"
        "ann = User.objects.create_user('ann', password='password', is_staff=True)\n"
        "ann.memberships.create(game=Game.objects.get(), role='editor')"
    )
    real_site.start()
    content = page.locator("#content")
    page.goto(f"{real_site.url}/admin/")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Password").fill("password")
    page.keyboard.press("Enter")

    content.get_by_role("link", name="Import a file").click()
    page.set_input_files("#id_files", real_site.write("2026.md", SECOND))
    page.get_by_role("button", name="Import").click()
    content.get_by_role("link", name="See what changed since 2025").click()

    expect(page.locator("article h3")).to_have_text(
        [re.compile(r"Edited\s+1\.1"), re.compile(r"Added\s+2\.1")]
    )
    expect(page.locator("article del")).to_have_text(["five"])
    expect(page.get_by_role("link", name="2 only renumbered")).to_be_visible()
    expect(page.locator("#fallout summary")).to_have_text("2 rulings will go to review")
    assert real_site.json("show", "1.1")["edition"] == "2025"

    content.get_by_role("link", name="Publish…").click()
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("It is in force.")).to_be_visible()

    content.get_by_role("link", name="Review the rulings and errata").click()
    page.locator("article", has_text="while I shuffle").get_by_role("button", name="Still correct").click()
    page.locator("article", has_text="fewer cards").get_by_role("link", name="Edit", exact=True).click()
    page.locator("[name=answer]").fill("No, always six.")
    page.locator("[name=_save]").click()
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()

    drawing, tired = real_site.json("show", "1.1"), real_site.json("show", "2.2")
    assert drawing["text"] == "Each player shuffles their deck and draws six cards."
    assert {(one["answer"], one["needs_review"]) for one in drawing["rulings"]} == {
        ("No, always six.", False),
        ("No.", False),
    }
    assert [(one["question"], one["cites"][0]["cited_as"]) for one in tired["rulings"]] == [
        ("Can a tired unit block?", "2.1")
    ]
