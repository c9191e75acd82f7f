"""A scripted agent logs in by OAuth and plays release day on the demo, and an editor accepts its work."""

import pytest
from playwright.sync_api import expect

from rulesite.demo import demo_folders
from tests.agents import Agents
from tests.logging_in import in_browser

GAME = {"game": "saltwind"}
REWORDED = {
    "both ships deal damage equal to their guns at the same time": "the interceptor deals its damage first",
    "hand limit of seven cards": "hand limit of eight cards",
}
CARDS = (
    "id,name,type,cost,guns,hull,text,set,rarity\nSW-13,Storm Petrel,Ship,{W},1,1,Lookout.,High Seas,Common\n"
)
FAQ = "Q: Can I take a mulligan twice?\nA: No, only once.\n\nQ: Who tosses the coin?\nA: Either player.\n"


def play_release_day(agent):
    """As the prompt says. Returns where the proposals wait."""
    assert "propose_changes" in agent.do("get_prompt", "release_day", GAME).messages[0].content.text
    rules = (demo_folders()["saltwind"] / "core-rules-2.md").read_text(encoding="utf-8")
    for old, new in REWORDED.items():
        rules = rules.replace(old, new)
    files = [
        {"text": rules, "filename": "core-rules-3.md", "book": "core", "edition": "Third edition"},
        {"text": CARDS, "filename": "high-seas.csv"},
        {"text": FAQ, "filename": "high-seas-faq.txt", "official": True},
    ]
    jobs = agent.call("ingest_rulebook", books=files, wait=50, why="From the publisher’s site.", **GAME)[
        "results"
    ]
    assert [job["proposal"]["status"] for job in jobs] == ["waiting"] * 3
    [plan] = agent.call("get_imports", ids=[jobs[0]["id"]], offset=0)["results"]
    assert any("[-seven-]{+eight+}" in line for line in plan["report"])

    queue = agent.call("list_review_queue", edition="Third edition", **GAME)["results"]

    def review(words, **outcome):
        [ruling] = [one for one in queue if words in one.get("question", "")]
        return {"ruling": ruling["id"], **outcome}

    reply = agent.call(
        "propose_changes",
        reviews=[
            review("sink each other", outcome="supersede", answer="No. The interceptor strikes first."),
            review("keep the wind", outcome="confirm", why="Only the hand limit changed in 3.4."),
            review("Sudden Squall", outcome="withdraw", why="5.3 says that damage stays."),
        ],
        errata=[
            {"card": "Powder Keeper", "before": "2 more guns", "after": "1 more gun", "note": "A misprint."}
        ],
        legality=[
            {"card": "Iron Heron", "format": "Standard", "status": "banned", "reason": "It sinks too much."}
        ],
        aliases=[{"rule": "core: 2.3", "alias": "fresh hand"}, {"rule": "core: 2.4", "alias": "nonsense"}],
        edition="Third edition",
        **GAME,
    )
    assert [one["how"] for one in reply["results"]] == ["new"] * 7
    return reply["admin_url"]


def read_by_the_public(site):
    def read(path):
        return site.http.get(f"/api/v1/games/saltwind/{path}").json()

    return {
        path: read(path) for path in ("sections/3.4?book=core", "cards", "rulings", "legality", "changes")
    }


@pytest.mark.slow
def test_an_agent_proposes_a_release_and_an_editor_accepts_it(real_site, page):
    real_site.start(demo=True)
    real_site.python(
        "from django.contrib.auth.models import User; from corpus.models import Game\n"
        "ann = User.objects.create_user('ann', password='password', is_staff=True)\n"
        "ann.memberships.create(game=Game.objects.get(slug='saltwind'), role='editor')"
    )
    before = read_by_the_public(real_site)

    with Agents() as agents:
        waiting_at = play_release_day(agents.by_oauth(in_browser(page, "ann", "password"), site=real_site))

    assert read_by_the_public(real_site) == before
    page.goto(f"{real_site.url}/admin/")
    page.get_by_role("link", name="10 proposals from agents are waiting").click()
    expect(page).to_have_url(waiting_at)
    page.locator("article", has_text="nonsense").get_by_role("button", name="Reject").click()
    expect(page.get_by_text("Rejected 1 proposal.")).to_be_visible()
    page.locator("article", has_text="Iron Heron").get_by_role("button", name="Accept").click()
    page.get_by_label("8 waiting").check()
    page.get_by_role("button", name="Accept ticked").click()
    expect(page.get_by_text("Accepted 8 proposals.")).to_be_visible()
    real_site.settle()
    page.reload()
    expect(page.get_by_role("heading", name="Nothing is waiting")).to_be_visible()

    rule, cards, rulings, legality, _ = read_by_the_public(real_site).values()
    texts = {card["name"]: card["text"] for card in cards["results"]}
    answers = {ruling["answer"] for ruling in rulings["results"]}
    assert (rule["edition"], "eight cards" in rule["text"]) == ("Third edition", True)
    assert (texts["Storm Petrel"], texts["Powder Keeper"]) == ("Lookout.", "This ship has 1 more gun.")
    assert {"No. The interceptor strikes first.", "No, only once."} <= answers
    assert not [answer for answer in answers if "both can sink" in answer or "repaired" in answer]
    assert not [ruling for ruling in rulings["results"] if ruling["needs_review"]]
    assert ("Iron Heron", "banned") in {(one["card"], one["status"]) for one in legality["results"]}
