"""Ban lists that are reissued, in a format's own words."""

import random
from datetime import date, timedelta
from itertools import permutations

import pytest

from assistant.lookups.legality import list_legality
from assistant.lookups.list_versions import list_versions
from corpus.actions.formats import save_format
from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Legality
from importing.undo import ChangedSince, plan_undo, undo_import
from tests.importing.tables.reading_back import changes, counts
from tests.making import scope

NAMES = ["Boat", "Net", "Oar", "Trap", "Lamp", "Reed"]


@pytest.fixture
def listed(ingest):
    """Imports a list of "Card" or "Card:status"."""
    ingest("cards.csv", "name,text\n" + "".join(f"{name},It is a {name}.\n" for name in NAMES))

    def listed(day, *entries, **options):
        rows = [(*entry.split(":"), "banned")[:2] for entry in entries]
        text = "card,format,status,date\n" + "".join(
            f'{card},League,"{status}",{day}\n' for card, status in rows
        )
        return ingest(f"list-{day}.csv", text, **options)

    return listed


def limits(game, day=None):
    game.refresh_from_db()
    entries = list_legality(scope(game, as_of=day)).results
    return {one.card: (one.standing, str(one.effective_date)) for one in entries if one.limits}


@pytest.mark.parametrize("step", [1, -1])
def test_a_whole_list_lifts_what_it_omits_and_keeps_first_dates(game, listed, step):
    lists = [("2025-01-01", "Boat:restricted", "Net"), ("2026-01-01", "Net")]
    for one in lists[::step]:
        listed(*one)

    assert limits(game) == {"Net": ("banned", "2025-01-01")}
    assert limits(game, "2025-12-31")["Boat"] == ("restricted", "2025-01-01")
    assert [changes(listed(*one)) for one in lists] == [0, 0]
    latest, first = list_versions(scope(game)).results
    assert ([one.after.card for one in latest.lifted], latest.added, latest.changed) == (["Boat"], [], [])
    assert [one.card for one in first.added] == ["Boat", "Net"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_version_may_arrive_between_two_others(game, listed, order):
    lists = [
        ("2023-01-01", "Boat", "Net", "Oar"),
        ("2024-01-01", "Boat", "Oar"),
        ("2025-01-01", "Boat", "Net"),
    ]
    for place in order:
        listed(*lists[place])

    assert [{*limits(game, day)} for day, *_ in lists] == [{*cards} for _, *cards in lists]
    assert limits(game) == {"Boat": ("banned", "2023-01-01"), "Net": ("banned", "2025-01-01")}


@pytest.mark.parametrize("seed", range(8))
def test_whole_lists_in_any_order_hold_on_their_days(game, listed, seed):
    chance = random.Random(seed)
    lists = {
        f"202{year}-01-01": {
            card: chance.choice(["banned", "restricted"]) for card in chance.sample(NAMES, 3)
        }
        for year in range(5)
    }
    for day in [*chance.sample([*lists], 5), *chance.sample([*lists], 2)]:
        listed(day, *(f"{card}:{status}" for card, status in lists[day].items()), whole_list=True)

    since = {}
    for day, cards in lists.items():
        since = {
            card: since[card] if since.get(card, "?")[0] == said else (said, day)
            for card, said in cards.items()
        }
        assert limits(game, day) == since


def test_an_announcement_lifts_nothing_and_in_between_the_editor_is_asked(game, listed):
    listed("2024-01-01", "Boat", "Net", "Oar")
    listed("2025-01-01", "Trap")
    assert changes(listed("2025-01-01", "Trap")) == 0

    with pytest.raises(Conflict, match="restates 1 of the 4 entries") as refusal:
        listed("2026-01-01", "Boat", "Lamp")
    whole, announcement = (remedy.options for remedy in refusal.value.remedies)
    assert {*limits(game)} == {"Boat", "Net", "Oar", "Trap"}

    listed("2026-01-01", "Boat", "Lamp", **announcement)
    assert changes(listed("2026-01-01", "Boat", "Lamp")) == 0
    assert len(limits(game)) == 5
    listed("2026-02-01", "Boat", "Lamp", **whole)
    assert {*limits(game)} == {"Boat", "Lamp"}


def test_an_undated_list_changes_things_from_today_and_said_again_is_no_news(game, listed):
    listed("", "Boat", "Net")
    listed("", "Boat", "Oar")

    assert limits(game) == {"Boat": ("banned", "None"), "Oar": ("banned", str(today()))}
    assert {*limits(game, today() - timedelta(1))} == {"Boat", "Net"}
    entry = Legality(game=game, format=game.formats.get(), card=game.cards.get(name="Lamp"))
    save_item(entry, by=OPERATOR)
    assert changes(listed("", "Boat", "Oar")) == 0
    assert "Lamp" in limits(game)


def test_a_list_of_one_status_leaves_the_others_alone(game, listed, ingest):
    ingest("restricted.csv", "card\nOar\n", format="League", effective="2024-01-01")
    ingest("banned.csv", "card\nBoat\nNet\n", format="League", effective="2024-01-01")
    ingest("banned.csv", "card\nBoat\n", format="League", effective="2025-01-01")

    assert {*limits(game)} == {"Boat", "Oar"}


def test_a_lifting_can_be_undone_or_deleted(game, listed):
    listed("2025-01-01", "Boat", "Net")
    listed("2026-01-01", "Net")
    undo_import(game.imports.latest("pk"), by=OPERATOR)
    assert {*limits(game)} == {"Boat", "Net"}

    listed("2026-01-01", "Net")
    delete_item(game.legality.get(status="legal"), by=OPERATOR)
    listed("2026-01-01", "Net")
    assert {*limits(game)} == {"Boat", "Net"}


def test_a_log_of_changes_is_not_taken_for_versions(game, listed, ingest):
    rows = "Boat,suspended,2024-01-01\nNet,banned,2024-01-01\nBoat,banned,2025-01-01\n"
    ingest("log.csv", f"card,status,date\n{rows}", format="League")

    assert limits(game) == {"Boat": ("banned", "2025-01-01"), "Net": ("banned", "2024-01-01")}


def test_a_formats_own_statuses_and_amounts(game, listed):
    report = listed(
        "2025-01-01",
        "Boat:Chained, +2 xp",
        "Net:limited to 1",
        "Oar:3 points",
        "Trap:Forbidden",
        "Lamp:watched",
    )

    entries = {one.card: (one.status, one.standing) for one in list_legality(scope(game)).results}
    assert entries == {
        "Boat": ("restricted", "chained (+2 xp)"),
        "Net": ("restricted", "limited to 1"),
        "Oar": ("restricted", "restricted (3 points)"),
        "Trap": ("banned", "forbidden"),
        "Lamp": ("legal", "watched"),
    }
    assert "“chained” was taken as League's own word, and counts as restricted" in report.warnings[0]


def test_an_editor_says_what_a_word_counts_as(game, listed):
    listed("2025-01-01", "Boat:sunk")
    league = game.formats.get()
    league.statuses = {"sunk": "banned"}
    save_format(league, by=OPERATOR)

    report = listed("2026-01-01", "Boat:sunk", "Net:sunk")

    assert (counts(report), report.warnings) == ({"legality entries": "1 added, 1 unchanged"}, [])
    assert {*game.legality.values_list("status", flat=True)} == {"banned"}


def test_one_json_file_holds_several_versions(game, listed, ingest):
    first = {"Boat": {"xp": 1}, "Net": {"text": "It loses its last line."}, "Oar": {"deck_limit": 0}}
    second = first | {"Net": {"text": "It loses its first line."}}
    third = {"Net": second["Net"], "Oar": first["Oar"], "Trap": {"deck_limit": 1}}
    lists = [
        {"name": f"House List 1.{n}", "date_start": f"202{n}-01-01", "cards": cards}
        for n, cards in enumerate([first, second, third])
    ]

    ingest("house.json", lists[0])
    ingest("house.json", lists)

    assert limits(game, "2020-06-01")["Boat"] == ("modified (+1 xp)", "2020-01-01")
    assert limits(game) == {
        "Net": ("modified", "2021-01-01"),
        "Oar": ("banned", "2020-01-01"),
        "Trap": ("limited to 1", "2022-01-01"),
    }
    assert game.formats.get().name == "House List"
    assert changes(ingest("house.json", lists)) == 0


def test_a_json_list_may_file_its_cards_under_their_status(game, listed, ingest):
    ingest("open.json", {"name": "Open", "date": "2025-01-01", "banned": ["Boat"], "restricted": ["Net"]})

    assert limits(game) == {"Boat": ("banned", "2025-01-01"), "Net": ("restricted", "2025-01-01")}


def test_a_card_lists_new_ban_holds_from_today(game, ingest):
    def cards(*statuses):
        return [
            {
                "name": name,
                "type": "Tool",
                "text": "Use it.",
                "legalities": {"open": status} if status else {},
            }
            for name, status in zip(NAMES, statuses, strict=False)
        ]

    ingest("cards.json", cards("legal", "banned", ""))
    ingest("cards.json", cards("banned", "banned", "banned"))

    assert {*limits(game)} == {"Boat", "Net", "Oar"}
    assert {*limits(game, date(2020, 1, 1))} == {"Net"}


def test_one_page_of_a_list_is_not_taken_for_the_whole(game, listed, ingest):
    listed("2025-01-01", "Boat", "Net")
    page = {"has_more": True, "data": [{"card": "Boat", "format": "League", "date": "2026-01-01"}]}

    with pytest.raises(Conflict, match="may be the whole new list"):
        ingest("page.json", page)


YEARS = [
    ("2024-01-01", "Boat", "Net", "Oar:limited to 1"),
    ("2025-01-01", "Boat", "Net", "Trap"),
    ("2026-01-01", "Boat", "Oar:limited to 2", "Trap"),
]


def test_a_later_list_that_turns_out_to_be_whole_lifts_all_that_it_omits(game, listed):
    reports = [listed(*YEARS[place]) for place in (2, 0, 1)]

    assert [{*limits(game, day)} for day, *_ in YEARS[1:]] == [
        {"Boat", "Net", "Trap"},
        {"Boat", "Oar", "Trap"},
    ]
    assert "lifted in League on 2026-01-01: Net (was banned)." in reports[-1].warnings[-1]


def test_a_known_list_said_to_be_whole_lifts_what_imports_put_in_force(game, listed):
    listed(*YEARS[2])
    listed(*YEARS[0])
    save_item(Legality(game=game, format=game.formats.get(), card=game.cards.get(name="Lamp")), by=OPERATOR)

    listed(*YEARS[2], whole_list=True)

    assert {*limits(game)} == {"Boat", "Oar", "Trap", "Lamp"}


def test_what_was_said_to_be_an_announcement_stays_one(game, listed):
    listed("2026-01-01", "Boat", whole_list=False)
    listed("2025-01-01", "Boat", "Net")
    listed("2026-01-01", "Boat")

    assert {*limits(game)} == {"Boat", "Net"}


def test_a_later_list_of_one_status_leaves_the_others_alone(game, listed, ingest):
    ingest("banned.csv", "card\nBoat\nNet\n", format="League", effective="2025-01-01")
    listed("2024-01-01", "Boat", "Net", "Trap", "Oar:restricted")

    assert {*limits(game)} == {"Boat", "Net", "Oar"}


def test_the_report_and_the_plan_say_what_is_lifted(game, listed):
    listed("2025-01-01", "Boat", "Net:limited to 1")

    report = listed("2026-01-01", "Boat", dry_run=True)

    assert report.warnings == ["list-2026-01-01.csv: lifted in League on 2026-01-01: Net (was limited to 1)."]
    assert ("Net in League", "limited to 1", "lifted on 2026-01-01") in [
        (change.item, change.before, change.after) for change in report.changes
    ]


def test_a_list_with_an_unknown_card_asks_before_it_lifts(game, listed):
    listed("2025-01-01", "Boat", "Trap")
    listed("2025-06-01", "Boat", "Trap", "Kite")

    with pytest.raises(Conflict, match="would lift Trap in League, but it also names “Tarp”,") as refusal:
        listed("2026-01-01", "Boat", "Tarp", "Kite")
    assert "Trap" in limits(game)

    listed("2026-01-01", "Boat", "Tarp", "Kite", **refusal.value.remedies[0].options)
    assert {*limits(game)} == {"Boat", "Tarp", "Kite"}


def test_other_punctuation_restates_an_entry_and_other_words_change_it(game, listed, ingest, client):
    texts = ["It’s “slow” — and gets +1…", 'It\'s "slow"- and gets +1...', 'It\'s "slow"- and gets -1...']
    lists = [
        {"name": "House List", "date": f"202{n}-01-01", "cards": {"Net": {"text": text}, "Oar": {"xp": 1}}}
        for n, text in enumerate(texts)
    ]

    ingest("house.json", lists)

    assert limits(game, "2021-06-01")["Net"] == ("modified", "2020-01-01")
    assert [str(one.date) for one in list_versions(scope(game)).results] == ["2022-01-01", "2020-01-01"]
    assert changes(ingest("house.json", lists)) == 0
    assert "<b>Was:</b> It" in client.get(f"{scope(game).links.home()}bans/versions/").text


def entries(game):
    return sorted((str(one.card), one.standing, str(one.effective_date)) for one in game.legality.all())


def test_undoing_a_middle_version_works_out_the_later_one_again(game, listed):
    for one in [*YEARS[:2], ("2026-01-01", "Boat", "Trap")]:
        listed(*one)
    first, middle, last = game.imports.order_by("pk")[1:]
    shown = plan_undo(middle, by=OPERATOR)

    assert undo_import(middle, by=OPERATOR) == shown

    assert {(one.item, one.outcome, one.after) for one in shown} == {
        ("Oar: legal in League", "removed", ""),
        ("Oar: legal in League", "added", "from 2026-01-01"),
        ("Trap: banned in League", "updated", "2026-01-01"),
    }
    assert {*limits(game, "2025-06-01")} == {"Boat", "Net", "Oar"}
    assert limits(game) == {"Boat": ("banned", "2024-01-01"), "Trap": ("banned", "2026-01-01")}
    assert changes(listed("2026-01-01", "Boat", "Trap", dry_run=True)) == 0
    undo_import(last, by=OPERATOR)
    assert ({*limits(game)}, game.legality.count()) == ({"Boat", "Net", "Oar"}, 3)
    undo_import(first, by=OPERATOR)
    assert not game.formats.exists()


def test_undoing_a_version_asks_before_it_loses_an_editors_reason(game, listed):
    for one in [("2024-01-01", "Boat", "Net"), ("2025-01-01", "Boat"), ("2026-01-01", "Boat", "Net")]:
        listed(*one)
    again = game.legality.get(card__name="Net", effective_date="2026-01-01")
    again.reason = "Still too strong."
    save_item(again, by=OPERATOR)
    middle = game.imports.order_by("pk")[2]

    with pytest.raises(ChangedSince):
        undo_import(middle, by=OPERATOR)
    undo_import(middle, by=OPERATOR, keep_changes=True)

    assert game.legality.filter(reason="Still too strong.").exists()
    assert "Net" in limits(game, "2025-06-01")


def test_undoing_a_list_takes_back_what_it_made_a_later_one_lift(game, listed):
    for place in (2, 0):
        listed(*YEARS[place])
    before = entries(game)
    listed(*YEARS[1])

    undo_import(game.imports.latest("pk"), by=OPERATOR)

    assert entries(game) == before


def test_undoing_a_version_keeps_each_earlier_change_to_a_card(game, listed, ingest):
    lists = [
        {"name": "House List", "date": f"202{n}-01-01", "cards": {"Net": {"text": text}, "Oar": {"xp": 1}}}
        for n, text in enumerate(["It is slow.", "It is heavy.", "It is heavy."])
    ]
    ingest("house.json", lists[:2])
    before = entries(game)
    ingest("house.json", lists)

    undo_import(game.imports.latest("pk"), by=OPERATOR)

    assert entries(game) == before


def test_a_version_stays_while_a_later_file_has_it_too(game, listed, ingest):
    listed("2024-01-01", "Boat", "Net")
    rows = "Boat,2024-01-01\nNet,2024-01-01\nBoat,2025-01-01\n"
    ingest("all.csv", f"card,date\n{rows}", format="League")
    before = entries(game)

    for record, left in zip(game.imports.order_by("pk")[1:], [before, []], strict=True):
        undo_import(record, by=OPERATOR)
        assert entries(game) == left


@pytest.mark.parametrize("seed", range(23, 29))
def test_whole_lists_may_be_imported_and_undone_in_any_order(game, listed, seed):
    chance, lists, records = random.Random(seed), {}, {}
    for _ in range(12):
        if (day := f"202{chance.randrange(5)}-01-01") in lists:
            del lists[day]
            undo_import(records[day], by=OPERATOR, discard_changes=chance.random() < 0.2)
        else:
            cards = chance.sample(NAMES[:4], chance.randint(1, 3))
            lists[day] = {card: chance.choice(["banned", "banned", "restricted"]) for card in cards}
            listed(day, *(f"{card}:{status}" for card, status in lists[day].items()), whole_list=True)
            records[day] = game.imports.latest("pk")

        standing = {}
        for one in sorted(lists):
            standing = {
                card: standing[card] if standing.get(card, "?")[0] == said else (said, one)
                for card, said in lists[one].items()
            }
            assert limits(game, one) == standing
        assert all(str(one.effective_date) in lists for one in game.legality.all())


def test_a_first_list_that_is_imported_again_writes_nothing(game, listed):
    listed("2025-01-01", "Boat", "Net")
    before = game.imports.count()

    listed("2025-01-01", "Boat", "Net")

    assert game.imports.count() == before
