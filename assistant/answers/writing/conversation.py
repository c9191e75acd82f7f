"""The exchange with the language model: evidence, tool calls, the check, and one repair."""

import re
import time
from collections.abc import Generator, Iterator
from typing import Any

from anthropic.types import Message
from django.conf import settings

from assistant.answers.composing import NOT_COVERED, compose
from assistant.answers.inquiry import Inquiry, ModelFailure
from assistant.answers.result import Answer, Event, TextEvent
from assistant.answers.writing import prompt
from assistant.answers.writing.client import reply_tokens, send, size_of
from assistant.answers.writing.evidence import Block, Evidence, as_data, text_block
from assistant.answers.writing.first_sources import first_sources
from assistant.answers.writing.mentions import mentions_in
from assistant.answers.writing.quotations import quotations_in
from assistant.answers.writing.tagging import Cited, settled
from assistant.answers.writing.toolbox import Toolbox
from assistant.answers.writing.verifying import Checked, check
from assistant.citations import Citation
from assistant.citations.citing import cite_match
from assistant.citations.whole_rules import best_in_full
from assistant.language_model.cost import CHARS_PER_TOKEN
from assistant.search.retrieval import Outcome

TOOLS_NEED = 8_000  # tokens of context, below which their definitions would crowd out the evidence
FIRST_EVIDENCE = 16_000  # characters
MAX_CALLS = 6  # in one step
REFERENCE_STEPS = 2
NEAREST = 3

DECLINED = "This site answers only questions on the rules of {}."
OUTSIDE = "This answer draws on a source outside the rules."

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.S)  # as some local servers leave them
_CACHED = {"cache_control": {"type": "ephemeral"}}


class Conversation:
    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._scope = inquiry, inquiry.scope
        self._deadline = time.monotonic() + settings.ANSWER_TIMEOUT
        self._capacity = (settings.ANSWER_CONTEXT_TOKENS - reply_tokens()) * CHARS_PER_TOKEN
        self._steps_left = settings.ANSWER_TOOL_STEPS if settings.ANSWER_CONTEXT_TOKENS >= TOOLS_NEED else 0
        self._evidence = Evidence(self._scope, settings.ANSWER_PLAIN_EVIDENCE)
        self._toolbox = Toolbox(inquiry, offered=self._steps_left > 0)
        tools = list(self._toolbox.tools.values())
        self._system = prompt.system_prompt(self._scope, tools, self._evidence.plain, self._capacity // 6)
        self._messages: list[dict[str, Any]] = []
        self._streamed = ""
        self._should_search_again = False

    def run(self, found: Outcome | None, is_weak: bool) -> Generator[Event, None, Answer]:
        """With no search to start from, the model must find its own evidence. Raises `ModelFailure`."""
        self._open(found, is_weak)
        yield self._inquiry.step("model", "Writing the answer")
        repaired = False
        while True:
            message = yield from self._reply()
            text, attached = written(message)
            if message.stop_reason == "pause_turn" or any(one.type == "tool_use" for one in message.content):
                yield from self._use_tools(message)
            elif prompt.OUT_OF_SCOPE in text:
                return compose("not_covered", DECLINED.format(self._scope.game.name))
            elif prompt.NOT_COVERED in text:
                if not self._try_further():
                    return compose("not_covered", NOT_COVERED, self._nearest(found))
            elif not (checked := self._check(text, attached)).problems:
                yield from self._stream(checked.text)
                yield self._inquiry.step("check", "Checking the citations")
                return checked_answer(checked, OUTSIDE * any(one.outside for one in self._evidence.sources))
            else:
                count_problems(self._inquiry, checked)
                if repaired:
                    raise ModelFailure("The language model's answer could not be verified", may_pass=False)
                repaired = True
                yield from self._stream("")
                yield self._inquiry.step("repair", "Correcting a citation that failed the check")
                self._say(text_block(prompt.repair_prompt([problem.message for problem in checked.problems])))

    def _open(self, found: Outcome | None, is_weak: bool) -> None:
        asked = [prompt.question_prompt(self._inquiry, self._capacity // 8)]
        if is_weak and "search_rules" in self._toolbox.tools:
            asked.insert(0, prompt.weak_search_prompt(self._scope))
            self._should_search_again = True
        first = first_sources(self._scope, found) if found else ()
        room = self._room() - size_of(asked)
        room = min(FIRST_EVIDENCE, room // 2 if self._toolbox.tools else room * 4 // 5)
        sources = self._evidence.show([source for source in first if self._inquiry.may_use(source)], room)
        if self._evidence.plain and sources:
            asked.append(prompt.TAG_REMINDER.format(self._evidence.sources[0].tag))
        self._say(*sources, text_block("\n\n".join(asked)))

    def _nearest(self, found: Outcome | None) -> list[Citation]:
        matched = [cite_match(self._scope, match) for match in found.matches[:NEAREST]] if found else []
        read = [source for source in self._evidence.sources if not source.outside]
        return best_in_full(self._scope, matched or read[:NEAREST])

    def _request(self) -> dict[str, Any]:
        """One cache mark keeps the tools and the profile between questions, and one the turns so far."""
        request: dict[str, Any] = {
            "system": [text_block(self._system) | _CACHED],
            "messages": list(self._messages),
        }
        if self._toolbox.tools:
            request["tools"] = self._toolbox.definitions()
            request |= {} if self._steps_left else {"tool_choice": {"type": "none"}}
        if len(self._messages) > 1 and (last := self._messages[-1])["role"] == "user":
            request["messages"][-1] = last | {
                "content": [*last["content"][:-1], last["content"][-1] | _CACHED]
            }
        return request

    def _room(self) -> int:
        return self._capacity - size_of(self._request())

    def _say(self, *blocks: Block) -> None:
        self._messages.append({"role": "user", "content": list(blocks)})

    def _reply(self) -> Generator[Event, None, Message]:
        done = 0
        for progress in send(self._inquiry, self._request(), self._deadline):
            message = progress.message
            text, attached = written(message)
            if progress.block_is_open and attached and attached[-1].end == len(text):
                continue
            if (end := settled(text, attached)) > done:
                done = end
                checked = self._check(text[:end], [one for one in attached if text[one.start : end].strip()])
                declines = prompt.NOT_COVERED in text or prompt.OUT_OF_SCOPE in text
                # A sentence with no citation waits: the next one may be where it cites an invented rule.
                if checked.ends_cited and not checked.problems and not declines:
                    yield from self._stream(checked.text)
        self._messages.append({"role": "assistant", "content": _echoed(message)})
        return message

    def _check(self, text: str, attached: list[Cited]) -> Checked:
        return check(self._scope, self._evidence.sources, self._inquiry.question, text, attached)

    def _stream(self, text: str) -> Iterator[TextEvent]:
        before, self._streamed = self._streamed, text
        if not text.startswith(before):
            yield TextEvent(text=text, restart=True)
        elif text != before:
            yield TextEvent(text=text[len(before) :])

    def _use_tools(self, message: Message) -> Iterator[Event]:
        if not self._steps_left:
            raise ModelFailure("The language model did not finish within its steps", may_pass=False)
        self._steps_left -= 1
        yield from self._stream("")
        calls = [block for block in message.content if block.type == "tool_use"]
        results, remarks = [], []
        share = max(self._room() * 2 // 3 // max(min(len(calls), MAX_CALLS), 1), 0)
        for place, call in enumerate(calls):
            block: Block = {"type": "tool_result", "tool_use_id": call.id}
            if place >= MAX_CALLS:
                results.append(block | {"content": f"At most {MAX_CALLS} calls at a time.", "is_error": True})
                continue
            arguments = call.input if isinstance(call.input, dict) else {}
            if tool := self._toolbox.tools.get(call.name):
                yield self._inquiry.step(tool.name, tool.label, self._detail(arguments))
            result = self._toolbox.run(call.name, arguments)
            self._should_search_again &= call.name != "search_rules"
            sources = self._evidence.show(result.sources, share * 3 // 4)
            rest = as_data(result.remarks)[: max(share - size_of(sources), 300)]
            if result.sources and (self._evidence.overflowed or not sources):
                rest += " Its other sources were given before, or there is no room for them."
            # The API takes no other kind of block beside a tool's search results.
            results.append(
                block | {"content": sources or rest} | ({"is_error": True} if result.failed else {})
            )
            remarks += (
                [text_block(f"<source>More from {call.name}: {rest}</source>")] if sources and rest else []
            )
        if self._room() - size_of([results, remarks]) < self._capacity // 10:
            self._steps_left = 0
        closing = [] if self._steps_left else [text_block(prompt.NO_MORE_TOOLS)]
        self._say(*([*results, *remarks, *closing] or [text_block("Go on.")]))

    def _detail(self, arguments: dict[str, Any]) -> str:
        """Readers see the trace too, so what the model asks for is shown only if it names no false rule."""
        asked = next((one for one in arguments.values() if isinstance(one, str)), "")[:200]
        if "query" not in arguments:
            return asked if self._scope.rules.find(asked) else ""
        false = any(not mention.rules for mention in mentions_in(self._scope, asked, ""))
        return "" if false or quotations_in(asked) else _CONTROLS.sub("", asked)

    def _try_further(self) -> bool:
        """The model has found no answer: it may search in other words, and after that read outside."""
        if self._should_search_again and self._steps_left:
            self._should_search_again = False
            self._say(text_block(prompt.SEARCH_AGAIN))
            return True
        if self._toolbox.may_read_sites or not self._toolbox.sites:
            return False
        self._toolbox.may_read_sites, self._steps_left = True, REFERENCE_STEPS
        self._say(text_block(prompt.reference_prompt(self._toolbox.sites)))
        return True


def checked_answer(checked: Checked, notice: str = "") -> Answer:
    answer = compose("answered", checked.text, checked.citations, notice=notice)
    answer.text, answer.generated = checked.text, True
    return answer


def count_problems(inquiry: Inquiry, checked: Checked) -> None:
    kinds = [problem.kind for problem in dict.fromkeys(checked.problems)]
    inquiry.caught.refs += kinds.count("ref")
    inquiry.caught.quotations += kinds.count("quotation")


def written(message: Message) -> tuple[str, list[Cited]]:
    """A reply's text, and the citations that the API attached to stretches of it."""
    text, attached = "", []
    for block in message.content:
        if block.type == "text":
            start, text = len(text), text + _CONTROLS.sub("", _THOUGHTS.sub("", block.text or ""))
            attached += [
                Cited(start, len(text), str(getattr(one, "source", "")), str(getattr(one, "cited_text", "")))
                for one in block.citations or []
            ]
    return text, attached


def _echoed(message: Message) -> list[Block]:
    """The reply as the next request must repeat it. Citations stay out, since the API refuses a false one."""
    kept = {
        "text": ["text"],
        "tool_use": ["id", "name", "input"],
        "thinking": ["thinking", "signature"],
        "redacted_thinking": ["data"],
    }
    blocks = [
        {name: getattr(block, name) for name in ("type", *kept[block.type])}
        for block in message.content
        if block.type in kept and (block.type != "text" or block.text.strip())
    ]
    # The API refuses a turn that is empty, or ends in thinking.
    return blocks if blocks and "thinking" not in blocks[-1]["type"] else [*blocks, text_block("(nothing)")]
