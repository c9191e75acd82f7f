"""FAQs issued as documents."""

import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from corpus.errors import InvalidInput
from importing.documents.readers import read_document
from importing.tables.faq import classify
from tests.importing.tables.reading_back import cards_of, counts, rules_of

LONG = "You may, but only once a game, and you must show your whole hand to every other player first."
PAIRS = [
    ("Setup", "Can I redraw my hand?", LONG),
    ("Setup", "Who goes first?", "The youngest player."),
    ("Combat", "Can two units block one attacker?", "No. Each attacker meets one blocker."),
]


def blocks(heading, pair):
    for n, (topic, question, answer) in enumerate(PAIRS):
        if n == 0 or PAIRS[n - 1][0] != topic:
            yield heading.format(topic)
        yield pair.format(q=question, a=answer, n=n + 1)


def text(heading, pair):
    return "".join(blocks(heading, pair)).encode()


def pdf(pair):
    styles = getSampleStyleSheet()
    parts = "".join(blocks("#{}\n", pair)).splitlines()
    story = [
        Paragraph(part.lstrip("#"), styles["Heading2" if part[0] == "#" else "BodyText"]) for part in parts
    ]
    SimpleDocTemplate(out := io.BytesIO()).build(story)
    return out.getvalue()


def word():
    document = docx.Document()
    for part in "".join(blocks("#{}\n", "*{q}\n{a}\n")).splitlines():
        paragraph = document.add_heading("", 1) if part[0] == "#" else document.add_paragraph()
        paragraph.add_run(part.lstrip("#*")).bold = part[0] == "*"
    document.save(out := io.BytesIO())
    return out.getvalue()


DOCUMENTS = {
    "marked.txt": text("{}\n\n", "Q: {q}\nA: {a}\n\n"),
    "tight.txt": text("{}\n", "Q. {q}\nA. {a}\n"),
    "one-line.txt": text("{}\n\n", "Q: {q} A: {a}\n\n"),
    "worded.txt": text("{}\n\n", "Question {n}: {q}\n\nAnswer: {a}\n\n"),
    "plain.txt": text("{}\n\n", "{q}\n{a}\n\n"),
    "numbered.txt": text("{}\n\n", "{n}. {q}\n{a}\n\n"),
    "headings.md": text("## {}\n\n", "### {q}\n\n{a}\n\n"),
    "bold.md": text("## {}\n\n", "**Q: {q}**\nA: {a}\n\n"),
    "run-in.md": text("## {}\n\n", "**{q}** {a}\n\n"),
    "bullets.md": text("## {}\n\n", "- **Q:** {q}\n  - **A:** {a}\n\n"),
    "list.html": text("<h2>{}</h2>", "<dl><dt>{q}</dt><dd>{a}</dd></dl>"),
    "details.html": text("<h2>{}</h2>", "<details><summary>{q}</summary><p>{a}</p></details>"),
    "breaks.html": text("<h2>{}</h2>", "<p><b>Q{n}.</b> {q}<br><b>A{n}.</b> {a}</p>"),
    "word.docx": word(),
    "marked.pdf": pdf("Q{n}: {q}<br/>A: {a}\n"),
    "bold.pdf": pdf("<b>{q}</b>\n{a}\n"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_pairs_become_rulings_under_their_headings(ingest, game, name):
    ingest(name, DOCUMENTS[name])

    assert [(r.topic, r.question, r.answer) for r in game.rulings.order_by("pk")] == PAIRS
    assert not game.books.exists()


def test_headings_name_cards_numbers_are_kept_and_rules_in_the_prose_are_cited(ingest, game, rules, cards):
    faq = (
        "# Spring FAQ\n\nThanks for playing.\n\n## Ember\n\nQ119: Can it hit me?\n\nA: Yes, see rule 2.3.\n\n"
        "It hurts.\n\n## Strike\n\nQ120: Is it fast?\n\nA: No.\n\nQ121: Still open?\n"
    )
    report = ingest("spring.md", faq, kind="rulings", official=True)

    ember, strike = game.rulings.order_by("pk")
    assert (ember.number, ember.answer, ember.authority) == (
        "Q119",
        "Yes, see rule 2.3.\n\nIt hurts.",
        "official",
    )
    assert (cards_of(ember), rules_of(ember), cards_of(strike)) == (["A-1"], ["2.3"], [])
    assert report.warnings == [
        "spring.md: left out, because it is under no question: “Thanks for playing.”",
        "spring.md, question 2: 2 cards are called “Strike”, so it was attached to none.",
        "spring.md, question 3: left out, because it has no answer: “Still open?”",
    ]
    again = ingest(
        "summer.md", faq.replace("Is it fast?", "Does it strike first?"), kind="rulings", official=True
    )
    assert counts(again) == {"rulings": "1 updated, 1 unchanged"}


def test_a_question_may_set_its_scene_and_offer_choices(ingest, game):
    ingest(
        "faq.txt", "Q: I have no cards.\n\nWhich is it?\n\nA. I lose\n\nB. I draw\n\nAnswer: The second.\n"
    )

    ruling = game.rulings.get()
    assert ruling.question == "I have no cards.\n\nWhich is it?\n\nA. I lose\n\nB. I draw"
    assert ruling.answer == "The second."


def test_tables_in_a_document(ingest, game, cards):
    ingest("faq.md", "| Card | Question | Answer |\n|---|---|---|\n| Ember | Hot? | Very. |\n")
    ingest(
        "fixes.md", "# Fixes\n\n| Card | Before | After |\n|---|---|---|\n| Ember | 3 | 2 |\n", kind="errata"
    )

    assert cards_of(game.rulings.get(answer="Very.")) == ["A-1"]
    assert game.errata.get().card.name == "Ember"


def test_a_rulebook_with_some_questions_is_still_a_rulebook():
    chapters = "".join(f"## {n}. Phase {n}\n\n{LONG} {LONG}\n\n" for n in range(1, 9))
    book = f"# Skirmish\n\n{chapters}## FAQ\n\n".encode() + DOCUMENTS["bold.md"]

    assert classify("skirmish.md", read_document("skirmish.md", book)) == "rules"


def test_a_document_with_no_pairs_says_how_to_write_them(ingest):
    with pytest.raises(InvalidInput, match=r"notes\.txt has no questions with answers\. Start each question"):
        ingest("notes.txt", "Shuffle the deck.\n", kind="rulings")
