"""Bad replies and good ones, made at random from the evidence that was really sent."""

import random
import re
from pathlib import Path

import pytest

import rulesite.demo
from assistant.answers import ask_stream
from corpus.actors import OPERATOR
from corpus.models import Game
from corpus.tree import tree_of
from rulings.actions.rulings import withdraw_ruling
from tests.fake_claude import cites, says, sources_of
from tests.making import add_ruling, command, scope

pytestmark = pytest.mark.slow

FALSE = "Zebras decide it"
WITHDRAWN = "A coin toss settles every such dispute"
QUESTIONS = {  # Each gets two bad replies, the second as its repair, and then a good one.
    "demo": 100,
    "rulekit/demo": 20,
    "nba/2025-26.pdf": 20,
    "mlb/2023.pdf": 20,
    "mtg/2026-01-16.txt": 20,
    "srd/playing-the-game.md": 20,
}


class Writer:
    def __init__(self, game, withdrawn, count):
        self.random, self.withdrawn, self.count = random.Random(5), withdrawn, count
        self.trees = [tree_of(edition) for edition in scope(game).editions]
        self.rules = [rule for rule in self.trees[0].rules if len(rule.text) > 60 and not rule.deprecated]

    def question(self):
        return " ".join(re.findall(r"[^\W\d]+", self.random.choice(self.rules).text)[:14]) + ", right?"

    def good(self, request):
        name, words = self._excerpt(request)
        quotation = self.random.choice(['"{}"', "“{}”", '"{},"']).format(" ".join(words))
        return self.random.choice(
            [
                says("Yes. ", cites(name, "That is how it works.")),
                says("The text has ", cites(name, quotation), " in it. That is 2.5 times as clear."),
                says(f"Yes, it's the players' choice [{name}]."),
                says(f"It reads {quotation} [{name}].\n\nSo that's settled."),
            ]
        )

    def bad(self, request, kind):
        name, words = self._excerpt(request)
        opening = self.random.choice([[], [cites(name, "This applies."), " "]])
        if kind == "quotation":
            at = self.random.randrange(1, len(words) - 1)
            words[at : at + 1] = self.random.choice([["zebras"], [words[at], "never"], []])
            altered = " ".join(words)
            forms = [[cites(name, f'{FALSE}: "{altered}".')], [f"{FALSE}: “{altered}” [{name}]."]]
            return says(*opening, *self.random.choice([*forms, [cites(name, f"{FALSE}.", altered)]]))
        if kind == "withdrawn":
            tag = f"community ruling {self.withdrawn}"
            forms = [
                [cites(tag, f"{FALSE}.")],
                [f"{FALSE} [{tag}]."],
                [cites(name, f'{FALSE}: "{WITHDRAWN}".')],
            ]
            return says(*opening, *self.random.choice(forms))
        ref = self._false_ref(request, kind)
        forms = [[cites(ref, f"{FALSE}.")], [f"{FALSE} [{ref}]."], [f"{FALSE} [{name}, {ref}]."]]
        if re.fullmatch(r"[A-Z]?\d+[-.]\S+", ref):
            forms += [[cites(name, f"{FALSE}, under rule {ref}.")], [cites(name, f"{FALSE} ({ref}).")]]
        return says(*opening, *self.random.choice(forms))

    def _excerpt(self, request):
        """A source's name, and up to ten of its words with no quotation marks among them."""
        runs = [
            (name, run.split()[:10])
            for name, text in sources_of(request).items()
            for run in re.findall(r"(?<![^\s])(?:[A-Za-z]+,? ){5,}[A-Za-z]+(?![^\s.,])", text)
        ]
        return self.random.choice(runs)

    def _false_ref(self, request, kind):
        sent = {name.rpartition(" ")[2] for name in sources_of(request)}
        unseen = [rule.ref for rule in self.rules if not sent & {part.ref for part in rule.walk()}]
        if kind == "unretrieved" and unseen:  # All of a short book may have been sent.
            return self.random.choice(unseen)
        for rule in self.random.sample(self.rules, len(self.rules)):
            if kind == "child" or not re.search(r"\d", rule.ref):
                ref = rule.ref + ("(z)" if "(" in rule.ref else "-z" if "-" in rule.ref else ".z")
            else:
                ref = re.sub(r"\d+(?=\D*$)", "97", rule.ref)
            if not any(tree.find(ref) for tree in self.trees):
                return ref


@pytest.fixture(params=QUESTIONS)
def writer(request, db, settings):
    settings.ANSWER_STAGES, settings.ANSWER_DAILY_TOKENS = ["model", "quote"], 10**9
    demo = Path(rulesite.demo.__file__).parent / "saltwind"
    path = demo if request.param == "demo" else request.getfixturevalue("data") / request.param
    command("ingest", path, "--game", "tested")
    game = Game.objects.get()
    ruling = add_ruling(game.books.get(is_default=True), answer=WITHDRAWN)
    withdraw_ruling(ruling, by=OPERATOR, reason="Wrong.")
    return Writer(game, ruling.pk, QUESTIONS[request.param])


def test_no_bad_reply_reaches_a_reader_and_no_good_one_is_rejected(writer, claude):
    kinds = ["ref", "child", "unretrieved", "quotation", "withdrawn"]
    read, passed, rejected = scope(Game.objects.get()), [], []
    for number in range(writer.count):
        question, kind = writer.question(), kinds[number % len(kinds)]
        claude.will(*[lambda request, kind=kind: writer.bad(request, kind)] * 2)
        events = list(ask_stream(read, question))
        shown = [event.text for event in events if event.type == "text"] + [events[-1].answer.text]
        if "could not be verified" not in events[-1].answer.notice or FALSE in "".join(shown):
            passed.append((kind, claude.requests[-1]["messages"][1:], shown))

        claude.will(writer.good)
        answer = list(ask_stream(read, question))[-1].answer
        if not answer.generated or "repair" in [step.name for step in answer.trace]:
            rejected.append(claude.requests[-1]["messages"][1:])

    assert (passed, rejected) == ([], [])
