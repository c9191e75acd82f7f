import pytest
from django.test import Client

from corpus.throttling import Limit
from rulings.actions import submissions
from rulings.models import Submission
from tests.making import add_card, add_ruling, lineage, publish


@pytest.fixture
def form(book, read):
    publish(book, "1", {"4.1": "Draw a card."})
    return read("rules/rules/1/4.1").follow("Suggest a ruling")


def send(page, **typed):
    return page.submit("form.stacked", **typed)


def test_suggestion_waits_for_an_editor_with_its_rule(book, form, read):
    thanks = send(form, question="Must I?", text="Yes.", credit="Sam")

    assert thanks.follow("Back to where you were").url == "/games/skirmish/rules/rules/1/4.1"
    assert list(Submission.objects.values_list("kind", "lineage", "text", "credit", "status")) == [
        ("ruling", lineage(book, "4.1").pk, "Yes.", "Sam", "waiting")
    ]
    assert read("rules/rules/1/4.1").all(".ruling") == []


def test_mistake_is_reported_from_a_card_or_a_ruling(book, read):
    card, ruling = add_card(book.game, "Heron"), add_ruling(book)

    for url in ("cards/heron", f"rulings/{ruling.pk}/"):
        send(read(url).follow("Report a mistake"), text="A typo.")

    assert list(Submission.objects.values_list("kind", "card", "ruling")) == [
        ("mistake", card.pk, None),
        ("mistake", None, ruling.pk),
    ]


def test_refused_form_keeps_what_was_typed(form, monkeypatch):
    refused = send(form, text="A long thought.", source_url="javascript:alert(1)")
    assert (refused.status, refused.text(".errorlist")) == (400, "Enter a valid URL.")

    monkeypatch.setattr(submissions, "SUBMISSIONS", Limit("submissions", 0, 60))
    throttled = send(refused, source_url="")

    assert (throttled.status, throttled.all("textarea")[1].value.strip()) == (429, "A long thought.")
    assert 0 < int(throttled.response["Retry-After"]) <= 60
    assert not Submission.objects.exists()


def test_spam_script_and_forged_form_store_nothing(form):
    assert send(form, text="Buy now", website="https://spam.example").text("h1") == "Thank you"
    forged = Client(enforce_csrf_checks=True).post("/games/skirmish/contribute", {"text": "Forged"})

    assert (forged.status_code, "The form has expired" in forged.text) == (403, True)
    assert not Submission.objects.exists()
