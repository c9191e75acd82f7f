import pytest

from assistant.lookups.search import retrieve, search
from corpus.actions.items import save_item
from corpus.actions.sections import add_alias
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.models import Term, VocabularyEntry
from tests.making import add_book, add_card, add_erratum, add_game, add_ruling, lineage, publish, scope

pytestmark = pytest.mark.usefixtures("edition")


def test_a_hit_says_where_its_text_stands(game):
    found = search(scope(game), "recruiting soldiers with grain")

    hit = found.results[0]
    assert (hit.kind, hit.ref, hit.refs, hit.trail) == ("section", "1.1", ["1.1", "1.2"], ["1"])
    assert (hit.book, hit.edition, hit.title, hit.authority) == ("rules", "2025", "Turns", "official")
    assert hit.url == "/games/skirmish/rules/rules/2025/1.1"
    assert hit.text == "\n".join(part.text for part in hit.parts)
    assert hit.parts[1].text == "You may recruit one soldier by paying its cost in grain."
    assert found.notice == "Searching by keywords only, because the search models are turned off."


@pytest.mark.parametrize(
    ("query", "ref"),
    [
        ("retraet", "2.2"),
        ("disqualifyed", "3"),
        ("sandgl", "4"),
        ("six", "3"),
        ("24", "4"),
        ("timeout", "4"),
        ("sand glass", "4"),
        ("CAFE naive", "5"),
        ("forest* AND:(\"NOT' \\ [SEP] %s", "2.1"),
        ("forest\0\ud800", "2.1"),
    ],
)
def test_words_are_found_however_they_are_typed(find, query, ref):
    assert find(query)[0].ref == ref


def test_a_respelled_query_is_reported(game):
    assert search(scope(game), "Who may Retraet?").corrected == "Who may Retreat?"
    assert search(scope(game), "Who may retreat?").corrected is None


@pytest.mark.parametrize("query", ["zeppelin", "?!", "the of", "🎲"])
def test_nothing_is_found_for_words_that_are_nowhere(find, query):
    assert find(query) == []


def test_a_script_without_spaces_is_searched(book, find):
    publish(book, "2026", {"1": "手札を二枚引く。", "2": "山札を切り直す。"})

    assert [hit.ref for hit in find("山札はいつ切り直しますか")] == ["2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" \n",), "The query is empty"),
        (("x" * 1001,), "1,001 characters, and the limit is 1,000"),
        (("forest", 0), "k must be between 1 and 50"),
        (("forest", 6, ["rule"]), "kind must be one of section, ruling, erratum, card, term"),
    ],
)
def test_a_bad_request_is_explained(game, arguments, message):
    with pytest.raises(InvalidInput, match=message):
        search(scope(game), *arguments)


def test_a_rules_number_comes_first_with_its_errata_and_rulings(book, find):
    add_ruling(book, "2.2", answer="Islands have no neighbours.")
    add_erratum(lineage(book, "2.2"), "withdraws", "flees")

    hits = find("§2.2.")

    assert [(hit.kind, hit.ref) for hit in hits] == [
        ("section", "2.2"),
        ("erratum", "2.2"),
        ("ruling", "2.2"),
    ]
    assert [hit.ref for hit in find("2")[:2]] == ["2", "2.2"]
    assert find("Does rule 2.2 apply to a soldier hidden in a forest?")[0].ref == "2.2"


def test_a_term_and_a_publishers_number_come_first(game, book, find):
    save_item(
        Term(game=game, name="Soldier", aliases=["Trooper"], definition="A piece that fights."), by=OPERATOR
    )
    add_ruling(book, number="Q119", question="May I pass?", answer="Always.")

    assert [find(query)[0].title for query in ("soldier", "What is a trooper?")] == ["Soldier", "Soldier"]
    assert find("q119")[0].title == "Q119 May I pass?"


@pytest.mark.parametrize("query", ["Éowa, Forest Queen", "eowa forest quen", "Eowa", "queenie", "FQ-7"])
def test_a_card_comes_first_with_its_errata_and_rulings(game, book, find, query):
    card = add_card(game, "Éowa, Forest Queen", "Draw three cards.", aliases=["Queenie"], code="FQ-7")
    add_ruling(book, cards=[card], answer="A fan says no.")
    add_ruling(book, cards=[card], answer="The designer says yes.", authority="official")
    add_erratum(card, "three", "four")

    assert [(hit.kind, hit.text) for hit in find(query)[:4]] == [
        ("card", "Draw four cards."),
        ("erratum", "four"),
        ("ruling", "The designer says yes."),
        ("ruling", "A fan says no."),
    ]


def test_a_card_named_in_a_question_is_among_the_hits(game, find):
    card = add_card(game, "Iron Duke", "Unstoppable.")
    add_card(game, "Retreat", "Go home.")
    hits = find("Can Iron Duke retreat to a province, recruit, ambush in a forest or stop the clock?", k=3)

    assert [hit.kind for hit in hits].count("section") == 2
    assert [hit.title for hit in hits if hit.kind == "card"] == ["Iron Duke"]
    assert retrieve(scope(game), "can iron duke retreat").query.cards == [card.pk]


def test_a_question_on_how_a_card_plays_gets_the_rule_before_the_card(game, find):
    add_card(game, "Iron Duke", "This soldier strikes twice when hidden.")

    assert [hit.kind for hit in find("Does Iron Duke strike twice when hidden?", k=2)] == ["section", "card"]
    assert find("Is Iron Duke hidden?")[0].kind == "card"


def test_official_outranks_community(book, find):
    add_ruling(book, question="Can a catapult fire twice?", answer="A catapult can fire twice.")
    add_ruling(
        book, question="How often does a catapult fire?", answer="Once, never twice.", authority="official"
    )

    hits = find("catapult fire twice")

    assert [hit.authority for hit in hits] == ["official", "community"]
    assert hits[0].score > hits[1].score


def test_an_alias_finds_its_rule_first_at_once(book, find):
    add_ruling(book, question="How many fouls are there?", answer="Many kinds of foul.")
    question = "how many fouls until you foul out?"
    assert find(question)[0].kind == "ruling"

    add_alias(lineage(book, "3"), "foul out", by=OPERATOR)

    assert find(question, stale=True)[0].ref == find("he fouled out", stale=True)[0].ref == "3"


def test_fan_vocabulary_counts_at_once(game, find):
    assert find("when do I bail?") == []

    save_item(VocabularyEntry(game=game, use="retreat", instead_of=["bail"]), by=OPERATOR)

    assert [hit.ref for hit in find("when do I bail?", stale=True)] == ["2.2"]


def test_a_ruling_lends_its_rule_to_a_similar_question(game, book, find):
    ruling = add_ruling(book, "2.1", question="Do guerrillas get a surprise bonus?")
    question = "surprise for guerrillas"

    assert [hit.ref for hit in find(question, kinds=["section"])] == ["2.1"]
    assert retrieve(scope(game), question, without_rulings={ruling.pk}).matches == []


def test_books_are_filtered_and_preferred(game, book, find):
    sea = add_book(game, "sea", kind="expansion")
    publish(sea, "1", {"2.2": ("Retreat", "A defeated fleet withdraws to a neighbouring harbour.")})
    add_card(game, "Rout", "The defeated withdraw.")

    def books(**options):
        return [hit.book for hit in find("defeated withdraws", **options)]

    assert books(kinds=["section"]) == ["rules", "sea"]
    assert books(kinds=["section"], prefer_books=["sea"]) == ["sea", "rules"]
    assert books(kinds=["section"], books=[]) == ["rules"]
    assert books(book="sea") == ["sea"]
    assert [hit.book for hit in find("2.2")] == ["rules", "sea"]


def test_games_are_kept_apart(find):
    other = add_game("other")
    assert search(scope(other), "zeppelin").results == []
    publish(add_book(other), "1", {"1": "A zeppelin floats."})

    assert find("zeppelin") == []


def test_a_search_makes_the_same_few_queries_for_any_number_of_hits(
    game, book, find, django_assert_max_num_queries
):
    for number in range(12):
        add_ruling(
            book, "2.1", [add_card(game, f"Scout {number}", "Hides in a forest.")], answer="In a forest."
        )
    find("forest")
    reading = scope(game)

    with django_assert_max_num_queries(14):
        assert len(search(reading, "forest", 30).results) == 25
