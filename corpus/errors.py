"""Failures that a user can act on. Every surface shows `str(error)` as it is, with no traceback."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """One way on: repeat the request with `options` set. Each surface says how in its own words."""

    label: str  # such as "Add it as a book of its own"
    options: dict[str, Any] = field(default_factory=dict)
    needs: str = ""  # an option whose value only the user knows


class RulesiteError(Exception):
    code = "error"
    status = 400

    def __init__(self, message: str = "", *, code: str = "", remedies: Sequence[Remedy] = ()) -> None:
        super().__init__(message)
        self.code = code or self.code
        self.remedies = list(remedies)


class InvalidInput(RulesiteError):
    """The message says what is wrong, where (file, row, page) and what to do."""

    code = "invalid"


class NotFound(RulesiteError):
    code = "not_found"
    status = 404

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        self.suggestions = list(suggestions)
        super().__init__(f"{message} Did you mean {', '.join(suggestions)}?" if suggestions else message)


@dataclass(frozen=True)
class Choice:
    """One way to settle an ambiguity: repeat the request with `field` set to `value`."""

    field: str
    value: str
    label: str


class Ambiguous(RulesiteError):
    code = "ambiguous"
    status = 409

    def __init__(self, problem: str, choices: Sequence[Choice]) -> None:
        self.problem = problem
        self.choices = list(choices)
        listed = "; ".join(f"{choice.label} ({choice.field} {choice.value})" for choice in choices)
        super().__init__(f"{problem} Choose one: {listed}.")


class Forbidden(RulesiteError):
    code = "forbidden"
    status = 403


class Conflict(RulesiteError):
    """The request was sound, but the item's present state rules it out."""

    code = "conflict"
    status = 409


class Throttled(RulesiteError):
    code = "throttled"
    status = 429

    def __init__(self, message: str, retry_after: int) -> None:
        self.retry_after = retry_after
        super().__init__(message)
