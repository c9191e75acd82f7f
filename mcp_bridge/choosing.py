"""Putting an ambiguous game, book or card to the user, where the client can ask them."""

from contextlib import suppress
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import TypeAdapter, ValidationError

from corpus.errors import Ambiguous

MAX_CHOICES = 50

_CHOSEN = TypeAdapter(dict[str, str])


class Chooser:
    """Older revisions ask in the middle of a call. Newer ones end it, and the client calls again.

    What the client sends back is not signed: it can only become arguments, which are the client's anyway.
    """

    def __init__(self, context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> None:
        self._context = context
        self._answers = params.input_responses or {}
        self.chosen: dict[str, str] = {}
        with suppress(ValidationError):
            self.chosen = _CHOSEN.validate_json(params.request_state or "{}")

    async def settle(self, ambiguity: Ambiguous) -> bool | types.InputRequiredResult:
        """True once `chosen` has the user's choice, and False if it cannot be had."""
        field, values = ambiguity.choices[0].field, [choice.value for choice in ambiguity.choices]
        if field in self.chosen or len(values) > MAX_CHOICES or not self._client_can_ask():
            return False
        answer, form = self._answers.get(field), _form(ambiguity)
        if answer is None and self._context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return types.InputRequiredResult(
                input_requests={field: types.ElicitRequest(params=form)},
                request_state=_CHOSEN.dump_json(self.chosen).decode(),
            )
        if answer is None and self._context.session.can_send_request:
            with suppress(MCPError, ValidationError):
                answer = await self._context.session.elicit_form(
                    form.message, form.requested_schema, self._context.request_id
                )
        if not isinstance(answer, types.ElicitResult) or answer.action != "accept":
            return False
        if (value := (answer.content or {}).get(field)) in values:
            self.chosen[field] = str(value)
        return field in self.chosen

    def _client_can_ask(self) -> bool:
        capabilities = self._context.session.client_capabilities
        modes = capabilities.elicitation if capabilities else None
        return modes is not None and (modes.form is not None or modes.url is None)


def choices_as_text(ambiguity: Ambiguous) -> str:
    lines = [f'- {one.field}="{one.value}": {one.label}' for one in ambiguity.choices[:MAX_CHOICES]]
    if rest := len(ambiguity.choices) - len(lines):
        lines.append(f"… and {rest} more, which {_LISTED_BY[ambiguity.choices[0].field]} gives.")
    advice = "Unless the conversation makes it clear, ask the user. Then repeat the call with one of these:"
    return "\n".join([f"{ambiguity.problem} {advice}", *lines])


_LISTED_BY = {"game": "list_games", "book": "list_sources", "card": "get_cards"}


def _form(ambiguity: Ambiguous) -> types.ElicitRequestFormParams:
    field = ambiguity.choices[0].field
    choice = {
        "type": "string",
        "title": field.capitalize(),
        "enum": [one.value for one in ambiguity.choices],
        "enumNames": [one.label for one in ambiguity.choices],  # the one way that every revision has
    }
    return types.ElicitRequestFormParams(
        message=ambiguity.problem,
        requested_schema={"type": "object", "properties": {field: choice}, "required": [field]},
    )
