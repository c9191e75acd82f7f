import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from textwrap import indent
from typing import Any

from assistant.answers import Answer, AnswerEvent, Citation, StepEvent, Turn, ask_stream, clean_question
from assistant.answers.composing import figure_lines, heading
from assistant.lookups.icons import with_icons_named
from assistant.lookups.scope import Scope
from assistant.search.state import catch_up
from corpus.errors import Ambiguous, InvalidInput, RulesiteError
from rulesite.management.base import ReadCommand, progress_bar


class Command(ReadCommand):
    help = "Answer a question from the rules. With no question, start a chat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", nargs="*", metavar="QUESTION")
        parser.add_argument(
            "--with", dest="books", action="append", metavar="BOOK", help="an optional book that is in play"
        )
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        if options["question"]:
            question = clean_question(" ".join(options["question"]))
            self._answer(self._ready(options), question, [], options["json"])
        else:
            self._chat(options)

    def _ready(self, options: dict[str, Any]) -> Scope:
        """A new scope for each question, so that a chat sees what editors publish meanwhile."""
        scope = self.scope(options)
        with progress_bar() as progress:
            catch_up(scope.game, progress)
        return scope

    def _chat(self, options: dict[str, Any]) -> None:
        try:
            game = self._ready(options).game
        except Ambiguous as unclear:
            options["game"] = self._which_game(unclear)
            game = self._ready(options).game
        self.warn(f"Ask about {game.name}. Type “new” to change the subject, or “quit” to leave.")
        history: list[Turn] = []
        offered: list[str] = []
        while (line := self._read("> ")) is not None and line.lower() not in ("quit", "exit"):
            if line.lower() == "new":
                history, offered = [], []
            elif line:
                try:
                    answer = self._answer(
                        self._ready(options), _chosen(line, offered), history, options["json"]
                    )
                except RulesiteError as error:
                    self.warn(str(error))
                    continue
                history.append(Turn(question=answer.question, answer=answer.text))
                offered = [choice.question for choice in answer.choices]

    def _which_game(self, unclear: Ambiguous) -> str:
        self.warn(unclear.problem)
        for number, choice in enumerate(unclear.choices, 1):
            self.warn(f"  {number}. {choice.label}")
        if not (line := self._read("> ")):
            raise InvalidInput("No game was chosen. Name one with --game.")
        return _chosen(line, [choice.value for choice in unclear.choices])

    def _read(self, prompt: str) -> str | None:
        try:
            return input(prompt if sys.stdin.isatty() else "").strip()
        except (EOFError, KeyboardInterrupt):
            return None

    def _answer(self, scope: Scope, question: str, history: Sequence[Turn], as_json: bool) -> Answer:
        live, streamed = self.stdout.isatty() and not as_json, ""
        for event in ask_stream(scope, question, history=history):
            if isinstance(event, AnswerEvent):
                answer = with_icons_named(event.answer, lambda: scope.game)
            elif live and isinstance(event, StepEvent):
                self.warn("\n" * bool(streamed) + f"{event.step.label}…")
                streamed = ""
            elif live and not isinstance(event, StepEvent):
                self.say("\n\n" * (event.restart and bool(streamed)) + event.text, ending="")
                self.stdout.flush()
                streamed = event.text if event.restart else streamed + event.text
        if as_json:
            self.say_json(answer)
        else:
            self._print(answer, streamed)
        return answer

    def _print(self, answer: Answer, streamed: str) -> None:
        if answer.lead:
            rest = answer.lead[len(streamed) :] if answer.lead.startswith(streamed) else f"\n\n{answer.lead}"
            self.say(rest, "")
        if answer.status == "not_covered" and answer.citations:
            self.say("The nearest rules:", "")
        for citation in answer.citations:
            if citation.quote not in answer.lead or answer.generated:
                self._print_citation(citation, tagged=answer.generated)
        self.say(*(f"{number}. {choice.label}" for number, choice in enumerate(answer.choices, 1)))
        if answer.notice:
            self.warn(answer.notice)

    def _print_citation(self, citation: Citation, *, tagged: bool) -> None:
        self.say(f"{citation.tag} {heading(citation)}" if tagged else heading(citation))
        lines, mark = citation.quote, citation.highlight
        if mark and mark.end - mark.start < len(lines) and self.stdout.isatty():
            lines = f"{lines[: mark.start]}»{lines[mark.start : mark.end]}«{lines[mark.end :]}"
        notes = [
            *figure_lines(citation),
            citation.note,
            citation.part_of and f"This is part of {citation.part_of}.",
        ]
        self.say(indent(lines, "  "), *(f"  ({note})" for note in notes if note), "")


def _chosen(line: str, offered: Sequence[str]) -> str:
    return offered[int(line) - 1] if line in map(str, range(1, len(offered) + 1)) else line
