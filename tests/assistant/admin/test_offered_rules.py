"""Which rule the inbox offers of a passage that shows several."""

from assistant.answers import ask
from corpus.jobs import drain
from tests.editing import desk
from tests.making import publish, scope


def test_with_no_marked_sentence_it_is_the_rule_with_most_of_the_questions_words(game, book):
    publish(book, "1", {"1": ("Turns", ""), "1.1": "Roll a die.", "1.2": "Your hand limit is six."})
    drain()
    [shown] = ask(scope(game), "Is the hand limit strict?").citations
    assert (shown.ref, shown.highlight) == ("1.1", None)

    offered = desk(game).open("assistant/question/").texts("//button[@name='rule']/../p")

    assert offered == [f"{book.name} 1.2 Your hand limit is six."]
