"""What a fan reads, copies and reports is what holds on the day, and nothing that is yet to be disclosed."""

from datetime import timedelta

import pytest

from assistant.answers import ask
from assistant.lookups.changes import compare_editions
from assistant.lookups.scope import open_scope
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.jobs import drain
from corpus.models import Format, Legality, PatchNote, Term
from rulings.actions.rulings import supersede_ruling
from rulings.models import Submission
from tests.editing import desk
from tests.making import add_card, add_erratum, add_ruling, command, lineage, publish, scope
from tests.rulesite.api.calling import Api
from tests.rulesite.site.pages import crawl

RULES = {"1": ("Turns", ""), "1.1": "Draw five cards.", "2": ("Battles", ""), "2.1": "Archers shoot first."}
SOON, LATER = (today() + timedelta(days=days) for days in (400, 800))


@pytest.fixture
def edition(book):
    return publish(book, "2025", RULES)


@pytest.fixture
def secrets(book, edition):
    """Each holds the word "zeppelin", the card in its list already."""
    old = add_ruling(book, "1.1", answer="Balloons do not count.")
    new = add_ruling(book, "1.1", question="Do they?", answer="A zeppelin counts.", date=SOON)
    supersede_ruling(old, new, by=OPERATOR)
    card = add_card(book.game, "Scout", "It rides a mule.")
    add_erratum(card, "mule", "zeppelin", effective=SOON)
    card.text = "It rides a zeppelin."
    save_item(card, by=OPERATOR)
    erratum = add_erratum(lineage(book, "1.1"), "five cards", "a zeppelin", effective=SOON)
    assert drain() == []
    return new, erratum


def test_what_is_dated_ahead_is_known_only_to_members(game, secrets, client):
    (ruling, erratum), public = secrets, Api(game)
    member = public.with_role("contributor")
    reads = ["rulings", "errata", "sections/1.1", "sections/1.1/history", "cards/Scout"]

    assert ["zeppelin" in str(member.get(path, as_of=LATER)) for path in reads] == [True] * 5
    assert ["zeppelin" in str(public.get(path, as_of=LATER)) for path in reads] == [False] * 5
    assert member.get(f"errata/{erratum.pk}")["state"] == "upcoming"
    public.get(f"errata/{erratum.pk}", 404, as_of=LATER)
    public.get(f"rulings/{ruling.pk}", 404, as_of=LATER)
    assert [one["superseded_by"] for one in public.results("rulings", as_of=LATER)] == [None]
    asked = [api.post("ask", question="How many do I draw", as_of=str(LATER)) for api in (member, public)]
    assert ["zeppelin" in str(answer) for answer in asked] == [True, False]
    pages = crawl(
        client,
        *(f"/games/skirmish/{path}?as_of={LATER}" for path in ("", "feed.atom")),
        skip="contribute|qr|search",
    )
    assert [url for url, response in pages.items() if b"zeppelin" in response.content] == []


def test_search_gives_the_public_no_hint_of_what_is_dated_ahead(game, secrets):
    public = Api(game)

    assert public.results("search", q="zeppelin", as_of=LATER) == []
    assert public.get("search", q="zepelin", as_of=LATER)["corrected"] is None
    assert [hit["text"] for hit in public.results("search", q="balloons", kind="ruling", as_of=LATER)] == [
        "Balloons do not count."
    ]


def test_a_patch_note_dated_ahead_is_known_only_to_members(game, client):
    note = save_item(PatchNote(game=game, title="Zeppelins", slug="zeppelins", date=SOON), by=OPERATOR)
    format = save_item(Format(game=game, name="Open", slug="open"), by=OPERATOR)
    dates = {"announced_date": today(), "effective_date": SOON}
    save_item(Legality(game=game, format=format, card_name="Scout", patch_note=note, **dates), by=OPERATOR)
    public = Api(game)
    member = public.with_role("contributor")

    for path in ("patch-notes", "legality", "legality/versions"):
        assert ["zeppelins" in str(api.get(path, as_of=LATER)) for api in (member, public)] == [True, False]
    assert [one["patch_note"] for one in public.results("legality", history=True)] == [None]
    public.get("patch-notes/zeppelins", 404, as_of=LATER)
    starts = (f"/games/skirmish/{path}?as_of={LATER}" for path in ("", "feed.atom"))
    pages = crawl(client, *starts, skip="contribute|qr|search")
    assert [url for url, response in pages.items() if b"eppelin" in response.content] == []


def test_a_card_has_no_erratum_before_its_day(game, read):
    card = add_card(game, "Scout", "It rides a mule.")
    add_erratum(card, "mule", "horse", effective="2025-06-01")
    card.text = "It rides a horse."  # as the next card list has it
    save_item(card, by=OPERATOR)

    page = read("cards/scout?as_of=2025-05-31")

    assert (page.text(".card .prose"), page.all(".printed"), page.all(".erratum")) == (
        "It rides a mule.",
        [],
        [],
    )


def test_what_is_under_a_deprecated_rule_goes_with_it(game, edition, read):
    chapter = edition.sections.get(ref="2")
    chapter.deprecated, chapter.deprecation_note = True, "Battles were dropped."
    save_item(chapter, by=OPERATOR)
    drain()
    api, verdict = Api(game), "Rule 2.1 is deprecated and no longer applies. Battles were dropped."

    assert [one["ref"] for one in api.results("sections", depth=3)] == ["1", "1.1"]
    assert api.results("search", q="archers") == []
    assert api.get("sections/2.1", 404)["message"] == verdict
    answer = ask(scope(game), "rule 2.1")
    assert (answer.status, answer.text) == ("not_covered", verdict)
    assert "Battles were dropped." in read("rules/rules/2025/2.1").text(".notice")
    assert read("rules/rules/2025/2").texts(".rules .prose") == ["Archers shoot first."]


def test_a_copied_citation_names_the_erratum(book, edition, read):
    add_erratum(lineage(book, "1.1"), "five", "six", effective="2025-06-01", source_name="Summer FAQ")

    def cited(query=""):
        return read(f"rules/rules/2025/1.1{query}").all("button.copy")[0].get("data-citation")

    assert cited() == "Skirmish, Rules (2025), 1.1, as corrected by the erratum of June 1, 2025 (Summer FAQ)"
    assert cited("?as_of=2025-05-31") == "Skirmish, Rules (2025), 1.1"


def test_a_mistake_in_an_old_edition_is_filed_against_it(game, book, edition, read):
    publish(book, "2026", {"1": ("Turns", ""), "1.1": "Untap.", "1.2": "Draw five cards."})
    form = read("rules/rules/2025/1.1").follow("Report a mistake")
    assert form.text(".subject") == "About: 1.1 Draw five cards. (Rules, 2025)"

    form.submit("main form", text="It should be six.")

    assert Submission.objects.get().edition == edition
    opened = desk(game).edit(Submission.objects.get()).follow("Rules, 2025")
    assert opened.url == f"/admin/corpus/section/{edition.sections.get(ref='1.1').pk}/change/"


def test_a_suggestion_sent_twice_is_one(edition, read):
    form = read("contribute")

    assert [form.submit("main form", text="I think so.").text("h1") for _ in range(2)] == ["Thank you"] * 2
    form.submit("main form", text="And another thing.")

    assert [one.text for one in Submission.objects.all()] == ["I think so.", "And another thing."]


def test_comparing_editions_shows_the_glossary(game, book, edition, read):
    second = publish(book, "2026", {"1": ("Turns", ""), "1.1": "Untap.", "1.2": "Draw five cards."})
    glossaries = {
        edition: {"Draw": "See rule 1.1.", "Archer": "It shoots.", "Deck": "Forty cards."},
        second: {"Draw": "See rule 1.2.", "Untap": "Turn it upright.", "Deck": "Sixty cards."},
    }
    for printing, terms in glossaries.items():
        for name, definition in terms.items():
            save_item(Term(game=game, edition=printing, name=name, definition=definition), by=OPERATOR)

    assert read("changes/rules/").texts("section .change .meta") == [
        "ArcherRemoved",
        "DeckReworded",
        "UntapAdded",
    ]
    assert [(one["name"], one["new_text"]) for one in Api(game).get("books/rules/diff")["terms"]] == [
        ("Archer", None),
        ("Deck", "Sixty cards."),
        ("Untap", "Turn it upright."),
    ]
    assert "Added Untap Glossary" in desk(game).edit(second, "changes").texts("//article//h3")
    assert read("changes/rules/?page=9").text(".empty") == "The changes end before this page."
    assert read("changes/rules/?page=9").texts(".pager span") == []


@pytest.mark.slow
def test_magics_november_edition_has_four_new_terms_and_a_changed_one(db, data):
    for day in ("2025-09-19", "2025-11-14"):
        command("ingest", data / "mtg" / f"{day}.txt", "--game", "magic", "--effective", day)

    changed = compare_editions(open_scope("magic")).terms

    assert sorted(term.change for term in changed) == ["added"] * 4 + ["edited"]
