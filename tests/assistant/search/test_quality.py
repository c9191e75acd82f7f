"""Search and answers on the real books are held at what they have reached, on PostgreSQL too.

Run with -s to see the figures.
"""

from collections import Counter

import pytest

from assistant.answers.trials import run_trial
from assistant.evaluation.checking import load_set
from assistant.evaluation.running import evaluate
from assistant.lookups.scope import open_scope
from assistant.lookups.search import search
from assistant.search.encoders.inference import Embedder, Reranker
from corpus.folding import fold
from rulings.models import Ruling
from tests.making import command
from tests.sites import CHECKOUT

pytestmark = [pytest.mark.slow, pytest.mark.models, pytest.mark.django_db, pytest.mark.timeout(2400)]

OUR_QUESTIONS = CHECKOUT / "benchmarks" / "search_questions"
SLACK = 2  # int8 arithmetic differs a little between processors, which can swap two close passages
NBA_SETS = ("nba.jsonl", "nba-fan-slang.jsonl", "nba-everyday.jsonl")


@pytest.fixture(autouse=True)
def _each_text_once(monkeypatch):
    """The same questions are asked again after each import, and the real models would say the same."""

    def remembering(run):
        known = {}

        def remembered(model, texts):
            if new := [text for text in dict.fromkeys(texts) if (model, text) not in known]:
                known.update(zip([(model, text) for text in new], run(model, new), strict=True))
            return [known[model, text] for text in texts]

        return remembered

    monkeypatch.setattr(Reranker, "score", remembering(Reranker.score))
    monkeypatch.setattr(Embedder, "embed_passages", remembering(Embedder.embed_passages))


def reports(files, game, strategy, book=None, **options):
    scope = open_scope(game, book=book)
    return [evaluate(scope, load_set(file, scope), [strategy], **options) for file in files]


def assert_reaches(expected, files, game, **options):
    """In all the files together, in the top 1, 3 and 6."""
    figures = [report.search["reranked"] for report in reports(files, game, "reranked", **options)]
    found = [sum(getattr(one, top).count for one in figures) for top in ("top1", "top3", "top6")]
    print([file.name for file in files], found)
    assert all(count >= least - SLACK for count, least in zip(found, expected, strict=True)), found


def answered_rightly(files, game):
    """How many are `answered`, once it is sure that 95 in 100 of those are right and none is declined."""
    figures = [report.answers["quoted"] for report in reports(files, game, "quoted")]
    names = "answered", "answered_rightly", "answered_unanswerable", "declined_wrongly"
    answered, rightly, *wrongs = (sum(getattr(one, name).count for one in figures) for name in names)
    print([file.name for file in files], "answered", answered, "rightly", rightly)
    assert (rightly >= 0.95 * answered, wrongs) == (True, [0, 0])
    return answered


def tally(file, game):
    """For questions that are labelled with the words of their answer. See the file's opening lines."""
    lines = (OUR_QUESTIONS / file).read_text("utf-8").split(f"[{game}]\n")[1].split("\n\n")[0].splitlines()
    counts = Counter()
    for question, *facts in (line.split("|") for line in lines):

        def has_fact(text, facts=facts):
            return any(fold(fact) in fold(text) for fact in facts)

        answer = run_trial(open_scope(game), question).answer
        counts["answerable" if facts else "unanswerable"] += 1
        counts["weak, answerable" if facts else "weak, unanswerable"] += answer.weak
        counts[answer.status] += 1
        counts["answered wrongly"] += answer.status == "answered" and not has_fact(answer.text)
        for best in answer.citations[:1]:
            counts["right rule first"] += has_fact(f"{best.title} {best.quote}")
            counts["marked"] += bool(best.highlight)
            counts["marked wrongly"] += bool(best.highlight) and not has_fact(best.marked_words)
        hits = search(open_scope(game), question, 6, ["section"]).results if facts else []
        counts.update(f"top {k}" for k in (1, 3, 6) if any(has_fact(f"{h.title} {h.text}") for h in hits[:k]))
    print(game, dict(counts))
    return counts


def assert_right_or_no_claim(game, question, ref):
    answer = run_trial(open_scope(game), question).answer
    assert answer.status != "not_covered"
    assert answer.status == "closest" or ref in answer.citations[0].refs
    return answer


def test_a_sports_rules_without_and_with_prepared_questions(data):
    sets = [data / "questions" / name for name in NBA_SETS]
    asked = {
        "How long do you have to inbound the ball?": "R8-III-a",
        "How many players are on the court?": "R3-I-a",
        "How long is a quarter?": "R5-II-a",
        "How many points is a free throw worth?": "R5-I-f",
    }
    command("ingest", data / "nba/2025-26.pdf", "--game", "nba")

    assert_reaches((66, 82, 88), sets, "nba")
    answered_rightly(sets[2:], "nba")
    _, _, quarter, free_throw = (assert_right_or_no_claim("nba", *pair) for pair in asked.items())
    assert "twelve minutes" in quarter.text
    assert not free_throw.citations[0].highlight or "one point" in free_throw.citations[0].marked_words

    command("ingest", data / "questions/prepared/nba.csv", "--game", "nba", "--kind", "questions")

    assert_reaches((86, 95, 97), sets, "nba")
    assert answered_rightly(sets, "nba") >= 40
    for question, ref in asked.items():
        best = assert_right_or_no_claim("nba", question, ref).citations[0]
        assert ref in best.refs
    assert not best.highlight or "one point" in best.marked_words


def test_the_general_rule_goes_before_variants_examples_and_comments(data):
    command("ingest", data / "mtg/2025-11-14.txt", "--game", "mtg")
    command("ingest", data / "mlb/2023.pdf", "--game", "mlb")

    for game, reached in (("mtg", (25, 37, 42)), ("mlb", (28, 36, 38))):
        everyday = [data / "questions" / f"{game}-everyday.jsonl"]
        assert_reaches(reached, everyday, game)
        answered_rightly(everyday, game)
    assert_right_or_no_claim("mtg", "can a creature attack the turn it comes into play", "302.6")
    cited = assert_right_or_no_claim("mtg", "max hand size", "402.2").citations
    assert "402.2" in next(one.refs for one in cited if one.kind == "section")


def test_a_card_games_search_is_helped_by_rulings_and_by_prepared_questions(data):
    questions, alone = [data / "questions/riftbound.jsonl"], (39, 61, 66)
    core = {"game": "riftbound", "book": "riftbound-core-rules"}
    command("ingest", data / "rulekit/riftbound")
    assert_reaches(alone, questions, **core)

    command("ingest", data / "riftbound/faq.csv", "--game", "riftbound")
    # The lower of AVX2's 47 / 65 / 71 and AVX-512 VNNI's 44 / 66 / 72, which the same code gives.
    assert_reaches((44, 65, 71), questions, **core, hold_out=True)

    few = list(Ruling.objects.order_by("pk").values_list("pk", flat=True))[::8]
    Ruling.objects.exclude(pk__in=few).update(status=Ruling.Status.WITHDRAWN)
    command("reindex")
    assert_reaches(alone, questions, **core, hold_out=True)

    Ruling.objects.update(status=Ruling.Status.WITHDRAWN)
    command("ingest", data / "questions/prepared/riftbound.csv", "--game", "riftbound", "--kind", "questions")
    assert_reaches((44, 60, 69), questions, **core)


def test_books_that_nothing_was_tuned_on(data):
    books = {
        "catan": "boardgames/catan.pdf",
        "fide": "fide/laws.pdf",
        "splendor": "boardgames/splendor.pdf",
        "iihf": "iihf/rules-extract.pdf",
    }
    for game, path in books.items():
        command("ingest", data / path, "--game", game)

    counts = sum((tally("held-out.txt", game) for game in books), Counter())

    print(dict(counts))
    assert all(counts[f"top {k}"] >= least - SLACK for k, least in zip((1, 3, 6), (66, 75, 80), strict=True))
    assert counts["not_covered"] == counts["answered wrongly"] == 0
    assert counts["marked wrongly"] <= counts["marked"] / 4

    expansion = data / "boardgames/catan-cities-knights.pdf"
    command("ingest", expansion, "--game", "catan", "--book", "Cities & Knights", "--book-kind", "expansion")
    seven, bank = (
        run_trial(open_scope("catan"), question).answer
        for question in ("What happens when someone rolls a 7?", "What if the bank runs out of wheat?")
    )
    assert (seven.citations[0].book_kind, "robber" in seven.citations[0].quote) == ("core", True)
    assert (bank.status, "not be enough resources" in fold(bank.text)) == ("closest", True)


def test_the_demos_own_prepared_questions_answer_rightly():
    command("ingest", CHECKOUT / "rulesite/demo/chess", "--game", "chess")

    counts = tally("tuning.txt", "chess")

    assert counts["answered"] >= 12 - SLACK
    assert counts["not_covered"] == counts["answered wrongly"] == 0


def test_a_question_that_only_resembles_one_of_the_demos_gets_its_own_rule_or_no_claim():
    near_misses = {
        "saltwind": {
            "How many ships can I play in a turn?": "3.3",
            "How many ships can I sink in a turn?": None,
            "How many games are in a tournament?": None,
        },
        "chess": {
            "Can I move two squares in one turn?": "3.7.2",
            "Can I take my own king?": "3.1.2",
            "How does the king take?": "3.2.2",
            "Can I castle after my rook was taken?": None,
            "Can you win with just a king and two bishops?": None,
            "What happens if only my king is left?": None,
        },
    }
    for game, asked in near_misses.items():
        command("ingest", CHECKOUT / "rulesite/demo" / game, "--game", game)
        for question, ref in asked.items():
            assert_right_or_no_claim(game, question, ref)
