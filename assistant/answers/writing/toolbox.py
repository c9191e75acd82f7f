"""Offering the tools to the language model, and turning what they return into evidence."""

import json
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from assistant.answers.inquiry import Inquiry
from assistant.answers.writing.prompt import SITES_LATER
from assistant.citations import Citation
from assistant.tools import Caller, Tool, tools_with
from assistant.tools.reference_sites import read_reference
from assistant.tools.registry import BUILT_IN
from assistant.tools.replies import sources_in
from corpus.errors import RulesiteError

logger = logging.getLogger(__name__)

MAX_PAGES = 3  # of reference sites, for one question

_NOT_OFFERED = ("list_games",)
_NOT_ITS_CHOICE = ("game", "as_of")
_OF_NO_USE = {"url", "source_url", "score", "trail", "refs", "edition", "page", "printings", "stats"}
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


@dataclass
class Result:
    sources: list[Citation] = field(default_factory=list)
    remarks: str = ""  # the rest of the reply, or the error
    failed: bool = False


class Toolbox:
    def __init__(self, inquiry: Inquiry, offered: bool) -> None:
        self._inquiry, self._pages = inquiry, 0
        self.sites = (
            list(inquiry.scope.game.reference_sites.all()) if offered and not inquiry.is_trial else []
        )
        self.may_read_sites = False
        # Fixed for the whole conversation: the API refuses replayed thinking once the tools have changed.
        self.tools = {
            one.name: one
            for one in [
                *(tools_with(inquiry.contents) if offered else ()),
                *[read_reference] * bool(self.sites),
            ]
            if one.name not in _NOT_OFFERED and not (one.outside and inquiry.is_trial)
        }

    def definitions(self) -> list[dict[str, Any]]:
        return [
            {"name": one.name, "description": one.description, "input_schema": _schema(one)}
            for one in self.tools.values()
        ]

    def run(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if not (tool := self.tools.get(name)):
            return Result(
                remarks=f"There is no tool {name}. Use one of {', '.join(self.tools)}.", failed=True
            )
        if tool is read_reference and not self.may_read_sites:
            return Result(remarks=SITES_LATER, failed=True)
        self._pages += tool is read_reference
        if tool is read_reference and self._pages > MAX_PAGES:
            return Result(remarks=f"At most {MAX_PAGES} pages may be read for one question.", failed=True)
        inquiry, scope = self._inquiry, self._inquiry.scope
        inquiry.lasting &= tool in BUILT_IN
        try:
            given = {key: value for key, value in arguments.items() if key not in _NOT_ITS_CHOICE}
            reply = tool.call(given, Caller(scope.reader, scope.origin, inquiry.visitor, scope))
        except RulesiteError as error:
            return Result(remarks=str(error), failed=True)
        except Exception:  # A fault in an owner's tool costs the reader only that tool.
            logger.exception("The tool %s failed", name)
            return Result(remarks="The tool failed. Do without it.", failed=True)
        sources = sources_in(reply)
        if not sources and tool not in BUILT_IN:
            return Result([_labelled(tool, _whole(tool, reply))])
        if not all(map(inquiry.may_use, sources)):
            return Result([source for source in sources if inquiry.may_use(source)], "{}")
        rest = _without(reply.model_dump(mode="json"), [source.quote for source in sources])
        return Result([_labelled(tool, source) for source in sources], json.dumps(rest, ensure_ascii=False))


@lru_cache
def _schema(tool: Tool) -> dict[str, Any]:
    schema = tool.arguments.model_json_schema()
    schema.pop("title", None)
    schema["properties"] = {
        name: {key: value for key, value in about.items() if key != "title" and value is not None}
        for name, about in schema["properties"].items()
        if name not in _NOT_ITS_CHOICE
    }
    return schema


def _whole(tool: Tool, reply: BaseModel) -> Citation:
    lines = [
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in reply.model_dump(mode="json").items()
    ]
    return Citation(kind="tool", id=tool.name, label=tool.label, tag=f"[{tool.name}]", quote="\n".join(lines))


def _labelled(tool: Tool, source: Citation) -> Citation:
    if not tool.outside:
        return source
    label, tag = f"Outside the rules: {source.label}", f"[outside the rules: {source.tag[1:-1]}]"
    return source.model_copy(update={"outside": True, "label": label, "tag": tag})


def _without(value: Any, quotes: Sequence[str]) -> Any:
    """The reply without the texts that go as sources, or ids that the model might repeat to a reader."""
    if isinstance(value, list):
        return [_without(item, quotes) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _without(inner, quotes)
        for key, inner in value.items()
        if key not in _OF_NO_USE
        and not (isinstance(inner, str) and (_UUID.fullmatch(inner) or _is_sent(inner.strip("…"), quotes)))
    }


def _is_sent(text: str, quotes: Sequence[str]) -> bool:
    return len(text) > 30 and any(text in quote or (len(quote) > 30 and quote in text) for quote in quotes)
