import pytest

from tests import fake_claude
from tests.fake_claude import cites, fails, says
from tests.rulesite.site.fans import Fan
from tests.sites import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model():
    with fake_claude.running() as server:
        yield server


@pytest.fixture(scope="module")
def site(tmp_path_factory, model):
    keys = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": fake_claude.KEY}
    with serving(tmp_path_factory.mktemp("streaming"), **keys) as site:
        yield site


@pytest.fixture
def fan(page, site, model):
    model.requests.clear()
    return Fan(page, site, 375)


def test_typed_question_is_answered_while_the_model_is_still_writing(fan, page, model):
    claim = cites("4.1.4", "No, you may not castle while in check.")
    model.will(says(claim, " ", cites("4.1.4", "Nor may the king pass through check."), " ", then="gate"))
    fan.open("/games/chess/")

    fan.ask("Can I castle while in check?")

    page.locator(".writing").get_by_text("you may not castle while in check").wait_for()
    model.gate.set()
    page.get_by_text("A language model wrote this").wait_for()
    assert (page.locator(".answer").count(), page.locator(".writing, .offer").count()) == (1, 0)
    page.locator(".lead .tag").first.click()
    assert fan.text(".peek .prose").startswith("A player may not castle while the king is in check")
    fan.look()
    page.get_by_role("button", name="Yes").click()
    page.get_by_text("The editors will see that").wait_for()


def test_opened_link_costs_nothing_until_the_reader_asks(fan, page, model):
    model.will(fails(401))
    fan.open("/games/chess/ask?q=Can+a+knight+jump+over+pieces")
    page.wait_for_load_state("networkidle")
    assert model.requests == []

    page.get_by_role("button", name="Have the assistant write an answer").click()

    page.locator(".rating").wait_for()
    assert "jump" in fan.text(".citation")
    assert len(model.requests) == 1


def test_lost_connection_keeps_the_question(fan, page):
    fan.open("/games/chess/ask?q=1.2")
    page.context.set_offline(True)

    page.get_by_label("Ask a follow-up").fill("Why?")
    page.keyboard.press("Enter")

    page.get_by_text("The answer did not arrive").wait_for()
    assert page.get_by_label("Ask a follow-up").input_value() == "Why?"
    page.errors.clear()


def test_conversation_and_rating_outlive_reload_and_back(fan, page):
    fan.open("/games/chess/ask?q=1.2")
    page.get_by_label("Ask a follow-up").fill("4.1.4")
    page.keyboard.press("Enter")
    page.locator(".answer").nth(1).get_by_role("button", name="Yes").click()
    page.get_by_text("The editors will see that").wait_for()

    page.reload()
    assert page.locator(".asked").all_inner_texts() == ["1.2", "4.1.4"]
    fan.go("4.1.4")
    page.go_back()

    assert page.locator(".asked").all_inner_texts() == ["1.2", "4.1.4"]
    assert page.locator(".answer").nth(1).get_by_role("button", pressed=True).get_attribute("value") == "yes"
    fan.look()


def test_lost_connection_gets_a_message_and_the_page_stays(fan, page):
    fan.open("/games/chess/rules/")
    fan.ask("1.4")
    address = page.url
    page.context.set_offline(True)
    page.fill("#q", "1.2")

    for control in (
        ".citation [data-peek]",
        ".rating [value=yes]",
        ".citation a.title",
        ".masthead .primary",
    ):
        page.evaluate("document.getElementById('toast').replaceChildren()")
        page.locator(control).first.click()
        page.get_by_text("No connection").wait_for()
        assert page.url == address

    page.context.set_offline(False)
    page.get_by_role("button", name="Yes").click()
    page.get_by_text("The editors will see that").wait_for()
    page.reload()
    assert page.get_by_role("button", pressed=True).get_attribute("value") == "yes"
    page.errors.clear()
