"""A loopback server that speaks the Messages API, and refuses what the real one would.

Import the `claude` fixture, and say what the model is to reply to each request in turn:

    claude.will(calls("search_rules", query="draw"), says("Two. ", cites("4.1", "You draw two cards.")))

A reply may be a function of the request. With none left, the server cites the first source it was given.
"""

import json
import re
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "test-key"
USAGE = {"input_tokens": 900, "output_tokens": 1, "cache_read_input_tokens": 100}
OUTPUT_TOKENS = 50

MAX_TOKENS = 128_000

_FIELDS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "stream", "metadata"}
_FIELDS |= {"thinking", "output_config", "stop_sequences"}
_TOOL_FIELDS = {"name", "description", "input_schema", "cache_control", "strict"}
_BLOCKS = {
    "text": ({"text"}, {"citations"}),
    "search_result": ({"source", "title", "content"}, {"citations"}),
    "tool_use": ({"id", "name", "input"}, set()),
    "tool_result": ({"tool_use_id"}, {"content", "is_error"}),
    "thinking": ({"thinking", "signature"}, set()),
    "redacted_thinking": ({"data"}, set()),
}
_ERRORS = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}


@dataclass
class Reply:
    blocks: list = field(default_factory=list)
    stop: str | None = "end_turn"  # None cuts the stream off before it ends
    status: int = 200
    headers: dict = field(default_factory=dict)
    then: str = ""  # after the blocks: "error", "garbage", "silence", "pings" or "gate"
    thinks: int = 0  # tokens, which come first and out of `max_tokens`, unless thinking is turned off


def says(*parts, **options):
    blocks = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    return Reply(blocks, **options)


def cites(source, text, cited_text=None):
    """A claim with a citation of the search result of that name."""
    return {"type": "text", "text": text, "source": source, "cited_text": cited_text}


def call(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def calls(name, **arguments):
    return Reply([call(name, **arguments)], stop="tool_use")


def fails(status, **headers):
    return Reply(status=status, headers={name.replace("_", "-"): value for name, value in headers.items()})


def blocks_of(request):
    for message in request["messages"]:
        for block in _listed(message["content"]):
            yield block
            if block["type"] == "tool_result":
                yield from _listed(block.get("content", []))


def sources_of(request):
    """The text of each source in the request, by its name, whether it came as a block or as plain text."""
    found = {}
    for block in blocks_of(request):
        if block["type"] == "search_result":
            found.setdefault(block["source"], "\n\n".join(part["text"] for part in block["content"]))
        elif plain := re.match(r"<source>\n\[(.+?)\] .*\n((?s:.*))\n</source>", block.get("text", "")):
            found.setdefault(plain[1], plain[2])
    return found


def last_said(request):
    """All that the last message holds, as JSON."""
    return json.dumps(request["messages"][-1]["content"], ensure_ascii=False)


def fault_in(request):
    """Why the real API would answer 400, or None."""
    if unknown := request.keys() - _FIELDS:
        return f"{min(unknown)}: Extra inputs are not permitted"
    if not (request.get("model") and request.get("max_tokens", 0) > 0 and request.get("messages")):
        return "model, max_tokens and messages are required"
    roles = [message["role"] for message in request["messages"]]
    if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
        return "roles must alternate, and start and end with the user"
    if json.dumps(request).count('"cache_control":') > 4:
        return "A maximum of 4 blocks with cache_control may be provided"
    if request["max_tokens"] > MAX_TOKENS:
        return f"max_tokens: the most is {MAX_TOKENS}"
    if re.search("[\ud800-\udfff]", json.dumps(request, ensure_ascii=False)):
        return "The request body is not valid JSON: a lone surrogate"
    faults = [_fault_in_tools(request), _fault_in_thinking(request), _fault_in_turns(request)]
    blocks = [*_listed(request.get("system", [])), *blocks_of(request)]
    return next(filter(None, [*faults, *map(_fault_in_block, blocks)]), None)


def _fault_in_tools(request):
    names = [tool["name"] for tool in request.get("tools", [])]
    used = "tool_choice" in request or any(block["type"] == "tool_use" for block in blocks_of(request))
    if len(set(names)) < len(names) or (used and not names):
        return "tools must be given, and their names must be unique"
    for tool in request.get("tools", []):
        schema = tool["input_schema"]
        if not re.fullmatch(r"[\w-]{1,64}", tool["name"], re.A) or tool.keys() - _TOOL_FIELDS:
            return f"tools: {tool['name']} is malformed"
        if schema.get("type") != "object" or schema.keys() & {"oneOf", "allOf", "anyOf"}:
            return f"tools: the input_schema of {tool['name']} must be a plain object"
    return None


def _fault_in_thinking(request):
    thinking = request.get("thinking", {"type": "adaptive"})
    if thinking["type"] == "enabled" and not 1024 <= thinking.get("budget_tokens", 0) < request["max_tokens"]:
        return "thinking.budget_tokens must be at least 1024, and less than max_tokens"
    if thinking["type"] != "disabled" and request.get("tool_choice", {}).get("type") in ("any", "tool"):
        return "Thinking may not be enabled when tool_choice forces tool use"
    if any(_thoughts(_listed(message["content"])[-1:]) for message in request["messages"]):
        return "The final block in an assistant message cannot be thinking"
    return None


def _fault_in_replay(request, signed):
    """Thinking is bound to the tools, the system prompt and the messages that came before it."""
    for place, message in enumerate(request["messages"]):
        content, given = _listed(message["content"]), signed.get(_context(request, place), [[]])
        may_drop = not any(block["type"] == "tool_use" for block in content)
        if (thoughts := _thoughts(content)) not in given and (thoughts or not may_drop):
            return f"messages.{place}: thinking was modified or dropped, or what came before it has changed"
    return None


def _thoughts(blocks):
    return [block for block in blocks if "thinking" in block["type"]]


def _context(request, turns):
    context = json.dumps([request.get("tools"), request.get("system"), request["messages"][:turns]])
    return re.sub(r', "cache_control": \{[^}]*\}', "", context)


def _as_thought(reply, request):
    if not reply.thinks or request.get("thinking") == {"type": "disabled"}:
        return reply
    spent = min(reply.thinks, request["max_tokens"])
    thought = {"type": "thinking", "thinking": "Hm, " * spent, "signature": "signed"}
    if spent + OUTPUT_TOKENS > request["max_tokens"]:
        return Reply([thought], stop="max_tokens", thinks=request["max_tokens"] - OUTPUT_TOKENS)
    return replace(reply, blocks=[thought, *reply.blocks])


def _fault_in_turns(request):
    pending = []
    for message in request["messages"]:
        content = _listed(message["content"])
        if not content or [block.get("tool_use_id") for block in content[: len(pending)]] != pending:
            return "a message is empty, or a tool_use has no tool_result right after it"
        if sum(block["type"] == "tool_result" for block in content) != len(pending):
            return "unexpected tool_use_id"
        pending = [block["id"] for block in content if block["type"] == "tool_use"]
    return None


def _fault_in_block(block):
    required, optional = _BLOCKS.get(block["type"], ({"a known type"}, set()))
    if not required <= block.keys() <= required | optional | {"type", "cache_control"}:
        return f"a {block['type']} block has the fields {sorted(block)}"
    inner = _listed(block.get("content", []))
    if any(not part["text"].strip() for part in [block, *inner] if part["type"] == "text"):
        return "text content blocks must contain non-whitespace text"
    kinds = {part["type"] for part in inner}
    if block["type"] == "search_result" and (kinds != {"text"} or block["citations"] != {"enabled": True}):
        return "a search_result needs text blocks, and citations must be on for all or none"
    if block.get("is_error") and kinds != {"text"}:
        return "a tool_result that is an error needs text, and nothing else"
    return "search_result blocks cannot be mixed with others in a tool_result" if len(kinds) > 1 else None


def _listed(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _citing_the_first_source(request):
    if not (sources := sources_of(request)):
        return says("NOT_COVERED")
    name = next(iter(sources))
    native = any(block["type"] == "search_result" for block in blocks_of(request))
    return says(cites(name, "The rules cover this.") if native else f"The rules cover this [{name}].")


def _citation(block, request):
    results = [one for one in blocks_of(request) if one["type"] == "search_result"]
    index = next((at for at, one in enumerate(results) if one["source"] == block["source"]), len(results))
    real = results[index]["content"][0]["text"] if index < len(results) else "Made up."
    return {
        "type": "search_result_location",
        "source": block["source"],
        "title": results[index]["title"] if index < len(results) else None,
        "cited_text": block["cited_text"] or real,
        "search_result_index": index,
        "start_block_index": 0,
        "end_block_index": 1,
    }


def _block_events(block, request, index):
    def pieces(text):
        return [text[at : at + 9] for at in range(0, len(text), 9)]

    if block["type"] == "text":
        start = {"type": "text", "text": ""}
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(block["text"])]
        if "source" in block:
            deltas.insert(0, {"type": "citations_delta", "citation": _citation(block, request)})
    elif block["type"] == "thinking":
        start = {"type": "thinking", "thinking": "", "signature": ""}
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in ("thinking", "signature")]
    else:
        start = block | {"id": f"toolu_{len(request['messages'])}_{index}", "input": {}}
        deltas = [
            {"type": "input_json_delta", "partial_json": part} for part in pieces(json.dumps(block["input"]))
        ]
    yield "content_block_start", {"index": index, "content_block": start}
    yield from (("content_block_delta", {"index": index, "delta": delta}) for delta in deltas)
    yield "content_block_stop", {"index": index}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        well_sent = (
            self.path == "/v1/messages" and self.headers["anthropic-version"] and request.get("stream")
        )
        fault = fault_in(request) if well_sent else "expected a streamed request to /v1/messages"
        if fault := fault or _fault_in_replay(request, server.signed):
            server.faults.append(fault)
            return self._refuse(fails(400), fault)
        reply = server.replies.pop(0) if server.replies else _citing_the_first_source
        reply = _as_thought(reply(request) if callable(reply) else reply, request)
        context = _context(request, len(request["messages"]))
        server.signed.setdefault(context, []).append(_thoughts(reply.blocks))
        with suppress(OSError):  # The client may have hung up.
            return (
                self._stream(reply, request) if reply.status == 200 else self._refuse(reply, "As arranged.")
            )

    def _refuse(self, reply, message):
        self._start(reply.status, {"Content-Type": "application/json", **reply.headers})
        error = {"type": _ERRORS.get(reply.status, "api_error"), "message": message}
        self.wfile.write(json.dumps({"type": "error", "error": error}).encode())

    def _stream(self, reply, request):
        self._start(200, {"Content-Type": "text/event-stream"})
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
        self._send(
            "message_start", {"message": message | {"content": [], "stop_reason": None, "usage": USAGE}}
        )
        for index, block in enumerate(reply.blocks):
            for name, data in _block_events(block, request, index):
                self._send(name, data)
        if reply.then == "error":
            return self._send("error", {"error": {"type": "overloaded_error", "message": "Overloaded"}})
        if reply.then == "garbage":
            return self.wfile.write(b"event: content_block_delta\ndata: {not json\n\n")
        while reply.then and not self.server.gate.wait(0.05):
            if reply.then == "pings":
                self._send("ping", {})
        if reply.stop:
            ending = {"stop_reason": reply.stop, "stop_sequence": None}
            written = OUTPUT_TOKENS + (reply.thinks if _thoughts(reply.blocks) else 0)
            self._send("message_delta", {"delta": ending, "usage": {"output_tokens": written}})
            self._send("message_stop", {})

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, name, data):
        self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n".encode())

    def log_message(self, *args):
        pass


class FakeClaude(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.keys, self.faults = [], [], [], []
        self.signed = {}  # the thinking that it has sent, by what it was sent in reply to
        self.gate = threading.Event()  # A reply with `then="gate"` ends once this is set.

    def will(self, *replies):
        self.replies[:] = replies


@contextmanager
def running():
    """For another process: give it `url` as ANTHROPIC_BASE_URL, and `KEY` as ANTHROPIC_API_KEY."""
    with FakeClaude() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.gate.set()
            server.shutdown()
    assert server.faults == []


@pytest.fixture
def claude(settings):
    with running() as server:
        settings.ANSWER_API_KEY, settings.ANSWER_BASE_URL = KEY, server.url
        yield server
