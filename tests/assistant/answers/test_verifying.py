"""No invented ref or altered quotation reaches a reader, and no good reply is turned away."""

from assistant.answers import ask, ask_stream
from assistant.answers.writing.verifying import check
from assistant.citations.citing import cite_rule
from corpus.actors import OPERATOR
from rulings.actions.rulings import withdraw_ruling
from tests.fake_claude import cites, last_said, says
from tests.making import publish, scope

BLOCKING = "Can a tapped unit block?"


def checker(skirmish, question="Can I chump block?"):
    read = scope(skirmish.game)
    refs = ["100.1", "100.2", "300.2", "300.2.a", "300.2.b", "800"]
    sources = [cite_rule(read, rule) for ref in refs for rule in read.rules.find(ref, [skirmish.book])]
    return lambda reply: check(read, sources, question, reply)


GOOD = [
    "No [300.2.b].",
    "No. Rule 300.2.b says so.",
    "No (300.2.b).",
    "No [Rule 300.2.b; 300.2.a].",
    "See rules 300.2.a-300.2.b.",
    'The rule is "a tapped unit cannot block," so no [300.2.b].',
    "The rule says “A tapped unit cannot block. [300.2.b]”",
    "It says ‘A tapped unit cannot block’ [300.2.b], and the players' units aren't exempt.",
    'It says: "The defending player may assign … to block one attacker." [300.2]',
    "> A tapped unit cannot block.\n\nSo no [300.2.b].",
    'You may "chump block" with any untapped unit [300.2].',
    'See "Blocking" under Combat (rule 300): each unit blocks once [300.2].',
    'It must be "at least 1.5" wide" [800].',
    'It is 1.5" wide and lasts 4.9 seconds, or 9.8 for two. It resets to 4.9. Pay [1] to move it [800].',
    "With 2-3 players, a 2/2 with a +1/+1 counter deals 3 damage [300.2].",
    "It has 40 cards [Rules 100.1].",
    'A "when you attack" ability does not help [300.2.b].',
    "“Whenever this blocks” effects never happen in that game state [300.2.b].",
    'That is a "triggered ability" [300.2.b].',
    'Only a unit that has "Guard" goes first, and not when tapped [300.2.b].',
]
BAD = {
    "Yes [300.2.c].": "ref",
    "No [300.2.b], but see 300.2.c.": "ref",
    "No [300.2.b]. 300.2.c is an exception.": "ref",
    "No [300.2.b] (300.2c).": "ref",
    "No [300.2.b, 300.9].": "ref",
    "No [300.2.b], under Rule 999.": "ref",
    "No [300.2.b], and § 12.4 agrees.": "ref",
    "No [300.2.b]. Attacking is in 300.1.": "ref",
    "No [300.1].": "ref",
    "No [300.2.b]. Tournament Rules 100.1 agrees.": "ref",
    "No [300.2.b], as does 100.1 of the tournament rules.": "ref",
    "No [300.2.b] [special-blocks].": "ref",
    "No [300.2.b], per ruling 77.": "ref",
    "No [300.2.b]. See https://rules.example/faq.": "ref",
    '"A tapped unit can block" [300.2.b].': "quotation",
    "“A tapped unit cannot block flyers” [300.2.b].": "quotation",
    "It says 'a tapped unit may block' [300.2.b].": "quotation",
    "> A tapped unit can block.\n\nSo yes [300.2.b].": "quotation",
    '"A tapped unit cannot block" [300.2]. Guards go first [300.2.a]. See also [300.2.b].': "quotation",
    '"Life may … go above 50" [100.2].': "quotation",
    '"Each player begins the game with 2" [100.2].': "quotation",
    '"tapped unit to block one attacker" [300.2].': "quotation",
    'It must be "at least 1.5" long" [800].': "quotation",
    'It "lasts 4 9 seconds" [800].': "quotation",
    'The rule says "chump block" [300.2].': "quotation",
    'See [300.2.b], which reads "tapped units always block': "quotation",
    'The rule says a "when you attack" ability helps [300.2.b].': "quotation",
    'A "when you attack" ability helps, according to the rule [300.2.b].': "quotation",
    'It has a "block twice for 3" ability [300.2.b].': "quotation",
    'The "tapped units can block" rule applies [300.2.b].': "quotation",
    'A "tapped unit can block" an attacker [300.2.b].': "quotation",
    'It has the ability "blocks while tapped" [300.2.b].': "quotation",
    'Only a unit that has "Flying" goes first [300.2.b].': "quotation",
    "No [2.b].": "ref",
    "No, it cannot.": "uncited",
    "Pay [1].": "uncited",
}


def test_good_replies_pass(skirmish):
    checked = checker(skirmish)

    assert {reply: checked(reply).problems for reply in GOOD if checked(reply).problems} == {}


def test_bad_replies_fail_for_the_right_reason(skirmish):
    checked = checker(skirmish)

    assert {reply: "+".join({problem.kind for problem in checked(reply).problems}) for reply in BAD} == BAD


TAGGED = {
    "No (rule 300.2.b [300.2.b]) [300.2.b].": "No [300.2.b].",
    "No (300.2.b) ([300.2.b]).": "No [300.2.b].",
    "No [300.2.b]. Rule 300.2.b says so [300.2.b].": "No. Rule [300.2.b] says so.",
    "No [300.2.b]. It is tapped [300.2.b].": "No [300.2.b]. It is tapped.",
    "No [300.2.b]. Under [300.2.b], it is out.": "No. Under [300.2.b], it is out.",
    "A [300.2.b]. B [300.2.a]. C [300.2.b].": "A [300.2.b]. B [300.2.a]. C [300.2.b].",
    "It has 40, by Rules 100.1 [Rules 100.1].": "It has 40, by [Rules 100.1].",
    "It has 40 (100.1) [Rules 100.1].": "It has 40 [Rules 100.1].",
}


def test_each_number_is_shown_once(skirmish):
    checked = checker(skirmish)

    assert {reply: checked(reply).text for reply in TAGGED} == TAGGED


def test_a_number_is_not_doubled_by_the_apis_own_citation(skirmish, claude):
    claude.will(says(cites("300.2.b", "It cannot (rule 300.2.b [300.2.b]).")))

    assert ask(scope(skirmish.game), BLOCKING).text == "It cannot [300.2.b]."


def test_a_rule_may_be_named_without_its_first_part(game, book):
    refs = ["C-II-H-2", "C-II-H-3", "C-II-J-1", "D-II-J-1", "C-II-K-1"]
    publish(book, "1", dict.fromkeys(refs, "The clock stops."))
    read = scope(game)
    sources = [cite_rule(read, read.rules.find(ref)[0]) for ref in refs[:4]]

    def checked(ref):
        return check(read, sources, "Does it stop?", f"It stops, as {ref} says [C-II-H-2].")

    assert (checked("II-H-2").problems, checked("II-H-2").text) == ([], "It stops, as [C-II-H-2] says.")
    invented, unread, of_two = "II-H-9", "II-K-1", "II-J-1"
    assert [checked(ref).problems[0].kind for ref in (invented, unread, of_two)] == ["ref"] * 3


def test_the_readers_own_figure_cannot_be_passed_off_as_a_quotation(skirmish):
    checked = checker(skirmish, "Do I start with twenty life?")

    assert checked('Yes, "twenty life" [100.2].').problems[0].kind == "quotation"


def test_a_quotation_is_marked_within_its_rule(skirmish):
    [citation] = checker(skirmish)('No: "life may not go above 50" [100.2].').citations

    assert citation.quote[citation.highlight.start : citation.highlight.end] == "Life may not go above 50"


def test_an_invented_child_rule_never_reaches_the_reader(skirmish, claude):
    claude.will(
        says(
            cites("300.2.b", "Not usually."), " But a Guard can. That is settled. ", cites("300.2.c", "See.")
        ),
        says("A tapped Guard can block. Rule 300.2.c says so."),
    )

    events = list(ask_stream(scope(skirmish.game), BLOCKING))

    texts = [(event.text, event.restart) for event in events if event.type == "text"]
    assert texts == [("Not usually [300.2.b].", False), ("", True)]
    assert "300.2.c" not in "".join(event.model_dump_json() for event in events)
    assert events[-1].answer.stage == "quote" and "could not be verified" in events[-1].answer.notice
    assert len(claude.requests) == 2


def test_a_failed_check_gets_one_repair(skirmish, claude):
    claude.will(says(cites("300.2.b", "Yes.", "A tapped unit can block.")), says(cites("300.2.b", "No.")))

    answer = ask(scope(skirmish.game), BLOCKING)

    assert "300.2.b does not say “A tapped unit can block.”" in last_said(claude.requests[1])
    assert (answer.status, answer.text) == ("answered", "No [300.2.b].")


def test_a_number_that_two_books_share_is_never_cited_without_its_book(skirmish, claude):
    claude.will(says("Bring a list [100.1]."), says("Bring a list [100.1 of the tournament rules]."))

    answer = ask(scope(skirmish.game), "Does my deck need a decklist?")

    assert answer.text == "Bring a list [Tournament Rules 100.1]."
    assert [(one.book, one.book_kind) for one in answer.citations] == [("events", "tournament")]


def test_a_ruling_withdrawn_while_the_model_writes_is_not_cited(skirmish, claude):
    reply = says(cites(f"community ruling {skirmish.ruling.pk}", "Any number can."))
    claude.will(reply, reply)
    events = ask_stream(scope(skirmish.game), "May several units block an attacker?")
    next(event for event in events if event.step.name == "model")

    withdraw_ruling(skirmish.ruling, by=OPERATOR, reason="Wrong.")

    answer = list(events)[-1].answer
    assert "has been withdrawn" in last_said(claude.requests[1])
    assert not answer.generated and "ruling" not in [citation.kind for citation in answer.citations]
