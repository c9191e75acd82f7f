"""The labels that Word puts before automatically numbered paragraphs, which are not in their text."""

import re
from dataclasses import dataclass

from corpus.numerals import NUMBER_WORDS, to_roman
from importing.documents.readers.word.styles import Element, W, integer, setting

BULLET = "•"
_LEVELS = 9


@dataclass(frozen=True)
class _Level:
    start: int
    form: str
    pattern: str  # "%1.%2."
    style: str
    legal: bool  # shows its ancestors' numbers as digits
    restarts_after: int  # counted from 1; 0 is never


def _levels(parent: Element) -> dict[int, _Level]:
    return {
        (depth := integer(level.get(f"{W}ilvl"))): _Level(
            start=integer(setting(level, "start")),
            form=setting(level, "numFmt", "decimal"),
            pattern=setting(level, "lvlText"),
            style=setting(level, "pStyle"),
            legal=level.find(f"{W}isLgl") is not None,
            restarts_after=integer(setting(level, "lvlRestart"), depth),
        )
        for level in parent.iter(f"{W}lvl")
    }


class Numbering:
    def __init__(self, root: Element | None) -> None:
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, dict[int, int]] = {}  # lists that share a definition count together
        if root is None:
            return
        abstracts = {item.get(f"{W}abstractNumId"): item for item in root.findall(f"{W}abstractNum")}
        linked = {setting(item, "styleLink"): key for key, item in abstracts.items()}
        levels = {key: _levels(item) for key, item in abstracts.items()}
        for item in root.findall(f"{W}num"):
            list_id, key = item.get(f"{W}numId"), setting(item, "abstractNumId")
            if link := setting(abstracts.get(key), "numStyleLink"):
                key = linked.get(link, key)
            self._lists[list_id] = key, levels.get(key, {}) | _levels(item)
            for override in item.findall(f"{W}lvlOverride"):
                if start := setting(override, "startOverride"):
                    self._restarts[list_id, integer(override.get(f"{W}ilvl"))] = integer(start)

    def advance(self, list_id: str, depth: int | None, style: str) -> str:
        """The next paragraph's label, if it has one."""
        key, levels = self._lists.get(list_id, ("", {}))
        if depth is None:
            depth = next((n for n, level in levels.items() if style and level.style == style), 0)
        if depth not in levels or depth >= _LEVELS:
            return ""
        level, counts = levels[depth], self._counts.setdefault(key, {})
        counts[depth] = self._restarts.pop((list_id, depth), counts.get(depth, level.start - 1) + 1)
        for other, definition in levels.items():
            if other < depth:
                counts.setdefault(other, self._restarts.pop((list_id, other), definition.start))
            elif other > depth and depth < definition.restarts_after:
                counts.pop(other, None)
        if level.form == "bullet":
            return BULLET

        def number(match: re.Match[str]) -> str:
            shown = int(match[1]) - 1
            form = levels[shown].form if shown in levels else "none"
            return _written(
                counts.get(shown, 1), "decimal" if level.legal and form != "decimalZero" else form
            )

        return re.sub("%([1-9])", number, level.pattern).strip()


def _written(value: int, form: str) -> str:
    if form.endswith("Letter") and 0 < value < 800:
        text = chr(ord("a") + (value - 1) % 26) * ((value - 1) // 26 + 1)  # Word counts z, aa, bb
    elif form.endswith("Roman"):
        text = to_roman(value)
    elif form == "cardinalText" and 0 < value <= len(NUMBER_WORDS):
        text = list(NUMBER_WORDS)[value - 1].capitalize()
    else:
        text = {"decimalZero": f"{value:02}", "none": ""}.get(form, str(value))
    return text.upper() if form.startswith("upper") else text
