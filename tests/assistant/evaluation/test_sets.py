import pytest

from corpus.errors import InvalidInput, NotFound
from tests.making import add_book, add_erratum, command, lineage, publish

DRAW = {"question": "How many cards does each player draw?", "gold": ["1.1"]}


def refusal(*arguments):
    with pytest.raises(InvalidInput) as error:
        command("evaluate", *arguments)
    return str(error.value).splitlines()


def test_every_problem_is_listed_with_its_line(rules, questions):
    path = questions(
        DRAW | {"id": "a", "facts": [["7 cards"]]},
        "",
        '{"question": "Who wins?" "gold": ["3.1"]}',
        DRAW | {"gold": [1.1]},
        {"gold": []},
        DRAW | {"id": "a"},
        DRAW | {"gold": ["1.1", "77.7"]},
        DRAW | {"facts": [["seven"], ["eight", "8"]]},
        DRAW | {"facts": [["eight"]], "inferred": True},
        DRAW | {"gold": [], "facts": ["seven"]},
        DRAW | {"facts": [[]]},
        DRAW | {"question": " "},
        "[]",
    )

    assert refusal(path) == [
        "set.jsonl has 10 problems:",
        "  line 3: This is not JSON: expecting ',' delimiter, at column 26.",
        '  line 4: "gold" must be a list of refs in quotes, such as ["4.10"], or [] if the rules do not '
        "answer it.",
        '  line 5: "question" is missing. It must be a string.',
        "  line 6: Line 1 has the id “a” too. Give each its own.",
        "  line 7: Skirmish has no rule “77.7”.",
        '  line 8: The fact “eight” or “8” is not in 1.1. Correct it, or add "inferred": true if the rule '
        "only implies it.",
        '  line 10: It has facts but no gold ref. Name the rule that holds them in "gold".',
        "  line 11: A fact has no words. Say what a right answer must hold, or remove it.",
        "  line 12: The question is empty. Ask about a rule, or give its number.",
        '  line 13: Each line must be one object, with "question" and "gold".',
    ]


def test_a_facts_word_endings_are_those_of_the_games_language(game, questions):
    publish(add_book(game, language="de"), "2025", {"1": "Jeder Spieler beginnt mit fünf Karten."})
    path = questions({"question": "Womit beginne ich?", "gold": ["1"], "facts": [["fünf Karte"]]})

    assert "is valid" in command("evaluate", path, "--check")


def test_a_file_that_is_no_set_is_refused(rules, tmp_path):
    path = tmp_path / "set.jsonl"
    assert refusal(path) == [f"{path} cannot be read: No such file or directory."]
    assert refusal(tmp_path) == [f"{tmp_path} is a folder. Name one file of questions."]
    for data, said in [(b"", "is empty"), (b"question,gold\nWho?,3.1", "is not a set of questions")]:
        path.write_bytes(data)
        assert refusal(path)[0].startswith(f"set.jsonl {said}.")


def test_a_set_saved_on_windows_is_read(rules, tmp_path):
    path = tmp_path / "set.jsonl"
    path.write_bytes(('{"question": "Who’s won?", "gold": ["rule 3.1"], "mine": 1}\r\n' * 2).encode("utf-16"))

    assert command("evaluate", path, "--check") == "set.jsonl is valid: 2 questions.\n"


def test_a_game_with_no_rules_says_so(game, questions):
    with pytest.raises(NotFound, match="Skirmish has no rules in force"):
        command("evaluate", questions(DRAW))


def test_facts_are_checked_against_the_text_in_force(book, rules, questions):
    add_erratum(lineage(book, "3.1"), "five banners", "six banners")
    wins = {"question": "Who wins?", "gold": ["3"]}

    [_, problem, _] = refusal(
        questions(wins | {"facts": ["six banners"]}, wins | {"facts": ["five banners"]})
    )

    assert problem.startswith("  line 2: The fact “five banners” is not in 3.")


def test_forcing_a_faulty_set_counts_its_question_as_a_miss(rules, questions, report):
    found = report(questions(DRAW, DRAW | {"gold": ["77.7"]}), "--force")

    assert [found["search"]["keywords"]["top6"][key] for key in ("count", "of")] == [1, 2]
    assert found["notes"][0] == "Faulty line 2: Skirmish has no rule “77.7”."


def test_a_rule_under_a_gold_one_counts_only_in_a_set_of_headings(rules, questions, report):
    def ranks(*lines):
        found = report(questions(*lines), "--strategy", "keywords")
        return [one["results"]["keywords"]["rank"] for one in found["questions"]], found["notes"]

    heading = DRAW | {"gold": ["1"]}

    assert ranks(heading)[0] == [1]
    assert ranks(heading | {"trail": False})[0] == [None]
    assert ranks(heading | {"trail": True}, DRAW)[0] == [1, 1]
    mixed, notes = ranks(heading, DRAW)
    assert mixed == [None, 1]
    assert notes[0].startswith("No hit can be right for 1: the gold rules are headings")


def test_the_same_number_in_another_book_is_not_a_hit(game, rules, questions, report):
    publish(add_book(game, "events"), "1", {"1.1": "A judge may issue a warning for slow play."})
    judge = {"question": "May a judge issue a warning?", "gold": ["1.1"]}
    path = questions(DRAW, judge, judge | {"book": "events"}, judge | {"gold": ["events: 1.1"]})

    found = report(path, "--strategy", "keywords")

    assert [one["results"]["keywords"]["rank"] for one in found["questions"]] == [1, None, 1, 1]
    assert "is read in rules, unless its line names a book" in found["notes"][0]
    assert refusal(path, "--book", "rules")[1] == "  line 3: 1.1 is in Events, which is not being searched."
