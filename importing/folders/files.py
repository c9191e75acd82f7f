"""A corpus folder's files, and typed objects from the JSON in them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError

from corpus.errors import InvalidInput
from importing.decoding import decode
from importing.folders.problems import Problems
from importing.limits import check_size
from importing.suffixes import is_hidden

S = TypeVar("S", bound=BaseModel)

_PROSE = ("readme", "license", "licence", "notice", "copying", "changelog")


@dataclass(frozen=True)
class Folder:
    """Files are known by their relative names, so nothing that a file says can reach outside the folder."""

    name: str
    names: list[str]
    read: Callable[[str], bytes]

    @classmethod
    def at(cls, path: Path) -> Self:
        root = path.resolve()

        def read(name: str) -> bytes:
            file = root / name
            try:
                if not file.resolve().is_relative_to(root):
                    raise InvalidInput(f"{name} is a link out of the folder. Put the file itself there.")
                check_size(name, file.stat().st_size)
                return file.read_bytes()
            except OSError as error:
                raise InvalidInput(f"{name} cannot be read: {error.strerror}.") from None

        relative = (file.relative_to(root) for file in root.rglob("*") if file.is_file())
        names = sorted(name.as_posix() for name in relative if not any(map(is_hidden, name.parts)))
        return cls(root.name, names, read)

    def report_unknown(self, known: set[str], problems: Problems, advice: str) -> None:
        for name in self.names:
            if name not in known and not is_prose(name):
                problems.warn(name, f"unknown file, which is not imported. {advice}")

    def text(self, name: str, problems: Problems) -> str | None:
        if name not in self.names:
            problems.error(name, "this file is missing.")
            return None
        try:
            return decode(name, self.read(name))
        except InvalidInput as error:
            problems.error("", str(error))
            return None

    def json_object(self, name: str, problems: Problems) -> dict[str, Any] | None:
        if (text := self.text(name, problems)) is None:
            return None
        try:
            value = json.loads(text, parse_constant=_refuse_constant)
            _require_storable(text, value)
        except json.JSONDecodeError as error:
            problems.error(f"{name}, line {error.lineno}", f"not valid JSON ({error.msg}).")
        except RecursionError:
            problems.error(name, "it is nested too deeply.")
        except ValueError as error:
            problems.error(name, f"not valid JSON ({error}).")
        else:
            if isinstance(value, dict):
                return value
            problems.error(name, "it must hold one JSON object, { … }.")
        return None


def parse(shape: type[S], value: object, place: object, problems: Problems) -> S | None:
    try:
        return shape.model_validate(value)
    except ValidationError as failure:
        for error in failure.errors():
            field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
            if error["type"] == "missing":
                problems.error(place, f'"{field}" is missing.')
            elif error["type"] == "extra_forbidden":
                problems.error(place, f'"{field}" is not a known field. Check its spelling.')
            else:
                wanted = "must be an object" if error["type"] == "model_type" else error["msg"]
                wanted = wanted.replace("Input should", "must").removeprefix("Value error, ")
                problems.error(place, f'"{field or "it"}" is {_shown(error["input"])}: {wanted}.')
        return None


def is_prose(name: str) -> bool:
    """Whether the file is about the folder, and no part of the game."""
    return name.lower().startswith(_PROSE)


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _require_storable(text: str, value: object) -> None:
    """JSON can escape characters that no database accepts."""
    if "\\u" in text:
        plain = json.dumps(value, ensure_ascii=False).replace("\\\\", "")
        if "\\u0000" in plain or plain != plain.encode("utf-8", "replace").decode("utf-8"):
            raise ValueError("it holds a null character or half of a surrogate pair")
