from importlib import import_module

import pytest
from django.apps import apps

from corpus.actions.items import InvalidItem, save_item
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.language import clean_language, detect_language
from tests.making import add_book, publish

ENGLISH = (
    "At the start of your turn, draw two cards. If the deck is empty, shuffle the discard pile to replace it."
)
GERMAN = (
    "Zu Beginn deines Zuges ziehst du zwei Karten. Ist der Stapel leer, mischst du die abgelegten Karten neu."
)
JAPANESE = (
    "手番の最初に、山札からカードを二枚引きます。山札がなくなったら、捨て札をよく切って新しい山札にします。"
    * 2
)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (ENGLISH, "en"),
        (f"{ENGLISH}\n{GERMAN * 200}", "de"),
        (JAPANESE, "ja"),
        ("Draw.", ""),
        ("1 2 3 " * 90, ""),
    ],
    ids=["English", "German after an English cover", "Japanese", "too short", "no words"],
)
def test_a_text_tells_its_language_or_nothing(text, language):
    assert detect_language(text) == language


def test_a_code_is_tidied_or_refused(book):
    assert [clean_language(code) for code in (" DE ", "pt_BR", "zh-Hant")] == ["de", "pt-br", "zh-hant"]
    for wrong in ("", "German", "deu", "xx", 'de"><b>'):
        with pytest.raises(InvalidInput, match="not a language code"):
            clean_language(wrong)
    book.language = "German"
    with pytest.raises(InvalidItem, match="language: “German” is not"):
        save_item(book, by=OPERATOR)


def test_books_from_before_there_were_languages_get_theirs(game, book):
    publish(book, "1", {"1": ENGLISH})
    publish(add_book(game, "regeln"), "1", {"1": GERMAN})
    add_book(game, "empty")

    import_module("corpus.migrations.0005_detect_languages").detect(apps, None)

    assert dict(game.books.values_list("slug", "language")) == {
        book.slug: "en",
        "regeln": "de",
        "empty": "en",
    }
