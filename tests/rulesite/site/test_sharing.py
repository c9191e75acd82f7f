"""A link to an answer, opened later or by someone else."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from assistant.models import Question, Rating
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from rulings.actions.rulings import supersede_ruling, withdraw_ruling
from tests.fake_claude import cites, claude, says  # noqa: F401
from tests.making import add_book, add_card, add_erratum, add_game, add_member, add_ruling, lineage, publish
from tests.rulesite.site.pages import visit

RULES = {"4": ("The Turn", ""), "4.1": "Untap your ships.", "4.2": "You draw two cards each turn."}
QUESTION = "How many cards do I draw each turn?"
CITED, ELSEWHERE = "What it cites has changed since", "rules or rulings have changed since"


@pytest.fixture(autouse=True)
def rules(book):
    publish(book, "2025", RULES)
    drain()


@pytest.fixture
def link_to(client):
    def link_to(question, **more):
        body = {"question": question, **more}
        answer = client.post("/api/v1/games/skirmish/ask", body, content_type="application/json").json()
        return f"/games/skirmish/answers/{answer['id']}/"

    return link_to


@pytest.fixture
def written(link_to, claude):  # noqa: F811
    claude.will(says(cites("4.2", "Two of them.")))
    return link_to(QUESTION)


def test_a_models_answer_from_the_api_is_the_same_on_the_page_and_the_next_day(written, read, monkeypatch):
    today = read(written)
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)

    for page in (today, read(written)):
        assert (page.text(".verdict"), page.text(".answer .lead")) == ("Answer", "Two of them 4.2.")
        assert page.all(".since") == []
        assert page.link("4.2") == "/games/skirmish/rules/rules/2025/4.2"


@pytest.mark.parametrize(
    ("change", "notice", "verdict"),
    [
        (lambda book: add_erratum(lineage(book, "4.2"), "two", "three"), CITED, "An earlier answer"),
        (
            lambda book: add_erratum(lineage(book, "4.2"), "turn.", "turn. Or none."),
            CITED,
            "An earlier answer",
        ),
        (lambda book: publish(book, "2026", {**RULES, "4.2": "Draw none."}), CITED, "An earlier answer"),
        (lambda book: add_ruling(book, "4.1"), ELSEWHERE, "Answer"),
    ],
)
def test_it_stays_as_given_with_a_notice_once_the_rules_change(book, written, read, change, notice, verdict):
    change(book)

    page = read(written)

    assert (page.text(".verdict"), page.text(".answer .lead")) == (verdict, "Two of them 4.2.")
    assert page.text(".citation .prose") == "You draw two cards each turn."
    assert notice in page.text(".since")
    assert page.follow("Ask again").text("h1") == QUESTION


def test_a_changed_card_and_a_superseded_ruling_get_the_notice(book, link_to, read):
    card, old = add_card(book.game, "Skiff", "Move two."), add_ruling(book, question="May I pass?")
    links = [link_to("What does Skiff do?"), link_to("May I pass?")]
    assert [read(link).all(".since") for link in links] == [[], []]

    card.text = "Move three."
    save_item(card, by=OPERATOR)
    supersede_ruling(old, add_ruling(book, answer="No.", status="draft"), by=OPERATOR)

    assert [CITED in read(link).text(".since") for link in links] == [True, True]


def test_it_never_shows_what_has_been_withdrawn_or_is_another_games(book, link_to, read):
    ruling = add_ruling(book, question="Is there a mulligan?", answer="Yes, exactly one.")
    link = link_to("Is there a mulligan?")
    add_game("other")
    assert read(link.replace("skirmish", "other")).status == 404

    withdraw_ruling(ruling, by=OPERATOR, reason="Wrong.")

    page = read(link)
    assert "exactly one" not in page.response.text and "has been withdrawn" in page.text(".since")
    assert Question.objects.count() == 1


def test_a_members_answer_does_not_disclose_a_future_erratum(book, client, read):
    add_erratum(lineage(book, "4.2"), "two", "eleven", "2098-01-01")
    client.force_login(add_member(book.game, "contributor"))
    read("ask?q=4.2&as_of=2099-01-01")
    link = f"/games/skirmish/answers/{Question.objects.get().token}/"

    assert "eleven" in read(link).text()
    assert "eleven" not in visit(Client(), link).response.text


def test_a_conversation_has_an_address_that_keeps_all_of_it(read):
    page = read("ask?q=4.2").submit("form.follow-up", q="4.1").submit("form.follow-up", q="4.2")

    for opened in (page, read(page.url), visit(Client(), page.url)):
        assert opened.texts(".asked") == ["4.2", "4.1", "4.2"]
        assert opened.texts(".citation .prose") == [RULES["4.2"], RULES["4.1"], RULES["4.2"]]
    assert Question.objects.count() == 3


def test_a_follow_up_keeps_a_first_answer_that_the_model_was_never_asked_for(read, claude):  # noqa: F811
    page = read(f"ask?q={QUESTION}").submit("form.follow-up", q="4.1")

    assert RULES["4.2"] in page.texts(".answer")[0] and page.texts(".asked") == [QUESTION, "4.1"]
    assert claude.requests == []


def test_a_link_shows_no_earlier_answer_but_the_sites_own(link_to, read):
    first = link_to("4.2").split("/")[-2]
    made_up = {"question": "4.2", "answer": "Draw nine."}

    named, unnamed = (read(link_to("4.1", history=[made_up | more])) for more in ({"id": first}, {}))

    assert named.texts(".citation .prose") == [RULES["4.2"], RULES["4.1"]]
    assert unnamed.texts(".asked") == ["4.2", "4.1"] and "Draw nine" not in unnamed.response.text


def test_two_people_at_one_address_rate_one_answer_and_each_finds_their_own_again(link_to):
    link, first, second = link_to("4.2"), Client(), Client()

    visit(first, link).submit("form.rating", helpful="no").submit("main form", comment="Wrong rule")
    visit(second, link).submit("form.rating", helpful="yes")

    assert list(Rating.objects.values_list("helpful", "comment")) == [(False, "Wrong rule"), (True, "")]
    pressed = "//button[@aria-pressed='true']/@value"
    assert [visit(one, link).root.xpath(pressed) for one in (first, second, Client())] == [
        ["no"],
        ["yes"],
        [],
    ]


def test_a_friends_link_uses_their_books_and_leaves_mine_alone(book, read):
    publish(add_book(book.game, "storms", kind="expansion"), "1", {"4.1": "Roll for weather."})
    theirs = visit(Client(), "/games/skirmish/").submit("form.ask", q="4.1", books="")

    for link in (theirs.url, theirs.link("Link to share")):
        followed = read(link).submit("form.follow-up", q="4.1")
        assert followed.texts(".citation .prose") == [RULES["4.1"]] * 2

    assert read("").all(".in-play label input")[0].checked
    assert read("ask?q=4.1").text(".verdict") == "More than one match"


def test_an_example_question_is_offered_once(book, read):
    for answer in ("Yes.", "Yes, that too."):
        add_ruling(book, question="May I pass my turn?", answer=answer)

    assert read("").texts(".examples a") == ["May I pass my turn?"]


@pytest.mark.slow
def test_with_the_log_off_the_browser_keeps_the_conversation(page, live_server, settings):
    settings.QUESTION_LOG = False
    page.goto(f"{live_server.url}/games/skirmish/ask?q=4.2")
    for count, question in enumerate(["4.1", "4"], 1):
        page.get_by_label("Ask a follow-up").fill(question)
        page.keyboard.press("Enter")
        page.locator(".answer").nth(count).wait_for()
        page.reload()
        page.locator(".answer").nth(count).wait_for()

    assert page.locator(".asked").all_inner_texts() == ["4.2", "4.1", "4"]
