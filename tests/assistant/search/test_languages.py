"""A game is searched in the languages of its books."""

import pytest

from assistant.answers import ask
from assistant.lookups.search import retrieve
from assistant.search.languages import languages_of
from assistant.search.state import index_state
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Game
from tests.making import add_book, add_game, command, publish, scope

GERMAN = {"1": ("Ernte", "Du erntest die Felder."), "2": ("Handel", "Die Bohnen werden getauscht.")}


def test_a_corrected_language_changes_the_stemmer_and_the_models(game, book, find, settings):
    publish(book, "1", GERMAN)
    assert len(find("die")) == 2

    book.language = "de-at"
    save_item(book, by=OPERATOR)

    assert index_state(game).status == "updating"
    found = retrieve(scope(game), "Feldern")
    assert (found.query.corrected, [match.passage.rule.ref for match in found.matches]) == ("Feldern", ["1"])
    assert find("die") == []
    languages = languages_of(game.pk)
    assert (languages.embedding_model, languages.reranker_model) == (settings.SEARCH_MULTILINGUAL_MODEL, "")


def test_each_book_of_a_mixed_game_keeps_its_own_stemmer(game, edition, find):
    publish(add_book(game, "regeln", language="de"), "1", GERMAN)

    assert [find(word)[0].book for word in ("recruiting", "Feldern")] == ["rules", "regeln"]


def test_an_english_function_word_is_a_keyword_in_another_language(game, find):
    publish(add_book(game, language="fr"), "1", {"1": "Un but vaut un point.", "2": "Le ballon est rond."})

    assert [hit.ref for hit in find("le but")] == ["1"]


def test_a_draft_book_changes_no_model(game, edition):
    publish(add_book(game, "regeln", language="de"), "1", GERMAN, draft=True)

    assert languages_of(game.pk).is_english


@pytest.mark.slow
@pytest.mark.models
def test_an_english_question_finds_the_german_rule_beside_an_english_game(db, data, rules, settings):
    publish(add_book(english := add_game()), "1", rules)
    command("ingest", data / "boardgames/bohnanza-de.pdf", "--game", "bohnanza")
    drain()
    german = Game.objects.get(slug="bohnanza")

    answer = ask(scope(german), "Can I rearrange the cards in my hand?")

    assert (answer.status, answer.notice) == ("closest", "")
    assert "Die Reihenfolge der Karten" in answer.citations[0].quote
    assert [index_state(game).model for game in (english, german)] == [
        settings.SEARCH_EMBEDDING_MODEL,
        settings.SEARCH_MULTILINGUAL_MODEL,
    ]
