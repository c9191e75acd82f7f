import pytest

from assistant.evaluation.facts import missing_facts
from assistant.evaluation.rates import latency, rate


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("eject", "Both players are EJECTED."),
        ("two free throw", "He attempts **two** free\nthrows."),
        ("two cards", "Draw <b>two</b> _cards_."),
        ("two cards", "Draw [two](https://example.org/4.1) cards."),
        ("twelve minutes", "A period is twelve (12) minutes."),
        ("12 minutes", "A period is twelve (12) minutes."),
        ("out of bounds", "an out-of-bounds call"),
        ("arm's length", "within arm’s length"),
        ("24", "the 24-second clock"),
        ("24", "It starts at 24."),
        ("$2000", "a fine of $2,000."),
        ("3 ½", "3½’ high"),
        ("3 1/2", "3 ½ feet"),
        ("23'9", "23’9” away"),
        ('6"', "at least 6” tall"),
        ("+1/+1", "It gets +1/+1."),
        ("pion", "Le PIÓN avance."),
        ("三枚", "カードを三枚引く"),
    ],
)
def test_a_fact_is_found_however_it_is_inflected_or_marked_up(fact, text):
    assert missing_facts([[fact]], [text], "en") == []


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("one", "Nobody is gone, and none is left."),
        ("4", "It shows 4.9, 14 or 40."),
        ("30", "a break of 2:30"),
        ("2", "a fine of $2,000"),
        ("3", "3½ feet"),
        (".3", "under rule 4.3"),
        ("2", "(2) The ball is dead."),
        ("successful", "It is unsuccessful."),
        ("free throw", "The lane is free. Throw the ball."),
        ("two steps", "two or more steps"),
        ('6"', "6’ wide"),
        ("+1/+1", "It gets -1/-1."),
    ],
)
def test_a_fact_is_not_found_inside_other_words_or_numbers(fact, text):
    assert missing_facts([[fact]], [text], "en") == [[fact]]


def test_every_fact_is_needed_in_any_one_of_its_wordings():
    facts = [["6 feet", "six feet"], ["glass"], ["feet wide"]]

    assert missing_facts(facts, ["It is six feet", "wide"], "en") == [["glass"], ["feet wide"]]


@pytest.mark.parametrize(
    ("count", "of", "interval"),
    [
        (5, 10, (0.2366, 0.7634)),
        (0, 10, (0, 0.2775)),
        (10, 10, (0.7225, 1)),
        (81, 263, (0.2553, 0.3662)),
        (0, 0, (0, 1)),
    ],
)
def test_intervals_are_wilsons(count, of, interval):
    found = rate([True] * count + [False] * (of - count))

    assert (found.count, found.of, (found.low, found.high)) == (count, of, interval)


def test_latency_is_the_median_and_the_95th_percentile():
    found = latency([ms / 1000 for ms in range(100, 0, -1)])

    assert (found.median_ms, found.p95_ms) == (50.5, 95)
