"""Writes a Word equation on one line."""

import re

from importing.documents.readers.runs import lowered, raised
from importing.documents.readers.word.styles import Element, W

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_FRACTIONS = dict(zip("1/2 1/3 2/3 1/4 3/4 1/5 1/6 1/8".split(), "½⅓⅔¼¾⅕⅙⅛", strict=True))  # noqa: SIM905


def written(element: Element | None) -> str:
    if element is None or element.tag in (f"{W}del", f"{W}moveFrom"):
        return ""

    def part(name: str) -> str:
        return written(element.find(M + name))

    def sign(name: str, default: str) -> str:
        stated = element.find(f"{M}*/{M}{name}")
        return default if stated is None else stated.get(f"{M}val", default)

    match element.tag.removeprefix(M) if isinstance(element.tag, str) else "":
        case "t":
            return element.text or ""
        case "f":
            fraction = f"{_grouped(part('num'))}/{_grouped(part('den'))}"
            return _FRACTIONS.get(fraction) or f" {fraction} "
        case "sSup" | "sSub" | "sSubSup":
            return part("e") + _script(part("sub"), "_") + _script(part("sup"), "^")
        case "rad":
            return f"{raised(part('deg'))}√{_grouped(part('e'))}"
        case "d":
            inside = sign("sepChr", ", ").join(map(written, element.findall(f"{M}e")))
            return sign("begChr", "(") + inside + sign("endChr", ")")
        case "nary":
            return sign("chr", "∫") + _script(part("sub"), "_") + _script(part("sup"), "^") + f" {part('e')}"
    return "".join(map(written, element))


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+|\([^()]*\)", text) else f"({text})"


def _script(text: str, sign: str) -> str:
    small = raised(text) if sign == "^" else lowered(text)
    return small if small != text or not text else sign + _grouped(text)
