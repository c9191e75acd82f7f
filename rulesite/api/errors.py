"""The one shape that every error has."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from pydantic import BaseModel, Field, ValidationError
from rest_framework.exceptions import APIException, UnsupportedMediaType
from rest_framework.response import Response

from corpus.errors import Choice, Remedy, RulesiteError
from corpus.waiting import Busy, is_busy
from rulesite.health import DATABASE_DOWN

logger = logging.getLogger(__name__)


class Problem(BaseModel):
    code: str = Field(description="invalid, not_found, ambiguous, forbidden, conflict, throttled, …")
    message: str = Field(description="For people.")
    suggestions: list[str] = Field([], description="Near names, for one that was not found.")
    candidates: list[Choice] = Field(
        [], description="Repeat the request with one's `field` set to its `value`."
    )
    fields: dict[str, list[str]] = Field({}, description="What is wrong with each parameter.")
    remedies: list[Remedy] = Field([], description="Repeat the request with one's `options`.")


class Error(BaseModel):
    error: Problem


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    status, problem = problem_of(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if status in (429, 503):
        headers["Retry-After"] = str(getattr(error, "retry_after", 5))
    return Response(Error(error=problem).model_dump(mode="json"), status=status, headers=headers)


def problem_of(error: Exception) -> tuple[int, Problem]:
    if is_busy(error):
        error = Busy()
    if isinstance(error, RulesiteError):
        return error.status, Problem(
            code=error.code,
            message=str(error),
            suggestions=getattr(error, "suggestions", []),
            candidates=getattr(error, "choices", []),
            fields=getattr(error, "fields", {}),
            remedies=error.remedies,
        )
    if isinstance(error, ValidationError):
        fields = {".".join(map(str, one["loc"])) or "body": [one["msg"]] for one in error.errors()[:20]}
        message = " ".join(f"{name}: {said[0]}." for name, said in fields.items())
        return 400, Problem(code="invalid", message=message, fields=fields)
    if isinstance(error, UnsupportedMediaType):
        message = "Send the body as JSON, with the header Content-Type: application/json."
        return 415, Problem(code="unsupported_media_type", message=message)
    if isinstance(error, APIException):
        code = "invalid" if error.status_code == 400 else str(error.default_code)
        return error.status_code, Problem(code=code, message=str(error.detail))
    if isinstance(error, RequestDataTooBig):
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        message = f"This request is over the limit of {most} MB, which holds for all but its files."
        return 413, Problem(code="too_large", message=message)
    if isinstance(error, TooManyFilesSent):
        message = f"Send at most {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files at once."
        return 400, Problem(code="invalid", message=message)
    if isinstance(error, SuspiciousOperation):
        return 400, Problem(code="invalid", message="The request has too many fields, or a bad host.")
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed: %s", error)
        return 503, Problem(code="unavailable", message=DATABASE_DOWN)
    logger.error("A request failed.", exc_info=error)
    return 500, Problem(code="server_error", message="Something went wrong on the server, and was logged.")
