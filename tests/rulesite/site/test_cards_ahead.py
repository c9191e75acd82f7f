"""A card list that is dated ahead."""

from datetime import timedelta

import pytest

from assistant.lookups import card_table
from assistant.lookups.cards import Selection, list_briefly
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.jobs import drain
from corpus.models import Game
from tests.importing.tables.conftest import ingest  # noqa: F401
from tests.making import add_erratum, command, scope
from tests.picturing import png
from tests.rulesite.api.calling import Api
from tests.rulesite.site.pages import crawl

NEAR, SOON, LATER = (today() + timedelta(days=days) for days in (200, 400, 800))
SCOUT = {"code": "A1", "name": "Scout", "type": "Unit", "text": "It rides a mule.", "set": "First"}
NEXT = [
    {"code": "B1", "duplicate_of": "A1", "text": "It rides a zeppelin.", "set": "Zeppelins"},
    {"code": "B2", "name": "Zeppelin Pilot", "type": "Zeppelin", "text": "It flies.", "set": "Zeppelins"}
    | {"legalities": {"open": "banned"}, "errata_date": "2020-01-01"}
    | {"rulings": ["A zeppelin floats."]},
]


@pytest.fixture
def ahead(game, ingest):  # noqa: F811
    ingest("first.json", [SCOUT])
    report = ingest({"next.json": NEXT, "B2.png": png("teal", (50, 70))}, effective=SOON)
    assert any("readers will not see what is new in it until then" in one for one in report.warnings)
    assert drain() == []
    game.refresh_from_db()


def test_only_members_know_of_it(game, ahead, client):
    public = Api(game)
    member = public.with_role("contributor")
    reads = [
        *((path, {}) for path in ("cards", "cards/Scout", "legality")),
        ("cards", {"sort": "set"}),
        ("cards", {"q": "pilot"}),
        ("search", {"q": "flies"}),
        ("search", {"q": "Scout"}),
    ]

    for api, day, sees in [(member, LATER, True), (public, LATER, False), (public, today(), False)]:
        found = ["eppelin" in str(api.get(path, as_of=day, **query)) for path, query in reads]
        assert found == [sees] * len(reads)
        assert api.get("cards", as_of=day, where="set:zeppelins")["count"] == 2 * sees
        for question in ("B2", "is pilot banned", "Scout"):
            assert ("eppelin" in str(api.post("ask", question=question, as_of=str(day)))) == sees
    for name in ("B1", "B2", "pilot", "Zepelin Pilot"):
        assert "Zeppelin" not in str(public.get(f"cards/{name}", 404, as_of=LATER))
    assert public.get("search", q="zepelin", as_of=LATER)["corrected"] is None
    assert "B2" not in str(public.get("changes"))
    assert client.get(member.get("cards/B2", as_of=LATER)["image_url"]).status_code == 404
    assert "eppelin" not in client.get("/games/skirmish/suggestions", {"q": "zep", "as_of": LATER}).text
    starts = ("?", "cards/?", "feed.atom?", "sitemap.xml?")
    pages = crawl(client, *(f"/games/skirmish/{one}as_of={LATER}" for one in starts), skip="qr|search")
    assert [url for url, page in pages.items() if b"eppelin" in page.content or b"/B2" in page.content] == []


def test_it_is_public_from_its_day_which_a_list_may_bring_forward(game, ahead, ingest):  # noqa: F811
    assert ingest("next.json", NEXT).counts["cards"].added == 0
    ingest("next.json", NEXT[1:], effective=NEAR)
    assert game.cards.get(code="B2").released == NEAR

    ingest("next.json", NEXT[1:], effective=today())

    assert Api(game).get("cards/B2")["printings"][0]["set_name"] == "Zeppelins"


def test_an_export_keeps_it_hidden(game, ahead, tmp_path):
    command("export", tmp_path / "out", "--game", game.slug)
    command("ingest", tmp_path / "out", "--game", "copy")

    cards = Game.objects.get(slug="copy").cards
    assert [*cards.values_list("code", "released")] == [("A1", None), ("B2", SOON)]
    assert [one.released for one in cards.get(code="A1").printings.all()] == [None, SOON]


def test_an_erratum_waits_for_its_card(game, ahead, read):
    erratum = add_erratum(game.cards.get(code="B2"), "flies", "soars")
    assert drain() == []
    public = Api(game)

    assert len(public.with_role("contributor").results("errata", as_of=LATER)) == 1
    for day in (today(), LATER):
        assert public.results("errata", as_of=day) == public.results("search", q="soars", as_of=day) == []
        assert public.get("search", q="soasr", as_of=day)["corrected"] is None
        public.get(f"errata/{erratum.pk}", 404, as_of=day)
        assert "soars" not in read(f"changes/?as_of={day}").text()


def test_a_members_answer_does_not_disclose_a_wording_to_come(game, ingest, read):  # noqa: F811
    ingest("first.json", [SCOUT])
    ingest("first.json", [SCOUT | {"text": "It rides a zeppelin."}], effective=SOON)
    answer = Api(game).with_role("contributor").post("ask", question="Scout", as_of=str(LATER))
    assert "zeppelin" in str(answer)

    shown = read(f"answers/{answer['id']}/").text()

    assert ("zeppelin" in shown, "mule" in shown) == (False, True)


def test_filters_keep_their_own_day_while_a_member_reads_another(game, ahead, monkeypatch):
    follow = card_table._Follower.of

    def overtaken(*context, **key):
        follower = follow(*context, **key)
        monkeypatch.undo()
        card_table.table_of(scope(game, as_of=LATER, reader=OPERATOR))  # as another thread may
        return follower

    monkeypatch.setattr(card_table._Follower, "of", overtaken)

    assert list_briefly(scope(game, as_of=LATER), Selection(where=["set:zeppelins"])).count == 0
    assert card_table._Follower.of is not overtaken  # so the other reader did get in between
